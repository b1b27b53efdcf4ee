//! Reads what nodes hold whole in memory: blocks, bans, domains, certificates and the site's name.

use duan_edge::Blocks;
use duan_edge::certificates::Certification;
use duan_edge::snapshot::Update;
use duan_model::domain::Domain;
use duan_model::moderation::{Site, UserState};
use duan_model::postgres::internal;
use duan_model::{BlockId, Error, Result, UserId};
use foldhash::HashSet;
use futures::TryStreamExt;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect};
use sqlx::Row;
use tokio::sync::Mutex;

use super::{Change, Feed};
use crate::db::entities::{certificate, domain, site, user};

pub(super) const SETTINGS: &[Change] = &[Change::Blocks(None), Change::Bans, Change::Site, Change::Domains];

/// Each is held from a reload's query until its result is in place, so that an older answer never replaces a newer one.
#[derive(Default)]
pub(super) struct Reloading {
    policy: Mutex<()>,
    domains: Mutex<()>,
}

impl Feed {
    /// Fills memory with all but links.
    pub async fn reload_settings(&self) -> Result<()> {
        for change in SETTINGS {
            self.reload_setting(change).await?;
        }
        Ok(())
    }

    /// Reads again what `change` names, unless that is links.
    pub(super) async fn reload_setting(&self, change: &Change) -> Result<()> {
        match change {
            Change::Links(_) | Change::Imported(_) => return Ok(()),
            Change::Blocks(ids) => return self.reload_blocks(ids.as_deref()).await,
            Change::Bans => self.reload_bans().await?,
            Change::Site => self.reload_site().await?,
            Change::Domains => self.reload_domains().await?,
        }
        self.edge.updated(Update::Settings);
        Ok(())
    }

    /// These blocks, added or lifted; all of them for `None`. There may be millions, so they are taken in as they come.
    async fn reload_blocks(&self, ids: Option<&[BlockId]>) -> Result<()> {
        let _turn = self.reloading.policy.lock().await;
        let query = match ids {
            Some(ids) => sqlx::query("SELECT id, kind, value FROM blocks WHERE id = ANY($1)").bind(ids),
            None => sqlx::query("SELECT id, kind, value FROM blocks ORDER BY id"),
        };
        let mut found = Blocks::default();
        let mut lifted: HashSet<BlockId> = ids.unwrap_or_default().iter().copied().collect();
        let pool = self.db.pool();
        let mut rows = query.fetch(&pool);
        while let Some(row) = rows.try_next().await? {
            let id = row.try_get("id")?;
            lifted.remove(&id);
            found.add(id, row.try_get("kind")?, row.try_get("value")?).map_err(internal)?;
        }
        if ids.is_some() {
            self.edge.policy.update_blocks(found.clone(), &lifted);
            self.edge.updated(Update::SomeBlocks(found, lifted));
        } else {
            self.edge.policy.replace_blocks(found);
            self.edge.updated(Update::AllBlocks);
        }
        Ok(())
    }

    async fn reload_bans(&self) -> Result<()> {
        let _turn = self.reloading.policy.lock().await;
        let banned = user::Entity::find().filter(user::Column::State.eq(UserState::Banned.name()));
        let ids: Vec<UserId> = banned.select_only().column(user::Column::Id).into_tuple().all(&self.db.orm()).await?;
        self.edge.policy.replace_bans(ids.into_iter().collect());
        Ok(())
    }

    async fn reload_site(&self) -> Result<()> {
        let _turn = self.reloading.policy.lock().await;
        let row = site::Entity::find().one(&self.db.orm()).await?.ok_or_else(Error::not_found)?;
        self.edge.set_site(Site { name: row.name, footer: serde_json::from_value(row.footer).map_err(internal)? });
        Ok(())
    }

    async fn reload_domains(&self) -> Result<()> {
        let _turn = self.reloading.domains.lock().await;
        // The default domain's host is stored empty, so it comes first.
        let in_use = domain::Entity::find().filter(domain::Column::Removed.eq(false));
        let rows = in_use.order_by_asc(domain::Column::Host).all(&self.db.orm()).await?;
        let issued = certificate::Entity::find().filter(certificate::Column::Directory.eq(&*self.acme_directory));
        let issued = issued.all(&self.db.orm()).await?;
        self.edge.certificates.replace(issued.into_iter().map(Certification::from).collect());
        self.edge.domains.replace(rows.into_iter().map(Domain::from).collect());
        Ok(())
    }
}
