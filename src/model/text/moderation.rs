//! Messages: moderation.

super::messages! {}
