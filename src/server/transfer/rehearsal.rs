//! A dry run: the same plan as an import's, with nothing written and nothing locked.

use std::hash::{BuildHasher, RandomState};

use foldhash::HashMap;
use sea_orm::{ConnectionTrait, DatabaseTransaction, TransactionTrait};

use super::draft::{Claim, Draft};
use super::plan::{Place, Room, Verdict};
use super::store::Store;
use super::tables::{self, column};
use crate::model::Result;
use crate::server::db::sql;

/// What earlier batches would have taken is kept in a temporary table, by its hash, so that memory does not grow.
pub struct Rehearsal {
    txn: DatabaseTransaction,
    owner: i64,
    rooms: Vec<Room>,
    hasher: RandomState,
}

impl Rehearsal {
    pub async fn begin(store: &Store) -> Result<Self> {
        // In a transaction of its own, because counting takes the quota's lock.
        let counting = store.app.db.orm().begin().await?;
        let rooms = store.rooms(&counting).await?;
        counting.rollback().await?;
        let txn = store.app.db.orm().begin().await?;
        tables::prepare(&txn).await?;
        txn.execute_unprepared("CREATE TEMPORARY TABLE planned (hash bigint PRIMARY KEY, url text NOT NULL)").await?;
        Ok(Self { txn, owner: store.actor.id, rooms, hasher: RandomState::new() })
    }

    pub async fn plan(&mut self, drafts: &[Draft]) -> Result<Vec<Result<Verdict>>> {
        let of_code = |claim: &Claim| self.hasher.hash_one((claim.key.0, &claim.code)) as i64;
        let of_link = |draft: &Draft| self.hasher.hash_one((&draft.link.url, &draft.link.title)) as i64;

        let mut known = tables::look_up(&self.txn, self.owner, &tables::keys(drafts), drafts).await?;
        let mut hashes: Vec<_> = drafts.iter().flat_map(|draft| &draft.claims).map(of_code).collect();
        hashes.extend(drafts.iter().filter(|draft| draft.claims.is_empty()).map(of_link));
        let recalled =
            tables::select(&self.txn, "SELECT hash, url FROM planned WHERE hash = ANY ($1)", vec![hashes.into()]);
        let recalled: HashMap<i64, String> = recalled.await?.into_iter().collect();
        for draft in drafts {
            for claim in &draft.claims {
                recalled.get(&of_code(claim)).into_iter().for_each(|url| known.hold(claim, true, 0, url));
            }
            if recalled.contains_key(&of_link(draft)) {
                known.alike.insert(draft.likeness(), Place::default());
            }
        }

        let verdicts = known.plan(drafts, &mut self.rooms);
        let mut taken = Vec::new();
        for (draft, verdict) in drafts.iter().zip(&verdicts) {
            let Ok(verdict) = verdict else { continue };
            taken.extend(verdict.claims(draft).1.iter().map(|claim| (of_code(claim), draft.link.url.as_str())));
            taken.extend(matches!(verdict, Verdict::New(_)).then(|| (of_link(draft), "")));
        }
        let insert = "INSERT INTO planned SELECT * FROM unnest($1::bigint[], $2::text[]) ON CONFLICT DO NOTHING";
        self.txn
            .execute_raw(sql(insert, [column(&taken, |row| row.0), column(&taken, |row| row.1.to_owned())]))
            .await?;
        Ok(verdicts)
    }

    pub async fn end(self) -> Result<()> {
        Ok(self.txn.rollback().await?)
    }
}
