//! Looking after an installation: its nodes, its daily backup, and what needs an admin's attention.

mod backups;
mod concerns;
mod nodes;

use duan_model::Result;
use duan_model::system::{DatabaseFacts, SystemState};

use crate::certificates::Certifier;
use crate::config::Config;
use crate::db::Db;
use crate::jobs::failures;
use crate::scope::Admin;
use crate::stats::clickhouse::has_figures_left_behind;

pub use backups::{Backups, back_up_now};
pub use concerns::concerns;
pub use nodes::{Heartbeat, forget_node, nodes_without_clickhouse};

pub async fn state(db: &Db, certifier: &Certifier, admin: Admin<'_>) -> Result<SystemState> {
    let nodes = nodes::all(db).await?;
    let has_backups = nodes.iter().any(|node| node.report.writes_backups);
    Ok(SystemState {
        nodes,
        certificates: certifier.statuses(admin),
        backups: if has_backups { Some(backups::state(db).await?) } else { None },
        failed_jobs: failures::list(db, admin).await?,
        has_figures_left_behind: has_figures_left_behind(db).await?,
    })
}

pub async fn database(db: &Db, config: &Config, _: Admin<'_>) -> Result<DatabaseFacts> {
    let facts = sqlx::query_as::<_, (String, i64, i64, i64)>(
        "SELECT split_part(current_setting('server_version'), ' ', 1), pg_database_size(current_database()),
                (SELECT coalesce(sum(numbackends), 0)::bigint FROM pg_stat_database),
                current_setting('max_connections')::bigint",
    );
    let (version, bytes, connections, most_connections) = facts.fetch_one(&db.pool()).await?;
    let is_private = config.database_url.is_none();
    let clickhouse = db.clickhouse().map(|server| server.address().to_string());
    Ok(DatabaseFacts { version, bytes: bytes.unsigned_abs(), connections, most_connections, is_private, clickhouse })
}
