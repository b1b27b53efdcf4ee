//! Links for members. Their visitors are sent to the base URL, the one place where a browser shows its session.

use std::sync::Arc;

use axum::extract::Request;
use axum::http::uri::PathAndQuery;
use axum::http::{Method, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Extension, Router};
use duan_core::links;
use duan_core::scope::Scope;
use duan_edge::{CachedLink, Visit};
use duan_model::account::with_next;
use duan_model::page::{MEMBERS_DOOR, encoded};
use duan_model::{DomainId, Error, Result};
use serde::Deserialize;

use super::{Redirector, Sent};
use crate::App;
use crate::http::client::Peer;
use crate::http::problem::{Answer, Query};
use crate::http::session::Browser;
use crate::http::visitor::Page;

pub fn routes() -> Router<App> {
    Router::new().route(MEMBERS_DOOR, get(enter).post(enter))
}

#[derive(Deserialize)]
struct DoorQuery {
    domain: DomainId,
    /// The short URL's path and query.
    to: String,
    /// The visitor comes from the sign-in page.
    #[serde(default)]
    returning: bool,
}

/// Someone who is signed in, and the short URL that they followed.
pub(super) struct MemberVisit {
    scope: Scope,
    pub domain_id: DomainId,
    pub short_url: Uri,
}

fn door(domain_id: DomainId, to: &str) -> String {
    format!("{MEMBERS_DOOR}?domain={domain_id}&to={}", encoded(to))
}

async fn enter(
    browser: Browser,
    Query(DoorQuery { domain, to, returning }): Query<DoorQuery>,
    Extension(redirector): Extension<Arc<Redirector>>,
    Extension(Peer(peer)): Extension<Peer>,
    request: Request,
) -> Answer<Response> {
    let (request, body) = request.into_parts();
    let here = door(domain, &to);
    let Some(scope) = browser.scope else {
        return Ok(Redirect::to(&with_next("/app/login", &format!("{here}&returning=true"))).into_response());
    };
    // Browsers hold the redirects after a form to that page's policy, which lets no form lead to another site.
    if returning {
        return Ok(redirector.response(Sent::Page(Page::Onward(here)), &request));
    }
    let target = PathAndQuery::try_from(to).ok().filter(|target| target.as_str().starts_with('/'));
    let member = Some(MemberVisit { scope, domain_id: domain, short_url: target.ok_or_else(Error::not_found)?.into() });
    Ok(if request.method == Method::POST {
        redirector.respond_to_form(peer, request, body, member).await
    } else {
        redirector.respond_to(peer, request, None, member).await
    })
}

impl Redirector {
    /// Only the database knows who is a member.
    pub(super) fn door_for(&self, visit: &Visit<'_>) -> Result<String> {
        if !self.app.db.is_reachable() {
            return Err(Error::unavailable());
        }
        let to = if visit.query.is_empty() { visit.path.to_owned() } else { format!("{}?{}", visit.path, visit.query) };
        Ok(self.app.config.base_url().origin().ascii_serialization() + &door(visit.domain_id, &to))
    }

    /// Marks the visit as a member's, or gives the refusal. That holds for any link, so that a stranger's cannot be
    /// where signing in leads.
    pub(super) async fn vouch(
        &self,
        member: &MemberVisit,
        link: Option<&CachedLink<'_>>,
        visit: &mut Visit<'_>,
    ) -> Result<Option<Sent>> {
        if visit.headers.referer.starts_with(self.app.config.base_url().as_str().as_bytes()) {
            visit.headers.referer = &[];
        }
        let Some(link) = link.filter(|link| !link.is_deleted()) else { return Ok(None) };
        visit.is_member = links::is_member_for(&self.app.db, &member.scope, link.link_id).await?;
        Ok((!visit.is_member).then_some(Sent::Page(Page::NoMember)))
    }
}
