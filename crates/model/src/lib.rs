//! duan's plain types and rules, its errors and its messages. Compiled for the server and the browser.
//!
//! Rust lets only this crate implement other crates' traits for its types. The two features add those impls.

pub mod account;
pub mod code;
pub mod destination;
pub mod domain;
mod email;
mod error;
pub mod health;
mod id;
pub mod import;
pub mod job;
mod label;
pub mod link;
pub mod link_form;
pub mod link_list;
pub mod mass_edit;
pub mod moderation;
pub mod page;
pub mod post;
#[cfg(feature = "postgres")]
pub mod postgres;
pub mod qr;
#[cfg(feature = "server-fn")]
mod server_fn;
pub mod stats;
pub mod system;
pub mod tag_list;
pub mod text;
pub mod utm;
pub mod webhook;
pub mod workspace;

pub use email::Email;
pub use error::{Error, ErrorCode, Result};
pub use id::{
    BlockId, DeliveryId, DomainId, InvitationId, JobId, KeyId, LinkId, MassEditId, ReportId, RevisionId, ShareId,
    UploadId, UserId, WebhookId, WorkspaceId,
};
pub use label::is_label;
pub use text::{Lang, Text};
