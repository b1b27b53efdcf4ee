//! Everyone's links with their owners, and giving them to another owner.

use duan_model::link_list::{LinkQuery, OwnedLinkPage};
use duan_model::moderation::User;
use duan_model::text::jobs::transferring;
use duan_model::text::{grouped, moderation as text};
use duan_model::{Email, Error, ErrorCode, LinkId, Result, UserId};
use sea_orm::{ColumnTrait, DatabaseTransaction, EntityTrait, QueryFilter, QuerySelect, TransactionTrait};
use serde::{Deserialize, Serialize};

use super::{Moderation, reports, users};
use crate::accounts;
use crate::audit::{self, Action};
use crate::db::Db;
use crate::db::entities::link;
use crate::jobs::{Shown, Step, Work};
use crate::links::announce::Occasion;
use crate::links::{self, Holding};
use crate::scope::{Admin, Scope};

/// The job that gives all of one account's links to another.
#[derive(Serialize, Deserialize)]
pub(super) struct Handover {
    admin: Party,
    from: Party,
    to: Party,
}

/// The email is for the audit log, which is written when the account may be gone.
#[derive(Serialize, Deserialize)]
struct Party {
    id: UserId,
    email: String,
}

/// Searches all links, or those that the account with the email `owner` answers for.
pub async fn search(
    moderation: &Moderation,
    scope: &Scope,
    owner: Option<&str>,
    query: LinkQuery,
) -> Result<OwnedLinkPage> {
    scope.must_be_admin()?;
    let user_id = match owner {
        Some(email) => Some(id_of(&moderation.db, email).await?),
        None => None,
    };
    links::list_all(&moderation.links, scope, user_id, query).await
}

/// No account has the id 0, so an unknown email finds nothing.
async fn id_of(db: &Db, email: &str) -> Result<UserId> {
    let Ok(email) = Email::parse(email) else { return Ok(UserId(0)) };
    let user = accounts::find_user(&db.orm(), &email).await?;
    Ok(user.map_or(UserId(0), |user| user.id))
}

/// Gives one of a user's links, or all of them, to the active account with the email `to`. Says how many moved.
pub async fn transfer(
    moderation: &Moderation,
    scope: &Scope,
    from: UserId,
    link_id: Option<LinkId>,
    to: &str,
) -> Result<usize> {
    let admin = scope.admin()?;
    let from = users::get(&moderation.db, scope, from).await?;
    let to = accounts::by_email(&moderation.accounts, to).await.map_err(no_heir)?;
    if to.user_id == from.id {
        return Err(Error::invalid("to", text::same_owner()));
    }
    if let Some(link_id) = link_id {
        return transfer_one(moderation, admin, &from, link_id, &to).await;
    }
    let shown = Shown { user_id: scope.user_id, label: transferring(&from.email, &to.email), total: from.links };
    let handover = Handover {
        admin: Party { id: scope.user_id, email: scope.email.clone() },
        from: Party { id: from.id, email: from.email },
        to: Party { id: to.user_id, email: to.email },
    };
    Ok(moderation.links.jobs.run(&handover, shown).await? as usize)
}

fn no_heir(error: Error) -> Error {
    match error.code {
        ErrorCode::Unavailable | ErrorCode::Internal => error,
        _ => Error::invalid("to", text::no_such_user()),
    }
}

async fn transfer_one(
    moderation: &Moderation,
    admin: Admin<'_>,
    from: &User,
    link_id: LinkId,
    to: &Scope,
) -> Result<usize> {
    let txn = moderation.db.orm().begin().await?;
    let theirs = link::Entity::find_by_id(link_id).filter(link::Column::UserId.eq(from.id)).lock_exclusive();
    let link = theirs.one(&txn).await?.ok_or_else(Error::not_found)?;
    let (moved, change) =
        links::hand_over(&moderation.edge, &txn, admin, Holding::Link(link_id), to.user_id, None).await?;
    let detail = format!("{} → {}", moderation.edge.domains.short_url(link.domain_id, &link.code), to.email);
    audit::record(&txn, Some(admin), Action::Transfer, &from.email, &detail).await?;
    moderation.feed.commit(txn, &[change]).await?;
    reports::follow_policy(moderation, Some(admin)).await?;
    Ok(moved)
}

impl Handover {
    async fn log(&self, txn: &DatabaseTransaction, moved: i64) -> Result<()> {
        let detail = format!("{} → {}", grouped(moved), self.to.email);
        audit::record_as(txn, Some(self.admin.email.clone()), Action::Transfer, &self.from.email, &detail).await
    }
}

impl Work for Handover {
    const KIND: &'static str = "transfer_links";
    const AT_ONCE: usize = 1;

    type Tools = Moderation;
    type Output = i64;

    /// One for all: two transfers that undo each other would never end if they ran side by side.
    fn lane(&self) -> String {
        String::new()
    }

    async fn step(&self, moderation: &Moderation, step: &Step) -> Result<()> {
        let scope = accounts::by_id(&moderation.db, &moderation.links.config, self.admin.id).await?;
        let admin = scope.admin()?;
        accounts::by_id(&moderation.db, &moderation.links.config, self.to.id).await.map_err(no_heir)?;
        // The step before may have taken links out of a ban. The last step moves none.
        reports::follow_policy(moderation, Some(admin)).await?;

        let txn = moderation.db.orm().begin().await?;
        let occasion = Occasion::of_job(step);
        let (moved, change) =
            links::hand_over(&moderation.edge, &txn, admin, Holding::AllOf(self.from.id), self.to.id, Some(&occasion))
                .await?;
        if moved > 0 {
            step.record(&txn, step.done + moved as i64).await?;
            return moderation.feed.commit(txn, &[change]).await;
        }
        links::hand_over_retired_codes(&txn, self.from.id, Some(self.to.id)).await?;
        self.log(&txn, step.done).await?;
        occasion.end(&txn).await?;
        step.finish::<Self>(&txn, &step.done).await?;
        Ok(txn.commit().await?)
    }

    async fn fail(&self, txn: &DatabaseTransaction, done: i64, _error: &Error) -> Result<()> {
        self.log(txn, done).await
    }
}
