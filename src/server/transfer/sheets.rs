//! What an import gives back as CSV: the file's own rows with their short URLs, or the rejected ones with the reasons.

use std::io::{self, Write};

use super::Batch;
use super::spreadsheet::Spreadsheet;
use crate::model::Lang;
use crate::server::{App, links};

pub struct Sheet<W> {
    pub out: W,
    kind: Kind,
    /// Made with the first batch, which brings the columns.
    csv: Option<Spreadsheet>,
}

enum Kind {
    Results(App),
    Rejected(Lang),
}

impl<W: Write> Sheet<W> {
    /// Every row, with the `short_url` of each that was not rejected.
    pub fn results(app: &App, out: W) -> Self {
        Self { out, kind: Kind::Results(app.clone()), csv: None }
    }

    /// The rejected rows, each with its `row` and `problem`. Once they are put right, the file can be imported.
    pub fn rejected(lang: Lang, out: W) -> Self {
        Self { out, kind: Kind::Rejected(lang), csv: None }
    }

    pub fn add(&mut self, batch: &Batch) -> io::Result<()> {
        let added: &[&str] = match self.kind {
            Kind::Results(_) => &["short_url"],
            Kind::Rejected(_) => &["row", "problem"],
        };
        // A file that is itself such a download has these columns already.
        let kept: Vec<_> = (0..batch.columns.len()).filter(|&at| !added.contains(&&*batch.columns[at])).collect();
        let header = kept.iter().map(|&at| &*batch.columns[at]).chain(added.iter().copied());
        let csv = self.csv.get_or_insert_with(|| Spreadsheet::new(header));
        for row in batch.rows {
            let more = match (&self.kind, &row.outcome) {
                (Kind::Results(app), Ok(link)) => vec![links::short_url(app, link.domain_id, &link.code)],
                (Kind::Results(_), Err(_)) => vec![String::new()],
                (Kind::Rejected(_), Ok(_)) => continue,
                (Kind::Rejected(lang), Err(error)) => vec![row.number.to_string(), error.detail.get(*lang).into()],
            };
            let own = kept.iter().map(|&at| row.cells.get(at).map_or("", String::as_str));
            // Cells past the last column come last, so that the row can be mended.
            csv.row(own.chain(more.iter().chain(row.cells.iter().skip(batch.columns.len())).map(String::as_str)));
        }
        self.out.write_all(&csv.take())
    }
}
