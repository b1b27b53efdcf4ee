//! What a visitor gets. This is the only place that says so, and it does nothing but say so: the caller looks the code
//! up before, and checks a password, records the click and answers afterwards.

#[cfg(test)]
mod tests;

use std::borrow::Cow;

use duan_model::link::{PreviewCard, Status, USUAL_REDIRECT};

use crate::forward::forward;
use crate::journal::Click;
use crate::route::{append_query, choose};
use crate::visitor::{Visitor, unfurls};
use crate::{CachedLink, Edge, Visit, Wish};

#[derive(Debug, PartialEq)]
pub enum Decision<'a> {
    Redirect(Redirect<'a>),
    /// The same, once the visitor has met the conditions. If no click is left, the answer is [`ended`].
    RedirectIf(Conditions<'a>, Redirect<'a>),
    /// An address for visitors whom the link itself has nothing for. Not a click.
    Elsewhere(String),
    DeadEnd(DeadEnd),
    AskToSignIn,
    AskForPassword,
    /// A robot or a prefetch must not use up a limited click.
    AskToContinue,
    /// There are no `destinations` where they are hidden. Those of an expired link are its fallback.
    Preview {
        destinations: Vec<&'a str>,
        status: Status,
        card: Option<&'a PreviewCard>,
    },
    /// For the robot of a chat or social app, whose visit is recorded as any robot's is.
    Card(&'a PreviewCard, Option<Click>),
    QrCode,
}

#[derive(Debug, PartialEq)]
pub struct Redirect<'a> {
    pub url: Cow<'a, str>,
    pub status: u16,
    /// To be recorded before the answer leaves. A `HEAD` or a prefetch has none.
    pub click: Option<Click>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conditions<'a> {
    pub password_hash: Option<&'a str>,
    pub takes_limited_click: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DeadEnd {
    Unknown,
    Scheduled,
    Gone,
    Blocked,
}

/// `link` is what answers at the visit's code. `draw` picks a number below the one that it is given, for a split.
pub fn decide<'a>(
    edge: &Edge,
    link: Option<&'a CachedLink<'_>>,
    visit: &Visit<'_>,
    visitor: &Visitor,
    draw: impl FnOnce(u64) -> u64,
) -> Decision<'a> {
    let link = match link {
        None if visit.code == "app" => return Decision::Elsewhere("/app/links".to_owned()),
        None => return not_found(edge, visit, DeadEnd::Unknown),
        Some(link) if link.is_deleted() => return Decision::DeadEnd(DeadEnd::Gone),
        Some(link) => link,
    };
    match (visit.wish, status(edge, link, visit)) {
        (Wish::Preview, status) => preview(link, status),
        (_, Status::Blocked) => Decision::DeadEnd(DeadEnd::Blocked),
        // The image holds only the short URL, so a link that is guarded or has not started has one too.
        (Wish::QrCode, _) => Decision::QrCode,
        (Wish::Follow, Status::Disabled) => Decision::DeadEnd(DeadEnd::Gone),
        (Wish::Follow, Status::Scheduled) => not_found(edge, visit, DeadEnd::Scheduled),
        // Its fallback is for members too.
        (Wish::Follow, _) if link.options().members_only && !visit.is_member => Decision::AskToSignIn,
        (Wish::Follow, Status::Expired) if !may_have_taken_last_click(link, visit) => ended(link),
        (Wish::Follow, Status::Active | Status::Expired) => follow(link, visit, visitor, draw),
    }
}

/// The answer of a link that has expired or is used up.
pub fn ended(link: &CachedLink<'_>) -> Decision<'static> {
    match &link.options().fallback_url {
        Some(url) => Decision::Elsewhere(url.clone()),
        None => Decision::DeadEnd(DeadEnd::Gone),
    }
}

/// `url` with what the link passes on of the visit. None if it cannot take that.
fn onward<'a>(link: &CachedLink<'_>, url: &'a str, visit: &Visit<'_>) -> Option<Cow<'a, str>> {
    let options = link.options();
    let url: Cow<'_, str> = if options.forward_path { forward(url, visit.rest)?.into() } else { url.into() };
    Some(if options.forward_query { append_query(&url, visit.query).into() } else { url })
}

/// A path or a query that is passed on can make a blocked URL out of an allowed one.
fn status(edge: &Edge, link: &CachedLink<'_>, visit: &Visit<'_>) -> Status {
    let options = link.options();
    let passes_on = options.forward_path || (options.forward_query && !visit.query.is_empty());
    let is_blocked = |url| onward(link, url, visit).is_some_and(|url| edge.policy.blocks_url(&url));
    if passes_on && visit.wish != Wish::QrCode && link.urls().any(is_blocked) {
        return Status::Blocked;
    }
    link.status(&edge.policy, visit.at)
}

/// The domain's address for unknown codes, if it has one.
fn not_found(edge: &Edge, visit: &Visit<'_>, otherwise: DeadEnd) -> Decision<'static> {
    edge.not_found_url(visit.domain_id).map_or(Decision::DeadEnd(otherwise), Decision::Elsewhere)
}

fn preview<'a>(link: &'a CachedLink<'_>, status: Status) -> Decision<'a> {
    let options = link.options();
    let (destinations, card) = match status {
        Status::Active if !link.is_guarded() => (link.destinations().collect(), options.preview.as_ref()),
        // Anyone is sent there, with no password.
        Status::Expired if !options.members_only => (Vec::from_iter(options.fallback_url.as_deref()), None),
        _ => (Vec::new(), None),
    };
    Decision::Preview { destinations, status, card }
}

/// Whether a link that has ended did so only by running out of clicks, perhaps at this visitor's first press.
fn may_have_taken_last_click(link: &CachedLink<'_>, visit: &Visit<'_>) -> bool {
    let has_started = link.options().starts_at.is_none_or(|start| start.timestamp() <= visit.at.into());
    visit.names_press && has_started && visit.at < link.expires_at
}

fn follow<'a>(
    link: &'a CachedLink<'_>,
    visit: &Visit<'_>,
    visitor: &Visitor,
    draw: impl FnOnce(u64) -> u64,
) -> Decision<'a> {
    let options = link.options();
    let conditions = Conditions {
        password_hash: options.password_hash.as_deref(),
        takes_limited_click: options.max_clicks.is_some(),
    };
    if !visit.posts_form && conditions.password_hash.is_some() {
        return Decision::AskForPassword;
    }
    if !visit.posts_form && conditions.takes_limited_click && (visitor.bot || !visit.counts) {
        return Decision::AskToContinue;
    }
    let (url, target) = choose(link, visitor, visit.accept_language, draw);
    let Some(url) = onward(link, url, visit) else { return Decision::DeadEnd(DeadEnd::Unknown) };
    let click = visit.counts.then_some(Click { link_id: link.link_id, at: visit.at, target, visitor: *visitor });
    let redirect = Redirect { url, status: options.redirect_status.unwrap_or(USUAL_REDIRECT), click };
    match &options.preview {
        _ if link.is_guarded() => Decision::RedirectIf(conditions, redirect),
        Some(card) if visitor.bot && unfurls(visit.headers.user_agent) => Decision::Card(card, redirect.click),
        _ => Decision::Redirect(redirect),
    }
}
