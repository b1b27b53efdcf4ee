//! Long work, as the user who asked for it sees it.

use serde::{Deserialize, Serialize};

use crate::Text;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Underway {
    pub label: Text,
    pub done: i64,
    pub total: i64,
    /// Why it stopped short.
    pub failure: Option<Text>,
}
