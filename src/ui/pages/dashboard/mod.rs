//! The dashboard: one field and a button to make a link, and under them the links made so far.

mod create;
mod filters;
mod hints;
mod kept;
mod keys;
mod list;
mod notices;
mod qr_dialog;
mod row;
mod selection;

use duan_model::text::{dashboard as text, layout, workspaces};

use self::create::NewLink;
use self::list::LinkList;
use self::notices::Troubles;
use self::qr_dialog::{QrDialog, ShownQr};
use crate::ui::context::{base_url, context};
use crate::ui::kit::*;
use crate::ui::pages::links::suggestions::{Suggestions, links_in_use};
use crate::ui::workspace::is_looking_in;

#[component]
pub fn DashboardPage() -> impl IntoView {
    let in_use = load(links_in_use);
    provide_context(ShownQr::default());
    keys::listen();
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
        <div class="page dashboard">
            <TabTitle title=t(layout::links())/>
            <h1 class="visually-hidden">{t(layout::links())}</h1>
            <Show when=may_shorten fallback=why_not><NewLink in_use/></Show>
            <JobsUnderway/>
            <Troubles/>
            <LinkList in_use/>
            <Show when=may_shorten><Bookmarklet/></Show>
            <QrDialog in_use/>
            <Suggestions in_use/>
        </div>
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
            <span><kbd>"N"</kbd>{t(text::new_link())}</span><span><kbd>"/"</kbd>{t(text::key_for_search())}</span>
            {t(text::drag_it())}
            <a class="button small" href=script on:click=|event| event.prevent_default()>{t(text::bookmarklet())}</a>
        </p>
    }
}
