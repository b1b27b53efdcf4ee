//! Signing in and up, joining a workspace, and an account's settings.

mod join;
mod recovery;
mod settings;
mod sign_in;
mod sign_up;

use duan_model::account::{PASSWORD_CHARS, SsoRefusal, with_next};
use duan_model::text::accounts::{https_needed, signing_in as text};

use crate::ui::context::base_url;
use crate::ui::kit::*;

pub use join::JoinPage;
pub use recovery::{ForgotPage, ResetPage};
pub use settings::{SettingsPage, settings_tabs};
pub use sign_in::{LoginPage, SecondStepPage};
pub use sign_up::{SetupPage, SignupPage};

/// A parameter of the page's address, or nothing. Reactive.
fn param(name: &str) -> String {
    query(name).unwrap_or_default()
}

/// The browser's own time zone, once the page is hydrated. Reactive.
fn browser_zone() -> Option<String> {
    let options = hydrated().then(|| js_sys::Intl::DateTimeFormat::default().resolved_options())?;
    js_sys::Reflect::get(&options, &"timeZone".into()).ok()?.as_string()
}

/// What each way in sends beside its own fields: the page to go on to, and the browser's time zone.
fn arrival_fields() -> AnyView {
    view! {
        <Hidden name="next" value=param("next")/>
        <input type="hidden" name="time_zone" value=|| browser_zone().unwrap_or_default()/>
    }
    .into_any()
}

/// Says, before a password is typed, that this page could not keep the cookie. The server refuses such a form too.
fn plain_http_warning() -> Option<AnyView> {
    let base_url = base_url();
    if !hydrated() || !base_url.starts_with("https:") || window().is_secure_context() {
        return None;
    }
    let location = window().location();
    let href = format!("{base_url}{}{}", location.pathname().ok()?, location.search().ok()?);
    let warning = view! {
        <Notice tone=Tone::Warning>
            <p>{t(https_needed(base_url))}</p>
            <p><a href=href rel="external">{t(text::open_over_https())}</a></p>
        </Notice>
    };
    Some(warning.into_any())
}

#[component]
fn EmailField(#[prop(optional)] value: String, #[prop(optional)] autofocus: bool) -> impl IntoView {
    // Not `type="email"`: browsers would refuse or re-encode an address that is not ASCII.
    view! {
        <Field name="email" label=t(text::email()) value inputmode="email" autocomplete="username" required=true autofocus/>
    }
}

#[component]
fn NewPasswordField(label: Text, #[prop(optional)] autofocus: bool) -> impl IntoView {
    let shortest = *PASSWORD_CHARS.start();
    let hint = t(text::password_hint(shortest));
    view! { <Field name="password" kind="password" label=t(label) hint autocomplete="new-password" required=true autofocus/> }
}

#[component]
fn CodeField(#[prop(optional)] autofocus: bool) -> impl IntoView {
    view! { <Field name="code" label=t(text::code()) autocomplete="one-time-code" required=true autofocus/> }
}

/// Why single sign-on came back without success, if it did.
fn sso_refusal() -> Option<AnyView> {
    let why = t(SsoRefusal::explain(&query("sso")?)?);
    Some(view! { <Notice tone=Tone::Danger>{why}</Notice> }.into_any())
}

/// The line at the foot of a page that leads to another way in.
fn aside(question: Option<Text>, href: String, label: Text) -> AnyView {
    view! { <p class="aside">{question.map(|question| t(question) + " ")}<a href=href>{t(label)}</a></p> }.into_any()
}

fn back_to_sign_in() -> AnyView {
    aside(None, with_next("/app/login", &param("next")), text::back_to_sign_in())
}

/// Stands in the place of a form that this link or this site does not allow.
fn refusal(why: Text) -> AnyView {
    view! { <Notice tone=Tone::Warning>{t(why)}</Notice> }.into_any()
}

/// The button below a refusal that leads to another way in.
fn way_on(page: &str, label: Text) -> AnyView {
    view! { <a class="button primary wide" href=with_next(page, &param("next"))>{t(label)}</a> }.into_any()
}
