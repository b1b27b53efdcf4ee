//! The trash: deleted links, to bring back or to erase.

use duan_model::LinkId;
use duan_model::link::limits::TRASH_DAYS;
use duan_model::link_list::{DeletedLink, DeletedLinkPage};
use duan_model::text::link_pages as text;
use duan_model::utm;

use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "list-deleted-links")]
async fn list_deleted_links(cursor: Option<String>) -> Result<DeletedLinkPage> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::list_trash(&app.links, &scope, Some(25), cursor.as_deref()).await
}

#[server(prefix = "/app/fn", endpoint = "restore-link")]
pub async fn restore_link(id: LinkId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::bulk(&app.links, &scope, duan_model::mass_edit::BulkAction::Restore, &[id], "").await?;
    Ok(Done::saying(text::link_restored()))
}

#[server(prefix = "/app/fn", endpoint = "restore-all-links")]
async fn restore_all_links() -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let outcome = duan_core::links::restore_all(&app.links, &scope).await?;
    Ok(Done::saying(duan_model::text::dashboard::restored(outcome.changed as usize)))
}

#[server(prefix = "/app/fn", endpoint = "erase-link")]
async fn erase_link(id: LinkId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::give_up(&app.db, &scope, id).await?;
    Ok(Done::saying(text::erased(1)))
}

#[server(prefix = "/app/fn", endpoint = "empty-trash")]
async fn empty_trash() -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    Ok(Done::saying(text::erased(duan_core::links::empty_trash(&app.links, &scope).await?)))
}

#[component]
pub fn TrashPage() -> impl IntoView {
    let trash = load(|| list_deleted_links(query("cursor")));
    let empty = trash.view(|page| {
        (!page.items.is_empty()).then(|| {
            view! {
                <Form action=RestoreAllLinks::PATH class="inline"><Submit label=t(text::restore_all()) class=""/></Form>
                <Form action=EmptyTrash::PATH class="inline">
                    <Confirm label=t(text::empty_trash()) question=t(text::empty_question())/>
                </Form>
            }
        })
    });
    let list = trash.view(|DeletedLinkPage { items, next }| {
        let rows = if items.is_empty() {
            view! {
                <Empty icon=Glyph::Trash title=t(text::nothing_deleted())>
                    <a class="button" href=scoped("/app/links")>{t(text::go_to_links())}</a>
                </Empty>
            }
            .into_any()
        } else {
            view! { <ul class="deleted-links">{items.into_iter().map(row).collect_view()}</ul> }.into_any()
        };
        view! { {rows}<Pager next/> }
    });
    // Above the list, because a link that can no longer be restored may have left it.
    let refusal = || {
        let why = t(*failure(RestoreLink::PATH).or_else(|| failure(EraseLink::PATH))?.detail);
        Some(view! { <Notice tone=Tone::Danger>{why}</Notice> })
    };
    view! {
        <Page title=t(text::trash()) lead=t(text::trash_lead(TRASH_DAYS)) actions=view! { <div class="aside row">{empty}</div> }.into_any()>
            {refusal}
            <Card class="flush">{list}</Card>
        </Page>
    }
}

fn row(
    DeletedLink { id, short_url, url, title, deleted_at, deleted_by, kept_until, can_return, .. }: DeletedLink,
) -> AnyView {
    let about = title.map_or_else(String::new, |title| format!("{title} · ")) + &bare(&utm::without_any(&url));
    let fate = t(if can_return { text::kept_until(date(kept_until)) } else { text::cannot_return() });
    let by = deleted_by.filter(|_| team().is_some());
    let facts: Vec<_> =
        [Some(t(text::deleted_on(date_time(deleted_at)))), by, Some(fate)].into_iter().flatten().collect();
    let question = t(text::erase_question(bare(&short_url)));
    let restore = can_return.then(|| {
        view! {
            <Form action=RestoreLink::PATH key=id.to_string() class="inline">
                <Hidden name="id" value=id/>
                <Submit label=t(text::restore()) class="small"/>
            </Form>
        }
    });
    view! {
        <li>
            <div>
                <p class="link-name anywhere">{bare(&short_url)}</p>
                <p class="link-facts truncate">{about}</p>
                <p class="link-facts">{facts.join(" · ")}</p>
            </div>
            <div class="row">
                {restore}
                <Form action=EraseLink::PATH key=id.to_string() class="inline">
                    <Hidden name="id" value=id/>
                    <Confirm label=t(text::erase()) question class="small quiet"/>
                </Form>
            </div>
        </li>
    }
    .into_any()
}
