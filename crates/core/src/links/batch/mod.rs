//! Many new links in one transaction, where each may be refused alone.
//!
//! Single claims would take a lock each, and PostgreSQL's table of locks is small. So a batch plans without locks and
//! claims all its codes at the end, as an import does. If one was taken meanwhile, it starts over.

mod plan;

use duan_model::link::{LinkInput, Shortened};
use duan_model::text::automation as text;
use duan_model::webhook::EventKind;
use duan_model::{Error, ErrorCode, Result};
use plan::{PlannedLink, plan};
use sea_orm::{ConnectionTrait, DatabaseTransaction, TransactionTrait};

use super::announce::News;
use super::create::NewLink;
use super::daily::{self, DailyUses, LINKS_A_DAY};
use super::idempotency::{self, FirstAnswer, RetryKey};
use super::insert::key;
use super::{LinkStore, NewCode, claim_and_commit, insert_unclaimed};
use crate::db::Lock;
use crate::feed::{self, Change};
use crate::scope::{Editor, Scope};

const MOST_IN_BATCH: usize = 1000;
const MOST_TRIES: usize = 4;

type Outcomes = Vec<Result<Shortened>>;

/// An input may be an error already, which then is its outcome. The whole batch is refused if it is past the allowance
/// for the day or for passwords, so that the same request can be sent again.
pub async fn create_batch(
    store: &LinkStore,
    scope: &Scope,
    inputs: impl ExactSizeIterator<Item = Result<LinkInput>>,
    key: Option<&RetryKey>,
) -> Result<FirstAnswer<Outcomes>> {
    let editor = scope.editor()?;
    if !(1..=MOST_IN_BATCH).contains(&inputs.len()) {
        return Err(Error::invalid("links", text::bad_batch(MOST_IN_BATCH)));
    }
    let inputs = inputs.collect();
    if let Some(key) = key
        && let Some(first) = key.recall(&store.db.orm(), editor).await?
    {
        return Ok(first);
    }
    let making = async {
        let items = check(store, scope, inputs).await?;
        let mut tries = 1;
        loop {
            match attempt(store, editor, &items, key).await {
                Err(error) if is_lost_race(&error) && tries < MOST_TRIES => tries += 1,
                other => return other,
            }
        }
    };
    store.turns.costly(scope, making).await
}

fn is_lost_race(error: &Error) -> bool {
    matches!(error.code, ErrorCode::Unavailable | ErrorCode::ExternalIdTaken)
}

async fn check(store: &LinkStore, scope: &Scope, inputs: Vec<Result<LinkInput>>) -> Result<Vec<Result<NewLink>>> {
    let guarded = inputs.iter().flatten().filter(|input| matches!(input.password, Some(Some(_)))).count();
    let most_passwords = store.allowances.room_for_passwords(scope, guarded)?;
    let (mut items, mut passwords) = (Vec::new(), 0);
    for input in inputs {
        let item = match input {
            Ok(input) if input.workspace_id.flatten().is_some_and(|id| id != scope.workspace()) => {
                Err(Error::invalid("workspace_id", text::one_workspace()))
            }
            Ok(LinkInput { password: Some(Some(_)), .. }) if passwords == most_passwords => {
                Err(Error::invalid("password", text::too_many_passwords(most_passwords)))
            }
            Ok(input) => {
                passwords += u32::from(matches!(input.password, Some(Some(_))));
                NewLink::new(store, scope, input).await
            }
            Err(unreadable) => Err(unreadable),
        };
        match item {
            Err(error) if !idempotency::is_final(&error) => return Err(error),
            item => items.push(item),
        }
    }
    Ok(items)
}

async fn attempt(
    store: &LinkStore,
    editor: Editor<'_>,
    items: &[Result<NewLink>],
    retry_key: Option<&RetryKey>,
) -> Result<FirstAnswer<Outcomes>> {
    let txn = store.db.orm().begin().await?;
    // One account's batches take turns, so that what is left of its day stays true.
    txn.execute_unprepared(&Lock::Batch.on(editor.user_id.0)).await?;
    if let Some(retry_key) = retry_key
        && let Some(first) = retry_key.claim(&txn, editor).await?
    {
        return Ok(first);
    }
    let (outcomes, made) = plan(store, &txn, &editor, items).await?;
    if daily::applies_to(&editor) && !made.is_empty() {
        spend_daily(&txn, &editor, made.len()).await?;
    }
    if let Some(retry_key) = retry_key {
        idempotency::spend_on_keeping(store, &editor, &outcomes)?;
        retry_key.keep(&txn, editor, &outcomes).await?;
    }
    commit(store, txn, &editor, &made).await?;
    Ok(FirstAnswer { answer: outcomes, is_replay: false })
}

async fn spend_daily(txn: &DatabaseTransaction, scope: &Scope, count: usize) -> Result<()> {
    let uses = DailyUses::of(txn, scope).await?;
    if uses.left() < count as i64 {
        let words = |wait| text::past_daily_allowance(LINKS_A_DAY, uses.left(), wait);
        return Err(Error::rate_limited(uses.wait_for(count as i64), words));
    }
    daily::spend(txn, scope, count).await
}

async fn commit(store: &LinkStore, txn: DatabaseTransaction, scope: &Scope, made: &[PlannedLink]) -> Result<()> {
    if made.is_empty() {
        return Ok(txn.commit().await?);
    }
    let links: Vec<_> = made.iter().map(|planned| &planned.link).collect();
    insert_unclaimed(&txn, &links).await?;
    let ids: Vec<_> = links.iter().map(|link| link.id).collect();
    News::of(EventKind::Created, &ids).tell(&store.edge, &txn).await?;
    let keys: Vec<_> = links.into_iter().map(key).collect();
    let mut codes = Vec::new();
    for (PlannedLink { link, is_alias, other_spellings }, (domain_id, folded)) in made.iter().zip(&keys) {
        for code in other_spellings.iter().chain([&link.code]) {
            codes.push(NewCode { domain_id: *domain_id, folded, code, any_case: *is_alias, link_id: link.id });
        }
    }
    let changes = [Change::Imported(keys.clone())];
    feed::record(&txn, &changes).await?;
    claim_and_commit(txn, scope.workspace(), &codes, &[]).await?;
    store.feed.show(&changes).await;
    Ok(())
}
