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
pub use users::{UsersPage, one_time_link};

use duan_model::text::moderation as text;

use crate::ui::kit::*;

/// A table's head, with a hidden heading over the buttons where `with_actions` says so.
pub(super) fn table_head(headings: Vec<Text>, with_actions: bool) -> AnyView {
    let cells = headings.into_iter().map(|heading| view! { <th scope="col">{t(heading)}</th> }).collect_view();
    let actions =
        with_actions.then(|| view! { <th scope="col"><span class="visually-hidden">{t(text::actions())}</span></th> });
    view! { <thead><tr>{cells}{actions}</tr></thead> }.into_any()
}

fn nothing_found() -> AnyView {
    view! { <Empty icon=Glyph::Search title=t(text::nothing_found())/> }.into_any()
}
