//! What stands between a visitor and a guarded link: its password and its click limit.

use std::collections::HashMap;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::time::Instant;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use parking_lot::Mutex;
use sea_orm::TransactionTrait;

use crate::model::text::guesses;
use crate::model::{Error, Result};
use crate::server::feed::{self, Change};
use crate::server::{App, accounts};

const WRONG_EACH_MINUTE: NonZeroU32 = NonZeroU32::new(10).unwrap();

/// A link's id and a visitor's network.
type Guesser = (i64, IpAddr);

/// Limits wrong passwords. Right ones cost nothing, so a whole class behind one address gets in.
pub struct Guesses {
    wrong: DefaultKeyedRateLimiter<Guesser>,
    barred_until: Mutex<HashMap<Guesser, Instant>>,
}

impl Default for Guesses {
    fn default() -> Self {
        Self {
            wrong: DefaultKeyedRateLimiter::keyed(Quota::per_minute(WRONG_EACH_MINUTE)),
            barred_until: Mutex::default(),
        }
    }
}

impl Guesses {
    pub async fn check(&self, guesser: Guesser, password: &str, hash: &str) -> Result<()> {
        self.not_barred(guesser)?;
        let right = accounts::verify_password(password, hash).await?;
        if !right && let Err(over) = self.wrong.check_key(&guesser) {
            self.barred_until.lock().insert(guesser, Instant::now() + over.wait_time_from(self.wrong.clock().now()));
        }
        // Guesses sent all at once pass the first check together. Past the limit, they learn nothing.
        self.not_barred(guesser)?;
        if right { Ok(()) } else { Err(Error::invalid("password", guesses::wrong())) }
    }

    fn not_barred(&self, guesser: Guesser) -> Result<()> {
        match self.barred_until.lock().get(&guesser).and_then(|until| until.checked_duration_since(Instant::now())) {
            Some(wait) => Err(Error::rate_limited(wait, guesses::too_many).at("password")),
            None => Ok(()),
        }
    }

    pub fn forget_old(&self) {
        self.wrong.retain_recent();
        self.barred_until.lock().retain(|_, until| *until > Instant::now());
    }
}

/// Takes one of a link's limited clicks, if any is left. The database counts, so the limit is exact across nodes.
pub async fn take_click(app: &App, link_id: i64) -> Result<bool> {
    let was_last: Option<bool> = sqlx::query_scalar(
        "UPDATE links SET clicks_used = clicks_used + 1 WHERE id = $1 AND coalesce(clicks_used < max_clicks, true)
         RETURNING coalesce(clicks_used >= max_clicks, false)",
    )
    .bind(link_id)
    .fetch_optional(&app.db.pool())
    .await?;
    if was_last == Some(true) {
        // The click is taken whatever comes of this, which only spares later visitors the trip to the database.
        announce_used_up(app, link_id).await.ok();
    }
    Ok(was_last.is_some())
}

async fn announce_used_up(app: &App, link_id: i64) -> Result<()> {
    let codes = sqlx::query_as("SELECT domain_id, folded FROM codes WHERE link_id = $1").bind(link_id);
    let change = Change::Links(codes.fetch_all(&app.db.pool()).await?);
    feed::commit(app, app.db.orm().begin().await?, &[change]).await
}
