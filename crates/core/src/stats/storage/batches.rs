//! Appends detail cheaply: one row for each shard, however many links were clicked.

use duan_model::Result;
use foldhash::fast::RandomState;
use hashbrown::HashMap;
use sqlx::PgConnection;

use super::Subject;
use super::counts::Counts;
use super::entries::Packer;

/// Where the entries of every batch start from.
pub(super) const ORIGIN: (Subject, i32) = (Subject::SITE, 0);

/// For each shard, its earliest quarter and its entries.
#[derive(Default)]
pub(super) struct Batches(HashMap<i16, (i32, Packer), RandomState>);

impl Batches {
    pub fn push(&mut self, subject: Subject, quarter: i32, counts: &Counts) {
        let (earliest, packer) = self.0.entry(subject.shard()).or_insert_with(|| (quarter, Packer::new(ORIGIN)));
        *earliest = quarter.min(*earliest);
        packer.push(subject, quarter, counts);
    }

    pub async fn store(self, txn: &mut PgConnection, bulk: bool) -> Result<()> {
        let (shards, earliest, entries): (Vec<_>, Vec<_>, Vec<_>) =
            self.0.into_iter().map(|(shard, (earliest, packer))| (shard, earliest, packer.finish())).collect();
        sqlx::query(
            "INSERT INTO click_batches (shard, earliest, entries, bulk)
             SELECT unnest($1::smallint[]), unnest($2::integer[]), unnest($3::bytea[]), $4",
        )
        .bind(shards)
        .bind(earliest)
        .bind(entries)
        .bind(bulk)
        .execute(txn)
        .await?;
        Ok(())
    }
}
