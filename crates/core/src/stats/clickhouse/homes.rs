//! Under which workspace each link's rows are stored, and since when its clicks count.

use duan_model::{LinkId, Result};
use foldhash::HashMap;
use sqlx::PgConnection;

use super::shipment::Shipment;

/// About 35 MB.
const MOST_REMEMBERED: usize = 900_000;

/// A link's home never changes, so PostgreSQL is asked for each only once between two tidyings.
#[derive(Default)]
pub(super) struct LinkHomes {
    /// Without the links that were gone for good.
    homes: HashMap<LinkId, i64>,
    /// In Unix time.
    resets: HashMap<LinkId, i64>,
    tidyings: i64,
}

impl LinkHomes {
    /// Gets ready for a shipment of clicks on `links`, of which none is from before `earliest`.
    pub async fn learn(
        &mut self,
        db: &mut PgConnection,
        shipment: Shipment,
        links: &[LinkId],
        earliest: i64,
    ) -> Result<()> {
        // A tidying erases the rows of forgotten links, and no more may follow.
        if self.tidyings != shipment.tidyings || self.homes.len() > MOST_REMEMBERED {
            *self = Self { tidyings: shipment.tidyings, ..Self::default() };
        }
        let unknown: Vec<_> = links.iter().filter(|link| !self.homes.contains_key(link)).collect();
        if !unknown.is_empty() {
            let query = sqlx::query_as(
                "SELECT coalesce(array_agg(link_id), '{}'), coalesce(array_agg(coalesce(home, user_id, 0)), '{}')
                 FROM link_totals LEFT JOIN link_homes USING (link_id) WHERE link_id = ANY (ARRAY(SELECT unnest($1)))",
            );
            let (links, homes): (Vec<LinkId>, Vec<i64>) =
                query.bind(unknown).persistent(false).fetch_one(&mut *db).await?;
            self.homes.extend(links.into_iter().zip(homes));
        }
        self.resets = crate::stats::reset::resets_after(db, earliest).await?;
        Ok(())
    }

    /// None if a click of that time does not count.
    pub fn home(&self, link: LinkId, at: u32) -> Option<i64> {
        self.homes.get(&link).copied().filter(|_| at >= self.counts_from(link))
    }

    pub fn counts_from(&self, link: LinkId) -> u32 {
        self.resets.get(&link).map_or(0, |&reset| reset as u32)
    }
}
