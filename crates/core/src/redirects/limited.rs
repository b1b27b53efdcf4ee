//! A link's click limit. The database counts, so the limit is exact across nodes.

use std::time::Duration;

use duan_model::{LinkId, Result};
use sea_orm::sea_query::Expr;
use sea_orm::{EntityTrait, QueryFilter, TransactionTrait};
use sqlx::PgConnection;
use uuid::Uuid;

use crate::db::entities::press;
use crate::db::{Db, LockedRow};
use crate::feed::Feed;
use crate::links;

/// For this long, pressing the button of one page again is the same visit.
pub const PRESS_WINDOW: Duration = Duration::from_secs(60);

pub enum Admission {
    First,
    /// This press has its click already.
    Repeated,
    UsedUp,
}

/// Takes one of a link's limited clicks, if any is left. `press` names the page that the visitor came through.
pub async fn take_click(feed: &Feed, mut link: LockedRow, link_id: LinkId, press: Option<Uuid>) -> Result<Admission> {
    if let Some(press) = press
        && !note_press(link.connection(), link_id, press).await?
    {
        return Ok(Admission::Repeated);
    }
    let take = sqlx::query_scalar(
        "UPDATE links SET clicks_used = clicks_used + 1 WHERE id = $1 AND coalesce(clicks_used < max_clicks, true)
         RETURNING coalesce(clicks_used >= max_clicks, false)",
    );
    let was_last: Option<bool> = take.bind(link_id).fetch_optional(link.connection()).await?;
    // Without a commit, the press is not kept either.
    let Some(was_last) = was_last else { return Ok(Admission::UsedUp) };
    link.commit().await?;
    if was_last {
        // The click is taken whatever comes of this, which only spares later visitors the trip to the database.
        announce_used_up(feed, link_id).await.ok();
    }
    Ok(Admission::First)
}

/// False if the press was noted within the window.
async fn note_press(txn: &mut PgConnection, link_id: LinkId, press: Uuid) -> Result<bool> {
    let note = sqlx::query(
        "INSERT INTO presses (link_id, press) VALUES ($1, $2)
         ON CONFLICT (link_id, press) DO UPDATE SET at = now() WHERE presses.at < now() - $3",
    );
    Ok(note.bind(link_id).bind(press).bind(PRESS_WINDOW).execute(txn).await?.rows_affected() == 1)
}

pub async fn forget_old_presses(db: Db) -> Result<()> {
    let is_old = Expr::cust_with_values("at < now() - make_interval(secs => $1)", [PRESS_WINDOW.as_secs_f64()]);
    press::Entity::delete_many().filter(is_old).exec(&db.orm()).await?;
    Ok(())
}

async fn announce_used_up(feed: &Feed, link_id: LinkId) -> Result<()> {
    let txn = feed.db.orm().begin().await?;
    let change = links::codes_changed(&txn, &[link_id]).await?;
    feed.commit(txn, &[change]).await
}
