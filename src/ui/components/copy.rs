//! Handing a text on: to the clipboard, or to a phone's share sheet.

use std::time::Duration;

use duan_model::text::layout as words;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlDocument, HtmlElement, HtmlTextAreaElement, ShareData};

use super::{Glyph, Icon};
use crate::ui::context::{hydrated, t};

/// Copies through a selection, because `navigator.clipboard` does not exist on plain HTTP.
fn copy(text: &str) -> Option<()> {
    let focused = document().active_element();
    let area: HtmlTextAreaElement = document().create_element("textarea").ok()?.unchecked_into();
    area.set_class_name("clipboard");
    area.set_read_only(true);
    area.set_value(text);
    document().body()?.append_child(&area).ok()?;
    area.select();
    let copied = document().unchecked_into::<HtmlDocument>().exec_command("copy");
    area.remove();
    focused?.unchecked_into::<HtmlElement>().focus().ok();
    copied.ok()?.then_some(())
}

#[component]
pub fn CopyButton(
    #[prop(into)] text: String,
    /// As for `Submit`; `icon-only` hides the word.
    #[prop(optional)]
    class: &'static str,
) -> impl IntoView {
    let copied = RwSignal::new(false);
    let click = move |_| {
        copied.set(copy(&text).is_some());
        set_timeout(move || _ = copied.try_set(false), Duration::from_secs(2));
    };
    let face = move || {
        let (glyph, label) = if copied.get() { (Glyph::Check, words::copied()) } else { (Glyph::Copy, words::copy()) };
        view! { <Icon glyph/><span>{t(label)}</span> }
    };
    view! { <button type="button" class=format!("button with-script {class}") aria-live="polite" on:click=click>{face}</button> }
}

/// A value to take away, such as a key or an invitation: shown whole, with a button to copy it.
#[component]
pub fn CopyField(#[prop(into)] text: String) -> impl IntoView {
    view! { <div class="copy-field"><code>{text.clone()}</code><CopyButton text class="small"/></div> }
}

/// Appears only where the browser can share.
#[component]
pub fn ShareButton(#[prop(into)] url: String, #[prop(optional)] class: &'static str) -> impl IntoView {
    let can_share = || hydrated() && JsValue::from_str("share").js_in(&window().navigator());
    let share = move |_| {
        let data = ShareData::new();
        data.set_url(&url);
        let sheet = wasm_bindgen_futures::JsFuture::from(window().navigator().share_with_data(&data));
        // Closing the sheet rejects the promise, which is no fault.
        leptos::task::spawn_local(async { drop(sheet.await) });
    };
    view! {
        <button type="button" class=format!("button {class}") hidden=move || !can_share() on:click=share>
            <Icon glyph=Glyph::Share/><span>{t(words::share())}</span>
        </button>
    }
}
