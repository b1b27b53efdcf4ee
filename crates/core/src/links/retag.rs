//! Renaming a tag, or taking it off its links. There may be many, so it is a job.

use duan_model::text::jobs as text;
use duan_model::webhook::EventKind;
use duan_model::{Error, Result, UserId, WorkspaceId};
use sea_orm::{ConnectionTrait, DatabaseTransaction, TransactionTrait};
use serde::{Deserialize, Serialize};

use super::allowances::MOST_CHARGED;
use super::announce::{News, Occasion};
use super::history::Edit;
use super::{LinkStore, fields};
use crate::accounts;
use crate::db::entities::link::WORKSPACE_OF_LINKS;
use crate::db::sql;
use crate::jobs::{Shown, Step, Work};
use crate::scope::Scope;

#[derive(Serialize, Deserialize)]
pub(super) struct Retag {
    user_id: UserId,
    team: Option<WorkspaceId>,
    from: String,
    /// None takes the tag off.
    to: Option<String>,
}

/// Renaming to a tag that exists merges the two. Says how many links had the tag.
pub async fn rename_tag(store: &LinkStore, scope: &Scope, from: &str, to: &str) -> Result<usize> {
    scope.editor()?;
    let to = fields::tag(to).map_err(|error| error.at("to"))?;
    retag(store, scope, Retag { user_id: scope.user_id, team: scope.team(), from: from.to_owned(), to: Some(to) }).await
}

/// Takes the tag off its links, which stay. Says how many had it.
pub async fn delete_tag(store: &LinkStore, scope: &Scope, name: &str) -> Result<usize> {
    scope.editor()?;
    retag(store, scope, Retag { user_id: scope.user_id, team: scope.team(), from: name.to_owned(), to: None }).await
}

async fn retag(store: &LinkStore, scope: &Scope, retag: Retag) -> Result<usize> {
    let total = super::links_with_tag(&store.db, scope, &retag.from).await?;
    let changed = if total == 0 || retag.to.as_ref() == Some(&retag.from) {
        total
    } else {
        store.allowances.spend_on_edits(scope, (total as usize).min(MOST_CHARGED), 0)?;
        let label = match &retag.to {
            Some(to) => text::renaming_tag(&retag.from, to),
            None => text::deleting_tag(&retag.from),
        };
        store.jobs.run(&retag, Shown { user_id: retag.user_id, label, total }).await?
    };
    if changed == 0 { Err(Error::not_found()) } else { Ok(changed as usize) }
}

impl Retag {
    fn workspace(&self) -> WorkspaceId {
        self.team.unwrap_or(WorkspaceId::personal(self.user_id))
    }

    /// They are revoked if the tag goes, or joins one that has links: they must never show more than was shared.
    async fn take_shared_pages_along(&self, txn: &DatabaseTransaction) -> Result<()> {
        let statement = format!(
            "WITH renamed AS (
                 UPDATE shares SET tag = $3 WHERE workspace_id = $1 AND tag = $2 AND $3::text IS NOT NULL AND NOT EXISTS (
                     SELECT FROM links WHERE {WORKSPACE_OF_LINKS} = $1 AND tags <> '{{}}' AND tags @> ARRAY[$3::text])
                 RETURNING id)
             DELETE FROM shares WHERE workspace_id = $1 AND tag = $2 AND NOT EXISTS (SELECT FROM renamed)"
        );
        let values = [self.workspace().into(), self.from.as_str().into(), self.to.clone().into()];
        txn.execute_raw(sql(&statement, values)).await?;
        Ok(())
    }

    async fn take_webhooks_along(&self, txn: &DatabaseTransaction) -> Result<()> {
        let rename = "UPDATE webhooks SET tag = coalesce($3, tag) WHERE workspace_id = $1 AND tag = $2";
        txn.execute_raw(sql(rename, [self.workspace().into(), self.from.as_str().into(), self.to.clone().into()]))
            .await?;
        Ok(())
    }
}

impl Work for Retag {
    const KIND: &'static str = "retag";
    const AT_ONCE: usize = 2;

    type Tools = LinkStore;
    type Output = i64;

    /// Two renames that undo each other would never end if they ran side by side.
    fn lane(&self) -> String {
        self.workspace().to_string()
    }

    async fn step(&self, store: &LinkStore, step: &Step) -> Result<()> {
        let scope = accounts::by_id(&store.db, &store.config, self.user_id).await?;
        let scope = scope.in_workspace(self.workspace())?;
        let mut values = vec![self.workspace().into(), self.from.as_str().into()];
        values.extend(self.to.as_deref().map(Into::into));
        let value = match self.to {
            Some(_) => "CASE WHEN $4 = ANY (tags) THEN array_remove(tags, $3) ELSE array_replace(tags, $3, $4) END",
            None => "array_remove(tags, $3)",
        };
        let txn = store.db.orm().begin().await?;
        if step.done == 0 {
            self.take_shared_pages_along(&txn).await?;
        }
        let has_tag = format!("{WORKSPACE_OF_LINKS} = $2 AND tags <> '{{}}' AND tags @> ARRAY[$3::text]");
        let edit = Edit { column: "tags", value, condition: &has_tag };
        let changed = edit.run(&txn, scope.editor()?.writer(), &values).await?;
        let occasion = Occasion::of_job(step);
        let news = News::of(EventKind::Updated, &changed).once_tagged(std::slice::from_ref(&self.from));
        news.during(&occasion).tell(&store.edge, &txn).await?;
        let done = step.done + changed.len() as i64;
        step.record(&txn, done).await?;
        if changed.is_empty() {
            self.take_webhooks_along(&txn).await?;
            occasion.end(&txn).await?;
            step.finish::<Self>(&txn, &done).await?;
        }
        Ok(txn.commit().await?)
    }
}
