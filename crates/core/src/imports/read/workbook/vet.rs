//! Measures a workbook before it is opened. A few kilobytes can unpack to gigabytes, and the reader holds some of them
//! whole: shared strings, styles and hyperlinks, with a copy of whatever each of those refers to.

use std::cell::Cell;
use std::fs::File;
use std::io::{BufReader, Read, Seek};

use duan_model::Result;
use duan_model::postgres::internal;
use foldhash::HashMap;
use quick_xml::events::{BytesStart, Event};
use zip::{ZipArchive, ZipWriter};

use super::{MAX_UNPACKED_BYTES, damaged, too_large};
use crate::imports::read::ration::Rationed;

/// What the reader may hold, by the estimates here.
const MAX_MEMORY_BYTES: u64 = 80 << 20;
/// Of the archive's list of its parts.
const MAX_DIRECTORY_BYTES: usize = 1 << 20;
/// Of one tag or text, and of one element that is read whole. A cell holds at most 32,767 characters.
const MAX_ELEMENT_BYTES: usize = 256 << 10;
const MAX_DEPTH: usize = 64;

/// What the reader holds for an element of this name, beside its text. Each allows for a list that has just doubled.
fn overhead(name: &str) -> Option<u64> {
    match name {
        "si" | "definedName" => Some(80),
        "Relationship" => Some(200),
        "hyperlink" | "font" | "fill" | "border" | "numFmt" => Some(400),
        "xf" => Some(800),
        // With its path, whose folder may be as long as a name in an archive.
        "sheet" => Some(64 << 10),
        _ => None,
    }
}

/// A copy with only the parts that were measured, so that no other can be read. Those that are not XML are pictures and
/// the like; if the workbook needs one, opening it fails.
pub fn vetted(file: File) -> Result<File> {
    let left = Cell::new(MAX_DIRECTORY_BYTES);
    let mut archive = ZipArchive::new(Rationed { source: BufReader::new(file), left: &left }).map_err(damaged)?;
    left.set(usize::MAX);
    let mut copy = ZipWriter::new(tempfile::tempfile().map_err(internal)?);
    let mut cost = Cost::default();
    for index in 0..archive.len() {
        let name = archive.by_index_raw(index).map_err(damaged)?.name_raw().to_ascii_lowercase();
        let may_be_xml = name.ends_with(b".xml") || name.ends_with(b".rels");
        if may_be_xml && cost.add_part(archive.by_index(index).map_err(damaged)?)? {
            copy.raw_copy_file(archive.by_index_raw(index).map_err(damaged)?).map_err(damaged)?;
        }
    }
    if cost.with_copies() > MAX_MEMORY_BYTES {
        return Err(too_large());
    }
    let mut copy = copy.finish().map_err(internal)?;
    copy.rewind().map_err(internal)?;
    Ok(copy)
}

#[derive(Default)]
struct Cost {
    unpacked: u64,
    held: u64,
    /// Each style has its own copy of a font and a number format.
    styles: u64,
    longest_in_style: u64,
    /// Each hyperlink and sheet has its own copy of its target.
    targets: HashMap<String, PartTarget>,
}

#[derive(Default)]
struct PartTarget {
    bytes: u64,
    uses: u64,
}

/// What kinds of element a place in a part lies in.
#[derive(Clone, Copy, Default)]
struct Inside {
    held: bool,
    cell: bool,
    font_or_format: bool,
}

impl Cost {
    /// Says whether the part is well-formed XML, with no element that is too long or too deep.
    fn add_part(&mut self, part: impl Read) -> Result<bool> {
        let left = Cell::new(MAX_ELEMENT_BYTES);
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(Rationed { source: part, left: &left }));
        reader.config_mut().expand_empty_elements = true;
        let mut open = Vec::<Inside>::new();
        let mut buffer = Vec::new();
        let mut element_bytes = 0;
        loop {
            let mut inside = open.last().copied().unwrap_or_default();
            if !inside.held && !inside.cell {
                left.set(MAX_ELEMENT_BYTES);
                element_bytes = 0;
            }
            buffer.clear();
            let before = reader.buffer_position();
            let event = reader.read_event_into(&mut buffer);
            let bytes = reader.buffer_position().saturating_sub(before);
            self.unpacked += bytes;
            match event {
                Ok(Event::Start(element)) if open.len() < MAX_DEPTH => {
                    inside = self.add_element(&element, bytes, inside);
                    open.push(inside);
                }
                Ok(Event::End(_)) => _ = open.pop(),
                Ok(Event::Eof) => return Ok(open.is_empty()),
                Ok(Event::Start(_)) | Err(_) => return Ok(false),
                Ok(_) => {}
            }
            element_bytes += bytes;
            if inside.held {
                self.held += bytes;
            }
            if inside.font_or_format {
                self.longest_in_style = self.longest_in_style.max(element_bytes);
            }
            if self.unpacked > MAX_UNPACKED_BYTES || self.held > MAX_MEMORY_BYTES {
                return Err(too_large());
            }
        }
    }

    fn add_element(&mut self, element: &BytesStart, bytes: u64, outer: Inside) -> Inside {
        let name = element.local_name();
        let name: &str = name.as_ref();
        self.held += overhead(name).unwrap_or(0);
        self.styles += u64::from(name == "xf");
        if matches!(name, "Relationship" | "hyperlink" | "sheet") {
            for attribute in element.attributes().with_checks(false).flatten() {
                if matches!(attribute.key.local_name().as_ref(), "id" | "Id") {
                    self.held += 100;
                    let target = self.targets.entry(attribute.value.into_owned()).or_default();
                    if name == "Relationship" {
                        target.bytes = target.bytes.max(bytes);
                    } else {
                        target.uses += 1;
                    }
                }
            }
        }
        Inside {
            held: outer.held || overhead(name).is_some(),
            cell: outer.cell || name == "c",
            font_or_format: outer.font_or_format || matches!(name, "font" | "numFmt"),
        }
    }

    fn with_copies(&self) -> u64 {
        let targets: u64 = self.targets.values().map(|target| target.bytes * target.uses).sum();
        self.held + targets + 2 * self.styles * self.longest_in_style
    }
}
