//! One order of one host's certificate, and when the next is due.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use duan_edge::certificates::Certificate;
use duan_model::Result;
use duan_model::postgres::internal;
use duan_model::system::{OrderFailure, OrderFault};
use instant_acme::{AuthorizationStatus, ChallengeType, Order, OrderStatus, RetryPolicy};
use rcgen::{CertificateParams, CertificateSigningRequest, DistinguishedName, KeyPair, PKCS_ECDSA_P256_SHA256};
use sea_orm::ActiveValue::Set;
use sea_orm::{ColumnTrait, DatabaseTransaction, EntityTrait, QueryFilter, TransactionTrait};
use serde::{Deserialize, Serialize};
use tokio::time::{sleep, timeout};

use super::authority::{Setback, explain};
use super::{Certifier, status};
use crate::db::entities::certificate::{ActiveModel, Column, Entity};
use crate::feed::Change;
use crate::jobs::{Step, Work};

/// For a challenge to reach every node.
const SPREAD: Duration = Duration::from_millis(1500);
const DEADLINE: Duration = Duration::from_secs(150);
const POLLING: RetryPolicy = RetryPolicy::new().backoff(1.5).timeout(Duration::from_secs(70));
/// Seconds until the next order, by how many have failed. The second order tries the other port, and the rest stay
/// within Let's Encrypt's five failures an hour.
const AFTER_VERDICTS: &[i64] = &[2, 300, 1200, 3600];
const AFTER_SILENCES: &[i64] = &[2, 5, 10, 20, 40, 80, 160, 300];

#[derive(Serialize, Deserialize)]
pub(super) struct CertificateOrder {
    pub host: String,
}

struct NewCertificate {
    chain_pem: String,
    key_pem: String,
    expires_at: DateTime<Utc>,
}

impl Work for CertificateOrder {
    const KIND: &'static str = "certificate";
    /// They wait for the authority, and hold no connection meanwhile.
    const AT_ONCE: usize = 32;
    type Tools = Certifier;
    type Output = ();

    fn lane(&self) -> String {
        self.host.clone()
    }

    async fn step(&self, certifier: &Certifier, step: &Step) -> Result<()> {
        let host = &self.host;
        let last = certifier.edge.certificates.certification(host, |known| known.failure.clone()).flatten();
        let ordered = timeout(DEADLINE, self.place(certifier, last.as_ref())).await;
        let now = certifier.db.now();
        let mut row = ActiveModel { challenge: Set(None), ..Default::default() };
        match ordered.unwrap_or(Err(instant_acme::Error::Timeout(None).into())) {
            Ok(NewCertificate { chain_pem, key_pem, expires_at }) => {
                tracing::info!(host, until = %expires_at, "a certificate was issued");
                // A third of its life is left for renewals that fail.
                row.due_at = Set(now + (expires_at - now) * 2 / 3);
                row.chain = Set(Some(chain_pem));
                row.private_key = Set(Some(key_pem));
                row.failure = Set(None);
            }
            Err(Setback::Ours(error)) => return Err(error),
            Err(Setback::Theirs(error)) => {
                let (fault, cause) = explain(error);
                let (failure, wait) = after(last, fault, cause.clone());
                let advice = status::advice_in_log(host, failure.fault);
                tracing::warn!(host, cause, retry_seconds = wait, "no certificate was issued. {advice}");
                row.due_at = Set(now + TimeDelta::seconds(wait));
                row.failure = Set(Some(serde_json::json!(failure)));
            }
        }
        let txn = certifier.db.orm().begin().await?;
        step.finish::<Self>(&txn, &()).await?;
        self.save(certifier, txn, row).await
    }
}

impl CertificateOrder {
    async fn place(&self, certifier: &Certifier, last: Option<&OrderFailure>) -> Result<NewCertificate, Setback> {
        let mut order = certifier.new_order(&self.host).await?;
        self.prove(certifier, &mut order, challenge_after(last)).await?;
        match order.poll_ready(&POLLING).await {
            Ok(OrderStatus::Ready) => {}
            other => return Err(why_invalid(&mut order, other.err()).await.into()),
        }
        let (key, request) = key_and_request(&self.host).map_err(internal)?;
        order.finalize_csr(request.der()).await?;
        let chain = order.poll_certificate(&POLLING).await?;
        let certificate = Certificate::from_pem(chain.as_bytes(), key.as_bytes());
        let certificate = certificate.map_err(|cause| instant_acme::Error::Other(cause.into()))?;
        if certificate.expires_at <= certifier.db.now() {
            return Err(
                instant_acme::Error::Other("by this server's clock, the new certificate has expired".into()).into()
            );
        }
        Ok(NewCertificate { chain_pem: chain, key_pem: key, expires_at: certificate.expires_at })
    }

    /// Has every node answer the challenge, and then asks the authority to check.
    async fn prove(&self, certifier: &Certifier, order: &mut Order, wanted: ChallengeType) -> Result<(), Setback> {
        let mut authorizations = order.authorizations();
        while let Some(mut authorization) = authorizations.next().await.transpose()? {
            if authorization.status != AuthorizationStatus::Pending {
                continue;
            }
            let offered = |kind: &ChallengeType| authorization.challenges.iter().any(|offer| offer.r#type == *kind);
            let kind = [wanted.clone(), ChallengeType::Http01, ChallengeType::TlsAlpn01].into_iter().find(offered);
            let challenge = kind.and_then(|kind| authorization.challenge(kind));
            let mut challenge = challenge.ok_or(instant_acme::Error::Unsupported("http-01 or tls-alpn-01"))?;
            let proof = Some(challenge.key_authorization().as_str().to_owned());
            let row = ActiveModel { challenge: Set(proof), ..Default::default() };
            self.save(certifier, certifier.db.orm().begin().await?, row).await?;
            sleep(SPREAD).await;
            challenge.set_ready().await?;
        }
        Ok(())
    }

    async fn save(&self, certifier: &Certifier, txn: DatabaseTransaction, row: ActiveModel) -> Result<()> {
        let update = Entity::update_many().set(row).filter(Column::Directory.eq(certifier.config.acme_directory()));
        update.filter(Column::Host.eq(&self.host)).exec(&txn).await?;
        certifier.feed.commit(txn, &[Change::Domains]).await
    }
}

/// The key is PEM. The library's default is P-384, which makes each handshake dearer for both sides.
fn key_and_request(host: &str) -> Result<(String, CertificateSigningRequest), rcgen::Error> {
    let key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256)?;
    let mut wanted = CertificateParams::new([host.to_owned()])?;
    wanted.distinguished_name = DistinguishedName::new();
    Ok((key.serialize_pem(), wanted.serialize_request(&key)?))
}

/// A challenge's own error says more than the order's.
async fn why_invalid(order: &mut Order, of_order: Option<instant_acme::Error>) -> instant_acme::Error {
    if let Some(Ok(mut authorization)) = order.authorizations().next().await
        && let Ok(state) = authorization.refresh().await
        && let Some(problem) = state.challenges.iter().find_map(|challenge| challenge.error.clone())
    {
        return problem.into();
    }
    of_order.unwrap_or(instant_acme::Error::Other("the order became invalid, and no cause was given".into()))
}

/// Port 80 first, then 443, in turn: a firewall may let only one through.
fn challenge_after(last: Option<&OrderFailure>) -> ChallengeType {
    let is_second = last.is_some_and(|last| last.fault != OrderFault::AuthorityAway && last.times % 2 == 1);
    if is_second { ChallengeType::TlsAlpn01 } else { ChallengeType::Http01 }
}

/// The failure to store, and the seconds until the next order.
fn after(last: Option<OrderFailure>, fault: OrderFault, said: String) -> (OrderFailure, i64) {
    let is_silence = |fault| fault == OrderFault::AuthorityAway;
    // A check of port 443 says little more than that it failed.
    let is_vague = fault == OrderFault::OtherServer && challenge_after(last.as_ref()) == ChallengeType::TlsAlpn01;
    let last = last.filter(|last| is_silence(last.fault) == is_silence(fault));
    let before = last.as_ref().map_or(0, |last| last.times);
    let (fault, said) = match last {
        Some(last) if is_vague => (last.fault, last.said),
        _ => (fault, said),
    };
    let waits = if is_silence(fault) { AFTER_SILENCES } else { AFTER_VERDICTS };
    (OrderFailure { fault, said, times: before + 1 }, waits[(before as usize).min(waits.len() - 1)])
}
