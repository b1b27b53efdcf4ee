//! Jobs that were given up because duan or the database kept failing. They are kept for a week, for admins to see.

use duan_model::system::FailedJob;
use duan_model::{Error, Result};
use sea_orm::sea_query::{Expr, ExprTrait};
use sea_orm::{EntityTrait, QueryFilter, QueryOrder, QuerySelect};

use super::watching::parse;
use super::worker::MOST_TRIES;
use crate::db::Db;
use crate::db::entities::job::{Column, Entity};
use crate::scope::Admin;

const MOST_SHOWN: u64 = 50;

/// A job that ends for any other cause is not tried again.
pub(super) fn is_given_up() -> Expr {
    Expr::col(Column::Error).is_not_null().and(Expr::col(Column::Tries).gte(MOST_TRIES))
}

/// The latest first.
pub async fn list(db: &Db, _: Admin<'_>) -> Result<Vec<FailedJob>> {
    let latest = Entity::find().filter(is_given_up()).order_by_desc(Column::EndedAt).limit(MOST_SHOWN);
    let mut failed = Vec::new();
    for job in latest.all(&db.orm()).await? {
        failed.push(FailedJob {
            kind: job.kind,
            label: job.label.and_then(|label| serde_json::from_value(label).ok()),
            ended_at: job.ended_at.unwrap_or_default(),
            cause: *parse::<Error>(&job.error.unwrap_or_default())?.detail,
        });
    }
    Ok(failed)
}

pub async fn dismiss(db: &Db, _: Admin<'_>) -> Result<()> {
    Entity::delete_many().filter(is_given_up()).exec(&db.orm()).await?;
    Ok(())
}
