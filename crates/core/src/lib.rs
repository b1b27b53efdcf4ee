//! duan's capabilities, over PostgreSQL. Each rule is written here once, with no HTTP.
//!
//! The modules have an order, which `docs/architecture.md` draws and a test holds: each imports only those below it.

pub mod accounts;
pub mod audit;
pub mod certificates;
pub mod config;
pub mod db;
pub mod documents;
pub mod export;
pub mod feed;
pub mod health;
pub mod imports;
pub mod jobs;
pub mod leaving;
pub mod limits;
pub mod links;
pub mod machine;
pub mod mail;
pub mod moderation;
pub mod my_data;
pub mod outbound;
pub mod purge;
pub mod redirects;
pub mod scope;
pub mod stats;
pub mod system;
pub mod tasks;
pub mod watched_files;
pub mod webhooks;
pub mod workspaces;
