//! The audit log as admins read and search it.

use duan_model::moderation::{AuditEntry, Listing, Search};
use duan_model::text::moderation as text;
use duan_model::{Lang, Result, Text};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, Condition, EntityTrait, Iterable, QueryFilter, QueryOrder, QuerySelect};

use crate::audit::Action;
use crate::db::Db;
use crate::db::entities::audit_entry::{Column, Entity};
use crate::db::paging::Window;
use crate::scope::Scope;

const MOST_WORDS: usize = 10;

/// Each word of the search must be in an entry's admin, subject or detail, or in its action's name in any language.
pub async fn list(db: &Db, scope: &Scope, search: &Search) -> Result<Listing<AuditEntry>> {
    scope.must_be_admin()?;
    let window = Window::of(search)?;
    let words = search.words();
    let has_every_word = words.split_whitespace().take(MOST_WORDS).map(has_word).fold(Condition::all(), Condition::add);
    let rows = Entity::find()
        .filter(Column::Id.lt(window.before))
        .filter(has_every_word)
        .order_by_desc(Column::Id)
        .limit(window.to_fetch())
        .all(&db.orm())
        .await?;
    Ok(window.page(rows, |row| row.id).map(|row| AuditEntry {
        at: row.at,
        admin: row.admin,
        action: describe(row.exact_action.unwrap_or(row.action)),
        subject: row.subject,
        detail: row.detail,
    }))
}

fn has_word(word: &str) -> Condition {
    let is_named =
        |action: &Action| Lang::ALL.iter().any(|&lang| describe(*action).get(lang).to_lowercase().contains(word));
    let actions: Vec<Action> = Action::iter().filter(is_named).collect();
    Condition::any()
        .add(Expr::cust_with_values("strpos(lower(concat_ws(' ', admin, subject, detail)), $1) > 0", [word]))
        .add(Column::ExactAction.is_in(actions.clone()))
        .add(Condition::all().add(Column::ExactAction.is_null()).add(Column::Action.is_in(actions)))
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
        Action::RevokeInvitation => text::did_revoke_invitation(),
        Action::ResetLink => text::did_reset_link(),
        Action::Transfer => text::did_transfer(),
        Action::EditLink => text::did_edit_link(),
        Action::DeleteLink => text::did_delete_link(),
        Action::RestoreLink => text::did_restore_link(),
        Action::SaveDomain => text::did_save_domain(),
        Action::RemoveDomain => text::did_remove_domain(),
        Action::EditSite => text::did_edit_site(),
        Action::OpenWorkspace => text::did_open_workspace(),
        Action::CloseWorkspace => text::did_close_workspace(),
        Action::AppointOwner => text::did_appoint_owner(),
    }
}
