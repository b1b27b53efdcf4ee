//! The most visited links: a workspace's, or for an admin everyone's.

use duan_model::stats::{Period, Ranked, Ranking, TopScope};
use duan_model::text::{stats as text, workspaces};

use super::bars::{Breakdown, Countries};
use super::{Figure, current, imported_note, live, percent};
use crate::ui::kit::*;

const PERIODS: [(&str, Period); 4] =
    [("day", Period::Day), ("week", Period::Week), ("month", Period::Month), ("all", Period::All)];

#[server(prefix = "/app/fn", endpoint = "ranking")]
async fn most_visited(period: Option<Period>, scope: Option<TopScope>) -> Result<Ranking> {
    let (app, asker) = crate::http::call::signed_in().await?;
    duan_core::stats::ranking(&app.links, &asker, duan_model::stats::TopQuery { period, scope, limit: None }).await
}

fn period() -> Period {
    let asked = query("period").unwrap_or_default();
    PERIODS.iter().find(|(name, _)| *name == asked).map(|&(_, period)| period).unwrap_or_default()
}

fn scope() -> TopScope {
    if query("scope").as_deref() == Some("all") { TopScope::All } else { TopScope::Mine }
}

#[component]
pub fn TopPage() -> impl IntoView {
    let ranked = live(|| most_visited(Some(period()), Some(scope())));
    let periods = || {
        PERIODS.map(|(name, choice)| {
            let label = match choice {
                Period::Day => text::last_day_hours(),
                Period::Week => text::days(7),
                Period::Month => text::days(30),
                Period::All => text::all_time(),
            };
            view! { <Tab href=href_with(&[("period", name)]) label=t(label) current=choice == period()/> }
        })
    };
    let scopes = || {
        let own = if team().is_some() { workspaces::this_workspace() } else { text::mine() };
        [("", TopScope::Mine, own), ("all", TopScope::All, text::everyones())].map(|(name, choice, label)| {
            view! { <Tab href=href_with(&[("scope", name)]) label=t(label) current=choice == scope()/> }
        })
    };
    let is_admin = me().is_some_and(|me| me.is_admin);
    let actions = view! {
        {is_admin.then(|| view! { <Tabs label=t(text::whose()) segmented=true>{scopes}</Tabs> })}
        <Tabs label=t(text::range()) segmented=true>{periods}</Tabs>
    };
    view! { <Page title=t(text::most_visited()) actions=actions.into_any()>{current(ranked, body)}</Page> }
}

fn body(ranking: Ranking) -> AnyView {
    let Ranking { items, clicks, imported, bots, referrers, countries, knows_countries, site } = ranking;
    let site = site.map(|site| {
        view! { <Figure label=text::links() value=site.links/> <Figure label=text::users() value=site.users/> }
    });
    let most = items.first().map_or(0, |item| item.clicks);
    let list = if items.is_empty() {
        view! {
            <Empty icon=Glyph::Trend title=t(text::no_clicks()) text=t(text::no_clicks_advice())>
                <a class="button" href=scoped("/app/links")>{t(text::go_to_links())}</a>
            </Empty>
        }
        .into_any()
    } else {
        view! { <ol class="ranking">{items.into_iter().map(|item| row(item, most)).collect_view()}</ol> }.into_any()
    };
    view! {
        <div class="top">
            <Card class="flush">
                <dl class="figures">
                    <Figure label=text::clicks() value=clicks>{imported_note(imported)}</Figure>
                    <Figure label=text::robots() value=bots/>
                    {site}
                </dl>
                {list}
            </Card>
            <div class="stack">
                <Breakdown title=text::referrers() shares=referrers/>
                <Countries shares=countries known=knows_countries/>
            </div>
        </div>
    }
    .into_any()
}

fn row(Ranked { link, clicks, trend, owner }: Ranked, most: i64) -> AnyView {
    let about = link.title.clone().unwrap_or_else(|| leads_to(&link));
    let short_url = bare(&link.short_url);
    let (host, code) = short_url.split_at(short_url.find('/').map_or(0, |slash| slash + 1));
    let (host, code) = (host.to_owned(), code.to_owned());
    view! {
        <li>
            <div class="about">
                <a href=link_href(link.id, "")>{host}<span class="code">{code}</span></a>
                <span class="muted small truncate">{owner.map(|owner| format!("{owner} · "))}{about}</span>
            </div>
            <Sparkline values=trend/>
            <strong class="number">{grouped(clicks)}<span class="visually-hidden">" "{t(text::clicks())}</span></strong>
            <svg class="meter" aria-hidden="true"><rect rx="2" height="100%" width=percent(clicks, most)/></svg>
        </li>
    }
    .into_any()
}
