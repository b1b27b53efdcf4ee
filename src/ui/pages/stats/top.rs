//! The most visited links: a workspace's, or for an admin everyone's.

use duan_model::stats::{Facet, Preset, Ranked, Ranking, TopScope};
use duan_model::text::{stats as text, workspaces};

use super::address::carried_to;
use super::bars::Bars;
use super::loading::{answered, current, live};
use super::range::{RangePicker, counted_days};
use super::{Figure, imported_note, percent, robots_note};
use crate::ui::context::is_admin;
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "ranking")]
async fn most_visited(scope: Option<TopScope>, #[server(default)] asked: String) -> Result<Ranking> {
    use duan_core::stats::{Asked, ranking};
    let (app, asker) = crate::http::call::signed_in().await?;
    ranking(&app.links, &asker, scope.unwrap_or_default(), &Asked::read(&asked, Preset::FOR_RANKING)?).await
}

fn scope() -> TopScope {
    if query("scope").as_deref() == Some("all") { TopScope::All } else { TopScope::Mine }
}

#[component]
pub fn TopPage() -> impl IntoView {
    let ranked = live(answered(|asked| most_visited(Some(scope()), asked)));
    let counted = counted_days(ranked, |ranking| ranking.stats);
    let scopes = || {
        let own = if team().is_some() { workspaces::this_workspace() } else { text::mine() };
        [("", TopScope::Mine, own), ("all", TopScope::All, text::everyones())].map(|(name, choice, label)| {
            view! { <Tab href=href_with(&[("scope", name)]) label=t(label) current=choice == scope()/> }
        })
    };
    let actions = is_admin().then(|| view! { <Tabs label=t(text::whose()) segmented=true>{scopes}</Tabs> });
    view! {
        <Page title=t(text::most_visited()) actions=actions.into_any()>
            <RangePicker counted usual=Preset::FOR_RANKING/>
            {current(ranked, body)}
        </Page>
    }
}

fn body(ranking: &Ranking) -> AnyView {
    let Ranking { items, stats, imported, site } = ranking.clone();
    // Everyone's links have no page of their own to filter.
    let leads_to = site.is_none().then(|| carried_to("/app/stats", Preset::FOR_RANKING));
    let bars = Bars { clicks: stats.clicks, leads_to, ..Bars::default() };
    let cards = [
        bars.card(text::sources(), Some(Facet::Source), &stats.sources),
        bars.card(text::countries(), Some(Facet::Country), &stats.countries),
        bars.card(text::devices(), Some(Facet::Device), &stats.devices),
    ];
    let clicks = stats.clicks + imported;
    let robots = robots_note(stats.bots);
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
                    {site}
                </dl>
                {list}
                {robots}
            </Card>
            <div class="stack">{cards}</div>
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
