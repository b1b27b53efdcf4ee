//! A link's forms and QR code, the trash, find and replace, tags, posts and domains.

mod card;
mod checkup;
mod details;
mod domains;
mod duplicate;
mod edit;
mod history;
mod logo;
pub mod moving;
pub mod options;
mod post;
pub mod qr;
mod replace;
mod routing;
pub mod suggestions;
mod tags;
mod trash;

pub use domains::DomainsPage;
pub use duplicate::DuplicatePage;
pub use edit::EditPage;
pub use logo::LogoPage;
pub use post::PostPage;
pub use replace::{ReplacePage, UndoMassEdit};
pub use tags::TagsPage;
pub use trash::TrashPage;
