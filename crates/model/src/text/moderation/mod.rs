//! Messages about reports, blocks and the admin's tools.

mod audit;
mod pages;
mod refusals;

pub use audit::*;
pub use pages::*;
pub use refusals::*;
