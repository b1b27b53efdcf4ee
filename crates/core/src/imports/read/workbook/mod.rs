//! Unpacks the sheet of links in an Excel workbook to a temporary file, so that the workbook is in memory only briefly.

mod meaning;
mod numbers;
mod sheet;
mod vet;

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::ops::ControlFlow;

use calamine::{Reader, SheetType, SheetVisible};
use duan_model::postgres::internal;
use duan_model::text::imports as text;
use duan_model::{Error, ErrorCode, Result};
use meaning::{address, code, is_written_out, misleads, shown};
use numbers::NumberFormats;
use parking_lot::Mutex;
use sheet::{CellKind, Hyperlinks, Workbook};

use super::header::{Header, HeaderSearch, holds_address, is_another};
use super::{Layout, Row, Source, Survey, above_header, csv, decoded, excerpt, invalid_file, listed};
use crate::imports::formats::Field;

const MAX_UNPACKED_MIB: u64 = 128;
const MAX_UNPACKED_BYTES: u64 = MAX_UNPACKED_MIB << 20;
/// Links are looked for in this many sheets.
const MAX_SHEETS: usize = 10;

/// So that the limit on one workbook's memory is the process's too.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

fn damaged(cause: impl Display) -> Error {
    invalid_file(text::unreadable_workbook(excerpt(&cause.to_string())))
}

fn too_large() -> Error {
    invalid_file(text::workbook_too_large(MAX_UNPACKED_MIB))
}

/// Takes the first of the sheets that look most like a table of links.
pub fn unpack(file: File) -> Result<Source> {
    let _turn = ONE_AT_A_TIME.lock();
    let mut book = Workbook::new(BufReader::new(vet::vetted(file)?)).map_err(damaged)?;
    let mut sheets = book.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    sheets.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);

    let mut names = Vec::new();
    let mut chosen = None;
    for (place, sheet) in sheets.iter().enumerate() {
        let name = sheet.name.as_str();
        if place < MAX_SHEETS {
            let search = search(&mut book, name)?;
            if search.rows == 0 {
                continue;
            }
            let merit = merit(&search, sheet.visible == SheetVisible::Visible);
            if chosen.as_ref().is_none_or(|(best, _, _)| merit > *best) {
                chosen = Some((merit, name, search.best));
            }
        }
        names.push(name);
    }
    let (_, name, header) = chosen.ok_or_else(|| invalid_file(text::empty_file()))?;
    let mut source = match header {
        Some(header) => with_header(&mut book, name, header)?,
        None => as_lines(&mut book, name)?,
    };
    names.retain(|other| *other != name);
    if !names.is_empty() {
        source.survey.notes.insert(0, text::other_sheets(excerpt(name), listed(&names)));
    }
    Ok(source)
}

pub fn rows(source: impl BufRead, each: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
    serde_json::Deserializer::from_reader(source).into_iter().try_for_each(|row| each(row.map_err(internal)?))
}

fn search(book: &mut Workbook, name: &str) -> Result<HeaderSearch> {
    let hyperlinks = Hyperlinks::of(book, name)?;
    let mut search = HeaderSearch::default();
    sheet::rows(book, name, &hyperlinks, |number, cells| {
        search.offer(number, vec![(None, cells.iter().map(address).collect())]);
        Ok(if search.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(search)
}

/// A cover sheet may have the word "Link" on it, and an address or two. The earlier fields count for more.
#[derive(PartialEq, PartialOrd)]
struct SheetMerit {
    has_link: bool,
    is_visible: bool,
    has_codes: bool,
    has_several_links: bool,
    has_header: bool,
}

fn merit(search: &HeaderSearch, is_visible: bool) -> SheetMerit {
    let has_codes = search.best.as_ref().is_some_and(|header| header.table.has_codes());
    SheetMerit {
        has_link: search.links > 0,
        is_visible,
        has_codes,
        has_several_links: search.links > 1,
        has_header: search.best.is_some(),
    }
}

fn with_header(book: &mut Workbook, name: &str, header: Header) -> Result<Source> {
    let hyperlinks = Hyperlinks::of(book, name)?;
    let mut out = temporary()?;
    let names_codes = |column| header.table.fields.get(column).copied().flatten().is_some_and(Field::names_a_code);
    let formats = NumberFormats::of(book, name, names_codes)?;
    let may_be_url = |column: &usize| header.table.may_hold_destinations(*column);
    let url_columns: Vec<_> = (0..header.table.columns.len()).filter(may_be_url).collect();
    let mut survey = Survey { layout: Layout::Unpacked, table: header.table, last_row: header.row, notes: Vec::new() };
    let mut first_misleading = None;
    sheet::rows(book, name, &hyperlinks, |number, cells| {
        let mut row = Row { number, cells: cells.iter().map(shown).collect(), fault: None };
        if number <= header.row {
            if !holds_address(&row.cells) {
                return Ok(ControlFlow::Continue(()));
            }
            row.fault = Some(above_header(header.row));
        } else if cells.iter().all(|cell| cell.target.is_none()) && is_another(&row.cells) {
            row.fault = Some(invalid_file(text::another_header()));
        }
        // Cells always line up here, so one past the header is only a column with no name.
        let table = &mut survey.table;
        table.columns.resize(table.columns.len().max(cells.len()), String::new());
        table.fields.resize(table.columns.len(), None);
        let destination = table.column(Field::Url).and_then(|column| cells.get(column));
        if destination.is_some_and(misleads) {
            first_misleading.get_or_insert(number);
        }
        for (column, (cell, &field)) in cells.iter().zip(&table.fields).enumerate() {
            let meant = match field {
                Some(Field::Url) if cell.kind == CellKind::CalculatedLink && !is_written_out(&cell.text) => {
                    Err(ErrorCode::InvalidUrl.because(text::calculated_link(excerpt(&cell.text))))
                }
                Some(field) if field.names_a_code() => {
                    code(cell, field, || formats.shown(number, column, &cell.text), destination)
                }
                _ if field == Some(Field::FallbackUrl) || url_columns.contains(&column) => Ok(address(cell)),
                _ => continue,
            };
            match meant {
                Ok(text) => row.cells[column] = text,
                Err(fault) => _ = row.fault.get_or_insert(fault),
            }
        }
        serde_json::to_writer(&mut out, &row).map_err(internal)?;
        survey.last_row = survey.last_row.max(number);
        Ok(ControlFlow::Continue(()))
    })?;
    if let Some(number) = first_misleading {
        survey.notes.push(text::hyperlink_differs(number.to_string()));
    }
    Ok(Source { file: out.into_inner().map_err(internal)?, survey })
}

/// A sheet with no header is read as its text would be: URLs, or a CSV file that was opened into one column.
fn as_lines(book: &mut Workbook, name: &str) -> Result<Source> {
    let hyperlinks = Hyperlinks::of(book, name)?;
    let mut out = temporary()?;
    let mut line = 1;
    sheet::rows(book, name, &hyperlinks, |number, cells| {
        let cells = cells.iter().map(|cell| address(cell).replace(['\n', '\r'], " "));
        let cells: Vec<_> = cells.filter(|cell| !cell.is_empty()).collect();
        for _ in line..number {
            writeln!(out).map_err(internal)?;
        }
        write!(out, "{}", cells.join("\t")).map_err(internal)?;
        line = number;
        Ok(ControlFlow::Continue(()))
    })?;
    let mut file = out.into_inner().map_err(internal)?;
    let survey = csv::survey(decoded(&mut file)?)?;
    Ok(Source { file, survey })
}

fn temporary() -> Result<BufWriter<File>> {
    tempfile::tempfile().map(BufWriter::new).map_err(internal)
}
