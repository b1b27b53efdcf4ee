//! Mail over SMTP. Nothing depends on it: whatever is mailed can also be had from a page.

use std::time::Duration;

use anyhow::Context;
use duan_model::account::Mailing;
use lettre::message::header::ContentType;
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};

use crate::config::Config;

const DEADLINE: Duration = Duration::from_secs(10);

pub fn is_set_up(config: &Config) -> bool {
    config.smtp_url.is_some()
}

/// Sends plain text, and says whether a mail server took it. A failure goes to the log.
pub async fn send(config: &Config, to: &str, subject: &str, body: &str) -> Mailing {
    let Some(url) = &config.smtp_url else { return Mailing::NotTried };
    match deliver(config, url, to, subject, body).await {
        Ok(()) => Mailing::Sent,
        Err(cause) => {
            tracing::warn!(cause = ?format!("{cause:#}"), "a mail was not sent");
            Mailing::Failed
        }
    }
}

async fn deliver(config: &Config, url: &str, to: &str, subject: &str, body: &str) -> anyhow::Result<()> {
    let message = Message::builder()
        .from(config.mail_from.as_deref().context("DUAN_MAIL_FROM is not set")?.parse()?)
        .to(to.parse()?)
        .subject(subject)
        .message_id(None)
        .header(ContentType::TEXT_PLAIN)
        .body(body.to_owned())?;
    let transport = AsyncSmtpTransport::<Tokio1Executor>::from_url(url)?.build::<Tokio1Executor>();
    tokio::time::timeout(DEADLINE, transport.send(message)).await??;
    Ok(())
}
