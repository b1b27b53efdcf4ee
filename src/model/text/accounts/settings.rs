//! Messages: the settings page.

super::messages! {}
