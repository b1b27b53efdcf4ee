//! SeaORM's view of the tables. The migrations say what each column means.

pub mod api_key;
pub mod authenticator;
pub mod identity;
pub mod ticket;

pub mod audit_entry;
pub mod block;
pub mod code;
pub mod domain;
pub mod link;

pub mod user;
