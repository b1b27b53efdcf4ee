//! The dashboard.

use crate::ui::kit::*;

#[component]
pub fn DashboardPage() -> impl IntoView {
    view! { <Page title="DashboardPage">""</Page> }
}
