//! Messages: layout.

super::messages! {}
