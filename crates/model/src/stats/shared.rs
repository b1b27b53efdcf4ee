//! Statistics that anyone with the address may see.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{LinkId, ShareId};

/// A shared page's path is this and its token.
pub const SHARED_PAGES: &str = "/app/shared/";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SharedPage {
    #[schema(value_type = i64)]
    pub id: ShareId,
    pub url: String,
    /// With neither a link nor a tag, the page is of the whole workspace.
    #[schema(value_type = Option<i64>)]
    pub link_id: Option<LinkId>,
    /// That link's.
    pub short_url: Option<String>,
    pub tag: Option<String>,
    pub has_password: bool,
    pub expires_at: Option<DateTime<Utc>>,
    pub created_at: DateTime<Utc>,
}

#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SharedPageInput {
    #[schema(value_type = Option<i64>)]
    pub link_id: Option<LinkId>,
    pub tag: Option<String>,
    pub password: Option<String>,
    /// A time, or a date for the end of that day.
    pub expires_at: Option<String>,
}
