//! New links, a few at a time, within the quota and the rate limit.

use chrono::SubsecRound;
use duan_edge::{CodeKey, Edge};
use duan_model::Result;
use duan_model::code::Alias;
use duan_model::link::{Link, LinkInput, Shortened};
use sea_orm::{DatabaseTransaction, TransactionTrait};

use super::allowances::Allowance;
use super::fields::{self, view};
use super::idempotency::{self, FirstAnswer, RetryKey};
use super::insert::{Insertion, insert, insert_with_others, key};
use super::reuse::{Reuse, reusable};
use super::row::Counted;
use super::{LinkStore, cards, claim, derive_columns, generate, quota, row, strategy};
use crate::db::entities::link;
use crate::feed::Change;
use crate::limits::turns;
use crate::scope::{Editor, Scope};

/// A link of this size takes less memory than the connection that brought it.
const SMALL_BYTES: usize = 2048;

/// A link that has passed its checks and has no code yet.
pub(super) struct NewLink {
    pub link: link::Model,
    pub typed_url: String,
    pub alias: Option<Alias>,
    pub reuse: Option<Reuse>,
}

pub async fn create(store: &LinkStore, scope: &Scope, input: LinkInput) -> Result<Shortened> {
    let scope = &where_meant(scope, &input)?;
    let editor = scope.editor()?;
    let new_link = NewLink::new(store, scope, input).await?;
    Ok(save(store, editor, vec![new_link]).await?.remove(0))
}

/// The same, unless the key has been answered before.
pub async fn create_once(
    store: &LinkStore,
    scope: &Scope,
    input: LinkInput,
    key: &RetryKey,
) -> Result<FirstAnswer<Result<Shortened>>> {
    let scope = &where_meant(scope, &input)?;
    let editor = scope.editor()?;
    if let Some(first) = key.recall(&store.db.orm(), editor).await? {
        return Ok(first);
    }
    let new_link = NewLink::new(store, scope, input).await;
    let txn = store.db.orm().begin().await?;
    if let Some(first) = key.claim(&txn, editor).await? {
        return Ok(first);
    }
    let written = async {
        let attempt = txn.begin().await?;
        let (mut links, keys) = write(store, &attempt, scope, vec![new_link?]).await?;
        attempt.commit().await?;
        Ok((links.remove(0), keys))
    };
    let (outcome, keys) = match written.await {
        Ok((link, keys)) => (Ok(link), keys),
        Err(error) if idempotency::is_final(&error) => (Err(error), Vec::new()),
        Err(error) => return Err(error),
    };
    idempotency::spend_on_keeping(store, scope, std::slice::from_ref(&outcome))?;
    key.keep(&txn, editor, &outcome).await?;
    txn.commit().await?;
    store.feed.show(&[Change::Links(keys)]).await;
    Ok(FirstAnswer { answer: outcome, is_replay: false })
}

fn where_meant(scope: &Scope, input: &LinkInput) -> Result<Scope> {
    input.workspace_id.flatten().map_or_else(|| Ok(scope.clone()), |id| scope.in_workspace(id))
}

impl NewLink {
    pub async fn new(store: &LinkStore, scope: &Scope, input: LinkInput) -> Result<Self> {
        let created_at = store.db.now().trunc_subsecs(6);
        let domain_id = store.edge.domains.usual_for(scope.workspace());
        let blank = link::Model {
            user_id: scope.user_id,
            workspace_id: scope.team(),
            domain_id,
            created_at,
            ..Default::default()
        };
        let mut link = blank.clone();
        fields::apply(store, scope, &mut link, &input)?;
        store.edge.domains.must_be_open(link.domain_id, link.workspace())?;
        cards::must_be_allowed(&store.db.orm(), &store.config, &link).await?;
        let alias = input.alias.flatten().as_deref().map(Alias::parse).transpose()?;
        link.password_hash = fields::password_hash(store, scope, &input.password).await?.flatten();

        let is_plain = link == link::Model { url: link.url.clone(), ..blank };
        let lifetime = store.config.default_expiry.filter(|_| input.expires_at.is_none());
        if let Some(lifetime) = lifetime {
            let start = link.starts_at.unwrap_or_default().max(link.created_at);
            link.expires_at = Some((start + lifetime).trunc_subsecs(0));
        }
        let asked = input.reuse == Some(true);
        let implied = alias.is_none() && strategy::is_derived(store.config.code_strategy);
        let reuse = Reuse { with_alias: asked, with_expiry: lifetime.is_some() };
        let reuse = (is_plain && (asked || implied)).then_some(reuse);
        Ok(Self { link, typed_url: input.url.flatten().unwrap_or_default(), alias, reuse })
    }
}

/// Makes all of these links or none, and gives them in order. A refusal or a reused link costs no allowance.
pub(super) async fn save(store: &LinkStore, editor: Editor<'_>, mut new_links: Vec<NewLink>) -> Result<Vec<Shortened>> {
    if matches!(new_links[..], [NewLink { reuse: None, alias: None, .. }]) && editor.link_quota.is_none() {
        return Ok(vec![save_plain(store, &editor, new_links.remove(0)).await?]);
    }
    let txn = store.db.orm().begin().await?;
    let (links, keys) = write(store, &txn, &editor, new_links).await?;
    txn.commit().await?;
    store.feed.show(&[Change::Links(keys)]).await;
    Ok(links)
}

/// Most links need no transaction: there is no lock to hold before them, and nothing that could refuse them afterwards.
async fn save_plain(store: &LinkStore, scope: &Scope, new_link: NewLink) -> Result<Shortened> {
    let NewLink { mut link, typed_url, .. } = new_link;
    store.allowances.spend(scope, Allowance::NewLinks, 1)?;
    // A user's waiting links share one connection, and the more of them wait, the fewer commits they take.
    if row::size(&link) < SMALL_BYTES {
        turns::step_aside();
    }
    let mut failures = 0;
    link.id = loop {
        set_code(&mut link, &generate(&store.config, &store.db.orm(), &typed_url, failures).await?);
        match insert_with_others(store, insertion(&store.edge, scope, &link)).await? {
            Some(id) => break id,
            None => failures += 1,
        }
    };
    Ok(Shortened { created: true, link: view_new(&store.edge, scope, link) })
}

fn insertion(edge: &Edge, scope: &Scope, link: &link::Model) -> Insertion {
    Insertion { link: link.clone(), shown: view_new(edge, scope, link.clone()) }
}

pub(super) fn view_new(edge: &Edge, scope: &Scope, link: link::Model) -> Link {
    view(edge, Counted { maker: Some(scope.email.clone()), ..Counted::bare(link) })
}

async fn write(
    store: &LinkStore,
    txn: &DatabaseTransaction,
    scope: &Scope,
    mut new_links: Vec<NewLink>,
) -> Result<(Vec<Shortened>, Vec<CodeKey>)> {
    let room = quota::room(txn, scope).await?;
    let existing = reusable(&store.edge, txn, scope, &Vec::from_iter(&new_links)).await?;
    let mut to_make = Vec::new();
    for (new_link, reused) in new_links.iter_mut().zip(&existing) {
        if reused.is_none() {
            to_make.push(new_link);
        }
    }
    quota::must_fit(scope, room, to_make.len())?;
    let try_code = async |link: &mut link::Model, code: &str, alias: bool| -> Result<bool> {
        set_code(link, code);
        let made = insert(txn, &[insertion(&store.edge, scope, link)], alias).await?[0];
        link.id = made.unwrap_or_default();
        Ok(made.is_some())
    };
    for NewLink { link, alias, .. } in &mut to_make {
        if let Some(alias) = alias
            && !try_code(link, alias.as_str(), true).await?
        {
            return Err(claim::refusal(txn, link.domain_id, alias.as_str(), link.workspace()).await);
        }
    }
    store.allowances.spend(scope, Allowance::NewLinks, to_make.len())?;
    for NewLink { link, alias, typed_url, .. } in &mut to_make {
        if alias.is_some() {
            continue;
        }
        let mut failures = 0;
        while !try_code(link, &generate(&store.config, txn, typed_url, failures).await?, false).await? {
            failures += 1;
        }
    }
    let keys = to_make.iter().map(|new_link| key(&new_link.link)).collect();
    let outcome = |(new_link, existing): (NewLink, Option<Link>)| Shortened {
        created: existing.is_none(),
        link: existing.unwrap_or_else(|| view_new(&store.edge, scope, new_link.link)),
    };
    Ok((new_links.into_iter().zip(existing).map(outcome).collect(), keys))
}

pub(super) fn set_code(link: &mut link::Model, code: &str) {
    code.clone_into(&mut link.code);
    derive_columns(link);
}
