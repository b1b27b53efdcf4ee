//! How long sessions last, and how many an account has.

use duan_model::{Result, UserId};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, EntityTrait, ExprTrait, QueryFilter};

use crate::db::Db;
use crate::db::entities::session;

/// Without this bound, a script that only ever signs in would fill the table.
const KEPT_FOR_AN_ACCOUNT: i64 = 100;

/// Counts a stored session as the account's, and ends those that have gone unused the longest if it now has too many.
pub async fn count_session(db: &Db, session_id: &str, user_id: UserId) -> Result<()> {
    let statement = "
        WITH ended AS (
            DELETE FROM sessions WHERE id IN (
                SELECT id FROM sessions WHERE user_id = $2 AND id <> $1 ORDER BY expiry_date DESC OFFSET $3 - 1
            )
        )
        UPDATE sessions SET user_id = $2 WHERE id = $1";
    sqlx::query(statement).bind(session_id).bind(user_id).bind(KEPT_FOR_AN_ACCOUNT).execute(&db.pool()).await?;
    Ok(())
}

/// Lets a session last `hours` from now, if it has less than `unless_hours` left. Says whether it did. A session that
/// has been signed out stays so.
pub async fn renew_session(db: &Db, session_id: &str, hours: i64, unless_hours: i64) -> Result<bool> {
    let from_now = |hours: i64| Expr::cust_with_values("now() + $1 * interval '1 hour'", [hours]);
    let renew = session::Entity::update_many()
        .col_expr(session::Column::ExpiryDate, from_now(hours))
        .filter(session::Column::Id.eq(session_id))
        .filter(Expr::col(session::Column::ExpiryDate).lt(from_now(unless_hours)));
    Ok(renew.exec(&db.orm()).await?.rows_affected == 1)
}

pub(super) async fn forget_expired(db: &Db) -> Result<()> {
    session::Entity::delete_many().filter(Expr::cust("expiry_date < now()")).exec(&db.orm()).await?;
    Ok(())
}
