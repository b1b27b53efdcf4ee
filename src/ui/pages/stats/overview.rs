//! The admin's overview: clicks, links and users over time, and where links lead.

use duan_model::stats::{Overview, Point, Preset, Stats};
use duan_model::text::stats as text;

use super::Figure;
use super::bars::{Bars, card, note};
use super::chart::{Chart, Plotted};
use super::loading::{answered, current, live};
use super::range::{RangePicker, counted_days};
use super::totals::{Visitors, totals};
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "overview")]
async fn site_overview(#[server(default)] asked: String) -> Result<Overview> {
    use duan_core::stats;
    let (app, scope) = crate::http::call::signed_in().await?;
    let asked = stats::Asked::read(&asked, Preset::USUAL)?;
    stats::overview(&app.links, &scope, &asked).await
}

#[component]
pub fn OverviewPage() -> impl IntoView {
    let overview = live(answered(site_overview));
    let [pointed_clicks, pointed_links, pointed_users] = [(); 3].map(|()| RwSignal::new(None));
    let counted = counted_days(overview, |overview| overview.stats);
    let body = move |overview: &Overview| {
        let Overview { site, stats, new_links, new_users, hosts_by_links, hosts_by_clicks, ranked_clicks } = overview;
        let clicks = totals(stats, Visitors::NotCounted, None, pointed_clicks, None);
        let links = growth(stats, text::new_links(), new_links, site.links, pointed_links);
        let users = growth(stats, text::new_users(), new_users, site.users, pointed_users);
        let by_links =
            Bars { clicks: site.links, ..Bars::default() }.card(text::hosts_by_links(), None, hosts_by_links);
        let by_clicks = Bars { clicks: *ranked_clicks, ..Bars::default() }.list(None, hosts_by_clicks);
        let by_clicks = card(text::hosts_by_clicks(), None, (by_clicks, note(text::hosts_by_clicks_note())).into_any());
        view! {
            <div class="stack">
                {clicks}
                <div class="columns wide">{links}{users}</div>
                <div class="columns wide">{by_links}{by_clicks}</div>
            </div>
        }
        .into_any()
    };
    view! { <Page title=t(text::overview())><RangePicker counted usual=Preset::USUAL/>{current(overview, body)}</Page> }
}

fn growth(stats: &Stats, label: Text, counts: &[i64], total: i64, pointed: RwSignal<Option<usize>>) -> AnyView {
    let sum = counts.iter().sum();
    let interval = stats.interval;
    let heading = label.clone();
    let plot =
        |(point, &value): (&Point, &i64)| Plotted { start: point.start.clone(), value, before: None, href: None };
    let series = stats.series.iter().zip(counts).map(plot).collect();
    view! {
        <Card class="growth">
            <dl class="figures"><Figure label=heading value=sum>{t(text::in_all(total))}</Figure></dl>
            <Chart label series interval pointed/>
        </Card>
    }
    .into_any()
}
