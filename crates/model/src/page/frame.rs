//! What the server tells every page.

use serde::{Deserialize, Serialize};

use crate::account::Me;
use crate::moderation::Site;
use crate::workspace::Workspace;
use crate::{DomainId, Lang, Text};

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

/// A language's name in that language.
pub fn language_name(lang: Lang) -> &'static str {
    match lang {
        Lang::En => "English",
        Lang::Hans => "简体中文",
        Lang::Hant => "繁體中文",
    }
}
