//! What lets the model's types meet the database's driver.

mod errors;
mod ids;
mod role;

pub use errors::{busy, internal, warn_seldom};
