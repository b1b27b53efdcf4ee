//! A dry run: the same plan as an import's, with nothing written and nothing locked.

use std::hash::{BuildHasher, RandomState};

use duan_model::{LinkId, Result, WorkspaceId};
use foldhash::HashMap;
use sea_orm::{ConnectionTrait, DatabaseTransaction, TransactionTrait};

use super::codes::Claim;
use super::likeness::Likeness;
use super::parse::ParsedRow;
use super::plan::{Headroom, Place, Verdict};
use super::write::BatchWriter;
use super::{external_ids, statements};
use crate::db::sql;
use crate::links::{self, LinkStore, UrlDigest};

/// What earlier batches would have taken is kept in a temporary table, by its hash, so that memory does not grow.
pub struct Rehearsal {
    store: LinkStore,
    txn: DatabaseTransaction,
    owner: WorkspaceId,
    headrooms: Vec<Headroom>,
    hasher: RandomState,
}

impl Rehearsal {
    pub async fn begin(writer: &BatchWriter) -> Result<Self> {
        // In a transaction of its own, because counting takes the quota's lock.
        let counting = writer.store.db.orm().begin().await?;
        let headrooms = writer.headrooms(&counting).await?;
        counting.rollback().await?;
        let txn = writer.store.db.orm().begin().await?;
        statements::prepare(&txn).await?;
        txn.execute_unprepared("CREATE TEMPORARY TABLE planned (hash bigint PRIMARY KEY, url bytea NOT NULL)").await?;
        Ok(Self {
            store: writer.store.clone(),
            txn,
            owner: writer.scope.workspace(),
            headrooms,
            hasher: RandomState::new(),
        })
    }

    pub async fn plan(&mut self, parsed_rows: &mut [ParsedRow]) -> Result<Vec<Result<Verdict>>> {
        external_ids::settle(&self.txn, self.owner, parsed_rows).await?;
        let parsed_rows = &*parsed_rows;
        let of_code = |claim: &Claim| self.hasher.hash_one((claim.domain_id(), &claim.code)) as i64;
        let of_likeness = |likeness: &Likeness| self.hasher.hash_one(likeness) as i64;

        let mut known = statements::look_up(&self.txn, self.owner, &statements::keys(parsed_rows), parsed_rows).await?;
        let namesakes = known.namesakes(parsed_rows);
        let blocked = links::blocked_among(&self.store.edge.policy, &self.txn, &namesakes).await?;
        let mut hashes: Vec<_> = parsed_rows.iter().flat_map(|parsed| &parsed.claims).map(of_code).collect();
        let codeless = parsed_rows.iter().filter(|parsed| parsed.claims.is_empty());
        hashes.extend(codeless.filter_map(|parsed| parsed.likeness.as_ref()).map(of_likeness));
        let recall = "SELECT hash, url FROM planned WHERE hash = ANY ($1)";
        let recalled = statements::select(&self.txn, recall, vec![hashes.into()]).await?;
        let recalled: HashMap<i64, UrlDigest> = recalled.into_iter().collect();
        for parsed in parsed_rows {
            for claim in &parsed.claims {
                if let Some(url) = recalled.get(&of_code(claim)) {
                    known.hold(claim, true, LinkId::default(), url);
                }
            }
            if let Some(likeness) = &parsed.likeness
                && recalled.contains_key(&of_likeness(likeness))
            {
                known.alike.insert(likeness.clone(), Place::default());
            }
        }

        let verdicts = known.plan(parsed_rows, &blocked, &mut self.headrooms);
        let mut taken = Vec::new();
        for (parsed, verdict) in parsed_rows.iter().zip(&verdicts) {
            let Ok(verdict) = verdict else { continue };
            let (_, claims) = verdict.claims(parsed);
            for claim in claims {
                taken.push((of_code(claim), hex::encode(&parsed.url_digest)));
            }
            if let (Verdict::New(_), Some(likeness)) = (verdict, &parsed.likeness) {
                taken.push((of_likeness(likeness), String::new()));
            }
        }
        let insert = "INSERT INTO planned (hash, url) SELECT hash, decode(url, 'hex')
            FROM unnest($1::bigint[], $2::text[]) AS given (hash, url) ON CONFLICT DO NOTHING";
        let (hashes, urls): (Vec<i64>, Vec<String>) = taken.into_iter().unzip();
        self.txn.execute_raw(sql(insert, [hashes.into(), urls.into()])).await?;
        Ok(verdicts)
    }

    pub async fn end(self) -> Result<()> {
        Ok(self.txn.rollback().await?)
    }
}
