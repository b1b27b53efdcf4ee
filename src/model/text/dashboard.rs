//! Messages: dashboard.

super::messages! {}
