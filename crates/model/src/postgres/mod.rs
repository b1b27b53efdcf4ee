//! What lets the model's types meet the database's driver.

mod errors;
mod ids;

pub use errors::{busy, internal, warn_seldom};
