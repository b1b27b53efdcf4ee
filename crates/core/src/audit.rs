//! The record of what admins did. An entry is committed with its action, and never changed.

use duan_model::Result;
use sea_orm::ActiveValue::Set;
use sea_orm::{ConnectionTrait, EntityTrait};

use crate::db::entities::audit_entry::{ActiveModel, Entity};
use crate::scope::Admin;

pub use crate::db::entities::audit_entry::Action;

/// Notes that `admin` (the command line for `None`) did `action` to `subject`: an email, a short URL, a host.
pub async fn record(
    txn: &impl ConnectionTrait,
    admin: Option<Admin<'_>>,
    action: Action,
    subject: &str,
    detail: &str,
) -> Result<()> {
    record_as(txn, admin.map(|admin| admin.email.clone()), action, subject, detail).await
}

/// As `record`, for the admin of a job, who may be gone by now.
pub(crate) async fn record_as(
    txn: &impl ConnectionTrait,
    email: Option<String>,
    action: Action,
    subject: &str,
    detail: &str,
) -> Result<()> {
    // 0.1.0 cannot show a log that has an action which it does not know.
    let known_action = match action {
        Action::RestoreLink => Action::EditLink,
        Action::OpenWorkspace | Action::CloseWorkspace | Action::AppointOwner => Action::EditSite,
        known => known,
    };
    let entry = ActiveModel {
        admin: Set(email),
        action: Set(known_action),
        exact_action: Set((action != known_action).then_some(action)),
        subject: Set(subject.to_owned()),
        detail: Set(detail.to_owned()),
        ..Default::default()
    };
    Entity::insert(entry).exec_without_returning(txn).await?;
    Ok(())
}
