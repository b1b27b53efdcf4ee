//! What a page leaves for the next one that its tab loads, or for later days.

use leptos::prelude::window;
use web_sys::Storage;

use super::context::account_id;
use super::workspace::team;

/// None where the browser forbids it. All that is handed over is a convenience.
fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}

pub fn leave(name: &str, value: &str) -> Option<()> {
    storage()?.set_item(name, value).ok()
}

pub fn take(name: &str) -> Option<String> {
    let storage = storage()?;
    let value = storage.get_item(name).ok()??;
    storage.remove_item(name).ok()?;
    Some(value)
}

/// A choice that the reader has made in this workspace, and will want again.
#[derive(Clone, Copy)]
pub enum Habit {
    /// For as long as the tab lasts.
    Campaign,
    QrLook,
}

impl Habit {
    fn place(self) -> Option<(Storage, String)> {
        let (storage, name) = match self {
            Self::Campaign => (storage()?, "campaign"),
            Self::QrLook => (window().local_storage().ok()??, "qr"),
        };
        Some((storage, format!("{name} {} {}", account_id(), team().unwrap_or_default())))
    }

    pub fn keep(self, values: &[String]) -> Option<()> {
        let (storage, name) = self.place()?;
        storage.set_item(&name, &values.join("\n")).ok()
    }

    pub fn recall(self) -> Option<Vec<String>> {
        let (storage, name) = self.place()?;
        Some(storage.get_item(&name).ok()??.split('\n').map(str::to_owned).collect())
    }
}
