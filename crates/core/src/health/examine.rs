//! Fetches a link's destinations, and says what that shows.

use std::time::{Duration, Instant};

use duan_edge::has_placeholder;
use duan_model::Text;
use duan_model::health::CheckFinding;
use duan_model::link::{Link, Status};
use duan_model::text::health as text;
use http::StatusCode;
use indexmap::IndexSet;
use url::Url;

use super::title;
use crate::outbound::{Clearance, Outbound, Unanswered, host_of};

const MOST_DESTINATIONS: usize = 10;
/// After this a check starts no further request.
const CHECK_TIME: Duration = Duration::from_secs(10);

/// Of several, the last in this order is the link's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Alive,
    Unclear,
    Dead,
}

pub struct Examination {
    pub sign: Sign,
    pub finding: CheckFinding,
    pub title: Option<String>,
}

/// What there is to fetch, or why there is nothing.
pub fn destinations(link: &Link) -> Result<Vec<Url>, Text> {
    // Behind a guard there may be an address that works once, or that nobody else should learn of.
    if link.has_password || link.max_clicks.is_some() || link.members_only {
        return Err(text::guarded());
    }
    if link.status != Status::Active {
        return Err(text::not_active());
    }
    let routes = link.rules.iter().map(|rule| &rule.url).chain(link.split.iter().map(|target| &target.url));
    let whole = [&link.url].into_iter().chain(routes).filter(|url| !(link.forward_path && has_placeholder(url)));
    let urls: IndexSet<Url> = whole.filter_map(|url| url.parse().ok()).collect();
    let on_the_web = urls.into_iter().filter(|url| matches!(url.scheme(), "http" | "https"));
    let urls: Vec<Url> = on_the_web.take(MOST_DESTINATIONS).collect();
    if urls.is_empty() { Err(text::nothing_to_fetch()) } else { Ok(urls) }
}

/// The title is that of `titled`, if it is among the `urls`. Of the others only the status is read.
pub async fn examine(outbound: &Outbound, clearance: Clearance, urls: &[Url], titled: Option<Url>) -> Examination {
    let began = Instant::now();
    let one = |url: &Url| examine_one(outbound, clearance, url.clone(), titled.as_ref() == Some(url));
    let mut worst = one(&urls[0]).await;
    for url in &urls[1..] {
        if worst.sign == Sign::Dead || began.elapsed() > CHECK_TIME {
            break;
        }
        let next = one(url).await;
        if next.sign > worst.sign {
            worst = Examination { title: worst.title, ..next };
        }
    }
    worst
}

async fn examine_one(outbound: &Outbound, clearance: Clearance, url: Url, wants_title: bool) -> Examination {
    let host = host_of(&url);
    let unanswered = |sign, detail| Examination { sign, finding: CheckFinding { status: None, detail }, title: None };
    let page = match outbound.get(clearance, url, if wants_title { title::PAGE_BYTES } else { 0 }).await {
        Ok(page) => page,
        Err(Unanswered::Refused(why)) => return unanswered(Sign::Unclear, why),
        Err(Unanswered::Silent(why)) => return unanswered(Sign::Dead, why),
    };
    let code = page.status.as_u16();
    let (sign, detail) = match page.status {
        status if status.is_success() => (Sign::Alive, text::answers(host)),
        StatusCode::NOT_FOUND | StatusCode::GONE => (Sign::Dead, text::missing(host, u32::from(code))),
        _ => (Sign::Unclear, text::proves_nothing(host, u32::from(code))),
    };
    let title = if sign == Sign::Alive { title::of(&page.headers, &page.body) } else { None };
    Examination { sign, finding: CheckFinding { status: Some(code), detail }, title }
}
