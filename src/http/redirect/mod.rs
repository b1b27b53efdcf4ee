//! `GET /{code}` the long way: look the code up, have `duan_edge` decide, and carry the decision out.

mod guarded;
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
use duan_edge::path::{code_in, shorter_codes};
use duan_edge::visitor::Classifier;
use duan_edge::{CachedLink, DeadEnd, Decision, Redirect, Visit, Wish, decide};
use duan_model::link::Status;
use duan_model::{DomainId, Error, Result};
use guarded::GateForm;

use super::visitor::{self, Page};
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
    Link(String),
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
            Method::GET | Method::HEAD => self.respond_to(peer, request, None).await,
            Method::POST => Box::pin(self.clone().respond_to_form(peer, request, body)).await,
            _ => (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "GET, HEAD, POST")]).into_response(),
        }
    }

    async fn respond_to(&self, peer: IpAddr, request: Parts, form: Option<GateForm>) -> Response {
        let began = Instant::now();
        let status = if form.is_some() { StatusCode::SEE_OTHER } else { StatusCode::FOUND };
        let mut visit = self.visit(peer, &request, (request.uri.path(), request.uri.query().unwrap_or_default()));
        visit.posts_form = form.is_some();
        visit.names_press = form.as_ref().is_some_and(|form| form.press.is_some());
        let sent = self.answer(&mut visit, form).await.unwrap_or(Sent::Page(Page::Unavailable));
        self.app.metrics.answered(sent.outcome(), began);
        self.response(sent, status, &request)
    }

    fn visit<'a>(&self, peer: IpAddr, request: &'a Parts, target: (&'a str, &'a str)) -> Visit<'a> {
        let headers = request.headers.iter().map(|(name, value)| (name.as_str(), value.as_bytes()));
        let is_head = request.method == Method::HEAD;
        Visit::new(&self.app.edge.domains, self.app.config.proxies(), peer, is_head, target, headers)
    }

    fn response(&self, sent: Sent, status: StatusCode, request: &Parts) -> Response {
        match sent {
            Sent::Link(url) | Sent::Elsewhere(url) => redirect(status, url),
            Sent::Page(page) => visitor::render(&self.app.edge, client::language(&request.headers), page),
            Sent::Image(image) => *image,
        }
    }

    async fn answer(&self, visit: &mut Visit<'_>, form: Option<GateForm>) -> Result<Sent> {
        let link = match self.look_up(visit.domain_id, &visit.code).await? {
            Some(link) => Some(link),
            None => Box::pin(self.look_further(visit)).await?,
        };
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
        let link = || link.ok_or_else(Error::not_found);
        Ok(match decision {
            Decision::Redirect(redirect) => self.follow(redirect),
            Decision::RedirectIf(conditions, redirect) => {
                Box::pin(self.admit(link()?, conditions, redirect, visit, form)).await?
            }
            Decision::Elsewhere(url) => Sent::Elsewhere(url),
            Decision::DeadEnd(end) => Sent::Page(Page::DeadEnd(end)),
            Decision::AskForPassword => Sent::Page(Page::Password { error: None }),
            Decision::AskToContinue => Sent::Page(Page::Continue),
            Decision::Preview { destinations, status } => {
                Sent::Page(Box::pin(self.preview(link()?, destinations, status)).await)
            }
            Decision::QrCode => Sent::Image(Box::new(Box::pin(self.qr_code(link()?, visit.query)).await?)),
        })
    }

    fn follow(&self, Redirect { url, click }: Redirect<'_>) -> Sent {
        if let Some(click) = &click {
            self.journal.append(click);
        }
        Sent::Link(url.into())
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

    /// For a path that is no code as a whole. The longest code in it decides, even if that is blocked or retired.
    async fn look_further(&self, visit: &mut Visit<'_>) -> Result<Option<CachedLink<'static>>> {
        if let Some(path) = visit.path.strip_suffix(compat::QR_CODE_PATH) {
            visit.wish = Wish::QrCode;
            let (code, _is_preview) = code_in(if path.is_empty() { "/" } else { path });
            return self.look_up(visit.domain_id, &code).await;
        }
        for (code, is_preview) in shorter_codes(visit.path) {
            if let Some(link) = self.look_up(visit.domain_id, &code).await? {
                visit.wish = Wish::of_path(is_preview);
                return Ok(Some(link));
            }
        }
        Ok(None)
    }

    async fn qr_code(&self, link: &CachedLink<'_>, query: &str) -> Result<Response> {
        let (short_url, query) = (self.app.edge.domains.short_url(link.domain_id, link.code()), query.to_owned());
        self.app.turns.compute_for_visitor(move || compat::qr_code(&short_url, &query)).await
    }

    async fn preview(&self, link: &CachedLink<'_>, destinations: Vec<&str>, status: Status) -> Page {
        let short_url = self.app.edge.domains.short_url(link.domain_id, link.code());
        let drawn = short_url.clone();
        // Where the link leads matters more than its image, which a flood may keep from being drawn.
        let qr_svg = self.app.turns.compute_for_visitor(move || links::qr_svg(&drawn)).await.ok();
        Page::Preview { qr_svg, short_url, destinations: destinations.into_iter().map(str::to_owned).collect(), status }
    }
}

impl Sent {
    fn outcome(&self) -> RedirectOutcome {
        match self {
            Self::Link(_) => RedirectOutcome::Redirected,
            Self::Elsewhere(_) => RedirectOutcome::Fallback,
            Self::Page(Page::DeadEnd(DeadEnd::Unknown | DeadEnd::Scheduled)) => RedirectOutcome::Unknown,
            Self::Page(Page::DeadEnd(DeadEnd::Gone)) => RedirectOutcome::Gone,
            Self::Page(Page::DeadEnd(DeadEnd::Blocked)) => RedirectOutcome::Blocked,
            Self::Page(Page::Unavailable) => RedirectOutcome::Unavailable,
            Self::Page(Page::Password { .. } | Page::Continue) => RedirectOutcome::Asked,
            Self::Page(Page::Preview { .. }) | Self::Image(_) => RedirectOutcome::Previewed,
        }
    }
}

pub fn redirect(status: StatusCode, url: String) -> Response {
    (status, [(LOCATION, url)], [(CACHE_CONTROL, "no-store")]).into_response()
}
