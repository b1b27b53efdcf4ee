//! One check of a link, and what it does to the link's health.

use chrono::{DateTime, TimeDelta, Utc};
use duan_model::health::{CheckFinding, Health};
use duan_model::link::Link;
use duan_model::text::health as text;
use duan_model::webhook::EventKind;
use duan_model::{LinkId, Result};
use sea_orm::{ConnectionTrait, DatabaseTransaction, EntityTrait, FromQueryResult, QuerySelect, TransactionTrait};

use super::Checker;
use super::examine::{Examination, Sign, destinations, examine};
use crate::db::entities::link;
use crate::db::sql;
use crate::links::announce::News;
use crate::links::{self, LinkStore};
use crate::workspaces::clearance;

const FAILURES_TO_BREAK: i32 = 3;
const TIME_TO_BREAK: TimeDelta = TimeDelta::days(2);
/// For so long a link is new enough to be given a title.
const TITLE_TIME: TimeDelta = TimeDelta::days(7);

#[derive(FromQueryResult)]
struct CheckRow {
    health: String,
    failures: i32,
    failing_since: Option<DateTime<Utc>>,
    title: Option<String>,
    now: DateTime<Utc>,
}

/// Gives none if the link cannot be checked, or has changed meanwhile.
pub async fn check(checker: &Checker, link: &Link) -> Result<Option<CheckFinding>> {
    let LinkStore { db, edge, .. } = &checker.links;
    let Ok(urls) = destinations(link) else { return Ok(None) };
    let wants_title = link.title.is_none() && db.now() - link.created_at < TITLE_TIME;
    let titled = link.url.parse().ok().filter(|_| wants_title);
    let found = examine(&checker.outbound, clearance(&db.orm(), link.workspace_id).await?, &urls, titled).await;

    let txn = db.orm().begin().await?;
    let Some(row) = link::Entity::find_by_id(link.id).lock_exclusive().one(&txn).await? else { return Ok(None) };
    let current = links::shown(edge, &txn, link.id).await?.filter(|now| now.workspace_id == link.workspace_id);
    if current.as_ref().map(destinations) != Some(Ok(urls)) {
        return Ok(None);
    }
    let Some(before) = enrolled(&txn, &row).await? else { return Ok(None) };
    // A title that its owner has cleared stays cleared.
    let title = found.title.clone().filter(|_| row.title.is_none() && before.title.is_none());
    if let Some(title) = &title {
        links::fill_title(&txn, &row, title.clone()).await?;
    }
    let (health, finding) = save(&txn, link.id, &before, Examination { title, ..found }).await?;
    if health == Health::Broken && before.health != health.name() {
        News::of(EventKind::Broken, &[link.id]).tell(edge, &txn).await?;
    }
    txn.commit().await?;
    Ok(Some(finding))
}

async fn enrolled(txn: &DatabaseTransaction, link: &link::Model) -> Result<Option<CheckRow>> {
    let enrol = "INSERT INTO link_checks (link_id, workspace_id, host) VALUES ($1, $2, left($3, 255))
        ON CONFLICT (link_id) DO UPDATE SET workspace_id = $2 RETURNING health, failures, failing_since, title, now()";
    let values = [link.id.into(), link.workspace().into(), link.host.as_str().into()];
    Ok(CheckRow::find_by_statement(sql(enrol, values)).one(txn).await?)
}

/// A link in doubt or broken is checked daily, and any other weekly.
async fn save(
    txn: &DatabaseTransaction,
    id: LinkId,
    before: &CheckRow,
    found: Examination,
) -> Result<(Health, CheckFinding)> {
    let Examination { sign, mut finding, title } = found;
    let (health, failures, failing_since) = match sign {
        Sign::Alive => (Health::Ok, 0, None),
        Sign::Unclear => (Health::named(&before.health).unwrap_or_default(), before.failures, before.failing_since),
        Sign::Dead => {
            let (failures, since) = (before.failures + 1, before.failing_since.unwrap_or(before.now));
            let is_broken = failures >= FAILURES_TO_BREAK && before.now - since >= TIME_TO_BREAK;
            if !is_broken {
                finding.detail = text::in_doubt(finding.detail);
            }
            (if is_broken { Health::Broken } else { Health::Unknown }, failures, Some(since))
        }
    };
    let update =
        "UPDATE link_checks SET health = $2, failures = $3, failing_since = $4, checked_at = now(), finding = $5,
            title = coalesce($6, title), due_at = now() + CASE WHEN $3 > 0 THEN 1 ELSE 7 END * interval '24 hours'
        WHERE link_id = $1";
    let json = serde_json::json!(finding);
    let values = [id.into(), health.name().into(), failures.into(), failing_since.into(), json.into(), title.into()];
    txn.execute_raw(sql(update, values)).await?;
    Ok((health, finding))
}
