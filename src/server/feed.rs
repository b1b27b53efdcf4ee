//! The change feed: how a change to what nodes keep in memory reaches them all.

use sea_orm::{ConnectionTrait, DatabaseTransaction};
use serde::{Deserialize, Serialize};

use super::db::sql;
use super::{App, internal};
use crate::model::Result;

/// A domain's id and a folded code: the name of all the codes there that fold alike.
pub type CodeKey = (i32, String);

/// What to read again. It names the thing and never carries its value, so the order of changes does not matter.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Links were made, edited or deleted: every code that they have or had.
    Links(Vec<CodeKey>),
    /// New links in bulk, which nodes load behind everything else.
    Imported(Vec<CodeKey>),
    /// These blocks were added or lifted; `None` for many.
    Blocks(Option<Vec<i64>>),
    Bans,
    Site,
    Domains,
}

/// Commits `txn` together with its changes. They show on this node when it returns.
pub async fn commit(app: &App, txn: DatabaseTransaction, changes: &[Change]) -> Result<()> {
    let json = serde_json::to_string(changes).map_err(internal)?;
    txn.execute_raw(sql("INSERT INTO changes (change) SELECT jsonb_array_elements($1::jsonb)", [json.into()])).await?;
    txn.commit().await?;
    reload_settings(app).await
}

/// Reads all that is held whole in memory.
pub async fn reload_settings(app: &App) -> Result<()> {
    app.policy.reload_blocks(app, None).await?;
    app.policy.reload_bans(app).await?;
    app.policy.reload_site(app).await?;
    app.domains.reload(app).await
}
