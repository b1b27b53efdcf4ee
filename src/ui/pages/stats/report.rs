//! The statistics of one link, of a tag, and of all of a user's links: one page in three frames.

use duan_model::LinkId;
use duan_model::link::Link;
use duan_model::stats::{AllTime, Stats};
use duan_model::text::stats as text;
use serde::{Deserialize, Serialize};

use super::bars::{Breakdown, Countries, Names};
use super::chart::Chart;
use super::range::{RangePicker, asked, counted_days, intervals};
use super::{Figure, current, imported_note, live};
use crate::ui::kit::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct ShownStats {
    stats: Stats,
    /// Only for one link.
    all_time: Option<AllTime>,
    knows_countries: bool,
}

#[server(prefix = "/app/fn", endpoint = "statistics")]
async fn statistics(link: Option<LinkId>, #[server(default)] asked: String) -> Result<ShownStats> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let asked = duan_core::stats::Asked::read(&asked, &scope)?;
    let stats = asked.stats(&app.links, &scope, link).await?;
    let all_time = match link {
        Some(id) => Some(duan_core::stats::all_time(&app.links, &scope, id).await?),
        None => None,
    };
    Ok(ShownStats { stats, all_time, knows_countries: app.config.geoip_db.is_some() })
}

#[server(prefix = "/app/fn", endpoint = "statistics-link")]
async fn counted_link(id: LinkId) -> Result<Link> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::get(&app.links, &scope, id).await
}

#[component]
pub fn LinkStatsPage() -> impl IntoView {
    let id = path_id();
    let pointed = RwSignal::new(None);
    let link = load(move || counted_link(id.get()));
    let figures = live(move || statistics(Some(id.get()), asked()));
    let counted = counted_days(figures, |shown| shown.stats);
    link.view(move |link| {
        let id = link.id;
        view! {
            <div class="page">
                <LinkHeader link/>
                <RangePicker counted/>
                {current(figures, move |shown| body(shown, Some(id), pointed))}
            </div>
        }
    })
}

#[component]
pub fn StatsPage() -> impl IntoView {
    let tag = Memo::new(|_| query("tag"));
    let pointed = RwSignal::new(None);
    let figures = live(|| statistics(None, asked()));
    let counted = counted_days(figures, |shown| shown.stats);
    move || {
        let title = t(tag.get().map_or_else(text::all_my_links, text::tagged));
        let actions = view! {
            {tag.get().map(|_| view! { <a class="button" href=|| href_with(&[("tag", "")])>{t(text::show_all_links())}</a> })}
            <a class="button primary" rel="external" download="" href=|| scoped(&format!("/app/download/report?{}", asked()))>
                <Icon glyph=Glyph::Download/>{t(text::download_report())}
            </a>
        };
        view! {
            <Page title actions=actions.into_any()>
                <RangePicker counted/>
                {current(figures, move |shown| body(shown, None, pointed))}
            </Page>
        }
    }
}

fn body(shown: ShownStats, link: Option<LinkId>, pointed: RwSignal<Option<usize>>) -> AnyView {
    let ShownStats { stats, all_time, knows_countries } = shown;
    let download =
        scoped(&format!("/app/download/statistics{}?{}", link.map(|id| format!("/{id}")).unwrap_or_default(), asked()));
    let chart = clicks_card(&stats, all_time, pointed);
    let tz = stats.tz;
    let targets = (!stats.targets.is_empty())
        .then(|| view! { <Breakdown title=text::split_targets() shares=stats.targets names=Names::Addresses/> });
    view! {
        <div class="stack">
            {chart}
            {targets}
            <div class="columns wide">
                <Breakdown title=text::referrers() shares=stats.referrers/>
                <Countries shares=stats.countries known=knows_countries/>
            </div>
            <div class="columns">
                <Breakdown title=text::devices() shares=stats.devices/>
                <Breakdown title=text::browsers() shares=stats.browsers/>
                <Breakdown title=text::systems() shares=stats.systems/>
            </div>
            <div class="heading">
                <p class="muted small">{t(text::how_counted(tz))}</p>
                <a class="button" rel="external" download="" href=download><Icon glyph=Glyph::Download/>{t(text::download_figures())}</a>
            </div>
        </div>
    }
    .into_any()
}

/// The total, its change, the robots, and the chart.
pub fn clicks_card(stats: &Stats, all_time: Option<AllTime>, pointed: RwSignal<Option<usize>>) -> AnyView {
    let (clicks, before, bots) = (stats.clicks, stats.previous_clicks, stats.bots);
    let change = (before > 0).then(|| {
        let percent = ((clicks - before).abs() * 200 / before + 1) / 2;
        let (sign, tone) = match clicks > before {
            _ if percent == 0 => ("±", Tone::Neutral),
            true => ("+", Tone::Success),
            false => ("−", Tone::Warning),
        };
        view! { <Badge label=format!("{sign}{}%", grouped(percent)) tone/>" " }
    });
    let all_time = all_time.map(|AllTime { clicks, imported }| {
        view! { <Figure label=text::clicks_ever() value=clicks>{imported_note(imported)}</Figure> }
    });
    let intervals = intervals(stats);
    let (series, interval) = (stats.series.clone(), stats.interval);
    view! {
        <Card>
            <div class="heading totals">
                <dl class="figures">
                    <Figure label=text::clicks() value=clicks>{change}{t(text::period_before(before))}</Figure>
                    <Figure label=text::robots() value=bots>{t(text::counted_apart())}</Figure>
                    {all_time}
                </dl>
                {intervals}
            </div>
            <Chart label=text::clicks() series interval pointed/>
        </Card>
    }
    .into_any()
}
