//! The page that lists, renames and deletes tags.

use duan_model::link::{Tag, limits};
use duan_model::page::encoded;
use duan_model::tag_list;
use duan_model::text::{bounds, layout, link_pages as text, workspaces};

use crate::ui::kit::*;

const PAGE_SIZE: usize = 50;

#[server(prefix = "/app/fn", endpoint = "list-tags")]
pub async fn list_tags() -> Result<Vec<Tag>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::tags(&app.links, &scope).await
}

#[server(prefix = "/app/fn", endpoint = "find-tags")]
async fn find_tags(#[server(default)] words: String) -> Result<Vec<Tag>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::find_tags(&app.links, &scope, &words).await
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
        let is_cut = tags.len() == limits::TAGS_LISTED;
        (tags.len() > PAGE_SIZE).then(|| {
            view! {
                <div class="stack">
                    {is_cut.then(|| view! { <p class="muted">{t(bounds::most_used_tags(limits::TAGS_LISTED))}</p> })}
                    <Filters><Search label=t(bounds::search_tags())/></Filters>
                </div>
            }
        })
    });
    let list = load(|| find_tags(query("q").unwrap_or_default())).view(|tags| {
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
        (move || page_of(&tags)).into_any()
    });
    let lead = t(if untrack(may_edit) { text::tags_lead() } else { workspaces::viewing() });
    view! { <Page title=t(text::tags()) lead><JobsUnderway/>{search}<Card class="flush">{list}</Card></Page> }
}

/// The cursor is a page's number. The last page stands in for one that deleting has emptied.
fn page_of(tags: &[Tag]) -> AnyView {
    let last = tags.len().div_ceil(PAGE_SIZE);
    let number = query("cursor").and_then(|number| number.parse().ok()).unwrap_or(1).clamp(1, last);
    let rows = tags.iter().skip((number - 1) * PAGE_SIZE).take(PAGE_SIZE).cloned().map(row).collect_view();
    let next = (number < last).then(|| (number + 1).to_string());
    view! { <ul class="tag-list">{rows}</ul><Pager next/> }.into_any()
}

fn row(Tag { name, links }: Tag) -> AnyView {
    let [list, stats, codes] =
        ["links", "stats", "qr.zip"].map(|page| scoped(&format!("/app/{page}?tag={}", encoded(&name))));
    let (label, question) = (t(text::name_of(&name)), t(text::delete_tag(&name)));
    let [rename_key, delete_key, from] = std::array::from_fn(|_| name.clone());
    let to = tag_list::written(std::slice::from_ref(&name));
    let (rename, delete) = if may_edit() {
        let rename = view! {
            <Form action=RenameTag::PATH key=rename_key class="row" reset=true>
                <Hidden name="from" value=from/>
                <Field name="to" label value=to hide_label=true required=true/>
                <Submit label=t(text::rename()) class=""/>
            </Form>
        };
        let delete = view! {
            <Form action=DeleteTag::PATH key=delete_key class="inline">
                <Hidden name="tag" value=name/>
                <Confirm label=t(layout::delete()) question class="quiet danger"/>
            </Form>
        };
        (rename.into_any(), Some(delete))
    } else {
        (view! { <strong class="anywhere">{name}</strong> }.into_any(), None)
    };
    view! {
        <li>
            {rename}
            <div class="row">
                <a class="button quiet" href=list><Icon glyph=Glyph::Link/>{t(text::link_count(links))}</a>
                <a class="button quiet" href=stats><Icon glyph=Glyph::Chart/>{t(layout::statistics())}</a>
                <a class="button quiet" href=codes rel="external"><Icon glyph=Glyph::Qr/>{t(text::qr_codes())}</a>
                {delete}
            </div>
        </li>
    }
    .into_any()
}
