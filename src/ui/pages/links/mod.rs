//! Editing a link, deleted links, tags, posts and domains.

mod deleted;
mod details;
mod domains;
mod edit;
mod history;
pub mod moving;
mod options;
mod post;
mod routing;
mod tags;

pub use deleted::DeletedPage;
pub use domains::DomainsPage;
pub use edit::EditPage;
pub use options::LinkOptions;
pub use post::PostPage;
pub use tags::{TagsPage, list_tags};
