//! `GET /{code}` the long way: look the code up, have `duan_edge` decide, and carry the decision out.

mod guarded;
pub mod members;
pub mod search;
pub mod trial;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::extract::Request;
use axum::http::header::{ALLOW, CACHE_CONTROL, LOCATION};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use duan_core::links;
use duan_core::redirects::{Gate, Misses, start_classifier};
use duan_core::tasks::Tasks;
use duan_edge::journal::Journal;
use duan_edge::lookup::{Meant, meant};
use duan_edge::visitor::Classifier;
use duan_edge::{CachedLink, DeadEnd, Decision, Redirect, Visit, decide};
use duan_model::code::Alias;
use duan_model::link::{PreviewCard, Status};
use duan_model::{DomainId, Error, Result};
use guarded::GateForm;
use members::MemberVisit;

use super::visitor::{self, Page, ShownCard};
use super::{client, compat};
use crate::App;
use crate::metrics::RedirectOutcome;

pub struct Redirector {
    app: App,
    pub classifier: Arc<Classifier>,
    pub journal: Arc<Journal>,
    misses: Misses,
    gate: Arc<Gate>,
}

/// What a visitor is sent.
enum Sent {
    Link(StatusCode, String),
    Elsewhere(String),
    Page(Page),
    Image(Box<Response>),
}

impl Redirector {
    pub async fn new(app: &App, journal: Arc<Journal>, tasks: &Tasks) -> anyhow::Result<Self> {
        let classifier = start_classifier(&app.db, &app.config, tasks).await?;
        let (misses, gate) = (Misses::start(&app.feed, tasks), Gate::start(&app.feed, tasks));
        Ok(Self { app: app.clone(), classifier, journal, misses, gate })
    }

    /// Answers any request whose path is not routed.
    pub async fn respond(self: &Arc<Self>, peer: IpAddr, request: Request) -> Response {
        let (request, body) = request.into_parts();
        match request.method {
            Method::GET | Method::HEAD => self.respond_to(peer, request, None, None).await,
            Method::POST => Box::pin(self.clone().respond_to_form(peer, request, body, None)).await,
            _ => (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "GET, HEAD, POST")]).into_response(),
        }
    }

    async fn respond_to(
        &self,
        peer: IpAddr,
        request: Parts,
        form: Option<GateForm>,
        member: Option<MemberVisit>,
    ) -> Response {
        let began = Instant::now();
        let uri = member.as_ref().map_or(&request.uri, |member| &member.short_url);
        let mut visit = self.visit(peer, &request, (uri.path(), uri.query().unwrap_or_default()));
        visit.posts_form = form.is_some();
        visit.names_press = form.as_ref().is_some_and(|form| form.press.is_some());
        let sent = self.answer(&mut visit, form, member.as_ref()).await.unwrap_or(Sent::Page(Page::Unavailable));
        self.app.metrics.answered(sent.outcome(), began);
        self.response(sent, &request)
    }

    fn visit<'a>(&self, peer: IpAddr, request: &'a Parts, target: (&'a str, &'a str)) -> Visit<'a> {
        let headers = request.headers.iter().map(|(name, value)| (name.as_str(), value.as_bytes()));
        let is_head = request.method == Method::HEAD;
        Visit::new(&self.app.edge.domains, self.app.config.proxies(), peer, is_head, target, headers)
    }

    fn response(&self, sent: Sent, request: &Parts) -> Response {
        match sent {
            // After any other status, a browser may send the form's password on.
            Sent::Link(_, url) | Sent::Elsewhere(url) if request.method == Method::POST => {
                redirect(StatusCode::SEE_OTHER, url)
            }
            Sent::Link(status, url) => redirect(status, url),
            Sent::Elsewhere(url) => redirect(StatusCode::FOUND, url),
            Sent::Page(page) => visitor::render(&self.app.edge, client::language(&request.headers), page),
            Sent::Image(image) => *image,
        }
    }

    async fn answer(
        &self,
        visit: &mut Visit<'_>,
        form: Option<GateForm>,
        member: Option<&MemberVisit>,
    ) -> Result<Sent> {
        let domain_id = member.map_or(visit.domain_id, |member| member.domain_id);
        visit.domain_id = domain_id;
        let look_up = |code: String| async move { self.look_up(domain_id, &code).await };
        let mut link = None;
        if let Some(Meant { link: found, wish, rest }) =
            meant(&self.app.edge.memory, domain_id, visit.path, look_up).await?
        {
            link = Some(found);
            visit.wish = wish;
            visit.rest = rest;
        }
        if let Some(member) = member
            && let Some(refusal) = Box::pin(self.vouch(member, link.as_ref(), visit)).await?
        {
            return Ok(refusal);
        }
        let visitor = self.classifier.visitor(visit);
        let decision = decide(&self.app.edge, link.as_ref(), visit, &visitor, |total| rand::random_range(0..total));
        self.carry_out(decision, link.as_ref(), visit, form).await
    }

    async fn carry_out(
        &self,
        decision: Decision<'_>,
        link: Option<&CachedLink<'_>>,
        visit: &Visit<'_>,
        form: Option<GateForm>,
    ) -> Result<Sent> {
        let is_free = link.is_none();
        let link = || link.ok_or_else(Error::not_found);
        Ok(match decision {
            Decision::Redirect(redirect) => self.follow(redirect),
            Decision::RedirectIf(conditions, redirect) => {
                Box::pin(self.admit(link()?, conditions, redirect, visit, form)).await?
            }
            Decision::Elsewhere(url) => Sent::Elsewhere(url),
            Decision::DeadEnd(DeadEnd::Unknown) if is_free && Alias::parse(&visit.code).is_ok() => {
                Sent::Page(Page::Free { domain_id: visit.domain_id, code: visit.code.to_string() })
            }
            Decision::AskToSignIn => Sent::Elsewhere(self.door_for(visit)?),
            Decision::Card(card, click) => {
                if let Some(click) = &click {
                    self.journal.append(click);
                }
                Sent::Page(Page::Card(self.shown_card(link()?, card)))
            }
            Decision::DeadEnd(end) => Sent::Page(Page::DeadEnd(end)),
            Decision::AskForPassword => Sent::Page(Page::Password { error: None }),
            Decision::AskToContinue => Sent::Page(Page::Continue),
            Decision::Preview { destinations, status, card } => {
                Sent::Page(Box::pin(self.preview(link()?, destinations, status, card)).await)
            }
            Decision::QrCode => Sent::Image(Box::new(Box::pin(self.qr_code(link()?, visit.query)).await?)),
        })
    }

    fn follow(&self, Redirect { url, status, click }: Redirect<'_>) -> Sent {
        if let Some(click) = &click {
            self.journal.append(click);
        }
        Sent::Link(StatusCode::from_u16(status).unwrap_or(StatusCode::FOUND), url.into())
    }

    async fn look_up(&self, domain_id: DomainId, code: &str) -> Result<Option<CachedLink<'static>>> {
        if code.is_empty() {
            return Ok(None);
        }
        if let Some(link) = self.app.edge.memory.find(domain_id, code, |link| link.owned()) {
            self.app.metrics.memory_hits.inc();
            return Ok(Some(link));
        }
        self.app.metrics.memory_misses.inc();
        self.misses.find(domain_id, code).await
    }

    async fn qr_code(&self, link: &CachedLink<'_>, query: &str) -> Result<Response> {
        let (short_url, query) = (self.app.edge.domains.short_url(link.domain_id, link.code()), query.to_owned());
        self.app.turns.compute_for_visitor(move || compat::qr_code(&short_url, &query)).await
    }

    async fn preview(
        &self,
        link: &CachedLink<'_>,
        destinations: Vec<&str>,
        status: Status,
        card: Option<&PreviewCard>,
    ) -> Page {
        let short_url = self.app.edge.domains.short_url(link.domain_id, link.code());
        let drawn = short_url.clone();
        // Where the link leads matters more than its image, which a flood may keep from being drawn.
        let qr_svg = self.app.turns.compute_for_visitor(move || links::qr_svg(&drawn)).await.ok();
        let destinations = destinations.into_iter().map(str::to_owned).collect();
        Page::Preview { qr_svg, short_url, destinations, status, card: card.map(|card| self.shown_card(link, card)) }
    }

    fn shown_card(&self, link: &CachedLink<'_>, card: &PreviewCard) -> Box<ShownCard> {
        let short_url = self.app.edge.domains.short_url(link.domain_id, link.code());
        Box::new(ShownCard::new(short_url, card.clone(), link.destinations()))
    }
}

impl Sent {
    fn outcome(&self) -> RedirectOutcome {
        match self {
            Self::Link(..) => RedirectOutcome::Redirected,
            Self::Elsewhere(_) => RedirectOutcome::Fallback,
            Self::Page(Page::DeadEnd(DeadEnd::Unknown | DeadEnd::Scheduled) | Page::Free { .. }) => {
                RedirectOutcome::Unknown
            }
            Self::Page(Page::DeadEnd(DeadEnd::Gone)) => RedirectOutcome::Gone,
            Self::Page(Page::DeadEnd(DeadEnd::Blocked)) => RedirectOutcome::Blocked,
            Self::Page(Page::Unavailable) => RedirectOutcome::Unavailable,
            Self::Page(Page::Password { .. } | Page::Continue | Page::NoMember | Page::Onward(_)) => {
                RedirectOutcome::Asked
            }
            Self::Page(Page::Preview { .. } | Page::Card(_)) | Self::Image(_) => RedirectOutcome::Previewed,
        }
    }
}

pub fn redirect(status: StatusCode, url: String) -> Response {
    (status, [(LOCATION, url)], [(CACHE_CONTROL, "no-store")]).into_response()
}
