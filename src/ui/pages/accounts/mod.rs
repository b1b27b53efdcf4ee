//! Signing in and up, and an account's settings.

mod recovery;
mod settings;
mod sign_in;
mod sign_up;

pub use recovery::{ForgotPage, ResetPage};
pub use settings::SettingsPage;
pub use sign_in::{LoginPage, SecondStepPage};
pub use sign_up::{SetupPage, SignupPage};

use crate::model::account::{PASSWORD_LENGTH, SsoRefusal};
use crate::model::text::accounts::entry as text;
use crate::ui::kit::*;

/// A parameter of the page's address, or nothing. Reactive.
fn param(name: &str) -> String {
    query(name).unwrap_or_default()
}

/// The browser's own time zone, once the page is hydrated. Reactive.
fn browser_zone() -> Option<String> {
    let options = hydrated().then(|| js_sys::Intl::DateTimeFormat::default().resolved_options())?;
    js_sys::Reflect::get(&options, &"timeZone".into()).ok()?.as_string()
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
    let hint = t(text::password_hint(PASSWORD_LENGTH.0));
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
    aside(None, "/app/login".to_owned(), text::back_to_sign_in())
}

/// A form, or in its place the reason why this link or this site does not allow it.
fn unless_refused<T>(answer: Result<T>, form: impl FnOnce(T) -> AnyView) -> AnyView {
    answer.map_or_else(|error| view! { <Notice tone=Tone::Warning>{t(*error.detail)}</Notice> }.into_any(), form)
}
