//! SeaORM's view of the tables. The migrations say what each column means.

pub mod api_key;
pub mod audit_entry;
pub mod authenticator;
pub mod block;
pub mod code;
pub mod domain;
pub mod identity;
pub mod installation;
pub mod job;
pub mod journal_position;
pub mod known_browser;
pub mod link;
pub mod member;
pub mod press;
pub mod report;
pub mod revision;
pub mod sent_form;
pub mod session;
pub mod site;
pub mod team;
pub mod team_invitation;
pub mod ticket;
pub mod trashed_link;
pub mod upload;
pub mod upload_part;
pub mod user;
