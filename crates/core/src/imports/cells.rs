//! Reads the cells of one row, and decides what a cell that cannot be read costs.
//!
//! A code in print is worth more than anything else in its row. So a bad cell costs its own value and not the link, and
//! is noted. If it was to guard the link, as an expiry does, the link arrives disabled.

use duan_model::import::Format;
use duan_model::text::imports as text;
use duan_model::{Error, ErrorCode, Text};

use super::formats::{Field, Table};
use super::notes::Note;
use super::read::excerpt;
use super::values;

/// How a database's dump writes a value that is not there.
const NULL: [&str; 3] = ["NULL", "null", "\\N"];
/// How people write that there is no limit, beside leaving the cell blank.
#[rustfmt::skip]
const NO_LIMIT: &[&str] = &[
    "no", "none", "na", "false", "never", "unlimited", "no limit", "no expiry", "no expiration", "never expires",
    "forever", "permanent", "∞", "-1", "否", "永久", "永久有效", "长期", "長期", "长期有效", "長期有效", "永不",
    "永不过期", "永不過期", "不限", "不限制", "无限", "無限", "无限制", "無限制", "no password", "无密码", "無密碼",
];

pub struct Cells<'a> {
    pub table: &'a Table,
    cells: &'a [String],
    pub notes: Vec<Note>,
    /// Why the row can make no link. It may still name one that is there already.
    pub refusal: Option<Error>,
    /// The first guard that could not be read.
    pub lost_guard: Option<Error>,
}

impl<'a> Cells<'a> {
    pub fn new(table: &'a Table, cells: &'a [String]) -> Self {
        let is_lost = |&column: &usize| takes_any_text(table, column) && values::is_error(&cells[column]);
        let notes = (0..cells.len()).filter(is_lost).map(Note::LeftOut).collect();
        Self { table, cells, notes, refusal: None, lost_guard: None }
    }

    /// Each cell that is imported and has something in it, with its column and its meaning.
    pub fn filled(&self) -> impl Iterator<Item = (usize, Field, &'a str)> + use<'a> {
        let (table, cells) = (self.table, self.cells);
        let is_void = move |column: usize, cell: &str| {
            cell.is_empty() || takes_any_text(table, column) && (values::is_error(cell) || values::is_blank_mark(cell))
        };
        let all = table.fields.iter().zip(cells).enumerate();
        let filled = all.filter(move |(column, (_, cell))| !is_void(*column, cell));
        filled.filter_map(|(column, (field, cell))| Some((column, (*field)?, cell.as_str())))
    }

    /// Every cell for `field`.
    pub fn all(&self, field: Field) -> impl Iterator<Item = &'a str> + use<'a> {
        self.filled().filter(move |(_, meaning, _)| *meaning == field).map(|(_, _, cell)| cell)
    }

    /// The first cell for `field`, or nothing.
    pub fn text(&self, field: Field) -> &'a str {
        self.all(field).next().unwrap_or_default()
    }

    /// The column and the text of a cell that need not be there.
    pub fn value(&self, field: Field) -> Option<(usize, &'a str)> {
        let (column, _, cell) = self.filled().find(|(_, meaning, cell)| *meaning == field && !NULL.contains(cell))?;
        Some((column, cell))
    }

    /// A value that the link can do without.
    pub fn optional<T>(&mut self, field: Field, parse: impl FnOnce(&str) -> Result<T, Text>) -> Option<T> {
        let (column, cell) = self.value(field)?;
        parse(cell).map_err(|_| self.note(Note::LeftOut(column))).ok()
    }

    /// A value without which the link would let in more visitors than it did.
    pub fn guard<T>(&mut self, field: Field, parse: impl FnOnce(&str) -> Result<T, Text>) -> Option<T> {
        let (column, cell) = self.value(field)?;
        match parse(cell) {
            Ok(value) => Some(value),
            Err(_) if means_no_limit(cell) => None,
            Err(problem) => {
                self.note(Note::LostGuard(column));
                let error = self.fault(column, problem);
                self.lost_guard.get_or_insert(error);
                None
            }
        }
    }

    /// An error that names the cell.
    pub fn fault(&self, column: usize, problem: Text) -> Error {
        let is_expiry = matches!(self.table.fields[column], Some(Field::ExpiresAt | Field::ExpiresAtUnix));
        let code = if is_expiry { ErrorCode::InvalidExpiry } else { ErrorCode::InvalidFile };
        code.because(text::in_column(self.table.name_of(column), excerpt(&self.cells[column]), problem))
    }

    pub fn refuse(&mut self, error: Error) {
        self.refusal.get_or_insert(error);
    }

    pub fn note(&mut self, note: Note) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

pub fn means_no_limit(cell: &str) -> bool {
    values::is_blank_mark(cell) || NO_LIMIT.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// In such a column of somebody's own sheet, `N/A` or `#REF!` would pass for a value.
fn takes_any_text(table: &Table, column: usize) -> bool {
    let field = table.fields.get(column).copied().flatten();
    table.format == Format::List
        && matches!(
            field,
            Some(Field::Title | Field::Notes | Field::ExternalId | Field::Tags | Field::Domain | Field::Parameter(_))
        )
}
