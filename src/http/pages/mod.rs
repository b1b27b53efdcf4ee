//! Leptos pages and server functions, behind the session, the outage guard and the cross-site guard.

mod once;
mod render;

use axum::body::{Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::{ACCEPT, CONTENT_TYPE, REFERER, SET_COOKIE};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Uri};
use axum::middleware::{Next, from_fn, from_fn_with_state, map_response};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use duan_model::account::safe_next;
use duan_model::page::{self, ACCOUNT_FIELD, ACTION_FIELD, FUNCTIONS, KEY_FIELD, Outcome, TEAM_CALLS, TOKEN_FIELD};
use duan_model::postgres::internal;
use duan_model::text::{common, layout};
use duan_model::{Error, ErrorCode, Lang, Result, UserId};
use percent_encoding::{CONTROLS, utf8_percent_encode};
use tower_http::compression::CompressionLayer;
use tower_http::csrf::ProtectionError;

use self::render::render;
use super::form::Form;
use super::problem::{self, Answer, Problem, refused};
use super::redirect::search;
use super::session::{self, Browser};
use super::trace::as_shown;
use super::{client, security, visitor};
use crate::{App, ui};

pub fn routes(app: &App) -> Router<App> {
    let pages = paths().iter().fold(Router::new(), |router, path| router.route(path, get(open).post(submit)));
    // Any other route that takes a session's cookie is merged in here, above the layers.
    pages
        .merge(super::host_lists::routes())
        .merge(super::my_data::routes())
        .merge(super::qr::routes())
        .merge(super::logo::routes())
        .merge(super::redirect::members::routes())
        .merge(super::redirect::trial::routes())
        .merge(super::sheets::routes())
        .merge(super::sso::routes())
        .merge(super::imports::routes())
        .route("/", get(home))
        .route("/app/", get(home))
        .route(&format!("{FUNCTIONS}{{name}}"), post(function))
        .route(&format!("{TEAM_CALLS}{{workspace}}{FUNCTIONS}{{name}}"), post(function))
        .route("/app/{*unknown}", get(async |browser: Browser, request: Parts| render(&browser, request, None).await))
        .route_layer(from_fn(account_in_address))
        .route_layer(from_fn(super::admission::for_sessions))
        .route_layer(from_fn_with_state(app.clone(), session::attach))
        .route_layer(security::same_site_only(&app.config))
        .route_layer(from_fn_with_state(app.clone(), guard))
        .merge(search::routes())
        .route("/app/language", get(switch_language))
        .route_layer(map_response(async |response: Response| security::protect(response)))
        .route_layer(CompressionLayer::new())
}

/// The path of each page, as axum writes it.
pub fn paths() -> Vec<String> {
    leptos_axum::generate_route_list(ui::App).iter().map(|route| route.path().to_owned()).collect()
}

/// Ends a request when the database goes away, and puts any refusal into the form that its sender can read.
async fn guard(State(app): State<App>, request: Request, next: Next) -> Response {
    let lang = client::language(request.headers());
    let is_function = function_at(request.uri().path()).is_some();
    let wants_json = request.headers().get(ACCEPT).is_some_and(|accept| accept.as_bytes().ends_with(b"json"));
    let answer = app.db.guard(async {
        let mut response = next.run(request).await;
        if response.extensions().get::<ProtectionError>().is_some() {
            return Err(ErrorCode::Forbidden.because(layout::cross_site()));
        }
        match response.extensions_mut().remove::<Error>() {
            Some(error) => Err(error),
            None => Ok(response),
        }
    });
    match answer.await {
        Ok(response) => response,
        Err(error) if is_function => refused(Json(as_shown(error.clone())).into_response(), &error),
        Err(error) if wants_json => Problem(error).into_response(),
        Err(error) => visitor::refusal(&app.edge, lang, &error),
    }
}

/// The path of the server function that a request for `path` calls.
fn function_at(path: &str) -> Option<&str> {
    let path = match path.strip_prefix(TEAM_CALLS) {
        Some(rest) => &rest[rest.find('/')?..],
        None => path,
    };
    path.starts_with(FUNCTIONS).then_some(path)
}

/// The first value of `name` in a form's body or a query.
fn field(form: &[u8], name: &str) -> Option<String> {
    url::form_urlencoded::parse(form).find(|(other, _)| other == name).map(|(_, value)| value.into_owned())
}

/// Refuses a form from a page that was shown to another account than the one that is now signed in.
fn same_account(browser: &Browser, form: &[u8]) -> Result<()> {
    let shown_to = field(form, ACCOUNT_FIELD).and_then(|id| id.parse::<UserId>().ok());
    match (shown_to, &browser.scope) {
        (Some(id), Some(scope)) if id != scope.user_id => {
            Err(ErrorCode::Forbidden.because(layout::other_account(&scope.email)))
        }
        _ => Ok(()),
    }
}

/// An upload names its page's account in its address, so that it is refused before its body is read.
async fn account_in_address(browser: Browser, request: Request, next: Next) -> Answer<Response> {
    same_account(&browser, request.uri().query().unwrap_or_default().as_bytes())?;
    Ok(next.run(request).await)
}

/// A query goes along, such as that of the offer to make a link.
async fn home(browser: Browser, uri: Uri) -> Response {
    let query = uri.query().filter(|_| uri.path() != "/");
    match (&browser.scope, query) {
        (Some(_), Some(query)) => see_other(&browser.home_with(query)),
        (Some(_), None) => see_other(&browser.home()),
        (None, Some(query)) => see_other(&page::sign_in_href(&format!("/app/?{query}"))),
        (None, None) => see_other("/app/login"),
    }
}

#[derive(serde::Deserialize)]
struct Switch {
    to: String,
}

/// Remembers a language, and leads back to the page that asked for it.
async fn switch_language(headers: HeaderMap, problem::Query(switch): problem::Query<Switch>) -> Response {
    let tag = Lang::from_tag(&switch.to).unwrap_or_default().tag();
    let cookie = format!("{}={tag}; Path=/; Max-Age=31536000; SameSite=Lax; HttpOnly", client::LANGUAGE_COOKIE);
    let from = came_from(&headers);
    let back = from.as_ref().and_then(Uri::path_and_query).map(|back| back.as_str());
    let back = back.filter(|back| back.starts_with('/') && !back[1..].starts_with(['/', '\\']));
    ([(SET_COOKIE, cookie)], see_other(back.unwrap_or("/"))).into_response()
}

fn came_from(headers: &HeaderMap) -> Option<Uri> {
    Uri::try_from(headers.get(REFERER)?.as_bytes()).ok()
}

fn see_other(address: &str) -> Response {
    Redirect::to(&utf8_percent_encode(address, CONTROLS).to_string()).into_response()
}

/// Where to send a browser that may not see the page it asked for.
fn turned_away(browser: &Browser, uri: &Uri) -> Option<Response> {
    match &browser.scope {
        _ if page::is_public(uri.path()) => None,
        None => Some(see_other(&page::sign_in_href(uri.path_and_query().map_or("", |here| here.as_str())))),
        Some(scope) if page::is_admin_page(uri.path()) && !scope.is_admin() => {
            Some(Problem(ErrorCode::Forbidden.because(common::admins_only())).into_response())
        }
        Some(_) => browser.signed_in().err().map(|outside| Problem(outside).into_response()),
    }
}

/// Where to send a browser that is asked to sign in on its way somewhere, and has done so since, as in another tab.
/// A refusal of single sign-on is still shown.
fn waved_through(browser: &Browser, uri: &Uri) -> Option<Response> {
    let parameter = |name| field(uri.query()?.as_bytes(), name).filter(|value| !value.is_empty());
    let is_sign_in = matches!(uri.path(), "/app/login" | "/app/login/code");
    if !is_sign_in || browser.scope.is_none() || parameter("sso").is_some() {
        return None;
    }
    Some(see_other(safe_next(&parameter("next")?)))
}

async fn open(browser: Browser, request: Parts) -> Answer<Response> {
    if let Some(address) = browser.address_if_moved(&request.uri).await? {
        return Ok(see_other(&address));
    }
    if let Some(elsewhere) = turned_away(&browser, &request.uri).or_else(|| waved_through(&browser, &request.uri)) {
        return Ok(elsewhere);
    }
    browser.note_workspace(&request.uri);
    render(&browser, request, None).await
}

type Posted = Answer<Form>;

fn read(posted: Posted) -> Result<Bytes> {
    let Form(body) = posted?;
    Ok(body)
}

/// A form sent without JavaScript: runs the server function that it names, then answers with its page.
async fn submit(browser: Browser, request: Parts, body: Posted) -> Answer<Response> {
    let body = read(body);
    let form = body.as_deref().unwrap_or_default();
    let runs_once = runs_once(request.uri.path(), form);
    let browser = if runs_once { once::rejoin(browser, form).await? } else { browser };
    same_account(&browser, form)?;
    if let Some(elsewhere) = turned_away(&browser, &request.uri) {
        return Ok(elsewhere);
    }
    let body = body?;
    let mut fields: Vec<(String, String)> = url::form_urlencoded::parse(&body).into_owned().collect();
    fields.retain(|(name, _)| !name.contains("password") && name != TOKEN_FIELD);
    let [action, key] = [ACTION_FIELD, KEY_FIELD].map(|name| field(&body, name).unwrap_or_default());
    let work = run(action.clone(), request.clone(), body.clone());
    let ran = if runs_once {
        once::run(browser.clone(), &body, work).await
    } else {
        work.await.map(|answer| (browser.clone(), answer))
    };
    let (browser, result) = match ran {
        Ok((afterwards, answer)) => (afterwards, Ok(answer)),
        Err(error) => (browser, Err(as_shown(error))),
    };
    answer(&browser, request, Outcome { action, key, fields, result }).await
}

/// Forms are remembered by account. Of the public pages, only the second step of signing in knows one.
fn runs_once(path: &str, form: &[u8]) -> bool {
    field(form, TOKEN_FIELD).is_some() && (!page::is_public(path) || path == "/app/login/code")
}

/// Follows a form's outcome to another page, or shows it on the page that `request` names.
pub async fn answer(browser: &Browser, mut request: Parts, outcome: Outcome) -> Answer<Response> {
    if let Some(address) = outcome.done().and_then(|done| done.go_to) {
        return Ok(see_other(&address));
    }
    let error = outcome.result.clone().err();
    // The outcome may hold what is shown only once, so it is rendered even if the account cannot be read again.
    let browser = browser.afterwards().await.unwrap_or_else(|_| browser.clone());
    request.extensions.insert(browser.clone());
    let response = render(&browser, request, Some(outcome)).await?;
    Ok(match error {
        Some(error) => refused(response, &error),
        None => response,
    })
}

async fn function(browser: Browser, request: Parts, body: Posted) -> Answer<Response> {
    let path = function_at(request.uri.path()).unwrap_or_default().to_owned();
    let body = read(body)?;
    same_account(&browser, &body)?;
    let json = run(path, request, body).await?;
    Ok(([(CONTENT_TYPE, "application/json")], json).into_response())
}

/// Runs the server function at `path`, and gives its answer as JSON.
async fn run(path: String, mut request: Parts, body: Bytes) -> Result<String> {
    if !leptos::server_fn::axum::server_fn_paths().any(|(known, _)| known == path) {
        return Err(Error::not_found());
    }
    request.uri = path.parse().map_err(internal)?;
    // Leptos would answer a browser's form with a redirect of its own.
    request.headers.remove(ACCEPT);
    let response = leptos_axum::handle_server_fns(Request::from_parts(request, body.into())).await.into_response();
    let succeeded = response.status().is_success();
    let json = to_bytes(response.into_body(), usize::MAX).await.map_err(internal)?;
    if !succeeded {
        return Err(serde_json::from_slice(&json).map_err(internal)?);
    }
    String::from_utf8(json.into()).map_err(internal)
}
