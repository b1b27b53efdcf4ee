//! Click statistics: how they are stored and what can be asked of them.

use super::App;

/// Starts this capability's background work.
pub fn start(_app: &App) {}
