//! Reports, blocks and what an admin sets for the whole site.

use serde::{Deserialize, Serialize};

/// The name and footer that every page carries, visitors' pages too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    pub name: String,
    pub footer: Vec<FooterLink>,
}

impl Default for Site {
    fn default() -> Self {
        Self { name: "duan".to_owned(), footer: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FooterLink {
    pub label: String,
    pub url: String,
}
