//! The two addresses of single sign-on: the one that sets out for the provider, and the one that it sends people back to.
//!
//! Setting out is a link and not a form, because browsers apply `form-action` to the redirect that follows a form.

use axum::Router;
use axum::http::HeaderMap;
use axum::response::Redirect;
use axum::routing::get;
use chrono_tz::Tz;
use cookie::time::Duration;
use serde::{Deserialize, Serialize};

use super::problem::Query;
use super::session::{Browser, read_cookie};
use crate::model::account::{SECURITY_SETTINGS, SsoRefusal, safe_next, with_next};
use crate::model::{Error, Result};
use crate::server::accounts::sso::{self, Attempt};
use crate::server::{App, internal};

/// Holds the journey, so that a visitor who never comes back costs the database nothing.
const COOKIE: &str = "duan_sso";
const TIME_AT_THE_PROVIDER: Duration = Duration::minutes(15);

/// These belong behind the session.
pub fn routes() -> Router<App> {
    Router::new().route("/app/sso", get(set_out)).route("/app/sso/callback", get(come_back))
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Purpose {
    next: String,
    time_zone: String,
    /// The session's proof, when a signed-in owner links an identity to the account.
    link: Option<String>,
}

impl Purpose {
    fn is_allowed(&self, browser: &Browser) -> bool {
        self.link.is_none() || self.link == browser.proof()
    }

    fn refused(&self, why: SsoRefusal) -> Redirect {
        let page = if self.link.is_some() { SECURITY_SETTINGS.to_owned() } else { with_next("/app/login", &self.next) };
        Redirect::to(&format!("{page}{}sso={}", if page.contains('?') { '&' } else { '?' }, why.code()))
    }
}

async fn set_out(browser: Browser, Query(mut purpose): Query<Purpose>) -> Result<Redirect> {
    if browser.app.config.oidc_issuer.is_none() {
        return Err(Error::not_found());
    }
    if !purpose.is_allowed(&browser) {
        return Ok(purpose.refused(SsoRefusal::Interrupted));
    }
    let (url, attempt) = match sso::begin(&browser.app).await {
        Ok(begun) => begun,
        Err(why) => return Ok(purpose.refused(why)),
    };
    purpose.next = safe_next(&purpose.next).to_owned();
    purpose.time_zone = purpose.time_zone.parse().unwrap_or(Tz::UTC).name().to_owned();
    browser.set_cookie(COOKIE, serde_json::to_string(&(purpose, attempt)).map_err(internal)?, TIME_AT_THE_PROVIDER);
    Ok(Redirect::to(&url))
}

#[derive(Deserialize)]
struct Answer {
    #[serde(default)]
    state: String,
    code: Option<String>,
    error: Option<String>,
}

async fn come_back(browser: Browser, headers: HeaderMap, Query(answer): Query<Answer>) -> Redirect {
    let journey = read_cookie(&browser.app, &headers, COOKIE).and_then(|json| serde_json::from_str(&json).ok());
    let Some((purpose, attempt)) = journey else { return Purpose::default().refused(SsoRefusal::Interrupted) };
    browser.set_cookie(COOKIE, String::new(), Duration::ZERO);
    match arrive(&browser, &purpose, attempt, answer).await {
        Ok(page) => Redirect::to(&page),
        Err(why) => purpose.refused(why),
    }
}

async fn arrive(browser: &Browser, purpose: &Purpose, attempt: Attempt, answer: Answer) -> Result<String, SsoRefusal> {
    if let Some(error) = answer.error.filter(|error| error != "access_denied") {
        tracing::warn!(error = ?error.chars().take(100).collect::<String>(), "the sign-on provider refused");
        return Err(SsoRefusal::Failed);
    }
    let code = answer.code.filter(|_| purpose.is_allowed(browser)).ok_or(SsoRefusal::Interrupted)?;
    let mut identity = sso::identify(&browser.app, attempt, &answer.state, code).await?;
    if purpose.link.is_some() {
        sso::link(&browser.app, browser.signed_in()?, identity).await?;
        return Ok(SECURITY_SETTINGS.to_owned());
    }
    identity.time_zone = purpose.time_zone.parse().unwrap_or(Tz::UTC);
    Ok(browser.enter(sso::sign_in(&browser.app, identity).await?, &purpose.next).await?)
}
