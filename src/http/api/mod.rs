//! The REST API: its routes, its keys, and the OpenAPI document generated from them.
//!
//! A handler's `#[utoipa::path]` gives its full path and its successes. The key and the problem documents are added to
//! every operation here; one that needs no key says `security(())`.

mod domains;
mod imports;
mod links;
mod logo;
mod mcp;
mod moderation;
mod new_links;
mod replace;
mod shares;
mod stats;
mod trash;
mod webhooks;
mod workspaces;

use axum::Router;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Redirect, Response};
use axum::routing::{any, get, post};
use duan_core::accounts;
use duan_core::scope::Scope;
use duan_model::text::common;
use duan_model::text::workspaces::bad_header;
use duan_model::{Error, ErrorCode, Result};
use serde::Serialize;
use tower_http::cors::CorsLayer;
use utoipa::openapi::path::{ParameterBuilder, ParameterIn};
use utoipa::openapi::security::{ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa::{OpenApi, PartialSchema, ToSchema};
use utoipa_axum::router::OpenApiRouter;
use utoipa_swagger_ui::SwaggerUi;

use super::admission::admit;
use super::problem::{self, Answer, Problem, ProblemDocument};
use crate::App;

const DOCUMENT: &str = "/api/openapi.json";
const WORKSPACE_HEADER: &str = "X-Workspace";

#[derive(OpenApi)]
#[openapi(info(title = "duan"), components(schemas(ProblemDocument)), security(("bearer" = []), ("header" = [])))]
struct Document;

pub fn routes(app: &App) -> Router<App> {
    let (routes, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .merge(new_links::routes())
        .merge(links::routes())
        .merge(replace::routes())
        .merge(trash::routes())
        .merge(logo::routes())
        .merge(workspaces::routes())
        .merge(domains::routes())
        .merge(moderation::routes())
        .merge(stats::routes())
        .merge(shares::routes())
        .merge(imports::routes())
        .merge(webhooks::routes())
        .split_for_parts();
    describe_keys_and_problems(&mut document);
    let swagger = utoipa_swagger_ui::Config::from(DOCUMENT).validator_url("none");
    routes
        .route("/api/mcp", post(mcp::serve))
        .method_not_allowed_fallback(async || {
            Problem(ErrorCode::MethodNotAllowed.because(common::method_not_allowed()))
        })
        .route("/api/{*rest}", any(async || Problem(Error::not_found())))
        .layer(from_fn_with_state(app.clone(), unless_away))
        // No cookie counts here, so a page on any site may call with a key of its own.
        .layer(CorsLayer::permissive())
        .merge(SwaggerUi::new("/api/docs").url(DOCUMENT, document).config(swagger))
        .route("/swagger-ui.html", get(async || Redirect::temporary("/api/docs/")))
}

fn describe_keys_and_problems(document: &mut utoipa::openapi::OpenApi) {
    let components = document.components.get_or_insert_default();
    components.add_security_scheme("bearer", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    components.add_security_scheme("header", SecurityScheme::ApiKey(ApiKey::Header(ApiKeyValue::new("X-Api-Key"))));
    let problem = |description: &str| {
        let content = Content::new(Some(Ref::from_schema_name("Problem")));
        ResponseBuilder::new().description(description).content(problem::MEDIA_TYPE, content).build().into()
    };
    let workspace = ParameterBuilder::new().name(WORKSPACE_HEADER).parameter_in(ParameterIn::Header);
    let workspace = workspace.description(Some("The workspace to act in; the key's own when left out"));
    let workspace = workspace.schema(Some(i64::schema())).build();
    for (address, path) in &mut document.paths.paths {
        let names_its_subject =
            ["{id}", "/admin/", "/workspaces", "/reports"].iter().any(|part| address.contains(part));
        for operation in
            [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete].into_iter().flatten()
        {
            if !names_its_subject {
                operation.parameters.get_or_insert_default().push(workspace.clone().into());
            }
            operation.responses.responses.insert("4XX".into(), problem("Refused; `code` and `detail` say why"));
            operation.responses.responses.insert("503".into(), problem("The database is away"));
        }
    }
}

async fn unless_away(State(app): State<App>, request: Request, next: Next) -> Answer<Response> {
    Ok(app.db.guard(async { Ok(next.run(request).await) }).await?)
}

/// The API key in a request's headers.
pub fn key(headers: &HeaderMap) -> Option<&str> {
    let bearer = || {
        let (scheme, key) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then_some(key)
    };
    bearer().or_else(|| headers.get("x-api-key")?.to_str().ok()).map(str::trim)
}

/// The account whose API key came with the request.
pub struct Keyed(pub Scope);

impl FromRequestParts<App> for Keyed {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Answer<Self> {
        let key = key(&parts.headers).ok_or_else(|| ErrorCode::Unauthorized.because(common::key_needed()))?;
        Ok(Self(authenticate(app, key, &parts.headers).await?))
    }
}

/// For every API: the key's scope, in the workspace that the request names, once it is the request's turn.
pub async fn authenticate(app: &App, key: &str, headers: &HeaderMap) -> Result<Scope> {
    let scope = admit(&app.turns, accounts::by_key(&app.accounts, key).await?).await?;
    let Some(named) = headers.get(WORKSPACE_HEADER) else { return Ok(scope) };
    let id = named.to_str().ok().and_then(|id| id.parse().ok());
    let id = id.ok_or_else(|| Error::invalid(WORKSPACE_HEADER, bad_header()))?;
    duan_core::workspaces::enter(&app.db, &scope, Some(id)).await
}

/// A list that is never long enough to need pages.
#[derive(Serialize, ToSchema)]
struct Items<T> {
    items: Vec<T>,
}
