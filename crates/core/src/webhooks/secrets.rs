//! A webhook's secrets, and the signatures that they make.

use base64::prelude::{BASE64_STANDARD, Engine};
use duan_model::text::webhooks as text;
use duan_model::webhook::{OVERLAP_HOURS, Webhook};
use duan_model::{ErrorCode, Result, WebhookId};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use sqlx::PgConnection;

use super::{Webhooks, settings};
use crate::scope::Scope;

const MOST_SIGNING: u64 = 5;

/// Gives the webhook with its new secret. The one before goes on signing for a while.
pub async fn change_secret(hooks: &Webhooks, scope: &Scope, id: WebhookId) -> Result<(Webhook, String)> {
    settings::get_for_change(hooks, scope, id).await?;
    let mut txn = hooks.db.pool().begin().await?;
    sqlx::query("SELECT 1 FROM webhooks WHERE id = $1 FOR NO KEY UPDATE").bind(id).execute(&mut *txn).await?;
    sqlx::query("DELETE FROM webhook_secrets WHERE webhook_id = $1 AND until <= now()")
        .bind(id)
        .execute(&mut *txn)
        .await?;
    let retire =
        "UPDATE webhook_secrets SET until = coalesce(until, now() + $2 * interval '1 hour') WHERE webhook_id = $1";
    if sqlx::query(retire).bind(id).bind(OVERLAP_HOURS).execute(&mut *txn).await?.rows_affected() >= MOST_SIGNING {
        return Err(ErrorCode::Conflict.because(text::too_many_secrets(MOST_SIGNING)));
    }
    let secret = add(&mut txn, id).await?;
    txn.commit().await?;
    Ok((settings::get(hooks, scope, id).await?, secret))
}

pub(super) async fn add(txn: &mut PgConnection, id: WebhookId) -> Result<String> {
    let secret = rand::random::<[u8; 32]>();
    let insert =
        sqlx::query("INSERT INTO webhook_secrets (webhook_id, secret) SELECT id, $2 FROM webhooks WHERE id = $1");
    insert.bind(id).bind(secret).execute(txn).await?;
    Ok(format!("whsec_{}", BASE64_STANDARD.encode(secret)))
}

/// The header `webhook-signature`.
pub(super) fn signatures(secrets: &[Vec<u8>], message_id: &str, timestamp: i64, body: &str) -> String {
    let sign = |secret: &Vec<u8>| {
        let mac = Hmac::<Sha256>::new_from_slice(secret).expect("HMAC takes a key of any length");
        let mac = mac.chain_update(format!("{message_id}.{timestamp}.")).chain_update(body);
        format!("v1,{}", BASE64_STANDARD.encode(mac.finalize().into_bytes()))
    };
    secrets.iter().map(sign).collect::<Vec<_>>().join(" ")
}
