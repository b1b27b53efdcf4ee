//! Turns a file into numbered rows of text. Nothing here knows what a link is.
//!
//! A file is read twice. The first pass finds what is wrong with it as a whole, before anything is imported.

mod csv;
mod json;
mod lines;

use std::io::{self, BufRead, BufReader, Read, Seek};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::formats::Table;
use crate::model::text::transfer as text;
use crate::model::{Error, ErrorCode, Result, Text};

pub struct Row {
    /// As a spreadsheet shows it; in JSON, the place in the list.
    pub number: u64,
    pub cells: Vec<String>,
    /// Why the cells cannot be trusted to line up with the columns.
    pub fault: Option<Error>,
}

pub struct Source<F> {
    file: F,
    /// None for JSON.
    dialect: Option<csv::Dialect>,
    pub table: Table,
    /// No row has a higher number.
    pub last_row: u64,
    /// The length of the whole list, if the file says that it is one page of it.
    pub page_of: Option<u64>,
}

impl<F: Read + Seek> Source<F> {
    pub fn open(mut file: F) -> Result<Self> {
        let mut start = Vec::new();
        decoded(&mut file)?.take(4096).read_to_end(&mut start).map_err(unreadable)?;
        let (table, dialect, last_row, page_of) = match start.trim_ascii_start() {
            [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => return Err(invalid_file(text::workbook())),
            [b'[' | b'{', rest @ ..] if matches!(rest.trim_ascii_start(), [] | [b'{' | b'"' | b']' | b'}', ..]) => {
                json::survey(decoded(&mut file)?).map(|(table, last, total)| (table, None, last, total))?
            }
            _ => csv::survey(decoded(&mut file)?).map(|(table, dialect, last)| (table, Some(dialect), last, None))?,
        };
        Ok(Self { file, dialect, table, last_row, page_of })
    }

    /// Gives `each` every row that has something in it, until it returns an error.
    pub fn rows(mut self, mut each: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let source = decoded(&mut self.file)?;
        match self.dialect {
            Some(dialect) => csv::rows(source, dialect, self.table.columns.len(), &mut each),
            None => json::rows(source, &self.table.columns, &mut each),
        }
    }
}

/// The file from its start. UTF-16 is decoded if it has a byte-order mark; all else must be UTF-8.
fn decoded(file: &mut (impl Read + Seek)) -> Result<impl BufRead> {
    file.rewind().map_err(unreadable)?;
    Ok(BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)))
}

pub fn invalid_file(detail: Text) -> Error {
    ErrorCode::InvalidFile.because(detail)
}

fn unreadable(cause: io::Error) -> Error {
    invalid_file(text::unreadable_file(cause.to_string()))
}

fn unrecognised(start: &str) -> Error {
    invalid_file(text::unrecognised(excerpt(start)))
}

/// Enough of a cell to find it by, fit to show in a message or a terminal.
pub fn excerpt(cell: &str) -> String {
    const LENGTH: usize = 60;
    let shown = cell.chars().take(LENGTH).map(|c| if c.is_control() { '\u{fffd}' } else { c });
    shown.chain(cell.chars().nth(LENGTH).map(|_| '…')).collect()
}
