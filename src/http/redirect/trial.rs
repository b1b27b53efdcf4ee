//! Lets a member follow a link as a visitor would, without a click.

use std::sync::Arc;

use axum::http::request::Parts;
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use duan_core::links;
use duan_edge::{Decision, Visit, decide};
use duan_model::LinkId;
use duan_model::link::Link;

use super::Redirector;
use crate::App;
use crate::http::client::Peer;
use crate::http::problem::{Answer, Path};
use crate::http::session::SignedIn;

pub fn routes() -> Router<App> {
    Router::new().route("/app/links/{id}/try", get(try_link))
}

/// Rules, the split, dates and blocks decide as ever. A password is not asked for, since a member can read where the
/// link leads, and a click limit is not used.
async fn try_link(
    SignedIn(scope): SignedIn,
    Path(id): Path<LinkId>,
    Extension(redirector): Extension<Arc<Redirector>>,
    Extension(Peer(peer)): Extension<Peer>,
    request: Parts,
) -> Answer<Response> {
    let edge = &redirector.app.edge;
    let Link { code, domain, .. } = links::get(&redirector.app.links, &scope, id).await?;
    let domain_id = edge.domains.named(&domain.unwrap_or_default())?;
    let link = redirector.look_up(domain_id, &code).await?;
    let as_sent = redirector.visit(peer, &request, ("/", ""));
    let visit = Visit { code: code.into(), domain_id, counts: false, posts_form: true, is_member: true, ..as_sent };
    let visitor = redirector.classifier.visitor(&visit);
    let decision = match decide(edge, link.as_ref(), &visit, &visitor, |total| rand::random_range(0..total)) {
        Decision::RedirectIf(_, redirect) => Decision::Redirect(redirect),
        other => other,
    };
    let sent = redirector.carry_out(decision, link.as_ref(), &visit, None).await?;
    Ok(redirector.response(sent, &request))
}
