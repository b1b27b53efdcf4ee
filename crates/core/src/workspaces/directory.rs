//! All the teams of the site, for admins and commands.

use chrono::{DateTime, Utc};
use duan_model::moderation::{Listing, Search};
use duan_model::workspace::TeamSummary;
use duan_model::{Result, WorkspaceId};
use sea_orm::ConnectionTrait;

use crate::db::paging::Window;
use crate::db::{Db, sql};
use crate::scope::Scope;

const OWNERS_NAMED: usize = 3;

/// Newest first. The search is for part of a name or of a member's email.
pub async fn search_teams(db: &Db, scope: &Scope, search: &Search) -> Result<Listing<TeamSummary>> {
    scope.must_be_admin()?;
    let window = Window::of(search)?;
    let teams = select(db, search.words(), window.before, window.to_fetch()).await?;
    Ok(window.page(teams, |team| team.id.0))
}

/// Oldest first, for a command.
pub async fn all_teams(db: &Db) -> Result<Vec<TeamSummary>> {
    let mut teams = select(db, String::new(), i64::MAX, i64::MAX as u64).await?;
    teams.reverse();
    Ok(teams)
}

async fn select(db: &Db, words: String, before: i64, limit: u64) -> Result<Vec<TeamSummary>> {
    let query = format!(
        "SELECT id, name, everyone, created_at, (SELECT count(*) FROM members WHERE workspace_id = w.id), ARRAY(
             SELECT email FROM members JOIN users u ON u.id = user_id
             WHERE workspace_id = w.id AND role = 'owner' AND state = 'active' ORDER BY joined_at LIMIT {OWNERS_NAMED})
         FROM workspaces w
         WHERE id < $2 AND (strpos(lower(name), $1) > 0 OR EXISTS (
             SELECT FROM members JOIN users u ON u.id = user_id WHERE workspace_id = w.id AND strpos(email, $1) > 0))
         ORDER BY id DESC LIMIT $3"
    );
    let mut teams = Vec::new();
    for row in db.orm().query_all_raw(sql(&query, [words.into(), before.into(), (limit as i64).into()])).await? {
        let (id, name, everyone, created_at, members, owners): (_, _, _, DateTime<Utc>, _, _) =
            row.try_get_many_by_index()?;
        teams.push(TeamSummary { id, name, everyone, owners, members, created_at });
    }
    Ok(teams)
}

/// What to call those of `ids` that exist, and then the `oldest` teams besides. A personal workspace goes by its email.
/// Anyone can give a team any name, so its id and its first owner follow.
pub async fn named(db: &Db, scope: &Scope, ids: &[WorkspaceId], oldest: i64) -> Result<Vec<(WorkspaceId, String)>> {
    scope.must_be_admin()?;
    let query = "SELECT id, name FROM (
            SELECT id, email FROM users WHERE id = ANY ($1)
            UNION ALL
            SELECT id, format('%s (%s)', name, concat_ws(', ', '#' || id, (
                SELECT email FROM members JOIN users u ON u.id = user_id
                WHERE workspace_id = w.id AND role = 'owner' ORDER BY joined_at LIMIT 1)))
            FROM workspaces w WHERE id = ANY ($1) OR id IN (SELECT id FROM workspaces ORDER BY id LIMIT $2)
        ) AS named (id, name) ORDER BY lower(name), id";
    Ok(sqlx::query_as(query).bind(ids).bind(oldest).fetch_all(&db.pool()).await?)
}
