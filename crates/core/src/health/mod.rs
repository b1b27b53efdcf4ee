//! With `DUAN_FETCH=on`: checks that links' destinations still answer, and gives new links their titles.

mod examine;
mod record;
mod schedule;
mod title;

use std::sync::Arc;
use std::time::Duration;

use duan_model::health::{CheckFinding, Checkup};
use duan_model::link::Link;
use duan_model::text::health as text;
use duan_model::{ErrorCode, LinkId, Result, Text, UserId};
use sqlx::types::Json;

use crate::limits::Limit;
use crate::links::{self, LinkStore};
use crate::outbound::Outbound;
use crate::scope::Scope;
use crate::tasks::Tasks;

/// What this module's functions work with. Cheap to clone.
#[derive(Clone)]
pub struct Checker {
    links: LinkStore,
    outbound: Outbound,
    checks_by_hand: Arc<Limit<UserId>>,
}

impl Checker {
    pub fn new(links: LinkStore, outbound: Outbound) -> Self {
        Self {
            links,
            outbound,
            checks_by_hand: Arc::new(Limit::new(20, Duration::from_secs(3), text::too_many_checks)),
        }
    }

    pub fn start(&self, tasks: &Tasks) {
        if self.links.config.fetch {
            schedule::start(self, tasks);
        }
    }

    fn obstacle(&self, link: &Link) -> Option<Text> {
        if self.links.config.fetch { examine::destinations(link).err() } else { Some(text::switched_off()) }
    }
}

/// What the last check of a link found.
pub async fn checkup(checker: &Checker, scope: &Scope, id: LinkId) -> Result<Checkup> {
    let link = links::get(&checker.links, scope, id).await?;
    let query =
        sqlx::query_as("SELECT checked_at, finding FROM link_checks WHERE link_id = $1 AND finding IS NOT NULL");
    let last: Option<(_, Json<CheckFinding>)> = query.bind(id).fetch_optional(&checker.links.db.pool()).await?;
    Ok(Checkup { last: last.map(|(at, Json(found))| (at, found)), obstacle: checker.obstacle(&link) })
}

/// It counts as one of the three checks. Gives the link as it is afterwards.
pub async fn check_now(checker: &Checker, scope: &Scope, id: LinkId) -> Result<(Link, CheckFinding)> {
    let link = links::get_for_change(&checker.links, scope.writer()?, id).await?;
    let refusal = |why| ErrorCode::Conflict.because(why);
    if let Some(why) = checker.obstacle(&link) {
        return Err(refusal(why));
    }
    checker.checks_by_hand.spend(&scope.user_id)?;
    let finding = record::check(checker, &link).await?.ok_or_else(|| refusal(text::changed_meanwhile()))?;
    Ok((links::get(&checker.links, scope, id).await?, finding))
}

/// In the scope's workspace.
pub async fn count_broken(checker: &Checker, scope: &Scope) -> Result<i64> {
    if !checker.links.config.fetch {
        return Ok(0);
    }
    let query = sqlx::query_scalar("SELECT count(*) FROM link_checks WHERE workspace_id = $1 AND health = 'broken'");
    Ok(query.bind(scope.workspace()).fetch_one(&checker.links.db.pool()).await?)
}
