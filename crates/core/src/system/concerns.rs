//! What needs an admin's attention.

use chrono::{DateTime, TimeDelta, Utc};
use duan_model::Text;
use duan_model::system::{CertificateStatus, NodeState, SystemState};
use duan_model::text::system as text;

const MOST_FEED_LAG_SECONDS: u64 = 30;
/// Several times what the busiest node gathers between two flushes.
const MOST_BACKLOG_BYTES: u64 = 256 << 20;
const LEAST_FREE_BYTES: u64 = 512 << 20;
const LATE_BACKUP: TimeDelta = TimeDelta::hours(36);

/// The most pressing first.
pub fn concerns(state: &SystemState, now: DateTime<Utc>) -> Vec<Text> {
    let mut found: Vec<Text> = state.nodes.iter().flat_map(of_node).collect();
    found.extend(state.certificates.iter().filter_map(|certificate| match certificate.status {
        CertificateStatus::Missing => Some(text::host_missing(&certificate.host)),
        CertificateStatus::AtRisk => Some(text::host_at_risk(&certificate.host)),
        CertificateStatus::Valid | CertificateStatus::Ordering => None,
    }));
    if let Some(backups) = &state.backups {
        let is_late = backups.last.as_ref().is_some_and(|last| now - last.at > LATE_BACKUP);
        found.extend(backups.failure.as_ref().map(text::backup_failed).or(is_late.then(text::backup_overdue)));
    }
    found.extend(state.has_figures_left_behind.then(text::figures_left_behind));
    found.extend((!state.failed_jobs.is_empty()).then(|| text::jobs_failed(state.failed_jobs.len())));
    found
}

fn of_node(NodeState { name, is_silent, report, .. }: &NodeState) -> Vec<Text> {
    if *is_silent {
        return vec![text::node_silent(name)];
    }
    let found = [
        (report.clicks_dropped > 0).then(|| text::clicks_dropped(name, report.clicks_dropped)),
        report.clickhouse_trouble.as_ref().map(|cause| text::clickhouse_away(name, cause)),
        report.free_bytes.filter(|&free| free < LEAST_FREE_BYTES).map(|_| text::disk_low(name)),
        (report.feed_lag_seconds > MOST_FEED_LAG_SECONDS).then(|| text::node_behind(name, report.feed_lag_seconds)),
        (report.backlog_bytes > MOST_BACKLOG_BYTES).then(|| text::journal_behind(name)),
        (report.damaged_bytes + report.files_set_aside > 0).then(|| text::journal_damaged(name)),
        report.snapshot_failure.as_ref().map(|cause| text::no_snapshot(name, cause)),
    ];
    found.into_iter().flatten().collect()
}
