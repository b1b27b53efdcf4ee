//! The dashboard's keys: `/` for the search and `N` for a new link. Escape leaves a field, so that they work.

use leptos::ev::{KeyboardEvent, keydown};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use crate::ui::dom::{find, is, target_in};

const URL_FIELD: &str = "#new-link [name=url]";

/// For as long as the calling component lasts.
pub fn listen() {
    Effect::new(|| {
        let listener = window_event_listener(keydown, |event| _ = press(&event));
        on_cleanup(move || listener.remove());
    });
}

fn press(event: &KeyboardEvent) -> Option<()> {
    if event.ctrl_key()
        || event.meta_key()
        || event.alt_key()
        || event.is_composing()
        || target_in(event, "dialog").is_some()
    {
        return None;
    }
    let field = target_in(event, "input:not([type=checkbox]), select, textarea");
    let field = field.map(JsCast::unchecked_into::<HtmlInputElement>);
    // The page opens with the focus there, and no URL starts with a slash.
    let is_fresh = field.as_ref().is_none_or(|field| is(field, URL_FIELD) && field.value().is_empty());
    let wanted = match event.key().as_str() {
        "/" if is_fresh => ".links [name=q]",
        "n" | "N" if field.is_none() => URL_FIELD,
        "Escape" => return field?.blur().ok(),
        _ => return None,
    };
    let wanted = find(&*document().body()?, wanted)?;
    event.prevent_default();
    wanted.focus().ok()
}
