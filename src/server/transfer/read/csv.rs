//! Finds the table in a CSV file, whatever stands above it, and reads its rows.

use std::cmp::Reverse;
use std::io::BufRead;

use super::lines::{self, Lines};
use super::{Row, Table, invalid_file};
use crate::model::Result;
use crate::model::text::transfer as text;
use crate::server::transfer::spreadsheet;

const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// How many rows with something in them may stand above the header.
const MAX_ROWS_ABOVE: usize = 30;

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// None where each line is one URL.
    separator: Option<char>,
    /// The header's row, or 0 without one.
    header: u64,
}

/// Recognises the file, checks that all of it is text, and counts its lines.
pub fn survey(source: impl BufRead) -> Result<(Table, Dialect, u64)> {
    let mut lines = Lines::new(source);
    let (mut found, mut above, mut number) = (None, Vec::new(), 0);
    while let Some(line) = lines.line()? {
        number += 1;
        if found.is_none() && above.len() < MAX_ROWS_ABOVE && !line.trim().is_empty() {
            found = header(&line, number);
            above.push(line);
        }
    }
    if let Some((table, dialect)) = found {
        return Ok((table, dialect, number));
    }
    let first = above.first().ok_or_else(|| invalid_file(text::empty_file()))?;
    if first.contains('\0') {
        return Err(invalid_file(text::not_text(1)));
    }
    // Under a header that is not understood, "URL,name" would be taken for one address.
    let has_columns = |separator| lines::cells(first, separator).is_some_and(|cells| filled(&cells) > 1);
    let unknown_header = !starts_with_url(first) && SEPARATORS.into_iter().any(has_columns);
    if unknown_header || !above.iter().any(|line| starts_with_url(line)) {
        return Err(super::unrecognised(first));
    }
    Ok((Table::of_urls(), Dialect { separator: None, header: 0 }, number))
}

fn header(line: &str, number: u64) -> Option<(Table, Dialect)> {
    if starts_with_url(line) {
        return None;
    }
    // `url;` is also one column that is spelt oddly, so the reading with the most columns wins.
    let readings = SEPARATORS.into_iter().filter_map(|separator| {
        let columns = lines::cells(line, separator)?;
        let separator = (columns.len() > 1).then_some(separator);
        Some((Table::recognise(columns)?, Dialect { separator, header: number }))
    });
    readings.min_by_key(|(table, _)| Reverse(table.columns.len()))
}

fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// Tells a row of data from a heading. Whether the URL is a valid destination is decided later.
fn starts_with_url(line: &str) -> bool {
    let line = line.trim().trim_start_matches('"');
    let (start, rest) = line.split_at(line.find([':', '/', '?', '#', '"']).unwrap_or(line.len()));
    let is_name = start.chars().all(|c| c.is_alphanumeric() || "-.+".contains(c));
    // `curl --data-binary links.csv`, without the `@`, sends a file's name.
    let is_host = |(_, ending): (&str, &str)| !["csv", "json", "tsv", "txt"].contains(&ending);
    is_name && (rest.starts_with("://") || start.trim_end_matches('.').rsplit_once('.').is_some_and(is_host))
}

pub fn rows(
    source: impl BufRead,
    dialect: Dialect,
    width: usize,
    each: &mut dyn FnMut(Row) -> Result<()>,
) -> Result<()> {
    let mut lines = Lines::new(source);
    let mut number = 0;
    while let Some(line) = lines.line()? {
        number += 1;
        if number <= dialect.header {
            continue;
        }
        let cells = match dialect.separator {
            Some(separator) => lines.record(&line, separator)?,
            None => Some(whole(&line)),
        };
        let (mut cells, fault) = match cells {
            None => (vec![line], Some(text::unpaired_quote())),
            Some(cells) if filled(&cells) == 0 => continue,
            Some(cells) if filled(cells.get(width..).unwrap_or_default()) > 0 => (cells, Some(text::too_many_cells())),
            Some(cells) => (cells, None),
        };
        for cell in &mut cells {
            cell.drain(..cell.len() - spreadsheet::as_written(cell).len());
        }
        each(Row { number, cells, fault: fault.map(invalid_file) })?;
    }
    Ok(())
}

/// A line as one cell. A spreadsheet puts quotes around one that holds a comma. A tab does start another
/// cell, since a URL parser would drop it and join the two.
fn whole(line: &str) -> Vec<String> {
    lines::cells(line, '\t').unwrap_or_else(|| vec![line.trim().to_owned()])
}
