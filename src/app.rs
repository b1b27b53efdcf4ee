//! What one running duan holds. Only the doors see all of it: each hands a capability the part that it needs.

use std::ops::Deref;
use std::sync::Arc;

use duan_core::accounts::Accounts;
use duan_core::certificates::Certifier;
use duan_core::config::Config;
use duan_core::db::Db;
use duan_core::feed::Feed;
use duan_core::health::Checker;
use duan_core::imports::Importer;
use duan_core::jobs::Jobs;
use duan_core::limits::turns::Turns;
use duan_core::links::LinkStore;
use duan_core::moderation::Moderation;
use duan_core::outbound::Outbound;
use duan_core::stats::sharing::Usher;
use duan_core::system::Backups;
use duan_core::tasks::Tasks;
use duan_core::webhooks::Webhooks;
use duan_core::{leaving, purge, stats};
use duan_edge::Edge;
use duan_model::Result;

use crate::metrics::Metrics;

/// Cheap to clone.
#[derive(Clone)]
pub struct App(Arc<AppParts>);

pub struct AppParts {
    pub config: Arc<Config>,
    pub db: Db,
    pub edge: Arc<Edge>,
    pub feed: Feed,
    pub jobs: Jobs,
    pub turns: Turns,
    pub accounts: Accounts,
    pub links: LinkStore,
    pub moderation: Moderation,
    pub importer: Importer,
    pub usher: Usher,
    pub certifier: Certifier,
    pub webhooks: Webhooks,
    pub checker: Checker,
    pub metrics: Metrics,
}

impl Deref for App {
    type Target = AppParts;

    fn deref(&self) -> &AppParts {
        &self.0
    }
}

/// An edge that holds nothing yet, as the settings ask for it.
pub fn empty_edge(config: &Config) -> Edge {
    Edge::new(config.base_url(), config.cache_bytes())
}

impl App {
    /// For a command: opens a migrated database, with its blocks and domains loaded.
    pub async fn open(config: Config, db: Db) -> Result<Self> {
        let edge = empty_edge(&config);
        let app = Self::new(config, db, edge);
        app.feed.reload_settings().await?;
        Ok(app)
    }

    pub(crate) fn new(config: Config, db: Db, edge: Edge) -> Self {
        let (config, edge) = (Arc::new(config), Arc::new(edge));
        let feed = Feed::new(db.clone(), edge.clone(), config.acme_directory());
        let jobs = Jobs::new(db.clone());
        let turns = Turns::new(db.clone());
        let accounts = Accounts::new(db.clone(), config.clone(), edge.clone());
        let links = LinkStore::new(db.clone(), config.clone(), edge.clone(), feed.clone(), jobs.clone(), turns.clone());
        let moderation = Moderation::new(accounts.clone(), links.clone());
        let importer = Importer::new(links.clone());
        let usher = Usher::new(links.clone());
        let certifier = Certifier::new(db.clone(), config.clone(), edge.clone(), feed.clone(), jobs.clone());
        let outbound = Outbound::new(&config);
        let webhooks = Webhooks::new(db.clone(), config.clone(), jobs.clone(), outbound.clone());
        let checker = Checker::new(links.clone(), outbound);
        Self(Arc::new(AppParts {
            config,
            db,
            edge,
            feed,
            jobs,
            turns,
            accounts,
            links,
            moderation,
            importer,
            usher,
            certifier,
            webhooks,
            checker,
            metrics: Metrics::default(),
        }))
    }

    /// Starts each capability's background work. What needs the database waits for it.
    pub(crate) fn start(&self, tasks: &Tasks) -> anyhow::Result<()> {
        self.certifier.start(tasks)?;
        Backups::start(&self.db, &self.config, &self.jobs, tasks)?;
        self.jobs.start(tasks);
        self.accounts.start(tasks);
        self.links.start(tasks);
        self.importer.start(tasks);
        self.moderation.start(tasks);
        self.usher.start(tasks);
        self.webhooks.start(tasks);
        self.checker.start(tasks);
        stats::start(&self.links, tasks);
        leaving::start(&self.links, tasks);
        purge::start(&self.links, tasks);
        Ok(())
    }
}
