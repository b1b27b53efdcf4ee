//! What Prometheus can read of this node.

use prometheus_client::metrics::gauge::Gauge;

#[derive(Default)]
pub struct Metrics {
    /// Reports that wait for an admin.
    pub open_reports: Gauge,
}
