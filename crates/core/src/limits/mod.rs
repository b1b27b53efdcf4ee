//! The ways in which nobody can have a node to themselves.

mod guesses;
mod hashing;
mod rate;
pub mod turns;

pub use guesses::Guesses;
pub use hashing::Hasher;
pub use rate::Limit;
