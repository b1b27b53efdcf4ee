//! Messages: visitor.

super::messages! {}
