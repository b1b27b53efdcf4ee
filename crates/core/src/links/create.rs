//! New links. Every door comes through `save`, which holds the quota, the rate limit and reuse.

use chrono::SubsecRound;
use duan_edge::{CodeKey, Edge};
use duan_model::Result;
use duan_model::code::Alias;
use duan_model::link::{Link, LinkInput, Shortened};
use sea_orm::{ConnectionTrait, FromQueryResult, Iterable, TransactionTrait};
use serde_json::json;

use super::fields::{self, view};
use super::insert::{insert, insert_with_others, key};
use super::limits::{self, Allowance};
use super::row::{Counted, MAKER};
use super::{LinkStore, cards, claim, derive_columns, generate, row, strategy};
use crate::db::entities::link::{self, WORKSPACE};
use crate::db::{self, Lock, sql};
use crate::feed::Change;
use crate::limits::turns;
use crate::scope::{Editor, Scope};

/// A link of this size takes less memory than the connection that brought it.
const SMALL_BYTES: usize = 2048;

/// A link that has passed its checks and has no code yet.
pub(super) struct NewLink {
    pub link: link::Model,
    typed_url: String,
    alias: Option<Alias>,
    reuse: Option<Reuse>,
}

/// Which of the workspace's active links without options will do in place of a new one.
#[derive(Clone, Copy)]
struct Reuse {
    with_alias: bool,
    /// When every link gets an expiry by default, having one does not set a link apart.
    with_expiry: bool,
}

pub async fn create(store: &LinkStore, scope: &Scope, input: LinkInput) -> Result<Shortened> {
    let named = input.workspace_id.flatten().map(|id| scope.in_workspace(id)).transpose()?;
    let scope = named.as_ref().unwrap_or(scope);
    let editor = scope.editor()?;
    let new_link = NewLink::new(store, scope, input).await?;
    Ok(save(store, editor, vec![new_link]).await?.remove(0))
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
        match insert_with_others(store, link.clone()).await? {
            Some(id) => break id,
            None => failures += 1,
        }
    };
    Ok(Shortened { created: true, link: view_new(&store.edge, scope, link) })
}

fn view_new(edge: &Edge, scope: &Scope, link: link::Model) -> Link {
    view(edge, Counted { maker: Some(scope.email.clone()), ..Counted::bare(link) })
}

async fn write(
    store: &LinkStore,
    txn: &impl ConnectionTrait,
    scope: &Scope,
    mut new_links: Vec<NewLink>,
) -> Result<(Vec<Shortened>, Vec<CodeKey>)> {
    let room = limits::room(txn, scope).await?;
    let existing = reusable(&store.edge, txn, scope, &new_links).await?;
    let mut to_make = Vec::new();
    for (new_link, reused) in new_links.iter_mut().zip(&existing) {
        if reused.is_none() {
            to_make.push(new_link);
        }
    }
    limits::must_fit(scope, room, to_make.len())?;
    for NewLink { link, alias, .. } in &mut to_make {
        if let Some(alias) = alias
            && !try_code(txn, link, alias.as_str(), true).await?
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
        while !try_code(txn, link, &generate(&store.config, txn, typed_url, failures).await?, false).await? {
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

/// Stores the link under `code`, unless that is taken.
async fn try_code(txn: &impl ConnectionTrait, link: &mut link::Model, code: &str, alias: bool) -> Result<bool> {
    set_code(link, code);
    let made = insert(txn, std::slice::from_ref(link), alias).await?[0];
    link.id = made.unwrap_or_default();
    Ok(made.is_some())
}

fn set_code(link: &mut link::Model, code: &str) {
    code.clone_into(&mut link.code);
    derive_columns(link);
}

/// For each new link, the link that serves in its place. Until `txn` ends, others who look for these URLs wait.
async fn reusable(
    edge: &Edge,
    txn: &impl ConnectionTrait,
    scope: &Scope,
    new_links: &[NewLink],
) -> Result<Vec<Option<Link>>> {
    let may_reuse = new_links.iter().filter(|new_link| new_link.reuse.is_some());
    let urls: Vec<_> = may_reuse.map(|new_link| new_link.link.url.clone()).collect();
    if urls.is_empty() {
        return Ok(vec![None; new_links.len()]);
    }
    // At most 32 locks for each workspace, taken in order: a long post neither deadlocks nor fills the lock table.
    let lock = "SELECT pg_advisory_xact_lock($1, key) FROM (
        SELECT DISTINCT ($2::bigint % 50000000 * 32 + (hashtext(url) & 31))::integer AS key FROM unnest($3::text[]) url
        ORDER BY key) keys";
    txn.execute_raw(sql(lock, [(Lock::Reuse as i32).into(), scope.workspace().into(), urls.into()])).await?;
    let columns = db::columns::<link::Entity>();
    let may_not_have = link::Column::iter()
        .filter(|column| column.is_option() && !matches!(column, link::Column::ExpiresAt | link::Column::DomainId));
    let has_options = link::any_is_set(may_not_have);
    // One row for each new link at most, however many links have its URL.
    let oldest_plain = format!(
        "SELECT place, {columns}, {MAKER}, (SELECT clicks FROM link_totals WHERE link_id = l.id),
                (SELECT last_clicked_at FROM link_totals WHERE link_id = l.id)
         FROM jsonb_to_recordset($2)
             AS wanted (place integer, wanted_url text, wanted_domain integer, alias text, with_alias bool, with_expiry bool),
         LATERAL (
             SELECT {columns} FROM (SELECT {columns} FROM links WHERE url = wanted_url OFFSET 0) l,
                 LATERAL (SELECT bool_or(any_case) AS aliased FROM codes WHERE link_id = l.id) c
             WHERE {WORKSPACE} = $1 AND domain_id = wanted_domain AND NOT {has_options}
               AND (expires_at IS NULL OR with_expiry AND expires_at > now())
               AND coalesce(code = alias, true) AND (with_alias OR NOT aliased)
               AND NOT EXISTS (SELECT FROM blocks WHERE kind = 'link' AND md5(value) = md5(l.id::text))
             ORDER BY aliased, created_at LIMIT 1) l"
    );
    let wanted = |(place, new_link): (usize, &NewLink)| {
        let reuse = new_link.reuse?;
        Some(json!({
            "place": place,
            "wanted_url": new_link.link.url,
            "wanted_domain": new_link.link.domain_id,
            "alias": new_link.alias.as_ref().map(Alias::as_str),
            "with_alias": reuse.with_alias,
            "with_expiry": reuse.with_expiry,
        }))
    };
    let wanted: serde_json::Value = new_links.iter().enumerate().filter_map(wanted).collect();
    let mut serving = vec![None; new_links.len()];
    for row in txn.query_all_raw(sql(&oldest_plain, [scope.workspace().into(), wanted.into()])).await? {
        let link = link::Model::from_query_result(&row, "")?;
        let (clicks, last_clicked_at) = (row.try_get("", "clicks")?, row.try_get("", "last_clicked_at")?);
        let link = view(edge, Counted { link, clicks, last_clicked_at, maker: row.try_get("", "maker")? });
        serving[row.try_get::<i32>("", "place")? as usize] = Some(link);
    }
    Ok(serving)
}
