//! A QR code that follows the colours and the logo as they are chosen, and its downloads.

use std::time::Duration;

use duan_model::LinkId;
use duan_model::link_list::InUse;
use duan_model::page::address;
use duan_model::qr::QrColours;
use duan_model::text::qr as text;
use duan_model::workspace::Role;

use crate::ui::handover::Habit;
use crate::ui::kit::*;
use crate::ui::workspace::role;

/// The values of the form's fields.
#[derive(Clone, PartialEq)]
struct QrChoice {
    color: String,
    background: String,
    logo: bool,
}

impl Default for QrChoice {
    fn default() -> Self {
        let QrColours { dark, light } = QrColours::PLAIN;
        Self { color: dark.to_string(), background: light.to_string(), logo: false }
    }
}

impl QrChoice {
    fn recalled() -> Option<Self> {
        let [color, background, logo] = Habit::QrLook.recall()?.try_into().ok()?;
        Some(Self { color, background, logo: logo == "true" })
    }

    fn refusal(&self) -> Option<String> {
        QrColours::parse(Some(&self.color), Some(&self.background)).err().map(|error| t(*error.detail))
    }
}

/// With a `selection`, which holds the fields that name some links, it shows the link `id` and downloads them all.
#[component]
pub fn QrDesigner(
    id: LinkId,
    name: String,
    in_use: Data<InUse>,
    selection: Option<Vec<(String, String)>>,
) -> impl IntoView {
    let choice = RwSignal::new(QrChoice::default());
    Effect::new(move || choice.set(QrChoice::recalled().unwrap_or_default()));
    let choose = move |chosen: QrChoice| {
        if chosen.refusal().is_none() {
            Habit::QrLook.keep(&[chosen.color.clone(), chosen.background.clone(), chosen.logo.to_string()]);
        }
        choice.try_set(chosen);
    };
    let (path, alt) = (format!("/app/links/{id}/qr"), t(text::of_link(&name)));
    let action = if selection.is_some() { "/app/qr.zip".to_owned() } else { path.clone() };
    // While the colours are refused, the last good image stays.
    let image = Memo::new(move |before: Option<&String>| {
        let chosen = choice.get();
        let with_logo = chosen.logo && in_use.get().is_some_and(|in_use| in_use.has_logo);
        if let (Some(before), Some(_)) = (before, chosen.refusal()) {
            return before.clone();
        }
        // The name is there so that the browser fetches the image again after a rename.
        let query = [
            ("of", name.clone()),
            ("color", chosen.color),
            ("background", chosen.background),
            ("logo", with_logo.to_string()),
        ];
        address(&path, &query.map(|(name, value)| (name.to_owned(), value)))
    });
    let colour = move |name: &'static str, label: Text, part: fn(&mut QrChoice) -> &mut String| {
        // A picker sends an event for each colour that the pointer passes over.
        let mut pick = debounce(Duration::from_millis(120), move |value: String| {
            if let Some(mut chosen) = choice.try_get_untracked() {
                *part(&mut chosen) = value;
                choose(chosen);
            }
        });
        view! {
            <label>
                <input
                    type="color" name=name value=part(&mut QrChoice::default()).clone()
                    prop:value=move || part(&mut choice.get()).clone() on:input=move |event| pick(event_target_value(&event))
                />
                {t(label)}
            </label>
        }
    };
    let logo = in_use.view(move |InUse { has_logo, .. }| {
        let tick = move |event| choose(QrChoice { logo: event_target_checked(&event), ..choice.get_untracked() });
        let switch = has_logo.then(|| {
            view! {
                <label>
                    <input type="checkbox" name="logo" value="true" prop:checked=move || choice.get().logo on:change=tick/>
                    {t(text::with_logo())}
                </label>
            }
        });
        let label = if has_logo { text::change_logo() } else { text::add_logo() };
        (switch, (role() == Some(Role::Owner)).then(|| view! { <a href=scoped("/app/logo")>{t(label)}</a> }))
    });
    let refusal = Memo::new(move |_| choice.with(QrChoice::refusal));
    let download = move |format: &'static str, label: String| {
        view! {
            <button class="button" name="format" value=format disabled=move || refusal.with(Option::is_some)>
                <Icon glyph=Glyph::Download/>{label}
            </button>
        }
    };
    let downloads = match selection {
        Some(_) => vec![download("png", t(text::download_zip()))],
        None => vec![download("svg", "SVG".to_owned()), download("png", "PNG".to_owned())],
    };
    let fields = selection.unwrap_or_else(|| vec![("download".to_owned(), "true".to_owned())]);
    view! {
        <form class="stack qr-designer" method="get" action=action>
            {fields.into_iter().map(|(name, value)| view! { <Hidden name value/> }).collect_view()}
            <img class="link-qr" src=image alt=alt width="240" height="240"/>
            <div class="qr-choices">
                {colour("color", text::colour(), |choice| &mut choice.color)}
                {colour("background", text::background(), |choice| &mut choice.background)}
                {logo}
                <button
                    type="button" hidden=move || choice.get() == QrChoice::default()
                    on:click=move |_| choose(QrChoice::default())
                >
                    {t(text::plain())}
                </button>
            </div>
            {move || refusal.get().map(|why| view! { <p class="field-error" role="alert">{why}</p> })}
            <div class="link-qr-files">{downloads}</div>
        </form>
    }
}
