//! What an import is asked to do, and what it did.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{Error, Text};

/// The largest file that can be uploaded. The CLI has no limit.
pub const UPLOAD_LIMIT_MIB: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ImportFormat)]
pub enum Format {
    Duan,
    Bitly,
    Shlink,
    Yourls,
    Kutt,
    Dub,
    Chhoto,
    Rebrandly,
    #[serde(rename = "shortio")]
    ShortIo,
    /// A `_redirects` file.
    Redirects,
    List,
}

impl Format {
    /// The product that writes such files.
    pub fn product(self) -> Option<&'static str> {
        match self {
            Self::Duan => Some("duan"),
            Self::Bitly => Some("Bitly"),
            Self::Shlink => Some("Shlink"),
            Self::Yourls => Some("YOURLS"),
            Self::Kutt => Some("Kutt"),
            Self::Dub => Some("Dub"),
            Self::Chhoto => Some("Chhoto URL"),
            Self::Rebrandly => Some("Rebrandly"),
            Self::ShortIo => Some("Short.io"),
            Self::Redirects | Self::List => None,
        }
    }
}

/// How to read a date such as `03/04/2026`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    pub fn name(self) -> &'static str {
        match self {
            Self::DayFirst => "day-first",
            Self::MonthFirst => "month-first",
        }
    }
}

impl std::str::FromStr for DateOrder {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = [Self::DayFirst, Self::MonthFirst].into_iter().find(|order| order.name() == name);
        found.ok_or("write day-first or month-first")
    }
}

#[derive(Clone, Debug, Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
// A misspelt `dry_run` must not import for real.
#[serde(deny_unknown_fields)]
pub struct ImportOptions {
    /// Report what would happen, and change nothing.
    #[param(required = false)]
    #[serde(default, deserialize_with = "switch")]
    pub dry_run: bool,
    /// The zone of times that name none, such as `Europe/Berlin`. By default the account's.
    pub tz: Option<String>,
    /// Without it, a creation date that could be read either way is left out, and such a start or expiry rejects its row.
    #[param(inline)]
    pub dates: Option<DateOrder>,
}

/// Takes `?dry_run`, `?dry_run=1` and `?dry_run=true` alike.
fn switch<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    match String::deserialize(deserializer)?.to_ascii_lowercase().as_str() {
        "" | "1" | "true" => Ok(true),
        "0" | "false" => Ok(false),
        _ => Err(serde::de::Error::custom("expected true or false")),
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    #[serde(flatten, with = "stored_format")]
    pub format: Format,
    pub imported: u64,
    pub unchanged: u64,
    pub rejected: u64,
    /// What does not come across as it was.
    pub notes: Vec<Text>,
    /// The first new links, by which a person sees whether the file was read as they meant.
    #[serde(default)]
    pub first_rows: Vec<FirstRow>,
}

/// Summaries are stored, and a node of 0.1.0 fails on a `format` that it does not know. To it, newer ones are lists.
mod stored_format {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Format;

    #[derive(Serialize, Deserialize)]
    struct Stored {
        format: Format,
        newer_format: Option<Format>,
    }

    pub fn serialize<S: Serializer>(&format: &Format, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = match format {
            Format::Rebrandly | Format::ShortIo | Format::Redirects => {
                Stored { format: Format::List, newer_format: Some(format) }
            }
            _ => Stored { format, newer_format: None },
        };
        stored.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Format, D::Error> {
        Stored::deserialize(deserializer).map(|stored| stored.newer_format.unwrap_or(stored.format))
    }
}

/// A row as the link that it becomes. A long destination or title is cut short here, and ends in `…`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FirstRow {
    pub row: u64,
    /// The first three that the row names. With none, the link gets a generated code.
    pub short_urls: Vec<String>,
    pub url: String,
    pub title: Option<String>,
    pub tags: Vec<String>,
    /// Null where the file has no such column.
    pub created_at: Option<DateTime<Utc>>,
    pub expires_at: Option<DateTime<Utc>>,
    pub disabled: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rejected {
    pub row: u64,
    pub detail: Text,
}

/// A file that was uploaded on the import page, and how far it has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Upload {
    pub file_name: String,
    pub dry_run: bool,
    pub tz: String,
    pub dates: Option<DateOrder>,
    pub stage: Stage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    Running {
        percent: u8,
    },
    Done {
        summary: Summary,
        first_rejected: Vec<Rejected>,
    },
    Failed(Error),
    /// The server stopped in the middle.
    Interrupted,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    #[default]
    Csv,
    Json,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_stored_summary_is_read_by_this_release_and_the_first() {
        let old = json!({"format": "dub", "imported": 2, "unchanged": 1, "rejected": 0, "notes": []});
        let summary: Summary = serde_json::from_value(old).unwrap();
        assert_eq!((summary.format, summary.imported), (Format::Dub, 2));

        let newer = Summary { format: Format::ShortIo, ..summary };
        let stored = json!(newer);
        assert_eq!(stored["format"], "list");
        assert_eq!(serde_json::from_value::<Summary>(stored).unwrap(), newer);
    }
}
