//! Statistics and rankings.

use crate::ui::kit::*;

#[component]
pub fn LinkStatsPage() -> impl IntoView {
    view! { <Page title="LinkStatsPage">""</Page> }
}

#[component]
pub fn StatsPage() -> impl IntoView {
    view! { <Page title="StatsPage">""</Page> }
}

#[component]
pub fn TopPage() -> impl IntoView {
    view! { <Page title="TopPage">""</Page> }
}

#[component]
pub fn OverviewPage() -> impl IntoView {
    view! { <Page title="OverviewPage">""</Page> }
}
