//! All of a statistics page below its heading, for a link, a workspace and a shared page alike.

use duan_model::stats::{Facet, KeptVisit, NONE, PageStats, Share, Stats};
use duan_model::text::stats as text;
use serde::{Deserialize, Serialize};

use super::address::{filter, with_filters, with_range};
use super::bars::{Bars, card, note};
use super::chips::chips;
use super::latest::latest;
use super::loading::while_counting;
use super::map::{World, map};
use super::totals::{Visitors, totals};
use crate::ui::kit::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct Board {
    pub page: PageStats,
    pub world: World,
    /// A shared page has none.
    pub latest: Vec<KeptVisit>,
    pub is_shared: bool,
}

pub fn board(board: &Board, pointed: RwSignal<Option<usize>>) -> AnyView {
    let PageStats { stats, is_whole, keeps_visits, all_time, .. } = &board.page;
    let chips = chips(&board.page);
    if !is_whole && filter().needs_visits() {
        return view! { <div class="stack">{chips}<Card class="pending">{while_counting()}</Card></div> }.into_any();
    }
    let visitors = match (keeps_visits, is_whole) {
        (false, _) => Visitors::NotCounted,
        (true, false) => Visitors::OnTheirWay,
        (true, true) => Visitors::Known,
    };
    let is_empty = stats.clicks == 0;
    let totals = totals(stats, visitors, *all_time, pointed, is_empty.then(|| empty(board)));
    let gap = (visitors == Visitors::Known).then(|| missing_visits(stats));
    let bars = Bars {
        clicks: stats.clicks,
        visitors: (visitors == Visitors::Known).then_some(stats.visitors),
        leads_to: Some(href_with(&[])),
        opens_links: !board.is_shared,
    };
    let cards = (!is_empty).then(|| cards(board, &bars));
    let latest = (!board.latest.is_empty()).then(|| latest(&board.latest, all_time.is_none()));
    let how = t(if *keeps_visits { text::how_counted(&stats.tz) } else { text::no_visits_kept(&stats.tz) });
    view! { <div class="stack">{chips}{totals}{gap}{cards}{latest}<p class="muted small">{how}</p></div> }.into_any()
}

/// Says so, if some clicks of the range have no visit.
pub fn missing_visits(stats: &Stats) -> Option<AnyView> {
    stats.partial.then(|| {
        let why =
            stats.visits_since.map_or_else(text::visits_missing, |since| text::visits_known_from(date_time(since)));
        view! { <Notice>{t(why)}</Notice> }.into_any()
    })
}

/// Says what to do next.
fn empty(Board { page, is_shared, .. }: &Board) -> AnyView {
    let had_none = page.all_time.map_or(query("days").as_deref() == Some("all"), |all| all.clicks == all.imported);
    let (title, advice, way_on) = if !filter().0.is_empty() {
        (text::none_match(), text::none_match_advice(), Some((with_filters(|_| false), text::clear_filters())))
    } else if !had_none {
        (text::no_clicks(), text::longer_advice(), Some((with_range(&[("days", "all")]), text::show_all_time())))
    } else if *is_shared {
        (text::none_yet(), text::none_yet_for_readers(), None)
    } else {
        let to_links = page.all_time.is_none().then(|| (scoped("/app/links"), text::go_to_links()));
        (text::none_yet(), text::none_yet_advice(), to_links)
    };
    let way_on = way_on.map(|(href, label)| view! { <a class="button" href=href>{t(label)}</a> });
    view! { <Empty icon=Glyph::Chart title=t(title) text=t(advice)>{way_on}</Empty> }.into_any()
}

fn cards(Board { page, world, .. }: &Board, bars: &Bars) -> AnyView {
    let stats = &page.stats;
    let countries = bars.list(Some(Facet::Country), &stats.countries);
    let countries = view! { <div class="countries">{map(world, &stats.countries, bars)}{countries}</div> }.into_any();
    let (sources, countries) = (sources(stats, bars), card(text::countries(), None, countries));
    let upper = if page.all_time.is_some() {
        let targets = (!stats.targets.is_empty()).then(|| bars.card(text::split_targets(), None, &stats.targets));
        let counting = (!page.is_whole).then(while_counting);
        view! { {counting}<div class="columns wide">{sources}{targets}</div> }.into_any()
    } else {
        let slow = |content: AnyView| if page.is_whole { content } else { while_counting() };
        let links = card(text::links(), None, slow(bars.list(Some(Facet::Link), &stats.links)));
        let tags = if stats.tags.is_empty() { note(text::no_tags()) } else { bars.list(Some(Facet::Tag), &stats.tags) };
        let (tabs, campaigns) = campaigns(stats, bars);
        let (tags, campaigns) =
            (card(text::tags(), None, slow(tags)), card(text::campaigns(), Some(tabs), slow(campaigns)));
        view! { <div class="columns wide">{links}{sources}</div><div class="columns wide">{tags}{campaigns}</div> }
            .into_any()
    };
    let devices = bars.card(text::devices(), Some(Facet::Device), &stats.devices);
    let browsers = bars.card(text::browsers(), Some(Facet::Browser), &stats.browsers);
    let systems = bars.card(text::systems(), Some(Facet::System), &stats.systems);
    view! { {upper}{countries}<div class="columns thirds">{devices}{browsers}{systems}</div> }.into_any()
}

/// A source that is picked opens into its hosts.
fn sources(stats: &Stats, bars: &Bars) -> AnyView {
    let is_picked = filter().0.iter().any(|(facet, _)| matches!(facet, Facet::Source | Facet::Referrer));
    let choices = [
        CardTab { facet: Facet::Source, name: text::sources(), shares: &stats.sources },
        CardTab { facet: Facet::Referrer, name: text::hosts(), shares: &stats.referrers },
    ];
    let [by_source, by_host] = &choices;
    let (tabs, chosen) = tabbed("sources", text::sources(), &choices, if is_picked { by_host } else { by_source });
    card(text::sources(), Some(tabs), bars.list(Some(chosen.facet), chosen.shares))
}

fn campaigns(stats: &Stats, bars: &Bars) -> (AnyView, AnyView) {
    let choices = [
        CardTab { facet: Facet::UtmCampaign, name: text::name(), shares: &stats.utm_campaigns },
        CardTab { facet: Facet::UtmSource, name: text::source(), shares: &stats.utm_sources },
        CardTab { facet: Facet::UtmMedium, name: text::medium(), shares: &stats.utm_mediums },
    ];
    let first_set = choices.iter().find(|choice| choice.shares.iter().any(|share| share.name != NONE));
    let (tabs, chosen) = tabbed("campaigns", text::campaigns(), &choices, first_set.unwrap_or(&choices[0]));
    (tabs, if first_set.is_some() { bars.list(Some(chosen.facet), chosen.shares) } else { note(text::no_campaigns()) })
}

/// One of the breakdowns that share a card.
struct CardTab<'a> {
    facet: Facet,
    name: Text,
    shares: &'a [Share],
}

/// A card's tabs, and the one that the address chooses by `parameter`, or else the `usual` one.
fn tabbed<'a>(
    parameter: &str,
    label: Text,
    choices: &'a [CardTab<'a>],
    usual: &'a CardTab<'a>,
) -> (AnyView, &'a CardTab<'a>) {
    let named = query(parameter);
    let chosen = choices.iter().find(|choice| named.as_deref() == Some(choice.facet.name())).unwrap_or(usual);
    let tab = |choice: &CardTab<'_>| {
        // The usual one is left out of the address, so that picking a source can still open it.
        let value = if choice.facet == usual.facet { "" } else { choice.facet.name() };
        let (href, label) = (href_with(&[(parameter, value)]), t(choice.name.clone()));
        let current = choice.facet == chosen.facet;
        view! { <Tab href label current/> }
    };
    let tabs = choices.iter().map(tab).collect_view();
    (view! { <Tabs label=t(label) segmented=true>{tabs}</Tabs> }.into_any(), chosen)
}
