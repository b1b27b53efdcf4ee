//! Browsers that have signed in to an account before. Strangers who guess at it cannot use up their allowance.

use std::net::IpAddr;

use super::{Email, secret};
use crate::model::{Lang, Result};
use crate::server::App;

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

/// Whether the caller's browser has signed in to the account with this email.
pub(super) async fn is_known(app: &App, caller: &Caller, email: &Email) -> Result<bool> {
    let query = "SELECT EXISTS (SELECT FROM known_browsers JOIN users ON id = user_id WHERE email = $1 AND hash = $2)";
    let known = sqlx::query_scalar(query).bind(email.as_str()).bind(secret::digest(&caller.browser));
    Ok(known.fetch_one(&app.db.pool()).await?)
}

pub async fn remember_browser(app: &App, caller: &Caller, user_id: i64) -> Result<()> {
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
    statement.bind(KEPT_FOR_AN_ACCOUNT).execute(&app.db.pool()).await?;
    Ok(())
}
