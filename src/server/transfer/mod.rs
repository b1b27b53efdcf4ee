//! Import and export.

pub mod spreadsheet;
