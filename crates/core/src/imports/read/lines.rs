//! Cuts text into lines, and lines into CSV records.
//!
//! The `csv` crate is not used for this: it skips empty lines, which a spreadsheet counts as rows, and it lets one
//! unclosed quote swallow the rest of the file. Here that quote costs one row.

use std::collections::VecDeque;
use std::io::BufRead;

use duan_model::Result;
use duan_model::text::imports as text;

use super::{invalid_file, unreadable};

/// Room for a link with every option at its limit.
pub const MAX_RECORD_MIB: usize = 4;
pub const MAX_RECORD_BYTES: usize = MAX_RECORD_MIB << 20;
/// A quote that is still open after this many lines is taken to be a mistake.
const MAX_RECORD_LINES: usize = 500;
/// Cells past this many are left as one, so that a line of commas takes no more memory than its bytes.
pub const MAX_COLUMNS: usize = 200;

pub struct Lines<R> {
    source: R,
    /// Lines that were looked at and not yet consumed.
    ahead: VecDeque<String>,
    count: u64,
}

impl<R: BufRead> Lines<R> {
    pub fn new(source: R) -> Self {
        Self { source, ahead: VecDeque::new(), count: 0 }
    }

    pub fn line(&mut self) -> Result<Option<String>> {
        self.ahead.pop_front().map_or_else(|| self.read(), |line| Ok(Some(line)))
    }

    /// Reads up to the next LF, CRLF or CR.
    fn read(&mut self) -> Result<Option<String>> {
        self.count += 1;
        let mut line = Vec::new();
        loop {
            let buffer = self.source.fill_buf().map_err(unreadable)?;
            if buffer.is_empty() && line.is_empty() {
                return Ok(None);
            }
            let length = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(buffer.len());
            let end = buffer.get(length).copied();
            let finished = buffer.is_empty();
            line.extend_from_slice(&buffer[..length]);
            self.source.consume(length + usize::from(end.is_some()));
            if line.len() > MAX_RECORD_BYTES {
                return Err(invalid_file(text::line_too_long(self.count, MAX_RECORD_MIB)));
            }
            if end == Some(b'\r') && self.source.fill_buf().map_err(unreadable)?.first() == Some(&b'\n') {
                self.source.consume(1);
            }
            if end.is_some() || finished {
                return String::from_utf8(line).map(Some).map_err(|_| invalid_file(text::not_text(self.count)));
            }
        }
    }

    /// The cells of the record that starts with `first`. If its quotes do not pair up there are none, and the lines
    /// after `first` are left to be records of their own. So they are if one of them `is_record` by itself, since a
    /// second stray quote would seem to close the first.
    pub fn record(
        &mut self,
        first: &str,
        separator: char,
        is_record: impl Fn(&str) -> bool,
    ) -> Result<Option<Vec<String>>> {
        let mut record = Record::new(separator);
        let mut end = record.push(first);
        let (mut used, mut bytes) = (0, first.len());
        while end == End::InQuotes && used < MAX_RECORD_LINES && bytes <= MAX_RECORD_BYTES {
            if used == self.ahead.len() {
                let Some(line) = self.read()? else { break };
                self.ahead.push_back(line);
            }
            if is_record(&self.ahead[used]) {
                break;
            }
            end = record.push(&self.ahead[used]);
            bytes += self.ahead[used].len();
            used += 1;
        }
        if end != End::Whole {
            return Ok(None);
        }
        self.ahead.drain(..used);
        Ok(Some(record.cells))
    }
}

/// The cells of a record that is one line, unless its quotes do not pair up.
pub fn cells(line: &str, separator: char) -> Option<Vec<String>> {
    let mut record = Record::new(separator);
    (record.push(line) == End::Whole).then_some(record.cells)
}

/// The cells of a line as far as they can be told, with a quote that does not pair up taken for a mistake. They are for
/// the download of rejected rows, where a whole line in the first column would pass for a URL.
pub fn cells_despite_quote(line: &str, separator: char) -> Vec<String> {
    let mut record = Record::new(separator);
    if record.push(line) != End::Whole {
        let (cells_before, bytes_after) = record.last_opened;
        record.cells.truncate(cells_before);
        let rest = line[line.len() - bytes_after..].splitn(MAX_COLUMNS, separator);
        record.cells.extend(rest.map(|cell| cell.trim().trim_matches('"').to_owned()));
    }
    record.cells
}

#[derive(PartialEq)]
enum End {
    Whole,
    InQuotes,
    Malformed,
}

struct Record {
    separator: char,
    cells: Vec<String>,
    /// The cell whose closing quote is still to come.
    quoted: Option<String>,
    /// The cells before the last quote that opened one, and the bytes of its line after that quote.
    last_opened: (usize, usize),
}

impl Record {
    fn new(separator: char) -> Self {
        Self { separator, cells: Vec::new(), quoted: None, last_opened: (0, 0) }
    }

    fn push(&mut self, mut rest: &str) -> End {
        let separator = self.separator;
        let padding = |c: char| c != separator && c.is_whitespace();
        loop {
            if let Some(mut cell) = self.quoted.take() {
                let Some((inside, after)) = rest.split_once('"') else {
                    self.quoted = Some(cell + rest + "\n");
                    return End::InQuotes;
                };
                cell.push_str(inside);
                if let Some(after) = after.strip_prefix('"') {
                    self.quoted = Some(cell + "\"");
                    rest = after;
                    continue;
                }
                self.cells.push(cell.trim().to_owned());
                match after.trim_start_matches(padding) {
                    "" => return End::Whole,
                    after if after.starts_with(separator) => rest = &after[separator.len_utf8()..],
                    _ => return End::Malformed,
                }
            } else if self.cells.len() >= MAX_COLUMNS {
                self.cells.push(rest.trim_matches(separator).trim().to_owned());
                return End::Whole;
            } else if let Some(inside) = rest.trim_start_matches(padding).strip_prefix('"') {
                self.quoted = Some(String::new());
                rest = inside;
                self.last_opened = (self.cells.len(), inside.len());
            } else if let Some((cell, after)) = rest.split_once(separator) {
                self.cells.push(cell.trim().to_owned());
                rest = after;
            } else {
                self.cells.push(rest.trim().to_owned());
                return End::Whole;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    /// Reads a byte at a time, so that every line end straddles two buffers.
    fn records(file: &str) -> Vec<String> {
        let mut lines = Lines::new(BufReader::with_capacity(1, file.as_bytes()));
        let mut records = Vec::new();
        while let Some(line) = lines.line().unwrap() {
            records.push(lines.record(&line, ',', |_| false).unwrap().map_or("!".into(), |cells| cells.join("|")));
        }
        records
    }

    #[test]
    fn every_kind_of_line_end_ends_one_row() {
        assert_eq!(records("a,b\r\n\r\nc\rd\n\ne"), ["a|b", "", "c", "d", "", "e"]);
    }

    #[test]
    fn quotes_hold_separators_quotes_and_line_breaks() {
        assert_eq!(records("a, \"b, \"\"c\"\"\" ,5\" disk,\"d\r\ne\"\nf"), ["a|b, \"c\"|5\" disk|d\ne", "f"]);
    }

    #[test]
    fn an_unclosed_quote_costs_one_row() {
        assert_eq!(records("a,\"open\nb,c\nd,\"e, f\"\ng,\"open\nh"), ["!", "b|c", "d|e, f", "!", "h"]);
    }
}
