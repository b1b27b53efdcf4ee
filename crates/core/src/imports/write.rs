//! Writes a batch in one transaction.
//!
//! Writing the links is slow and needs no lock, so several batches do that side by side. Each then waits for the batch
//! before it, checks that nothing it planned on has changed, and claims its codes. If something has changed, it starts
//! over. So the first row with a code wins, and other people wait on the claim only briefly.

use std::time::Duration;

use duan_edge::CodeKey;
use duan_model::text::imports as text;
use duan_model::webhook::EventKind;
use duan_model::{ErrorCode, Result};
use sea_orm::{ConnectionTrait, DatabaseTransaction, TransactionTrait};
use tokio_util::sync::CancellationToken;

use super::codes::Claim;
use super::parse::ParsedRow;
use super::plan::{Headroom, Known, Verdict};
use super::{external_ids, progress, statements};
use crate::db::NO_DEADLINES;
use crate::feed::{self, Change};
use crate::jobs::Step;
use crate::links::announce::{News, Occasion};
use crate::links::daily::{self, DailyUses, LINKS_A_DAY};
use crate::links::{self, LinkStore, NewCode};
use crate::scope::Scope;

/// A batch is tried again if it lost a race for a code or an id, or its connection, as it does while its process is
/// suspended.
const MAX_FAILURES: u32 = 10;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct BatchWriter {
    pub store: LinkStore,
    pub scope: Scope,
    /// Subject to the daily allowance.
    pub metered: bool,
    pub job: Option<Step>,
    pub occasion: Occasion,
}

impl BatchWriter {
    /// The quota and the daily allowance, where they apply.
    pub async fn headrooms(&self, txn: &DatabaseTransaction) -> Result<Vec<Headroom>> {
        let mut headrooms = Vec::new();
        if let Some(room) = links::room(txn, &self.scope).await? {
            headrooms.push(Headroom { links: room, counts_codes: false, refusal: links::quota_exceeded(&self.scope) });
        }
        if self.metered {
            let left = DailyUses::of(txn, &self.scope).await?.left();
            let refusal = ErrorCode::RateLimited.because(text::daily_limit(LINKS_A_DAY));
            headrooms.push(Headroom { links: left, counts_codes: true, refusal });
        }
        Ok(headrooms)
    }

    /// `previous` is cancelled when the batch before this one has ended.
    pub async fn write(
        &self,
        parsed_rows: &mut [ParsedRow],
        previous: &CancellationToken,
    ) -> Result<Vec<Result<Verdict>>> {
        // How much room there is, and which external ids are free, cannot be known sooner.
        if self.metered || self.scope.link_quota.is_some() || external_ids::any_in(parsed_rows) {
            previous.cancelled().await;
        }
        let mut failures = 0;
        loop {
            match self.attempt(parsed_rows, previous).await {
                Ok(Some(verdicts)) => return Ok(verdicts),
                Ok(None) => {}
                Err(error)
                    if matches!(error.code, ErrorCode::Unavailable | ErrorCode::ExternalIdTaken)
                        && failures < MAX_FAILURES =>
                {
                    failures += 1;
                    tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// None if something that it planned on has changed, so that it must start over.
    async fn attempt(
        &self,
        parsed_rows: &mut [ParsedRow],
        previous: &CancellationToken,
    ) -> Result<Option<Vec<Result<Verdict>>>> {
        let owner = self.scope.workspace();
        let txn = self.store.db.orm().begin().await?;
        let mut headrooms = self.headrooms(&txn).await?;
        statements::prepare(&txn).await?;
        external_ids::settle(&txn, owner, parsed_rows).await?;
        let ids = links::new_ids(&txn, parsed_rows.len()).await?;
        for (parsed, id) in parsed_rows.iter_mut().zip(ids) {
            parsed.link.id = id;
        }

        let mut keys = statements::keys(parsed_rows);
        let mut seen = statements::look_up(&txn, owner, &keys, parsed_rows).await?;
        let mut namesakes = seen.namesakes(parsed_rows);
        let blocked = links::blocked_among(&self.store.edge.policy, &txn, &namesakes).await?;
        namesakes.retain(|id| !blocked.contains(id));
        let mut planned = seen.clone();
        let mut verdicts = planned.plan(parsed_rows, &blocked, &mut headrooms);
        let sight = Sight { keys: &mut keys, seen: &mut seen, planned };
        self.generate_codes(&txn, parsed_rows, &mut verdicts, sight).await?;

        let (mut new_links, mut new_codes, mut stored_rows) = (Vec::new(), Vec::new(), Vec::new());
        for (parsed, verdict) in parsed_rows.iter().zip(&verdicts) {
            let Ok(verdict) = verdict else { continue };
            if matches!(verdict, Verdict::New(_)) {
                new_links.push(&parsed.link);
            }
            let (link_id, claims) = verdict.claims(parsed);
            if !claims.is_empty() {
                stored_rows.push(parsed.row as i64);
            }
            // A code from the file answers in any letter case, and a generated one does not.
            let any_case = !parsed.claims.is_empty();
            for Claim { key: (domain_id, folded), code } in claims {
                new_codes.push(NewCode { domain_id: *domain_id, folded, code, any_case, link_id });
            }
        }
        if new_codes.is_empty() {
            txn.rollback().await?;
            previous.cancelled().await;
            return Ok(Some(verdicts));
        }
        links::insert_unclaimed(&txn, &new_links).await?;

        previous.cancelled().await;
        if statements::look_up(&txn, owner, &keys, parsed_rows).await? != seen {
            txn.rollback().await?;
            return Ok(None);
        }
        if self.metered {
            daily::spend(&txn, &self.scope, new_codes.len()).await?;
        }
        let made: Vec<_> = new_links.iter().map(|link| link.id).collect();
        News::of(EventKind::Created, &made).during(&self.occasion).tell(&self.store.edge, &txn).await?;
        if let Some(step) = &self.job {
            progress::record(&txn, step, stored_rows).await?;
        }
        let changes = [Change::Imported(new_codes.iter().map(|code| (code.domain_id, code.folded.into())).collect())];
        feed::record(&txn, &changes).await?;
        links::claim_and_commit(txn, owner, &new_codes, &namesakes).await?;
        self.store.feed.show(&changes).await;
        Ok(Some(verdicts))
    }

    /// Gives each new link that has no code the first candidate that is free.
    async fn generate_codes(
        &self,
        txn: &DatabaseTransaction,
        parsed_rows: &mut [ParsedRow],
        verdicts: &mut [Result<Verdict>],
        mut sight: Sight<'_>,
    ) -> Result<()> {
        for failures in 0.. {
            let mut tries = Vec::new();
            for (index, verdict) in verdicts.iter().enumerate() {
                if matches!(verdict, Ok(Verdict::New(claims)) if claims.is_empty()) {
                    let parsed = &parsed_rows[index];
                    let code = links::generate(&self.store.config, txn, &parsed.typed_url, failures).await?;
                    tries.push((index, Claim::new(parsed.link.domain_id, code)));
                }
            }
            if tries.is_empty() {
                break;
            }
            let keys: Vec<_> = tries.iter().map(|(_, claim)| claim.key.clone()).collect();
            sight.widen(statements::look_up(txn, self.scope.workspace(), &keys, &[]).await?, keys);
            for (index, claim) in tries {
                let ParsedRow { link, url_digest, .. } = &mut parsed_rows[index];
                if sight.planned.may_generate(&claim) {
                    sight.planned.hold(&claim, false, link.id, url_digest);
                    link.code.clone_from(&claim.code);
                    links::derive_columns(link);
                    verdicts[index] = Ok(Verdict::New(vec![claim]));
                }
            }
        }
        Ok(())
    }

    /// Leaves search fast after a large import, without waiting for autovacuum.
    pub async fn tidy(&self) -> Result<()> {
        // A table that is skipped is being analysed already.
        let tidy = "SELECT gin_clean_pending_list('links_by_search'); ANALYZE (SKIP_LOCKED) links, codes, link_totals";
        self.store.db.orm().execute_unprepared(&format!("{NO_DEADLINES}; {tidy}")).await?;
        Ok(())
    }
}

/// The codes that a batch has asked about, what the database said, and that with the batch's own claims.
struct Sight<'a> {
    keys: &'a mut Vec<CodeKey>,
    seen: &'a mut Known,
    planned: Known,
}

impl Sight<'_> {
    fn widen(&mut self, found: Known, keys: Vec<CodeKey>) {
        for (key, holders) in found.codes {
            // What was planned on must stay as it was seen, or a change to it would go unnoticed.
            if !self.planned.codes.contains_key(&key) {
                self.planned.codes.insert(key.clone(), holders.clone());
                self.seen.codes.insert(key, holders);
            }
        }
        self.keys.extend(keys);
    }
}
