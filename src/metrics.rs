//! What Prometheus can read of this node.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use duan_core::stats::Flusher;
use duan_core::tasks::Tasks;
use duan_wire::{Latencies, Traffic};
use prometheus_client::encoding::{EncodeMetric, MetricEncoder, NoLabelSet};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;

use crate::App;

/// How a request for a code ended.
#[derive(Clone, Copy)]
pub enum RedirectOutcome {
    Redirected,
    Fallback,
    Unknown,
    Gone,
    Blocked,
    /// The password or Continue page, or one on the way to a link for members.
    Asked,
    Previewed,
    Unavailable,
}

impl RedirectOutcome {
    const ALL: [Self; 8] = [
        Self::Redirected,
        Self::Fallback,
        Self::Unknown,
        Self::Gone,
        Self::Blocked,
        Self::Asked,
        Self::Previewed,
        Self::Unavailable,
    ];

    fn label(self) -> &'static str {
        match self {
            Self::Redirected => "redirected",
            Self::Fallback => "fallback",
            Self::Unknown => "unknown",
            Self::Gone => "gone",
            Self::Blocked => "blocked",
            Self::Asked => "asked",
            Self::Previewed => "previewed",
            Self::Unavailable => "unavailable",
        }
    }
}

/// The figures that the doors keep. The others are read from whoever has them.
#[derive(Default)]
pub struct Metrics {
    outcomes: [Counter; RedirectOutcome::ALL.len()],
    latencies: Latencies,
    /// Its direct redirects are in no other counter, so that each costs one increment.
    pub traffic: Arc<Traffic>,
    /// By door and status.
    requests: Family<[(&'static str, String); 2], Counter>,
    pub memory_hits: Counter,
    pub memory_misses: Counter,
}

impl Metrics {
    pub fn answered(&self, outcome: RedirectOutcome, began: Instant) {
        self.outcomes[outcome as usize].inc();
        self.latencies.observe(began);
    }

    /// Counts a request for a page or an API.
    pub fn served(&self, door: &str, status: u16) {
        self.requests.get_or_create(&[("door", door.to_owned()), ("status", status.to_string())]).inc();
    }
}

/// The histogram of both ways to a redirect.
#[derive(Debug)]
struct RedirectTimes {
    seconds: f64,
    buckets: Vec<(f64, u64)>,
}

impl RedirectTimes {
    fn of(Metrics { latencies, traffic, .. }: &Metrics) -> Self {
        let pairs = latencies.buckets().into_iter().zip(traffic.direct.buckets());
        let buckets = pairs.map(|((bound, long), (_, direct))| (bound, long + direct)).collect();
        Self { seconds: latencies.seconds() + traffic.direct.seconds(), buckets }
    }
}

impl EncodeMetric for RedirectTimes {
    fn encode(&self, mut encoder: MetricEncoder) -> fmt::Result {
        let count = self.buckets.iter().map(|(_, count)| count).sum();
        encoder.encode_histogram::<NoLabelSet>(self.seconds, count, &self.buckets, None)
    }

    fn metric_type(&self) -> MetricType {
        MetricType::Histogram
    }
}

/// All of a node's figures, as text.
pub fn render(app: &App, flusher: &Flusher, tasks: &Tasks) -> String {
    let metrics = &app.metrics;
    let traffic = &metrics.traffic;
    let mishaps = &flusher.journal.mishaps;
    let direct = traffic.direct.count();
    let feed_lag = app.feed.lag().as_secs() as i64;
    let mut registry = Registry::with_prefix("duan");
    registry.register("redirect_seconds", "Time from a parsed request to its answer", RedirectTimes::of(metrics));
    registry.register("requests", "Requests for pages and APIs, by door and status", metrics.requests.clone());
    for (name, help, count) in [
        ("direct_redirects", "Redirects that were answered straight from their bytes", direct),
        ("memory_hits", "Codes found in memory", metrics.memory_hits.get() + direct),
        ("memory_misses", "Codes asked of the database", metrics.memory_misses.get()),
        ("clicks_dropped", "Clicks that the journal had no room for", mishaps.clicks_dropped.load(Relaxed)),
        ("journal_files_given_up", "Files whose visits made room for new clicks", mishaps.files_given_up.load(Relaxed)),
        ("journal_damaged_bytes", "Journal that could not be read back", mishaps.damaged_bytes.load(Relaxed)),
        ("journal_read_failures", "Reads of the journal that will be tried again", mishaps.read_failures.load(Relaxed)),
        ("task_restarts", "Background tasks that were started again after a panic", tasks.restarts()),
        ("connections_shed", "Connections that were closed to make room for others", traffic.shed.load(Relaxed)),
        ("tls_handshakes_failed", "Connections that ended before HTTPS began", traffic.failed_handshakes.load(Relaxed)),
    ] {
        registry.register(name, help, ConstCounter::new(count));
    }
    for (name, help, value) in [
        ("journal_files_set_aside", "Files that cannot be counted", mishaps.files_set_aside.load(Relaxed) as i64),
        ("connections", "Open connections of clients", traffic.connections.load(Relaxed) as i64),
        ("open_reports", "Abuse reports that wait for an admin", app.moderation.open_reports()),
        ("database_up", "1 while the database answers", app.db.is_reachable().into()),
        ("feed_lag_seconds", "How old the changes may be that have not reached this node", feed_lag),
        ("journal_backlog_bytes", "Journal that waits for the database", flusher.backlog() as i64),
        ("visits_backlog_bytes", "Journal whose visits trail its clicks", flusher.visits_backlog() as i64),
        ("memory_codes", "Codes in memory", app.edge.memory.count() as i64),
        ("memory_bytes", "What they take of DUAN_CACHE_MB", app.edge.memory.bytes() as i64),
    ] {
        registry.register(name, help, ConstGauge::new(value));
    }
    if let Some(server) = app.db.clickhouse() {
        let is_up = ConstGauge::new(i64::from(server.trouble().is_none()));
        registry.register("clickhouse_up", "1 while ClickHouse and all its shards answer", is_up);
    }
    let outcomes = Family::<[(&str, &str); 1], Counter>::default();
    for outcome in RedirectOutcome::ALL {
        outcomes.get_or_create(&[("outcome", outcome.label())]).inc_by(metrics.outcomes[outcome as usize].get());
    }
    outcomes.get_or_create(&[("outcome", RedirectOutcome::Redirected.label())]).inc_by(direct);
    registry.register("redirects", "Requests for a code, by outcome", outcomes);
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry).expect("a string takes any text");
    text
}
