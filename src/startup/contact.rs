//! A node's first contact with its database, and the snapshot that it starts from if that takes too long.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use duan_core::config::Config;
use duan_core::db::{self, Db};
use duan_core::stats::clickhouse;
use duan_edge::Edge;
use duan_edge::snapshot::{Restored, restore};
use duan_model::postgres::warn_seldom;
use futures::FutureExt;
use futures::future::{LocalBoxFuture, ready};
use tokio::time::{sleep, timeout};
use uuid::Uuid;

use crate::app::empty_edge;

/// How long a node that has a snapshot waits for a database that neither answers nor refuses.
const PATIENCE: Duration = Duration::from_secs(2);
const RETRY_PAUSE: Duration = Duration::from_millis(500);

/// Why the database was not reached.
pub struct Unreached {
    pub error: anyhow::Error,
    /// False for what no waiting mends, such as a wrong password.
    pub may_pass: bool,
}

/// Ends with the installation's id, once the database is reached and migrated.
pub type Contact<'a> = LocalBoxFuture<'a, Result<Uuid>>;

pub struct Beginning<'a> {
    /// What the snapshot held, and its age, if the node begins without the database.
    pub restored: Option<(Edge, Duration)>,
    /// The database's, or else the snapshot's.
    pub installation: Uuid,
    pub contact: Contact<'a>,
}

pub fn snapshot_folder(config: &Config) -> PathBuf {
    config.data_dir().join("snapshot")
}

/// Fails if there is neither a database nor a snapshot to serve from.
pub async fn begin<'a>(
    config: &Config,
    db: &Db,
    reach: &'a impl AsyncFn() -> Result<(), Unreached>,
) -> Result<Beginning<'a>> {
    let mut first = try_once(db.clone(), reach).boxed_local();
    let (cause, may_pass) = match timeout(PATIENCE, &mut first).await {
        Ok(Ok(installation)) => return Ok(with_database(installation)),
        Ok(Err(unreached)) => {
            let said = (format!("{:#}", unreached.error), unreached.may_pass);
            first = ready(Err(unreached)).boxed_local();
            said
        }
        Err(_) => ("it has not answered, or is still being migrated".to_owned(), true),
    };
    let Some((edge, Restored { installation, age })) = may_pass.then(|| read_snapshot(config)).flatten() else {
        return first.await.map(with_database).map_err(|unreached| unreached.error);
    };
    tracing::warn!(cause, "starting without the database; links in the snapshot redirect");
    let db = db.clone();
    let contact = async move {
        let mut tried = first.await;
        loop {
            match tried {
                Ok(installation) => return Ok(installation),
                Err(Unreached { error, may_pass: false }) => return Err(error),
                Err(Unreached { error, .. }) => warn_seldom("the database is still away", format_args!("{error:#}")),
            }
            sleep(RETRY_PAUSE).await;
            tried = try_once(db.clone(), reach).await;
        }
    };
    Ok(Beginning { restored: Some((edge, age)), installation, contact: contact.boxed_local() })
}

fn with_database<'a>(installation: Uuid) -> Beginning<'a> {
    Beginning { restored: None, installation, contact: ready(Ok(installation)).boxed_local() }
}

async fn try_once(db: Db, reach: &impl AsyncFn() -> Result<(), Unreached>) -> Result<Uuid, Unreached> {
    reach().await?;
    let migrated = async {
        db::migrate(&db).await?;
        clickhouse::must_be_named(&db).await?;
        db::installation(&db).await
    };
    migrated.await.map_err(|error| Unreached { may_pass: db::is_outage(&error), error })
}

fn read_snapshot(config: &Config) -> Option<(Edge, Restored)> {
    let (began, folder) = (Instant::now(), snapshot_folder(config));
    let edge = empty_edge(config);
    match restore(&folder, &edge) {
        Ok(restored) => {
            let (codes, seconds) = (edge.memory.count(), began.elapsed().as_secs_f32());
            tracing::info!(codes, seconds, age_seconds = restored.age.as_secs(), "the snapshot is read");
            Some((edge, restored))
        }
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
        Err(cause) => {
            tracing::error!(folder = %folder.display(), "the snapshot is not served, because {cause}");
            None
        }
    }
}
