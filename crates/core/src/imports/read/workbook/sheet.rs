//! Reads the rows of one sheet as a person sees them, with the address behind each hyperlink.

use std::fs::File;
use std::io::BufReader;
use std::mem;
use std::ops::ControlFlow;

use calamine::{DataRef, Hyperlink, Xlsx, XlsxFormulaMetadata};
use chrono::{NaiveTime, SubsecRound};
use duan_model::Result;
use duan_model::text::imports as text;
use foldhash::HashMap;

use super::{MAX_UNPACKED_BYTES, damaged, too_large};
use crate::imports::read::invalid_file;
use crate::imports::read::lines::{MAX_COLUMNS, MAX_RECORD_BYTES, MAX_RECORD_MIB};

/// One hyperlink can cover a whole sheet. Past this many cells in all, each counts only for its first.
const MAX_COVERED_CELLS: usize = 100_000;

pub type Workbook = Xlsx<BufReader<File>>;

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// Where a click on it leads.
    pub target: Option<String>,
    pub kind: CellKind,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum CellKind {
    #[default]
    Text,
    Number,
    Date,
    /// A hyperlink whose address is the result of a formula, which the file does not hold.
    CalculatedLink,
}

#[derive(Default)]
pub struct Hyperlinks {
    targets: Vec<String>,
    /// By row and column.
    places: HashMap<(u32, u32), usize>,
}

impl Hyperlinks {
    pub fn of(book: &mut Workbook, sheet: &str) -> Result<Self> {
        let mut all = Self::default();
        let mut cells_left = MAX_COVERED_CELLS;
        for Hyperlink { range, target, location, .. } in book.hyperlinks_by_sheet_name(sheet).map_err(damaged)? {
            let Some(target) = target else { continue };
            let (top, left) = range.start;
            let (bottom, right) = range.end;
            let covered = (top..=bottom).flat_map(|row| (left..=right).map(move |column| (row, column)));
            for place in covered.take(cells_left.max(1)) {
                all.places.insert(place, all.targets.len());
                cells_left = cells_left.saturating_sub(1);
            }
            // Excel keeps an address's fragment apart.
            all.targets.push(match location {
                Some(fragment) if !target.contains('#') => format!("{target}#{fragment}"),
                _ => target,
            });
        }
        Ok(all)
    }
}

/// Gives `each` every row that has something in it, with its number.
pub fn rows(
    book: &mut Workbook,
    sheet: &str,
    hyperlinks: &Hyperlinks,
    mut each: impl FnMut(u64, Vec<Cell>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut reader = book.worksheet_cells_reader(sheet).map_err(damaged)?;
    let mut row = Vec::new();
    let mut number = 0;
    // Cells share their strings, so the sheet can hold far more text than the workbook unpacks to.
    let (mut row_bytes, mut all_bytes) = (0, 0);
    while let Some(stored) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        let mut cell = cell(stored.value, stored.formula);
        if let Some(&index) = hyperlinks.places.get(&stored.pos) {
            cell.target = Some(hyperlinks.targets[index].clone());
        }
        if cell.text.is_empty() && cell.target.is_none() {
            continue;
        }
        let (row_index, column_index) = stored.pos;
        let its_number = u64::from(row_index) + 1;
        if its_number < number {
            return Err(damaged("its rows are out of order"));
        }
        if its_number > number && !row.is_empty() {
            all_bytes += (mem::take(&mut row_bytes) + 3 * row.len()) as u64;
            if each(number, mem::take(&mut row))?.is_break() {
                return Ok(());
            }
        }
        number = its_number;
        row_bytes += cell.text.len() + cell.target.as_ref().map_or(0, String::len);
        if row_bytes > MAX_RECORD_BYTES {
            return Err(invalid_file(text::line_too_long(number, MAX_RECORD_MIB)));
        }
        if all_bytes > MAX_UNPACKED_BYTES {
            return Err(too_large());
        }
        let column = MAX_COLUMNS.min(column_index as usize);
        row.resize(row.len().max(column + 1), Cell::default());
        row[column] = cell;
    }
    if row.is_empty() { Ok(()) } else { each(number, row).map(drop) }
}

fn cell(value: DataRef, formula: Option<XlsxFormulaMetadata>) -> Cell {
    let formula = match formula {
        Some(XlsxFormulaMetadata::Normal { formula } | XlsxFormulaMetadata::Shared { formula, .. }) => Some(formula),
        _ => None,
    };
    let target = formula.as_deref().and_then(hyperlink_target);
    let is_link = formula.as_ref().is_some_and(|formula| formula.to_ascii_uppercase().contains("HYPERLINK("));
    let kind = match value {
        DataRef::Int(_) | DataRef::Float(_) => CellKind::Number,
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) => CellKind::Date,
        _ if is_link && target.is_none() => CellKind::CalculatedLink,
        _ => CellKind::Text,
    };
    let text = match value {
        DataRef::SharedString(text) => text.trim().to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.trim().to_owned(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(on) => on.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(stored) => match stored.as_datetime().map(|time| time.round_subsecs(0)) {
            Some(time) if time.time() == NaiveTime::MIN => time.date().to_string(),
            Some(time) => time.to_string(),
            None => stored.as_f64().to_string(),
        },
        // A program that writes workbooks may leave its formulas uncalculated, which is not the same as empty.
        DataRef::Empty => formula.as_ref().map(|formula| format!("={formula}")).unwrap_or_default(),
    };
    Cell { text, target, kind }
}

/// The address in `HYPERLINK("address", "label")`, unless it is calculated.
fn hyperlink_target(formula: &str) -> Option<String> {
    let (function, arguments) = formula.split_once('(')?;
    let (address, rest) = arguments.trim_start().strip_prefix('"')?.split_once('"')?;
    let is_plain = function.trim().eq_ignore_ascii_case("HYPERLINK") && rest.trim_start().starts_with([',', ';', ')']);
    is_plain.then(|| address.to_owned())
}
