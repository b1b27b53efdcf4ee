//! Single visits, as they are listed.

use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::LinkId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = Visit)]
pub struct KeptVisit {
    pub id: i64,
    pub at: DateTime<Utc>,
    #[schema(value_type = i64)]
    pub link_id: LinkId,
    pub short_url: String,
    pub bot: bool,
    pub source: String,
    pub referrer: String,
    pub country: String,
    pub device: String,
    pub browser: String,
    pub system: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct VisitPage {
    pub items: Vec<KeptVisit>,
    /// The `cursor` of the next page; null at the end.
    pub next: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct VisitQuery {
    /// The first day. By default the first that has visits.
    pub from: Option<NaiveDate>,
    /// The last day, which is included.
    pub to: Option<NaiveDate>,
    /// The zone of those days. By default the account's.
    pub tz: Option<String>,
    /// Lists robots too.
    pub bots: Option<bool>,
    /// By default 50.
    #[param(minimum = 1, maximum = 1000)]
    pub limit: Option<u32>,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}
