//! The way to each part of the site: a side bar, and on a phone a bar at the bottom with a menu for the rest.

use duan_model::account::Me;
use duan_model::text::{imports, layout as text, link_pages, workspaces};
use web_sys::HtmlElement;

use super::context::context;
use super::kit::*;

const MORE: &str = "more-sections";

/// The count of open reports, where there are any.
pub(super) fn open_reports() -> impl IntoView {
    let frame = context().frame;
    move || {
        let count = frame.with(|frame| frame.open_reports);
        (count > 0).then(|| view! { <span class="count" title=t(text::open_reports(count))>{grouped(count)}</span> })
    }
}

#[component]
pub(super) fn Navigation(me: Me) -> impl IntoView {
    let path = context().path;
    let item = move |href: &'static str, glyph, label| {
        let within = move |path: &String| match path.as_str() {
            "/app/replace" | "/app/logo" => href == "/app/links",
            "/app/shares" => href == "/app/stats",
            _ if path.starts_with("/app/webhooks") => href == "/app/settings",
            _ => path.starts_with(href),
        };
        view! {
            <a href=scoped(href) aria-current=move || path.with(within).then_some("page")>
                <Icon glyph/>{t(label)}{(href == "/app/admin").then(open_reports)}
            </a>
        }
        .into_any()
    };
    let edits = Memo::new(|_| may_edit());
    let for_role = move || match edits.get() {
        true => vec![
            item("/app/post", Glyph::Post, text::post()),
            item("/app/import", Glyph::Upload, text::import()),
            item("/app/trash", Glyph::Trash, link_pages::trash()),
        ],
        false => vec![item("/app/import", Glyph::Download, imports::export())],
    };
    let more = NodeRef::<leptos::html::Div>::new();
    let close = move |_| _ = more.get_untracked().map(|more| HtmlElement::hide_popover(&more));
    let email = me.email.clone();
    view! {
        <nav class="sections" aria-label=t(text::sections())>
            {item("/app/links", Glyph::Link, text::links())}
            {item("/app/stats", Glyph::Chart, text::statistics())}
            {item("/app/top", Glyph::Trend, text::most_visited())}
            {item("/app/tags", Glyph::Tag, link_pages::tags())}
            <button type="button" popovertarget=MORE><Icon glyph=Glyph::More/>{t(text::more())}{open_reports()}</button>
            <div node_ref=more id=MORE class="sheet" popover="auto" on:click=close>
                {for_role}
                {team().map(|_| item("/app/members", Glyph::Users, workspaces::members()))}
                {item("/app/settings", Glyph::Settings, text::settings())}
                {me.is_admin.then(|| item("/app/admin", Glyph::Shield, text::admin()))}
            </div>
        </nav>
        <div class="account">
            <span class="truncate" title=email>{me.email}</span>
            <Form action=SignOut::PATH class="inline">
                <button type="submit" class="button quiet icon-only" title=t(text::sign_out())>
                    <Icon glyph=Glyph::SignOut/><span>{t(text::sign_out())}</span>
                </button>
            </Form>
        </div>
    }
}

#[server(prefix = "/app/fn", endpoint = "sign-out")]
async fn sign_out() -> Result<Done> {
    crate::http::call::browser().await?.sign_out().await?;
    Ok(Done::go_to("/app/login"))
}
