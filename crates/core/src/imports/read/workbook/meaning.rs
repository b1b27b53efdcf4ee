//! What a cell stands for, where that is not the text that it stores.

use duan_model::text::imports as text;
use duan_model::{ErrorCode, Result};
use url::Url;

use super::sheet::{Cell, CellKind};
use crate::documents::spreadsheet;
use crate::imports::formats::Field;
use crate::imports::read::excerpt;
use crate::imports::urls::{host, is_address, is_web_address};

pub fn shown(cell: &Cell) -> String {
    spreadsheet::as_written(&cell.text).to_owned()
}

/// A label such as "Menu" stands for the address behind it, and so does a part of that address. Another address that is
/// written out is believed, since a cell keeps its old hyperlink when it is typed over.
pub fn address(cell: &Cell) -> String {
    let is_abridged = |target: &String| !is_web_address(&cell.text) && target.contains(&cell.text);
    let target = cell.target.clone().filter(|target| !is_written_out(&cell.text) || is_abridged(target));
    target.unwrap_or_else(|| shown(cell))
}

pub fn is_written_out(text: &str) -> bool {
    is_address(text) && !text.contains(char::is_whitespace) && !text.contains("...") && !text.contains('…')
}

/// Whether a click on the cell leads elsewhere than the link will.
pub fn misleads(cell: &Cell) -> bool {
    cell.target.as_ref().is_some_and(|target| Url::parse(target) != Url::parse(&address(cell)))
}

/// A cell in a column of codes or short links. `formatted` gives a number as the sheet shows it.
pub fn code(
    cell: &Cell,
    field: Field,
    formatted: impl FnOnce() -> Option<String>,
    destination: Option<&Cell>,
) -> Result<String> {
    let lost = |detail| ErrorCode::InvalidAlias.because(detail);
    // A code may be made a hyperlink to where it leads, and that address holds no code.
    let is_short_link = |target: &String| destination.is_none_or(|to| host(&address(to)) != host(target));
    match cell.kind {
        CellKind::Date => Err(lost(text::code_became_date(excerpt(&cell.text)))),
        CellKind::Number => formatted().ok_or_else(|| lost(text::code_became_number(excerpt(&cell.text)))),
        _ if field == Field::Code || is_written_out(&cell.text) => Ok(shown(cell)),
        CellKind::CalculatedLink => Err(lost(text::calculated_link(excerpt(&cell.text)))),
        CellKind::Text => Ok(cell.target.clone().filter(is_short_link).unwrap_or_else(|| shown(cell))),
    }
}
