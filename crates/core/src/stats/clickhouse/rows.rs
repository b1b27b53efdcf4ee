//! A shipment's rows, as they are sent.

use duan_edge::journal::Click;
use duan_model::Result;

use super::Warehouse;
use super::schema::{FiguresTable, TRAITS};
use super::shipment::{Shipment, Uncopied};

/// In the format RowBinary.
pub(super) struct Freight {
    shipment: Shipment,
    visits: Vec<u8>,
    sums: Vec<u8>,
    pub uncopied: Option<Uncopied>,
}

impl Freight {
    pub fn new(shipment: Shipment) -> Self {
        Self { shipment, visits: Vec::new(), sums: Vec::new(), uncopied: None }
    }

    /// `counts` is false if its click is in the sums.
    pub fn add_visit(&mut self, home: i64, click: &Click, id: i64, counts: bool) {
        let out = self.begin_row(FiguresTable::Visits, home, click);
        out.push(counts.into());
        out.extend(id.to_le_bytes());
        out.extend(click.visitor.hash.to_le_bytes());
    }

    /// Adds so many `clicks` that are like `click`.
    pub fn add_sum(&mut self, home: i64, click: &Click, clicks: i64) {
        self.begin_row(FiguresTable::Sums, home, click).extend(clicks.to_le_bytes());
    }

    fn begin_row(
        &mut self,
        table: FiguresTable,
        home: i64,
        Click { link_id, at, target, visitor }: &Click,
    ) -> &mut Vec<u8> {
        let uncopied = self.uncopied.get_or_insert(Uncopied { rows: 0, earliest: i64::MAX });
        *uncopied = Uncopied { rows: uncopied.rows + 1, earliest: uncopied.earliest.min((*at).into()) };
        let out = if table == FiguresTable::Visits { &mut self.visits } else { &mut self.sums };
        out.extend([home, link_id.0, self.shipment.id].into_iter().flat_map(i64::to_le_bytes));
        out.extend(at.to_le_bytes());
        out.push(visitor.bot.into());
        out.extend(target.map_or(-1, i16::from).to_le_bytes());
        out.extend([visitor.agent.device, visitor.agent.browser, visitor.agent.system]);
        out.extend(visitor.country);
        // A length below 128 takes one byte.
        const { assert!(duan_edge::visitor::Referrer::MAX_BYTES < 128) };
        out.push(visitor.referrer.as_bytes().len() as u8);
        out.extend(visitor.referrer.as_bytes());
        out
    }
}

impl Warehouse {
    pub(super) async fn send(&self, Freight { visits, sums, .. }: Freight) -> Result<()> {
        for (table, own, rows) in
            [(FiguresTable::Visits, "clicks, id, visitor", visits), (FiguresTable::Sums, "clicks", sums)]
        {
            if !rows.is_empty() {
                let into = format!("{} (workspace_id, link_id, shipment, at, {TRAITS}, {own})", self.table(table));
                self.server.guard(self.server.insert(&into, rows)).await?;
            }
        }
        Ok(())
    }
}
