//! Import and export.

use crate::ui::kit::*;

#[component]
pub fn ImportPage() -> impl IntoView {
    view! { <Page title="ImportPage">""</Page> }
}
