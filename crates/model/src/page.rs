//! What the server tells every page, and what a form's server function answers.

use serde::{Deserialize, Serialize};

use crate::account::Me;
use crate::moderation::Site;
use crate::workspace::Workspace;
use crate::{DomainId, Lang, Result, Text, WorkspaceId};

/// Where server functions live.
pub const FUNCTIONS: &str = "/app/fn/";
/// The hidden field in which a form names its server function.
pub const ACTION_FIELD: &str = "_action";
/// The hidden field that tells apart the forms of one page that share a server function.
pub const KEY_FIELD: &str = "_key";
/// The hidden field, or parameter, that names the account which a page was shown to.
pub const ACCOUNT_FIELD: &str = "_account";
/// The hidden field that holds [`Showing::token`].
pub const TOKEN_FIELD: &str = "_token";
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

/// `text` as one value of a query string.
pub fn encoded(text: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    percent_encoding::utf8_percent_encode(text, RESERVED).to_string()
}

/// The names and values of a query string, each decoded once. The router's own reading decodes them twice.
pub fn parameters(query: &str) -> Vec<(String, String)> {
    let decoded = |part: &str| {
        let part = part.replace('+', " ");
        percent_encoding::percent_decode_str(&part).decode_utf8_lossy().into_owned()
    };
    let parameter = |pair: &str| {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        (decoded(name), decoded(value))
    };
    query.split('&').filter(|pair| !pair.is_empty()).map(parameter).collect()
}

/// `path` with those of `parameters` that have a value.
pub fn address(path: &str, parameters: &[(String, String)]) -> String {
    let mut address = path.to_owned();
    for (index, (name, value)) in parameters.iter().filter(|(_, value)| !value.is_empty()).enumerate() {
        address.push(if index == 0 { '?' } else { '&' });
        address.push_str(&format!("{}={}", encoded(name), encoded(value)));
    }
    address
}

/// The sign-in page that leads back to `here`.
pub fn sign_in_href(here: &str) -> String {
    format!("/app/login?next={}", encoded(here))
}

/// The address that switches to `lang` and leads back.
pub fn language_href(lang: Lang) -> String {
    format!("/app/language?to={}", lang.tag())
}

/// A language's name in that language.
pub fn language_name(lang: Lang) -> &'static str {
    match lang {
        Lang::En => "English",
        Lang::Hans => "简体中文",
        Lang::Hant => "繁體中文",
    }
}

/// What surrounds every page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub lang: Lang,
    pub me: Option<Me>,
    pub zone: Zone,
    pub site: Site,
    /// Starts every short URL; no final slash.
    pub base_url: String,
    /// The one that the page's address names. None for a visitor, and for someone who is not in it.
    pub workspace: Option<Workspace>,
    /// All that the account is in, its personal one first.
    pub workspaces: Vec<Workspace>,
    /// The domains that a link of the workspace can be made on, with their hosts. The default one comes first.
    pub domains: Vec<(DomainId, String)>,
    /// How long a link with no expiry lasts, in words, if the server sets that.
    pub default_lifetime: Option<Text>,
    /// Whether the server checks destinations.
    pub fetches: bool,
    /// For admins: the origin that the request named.
    pub reached_at: Option<String>,
    /// Zero for all but admins.
    pub open_reports: u64,
    /// For admins: the address of a proxy that sent `X-Forwarded-For` and is not trusted.
    pub untrusted_proxy: Option<String>,
    /// For admins: what needs attention on the System page, the most pressing first.
    pub concerns: Vec<Text>,
}

/// What belongs to one showing of a page, and is not loaded again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Showing {
    /// A secret that the page's forms carry, by which the server knows one that a browser sends for a second time.
    pub token: String,
    /// The query of the list of links, if the reader came from there.
    pub list_query: String,
}

/// A time zone as the instants at which its offset changes, so that the browser needs no table of zones.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Zone {
    /// Seconds east of UTC before the first change.
    pub first: i32,
    /// Unix seconds, and the offset from then on; in order.
    pub changes: Vec<(i64, i32)>,
}

impl Zone {
    pub fn offset_at(&self, instant: i64) -> i32 {
        let last_change = self.changes.iter().rev().find(|(since, _)| *since <= instant);
        last_change.map_or(self.first, |(_, offset)| *offset)
    }
}

/// The last form that was sent, and how it went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub action: String,
    pub key: String,
    /// What was typed, without passwords. Empty where the browser still has it.
    pub fields: Vec<(String, String)>,
    /// The server function's answer, as JSON.
    pub result: Result<String>,
}

impl Outcome {
    /// What is to happen next, if the function answered with a [`Done`].
    pub fn done(&self) -> Option<Done> {
        serde_json::from_str(self.result.as_ref().ok()?).ok()
    }
}

/// The answer of a server function that has no data for the page, only what happens next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Done {
    pub toast: Option<Text>,
    pub undo: Option<Undo>,
    pub go_to: Option<String>,
}

/// The form behind a toast's Undo button.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Undo {
    pub action: String,
    pub fields: Vec<(String, String)>,
}

impl Done {
    /// Stays on the page and shows a toast.
    pub fn saying(toast: Text) -> Self {
        Self { toast: Some(toast), ..Self::default() }
    }

    /// Goes to another page. The caller checks an address that came from the request.
    pub fn go_to(address: impl Into<String>) -> Self {
        Self::default().then_go_to(address)
    }

    #[must_use]
    pub fn then_go_to(self, address: impl Into<String>) -> Self {
        Self { go_to: Some(address.into()), ..self }
    }

    /// Gives the toast a button that sends `fields` to the server function at `action`.
    #[must_use]
    pub fn with_undo<'a>(self, action: &str, fields: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        let fields = fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Self { undo: Some(Undo { action: action.to_owned(), fields }), ..self }
    }
}
