//! The dialog that shows a link's QR code over the list. Without JavaScript, its button leads to the link's page.

use duan_model::LinkId;
use duan_model::link_list::InUse;
use duan_model::mass_edit::MOST_SELECTED;
use duan_model::text::{layout, qr as text};
use leptos::ev::MouseEvent;

use crate::ui::dom::{is, leads_away};
use crate::ui::kit::*;
use crate::ui::pages::links::qr::QrDesigner;

#[derive(Clone)]
pub struct QrSubject {
    pub id: LinkId,
    pub name: String,
    /// Of how many links it is the first.
    pub count: usize,
    /// As for `QrDesigner`.
    pub selection: Option<Vec<(String, String)>>,
}

/// What the dialog shows. The dashboard provides it.
#[derive(Clone, Copy, Default)]
pub struct ShownQr(pub RwSignal<Option<QrSubject>>);

pub fn qr_button(id: LinkId, name: String, class: &'static str) -> AnyView {
    let ShownQr(shown) = expect_context();
    let open = move |click: MouseEvent| {
        if leads_away(&click) {
            click.prevent_default();
            shown.set(Some(QrSubject { id, name: name.clone(), count: 1, selection: None }));
        }
    };
    view! {
        <a class=class href={link_href(id, "/edit") + "#qr"} title=t(text::qr_code()) on:click=open>
            <Icon glyph=Glyph::Qr/><span>{t(text::qr_code())}</span>
        </a>
    }
    .into_any()
}

#[component]
pub fn QrDialog(in_use: Data<InUse>) -> impl IntoView {
    let ShownQr(shown) = expect_context();
    let dialog = NodeRef::<leptos::html::Dialog>::new();
    Effect::new(move || match (dialog.get(), shown.with(Option::is_some)) {
        (Some(dialog), true) => _ = dialog.show_modal(),
        (Some(dialog), false) => dialog.close(),
        (None, _) => {}
    });
    // A click on the backdrop is on the dialog itself, since the content fills it. The second half of the double click
    // that opened it lands there too.
    let close_outside = move |click: MouseEvent| {
        if click.detail() < 2 && is(&event_target(&click), "dialog") {
            shown.set(None);
        }
    };
    let content = move || {
        let QrSubject { id, name, count, selection } = shown.get()?;
        if count > MOST_SELECTED {
            return Some(
                view! { <Notice tone=Tone::Warning>{t(text::too_many_for_zip(MOST_SELECTED))}</Notice> }.into_any(),
            );
        }
        let caption = if count > 1 { t(text::first_of(count)) } else { name.clone() };
        Some(view! { <p class="muted truncate">{caption}</p><QrDesigner id name in_use selection/> }.into_any())
    };
    view! {
        <dialog node_ref=dialog class="qr-dialog" aria-label=t(text::qr_code()) on:close=move |_| shown.set(None) on:click=close_outside>
            <div class="stack tight">
                <div class="row between">
                    <h2>{t(text::qr_code())}</h2>
                    <button type="button" class="button quiet icon-only" on:click=move |_| shown.set(None)>
                        <Icon glyph=Glyph::Close/><span>{t(layout::dismiss())}</span>
                    </button>
                </div>
                {content}
            </div>
        </dialog>
    }
}
