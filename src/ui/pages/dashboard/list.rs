//! The list of links, with its search, filters and pages.

use duan_model::LinkId;
use duan_model::link::{Link, LinkQuery, Sort, Status};
use duan_model::page::encoded;
use duan_model::text::{dashboard as text, layout, workspaces};
use serde::{Deserialize, Serialize};

use super::selection::{ChangeLinks, SELECTION, Selection};
use crate::ui::kit::*;
use crate::ui::pages::links::list_tags;

const PAGE_SIZE: u32 = 25;
const STATUSES: [(&str, Status); 5] = [
    ("active", Status::Active),
    ("scheduled", Status::Scheduled),
    ("expired", Status::Expired),
    ("disabled", Status::Disabled),
    ("blocked", Status::Blocked),
];

fn orders() -> [(&'static str, Sort, Text); 3] {
    [
        ("", Sort::Newest, text::newest()),
        ("oldest", Sort::Oldest, text::oldest()),
        ("clicks", Sort::Clicks, text::most_clicked()),
    ]
}

#[derive(Serialize, Deserialize)]
pub struct LinkRows {
    /// Each link with its clicks over the last 30 days.
    rows: Vec<(Link, Vec<i64>)>,
    next: Option<String>,
}

#[server(prefix = "/app/fn", endpoint = "list-links")]
async fn list_links(#[server(default)] wanted: LinkQuery) -> Result<LinkRows> {
    use duan_core::{links, stats};
    let (app, scope) = crate::http::call::signed_in().await?;
    let page = links::list(&app.links, &scope, wanted).await?;
    let trends = stats::trends(&app.db, &page.items, duan_model::stats::Period::Month).await?;
    Ok(LinkRows { rows: page.items.into_iter().zip(trends).collect(), next: page.next })
}

fn wanted() -> LinkQuery {
    let (status, sort) = (query("status").unwrap_or_default(), query("sort").unwrap_or_default());
    LinkQuery {
        q: query("q"),
        tag: query("tag"),
        clicked_since: None,
        status: STATUSES.iter().find(|(name, _)| *name == status).map(|&(_, status)| status),
        sort: orders().iter().find(|(name, ..)| *name == sort).map(|&(_, sort, _)| sort),
        limit: Some(PAGE_SIZE),
        cursor: query("cursor"),
    }
}

#[component]
pub fn LinkList() -> impl IntoView {
    let listing = load(|| list_links(wanted()));
    let tags = load(list_tags);
    let selected = RwSignal::new(Vec::<LinkId>::new());
    // What is no longer shown is no longer selected.
    Effect::new(move || {
        wanted();
        selected.set(Vec::new());
    });
    Effect::new(move || {
        if let Some(LinkRows { rows, .. }) = listing.get() {
            selected.update(|selected| selected.retain(|id| rows.iter().any(|(link, _)| link.id == *id)));
        }
    });
    let choice = |name: &'static str, label, any: Option<Text>, options: Vec<(String, String)>| {
        let options = any.map(|any| (String::new(), t(any))).into_iter().chain(options).collect();
        view! { <Select name label=t(label) options value=untrack(|| query(name)).unwrap_or_default() hide_label=true/> }
    };
    let statuses = STATUSES.map(|(value, status)| (value.to_owned(), t(status_name(status)))).to_vec();
    let orders = orders().map(|(value, _, name)| (value.to_owned(), t(name))).to_vec();
    let by_tag = tags.view(move |tags| {
        let listed = StoredValue::new(tags.into_iter().map(|tag| tag.name).collect::<Vec<_>>());
        // The list holds only the most used tags, and a filter that is at work must show.
        let unlisted = Memo::new(move |_| query("tag").filter(|tag| listed.with_value(|listed| !listed.contains(tag))));
        move || {
            let names = listed.get_value().into_iter().chain(unlisted.get());
            let options: Vec<_> = names.map(|name| (name.clone(), name)).collect();
            (!options.is_empty()).then(|| choice("tag", text::tag(), Some(text::any_tag()), options))
        }
    });
    let links = listing.view(move |LinkRows { rows, next }| {
        if rows.is_empty() {
            return Nothing().into_any();
        }
        let shown = rows.iter().map(|(link, _)| link.id).collect();
        let rows = rows.into_iter().map(|(link, trend)| view! { <Row link trend selected/> }).collect_view();
        let selection = may_edit().then(|| view! { <Selection shown selected/> });
        view! { {selection}<ul class="link-list">{rows}</ul><Pager next/> }.into_any()
    });
    view! {
        <Card class="flush links">
            <h2 class="visually-hidden">{t(text::your_links())}</h2>
            <Filters>
                <Search label=t(text::search())/>
                {choice("status", text::status(), Some(text::any_status()), statuses)}
                {by_tag}
                {choice("sort", text::order(), None, orders)}
            </Filters>
            {links}
        </Card>
    }
}

#[component]
fn Nothing() -> impl IntoView {
    let is_filtered = ["q", "tag", "status", "cursor"].iter().any(|name| query(name).is_some());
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

#[component]
fn Row(link: Link, trend: Vec<i64>, selected: RwSignal<Vec<LinkId>>) -> impl IntoView {
    let (id, name) = (link.id, bare(&link.short_url));
    let page = move |rest: &str| link_href(id, rest);
    let pick = move |event| {
        selected.update(|selected| {
            selected.retain(|other| *other != id);
            if event_target_checked(&event) {
                selected.push(id);
            }
        });
    };
    let tag = |tag: String| {
        let href = scoped(&format!("/app/links?tag={}", encoded(&tag)));
        view! { <a class="badge" href=href>{tag}</a> }
    };
    let action = |op: &'static str, glyph, label: Text| {
        let label = t(label);
        let title = label.clone();
        view! {
            <button class="button quiet icon-only" name="op" value=op title=title>
                <Icon glyph/><span>{label}</span>
            </button>
        }
    };
    let switch = if link.disabled {
        action("enable", Glyph::Check, text::enable())
    } else {
        action("disable", Glyph::Ban, text::disable())
    };
    let ends = link.expires_at.filter(|_| link.status == Status::Active).map(|end| t(text::expires_on(date_time(end))));
    let about = link.title.as_ref().map_or_else(String::new, |title| format!("{title} · ")) + &leads_to(&link);
    let select = t(text::select(&name));
    let status = link.status;
    let maker = link.created_by.filter(|_| team().is_some());
    let copy = view! { <CopyButton text=link.short_url class="quiet icon-only"/> };
    let (checkbox, actions) = if may_edit() {
        let checkbox = view! {
            <label class="pick">
                <input
                    type="checkbox" name="ids[]" value=id.to_string() form=SELECTION aria-label=select
                    prop:checked=move || selected.with(|selected| selected.contains(&id)) on:change=pick
                />
            </label>
        };
        let actions = view! {
            <Form action=ChangeLinks::PATH key=id.to_string() class="inline">
                <Hidden name="ids[]" value=id/>
                {copy}
                {way_to(page("/edit"), Glyph::Edit, layout::edit())}
                {switch}
                {action("delete", Glyph::Trash, layout::delete())}
            </Form>
        };
        (Some(checkbox), actions.into_any())
    } else {
        let qr = way_to(page("/edit") + "#qr", Glyph::Qr, text::qr_code());
        (None, view! { <div class="link-actions">{copy}{qr}</div> }.into_any())
    };
    view! {
        <li class="link-row">
            {checkbox}
            <div class="link-about">
                <div class="row">
                    <a class="link-name truncate" href=page("")>{name}</a>
                    {(status != Status::Active).then(|| view! { <StatusBadge status/> })}
                    {link.has_password.then(|| view! {
                        <span class="link-facts" role="img" aria-label=t(text::has_password())><Icon glyph=Glyph::Lock/></span>
                    })}
                    {link.tags.into_iter().map(tag).collect_view()}
                    {ends.map(|ends| view! { <span class="link-facts">{ends}</span> })}
                </div>
                <div class="link-facts link-line">
                    <p class="truncate">{about}</p>
                    {maker.map(|email| view! { <p class="truncate link-maker">{t(workspaces::made_by(email))}</p> })}
                </div>
            </div>
            <a class="link-clicks number" href=page("")><Sparkline values=trend/><span>{t(text::clicks(link.clicks))}</span></a>
            {actions}
        </li>
    }
}

fn way_to(href: String, glyph: Glyph, label: Text) -> AnyView {
    let (title, label) = (t(label.clone()), t(label));
    view! { <a class="button quiet icon-only" href=href title=title><Icon glyph/><span>{label}</span></a> }.into_any()
}
