//! The routes.

use leptos::prelude::*;
use leptos_router::components::{FlatRoutes, Route, Router};
use leptos_router::path;

use super::context::IN_BROWSER;
use super::layout::{Layout, NotFound};
use super::pages::{accounts, dashboard, import, links, moderation, stats, system, webhooks, workspaces};
use super::place;

/// Who may open which page is in `duan_model::page`; each server function checks for itself.
#[component]
pub fn App() -> impl IntoView {
    leptos_meta::provide_meta_context();
    if IN_BROWSER {
        place::watch_history();
    }
    view! {
        <Router>
            <Layout>
                <FlatRoutes fallback=NotFound>
                    <Route path=path!("/app/login") view=accounts::LoginPage/>
                    <Route path=path!("/app/login/code") view=accounts::SecondStepPage/>
                    <Route path=path!("/app/signup") view=accounts::SignupPage/>
                    <Route path=path!("/app/setup") view=accounts::SetupPage/>
                    <Route path=path!("/app/forgot") view=accounts::ForgotPage/>
                    <Route path=path!("/app/reset") view=accounts::ResetPage/>
                    <Route path=path!("/app/settings") view=accounts::SettingsPage/>
                    <Route path=path!("/app/links") view=dashboard::DashboardPage/>
                    <Route path=path!("/app/links/:id") view=stats::LinkStatsPage/>
                    <Route path=path!("/app/links/:id/edit") view=links::EditPage/>
                    <Route path=path!("/app/links/:id/duplicate") view=links::DuplicatePage/>
                    <Route path=path!("/app/trash") view=links::TrashPage/>
                    <Route path=path!("/app/replace") view=links::ReplacePage/>
                    <Route path=path!("/app/logo") view=links::LogoPage/>
                    <Route path=path!("/app/tags") view=links::TagsPage/>
                    <Route path=path!("/app/post") view=links::PostPage/>
                    <Route path=path!("/app/stats") view=stats::StatsPage/>
                    <Route path=path!("/app/top") view=stats::TopPage/>
                    <Route path=path!("/app/shares") view=stats::SharesPage/>
                    <Route path=path!("/app/shared/:token") view=stats::SharedStatsPage/>
                    <Route path=path!("/app/import") view=import::ImportPage/>
                    <Route path=path!("/app/members") view=workspaces::MembersPage/>
                    <Route path=path!("/app/webhooks") view=webhooks::WebhooksPage/>
                    <Route path=path!("/app/webhooks/:id") view=webhooks::WebhookPage/>
                    <Route path=path!("/app/join") view=accounts::JoinPage/>
                    <Route path=path!("/app/report") view=moderation::ReportPage/>
                    <Route path=path!("/app/admin") view=stats::OverviewPage/>
                    <Route path=path!("/app/admin/reports") view=moderation::ReportsPage/>
                    <Route path=path!("/app/admin/links") view=moderation::AllLinksPage/>
                    <Route path=path!("/app/admin/users") view=moderation::UsersPage/>
                    <Route path=path!("/app/admin/users/:id") view=moderation::UserPage/>
                    <Route path=path!("/app/admin/workspaces") view=moderation::TeamsPage/>
                    <Route path=path!("/app/admin/blocks") view=moderation::BlocksPage/>
                    <Route path=path!("/app/admin/domains") view=links::DomainsPage/>
                    <Route path=path!("/app/admin/audit") view=moderation::AuditPage/>
                    <Route path=path!("/app/admin/site") view=moderation::SitePage/>
                    <Route path=path!("/app/admin/system") view=system::SystemPage/>
                </FlatRoutes>
            </Layout>
        </Router>
    }
}
