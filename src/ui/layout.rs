//! What surrounds a page: navigation, the admin's warnings, the footer and the toast.

use std::time::Duration;

use duan_model::Lang;
use duan_model::account::HOME;
use duan_model::page::{Undo, is_admin_page, is_public, language_href, language_name};
use duan_model::stats::SHARED_PAGES;
use duan_model::text::{layout as text, system, workspaces};

use super::context::{self, context, here};
use super::kit::*;
use super::sections::{Navigation, open_reports};
use super::switcher::Switcher;
use super::workspace::role;
use super::{dom, draft};

const SYSTEM_PAGE: &str = "/app/admin/system";

#[component]
pub fn Layout(children: Children) -> impl IntoView {
    context::provide();
    let context = context();
    let me = Memo::new(move |_| {
        let public = context.path.with(|path| is_public(path));
        context.frame.with(|frame| frame.me.clone()).filter(|_| !public)
    });
    let is_admin = move || me.with(|me| me.as_ref().is_some_and(|me| me.is_admin));
    let other_account = move || context.other_account.get().filter(|_| me.with(Option::is_some));
    let is_removed = Memo::new(move |_| me.with(Option::is_some) && role().is_none());
    // `/` leads to the workspace that was opened last, which may be another tab's.
    let home =
        move || if context.frame.with(|frame| frame.workspaces.len() > 1) { scoped(HOME) } else { "/".to_owned() };
    let class = move || match me.with(Option::is_some) {
        true => "frame signed-in",
        false if context.path.with(|path| path.starts_with(SHARED_PAGES)) => "frame open",
        false => "frame plain",
    };
    view! {
        <div class=class>
            <header class="masthead">
                <a class="skip button" href="#content" rel="external">{t(text::skip())}</a>
                <a class="brand" href=home rel="external">
                    <Logo/><span>{move || context.frame.with(|frame| frame.site.name.clone())}</span>
                </a>
                {move || me.get().map(|me| view! { <Switcher/><Navigation me/> })}
            </header>
            <main id="content" class:shut-out=move || other_account().is_some() || is_removed.get()>
                {move || other_account().map(|email| view! { <OtherAccount email/> })}
                {move || is_removed.get().then(Removed)}
                {move || is_admin().then(Warnings)}
                {move || (is_admin() && context.path.with(|path| is_admin_page(path))).then(AdminTabs)}
                {children()}
                <Toast/>
            </main>
            <Footer/>
        </div>
    }
}

#[component]
pub fn NotFound() -> impl IntoView {
    view! {
        <div class="page">
            <TabTitle title=t(text::not_found())/>
            <h1 class="visually-hidden">{t(text::not_found())}</h1>
            <Failure error=Error::not_found()/>
        </div>
    }
}

/// Stands in for a page whose browser has signed in to another account. The page comes back if the first one does.
#[component]
fn OtherAccount(email: String) -> impl IntoView {
    let (why, go_on) = (t(text::other_account(&email)), t(text::continue_as(&email)));
    view! {
        <Notice tone=Tone::Danger>
            <p>{why}</p>
            <p><a class="button" href="/" rel="external">{go_on}</a></p>
        </Notice>
    }
}

/// Stands in for the page of a workspace from which the reader has been removed.
#[component]
fn Removed() -> impl IntoView {
    view! {
        <Notice tone=Tone::Danger>
            <p>{t(workspaces::not_in_workspace())}</p>
            <p><a class="button" href=HOME rel="external">{t(workspaces::go_to_personal())}</a></p>
        </Notice>
    }
}

#[component]
fn AdminTabs() -> impl IntoView {
    let path = context().path;
    let within = |path: &str, href: &str| path == href || (href != "/app/admin" && path.starts_with(href));
    let tab = move |href: &'static str, label| {
        view! {
            <a href=scoped(href) aria-current=move || path.with(|path| within(path, href)).then_some("page")>
                {t(label)}{(href == "/app/admin/reports").then(open_reports)}
            </a>
        }
    };
    view! {
        <Tabs label=t(text::admin())>
            {tab("/app/admin", text::overview())}
            {tab("/app/admin/reports", text::reports())}
            {tab("/app/admin/links", text::all_links())}
            {tab("/app/admin/users", text::users())}
            {tab("/app/admin/workspaces", workspaces::workspaces())}
            {tab("/app/admin/blocks", text::blocks())}
            {tab("/app/admin/domains", text::domains())}
            {tab("/app/admin/audit", text::audit_log())}
            {tab("/app/admin/site", text::site())}
            {tab(SYSTEM_PAGE, system::system())}
        </Tabs>
    }
}

/// Settings that do not fit the way this admin reached the server, and what the System page has to say.
#[component]
fn Warnings() -> impl IntoView {
    let frame = context().frame;
    let warning = |text: Text, setting: String| {
        view! { <Notice tone=Tone::Warning>{t(text)}" "<code>{setting}</code></Notice> }
    };
    let base_url = move || {
        let (base_url, seen) = frame.with(|frame| (frame.base_url.clone(), frame.reached_at.clone()));
        // Only the browser knows its address for sure: a proxy may have rewritten `Host`.
        let origin = if hydrated() { window().location().origin().ok()? } else { seen? };
        (origin != base_url)
            .then(|| warning(text::other_base_url(&origin, base_url), format!("DUAN_BASE_URL={origin}")))
    };
    let proxy = move || {
        let proxy = frame.with(|frame| frame.untrusted_proxy.clone())?;
        Some(warning(text::untrusted_proxy(&proxy), format!("DUAN_TRUSTED_PROXIES={proxy}")))
    };
    let path = context().path;
    let concern = move || {
        let (first, count) = frame.with(|frame| Some((frame.concerns.first()?.clone(), frame.concerns.len())))?;
        path.with(|path| path != SYSTEM_PAGE).then(|| {
            let more = (count > 1).then(|| format!("{} ", t(system::and_more(count - 1))));
            view! {
                <Notice tone=Tone::Warning>
                    {t(first)}" "{more}<a href=scoped(SYSTEM_PAGE)>{t(system::open_system())}</a>
                </Notice>
            }
        })
    };
    (base_url, proxy, concern)
}

#[component]
fn Footer() -> impl IntoView {
    let frame = context().frame;
    let links = move || {
        let links = frame.with(|frame| frame.site.footer.clone());
        links.into_iter().map(|link| view! { <a href=link.url rel="external">{link.label}</a> }).collect_view()
    };
    let keep_drafts = |click: leptos::ev::MouseEvent| {
        if dom::leads_away(&click) {
            draft::hand_over();
        }
    };
    let language = |choice: Lang| {
        let current = (choice == lang()).then_some("true");
        view! {
            <a
                href=language_href(choice) rel="external nofollow" lang=choice.tag() aria-current=current
                on:click=keep_drafts
            >
                {language_name(choice)}
            </a>
        }
    };
    view! {
        <footer class="footer">
            <div>{links}<a href="/app/report">{t(text::report_a_link())}</a></div>
            <nav aria-label=t(text::language())>{Lang::ALL.map(language)}</nav>
        </footer>
    }
}

#[component]
fn Toast() -> impl IntoView {
    let toast = context().toast;
    // A toast with an undo waits to be dismissed, so that nobody has to hurry.
    Effect::new(move |timer: Option<Option<TimeoutHandle>>| {
        if let Some(timer) = timer.flatten() {
            timer.clear();
        }
        let fleeting = toast.with(|toast| toast.as_ref().is_some_and(|toast| toast.undo.is_none()));
        if fleeting { set_timeout_with_handle(move || toast.set(None), Duration::from_secs(6)).ok() } else { None }
    });
    let undo = |Undo { action, fields }| {
        view! {
            <Form action key="undo" class="inline">
                {fields.into_iter().map(|(name, value)| view! { <Hidden name value/> }).collect_view()}
                <Submit label=t(text::undo()) class="small"/>
            </Form>
        }
    };
    let shown = move || {
        let done = toast.get()?;
        let message = t(done.toast?);
        let dismiss = move |event: leptos::ev::MouseEvent| {
            event.prevent_default();
            toast.set(None);
        };
        Some(view! {
            <div class="toast">
                <p>{message}</p>
                {done.undo.map(undo)}
                <a class="button quiet small icon-only" href=here on:click=dismiss>
                    <Icon glyph=Glyph::Close/><span>{t(text::dismiss())}</span>
                </a>
            </div>
        })
    };
    let is_stale = Memo::new(|_| context().stale.get() > 0);
    let stale = move || {
        is_stale.get().then(|| {
            view! {
                <div class="stale">
                    <p>{t(text::not_updated())}</p>
                    <button type="button" class="button small" on:click=|_| refresh()>{t(text::try_again())}</button>
                </div>
            }
        })
    };
    view! { <div class="toasts" role="status">{stale} {shown}</div> }
}
