//! Messages about reports, blocks and the admin's tools.

mod audit;
mod refusals;

pub use audit::*;
pub use refusals::*;
