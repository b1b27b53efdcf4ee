//! The ways in which nobody can have a node to themselves.

mod budget;
mod guesses;
mod hashing;
mod rate;
pub mod turns;

pub use budget::{Budget, Portion};
pub use guesses::Guesses;
pub use hashing::Hasher;
pub use rate::Limit;
