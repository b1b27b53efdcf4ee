//! The page that lists recently deleted links, and brings them back.

use duan_model::LinkId;
use duan_model::link::{DeletedLink, DeletedLinkPage};
use duan_model::text::link_pages as text;

use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "list-deleted-links")]
async fn list_deleted_links(cursor: Option<String>) -> Result<DeletedLinkPage> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::recently_deleted(&app.links, &scope, cursor.as_deref()).await
}

#[server(prefix = "/app/fn", endpoint = "restore-link")]
pub async fn restore_link(id: LinkId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::bulk(&app.links, &scope, duan_model::link::BulkAction::Restore, &[id], "").await?;
    Ok(Done::saying(text::link_restored()))
}

#[component]
pub fn DeletedPage() -> impl IntoView {
    let list = load(|| list_deleted_links(query("cursor"))).view(|DeletedLinkPage { items, next }| {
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
        let why = t(*failure(RestoreLink::PATH)?.detail);
        Some(view! { <Notice tone=Tone::Danger>{why}</Notice> })
    };
    view! {
        <Page title=t(text::recently_deleted()) lead=t(text::recently_deleted_lead())>
            {refusal}
            <Card class="flush">{list}</Card>
        </Page>
    }
}

fn row(DeletedLink { id, short_url, url, title, kept_until, can_return }: DeletedLink) -> AnyView {
    let about = title.map_or_else(String::new, |title| format!("{title} · ")) + &bare(&url);
    let fate = t(if can_return { text::kept_until(date_time(kept_until)) } else { text::cannot_return() });
    let restore = can_return.then(|| {
        view! {
            <Form action=RestoreLink::PATH key=id.to_string() class="inline">
                <Hidden name="id" value=id/>
                <Submit label=t(text::restore()) class=""/>
            </Form>
        }
    });
    view! {
        <li>
            <div>
                <p class="link-name anywhere">{bare(&short_url)}</p>
                <p class="link-facts truncate">{about}</p>
                <p class="link-facts">{fate}</p>
            </div>
            {restore}
        </li>
    }
    .into_any()
}
