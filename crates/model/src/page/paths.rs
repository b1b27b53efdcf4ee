//! Where pages are, who may open them, and which workspace an address names.

use super::query::{encoded, parameters};
use crate::{Lang, WorkspaceId};

/// Where server functions live.
pub const FUNCTIONS: &str = "/app/fn/";
/// The parameter by which a page's address names a team's workspace. Without it, a page is of the personal one.
pub const WORKSPACE_PARAMETER: &str = "workspace";
/// A team's pages call server functions below this and the team's id: Leptos can only put something before their paths.
pub const TEAM_CALLS: &str = "/app/in/";

/// Where the visitors of a link for members are sent, on the base URL.
pub const MEMBERS_DOOR: &str = "/app/go";

/// What follows `/app/`, up to the next slash.
fn section(path: &str) -> Option<&str> {
    path.strip_prefix("/app/")?.split('/').next()
}

/// Whether the page at `path` opens without an account.
pub fn is_public(path: &str) -> bool {
    matches!(section(path), Some("login" | "signup" | "setup" | "forgot" | "reset" | "report" | "join" | "shared"))
}

/// Whether what the page at `path` shows depends on the workspace.
pub fn is_workspace_page(path: &str) -> bool {
    let sections = [
        "links", "trash", "replace", "logo", "tags", "post", "stats", "top", "shares", "import", "members", "webhooks",
    ];
    section(path).is_some_and(|section| sections.contains(&section))
}

/// `address`, which has no fragment, in a team's workspace or else in the personal one.
pub fn in_workspace(address: &str, team: Option<WorkspaceId>) -> String {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let names_workspace = |pair: &str| pair.split('=').next() == Some(WORKSPACE_PARAMETER);
    let named = team.map(|team| format!("{WORKSPACE_PARAMETER}={team}"));
    let others = query.split('&').filter(|pair| !pair.is_empty() && !names_workspace(pair));
    let pairs: Vec<&str> = named.as_deref().into_iter().chain(others).collect();
    if pairs.is_empty() { path.to_owned() } else { format!("{path}?{}", pairs.join("&")) }
}

/// The workspace that a path and a query name. What is no number reads as 0, which none has.
pub fn named_workspace(path: &str, query: &str) -> Option<WorkspaceId> {
    let named = match path.strip_prefix(TEAM_CALLS) {
        Some(rest) => rest.split('/').next()?.to_owned(),
        None => parameters(query).into_iter().rfind(|(name, _)| name == WORKSPACE_PARAMETER).map(|(_, id)| id)?,
    };
    Some(named.parse().unwrap_or_default())
}

pub fn is_admin_page(path: &str) -> bool {
    path == "/app/admin" || path.starts_with("/app/admin/")
}

/// Whether `path` gives a file, so that a browser which is sent there stays on the page that it shows.
pub fn is_download(path: &str) -> bool {
    let is_named = matches!(path, "/app/export" | "/app/settings/data") || path.starts_with("/app/download/");
    is_named || path.ends_with("/qr") || path.contains('.')
}

/// The sign-in page that leads back to `here`.
pub fn sign_in_href(here: &str) -> String {
    format!("/app/login?next={}", encoded(here))
}

/// The address that switches to `lang` and leads back.
pub fn language_href(lang: Lang) -> String {
    format!("/app/language?to={}", lang.tag())
}
