//! How the installation is doing, as the System page shows it.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::Text;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SystemState {
    pub nodes: Vec<NodeState>,
    /// Empty where this node serves no HTTPS.
    pub certificates: Vec<HostCertificate>,
    /// None if no node has a folder for them.
    pub backups: Option<BackupState>,
    pub failed_jobs: Vec<FailedJob>,
    /// In PostgreSQL, though statistics now come from ClickHouse.
    pub has_figures_left_behind: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatabaseFacts {
    pub version: String,
    pub bytes: u64,
    pub connections: i64,
    pub most_connections: i64,
    pub is_private: bool,
    /// Its address, where it has the figures.
    pub clickhouse: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeState {
    /// Its machine and its port.
    pub name: String,
    pub seen_at: DateTime<Utc>,
    pub is_silent: bool,
    pub report: NodeReport,
}

/// Stored, and read by other versions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NodeReport {
    pub version: String,
    pub started_at: DateTime<Utc>,
    pub codes: u64,
    pub feed_lag_seconds: u64,
    /// Of the journal, waiting for the database.
    pub backlog_bytes: u64,
    pub clicks_dropped: u64,
    pub damaged_bytes: u64,
    pub files_set_aside: u64,
    /// On the data folder's disk.
    pub free_bytes: Option<u64>,
    pub snapshot_failure: Option<String>,
    pub writes_backups: bool,
    pub uses_clickhouse: bool,
    pub clickhouse_trouble: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HostCertificate {
    pub host: String,
    pub status: CertificateStatus,
    /// Of the certificate that is in use.
    pub expires_at: Option<DateTime<Utc>>,
    /// When one is ordered next. None for one from files.
    pub due_at: Option<DateTime<Utc>>,
    /// What is wrong, and what to do.
    pub trouble: Option<Text>,
    /// Why the last order failed, in the authority's words.
    pub said: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CertificateStatus {
    Valid,
    Ordering,
    /// It works, and will end unless someone acts.
    AtRisk,
    Missing,
}

/// Why a host's last order failed. It is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OrderFailure {
    pub fault: OrderFault,
    pub said: String,
    /// How many orders in a row have failed: for want of the authority, or else by its verdict.
    pub times: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderFault {
    AuthorityAway,
    NoAddress,
    NotReached,
    OtherServer,
    #[serde(other)]
    Refused,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BackupState {
    pub last: Option<WrittenBackup>,
    pub due_at: Option<DateTime<Utc>>,
    pub failure: Option<String>,
    pub is_underway: bool,
}

/// Stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrittenBackup {
    pub at: DateTime<Utc>,
    pub node: String,
    pub file: String,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailedJob {
    pub kind: String,
    pub label: Option<Text>,
    pub ended_at: DateTime<Utc>,
    pub cause: Text,
}
