//! The fields of a link's preview card, beside a sketch that follows them.

use duan_model::link::PreviewCard;
use duan_model::link_list::InUse;
use duan_model::text::{link_pages as text, links};
use web_sys::{Event, HtmlInputElement};

use super::options::setting;
use crate::ui::dom::{find, target_in};
use crate::ui::kit::*;

#[component]
pub(super) fn CardFields(card: Option<PreviewCard>, host: String, in_use: Data<InUse>) -> impl IntoView {
    let open = card.is_some();
    let PreviewCard { title, description, image } = card.clone().unwrap_or_default();
    let shown = RwSignal::new((card.unwrap_or_default(), host));
    let follow = move |event: Event| {
        let Some(form) = target_in(&event, "form") else { return };
        let typed = |name: &str| {
            let field: HtmlInputElement = wasm_bindgen::JsCast::unchecked_into(find(&form, &format!("[name={name}]"))?);
            Some(field.value().trim().to_owned()).filter(|value| !value.is_empty())
        };
        let [title, description, image] = ["preview_title", "preview_description", "preview_image"].map(typed);
        shown.set((PreviewCard { title, description, image }, host_of(&typed("url").unwrap_or_default())));
    };
    let drawn = move || {
        let (mut card, host) = shown.get();
        card.title = card.title.or_else(|| Some(t(text::card_title())));
        sketch(card, &host)
    };
    let refusal = in_use.view(move |in_use| {
        (!in_use.may_have_cards && !open).then(|| view! { <Notice>{t(links::no_cards_here())}</Notice> })
    });
    view! {
        <Fold summary=t(text::card()) open>
            {refusal}
            <div class="card-editor" on:input=follow>
                <div class="stack">
                    <p class="hint">{t(text::card_hint())}</p>
                    {setting("preview_title", text::card_title(), title, "text", None)}
                    {setting("preview_description", text::card_description(), description, "text", None)}
                    {setting("preview_image", text::card_image(), image, "text", Some(text::card_image_hint()))}
                </div>
                {drawn}
            </div>
            <FieldError name="preview"/>
        </Fold>
    }
}
