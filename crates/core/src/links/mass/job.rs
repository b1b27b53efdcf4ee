//! The job that works through the links of a mass edit, or takes it back.

use duan_model::mass_edit::{BulkAction, Replacement};
use duan_model::postgres::internal;
use duan_model::webhook::EventKind;
use duan_model::{ErrorCode, LinkId, MassEditId, Result, UserId, WorkspaceId};
use sea_orm::sea_query::Expr;
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseTransaction, EntityTrait, ExprTrait, QueryFilter, QueryOrder, QuerySelect,
    TransactionTrait,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::replace::{Aftermath, addresses, replaced, repointed};
use super::{DOING, LinkStates, MassAction, UNDOING};
use crate::accounts;
use crate::db::entities::link::{self, WORKSPACE_OF_LINKS};
use crate::db::sql;
use crate::feed::Change;
use crate::jobs::{Step, Work};
use crate::links::announce::{News, Occasion};
use crate::links::{LinkStore, bulk, claim, parts, trash, update};
use crate::scope::Writer;

/// A replacement writes each link by itself, and holds the locks of all in the step.
const STEP_LINKS: i64 = 200;

#[derive(Serialize, Deserialize)]
pub(super) struct MassEdit {
    pub id: MassEditId,
    pub user_id: UserId,
    pub workspace: WorkspaceId,
    pub action: MassAction,
    pub undoing: bool,
}

/// What became of a link, and the `detail` to keep.
enum Fate {
    Changed(Value),
    Refused(Value),
}

type Fates = (Vec<(LinkId, Fate)>, Change);

impl Work for MassEdit {
    const KIND: &'static str = "mass_edit";
    const AT_ONCE: usize = 2;

    type Tools = LinkStore;
    type Output = ();

    /// So an undo waits for what it undoes.
    fn lane(&self) -> String {
        self.workspace.to_string()
    }

    async fn step(&self, store: &LinkStore, step: &Step) -> Result<()> {
        let scope = accounts::by_id(&store.db, &store.config, self.user_id).await?.in_workspace(self.workspace)?;
        let writer = scope.editor()?.writer();
        let LinkStates { waiting, changed, refused, untouched } = if self.undoing { UNDOING } else { DOING };
        let next = sqlx::query_scalar(
            "SELECT link_id FROM mass_edit_links WHERE edit_id = $1 AND state = $2 ORDER BY link_id LIMIT $3",
        );
        let ids: Vec<LinkId> = next.bind(self.id).bind(waiting).bind(STEP_LINKS).fetch_all(&store.db.pool()).await?;
        let occasion = Occasion::of_job(step);
        if ids.is_empty() {
            occasion.end(&store.db.orm()).await?;
            return step.finish::<Self>(&store.db.orm(), &()).await;
        }
        let mut ids = parts::first_part(&store.db.orm(), &ids).await?;
        while ids.len() > 1 && trash::measure(&store.db, &scope, ids).await? > bulk::SELECTION_MIB << 20 {
            ids = &ids[..ids.len() / 2];
        }

        let txn = store.db.orm().begin().await?;
        step.record(&txn, step.done + ids.len() as i64).await?;
        let (fates, change) = match &self.action {
            MassAction::Bulk { action, tag } => {
                self.in_bulk(store, &txn, writer, (*action, tag), ids, &occasion).await?
            }
            MassAction::Replace(replacement) => {
                self.one_by_one(store, &txn, writer, replacement, ids, &occasion).await?
            }
        };
        let noted = |(id, fate): (LinkId, Fate)| match fate {
            Fate::Changed(detail) => json!({"link_id": id, "state": changed, "detail": detail}),
            Fate::Refused(detail) => json!({"link_id": id, "state": refused, "detail": detail}),
        };
        let note = "UPDATE mass_edit_links e SET state = coalesce(fate.state, $4), detail = fate.detail
            FROM unnest($3::bigint[]) AS taken (link_id)
            LEFT JOIN jsonb_to_recordset($5) AS fate (link_id bigint, state text, detail jsonb) USING (link_id)
            WHERE e.edit_id = $1 AND e.state = $2 AND e.link_id = ANY ($3) AND e.link_id = taken.link_id";
        let fates: Value = fates.into_iter().map(noted).collect();
        let values = [self.id.into(), waiting.into(), ids.to_vec().into(), untouched.into(), fates.into()];
        txn.execute_raw(sql(note, values)).await?;
        store.feed.commit(txn, &[change]).await
    }
}

impl MassEdit {
    /// Locks those of `ids` that are still in the workspace.
    async fn still_here(&self, txn: &DatabaseTransaction, ids: &[LinkId]) -> Result<Vec<link::Model>> {
        let links = link::Entity::find().filter(link::Column::Id.is_in(ids.iter().copied()));
        let links = links.filter(Expr::cust(WORKSPACE_OF_LINKS).eq(self.workspace));
        Ok(links.order_by_asc(link::Column::Id).lock_exclusive().all(txn).await?)
    }

    async fn in_bulk(
        &self,
        store: &LinkStore,
        txn: &DatabaseTransaction,
        writer: Writer<'_>,
        (action, tag): (BulkAction, &str),
        ids: &[LinkId],
        occasion: &Occasion,
    ) -> Result<Fates> {
        let action = if self.undoing { action.inverse() } else { action };
        let ids = match action {
            BulkAction::Restore => ids.to_vec(),
            _ => self.still_here(txn, ids).await?.into_iter().map(|link| link.id).collect(),
        };
        match bulk::apply(store, txn, writer, action, &ids, tag, Some(occasion)).await {
            Ok((changed, change)) => {
                Ok((changed.into_iter().map(|id| (id, Fate::Changed(Value::Null))).collect(), change))
            }
            // None of them is left to change.
            Err(error) if error.code == ErrorCode::NotFound => Ok((Vec::new(), Change::Links(Vec::new()))),
            Err(error) => Err(error),
        }
    }

    async fn one_by_one(
        &self,
        store: &LinkStore,
        txn: &DatabaseTransaction,
        writer: Writer<'_>,
        replacement: &Replacement,
        ids: &[LinkId],
        occasion: &Occasion,
    ) -> Result<Fates> {
        let (mut fates, mut changed) = (Vec::new(), Vec::new());
        for before in self.still_here(txn, ids).await? {
            let was = addresses(&before);
            let wanted = if self.undoing {
                // An address that someone has set since is theirs to keep.
                let Some(aftermath) = self.aftermath(txn, before.id).await?.filter(|past| past.became == was) else {
                    continue;
                };
                aftermath.was
            } else {
                replaced(&was, replacement)
            };
            match repointed(store, &writer, &before, &wanted) {
                Ok(link) if addresses(&link) == was => {}
                Ok(link) => {
                    fates.push((link.id, Fate::Changed(json!(Aftermath { was, became: addresses(&link) }))));
                    changed.push(link.id);
                    update::save(store, txn, writer, &before, link).await?;
                }
                Err(refusal) => fates.push((before.id, Fate::Refused(json!(refusal.detail)))),
            }
        }
        News::of(EventKind::Updated, &changed).during(occasion).tell(&store.edge, txn).await?;
        Ok((fates, claim::codes_changed(txn, &changed).await?))
    }

    async fn aftermath(&self, txn: &DatabaseTransaction, id: LinkId) -> Result<Option<Aftermath>> {
        let detail = "SELECT detail FROM mass_edit_links WHERE edit_id = $1 AND state = 'changed' AND link_id = $2";
        let Some(row) = txn.query_one_raw(sql(detail, [self.id.into(), id.into()])).await? else { return Ok(None) };
        serde_json::from_value(row.try_get_by_index(0)?).map_err(internal)
    }
}
