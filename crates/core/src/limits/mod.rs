//! The ways in which nobody can have a node to themselves.

mod budget;
mod hashing;
mod rate;
pub mod turns;

pub use budget::{Budget, Portion};
pub use hashing::Hasher;
pub use rate::Limit;
