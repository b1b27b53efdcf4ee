//! Messages: transfer.

super::messages! {}
