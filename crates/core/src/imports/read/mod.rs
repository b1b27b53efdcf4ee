//! Turns a file into numbered rows of text. Nothing here knows what a link is.
//!
//! A file is read twice. The first pass finds what is wrong with it as a whole, before anything is imported.

mod csv;
mod header;
mod json;
mod lines;
mod ration;
pub mod redirects;
mod sql;
mod workbook;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use duan_model::text::imports as text;
use duan_model::{Error, ErrorCode, Result, Text};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};

use super::formats::Table;

/// How much of a file tells its kind.
const START_BYTES: u64 = 64 << 10;
/// A note names this many sheets or tables.
const MAX_NAMED: usize = 10;

#[derive(Serialize, Deserialize)]
pub struct Row {
    /// As a spreadsheet shows it; in JSON and SQL, the place in the list.
    pub number: u64,
    pub cells: Vec<String>,
    /// Why the cells cannot be trusted to mean what their columns say.
    pub fault: Option<Error>,
}

/// What the first pass found.
pub struct Survey {
    layout: Layout,
    pub table: Table,
    /// No row has a higher number.
    pub last_row: u64,
    /// What there is to say of the file as a whole.
    pub notes: Vec<Text>,
}

enum Layout {
    Csv(csv::Dialect),
    Json,
    /// With the name of its table of links.
    Sql(String),
    Redirects(redirects::StarLines),
    /// A workbook's rows, which the first pass has unpacked.
    Unpacked,
}

pub struct Source {
    file: File,
    pub survey: Survey,
}

impl Source {
    pub fn open(mut file: File) -> Result<Self> {
        let mut start = Vec::new();
        decoded(&mut file)?.take(START_BYTES).read_to_end(&mut start).map_err(unreadable)?;
        let words = String::from_utf8_lossy(&start);
        let survey = match start.trim_ascii_start() {
            [b'P', b'K', 3, 4, ..] => return workbook::unpack(file),
            [0xD0, 0xCF, 0x11, 0xE0, ..] => return Err(invalid_file(text::old_workbook())),
            [0x1F, 0x8B, ..] => return Err(invalid_file(text::compressed_file())),
            [b'[' | b'{', rest @ ..] if matches!(rest.trim_ascii_start(), [] | [b'{' | b'"' | b']' | b'}', ..]) => {
                json::survey(decoded(&mut file)?)?
            }
            _ if sql::begins(&words) => sql::survey(decoded(&mut file)?, &words)?,
            _ if redirects::begins(&words) => redirects::survey(decoded(&mut file)?)?,
            _ => csv::survey(decoded(&mut file)?)?,
        };
        Ok(Self { file, survey })
    }

    /// Gives `each` every row that has something in it, until it returns an error.
    pub fn rows(&mut self, mut each: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let source = decoded(&mut self.file)?;
        let columns = &self.survey.table.columns;
        match &self.survey.layout {
            Layout::Csv(dialect) => csv::rows(source, *dialect, &self.survey.table, &mut each),
            Layout::Json => json::rows(source, columns, &mut each),
            Layout::Sql(table) => sql::rows(source, table, columns, &mut each),
            Layout::Redirects(stars) => redirects::rows(source, stars, &mut each),
            Layout::Unpacked => workbook::rows(source, &mut each),
        }
    }

    /// The cells of the first `count` rows, but for those at fault, and each only as far as it would be shown.
    pub fn sample(&mut self, count: usize) -> Vec<Vec<String>> {
        const CELL_CHARS: usize = 200;
        let mut sample = Vec::new();
        let mut seen = 0;
        let take = |row: Row| {
            if row.fault.is_none() {
                sample.push(row.cells.iter().map(|cell| cell.chars().take(CELL_CHARS).collect()).collect());
            }
            seen += 1;
            if seen < count { Ok(()) } else { Err(Error::not_found()) }
        };
        // The error only ends the reading. A real one comes again when all the rows are read.
        self.rows(take).ok();
        sample
    }
}

/// The file from its start. UTF-16 is decoded if it has a byte-order mark; all else must be UTF-8.
fn decoded(file: &mut File) -> Result<impl BufRead> {
    file.rewind().map_err(unreadable)?;
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)))
}

pub fn invalid_file(detail: Text) -> Error {
    ErrorCode::InvalidFile.because(detail)
}

fn unreadable(cause: io::Error) -> Error {
    invalid_file(text::unreadable_file(cause.to_string()))
}

fn above_header(header_row: u64) -> Error {
    invalid_file(text::above_header(header_row.to_string()))
}

fn unrecognised(start: &str) -> Error {
    invalid_file(text::unrecognised(excerpt(start)))
}

/// The first few of `names`, for a note.
fn listed(names: &[&str]) -> String {
    let mut named: Vec<_> = names.iter().take(MAX_NAMED).map(|name| excerpt(name)).collect();
    if names.len() > MAX_NAMED {
        named.push("…".to_owned());
    }
    named.join(", ")
}

/// Enough of a cell to find it by, fit to show in a message or a terminal.
pub fn excerpt(cell: &str) -> String {
    shortened(cell, 60)
}

pub fn shortened(cell: &str, length: usize) -> String {
    let shown = cell.chars().take(length).map(|c| match c {
        '\t' | '\n' | '\r' => ' ',
        c if c.is_control() => char::REPLACEMENT_CHARACTER,
        c => c,
    });
    shown.chain(cell.chars().nth(length).map(|_| '…')).collect()
}
