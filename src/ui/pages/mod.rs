//! The pages, a folder for each area.

pub mod accounts;
pub mod dashboard;
pub mod import;
pub mod links;
pub mod moderation;
pub mod stats;
pub mod system;
pub mod webhooks;
pub mod workspaces;
