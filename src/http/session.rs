//! Sessions: the cookie, its store, and who it stands for.
//!
//! Routes behind `attach` can extract the [`Browser`], or [`SignedIn`] to insist on an account.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::header::SET_COOKIE;
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use chrono::Utc;
use cookie::Cookie;
use cookie::time::Duration;
use duan_core::accounts::{self, Caller, Pass, SignIn, secret, two_step};
use duan_core::db::Db;
use duan_core::scope::Scope;
use duan_core::workspaces;
use duan_edge::client::network;
use duan_model::account::{safe_next, with_next};
use duan_model::page::named_workspace;
use duan_model::postgres::{internal, warn_seldom};
use duan_model::text::accounts as text;
use duan_model::text::workspaces::not_in_workspace;
use duan_model::{Error, ErrorCode, Result, UserId, WorkspaceId};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tower_sessions::{Expiry, Session, session, session_store};
use tower_sessions_sqlx_store::PostgresStore;

use super::client::{self, Address};
use super::problem::{Answer, Problem};
use super::{cookies, workspace};
use crate::App;

const LIFETIME: Duration = Duration::days(30);
/// A session in use is written again only this often.
const RENEW_AFTER: Duration = Duration::hours(1);
const TIME_FOR_A_CODE: Duration = Duration::minutes(10);
/// The longest that browsers keep a cookie.
const BROWSER_MARK_LIFETIME: Duration = Duration::days(400);

const SESSION_COOKIE: &str = "duan_session";
const BROWSER_COOKIE: &str = "duan_browser";
const SIGNED_IN: &str = "signed_in";
const AWAITING_CODE: &str = "awaiting_code";

/// A pass, and when it was put into the session.
#[derive(Serialize, Deserialize)]
struct Stamped {
    pass: Pass,
    at: i64,
}

impl Stamped {
    fn now(pass: Pass) -> Self {
        Self { pass, at: Utc::now().timestamp() }
    }

    fn is_older_than(&self, age: Duration) -> bool {
        Utc::now().timestamp() - self.at > age.whole_seconds()
    }
}

/// The session that a request was given in place of the one that it came with.
#[derive(Serialize, Deserialize)]
pub struct Succession {
    from: session::Id,
    to: session::Id,
    browser_mark: String,
}

/// The browser that sent a request.
#[derive(Clone)]
pub struct Browser {
    /// Who was signed in when the request came: in the workspace that its address names, if they may be.
    pub scope: Option<Scope>,
    pub(super) named_workspace: Option<WorkspaceId>,
    pub(super) last_workspace: Option<WorkspaceId>,
    pub caller: Caller,
    pub app: App,
    session: Session,
    /// What its cookie named, whether or not that session still exists.
    came_with: Option<session::Id>,
    drops_cookies: bool,
    outgoing: Arc<Mutex<Vec<Cookie<'static>>>>,
}

/// Middleware: `.layer(from_fn_with_state(app.clone(), session::attach))`, inside the outage guard.
///
/// It stands in for tower-sessions' own layer, whose removal of a cookie is never `Secure`.
pub async fn attach(
    State(app): State<App>,
    Extension(Address(address)): Extension<Address>,
    mut request: Request,
    next: Next,
) -> Answer<Response> {
    let headers = request.headers();
    let caller = Caller {
        network: network(address),
        browser: cookies::read(&app.config, headers, BROWSER_COOKIE).unwrap_or_else(secret::token),
        lang: client::language(headers),
    };
    let drops_cookies = cookies::would_be_dropped(&app.config, headers);
    let id = cookies::read(&app.config, headers, SESSION_COOKIE).and_then(|id| id.parse().ok());
    let session = Session::new(id, Arc::new(store(&app.db)?), None);
    let named_workspace = named_workspace(request.uri().path(), request.uri().query().unwrap_or_default());
    let last_workspace = cookies::read(&app.config, headers, workspace::LAST_COOKIE).and_then(|id| id.parse().ok());
    let scope = scope_of(&app, &session, named_workspace).await?;
    let browser = Browser {
        scope,
        named_workspace,
        last_workspace,
        caller,
        app,
        session,
        came_with: id,
        drops_cookies,
        outgoing: Arc::default(),
    };
    request.extensions_mut().insert(browser.clone());
    let mut response = next.run(request).await;
    browser.renew().await;
    for cookie in browser.outgoing.lock().drain(..) {
        response.headers_mut().append(SET_COOKIE, cookie.encoded().to_string().try_into().map_err(internal)?);
    }
    Ok(response)
}

/// Built for each request, because an outage replaces the pool.
fn store(db: &Db) -> Result<PostgresStore> {
    let store = PostgresStore::new(db.pool()).with_schema_name(db.schema());
    store.and_then(|store| store.with_table_name("sessions")).map_err(internal)
}

async fn scope_of(app: &App, session: &Session, workspace: Option<WorkspaceId>) -> Result<Option<Scope>> {
    let Some(stamped) = session.get::<Stamped>(SIGNED_IN).await.map_err(store_failed)? else { return Ok(None) };
    // A session that was ended is left to expire: clearing its cookie could undo a sign-in in another tab.
    let Some(personal) = accounts::by_pass(&app.accounts, stamped.pass).await? else { return Ok(None) };
    match workspaces::enter(&app.db, &personal, workspace).await {
        // Someone who was removed from it can still sign out, and be told so. `signed_in` refuses them all else.
        Err(error) if error.code == ErrorCode::NotFound => Ok(Some(personal)),
        entered => entered.map(Some),
    }
}

impl Browser {
    /// Who is signed in; `unauthorized` if nobody is, and `not_found` if they are not in the workspace that is named.
    pub fn signed_in(&self) -> Result<&Scope> {
        let scope = self.scope.as_ref().ok_or_else(|| ErrorCode::Unauthorized.because(text::sign_in_needed()))?;
        if self.named_workspace.is_some_and(|named| named != scope.workspace()) {
            return Err(ErrorCode::NotFound.because(not_in_workspace()));
        }
        Ok(scope)
    }

    /// This browser as its next request will find it, after a form that may have changed its account.
    pub async fn afterwards(&self) -> Result<Self> {
        Ok(Self { scope: scope_of(&self.app, &self.session, self.named_workspace).await?, ..self.clone() })
    }

    /// Who is signed in, or has given a password and is asked for a code.
    pub async fn user_id(&self) -> Result<Option<UserId>> {
        let waiting = self.session.get::<Stamped>(AWAITING_CODE).await.map_err(store_failed)?;
        Ok(self.scope.as_ref().map(|scope| scope.user_id).or(waiting.map(|waiting| waiting.pass.user_id)))
    }

    /// None unless this request has replaced its session.
    pub fn succession(&self) -> Option<Succession> {
        let (from, to) = (self.came_with?, self.session.id()?);
        (from != to).then(|| Succession { from, to, browser_mark: self.caller.browser.clone() })
    }

    /// Gives the new session to a browser that still has the old one, because it hung up before the answer came.
    pub async fn catch_up(self, succession: Option<Succession>) -> Result<Self> {
        let Some(missed) = succession.filter(|missed| self.came_with == Some(missed.from)) else { return Ok(self) };
        let session = Session::new(Some(missed.to), Arc::new(store(&self.app.db)?), None);
        let Some(scope) = scope_of(&self.app, &session, self.named_workspace).await? else { return Ok(self) };
        self.set_cookie(BROWSER_COOKIE, missed.browser_mark.clone(), BROWSER_MARK_LIFETIME);
        self.set_cookie(SESSION_COOKIE, missed.to.to_string(), LIFETIME);
        let caller = Caller { browser: missed.browser_mark, ..self.caller };
        Ok(Self { scope: Some(scope), caller, session, came_with: Some(missed.to), ..self })
    }

    /// Refuses a browser that could not stay signed in. Ask before making an account or using up a link for it.
    pub fn must_keep_cookies(&self) -> Result<()> {
        if !self.drops_cookies {
            return Ok(());
        }
        Err(ErrorCode::Forbidden.because(text::https_needed(self.app.config.base_url().origin().ascii_serialization())))
    }

    /// Signs in, or holds the pass until a code comes. Gives the page to go to, on the way to `next`.
    /// `time_zone` is the browser's own, or empty.
    pub async fn enter(&self, sign_in: SignIn, next: &str, time_zone: &str) -> Result<String> {
        accounts::adopt_time_zone(&self.app.db, sign_in.user_id(), time_zone).await?;
        match sign_in {
            SignIn::Done(pass) => self.sign_in_towards(pass, next).await,
            SignIn::NeedsCode(pass) => {
                self.replace_session(AWAITING_CODE, pass, TIME_FOR_A_CODE).await?;
                Ok(with_next("/app/login/code", next))
            }
        }
    }

    /// The second step of signing in. Gives the page to go to.
    pub async fn enter_code(&self, code: &str, next: &str) -> Result<String> {
        let waiting = self.session.get::<Stamped>(AWAITING_CODE).await.map_err(store_failed)?;
        let pass = match waiting.filter(|waiting| !waiting.is_older_than(TIME_FOR_A_CODE)) {
            Some(Stamped { pass, .. }) if accounts::by_pass(&self.app.accounts, pass).await?.is_some() => pass,
            _ => return Err(ErrorCode::Forbidden.because(text::code_too_late())),
        };
        two_step::verify(&self.app.accounts, pass.user_id, code).await?;
        self.sign_in_towards(pass, next).await
    }

    async fn sign_in_towards(&self, pass: Pass, next: &str) -> Result<String> {
        self.sign_in(pass).await?;
        if next.is_empty() && self.last_workspace.is_some() {
            return Ok(self.afterwards().await?.home());
        }
        Ok(safe_next(next).to_owned())
    }

    pub async fn sign_in(&self, pass: Pass) -> Result<()> {
        accounts::remember_browser(&self.app.db, &self.caller, pass.user_id).await?;
        self.set_cookie(BROWSER_COOKIE, self.caller.browser.clone(), BROWSER_MARK_LIFETIME);
        self.replace_session(SIGNED_IN, pass, LIFETIME).await
    }

    pub async fn sign_out(&self) -> Result<()> {
        self.session.flush().await.map_err(store_failed)?;
        self.remove_cookie(SESSION_COOKIE);
        Ok(())
    }

    /// A new id, so that whoever knew or planted the old one gains nothing.
    async fn replace_session(&self, key: &str, pass: Pass, lifetime: Duration) -> Result<()> {
        self.session.cycle_id().await.map_err(store_failed)?;
        self.session.clear().await;
        self.session.insert(key, Stamped::now(pass)).await.map_err(store_failed)?;
        self.session.set_expiry(Some(Expiry::OnInactivity(lifetime)));
        self.session.save().await.map_err(store_failed)?;
        let id = self.session.id().ok_or_else(|| internal("a saved session has no id"))?.to_string();
        accounts::count_session(&self.app.db, &id, pass.user_id).await?;
        self.set_cookie(SESSION_COOKIE, id, lifetime);
        Ok(())
    }

    /// Puts off the end of a session in use. The store's own `save` would bring back one that was signed out while this
    /// request ran.
    async fn renew(&self) {
        let Some(id) = self.session.id() else { return };
        if self.scope.is_none() || self.session.is_modified() {
            return;
        }
        let hours = LIFETIME.whole_hours();
        let unless_hours_left = (LIFETIME - RENEW_AFTER).whole_hours();
        // A failure must not undo the answer to what was asked. The next request tries again.
        if accounts::renew_session(&self.app.db, &id.to_string(), hours, unless_hours_left).await == Ok(true) {
            self.set_cookie(SESSION_COOKIE, id.to_string(), LIFETIME);
        }
    }

    /// A secret that only this session's pages can know, for a link that another site must not follow for them.
    pub fn proof(&self) -> Option<String> {
        let id = self.scope.as_ref().and(self.session.id())?;
        Some(hex::encode(secret::digest(&format!("proof {id}"))))
    }

    pub(super) fn set_cookie(&self, name: &str, value: String, lifetime: Duration) {
        self.outgoing.lock().push(cookies::build(&self.app.config, name, value, lifetime));
    }

    pub(super) fn remove_cookie(&self, name: &str) {
        self.set_cookie(name, String::new(), Duration::ZERO);
    }
}

impl<S: Sync> FromRequestParts<S> for Browser {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
        parts.extensions.get().cloned().ok_or_else(|| internal("this route is not behind session::attach").into())
    }
}

/// The account that is signed in. A request with none is sent to the sign-in page, and comes back afterwards.
pub struct SignedIn(pub Scope);

impl<S: Sync> FromRequestParts<S> for SignedIn {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Response> {
        if let Some(browser) = parts.extensions.get::<Browser>().filter(|browser| browser.scope.is_some()) {
            return browser.signed_in().cloned().map(Self).map_err(|error| Problem(error).into_response());
        }
        let here = parts.uri.path_and_query().map_or("", |here| here.as_str());
        let next = if parts.method.is_safe() { here } else { "" };
        Err(Redirect::to(&with_next("/app/login", next)).into_response())
    }
}

fn store_failed(error: session::Error) -> Error {
    match error {
        session::Error::Store(session_store::Error::Backend(cause)) => {
            warn_seldom("the database did not read or write a session", cause);
            Error::unavailable()
        }
        error => internal(error),
    }
}
