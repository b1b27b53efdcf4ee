//! What a form sends beside its own fields, and what its server function answers.

use serde::{Deserialize, Serialize};

use crate::{Result, Text};

/// The hidden field in which a form names its server function.
pub const ACTION_FIELD: &str = "_action";
/// The hidden field that tells apart the forms of one page that share a server function.
pub const KEY_FIELD: &str = "_key";
/// The hidden field, or parameter, that names the account which a page was shown to.
pub const ACCOUNT_FIELD: &str = "_account";
/// The hidden field that holds [`super::Showing::token`].
pub const TOKEN_FIELD: &str = "_token";

/// The last form that was sent, and how it went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub action: String,
    pub key: String,
    /// What was typed, without passwords. Empty where the browser still has it.
    pub fields: Vec<(String, String)>,
    /// The server function's answer, as JSON.
    pub result: Result<String>,
}

impl Outcome {
    /// What is to happen next, if the function answered with a [`Done`].
    pub fn done(&self) -> Option<Done> {
        serde_json::from_str(self.result.as_ref().ok()?).ok()
    }
}

/// The answer of a server function that has no data for the page, only what happens next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Done {
    pub toast: Option<Text>,
    pub undo: Option<Undo>,
    pub go_to: Option<String>,
}

/// The form behind a toast's Undo button.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Undo {
    pub action: String,
    pub fields: Vec<(String, String)>,
}

impl Done {
    /// Stays on the page and shows a toast.
    pub fn saying(toast: Text) -> Self {
        Self { toast: Some(toast), ..Self::default() }
    }

    /// Goes to another page. The caller checks an address that came from the request.
    pub fn go_to(address: impl Into<String>) -> Self {
        Self::default().then_go_to(address)
    }

    #[must_use]
    pub fn then_go_to(self, address: impl Into<String>) -> Self {
        Self { go_to: Some(address.into()), ..self }
    }

    /// Gives the toast a button that sends `fields` to the server function at `action`.
    #[must_use]
    pub fn with_undo<'a>(self, action: &str, fields: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        let fields = fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Self { undo: Some(Undo { action: action.to_owned(), fields }), ..self }
    }
}
