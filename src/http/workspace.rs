//! Which workspace a browser is led to. Only a page's address says which one it acts in.

use axum::http::Uri;
use cookie::time::Duration;
use duan_core::scope::Scope;
use duan_core::{links, webhooks};
use duan_model::account::HOME;
use duan_model::page::{in_workspace, is_workspace_page, parameters};
use duan_model::workspace::{Role, Workspace};
use duan_model::{DomainId, ErrorCode, LinkId, Result, WebhookId};

use super::session::Browser;

/// The workspace that the browser was in last, so that someone who works in a team starts there.
pub const LAST_COOKIE: &str = "duan_workspace";
const LAST_LIFETIME: Duration = Duration::days(400);

impl Browser {
    /// Where to start: the links of the workspace that it was in last.
    pub(super) fn home(&self) -> String {
        let last = self.scope.as_ref().zip(self.last_workspace).and_then(|(scope, id)| scope.in_workspace(id).ok());
        in_workspace(HOME, last.as_ref().and_then(Scope::team))
    }

    /// The same with a query. If that is the offer to make a link, it leads to a workspace that can.
    pub(super) fn home_with(&self, query: &str) -> String {
        let (domains, wanted) = (&self.app.edge.domains, parameters(query));
        let value = |sought: &str| wanted.iter().find(|(name, _)| name == sought).map(|(_, value)| value.as_str());
        let domain_id = domains.named(value("domain").unwrap_or_default()).unwrap_or(DomainId::DEFAULT);
        let will_do = |workspace: &&Workspace| {
            value("alias").is_none()
                || workspace.role >= Role::Editor && domains.must_be_open(domain_id, workspace.id).is_ok()
        };
        let all = self.scope.iter().flat_map(Scope::workspaces);
        let chosen = all.filter(will_do).min_by_key(|workspace| Some(workspace.id) != self.last_workspace);
        in_workspace(&format!("{HOME}?{query}"), chosen.and_then(Workspace::team))
    }

    pub(super) fn note_workspace(&self, page: &Uri) {
        if let Ok(scope) = self.signed_in()
            && is_workspace_page(page.path())
            && scope.workspaces().len() > 1
            && self.last_workspace != Some(scope.workspace())
        {
            self.set_cookie(LAST_COOKIE, scope.workspace().to_string(), LAST_LIFETIME);
        }
    }

    /// The right address of a link's or a webhook's page, if `page` is one in another workspace: a link may have moved.
    pub(super) async fn address_if_moved(&self, page: &Uri) -> Result<Option<String>> {
        let Some(scope) = &self.scope else { return Ok(None) };
        let segments: Vec<&str> = page.path().split('/').collect();
        let ["", "app", kind @ ("links" | "webhooks"), id, ..] = segments[..] else { return Ok(None) };
        let Ok(id) = id.parse() else { return Ok(None) };
        if self.named_workspace.is_none() && scope.workspaces().len() == 1 && !scope.is_admin() {
            return Ok(None);
        }
        let team = match kind {
            "links" => links::team_of(&self.app.db, scope, LinkId(id)).await,
            _ => webhooks::get(&self.app.webhooks, scope, WebhookId(id))
                .await
                .and_then(|webhook| Ok(scope.in_workspace(webhook.workspace_id)?.team())),
        };
        let team = match team {
            Err(error) if matches!(error.code, ErrorCode::NotFound | ErrorCode::Forbidden) => return Ok(None),
            found => found?,
        };
        let here = page.path_and_query().map_or("", |here| here.as_str());
        Ok((team != self.named_workspace).then(|| in_workspace(here, team)))
    }
}
