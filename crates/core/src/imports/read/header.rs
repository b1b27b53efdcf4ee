//! Finds the header among the first rows of a sheet, whatever stands above it.

use crate::imports::formats::{Field, Table};
use crate::imports::urls::{is_address, is_url};

/// How many rows with something in them are looked at.
const MAX_ROWS: usize = 30;

/// A row's cells, and what its line was cut at, if it was a line.
pub type Reading = (Option<char>, Vec<String>);

pub struct Header {
    pub table: Table,
    pub row: u64,
    pub separator: Option<char>,
}

impl Header {
    /// A title may be the one word "Link", and `url;` is also one column that is spelt oddly. So more is better, and of
    /// two rows that name as much, the first is a title.
    fn merit(&self) -> (usize, u64, usize) {
        (self.table.fields.iter().flatten().count(), self.row, self.table.columns.len())
    }

    /// Most of its cells are names of columns, which is not so of a title or a line such as "From, May, To, June".
    fn is_plain(&self) -> bool {
        let known = self.table.fields.iter().flatten().count();
        known > 1 && known * 2 > self.table.columns.iter().filter(|column| !column.is_empty()).count()
    }

    fn finds_link_in(&self, (separator, cells): &Reading) -> bool {
        let destination = self.table.column(Field::Url).and_then(|column| cells.get(column));
        holds_address(cells) || *separator == self.separator && destination.is_some_and(|cell| is_url(cell))
    }
}

#[derive(Default)]
pub struct HeaderSearch {
    pub rows: usize,
    /// The rows of links below the header or, while there is none, those that start with a URL.
    pub links: usize,
    pub best: Option<Header>,
}

impl HeaderSearch {
    pub fn is_over(&self) -> bool {
        self.rows >= MAX_ROWS
    }

    /// Takes a row that has something in it, as each separator would cut it.
    pub fn offer(&mut self, row: u64, readings: Vec<Reading>) {
        self.rows += 1;
        let is_link = match &self.best {
            Some(header) => readings.iter().any(|reading| header.finds_link_in(reading)),
            None => readings.iter().any(|(_, cells)| starts_with_url(cells)),
        };
        self.links += usize::from(is_link);
        // A header with a link below it is the header, whatever comes later. So is a plain one with any row below it.
        let is_settled = |header: &Header| self.links > 0 || header.is_plain() && row > header.row + 1;
        let is_settled = self.best.as_ref().is_some_and(is_settled);
        if is_settled || readings.iter().any(|(_, cells)| holds_address(cells)) {
            return;
        }
        for (separator, cells) in readings {
            // A lone word below URLs is a row of their list.
            let is_in_list = cells.len() == 1 && self.links > 0;
            let Some(table) = Table::recognise(cells).filter(|_| !is_in_list) else { continue };
            let header = Header { table, row, separator };
            if self.best.as_ref().is_none_or(|best| header.merit() > best.merit()) {
                self.best = Some(header);
                self.links = 0;
            }
        }
    }
}

fn starts_with_url(cells: &[String]) -> bool {
    cells.iter().find(|cell| !cell.is_empty()).is_some_and(|cell| is_url(cell))
}

/// Below the header, this tells the start of another table from a bad row.
pub fn is_another(cells: &[String]) -> bool {
    let may_be = cells.len() > 1 && !cells.iter().any(|cell| is_url(cell));
    may_be && Table::recognise(cells.to_vec()).is_some_and(|table| table.fields.iter().flatten().count() > 1)
}

/// Above the header, this tells a row of links from a title.
pub fn holds_address(cells: &[String]) -> bool {
    cells.iter().any(|cell| is_address(cell))
}
