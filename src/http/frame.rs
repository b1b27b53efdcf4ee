//! Gathers what surrounds every page for one request.

use std::time::Duration;

use axum::http::header::HOST;
use axum::http::request::Parts;
use chrono::{DateTime, Offset, Utc};
use chrono_tz::Tz;
use duan_core::moderation::reports;
use duan_core::scope::Scope;
use duan_core::system;
use duan_model::page::{Frame, Zone};
use duan_model::text::{common, dashboard};
use duan_model::{Result, Text};

use super::client::{self, UntrustedProxy};
use super::session::Browser;

pub async fn of(browser: &Browser, request: &Parts) -> Result<Frame> {
    let app = &browser.app;
    let scope = browser.scope.as_ref();
    let base_url = app.config.base_url();
    let mut frame = Frame {
        lang: client::language(&request.headers),
        me: scope.map(Scope::me),
        zone: scope.map(|scope| zone(scope.time_zone, Utc::now().timestamp())).unwrap_or_default(),
        site: (*app.edge.site()).clone(),
        base_url: base_url.origin().ascii_serialization(),
        workspaces: scope.map(|scope| scope.workspaces().to_vec()).unwrap_or_default(),
        default_lifetime: app.config.default_expiry.map(in_words),
        fetches: app.config.fetch,
        ..Frame::default()
    };
    if let Ok(scope) = browser.signed_in() {
        frame.workspace = Some(scope.current().clone());
        let open = app.edge.domains.open_to(scope.workspace());
        frame.domains = open.into_iter().map(|domain| (domain.id, domain.host)).collect();
    }
    if let Some(Ok(admin)) = scope.filter(|scope| scope.is_admin()).map(Scope::admin) {
        frame.concerns = system::concerns(&system::state(&app.db, &app.certifier, admin).await?, app.db.now());
        frame.open_reports = reports::count_open(&app.moderation).await?.unsigned_abs();
        let host = request.headers.get(HOST).and_then(|host| host.to_str().ok());
        frame.reached_at = host.map(|host| format!("{}://{host}", base_url.scheme()));
        frame.untrusted_proxy = request.extensions.get().map(|UntrustedProxy(address)| address.to_string());
    }
    Ok(frame)
}

fn in_words(lifetime: Duration) -> Text {
    match lifetime.as_secs() {
        seconds @ ..3600 => common::minutes(seconds.div_ceil(60)),
        seconds @ ..172_800 => common::hours(seconds / 3600),
        seconds => dashboard::days(seconds / 86_400),
    }
}

/// The zone's changes from 20 years before `now` to 30 years after.
fn zone(tz: Tz, now: i64) -> Zone {
    const WEEK: i64 = 7 * 86_400;
    let offset = |instant| {
        let instant = DateTime::from_timestamp(instant, 0).unwrap_or_default();
        instant.with_timezone(&tz).offset().fix().local_minus_utc()
    };
    let weeks = -20 * 52..30 * 52;
    let start_of = |week| (now / WEEK + week) * WEEK;
    let first = offset(start_of(weeks.start));
    let mut changes = Vec::new();
    for start in weeks.map(start_of) {
        let (mut before, mut after) = (start, start + WEEK);
        if offset(before) == offset(after) {
            continue;
        }
        while after - before > 1 {
            let middle = before.midpoint(after);
            if offset(middle) == offset(start) {
                before = middle;
            } else {
                after = middle;
            }
        }
        changes.push((after, offset(after)));
    }
    Zone { first, changes }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zone_gives_the_offsets_of_the_full_table() {
        let now = 1_800_000_000;
        for tz in [Tz::Europe__London, Tz::Asia__Kathmandu, Tz::Australia__Lord_Howe, Tz::Africa__Casablanca] {
            let zone = zone(tz, now);
            let edges = zone.changes.iter().flat_map(|&(at, _)| [at - 1, at]);
            for instant in (now - 600_000_000..now + 900_000_000).step_by(200_003).chain(edges) {
                let expected = DateTime::from_timestamp(instant, 0).unwrap().with_timezone(&tz).offset().fix();
                assert_eq!(zone.offset_at(instant), expected.local_minus_utc(), "{tz} at {instant}");
            }
        }
    }
}
