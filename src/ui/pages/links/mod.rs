//! Editing a link, tags, posts and domains.

use crate::ui::kit::*;

#[component]
pub fn EditPage() -> impl IntoView {
    view! { <Page title="EditPage">""</Page> }
}

#[component]
pub fn TagsPage() -> impl IntoView {
    view! { <Page title="TagsPage">""</Page> }
}

#[component]
pub fn PostPage() -> impl IntoView {
    view! { <Page title="PostPage">""</Page> }
}

#[component]
pub fn DomainsPage() -> impl IntoView {
    view! { <Page title="DomainsPage">""</Page> }
}
