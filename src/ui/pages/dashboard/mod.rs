//! The dashboard: one field and a button to make a link, and under them the links made so far.

mod create;
mod hints;
mod list;
mod selection;

use duan_model::text::{dashboard as text, layout, link_pages};

use self::create::NewLink;
use self::list::LinkList;
use crate::ui::context::base_url;
use crate::ui::kit::*;

#[component]
pub fn DashboardPage() -> impl IntoView {
    let actions = view! {
        <a class="button quiet to-deleted" href="/app/deleted">
            <Icon glyph=Glyph::Trash/><span>{t(link_pages::recently_deleted())}</span>
        </a>
        <a class="button" href="/app/tags"><Icon glyph=Glyph::Tag/>{t(text::tags())}</a>
    };
    view! {
        <Page title=t(layout::links()) actions=actions.into_any()>
            <NewLink/>
            <LinkList/>
            <Bookmarklet/>
        </Page>
    }
}

/// Opens the dashboard with the address and title of the page that the browser shows.
#[component]
fn Bookmarklet() -> impl IntoView {
    let script = format!(
        "javascript:void open('{}/app/links?url='+encodeURIComponent(location.href)\
        +'&title='+encodeURIComponent(document.title))",
        base_url()
    );
    view! {
        <p class="bookmarklet row muted small with-script">
            {t(text::drag_it())}
            <a class="button small" href=script on:click=|event| event.prevent_default()>{t(text::bookmarklet())}</a>
        </p>
    }
}
