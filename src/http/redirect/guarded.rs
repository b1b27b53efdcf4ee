//! Links with a password or a click limit: their forms, and letting each visitor through once.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::body::{Body, to_bytes};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use duan_core::redirects::Admission;
use duan_edge::client::network;
use duan_edge::{CachedLink, Conditions, DeadEnd, Decision, Redirect, Visit, ended};
use duan_model::postgres::internal;
use duan_model::{ErrorCode, Result};
use tokio::sync::oneshot;
use uuid::Uuid;

use super::members::MemberVisit;
use super::{Redirector, Sent};
use crate::http::problem::Problem;
use crate::http::visitor::Page;

const FORM_BYTES: usize = 8192;

/// What the password page or the Continue page posts.
#[derive(Default)]
pub struct GateForm {
    password: String,
    /// Names the page whose button was pressed.
    pub press: Option<Uuid>,
    /// Set once the waiting is over. From then on a hang-up must not come between taking a click and recording it.
    taking_click: Arc<AtomicBool>,
}

impl GateForm {
    /// A form that cannot be read has no password, which is a wrong one.
    async fn read(body: Body) -> Self {
        let form = to_bytes(body, FORM_BYTES).await.unwrap_or_default();
        let field = |wanted: &str| url::form_urlencoded::parse(&form).find(|(name, _)| name == wanted);
        Self {
            password: field("password").map(|(_, password)| password.into_owned()).unwrap_or_default(),
            press: field("press").and_then(|(_, press)| press.parse().ok()),
            taking_click: Arc::default(),
        }
    }
}

impl Redirector {
    pub(super) async fn respond_to_form(
        self: Arc<Self>,
        peer: IpAddr,
        request: Parts,
        body: Body,
        member: Option<MemberVisit>,
    ) -> Response {
        let form = GateForm::read(body).await;
        let taking_click = form.taking_click.clone();
        let (mut answer, answered) = oneshot::channel();
        // A task, because at a second click the browser hangs up on the first.
        tokio::spawn(async move {
            let mut response = std::pin::pin!(self.respond_to(peer, request, Some(form), member));
            tokio::select! {
                response = &mut response => drop(answer.send(response)),
                () = answer.closed() => if taking_click.load(Ordering::Relaxed) {
                    response.await;
                },
            }
        });
        answered.await.map_err(|cause| Problem(internal(cause))).into_response()
    }

    /// Follows `redirect` if the visitor meets its conditions.
    pub(super) async fn admit(
        &self,
        link: &CachedLink<'_>,
        conditions: Conditions<'_>,
        redirect: Redirect<'_>,
        visit: &Visit<'_>,
        form: Option<GateForm>,
    ) -> Result<Sent> {
        let GateForm { password, press, taking_click } = form.unwrap_or_default();
        if let Some(hash) = conditions.password_hash {
            match self.gate.guesses.check(link.link_id, network(visit.address), &password, hash).await {
                Err(error) if error.code == ErrorCode::Unavailable => return Err(error),
                Err(error) => return Ok(Sent::Page(Page::Password { error: Some(error.at("password")) })),
                Ok(()) => {}
            }
        }
        let admission = if conditions.takes_limited_click {
            self.gate.admit_limited(link.link_id, press, || taking_click.store(true, Ordering::Relaxed)).await?
        } else {
            self.gate.admit(link.link_id, press)
        };
        Ok(match admission {
            Admission::First => self.follow(redirect),
            Admission::Repeated => self.follow(Redirect { click: None, ..redirect }),
            Admission::UsedUp => match ended(link) {
                Decision::Elsewhere(url) => Sent::Elsewhere(url),
                _ => Sent::Page(Page::DeadEnd(DeadEnd::Gone)),
            },
        })
    }
}
