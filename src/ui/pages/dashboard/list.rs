//! The list of links, with its count and its pages.

use duan_model::link::Link;
use duan_model::link_list::{InUse, LinkQuery, MOST_COUNTED};
use duan_model::page::address;
use duan_model::stats::Facet;
use duan_model::text::{dashboard as text, link_pages, replacing, workspaces};
use serde::{Deserialize, Serialize};

use super::filters::{ListFilters, orders};
use super::row::{row, tag_filter};
use super::selection::{Picked, SelectionBar};
use crate::ui::kit::*;

const PAGE_SIZE: u32 = 25;

#[derive(Serialize, Deserialize)]
pub struct LinkRows {
    /// Each link with its clicks over the last 30 days.
    rows: Vec<(Link, Vec<i64>)>,
    /// On all pages, up to one more than `MOST_COUNTED`.
    count: i64,
    next: Option<String>,
    previous: Option<String>,
    /// The most used of those that have the searched words in their names.
    tags: Vec<String>,
}

#[server(prefix = "/app/fn", endpoint = "list-links")]
async fn list_links(#[server(default)] wanted: LinkQuery) -> Result<LinkRows> {
    use duan_core::{links, stats};
    let (app, scope) = crate::http::call::signed_in().await?;
    let page = links::list(&app.links, &scope, wanted.clone()).await?;
    let is_whole = page.next.is_none() && page.previous.is_none();
    let count = if is_whole { page.items.len() as i64 } else { links::count(&app.links, &scope, &wanted).await? };
    let trends = stats::trends(&app.db, &page.items, duan_model::stats::Period::Month).await?;
    let rows = page.items.into_iter().zip(trends).collect();
    let tags = links::tags_to_offer(&app.links, &scope, &wanted).await?;
    Ok(LinkRows { rows, count, next: page.next, previous: page.previous, tags })
}

fn wanted() -> LinkQuery {
    let sort = query("sort").unwrap_or_default();
    LinkQuery {
        sort: orders().iter().find(|(name, ..)| *name == sort).map(|&(_, sort, _)| sort),
        limit: Some(PAGE_SIZE),
        cursor: query("cursor"),
        ..LinkQuery::of_page(&list_filters())
    }
}

#[component]
pub fn LinkList(in_use: Data<InUse>) -> impl IntoView {
    let listing = load(|| list_links(wanted()));
    let picked = Picked::default();
    // What is no longer shown is no longer selected.
    Effect::new(move || {
        wanted();
        picked.set(Vec::new());
    });
    Effect::new(move || {
        if let Some(LinkRows { rows, .. }) = listing.get() {
            picked.keep_only(|id| rows.iter().any(|(link, _)| link.id == *id));
        }
    });
    // Whoever comes back from trying a link looks for its click.
    Effect::new(move || {
        let listener = window_event_listener_untyped("visibilitychange", move |_| {
            if !document().hidden() && untrack(|| picked.count()) == 0 {
                listing.refetch();
            }
        });
        on_cleanup(move || listener.remove());
    });
    let links = listing.view(move |LinkRows { rows, count, next, previous, tags }| {
        let tags = offered(tags);
        if rows.is_empty() {
            return (tags, Nothing().into_any()).into_any();
        }
        let shown: Vec<_> = rows.iter().map(|(link, _)| (link.id, bare(&link.short_url))).collect();
        let select_all = may_edit().then(|| picked.all_on_page(shown.iter().map(|(id, _)| *id).collect()));
        let rows = rows.into_iter().map(|(link, trend)| row(link, trend, picked)).collect_view();
        let bar = may_edit().then(|| view! { <SelectionBar shown count picked/> });
        view! {
            {tags}
            <div class="list-head">{select_all}{summary(count)}</div>
            {bar}
            <ul class="link-list">{rows}</ul>
            <Pager next previous/>
        }
        .into_any()
    });
    view! {
        <Card class="flush links">
            <h2 class="visually-hidden">{t(text::your_links())}</h2>
            <ListFilters in_use/>
            {links}
        </Card>
    }
}

/// Search does not look into tags, so it points to their filter.
fn offered(tags: Vec<String>) -> AnyView {
    if tags.is_empty() {
        return ().into_any();
    }
    let tags: Vec<_> = tags.iter().map(|tag| tag_filter(tag, "")).collect();
    view! { <p class="offered-tags row muted small">{t(text::matching_tags())}{tags}</p> }.into_any()
}

/// The count, and the ways to do more with these same links.
fn summary(count: i64) -> AnyView {
    let count = if count > MOST_COUNTED { text::over(MOST_COUNTED) } else { link_pages::link_count(count) };
    let as_facet =
        |(name, value): (String, String)| (if name == "q" { Facet::Search.name().to_owned() } else { name }, value);
    let facets: Vec<_> = list_filters().into_iter().map(as_facet).collect();
    let replace = may_edit().then(|| {
        view! {
            <a class="button quiet small" href=scoped(&address("/app/replace", &list_filters()))>
                <Icon glyph=Glyph::Replace/><span>{t(replacing::title())}</span>
            </a>
        }
    });
    view! {
        <p role="status">{t(count)}</p>
        {replace}
        <a class="button quiet small" href=scoped(&address("/app/stats", &facets))>
            <Icon glyph=Glyph::Chart/>{t(text::their_statistics())}
        </a>
    }
    .into_any()
}

#[component]
fn Nothing() -> impl IntoView {
    let is_filtered = !list_filters().is_empty() || query("cursor").is_some();
    if !is_filtered && !may_edit() {
        return view! { <Empty icon=Glyph::Link title=t(text::no_links()) text=t(workspaces::no_links_yet())/> }
            .into_any();
    }
    let (icon, title, lead, href, label) = if is_filtered {
        (Glyph::Search, text::no_match(), text::no_match_lead(), "/app/links", text::clear_filters())
    } else {
        (Glyph::Link, text::no_links(), text::no_links_lead(), "/app/import", text::import_links())
    };
    view! { <Empty icon title=t(title) text=t(lead)><a class="button" href=scoped(href)>{t(label)}</a></Empty> }
        .into_any()
}
