//! Clicks added up in memory, ready to be stored.

use sqlx::PgConnection;

use super::Click;
use crate::model::Result;

#[derive(Default)]
pub struct Tally {}

impl Tally {
    pub fn add(&mut self, _click: &Click) {}

    /// Adds the tally to the stored figures, inside the fold's transaction.
    pub async fn store(self, _txn: &mut PgConnection) -> Result<()> {
        Ok(())
    }
}
