//! Click statistics.
