//! What an import gives back as CSV: the file's own rows with their short URLs, or the rejected ones with the reasons.

use std::io::{self, Write};
use std::sync::Arc;

use duan_edge::Edge;
use duan_model::Lang;

use super::Batch;
use crate::documents::spreadsheet::Spreadsheet;

pub struct RowSheet<W> {
    pub out: W,
    kind: SheetKind,
    /// Made with the first batch, which brings the columns.
    csv: Option<Spreadsheet>,
}

enum SheetKind {
    Results(Arc<Edge>),
    Rejected(Lang),
}

impl<W: Write> RowSheet<W> {
    /// Every row, with the `short_url` of each that was not rejected.
    pub fn results(edge: Arc<Edge>, out: W) -> Self {
        Self { out, kind: SheetKind::Results(edge), csv: None }
    }

    /// The rejected rows, each with its `row` and `problem`. Once they are put right, the file can be imported.
    pub fn rejected(lang: Lang, out: W) -> Self {
        Self { out, kind: SheetKind::Rejected(lang), csv: None }
    }

    pub fn add(&mut self, batch: &Batch) -> io::Result<()> {
        let added: &[&str] = match self.kind {
            SheetKind::Results(_) => &["short_url"],
            SheetKind::Rejected(_) => &["row", "problem"],
        };
        // A file that is itself such a download has these columns already.
        let kept: Vec<_> = (0..batch.columns.len()).filter(|&at| !added.contains(&&*batch.columns[at])).collect();
        let header = kept.iter().map(|&at| &*batch.columns[at]).chain(added.iter().copied());
        let csv = self.csv.get_or_insert_with(|| Spreadsheet::new(header));
        for row in batch.rows {
            let more = match (&self.kind, &row.outcome) {
                (SheetKind::Results(edge), Ok(place)) => vec![edge.domains.short_url(place.domain_id, &place.code)],
                (SheetKind::Results(_), Err(_)) => vec![String::new()],
                (SheetKind::Rejected(_), Ok(_)) => continue,
                (SheetKind::Rejected(lang), Err(error)) => vec![row.number.to_string(), error.detail.get(*lang).into()],
            };
            let own = kept.iter().map(|&at| row.cells.get(at).map_or("", String::as_str));
            // Cells past the last column come last, so that the row can be mended.
            let surplus = row.cells.iter().skip(batch.columns.len());
            csv.row(own.chain(more.iter().chain(surplus).map(String::as_str)));
        }
        self.out.write_all(&csv.take())
    }
}
