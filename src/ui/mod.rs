//! The pages. A page imports `crate::ui::kit::*`, which includes Leptos's prelude.
//!
//! ```ignore
//! #[server(prefix = "/app/fn", endpoint = "find-tags")]
//! async fn find_tags(#[server(default)] words: String) -> Result<Vec<Tag>> {
//!     // Server code is named inside the body, which the browser's half leaves out.
//!     let (app, scope) = crate::http::call::signed_in().await?;
//!     duan_core::links::find_tags(&app.links, &scope, &words).await
//! }
//!
//! #[server(prefix = "/app/fn", endpoint = "rename-tag")]
//! async fn rename_tag(from: String, to: String) -> Result<Done> {
//!     let (app, scope) = crate::http::call::signed_in().await?;
//!     let changed = duan_core::links::rename_tag(&app.links, &scope, &from, &to).await?;
//!     Ok(Done::saying(text::tag_renamed(changed)))
//! }
//!
//! #[component]
//! pub fn TagsPage() -> impl IntoView {
//!     let tags = load(|| find_tags(query("q").unwrap_or_default()));
//!     let row = |tag: Tag| view! {
//!         <Form action=RenameTag::PATH key=tag.name.clone() class="row">
//!             <Hidden name="from" value=tag.name.clone()/>
//!             <Field name="to" label=t(text::name_of(&tag.name)) value=tag.name required=true/>
//!             <Submit label=t(text::rename())/>
//!         </Form>
//!     };
//!     view! {
//!         <Page title=t(text::tags())>
//!             <Filters><Search label=t(bounds::search_tags())/></Filters>
//!             <Card>{tags.view(move |tags| tags.into_iter().map(row).collect_view())}</Card>
//!         </Page>
//!     }
//! }
//! ```
//!
//! | For | See |
//! | --- | --- |
//! | Reading data: `load`, `Data::view`, `refresh` | `data.rs` |
//! | Changing data: `Form`, `Done` (toast, undo, redirect), `result` | `form.rs`, `duan_model::page` |
//! | What no form need think of: double clicks and drafts | `gesture.rs`, `draft.rs` |
//! | A form that a reload sends again, without JavaScript | `src/http/pages/once.rs` |
//! | `Field`, `TextArea`, `Select`, `Checkbox`, `Hidden`, `was`, `Submit`, `Confirm`, `Fold` | `components/fields.rs` |
//! | `t`, `me`, `date`, `date_time`, `local`, `grouped` | `context.rs`, `format.rs`, `duan_model::text` |
//! | `scoped` and `link_href`, which every address of a workspace's page needs; `may_edit` | `workspace.rs` |
//! | `query`, `href_with`, `path_id`, `Filters`, `Search`, `Pager`, `Tabs` | `components/navigation.rs` |
//! | `Page`, `Card`, `Notice`, `Badge`, `Empty`, `Table`, `table_head` | `components/surfaces.rs` |
//! | `CopyButton`, `CopyField`, `ShareButton` | `components/copy.rs` |
//! | `Icon`, `DownloadForm`, `LinkHeader`, `StatusBadge`, `Sparkline`, `JobsUnderway` | the rest of `components/` |
//! | Variables, and classes such as `button primary`, `stack`, `row`, `columns`, `muted` | `style/` |
//! | The app, the scope and extractors inside a server function | `src/http/call.rs` |
//!
//! An anchor to anything but a page (a short link, a download) needs `rel="external"`.

mod app;
pub mod components;
pub mod context;
pub mod data;
mod dom;
mod draft;
pub mod form;
pub mod format;
mod gesture;
mod handover;
mod layout;
pub mod pages;
mod place;
mod sections;
pub mod switcher;
pub mod workspace;

pub use app::App;

/// All that a page needs in scope.
pub mod kit {
    pub use leptos::prelude::*;
    pub use leptos::server_fn::ServerFn;

    // Leptos has an `EmptyPropsBuilder` of its own.
    pub use super::components::{EmptyPropsBuilder, *};
    pub use super::context::{as_this_account, hydrated, lang, me, refresh, t, toast};
    pub use super::data::{Data, load};
    pub use super::form::{Form, dismiss, failure, result, submitted};
    pub use super::format::{age, date, date_time, day, input_date_time, local, sorted_by, today};
    pub use super::workspace::{link_href, may_edit, may_edit_link, scoped, team};
    pub use duan_model::page::Done;
    pub use duan_model::text::grouped;
    pub use duan_model::{Error, ErrorCode, Result, Text};
}
