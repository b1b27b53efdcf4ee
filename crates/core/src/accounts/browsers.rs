//! Browsers that have signed in to an account before. Strangers who guess at it cannot use up their allowance.

use std::net::IpAddr;

use duan_model::{Lang, Result, UserId};
use sea_orm::EntityTrait;

use super::secret;
use crate::db::Db;
use crate::db::entities::known_browser;

const KEPT_FOR_AN_ACCOUNT: i64 = 20;

/// What is known of someone who has not signed in.
#[derive(Clone, Debug)]
pub struct Caller {
    /// An IPv4 address, or the /64 of an IPv6 one.
    pub network: IpAddr,
    /// The random mark that this browser was given at a sign-in; a new one if it came with none.
    pub browser: String,
    pub lang: Lang,
}

/// Whether the caller's browser has signed in to this account.
pub(super) async fn is_known(db: &Db, caller: &Caller, user_id: UserId) -> Result<bool> {
    let known = known_browser::Entity::find_by_id((user_id, secret::digest(&caller.browser)));
    Ok(known.one(&db.orm()).await?.is_some())
}

pub async fn remember_browser(db: &Db, caller: &Caller, user_id: UserId) -> Result<()> {
    let statement = "
        WITH forgotten AS (
            DELETE FROM known_browsers WHERE user_id = $1 AND hash IN (
                SELECT hash FROM known_browsers WHERE user_id = $1 AND hash <> $2
                ORDER BY signed_in_at DESC OFFSET $3 - 1
            )
        )
        INSERT INTO known_browsers (user_id, hash) VALUES ($1, $2)
        ON CONFLICT (user_id, hash) DO UPDATE SET signed_in_at = now()";
    let statement = sqlx::query(statement).bind(user_id).bind(secret::digest(&caller.browser));
    statement.bind(KEPT_FOR_AN_ACCOUNT).execute(&db.pool()).await?;
    Ok(())
}
