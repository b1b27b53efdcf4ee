//! The record of what admins did. An entry is written with its action or before it, and never changed.

use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, ConnectionTrait, EntityTrait, QueryFilter, QueryOrder, QuerySelect};

use super::paging::Window;
use crate::model::moderation::{AuditEntry, Listing, Search};
use crate::model::text::moderation as text;
use crate::model::{Result, Text};
use crate::server::App;
use crate::server::accounts::Actor;
pub use crate::server::db::entities::audit_entry::Action;
use crate::server::db::entities::audit_entry::{ActiveModel, Column, Entity};
use crate::server::db::entities::link;
use crate::server::links::short_url;

/// Notes that `admin` (the command line for `None`) did `action` to `subject`: an email, a short URL, a host.
pub async fn record(
    txn: &impl ConnectionTrait,
    admin: Option<&Actor>,
    action: Action,
    subject: &str,
    detail: &str,
) -> Result<()> {
    let entry = ActiveModel {
        admin: Set(admin.map(|admin| admin.email.clone())),
        action: Set(action),
        subject: Set(subject.to_owned()),
        detail: Set(detail.to_owned()),
        ..Default::default()
    };
    Entity::insert(entry).exec_without_returning(txn).await?;
    Ok(())
}

/// Notes `action` on each of these links that is not the actor's own: only an admin gets that far.
pub async fn record_on_links(
    app: &App,
    txn: &impl ConnectionTrait,
    actor: &Actor,
    action: Action,
    links: &[link::Model],
) -> Result<()> {
    for link in links.iter().filter(|link| link.user_id != actor.id) {
        record(txn, Some(actor), action, &short_url(app, link.domain_id, &link.code), &link.url).await?;
    }
    Ok(())
}

pub async fn list(app: &App, actor: &Actor, search: &Search) -> Result<Listing<AuditEntry>> {
    actor.must_be_admin()?;
    let window = Window::of(search)?;
    let rows = Entity::find()
        .filter(Column::Id.lt(window.before))
        .filter(Expr::cust_with_values(
            "strpos(lower(concat_ws(' ', admin, subject, detail)), $1) > 0",
            [search.words()],
        ))
        .order_by_desc(Column::Id)
        .limit(window.to_fetch())
        .all(&app.db.orm())
        .await?;
    Ok(window.page(rows, |row| row.id).map(|row| AuditEntry {
        at: row.at,
        admin: row.admin,
        action: describe(row.action),
        subject: row.subject,
        detail: row.detail,
    }))
}

fn describe(action: Action) -> Text {
    match action {
        Action::Block => text::did_block(),
        Action::Lift => text::did_lift(),
        Action::LoadList => text::did_load_list(),
        Action::LiftList => text::did_lift_list(),
        Action::Dismiss => text::did_dismiss(),
        Action::Ban => text::did_ban(),
        Action::Unban => text::did_unban(),
        Action::Deactivate => text::did_deactivate(),
        Action::Reactivate => text::did_reactivate(),
        Action::GrantAdmin => text::did_grant_admin(),
        Action::RevokeAdmin => text::did_revoke_admin(),
        Action::SetLimits => text::did_set_limits(),
        Action::CreateUser => text::did_create_user(),
        Action::Invite => text::did_invite(),
        Action::ResetLink => text::did_reset_link(),
        Action::Transfer => text::did_transfer(),
        Action::EditLink => text::did_edit_link(),
        Action::DeleteLink => text::did_delete_link(),
        Action::SaveDomain => text::did_save_domain(),
        Action::RemoveDomain => text::did_remove_domain(),
        Action::EditSite => text::did_edit_site(),
    }
}
