//! Writing CSV and JSON that may be too long to hold in memory.

pub mod cell_lists;
mod long_list;
pub mod spreadsheet;

pub use long_list::LongList;
