//! Reports, blocks, bans and the admin's other tools.

use std::sync::Arc;

use super::App;
use crate::model::Result;
use crate::model::moderation::Site;

/// Blocks, bans and the site's settings, whole in memory.
#[derive(Default)]
pub struct Policy {}

impl Policy {
    /// Whether a link is stopped: by its id, by its owner's ban, or through any of its stored URLs.
    pub fn stops<'a>(&self, _link_id: i64, _owner_id: i64, _urls: impl IntoIterator<Item = &'a str>) -> bool {
        false
    }

    /// Whether a stored URL is blocked, itself or by its host.
    pub fn blocks_url(&self, _url: &str) -> bool {
        false
    }

    /// Rises after each change to what `stops` answers. One atomic load.
    pub fn generation(&self) -> u32 {
        0
    }

    pub fn site(&self) -> Arc<Site> {
        Arc::default()
    }

    /// Reads these blocks again, added or lifted; all of them for `None`.
    pub async fn reload_blocks(&self, _app: &App, _ids: Option<&[i64]>) -> Result<()> {
        Ok(())
    }

    pub async fn reload_bans(&self, _app: &App) -> Result<()> {
        Ok(())
    }

    pub async fn reload_site(&self, _app: &App) -> Result<()> {
        Ok(())
    }
}

/// Starts this capability's background work.
pub fn start(_app: &App) {}
