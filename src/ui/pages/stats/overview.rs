//! The admin's overview: clicks, links and users over time, and where links lead.

use duan_model::stats::{Overview, Point, Stats};
use duan_model::text::stats as text;

use super::bars::{Breakdown, Names};
use super::chart::Chart;
use super::range::{RangePicker, asked, counted_days};
use super::report::clicks_card;
use super::{Figure, current, live};
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "overview")]
async fn site_overview(#[server(default)] asked: String) -> Result<Overview> {
    use duan_core::stats;
    let (app, scope) = crate::http::call::signed_in().await?;
    let asked = stats::Asked::read(&asked, &scope)?;
    stats::overview(&app.links, &scope, &asked.query).await
}

#[component]
pub fn OverviewPage() -> impl IntoView {
    let overview = live(|| site_overview(asked()));
    let [pointed_clicks, pointed_links, pointed_users] = [(); 3].map(|()| RwSignal::new(None));
    let counted = counted_days(overview, |overview| overview.stats);
    let body = move |overview: Overview| {
        let Overview { site, stats, new_links, new_users, hosts_by_links, hosts_by_clicks, ranked_clicks } = overview;
        let clicks = clicks_card(&stats, None, pointed_clicks);
        let links = growth(&stats, text::new_links(), new_links, site.links, pointed_links);
        let users = growth(&stats, text::new_users(), new_users, site.users, pointed_users);
        view! {
            <div class="stack">
                {clicks}
                <div class="columns wide">{links}{users}</div>
                <div class="columns wide">
                    <Breakdown title=text::hosts_by_links() shares=hosts_by_links names=Names::Addresses total=site.links/>
                    <Breakdown
                        title=text::hosts_by_clicks() shares=hosts_by_clicks names=Names::Addresses
                        total=ranked_clicks note=Some(text::hosts_by_clicks_note())
                    />
                </div>
            </div>
        }
        .into_any()
    };
    view! { <Page title=t(text::overview())><RangePicker counted/>{current(overview, body)}</Page> }
}

fn growth(stats: &Stats, label: Text, counts: Vec<i64>, total: i64, pointed: RwSignal<Option<usize>>) -> AnyView {
    let sum = counts.iter().sum();
    let interval = stats.interval;
    let heading = label.clone();
    let series = stats.series.iter().zip(counts).map(|(point, clicks)| Point { start: point.start.clone(), clicks });
    let series = series.collect();
    view! {
        <Card class="growth">
            <dl class="figures"><Figure label=heading value=sum>{t(text::in_all(total))}</Figure></dl>
            <Chart label series interval pointed/>
        </Card>
    }
    .into_any()
}
