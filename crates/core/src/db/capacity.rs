//! How many connections the database allows, and how many of them duan takes.

use sqlx::PgConnection;

/// What a node opens at most, unless `DUAN_DB_CONNECTIONS` says otherwise.
const USUAL: u32 = 20;
/// One watches the database, and a job needs one beside its own.
pub const FEWEST_CONNECTIONS: u32 = 3;

/// One of the database's limits on connections.
#[derive(sqlx::FromRow)]
pub(super) struct ConnectionLimit {
    pub name: String,
    pub allowed: i64,
    used: i64,
}

impl ConnectionLimit {
    /// Those that apply to duan's user.
    pub async fn all(connection: &mut PgConnection) -> sqlx::Result<Vec<Self>> {
        let query = sqlx::query_as(
            "WITH me AS (SELECT oid, rolsuper, rolconnlimit FROM pg_roles WHERE rolname = session_user),
                  clients AS (SELECT datid, usesysid FROM pg_stat_activity WHERE datid > 0 AND usesysid > 0)
             SELECT 'max_connections' AS name, (SELECT count(*) FROM clients) AS used,
                    current_setting('max_connections')::bigint
                    - CASE WHEN rolsuper THEN 0 ELSE current_setting('superuser_reserved_connections')::bigint END
                    AS allowed
             FROM me
             UNION ALL
             SELECT 'the role''s CONNECTION LIMIT', (SELECT count(*) FROM clients WHERE usesysid = me.oid), rolconnlimit
             FROM me WHERE rolconnlimit >= 0 AND NOT rolsuper
             UNION ALL
             SELECT 'the database''s CONNECTION LIMIT', (SELECT count(*) FROM clients WHERE datid = d.oid), datconnlimit
             FROM me, pg_database d WHERE datname = current_database() AND datconnlimit >= 0 AND NOT rolsuper",
        );
        query.fetch_all(connection).await
    }

    pub fn free(&self) -> i64 {
        self.allowed - self.used
    }
}

/// A server takes no more than is allowed. Left to itself, it keeps one connection back for commands.
pub(super) fn for_server(setting: Option<u32>, limits: &[ConnectionLimit]) -> u32 {
    let wanted = setting.unwrap_or(USUAL);
    let Some(tightest) = limits.iter().min_by_key(|limit| limit.allowed) else { return wanted };
    let room = tightest.allowed - i64::from(setting.is_none());
    let total = room.clamp(FEWEST_CONNECTIONS.into(), wanted.into()) as u32;
    if room < wanted.into() {
        tracing::warn!(
            "{wanted} would be too many connections: {} allows {}, so this node opens {total}. If other nodes or \
             programs need some, set DUAN_DB_CONNECTIONS lower",
            tightest.name,
            tightest.allowed
        );
    }
    total
}

/// A command makes do with what is free now, and the connection that asked.
pub(super) fn for_command(setting: Option<u32>, limits: &[ConnectionLimit]) -> u32 {
    let wanted = setting.unwrap_or(USUAL);
    let room = limits.iter().map(|limit| limit.free() + 1).min();
    room.map_or(wanted, |room| room.clamp(1, wanted.into()) as u32)
}
