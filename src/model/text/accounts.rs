//! Messages: accounts.

super::messages! {}
