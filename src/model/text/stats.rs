//! Messages: stats.

super::messages! {}
