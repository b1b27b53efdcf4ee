//! Shared pages: making, listing and revoking them, and letting their readers in.

use std::net::IpAddr;
use std::sync::Arc;

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use duan_model::stats::{SHARED_PAGES, SharedPage, SharedPageInput};
use duan_model::text::{sharing as text, workspaces};
use duan_model::workspace::Role;
use duan_model::{Error, ErrorCode, LinkId, Result, ShareId, WorkspaceId};
use sqlx::AssertSqlSafe;

use super::Topic;
use super::topic::TopicLink;
use crate::accounts::secret;
use crate::limits::Guesses;
use crate::limits::turns::Asker;
use crate::links::{self, LinkStore, fields};
use crate::scope::{Reach, Scope};
use crate::tasks::Tasks;

/// In one workspace.
const MOST: i64 = 500;
const COLUMNS: &str = "id, token, workspace_id, link_id, tag, time_zone, password_hash, expires_at, created_at";
/// Of a row `s` of `shares`. A deleted link's page waits for the link to be restored.
const IS_LIVE: &str = "coalesce(expires_at > now(), true)
    AND (link_id IS NULL OR (SELECT user_id FROM link_totals WHERE link_id = s.link_id) = workspace_id)";

#[derive(sqlx::FromRow)]
struct ShareRow {
    id: ShareId,
    token: String,
    workspace_id: WorkspaceId,
    link_id: Option<LinkId>,
    tag: Option<String>,
    time_zone: String,
    password_hash: Option<String>,
    expires_at: Option<DateTime<Utc>>,
    created_at: DateTime<Utc>,
}

/// A link's page is its workspace's, whichever the scope is in. Its days are cut in the scope's zone.
pub async fn share(store: &LinkStore, scope: &Scope, input: SharedPageInput) -> Result<SharedPage> {
    let scope = match input.link_id {
        Some(id) => {
            scope.in_workspace(links::get(store, scope, id).await?.workspace_id).map_err(|_| not_an_editor())?
        }
        None => scope.clone(),
    };
    scope.editor()?;
    if input.link_id.is_some() && input.tag.is_some() {
        return Err(Error::invalid("tag", text::link_or_tag()));
    }
    let tag = input.tag.as_deref().map(fields::tag).transpose().map_err(|error| error.at("tag"))?;
    let expires_at = input.expires_at.map(|typed| links::parse_expiry(&typed, scope.time_zone)).transpose()?;
    if expires_at.is_some_and(|end| end <= store.db.now()) {
        return Err(ErrorCode::InvalidExpiry.because(text::end_has_passed()).at("expires_at"));
    }
    let password_hash = fields::password_hash(store, &scope, &Some(input.password)).await?.flatten();
    let insert = sqlx::query_as(AssertSqlSafe(format!(
        "WITH ended AS (DELETE FROM shares WHERE workspace_id = $1 AND expires_at <= now())
         INSERT INTO shares (workspace_id, team_id, user_id, token, link_id, tag, time_zone, password_hash, expires_at)
         SELECT $1, $2, CASE WHEN $2 IS NULL THEN $1 END, $3, $4, $5, $6, $7, $8
         WHERE (SELECT count(*) FROM shares WHERE workspace_id = $1 AND coalesce(expires_at > now(), true)) < {MOST}
         RETURNING {COLUMNS}"
    )));
    let insert = insert.bind(scope.workspace()).bind(scope.team()).bind(secret::token()).bind(input.link_id).bind(tag);
    let insert = insert.bind(scope.time_zone.name()).bind(password_hash).bind(expires_at);
    let made = insert.fetch_optional(&store.db.pool()).await?;
    let made = made.ok_or_else(|| ErrorCode::Conflict.because(text::too_many(MOST)))?;
    Ok(described(store, vec![made]).await?.remove(0))
}

/// The workspace's pages that can be opened, newest first. An address outlasts a membership, so a viewer gets none.
pub async fn shared_pages(store: &LinkStore, scope: &Scope) -> Result<Vec<SharedPage>> {
    if scope.role_in(scope.workspace()) < Some(Role::Editor) {
        return Err(not_an_editor());
    }
    let live = format!("SELECT {COLUMNS} FROM shares s WHERE workspace_id = $1 AND {IS_LIVE} ORDER BY id DESC");
    let rows = sqlx::query_as(AssertSqlSafe(live)).bind(scope.workspace()).fetch_all(&store.db.pool()).await?;
    described(store, rows).await
}

/// Its id reaches a page in any of the scope's workspaces.
pub async fn revoke(store: &LinkStore, scope: &Scope, id: ShareId) -> Result<()> {
    scope.writer()?;
    let pool = store.db.pool();
    let whose = sqlx::query_scalar("SELECT workspace_id FROM shares WHERE id = $1").bind(id);
    let workspace = whose.fetch_optional(&pool).await?.ok_or_else(Error::not_found)?;
    scope.in_workspace(workspace).map_err(|_| Error::not_found())?.editor()?;
    sqlx::query("DELETE FROM shares WHERE id = $1").bind(id).execute(&pool).await?;
    Ok(())
}

fn not_an_editor() -> Error {
    ErrorCode::Forbidden.because(workspaces::editors_only())
}

async fn described(store: &LinkStore, rows: Vec<ShareRow>) -> Result<Vec<SharedPage>> {
    let ids: Vec<_> = rows.iter().filter_map(|row| row.link_id).collect();
    let names = links::names(store, Reach::Site, &ids).await?;
    let base = store.config.base_url().origin().ascii_serialization();
    let page = |row: ShareRow| SharedPage {
        id: row.id,
        url: format!("{base}{SHARED_PAGES}{}", row.token),
        link_id: row.link_id,
        short_url: row.link_id.and_then(|id| names.get(&id)).map(|name| name.short_url.clone()),
        tag: row.tag,
        has_password: row.password_hash.is_some(),
        expires_at: row.expires_at,
        created_at: row.created_at,
    };
    Ok(rows.into_iter().map(page).collect())
}

/// Lets the readers of shared pages in. Cheap to clone.
#[derive(Clone)]
pub struct Usher {
    store: LinkStore,
    guesses: Arc<Guesses<ShareId>>,
}

/// A shared page that its reader may see.
pub struct Opened {
    pub topic: Topic,
    /// The short URL, the tag or the team. A personal workspace has no name but its owner's email, which stays hidden.
    pub name: Option<String>,
}

impl Usher {
    pub fn new(store: LinkStore) -> Self {
        Self { store, guesses: Arc::default() }
    }

    pub fn start(&self, tasks: &Tasks) {
        tasks.keep_running("forget guesses at shared pages", &self.guesses, Guesses::keep_forgetting);
    }

    /// Gives the pass that opens the page, if that has a password and this is it.
    pub async fn unlock(&self, token: &str, network: IpAddr, password: &str) -> Result<Option<String>> {
        let row = self.find(token).await?;
        let Some(hash) = &row.password_hash else { return Ok(None) };
        self.guesses.check(row.id, network, password, hash).await?;
        Ok(Some(pass_for(hash)))
    }

    /// None if the page has a password, and this is not its pass.
    pub async fn open(&self, token: &str, pass: Option<&str>) -> Result<Option<Opened>> {
        let row = self.find(token).await?;
        // Digests are compared, so that the time which it takes tells nothing.
        let opens = |hash: &str| pass.is_some_and(|pass| secret::digest(pass) == secret::digest(&pass_for(hash)));
        if !row.password_hash.as_deref().is_none_or(opens) {
            return Ok(None);
        }
        let (workspace, zone) = (row.workspace_id, row.time_zone.parse().unwrap_or(Tz::UTC));
        let mut topic = Topic { workspace, link: None, tag: row.tag, zone, asker: Asker::Audience(workspace) };
        let name = if let Some(id) = row.link_id {
            let link = links::listed(&self.store, &[id]).await?.pop().ok_or_else(no_such_page)?.link;
            let name = link.short_url.clone();
            // Its targets are destinations, so they go by letter.
            let targets = ('A'..).take(link.split.len()).map(String::from).collect();
            topic.link = Some(TopicLink { targets, ..link.into() });
            Some(name)
        } else if topic.tag.is_some() {
            topic.tag.clone()
        } else {
            let team = sqlx::query_scalar("SELECT name FROM workspaces WHERE id = $1").bind(workspace);
            team.fetch_optional(&self.store.db.pool()).await?
        };
        Ok(Some(Opened { topic, name }))
    }

    /// An account that is shut takes its personal pages with it.
    async fn find(&self, token: &str) -> Result<ShareRow> {
        let query = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT {COLUMNS} FROM shares s WHERE token = $1 AND {IS_LIVE}
               AND NOT EXISTS (SELECT FROM users WHERE id = s.user_id AND state <> 'active')"
        )));
        query.bind(token).fetch_optional(&self.store.db.pool()).await?.ok_or_else(no_such_page)
    }
}

/// Nobody can work it out, since the hash has a random salt and is never shown.
fn pass_for(password_hash: &str) -> String {
    hex::encode(secret::digest(password_hash))
}

fn no_such_page() -> Error {
    ErrorCode::NotFound.because(text::no_such_page())
}
