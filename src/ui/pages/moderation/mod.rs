//! Reporting a link, and the admin's pages.

use crate::ui::kit::*;

#[component]
pub fn ReportPage() -> impl IntoView {
    view! { <Page title="ReportPage">""</Page> }
}

#[component]
pub fn ReportsPage() -> impl IntoView {
    view! { <Page title="ReportsPage">""</Page> }
}

#[component]
pub fn AllLinksPage() -> impl IntoView {
    view! { <Page title="AllLinksPage">""</Page> }
}

#[component]
pub fn UsersPage() -> impl IntoView {
    view! { <Page title="UsersPage">""</Page> }
}

#[component]
pub fn BlocksPage() -> impl IntoView {
    view! { <Page title="BlocksPage">""</Page> }
}

#[component]
pub fn AuditPage() -> impl IntoView {
    view! { <Page title="AuditPage">""</Page> }
}

#[component]
pub fn SitePage() -> impl IntoView {
    view! { <Page title="SitePage">""</Page> }
}
