//! Accounts as pages see them.

use std::ops::RangeInclusive;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::page::encoded;
use crate::text::accounts as text;
use crate::{Error, InvitationId, KeyId, Text, UserId, WorkspaceId};

/// The person who is signed in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Me {
    pub id: UserId,
    pub email: String,
    pub is_admin: bool,
    pub time_zone: String,
}

/// How many characters a password may have.
pub const PASSWORD_CHARS: RangeInclusive<usize> = 8..=256;

/// Where signing in leads when nothing else was asked for.
pub const HOME: &str = "/app/links";
pub const SECURITY_SETTINGS: &str = "/app/settings?tab=security";
pub const WORKSPACE_SETTINGS: &str = "/app/settings?tab=workspaces";

/// Room for the bookmarklet with a long signed URL.
const MAX_NEXT_BYTES: usize = 16_000;

/// `next` if it is one of duan's own pages, or else `HOME`. Whatever it gives is safe in a `Location` header.
pub fn safe_next(next: &str) -> &str {
    let path = next.split(['?', '#']).next().unwrap_or_default();
    // `..` could climb out of /app/ to a short link, which leads anywhere. No page has it, or an escape, in its path.
    let is_plain = !path.contains("..") && path.bytes().all(|b| b.is_ascii_alphanumeric() || b"/-_.".contains(&b));
    let fits_a_header = next.len() <= MAX_NEXT_BYTES && next.bytes().all(|byte| byte.is_ascii_graphic());
    if path.starts_with("/app/") && is_plain && fits_a_header { next } else { HOME }
}

/// `page`, told where to go once the person has signed in.
pub fn with_next(page: &str, next: &str) -> String {
    match safe_next(next) {
        HOME => page.to_owned(),
        next => format!("{page}?next={}", encoded(next)),
    }
}

/// The ways in that the sign-in page offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Doors {
    pub sign_up: bool,
    pub single_sign_on: bool,
    /// Passwords are for everyone, not only for admins.
    pub passwords: bool,
    pub forgot: bool,
    /// Nobody has opened the set-up link yet.
    pub no_admin: bool,
}

/// An invitation or a password-reset link, for its maker to copy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct OneTimeLink {
    pub url: String,
    pub expires_at: DateTime<Utc>,
    /// A mail server accepted it too.
    pub mailed: bool,
    /// It was to be mailed, and was not.
    pub mail_failed: bool,
}

impl OneTimeLink {
    pub fn new(url: String, expires_at: DateTime<Utc>, mailing: Mailing) -> Self {
        Self { url, expires_at, mailed: mailing == Mailing::Sent, mail_failed: mailing == Mailing::Failed }
    }
}

/// What became of a mail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mailing {
    /// There is no mail server, or no address.
    NotTried,
    Sent,
    Failed,
}

/// An invitation that can still be used, without its link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invitation {
    pub id: InvitationId,
    /// `None` for whoever holds it.
    pub email: Option<String>,
    /// The admin's email.
    pub made_by: String,
    pub expires_at: DateTime<Utc>,
}

/// Why single sign-on did not sign someone in. It reaches the next page in the address, as a code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SsoRefusal {
    Failed,
    Interrupted,
    TooMany,
    NoEmail,
    EmailTaken,
    EmailUnverified,
    NoAccount,
    NoAdmin,
    Closed,
    IdentityTaken,
}

type Wording = fn() -> Text;

impl SsoRefusal {
    const ALL: [(Self, &str, Wording); 10] = [
        (Self::Failed, "failed", text::sso_unreachable),
        (Self::Interrupted, "interrupted", text::sso_interrupted),
        (Self::TooMany, "too-many", text::sso_too_many),
        (Self::NoEmail, "no-email", text::sso_no_email),
        (Self::EmailTaken, "email-taken", text::sso_email_taken),
        (Self::EmailUnverified, "email-unverified", text::sso_email_unverified),
        (Self::NoAccount, "no-account", text::sso_no_account),
        (Self::NoAdmin, "no-admin", text::no_admin_yet),
        (Self::Closed, "closed", text::account_closed),
        (Self::IdentityTaken, "identity-taken", text::sso_identity_taken),
    ];

    pub fn code(self) -> &'static str {
        Self::ALL.iter().find(|(refusal, _, _)| *refusal == self).map_or("failed", |(_, code, _)| code)
    }

    pub fn explain(code: &str) -> Option<Text> {
        Self::ALL.iter().find(|(_, known, _)| *known == code).map(|(_, _, wording)| wording())
    }
}

/// The cause of an error is already in the log; the person is told to try again.
impl From<Error> for SsoRefusal {
    fn from(_: Error) -> Self {
        Self::Failed
    }
}

/// An API key without its secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyInfo {
    pub id: KeyId,
    pub name: String,
    pub read_only: bool,
    /// The only workspace that it reaches.
    pub workspace_id: Option<WorkspaceId>,
    pub created_at: DateTime<Utc>,
    pub last_used_at: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TwoStep {
    Off,
    On { recovery_codes_left: usize },
}

/// What to put into an authenticator app.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Enrolment {
    pub qr_svg: String,
    pub secret: String,
}

/// How an account signs in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Security {
    pub has_password: bool,
    pub may_use_password: bool,
    pub two_step: TwoStep,
    /// Whether an identity is linked; `None` where there is no single sign-on.
    pub sso_linked: Option<bool>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn next_keeps_a_page_and_its_query() {
        for next in ["/app/top", "/app/qr.zip?ids[]=7", "/app/links/7?range=week&q=a%20b.c#chart"] {
            assert_eq!(safe_next(next), next);
        }
    }

    #[test]
    fn next_never_leaves_the_pages() {
        for next in [
            "",
            "https://example.com/app/",
            "//example.com",
            "/\\example.com",
            "/promo",
            "/app",
            "/app/../promo",
            "/app/%2e%2e/promo",
            "/app/..\\promo",
            "/app/\t/x",
            "/app/x?\r\nSet-Cookie: a=b",
            "/app/x?q=短",
            "javascript:alert(1)",
        ] {
            assert_eq!(safe_next(next), HOME, "{next:?}");
        }
    }
}
