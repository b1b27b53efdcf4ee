//! The two addresses of single sign-on: one sets out for the provider, which sends people back to the other.
//!
//! Setting out is a link and not a form, because browsers apply `form-action` to the redirect that follows a form.

use axum::Router;
use axum::http::HeaderMap;
use axum::response::Redirect;
use axum::routing::get;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use chrono_tz::Tz;
use cookie::time::Duration;
use duan_core::accounts::sso::{self, Attempt};
use duan_model::account::{SECURITY_SETTINGS, SsoRefusal, safe_next, with_next};
use duan_model::postgres::internal;
use duan_model::{Error, Result};
use serde::{Deserialize, Serialize};

use super::cookies;
use super::problem::{Answer, Query};
use super::session::Browser;
use crate::App;

/// A cookie holds each journey, so that a visitor who never comes back costs the database nothing. Its name ends in the
/// attempt's state, so that each tab has its own.
const COOKIE_PREFIX: &str = "duan_sso_";
/// For all of a browser's journeys. Proxies refuse a line of cookies from about 8 kB.
const MAX_COOKIE_BYTES: usize = 5000;
/// Browsers drop a cookie of over 4 kB, and with it the sign-on would fail. A longer `next` is given up instead.
const MAX_NEXT_BYTES: usize = 2600;
const TIME_AT_THE_PROVIDER: Duration = Duration::minutes(15);

/// These belong behind the session.
pub fn routes() -> Router<App> {
    Router::new().route("/app/sso", get(set_out)).route("/app/sso/callback", get(come_back))
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Errand {
    next: String,
    time_zone: String,
    /// The session's proof, when a signed-in owner links an identity to the account.
    link: Option<String>,
}

impl Errand {
    fn is_allowed(&self, browser: &Browser) -> bool {
        self.link.is_none() || self.link == browser.proof()
    }

    fn refused(&self, why: SsoRefusal) -> Redirect {
        let page = if self.link.is_some() { SECURITY_SETTINGS.to_owned() } else { with_next("/app/login", &self.next) };
        let separator = if page.contains('?') { '&' } else { '?' };
        Redirect::to(&format!("{page}{separator}sso={}", why.code()))
    }
}

async fn set_out(browser: Browser, headers: HeaderMap, Query(mut errand): Query<Errand>) -> Answer<Redirect> {
    if browser.app.config.oidc_issuer.is_none() {
        return Err(Error::not_found().into());
    }
    if !errand.is_allowed(&browser) {
        return Ok(errand.refused(SsoRefusal::Interrupted));
    }
    let (url, attempt) = match sso::begin(&browser.app.accounts).await {
        Ok(begun) => begun,
        Err(why) => return Ok(errand.refused(why)),
    };
    // JSON writes quotes and backslashes with two bytes.
    let next_bytes = errand.next.len() + errand.next.matches(['"', '\\']).count();
    let next = if (1..=MAX_NEXT_BYTES).contains(&next_bytes) { safe_next(&errand.next) } else { "" };
    errand.next = next.to_owned();
    errand.time_zone = errand.time_zone.parse().map_or("", Tz::name).to_owned();
    remember_journey(&browser, &headers, &errand, &attempt)?;
    Ok(Redirect::to(&url))
}

/// Gives up the browser's oldest journeys where there is no room for them all.
fn remember_journey(browser: &Browser, headers: &HeaderMap, errand: &Errand, attempt: &Attempt) -> Result<()> {
    let name = format!("{COOKIE_PREFIX}{}", attempt.state);
    let journey = BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(&(errand, attempt)).map_err(internal)?);
    let mut bytes = name.len() + journey.len();
    browser.set_cookie(&name, journey, TIME_AT_THE_PROVIDER);
    let newest_first = cookies::all(&browser.app.config, headers).into_iter().rev();
    for (name, journey) in newest_first.filter(|(name, _)| name.starts_with(COOKIE_PREFIX)) {
        bytes += name.len() + journey.len();
        if bytes > MAX_COOKIE_BYTES {
            browser.remove_cookie(&name);
        }
    }
    Ok(())
}

/// The journey on which this browser set out with `state`. It can be taken once.
fn take_journey(browser: &Browser, headers: &HeaderMap, state: &str) -> Option<(Errand, Attempt)> {
    let name = format!("{COOKIE_PREFIX}{state}");
    let journey = cookies::read(&browser.app.config, headers, &name)?;
    browser.remove_cookie(&name);
    serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(journey).ok()?).ok()
}

#[derive(Deserialize)]
struct Callback {
    #[serde(default)]
    state: String,
    code: Option<String>,
    error: Option<String>,
}

async fn come_back(browser: Browser, headers: HeaderMap, Query(callback): Query<Callback>) -> Redirect {
    let Some((errand, attempt)) = take_journey(&browser, &headers, &callback.state) else {
        return Errand::default().refused(SsoRefusal::Interrupted);
    };
    match arrive(&browser, &errand, attempt, callback).await {
        Ok(page) => Redirect::to(&page),
        Err(why) => errand.refused(why),
    }
}

async fn arrive(
    browser: &Browser,
    errand: &Errand,
    attempt: Attempt,
    callback: Callback,
) -> Result<String, SsoRefusal> {
    if let Some(error) = callback.error.filter(|error| error != "access_denied") {
        tracing::warn!(error = ?error.chars().take(100).collect::<String>(), "the sign-on provider refused");
        return Err(SsoRefusal::Failed);
    }
    let code = match callback.code {
        Some(code) if errand.is_allowed(browser) => code,
        _ => return Err(SsoRefusal::Interrupted),
    };
    let identity = sso::identify(&browser.app.accounts, &browser.caller, attempt, code).await?;
    if errand.link.is_some() {
        sso::link(&browser.app.db, browser.signed_in()?, identity).await?;
        return Ok(SECURITY_SETTINGS.to_owned());
    }
    let sign_in = sso::sign_in(&browser.app.accounts, identity).await?;
    Ok(browser.enter(sign_in, &errand.next, &errand.time_zone).await?)
}
