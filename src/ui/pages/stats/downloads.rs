//! The menu of a statistics page's files.

use duan_model::LinkId;
use duan_model::stats::Preset;
use duan_model::text::stats as text;

use super::address::carried_to;
use crate::ui::kit::*;

const MENU: &str = "downloads";

#[component]
pub fn Downloads(link: Option<LinkId>, usual: Preset) -> impl IntoView {
    let of_link = link.map(|id| format!("/{id}")).unwrap_or_default();
    let file = move |path: String, name: Text, note: Text| {
        view! {
            <a href=move || carried_to(&format!("/app/download/{path}"), usual) rel="external" download="">
                <strong>{t(name)}</strong><span class="muted small">{t(note)}</span>
            </a>
        }
    };
    view! {
        <div class="menu">
            <button type="button" class="button" popovertarget=MENU>
                <Icon glyph=Glyph::Download/>{t(text::download())}<Icon glyph=Glyph::ChevronDown/>
            </button>
            <nav id=MENU popover="auto" aria-label=t(text::download())>
                {file(format!("statistics{of_link}"), text::figures_file(), text::figures_file_note())}
                {link.is_none().then(|| file("report".to_owned(), text::report_file(), text::report_file_note()))}
                {file(format!("visits{of_link}"), text::visits_file(), text::visits_file_note())}
                <p class="muted small">{t(text::files_note())}</p>
            </nav>
        </div>
    }
}
