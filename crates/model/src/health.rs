//! Whether a link's destinations still answer.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Text;
use crate::text::health as text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    /// Not checked yet, or in doubt.
    #[default]
    Unknown,
    Ok,
    /// A 404, a 410 or no answer, on three checks over two days.
    Broken,
}

impl Health {
    pub const ALL: [Self; 3] = [Self::Broken, Self::Ok, Self::Unknown];

    /// In a query and in the database.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Ok => "ok",
            Self::Broken => "broken",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|health| health.name() == name)
    }

    pub fn label(self) -> Text {
        match self {
            Self::Unknown => text::unknown(),
            Self::Ok => text::ok(),
            Self::Broken => text::broken(),
        }
    }
}

/// What a check met.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckFinding {
    /// None where nothing answered.
    pub status: Option<u16>,
    pub detail: Text,
}

/// What a link's page says of its checks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checkup {
    pub last: Option<(DateTime<Utc>, CheckFinding)>,
    /// Why it cannot be checked.
    pub obstacle: Option<Text>,
}
