//! Deleting one's own account. Its codes stay retired, so a link in print never leads to a stranger's page.

use std::time::Duration;

use duan_model::moderation::UserState;
use duan_model::text::accounts as text;
use duan_model::{Email, Error, Result, UserId};
use sea_orm::ActiveValue::Set;
use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, TransactionTrait};
use serde::{Deserialize, Serialize};

use crate::accounts::{self, Accounts};
use crate::db::Db;
use crate::db::entities::user;
use crate::jobs::{self, Step, Work};
use crate::links::{self, LinkStore};
use crate::scope::Scope;
use crate::tasks::Tasks;
use crate::workspaces;

/// The job that deletes a closed account's personal links, leaves its teams' to others, and then deletes the account.
#[derive(Serialize, Deserialize)]
struct Deletion {
    user_id: UserId,
}

/// The account is closed at once, and a job deletes it.
pub async fn delete_account(
    accounts: &Accounts,
    store: &LinkStore,
    scope: &Scope,
    password: &str,
    email: &str,
) -> Result<()> {
    if !Email::parse(email).is_ok_and(|typed| typed.as_str() == scope.email) {
        return Err(Error::invalid("email", text::type_your_email()));
    }
    accounts::confirm(accounts, scope, password).await?;
    let txn = store.db.orm().begin().await?;
    accounts::keep_an_admin(&txn, scope.user_id).await?;
    workspaces::leave_all(&txn, scope.user_id).await?;
    let closed = user::ActiveModel {
        id: Set(scope.user_id),
        leaving: Set(true),
        state: Set(UserState::Deactivated.name().to_owned()),
        is_admin: Set(false),
        ..Default::default()
    };
    closed.update(&txn).await?;
    accounts::end_access(&txn, scope.user_id).await?;
    let job = jobs::add(&txn, &Deletion { user_id: scope.user_id }, None).await?;
    txn.commit().await?;
    store.jobs.wake::<Deletion>();
    // The account is closed, so its owner can do nothing about a failure.
    store.jobs.wait::<Deletion>(job).await.ok();
    Ok(())
}

/// Starts this node's share of the deletions.
pub fn start(store: &LinkStore, tasks: &Tasks) {
    store.jobs.serve::<Deletion>(tasks, store);
    tasks.every(Duration::from_secs(120), "finish deleting accounts", &store.db, finish_all);
}

/// Adds a job for each closed account that has none: its job was given up, or 0.1.0 closed it.
async fn finish_all(db: Db) -> Result<()> {
    for user in user::Entity::find().filter(user::Column::Leaving.eq(true)).all(&db.orm()).await? {
        let txn = db.orm().begin().await?;
        jobs::add_once(&txn, &Deletion { user_id: user.id }).await?;
        txn.commit().await?;
    }
    Ok(())
}

impl Work for Deletion {
    const KIND: &'static str = "delete_account";
    const AT_ONCE: usize = 1;

    type Tools = LinkStore;
    type Output = ();

    fn lane(&self) -> String {
        self.user_id.to_string()
    }

    async fn step(&self, store: &LinkStore, step: &Step) -> Result<()> {
        if links::erase_some_of(store, self.user_id).await? || links::bequeath_some_of(store, self.user_id).await? {
            return Ok(());
        }
        let txn = store.db.orm().begin().await?;
        links::hand_over_retired_codes(&txn, self.user_id, None).await?;
        links::give_up_trash_of(&txn, self.user_id).await?;
        user::Entity::delete_by_id(self.user_id).exec(&txn).await?;
        step.finish::<Self>(&txn, &()).await?;
        Ok(txn.commit().await?)
    }
}
