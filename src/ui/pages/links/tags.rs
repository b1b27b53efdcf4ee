//! The page that ranks tags, and renames and deletes them.

use duan_model::link::limits;
use duan_model::link_list::Tag;
use duan_model::page::encoded;
use duan_model::stats::{Preset, Share, Stats};
use duan_model::tag_list;
use duan_model::text::{bounds, layout, link_pages as text, stats, workspaces};
use serde::{Deserialize, Serialize};

use crate::ui::kit::*;
use crate::ui::pages::stats::kit::*;

const PAGE_SIZE: usize = 50;

#[derive(Clone, Serialize, Deserialize)]
pub struct TagRanking {
    tags: Vec<Tag>,
    /// Only its days, its tags and which visits it lacks.
    stats: Stats,
    is_whole: bool,
    keeps_visits: bool,
    /// Why there are no figures. The tags can be edited all the same.
    trouble: Option<Text>,
}

#[server(prefix = "/app/fn", endpoint = "list-tags")]
async fn list_tags() -> Result<Vec<Tag>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::tags(&app.links, &scope).await
}

#[server(prefix = "/app/fn", endpoint = "find-tags")]
async fn find_tags(
    #[server(default)] words: String,
    #[server(default)] asked: String,
    #[server(default)] waits: bool,
) -> Result<TagRanking> {
    use duan_core::stats::{Asked, Topic, for_page};
    let (app, scope) = crate::http::call::signed_in().await?;
    let tags = duan_core::links::find_tags(&app.links, &scope, &words).await?;
    let (asked, effort) = (Asked::read(&asked, Preset::USUAL)?, crate::http::board::effort(waits));
    let page = match for_page(&app.links, &Topic::workspace(&scope), &asked, effort).await {
        Err(error) if error.code == ErrorCode::Unavailable => {
            let (stats, trouble) = (Stats::default(), Some(*error.detail));
            return Ok(TagRanking { tags, stats, is_whole: true, keeps_visits: false, trouble });
        }
        page => page?,
    };
    let Stats { from, to, tags: figures, partial, visits_since, .. } = page.stats;
    let stats = Stats { from, to, tags: figures, partial, visits_since, ..Stats::default() };
    Ok(TagRanking { tags, stats, is_whole: page.is_whole, keeps_visits: page.keeps_visits, trouble: None })
}

#[server(prefix = "/app/fn", endpoint = "rename-tag")]
async fn rename_tag(from: String, to: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let mut names = tag_list::read(&to);
    if names.len() > 1 {
        return Err(Error::invalid("to", text::one_name_only()));
    }
    let to = names.pop().unwrap_or_default();
    let changed = duan_core::links::rename_tag(&app.links, &scope, &from, &to).await?;
    Ok(Done::saying(text::tag_renamed(changed)))
}

#[server(prefix = "/app/fn", endpoint = "delete-tag")]
async fn delete_tag(tag: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let changed = duan_core::links::delete_tag(&app.links, &scope, &tag).await?;
    Ok(Done::saying(text::tag_deleted(changed)))
}

#[component]
pub fn TagsPage() -> impl IntoView {
    // Only someone with more tags than a page holds needs to search them.
    let search = load(list_tags).view(|tags| {
        let range = || ["days", "from", "to", "by"].map(|name| query(name).map(|value| view! { <Hidden name value/> }));
        let is_cut = tags.len() == limits::TAGS_LISTED;
        (tags.len() > PAGE_SIZE).then(|| {
            view! {
                <div class="stack">
                    {is_cut.then(|| view! { <p class="muted">{t(bounds::most_used_tags(limits::TAGS_LISTED))}</p> })}
                    <Filters><Search label=t(bounds::search_tags())/>{range}</Filters>
                </div>
            }
        })
    });
    // It is not refreshed: rows would change places under someone who is typing a new name.
    let words = Memo::new(|_| query("q").unwrap_or_default());
    let (ranking, _pace) = in_two_steps(move |asked, waits| find_tags(words.get(), asked, waits), |it| it.is_whole);
    let counted = counted_days(ranking, |ranking| ranking.stats);
    let list = ranking.view(|(_, ranking)| {
        let tags = &ranking.tags;
        if tags.is_empty() && untrack(|| query("q")).is_some() {
            return view! { <Empty icon=Glyph::Search title=t(bounds::no_such_tags())/> }.into_any();
        }
        if tags.is_empty() {
            return view! {
                <Empty icon=Glyph::Tag title=t(text::no_tags()) text=t(text::no_tags_lead())>
                    <a class="button" href=scoped("/app/links")>{t(text::go_to_links())}</a>
                </Empty>
            }
            .into_any();
        }
        (move || page_of(&ranking)).into_any()
    });
    let lead = t(if untrack(may_edit) { text::tags_lead() } else { workspaces::viewing() });
    view! {
        <Page title=t(text::tags()) lead>
            <JobsUnderway/>
            <RangePicker counted usual=Preset::USUAL/>
            {search}
            <Card class="flush">{list}</Card>
        </Page>
    }
}

/// The cursor is a page's number. The last page stands in for one that deleting has emptied.
fn page_of(ranking: &TagRanking) -> AnyView {
    let has_visitors = ranking.is_whole && ranking.keeps_visits;
    let has_clicks = ranking.is_whole && ranking.trouble.is_none();
    let metric = if has_visitors { Metric::chosen() } else { Metric::Clicks };
    let count = |share: &Share| metric.of(share.clicks, share.visitors);
    let figures_of =
        |tag: &Tag| ranking.stats.tags.iter().find(|share| share.name == tag.name).cloned().unwrap_or_default();
    let tags: Vec<_> = ranking.tags.iter().map(|tag| (tag, figures_of(tag))).collect();
    let tags = sorted_by(&tags, |(_, figures)| -count(figures));
    let most = tags.first().map_or(0, |(_, figures)| count(figures));
    let last = tags.len().div_ceil(PAGE_SIZE);
    let number = query("cursor").and_then(|number| number.parse().ok()).unwrap_or(1).clamp(1, last);
    let ranked = |(tag, figures): &(&Tag, Share)| {
        let number = |of: Metric, is_known: bool| {
            let class = if of == metric { "number count-of chosen" } else { "number count-of" };
            let count = is_known.then(|| grouped(of.of(figures.clicks, figures.visitors)));
            view! { <span class=class data-unit=t(of.label())>{count}</span> }
        };
        let numbers = (number(Metric::Visitors, has_visitors), number(Metric::Clicks, has_clicks));
        row((*tag).clone(), meter(count(figures), most), numbers.into_any())
    };
    let rows = tags.iter().skip((number - 1) * PAGE_SIZE).take(PAGE_SIZE).map(ranked).collect_view();
    let head = match (ranking.is_whole, has_visitors) {
        (false, _) => while_counting(),
        (true, true) => sorting(),
        (true, false) => view! { <span>{t(ranking.trouble.clone().unwrap_or_else(stats::clicks))}</span> }.into_any(),
    };
    let next = (number < last).then(|| (number + 1).to_string());
    let gap = has_visitors.then(|| missing_visits(&ranking.stats));
    view! { <div class="bars-head tag-head">{head}</div><ul class="tag-list">{rows}</ul><Pager next/>{gap} }.into_any()
}

fn row(Tag { name, links }: Tag, meter: AnyView, numbers: AnyView) -> AnyView {
    let [list, codes] = ["links", "qr.zip"].map(|page| scoped(&format!("/app/{page}?tag={}", encoded(&name))));
    let statistics = format!("{}&tag={}", carried_to("/app/stats", Preset::USUAL), encoded(&name));
    let shown = name.clone();
    let (label, question) = (t(text::name_of(&name)), t(text::delete_tag(&name)));
    let [rename_key, delete_key, from] = std::array::from_fn(|_| name.clone());
    let to = tag_list::written(std::slice::from_ref(&name));
    let edit = may_edit().then(|| {
        view! {
            <Fold summary=t(layout::edit())>
                <div class="row">
                    <Form action=RenameTag::PATH key=rename_key class="row" reset=true>
                        <Hidden name="from" value=from/>
                        <Field name="to" label value=to hide_label=true required=true/>
                        <Submit label=t(text::rename()) class=""/>
                    </Form>
                    <Form action=DeleteTag::PATH key=delete_key class="inline">
                        <Hidden name="tag" value=name/>
                        <Confirm label=t(layout::delete()) question class="quiet danger"/>
                    </Form>
                </div>
            </Fold>
        }
    });
    view! {
        <li>
            {meter}
            <div class="bar-name"><a class="truncate" href=statistics>{shown}</a></div>
            {numbers}
            <div class="tag-actions small">
                <a href=list>{t(text::link_count(links))}</a>
                <a href=codes rel="external">{t(duan_model::text::qr::qr_codes())}</a>
                {edit}
            </div>
        </li>
    }
    .into_any()
}
