//! The dashboard: one field and a button to make a link, and under them the links made so far.

mod create;
mod hints;
mod list;
mod selection;

use duan_model::text::{dashboard as text, layout, link_pages, workspaces};

use self::create::NewLink;
use self::list::LinkList;
use crate::ui::context::{base_url, context};
use crate::ui::kit::*;
use crate::ui::workspace::is_looking_in;

#[component]
pub fn DashboardPage() -> impl IntoView {
    let actions = view! {
        <Show when=may_edit>
            <a class="button quiet to-deleted" href=scoped("/app/deleted")>
                <Icon glyph=Glyph::Trash/><span>{t(link_pages::recently_deleted())}</span>
            </a>
        </Show>
        <a class="button" href=scoped("/app/tags")><Icon glyph=Glyph::Tag/>{t(text::tags())}</a>
    };
    let frame = context().frame;
    let may_shorten = move || may_edit() && frame.with(|frame| !frame.domains.is_empty());
    let why_not = || {
        let why = if may_edit() {
            workspaces::no_domain()
        } else if is_looking_in() {
            workspaces::looking_in()
        } else {
            workspaces::viewing()
        };
        view! { <Notice>{t(why)}</Notice> }
    };
    view! {
        <Page title=t(layout::links()) actions=actions.into_any()>
            <Show when=may_shorten fallback=why_not><NewLink/></Show>
            <LinkList/>
            <Show when=may_shorten><Bookmarklet/></Show>
        </Page>
    }
}

/// Opens the dashboard with the address and title of the page that the browser shows.
#[component]
fn Bookmarklet() -> impl IntoView {
    let script = format!(
        "javascript:void open('{}{}'+encodeURIComponent(location.href)\
        +'&title='+encodeURIComponent(document.title))",
        base_url(),
        scoped("/app/links?url="),
    );
    view! {
        <p class="bookmarklet row muted small with-script">
            {t(text::drag_it())}
            <a class="button small" href=script on:click=|event| event.prevent_default()>{t(text::bookmarklet())}</a>
        </p>
    }
}
