//! Reporting a link, and the admin's pages.

mod all_links;
mod audit;
mod blocks;
mod invitations;
mod measures;
mod queue;
mod report;
mod site;
mod teams;
mod user;
mod users;

pub use all_links::AllLinksPage;
pub use audit::AuditPage;
pub use blocks::BlocksPage;
pub use queue::ReportsPage;
pub use report::ReportPage;
pub use site::SitePage;
pub use teams::TeamsPage;
pub use user::UserPage;
pub use users::UsersPage;

use duan_model::text::moderation as text;

use crate::ui::kit::*;

fn nothing_found() -> AnyView {
    view! { <Empty icon=Glyph::Search title=t(text::nothing_found())/> }.into_any()
}
