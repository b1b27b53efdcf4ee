//! The message catalogue: a module for each area, a function for each message, its three languages side by side.
//! A message that lacks a language, or a translation that lacks a placeholder, does not compile.

use message::messages;
mod message;

pub mod accounts;
pub mod automation;
pub mod bounds;
pub mod common;
pub mod dashboard;
pub mod guesses;
pub mod health;
pub mod imports;
pub mod jobs;
pub mod layout;
pub mod link_pages;
pub mod links;
pub mod moderation;
pub mod outbound;
pub mod qr;
pub mod replacing;
pub mod requests;
pub mod sharing;
pub mod stats;
pub mod system;
pub mod visitor;
pub mod webhooks;
pub mod workspaces;

pub use message::{Arg, Lang, Text, grouped, ungrouped};
