//! Finds the table in a CSV file and reads its rows. A file with no header is one URL a line.

use std::io::BufRead;

use duan_model::import::Format;
use duan_model::text::imports as text;
use duan_model::{Result, Text};

use super::header::{self, HeaderSearch, Reading};
use super::lines::{self, Lines};
use super::{Layout, Row, Survey, excerpt, invalid_file};
use crate::documents::spreadsheet;
use crate::imports::formats::{Field, Table};
use crate::imports::urls::{is_address, is_url};

/// Those that spreadsheets write, and then those that people type.
const SEPARATORS: [char; 6] = [',', ';', '\t', '|', '，', '；'];

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// None where each line is one URL.
    separator: Option<char>,
    /// The header's row, or 0 without one.
    header: u64,
}

/// Recognises the file, checks that all of it is text, and counts its lines.
pub fn survey(source: impl BufRead) -> Result<Survey> {
    let mut lines = Lines::new(source);
    let mut search = HeaderSearch::default();
    let mut widths = Widths::default();
    let mut first = None;
    let mut last_row = 0;
    while let Some(line) = lines.line()? {
        last_row += 1;
        if line.trim().is_empty() {
            continue;
        }
        if !search.is_over() {
            search.offer(last_row, readings(&line));
        }
        if search.best.is_none() && is_url(&line) {
            widths.add(&line);
        }
        first.get_or_insert(line);
    }
    if let Some(header) = search.best {
        let layout = Layout::Csv(Dialect { separator: header.separator, header: header.row });
        return Ok(Survey { layout, last_row, notes: Vec::new(), table: header.table });
    }

    let first = first.ok_or_else(|| invalid_file(text::empty_file()))?;
    if first.contains('\0') {
        return Err(invalid_file(text::not_text(1)));
    }
    // Under a header that is not understood, "URL,name" would be taken for one address.
    let is_header = |(separator, cells): &Reading| matches!(separator, Some(',' | ';' | '\t')) && filled(cells) > 1;
    let unknown_header = !is_url(&first) && readings(&first).iter().any(is_header);
    if unknown_header || search.links == 0 {
        return Err(super::unrecognised(&first));
    }
    if let Some(count) = widths.shared() {
        return Err(invalid_file(text::columns_without_header(count, excerpt(&first))));
    }
    let layout = Layout::Csv(Dialect { separator: None, header: 0 });
    let table = Table::fixed(Format::List, &[("url", Field::Url)]);
    Ok(Survey { layout, table, last_row, notes: Vec::new() })
}

/// A line's cells by each separator.
fn readings(line: &str) -> Vec<Reading> {
    let reading = |separator| {
        let cells = lines::cells(line, separator)?;
        Some(((cells.len() > 1).then_some(separator), cells))
    };
    SEPARATORS.into_iter().filter_map(reading).collect()
}

/// For each separator, the number of columns into which it has cut every line so far.
#[derive(Default)]
struct Widths {
    lines: u64,
    columns: [Option<usize>; SEPARATORS.len()],
}

impl Widths {
    fn add(&mut self, line: &str) {
        for (columns, separator) in self.columns.iter_mut().zip(SEPARATORS) {
            let here = || lines::cells(line, separator).map(|cells| cells.len()).filter(|count| *count > 1);
            *columns = if self.lines == 0 { here() } else { columns.filter(|count| here() == Some(*count)) };
        }
        self.lines += 1;
    }

    /// A URL may hold a comma, but hardly all of them the same number.
    fn shared(&self) -> Option<usize> {
        self.columns.into_iter().flatten().max().filter(|_| self.lines > 1)
    }
}

fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

pub fn rows(
    source: impl BufRead,
    dialect: Dialect,
    table: &Table,
    each: &mut dyn FnMut(Row) -> Result<()>,
) -> Result<()> {
    let mut lines = Lines::new(source);
    let width = table.columns.len();
    let mut number = 0;
    while let Some(line) = lines.line()? {
        number += 1;
        if number <= dialect.header {
            let cells = dialect.separator.map_or_else(|| whole(&line), |at| lines::cells_despite_quote(&line, at));
            if header::holds_address(&cells) {
                each(Row { number, cells, fault: Some(super::above_header(dialect.header)) })?;
            }
            continue;
        }
        let (mut cells, mut fault) = match dialect.separator {
            Some(separator) => match lines.record(&line, separator, |next| is_row(next, separator, table))? {
                Some(cells) => (cells, None),
                None => (lines::cells_despite_quote(&line, separator), Some(text::unpaired_quote())),
            },
            None if dialect.header == 0 => without_header(&line),
            None => (whole(&line), None),
        };
        if fault.is_none() && filled(&cells) == 0 {
            continue;
        }
        if header::is_another(&cells) {
            fault.get_or_insert_with(text::another_header);
        }
        // The other half of a stray quote, which would be kept as the end of the URL.
        let destination = table.column(Field::Url).and_then(|column| cells.get(column));
        if destination.is_some_and(|url| url.ends_with('"') && url.matches('"').count() == 1) {
            fault.get_or_insert_with(text::unpaired_quote);
        }
        if filled(cells.get(width..).unwrap_or_default()) > 0 {
            fault.get_or_insert_with(text::too_many_cells);
        }
        for cell in &mut cells {
            cell.drain(..cell.len() - spreadsheet::as_written(cell).len());
        }
        each(Row { number, cells, fault: fault.map(invalid_file) })?;
    }
    Ok(())
}

/// Whether a line has all the table's columns, with an address among the destinations.
fn is_row(line: &str, separator: char, table: &Table) -> bool {
    let cells = lines::cells_despite_quote(line, separator);
    let destination = table.column(Field::Url).and_then(|column| cells.get(column));
    cells.len() >= filled(&table.columns) && destination.is_some_and(|cell| is_address(cell))
}

/// A line as one cell. A spreadsheet puts quotes around one that holds a comma. A tab does start another
/// cell, since a URL parser would drop it and join the two.
fn whole(line: &str) -> Vec<String> {
    lines::cells(line, '\t').unwrap_or_else(|| vec![line.trim().to_owned()])
}

/// As `whole`, unless something follows the URL that is more likely another column than a part of it.
fn without_header(line: &str) -> (Vec<String>, Option<Text>) {
    let line = line.trim();
    let starts_column = |&separator: &char| {
        let Some((before, after)) = line.split_once(separator) else { return false };
        let is_likely = match separator {
            ',' | ';' => after.contains([' ', '"']),
            '|' => !before.contains('?'),
            // The address of a Chinese article has its title's commas.
            '，' | '；' => before.ends_with(|c: char| c.is_ascii()),
            _ => true,
        };
        is_likely && lines::cells(line, separator).is_none_or(|cells| filled(&cells) > 1)
    };
    let separators = ['\t', ',', ';', '|', '，', '；', ' ', '\u{a0}', '\u{3000}'];
    let starts_with_url = |separator: &char| line.split(*separator).next().is_some_and(is_url);
    match separators.into_iter().filter(starts_with_url).find(starts_column) {
        Some(separator) => (lines::cells_despite_quote(line, separator), Some(text::more_than_a_url())),
        None => (whole(line), None),
    }
}
