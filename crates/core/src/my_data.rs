//! A copy of what duan holds about an account, for its owner.

use bytes::Bytes;
use duan_model::webhook::Webhook;
use duan_model::{Result, WorkspaceId};
use futures::stream::BoxStream;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};
use serde_json::{Value, json};

use crate::accounts::{self, two_step};
use crate::db::entities::identity;
use crate::links::LinkStore;
use crate::scope::Scope;
use crate::{export, webhooks};

/// The personal workspace's JSON export with `account`, `api_keys` and `webhooks` in front of its `links`, so that it
/// can be imported as it is.
pub async fn my_data(store: &LinkStore, scope: &Scope) -> Result<BoxStream<'static, Result<Bytes>>> {
    let db = store.db.orm();
    let user = accounts::get_user(&db, scope.user_id).await?;
    let identities = identity::Entity::find().filter(identity::Column::UserId.eq(scope.user_id)).all(&db).await?;
    let identities: Vec<_> =
        identities.iter().map(|row| json!({"issuer": row.issuer, "subject": row.subject})).collect();
    let account = json!({
        "email": user.email,
        "is_admin": user.is_admin,
        "time_zone": user.time_zone,
        "created_at": user.created_at,
        "rate_limit": user.rate_limit,
        "link_quota": user.link_quota,
        "has_password": user.password_hash.is_some(),
        "two_step": two_step::active(&store.db, scope.user_id).await?.is_some(),
        "identities": identities,
        "workspaces": scope.workspaces(),
    });
    let personal = scope.in_workspace(WorkspaceId::personal(scope.user_id))?;
    let members = [
        ("account", account),
        ("api_keys", json!(accounts::keys(&store.db, scope).await?)),
        ("webhooks", webhooks::list(&store.db, &personal).await?.into_iter().map(settings).collect()),
    ];
    Ok(export::export_json(store, &personal, &members))
}

fn settings(Webhook { url, events, tag, format, created_at, .. }: Webhook) -> Value {
    json!({"url": url, "events": events, "tag": tag, "format": format, "created_at": created_at})
}
