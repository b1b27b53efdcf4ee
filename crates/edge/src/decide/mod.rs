//! What a visitor gets. This is the only place that says so, and it does nothing but say so: the caller looks the code
//! up before, and checks a password, records the click and answers afterwards.

#[cfg(test)]
mod tests;

use std::borrow::Cow;

use duan_model::link::Status;

use crate::journal::Click;
use crate::route::{append_query, choose};
use crate::visitor::Visitor;
use crate::{CachedLink, Edge, Visit, Wish};

#[derive(Debug, PartialEq)]
pub enum Decision<'a> {
    Redirect(Redirect<'a>),
    /// The same, once the visitor has met the conditions. If no click is left, the answer is [`ended`].
    RedirectIf(Conditions<'a>, Redirect<'a>),
    /// An address for visitors whom the link itself has nothing for. Not a click.
    Elsewhere(String),
    DeadEnd(DeadEnd),
    AskForPassword,
    /// A robot or a prefetch must not use up a limited click.
    AskToContinue,
    /// There are no `destinations` where they are hidden. Those of an expired link are its fallback.
    Preview {
        destinations: Vec<&'a str>,
        status: Status,
    },
    QrCode,
}

#[derive(Debug, PartialEq)]
pub struct Redirect<'a> {
    pub url: Cow<'a, str>,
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

/// A query that is passed on can make a blocked URL out of an allowed one.
fn status(edge: &Edge, link: &CachedLink<'_>, visit: &Visit<'_>) -> Status {
    let passes_query_on = link.options().forward_query && !visit.query.is_empty() && visit.wish != Wish::QrCode;
    if passes_query_on && link.urls().any(|url| edge.policy.blocks_url(&append_query(url, visit.query))) {
        return Status::Blocked;
    }
    link.status(&edge.policy, visit.at)
}

/// The domain's address for unknown codes, if it has one.
fn not_found(edge: &Edge, visit: &Visit<'_>, otherwise: DeadEnd) -> Decision<'static> {
    edge.not_found_url(visit.domain_id).map_or(Decision::DeadEnd(otherwise), Decision::Elsewhere)
}

fn preview<'a>(link: &'a CachedLink<'_>, status: Status) -> Decision<'a> {
    let destinations = match status {
        Status::Active if !link.is_guarded() => link.destinations().collect(),
        // Anyone is sent there, with no password.
        Status::Expired => Vec::from_iter(link.options().fallback_url.as_deref()),
        _ => Vec::new(),
    };
    Decision::Preview { destinations, status }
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
    let redirect = Redirect {
        url: if options.forward_query { append_query(url, visit.query).into() } else { url.into() },
        click: visit.counts.then_some(Click { link_id: link.link_id, at: visit.at, target, visitor: *visitor }),
    };
    if link.is_guarded() { Decision::RedirectIf(conditions, redirect) } else { Decision::Redirect(redirect) }
}
