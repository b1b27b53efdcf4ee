//! Messages: links.

super::messages! {}
