//! Reports, blocks, bans and the admin's other tools.

pub mod audit;
mod paging;
mod policy;
mod spelling;

pub use policy::Policy;

use super::App;

/// Starts this capability's background work.
pub fn start(_app: &App) {}
