//! Tests: moderation.
