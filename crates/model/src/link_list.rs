//! Lists of links: what is asked for, their pages, the trash, and what a workspace's links have in use.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::health::Health;
use crate::link::{Link, Status};
use crate::{LinkId, UserId};

/// Starts the cursor of a page that ends before its place.
pub const BACKWARDS: char = 'b';
/// A list is counted up to this many links.
pub const MOST_COUNTED: i64 = 10_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    #[default]
    Newest,
    Oldest,
    Clicks,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LinkQuery {
    /// Part of a code, URL, title or note, or a whole short URL.
    pub q: Option<String>,
    pub tag: Option<String>,
    /// A host.
    pub domain: Option<String>,
    /// The email of whoever made them.
    pub created_by: Option<String>,
    pub external_id: Option<String>,
    /// Only links that a person has clicked since this time, or since this day began.
    pub clicked_since: Option<String>,
    #[param(inline)]
    pub status: Option<Status>,
    #[param(inline)]
    pub health: Option<Health>,
    #[param(inline)]
    pub sort: Option<Sort>,
    #[param(minimum = 1, maximum = 500)]
    pub limit: Option<u32>,
    /// Another page's `next` or `previous`.
    pub cursor: Option<String>,
}

impl LinkQuery {
    /// The parameters that narrow the list on a page.
    pub const FILTERS: [&str; 6] = ["q", "status", "health", "tag", "domain", "created_by"];

    /// The filters in a page's query. What is empty or unknown narrows nothing.
    pub fn of_page(parameters: &[(String, String)]) -> Self {
        let given = |wanted: &str| {
            let (_, value) = parameters.iter().rfind(|(name, _)| name == wanted)?;
            (!value.is_empty()).then(|| value.clone())
        };
        let [q, status, health, tag, domain, created_by] = Self::FILTERS.map(given);
        let (status, health) = (status.as_deref().and_then(Status::named), health.as_deref().and_then(Health::named));
        Self { q, status, health, tag, domain, created_by, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LinkPage {
    pub items: Vec<Link>,
    /// The `cursor` of the next page; null at the end.
    pub next: Option<String>,
    /// The `cursor` of the page before; null at the start.
    pub previous: Option<String>,
}

/// A link in an admin's search of the whole site.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnedLink {
    pub link: Link,
    pub owner_id: UserId,
    pub owner: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OwnedLinkPage {
    pub items: Vec<OwnedLink>,
    pub next: Option<String>,
    pub previous: Option<String>,
}

/// A link in the trash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DeletedLink {
    #[schema(value_type = i64)]
    pub id: LinkId,
    pub code: String,
    pub short_url: String,
    /// Only the first 300 characters of a long one.
    pub url: String,
    pub title: Option<String>,
    pub deleted_at: DateTime<Utc>,
    /// An email; null once that account is deleted.
    pub deleted_by: Option<String>,
    pub kept_until: DateTime<Utc>,
    /// False once another link has its code or its external id, or its domain or its owner is gone.
    pub can_return: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DeletedLinkPage {
    pub items: Vec<DeletedLink>,
    /// The `cursor` of the next page; null at the end.
    pub next: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Tag {
    pub name: String,
    /// How many links have it.
    pub links: i64,
}

/// What a workspace's links have, for forms to suggest and filters to offer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InUse {
    pub tags: Vec<String>,
    /// For each of `utm::PARAMETERS`, the latest first.
    pub utm: [Vec<String>; 5],
    /// Emails. A personal workspace has none.
    pub makers: Vec<String>,
    pub has_logo: bool,
    pub may_have_cards: bool,
}
