//! The one CSV writer. What it writes opens correctly in Excel, and no cell of it runs as a formula.

use std::borrow::Cow;

use bytes::Bytes;

pub const CONTENT_TYPE: &str = "text/csv; charset=utf-8";

/// A CSV file in the making. It can be taken whole, or a piece at a time for a stream.
pub struct Spreadsheet(csv::Writer<Vec<u8>>);

impl Spreadsheet {
    pub fn new(header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        // Without a byte-order mark, Excel reads the file in the system's legacy encoding.
        let mut sheet = Self::after("\u{feff}");
        sheet.row(header);
        sheet
    }

    fn after(start: &str) -> Self {
        Self(csv::WriterBuilder::new().flexible(true).terminator(csv::Terminator::CRLF).from_writer(start.into()))
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        for cell in cells {
            self.0.write_field(&*as_text(cell.as_ref())).expect("writing to memory cannot fail");
        }
        self.0.write_record(None::<&str>).expect("writing to memory cannot fail");
    }

    /// Everything written since the last call.
    pub fn take(&mut self) -> Bytes {
        let Self(writer) = std::mem::replace(self, Self::after(""));
        writer.into_inner().expect("writing to memory cannot fail").into()
    }
}

/// Looks past apostrophes, so that a cell which really starts with `'=` gets one more and comes back as it was.
fn needs_apostrophe(cell: &str) -> bool {
    let cell = cell.trim_start_matches('\'');
    cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

fn as_text(cell: &str) -> Cow<'_, str> {
    if needs_apostrophe(cell) { format!("'{cell}").into() } else { cell.into() }
}

/// The cell as it was before it was made text.
pub fn as_written(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_apostrophe(rest)).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_only_the_first_piece_has_the_mark() {
        let mut sheet = Spreadsheet::new(["title", "clicks"]);
        sheet.row(["=1+1", "5"]);
        assert_eq!(sheet.take(), "\u{feff}title,clicks\r\n'=1+1,5\r\n");
        sheet.row(["@a, \"b\"", "短"]);
        assert_eq!(sheet.take(), "\"'@a, \"\"b\"\"\",短\r\n");
    }

    #[test]
    fn making_text_is_undone_exactly() {
        for cell in ["=A1", "'=A1", "''-1", "'tis", "'", "", " +1", "\tx", "a=b", "＝1"] {
            assert_eq!(as_written(&as_text(cell)), cell);
        }
    }
}
