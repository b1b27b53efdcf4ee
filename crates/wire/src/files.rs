//! The limit on open files, which clients must never use up: the journal and the database need some too.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// What memory allows: each may hold some tens of kilobytes.
const MOST_CONNECTIONS: u64 = 4096;
/// For the journal, uploads' temporary files, mail, sign-on, metrics and the runtime.
const OWN_FILES: u64 = 128;
/// The most that macOS grants where the hard limit is infinite.
const MODEST_LIMIT: u64 = 10_240;

/// Raises the limit as far as it goes, and gives the number of clients' connections that fit under it.
pub fn room_for_connections(database_connections: u32) -> usize {
    let limit = raised_limit();
    // After an outage the old pool's connections may hang on beside the new one's.
    let kept_back = (OWN_FILES + 2 * u64::from(database_connections)).min(limit / 2);
    let connections = (limit - kept_back).min(MOST_CONNECTIONS);
    if connections < MOST_CONNECTIONS {
        tracing::warn!(limit, connections, "the hard limit on open files is low, so fewer connections are kept");
    }
    connections as usize
}

fn raised_limit() -> u64 {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let current = current.unwrap_or(u64::MAX);
    for wanted in [maximum.unwrap_or(MODEST_LIMIT), MODEST_LIMIT] {
        if wanted > current && setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum }).is_ok() {
            return wanted;
        }
    }
    current
}
