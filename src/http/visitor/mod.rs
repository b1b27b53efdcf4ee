//! The pages that visitors of a short link may see in place of a redirect, and the page for a refused request.
//! They are plain HTML with no script, put together by hand: a flood of unknown codes renders one for each.

mod card;

use std::fmt::{self, Display};

use axum::http::StatusCode;
use axum::http::header::REFRESH;
use axum::response::{Html, IntoResponse, Response};
use duan_edge::{DeadEnd, Edge};
use duan_model::link::Status;
use duan_model::page::{encoded, language_href, language_name};
use duan_model::text::{layout, visitor as text};
use duan_model::{DomainId, Error, ErrorCode, Lang, Text};
use uuid::Uuid;

pub use card::ShownCard;

use super::problem::refused;
use super::redirect::search;
use super::trace::as_shown;
use super::{assets, security};
use crate::ui::components::{Glyph, LOGO, bare, status_name};

pub enum Page {
    /// 404, 410 or 403
    DeadEnd(DeadEnd),
    /// 404, with the offer to make a link of this code.
    Free { domain_id: DomainId, code: String },
    /// 403
    NoMember,
    /// 200, and the browser goes on to this address by itself.
    Onward(String),
    /// 200, for a robot.
    Card(Box<ShownCard>),
    /// 503, with `Retry-After`
    Unavailable,
    /// 200, or after a failed try the error's status. The form posts `password` and `press` to the page's own address.
    Password { error: Option<Error> },
    /// 200. The form posts `press` to the page's own address.
    Continue,
    /// 200. There are no `destinations` where they are hidden. Those of an expired link are its fallback.
    Preview {
        short_url: String,
        destinations: Vec<String>,
        status: Status,
        qr_svg: Option<String>,
        card: Option<Box<ShownCard>>,
    },
}

/// The whole response: status, headers (`Cache-Control: no-store`, a CSP without `form-action`) and HTML.
pub fn render(edge: &Edge, lang: Lang, page: Page) -> Response {
    let renderer = Renderer { edge, lang };
    match page {
        Page::DeadEnd(dead_end) => renderer.dead_end(dead_end),
        Page::Free { domain_id, code } => renderer.offer(domain_id, &code),
        Page::NoMember => refusal(edge, lang, &ErrorCode::Forbidden.because(text::members_only())),
        Page::Onward(address) => {
            let button = format!(
                r#"<a class="button primary wide" href="{}">{}</a>"#,
                Escaped(&address),
                renderer.say(&text::go_on())
            );
            let page = renderer.page(Glyph::Check, &text::signed_in(), &text::signed_in_lead(), &button);
            ([(REFRESH, format!("0; url={address}"))], page).into_response()
        }
        Page::Card(card) => security::protect(Html(card.document()).into_response()),
        Page::Unavailable => refusal(edge, lang, &Error::unavailable()),
        Page::Password { error: None } => renderer.password(None),
        Page::Password { error: Some(error) } => refused(renderer.password(Some(&error.detail)), &error),
        Page::Continue => {
            let form = format!(r#"<form method="post" class="stack">{}</form>"#, renderer.continue_button());
            renderer.page(Glyph::Link, &text::limited(), &text::limited_lead(), &form)
        }
        Page::Preview { short_url, destinations, status, qr_svg, card } => {
            renderer.preview(&short_url, &destinations, status, qr_svg.as_deref(), card.as_deref())
        }
    }
}

/// The page for a request that could not be served at all.
pub fn refusal(edge: &Edge, lang: Lang, error: &Error) -> Response {
    let renderer = Renderer { edge, lang };
    let (glyph, title, href, label) = match error.code {
        ErrorCode::Unavailable => (Glyph::Clock, text::unavailable(), "", layout::try_again()),
        ErrorCode::NotFound => (Glyph::Search, layout::not_found(), "/", layout::go_home()),
        ErrorCode::Forbidden | ErrorCode::Unauthorized => (Glyph::Lock, layout::not_allowed(), "/", layout::go_home()),
        _ => (Glyph::Warning, text::failed(), "/", layout::go_home()),
    };
    let button = format!(r#"<a class="button wide" href="{href}">{}</a>"#, renderer.say(&label));
    refused(renderer.page(glyph, &title, &as_shown(error.clone()).detail, &button), error)
}

/// Text as it may stand in an element or a quoted attribute.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&quick_xml::escape::escape(self.0))
    }
}

#[derive(Clone, Copy)]
struct Renderer<'a> {
    edge: &'a Edge,
    lang: Lang,
}

impl Renderer<'_> {
    fn say(self, text: &Text) -> Escaped<'_> {
        Escaped(text.get(self.lang))
    }

    /// A double click sends the same `press` twice, which tells it from two visitors.
    fn continue_button(self) -> String {
        format!(
            r#"<input type="hidden" name="press" value="{}"><button class="button primary">{}</button>"#,
            Uuid::new_v4(),
            self.say(&text::go_on())
        )
    }

    fn dead_end(self, dead_end: DeadEnd) -> Response {
        let (status, glyph, title, lead) = match dead_end {
            DeadEnd::Unknown => (StatusCode::NOT_FOUND, Glyph::Search, text::unknown(), text::unknown_lead()),
            DeadEnd::Scheduled => (StatusCode::NOT_FOUND, Glyph::Clock, text::scheduled(), text::scheduled_lead()),
            DeadEnd::Gone => (StatusCode::GONE, Glyph::Clock, text::gone(), text::gone_lead()),
            DeadEnd::Blocked => (StatusCode::FORBIDDEN, Glyph::Ban, text::blocked(), text::blocked_lead()),
        };
        (status, self.page(glyph, &title, &lead, "")).into_response()
    }

    /// Only the base URL knows who the visitor is, so everyone gets the offer.
    fn offer(self, domain_id: DomainId, code: &str) -> Response {
        let (base_url, code) = (self.edge.domains.short_url(DomainId::DEFAULT, ""), encoded(code));
        let domain = self.edge.domains.added_host(domain_id).map(|host| format!("&amp;domain={host}"));
        let buttons = format!(
            r#"<div class="stack tight"><a class="button wide" href="{base_url}app/?alias={code}{}" rel="nofollow">{}</a>
<a class="button quiet wide" href="{base_url}app/?q={code}" rel="nofollow">{}</a></div>"#,
            domain.unwrap_or_default(),
            self.say(&text::make_it()),
            self.say(&text::search_for_it()),
        );
        (StatusCode::NOT_FOUND, self.page(Glyph::Search, &text::unknown(), &text::unknown_lead(), &buttons))
            .into_response()
    }

    fn password(self, error: Option<&Text>) -> Response {
        let invalid = if error.is_some() { r#" aria-invalid="true" aria-describedby="error""# } else { "" };
        let error =
            error.map(|error| format!(r#"<p class="field-error" id="error" role="alert">{}</p>"#, self.say(error)));
        let form = format!(
            r#"<form method="post" class="stack"><div class="field"><label for="password">{}</label>
<input id="password" name="password" type="password" autocomplete="off" required autofocus{invalid}>{}</div>{}</form>"#,
            self.say(&text::password()),
            error.unwrap_or_default(),
            self.continue_button(),
        );
        self.page(Glyph::Lock, &text::protected(), &text::protected_lead(), &form)
    }

    fn preview(
        self,
        short_url: &str,
        destinations: &[String],
        status: Status,
        qr_svg: Option<&str>,
        card: Option<&ShownCard>,
    ) -> Response {
        let lead = match (destinations, status) {
            ([], Status::Active) => text::hidden(bare(short_url)),
            ([], _) => text::not_active(bare(short_url), status_name(status)),
            (_, Status::Expired) => text::leads_to_fallback(bare(short_url)),
            ([_], _) => text::leads_to(bare(short_url)),
            _ => text::leads_to_one_of(bare(short_url)),
        };
        // Shown as stored, so that a look-alike host appears as its punycode.
        let leads_to =
            fmt::from_fn(|f| destinations.iter().try_for_each(|url| write!(f, "<pre>{}</pre>", Escaped(url))));
        let follow = (status == Status::Active || !destinations.is_empty()).then(|| {
            format!(r#"<a class="button primary wide" href="{}">{}</a>"#, Escaped(short_url), self.say(&text::go_on()))
        });
        let qr_code = qr_svg.map(|svg| {
            format!(r#"<div class="preview-qr" role="img" aria-label="{}">{svg}</div>"#, self.say(&text::qr_code()))
        });
        let card =
            card.map(|card| format!(r#"<p class="muted">{}</p>{}"#, self.say(&text::card_lead()), card.sketch()));
        let content = format!(
            r#"<div class="stack">{leads_to}{}{}{}
<a class="button quiet wide" href="/app/report?short_url={}">{}</a></div>"#,
            card.unwrap_or_default(),
            qr_code.unwrap_or_default(),
            follow.unwrap_or_default(),
            encoded(short_url),
            self.say(&text::report()),
        );
        self.page(Glyph::Link, &text::preview(), &lead, &content)
    }

    /// `content` is HTML.
    fn page(self, glyph: Glyph, title: &Text, lead: &Text, content: &str) -> Response {
        let site = self.edge.site();
        let footer = fmt::from_fn(|f| {
            for link in &site.footer {
                write!(f, r#"<a href="{}">{}</a>"#, Escaped(&link.url), Escaped(&link.label))?;
            }
            Ok(())
        });
        let languages = fmt::from_fn(|f| {
            for lang in Lang::ALL {
                let current = if lang == self.lang { r#" aria-current="true""# } else { "" };
                let (href, tag, name) = (language_href(lang), lang.tag(), language_name(lang));
                write!(f, r#"<a href="{href}" rel="nofollow" lang="{tag}"{current}>{name}</a>"#)?;
            }
            Ok(())
        });
        let html = format!(
            r#"<!DOCTYPE html><html lang="{lang}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="robots" content="noindex">
<title>{title} · {name}</title><link rel="stylesheet" href="{css}"><link rel="icon" href="{icon}">
<link rel="search" type="{search_type}" href="{search}" title="{name}"></head>
<body><div class="frame plain"><header class="masthead"><a class="brand" href="/">
<svg class="logo" viewBox="0 0 32 32" aria-hidden="true"><path d="{LOGO}"/></svg><span>{name}</span></a></header>
<main><div class="page"><div class="empty"><span class="emblem">
<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{glyph}"/></svg></span>
<h1>{title}</h1><p class="muted">{lead}</p></div>{content}</div></main>
<footer class="footer"><div>{footer}<a href="/app/report">{report}</a></div>
<nav aria-label="{language}">{languages}</nav></footer></div></body></html>"#,
            lang = self.lang.tag(),
            title = self.say(title),
            lead = self.say(lead),
            name = Escaped(&site.name),
            css = assets::url("duan.css"),
            icon = assets::url("favicon.svg"),
            search_type = search::MEDIA_TYPE,
            search = search::DESCRIPTION,
            glyph = glyph.path(),
            report = self.say(&layout::report_a_link()),
            language = self.say(&layout::language()),
        );
        security::protect(Html(html).into_response())
    }
}
