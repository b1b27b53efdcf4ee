//! A type for each kind of id, so that one cannot be passed for another. In JSON and in the database each is a number.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($name:ident($number:ty),)*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub $number);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, ParseIntError> {
                text.parse().map(Self)
            }
        }
    )*};
}

ids! {
    BlockId(i64),
    DeliveryId(i64),
    DomainId(i32),
    InvitationId(i64),
    JobId(i64),
    KeyId(i64),
    LinkId(i64),
    MassEditId(i64),
    ReportId(i64),
    RevisionId(i64),
    ShareId(i64),
    UploadId(i64),
    UserId(i64),
    WebhookId(i64),
    WorkspaceId(i64),
}

impl DomainId {
    /// The domain of `DUAN_BASE_URL`.
    pub const DEFAULT: Self = Self(0);
}

impl WorkspaceId {
    /// An account's own workspace has the account's number.
    pub fn personal(user: UserId) -> Self {
        Self(user.0)
    }
}
