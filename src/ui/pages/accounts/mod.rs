//! Signing in and up, and an account's settings.

use crate::ui::kit::*;

#[component]
pub fn LoginPage() -> impl IntoView {
    view! { <Page title="LoginPage">""</Page> }
}

#[component]
pub fn SecondStepPage() -> impl IntoView {
    view! { <Page title="SecondStepPage">""</Page> }
}

#[component]
pub fn SignupPage() -> impl IntoView {
    view! { <Page title="SignupPage">""</Page> }
}

#[component]
pub fn SetupPage() -> impl IntoView {
    view! { <Page title="SetupPage">""</Page> }
}

#[component]
pub fn ForgotPage() -> impl IntoView {
    view! { <Page title="ForgotPage">""</Page> }
}

#[component]
pub fn ResetPage() -> impl IntoView {
    view! { <Page title="ResetPage">""</Page> }
}

#[component]
pub fn SettingsPage() -> impl IntoView {
    view! { <Page title="SettingsPage">""</Page> }
}
