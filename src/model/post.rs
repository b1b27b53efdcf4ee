//! Finds the URLs in a text.
