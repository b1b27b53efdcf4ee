//! What the values of a breakdown are called on a page.

use duan_model::health::Health;
use duan_model::link::Status;
use duan_model::stats::{Facet, NONE, OTHER};
use duan_model::text::{dashboard, health, stats as text};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::ui::context::base_url;
use crate::ui::kit::*;

pub fn facet_name(facet: Facet) -> Text {
    match facet {
        Facet::Link => text::link(),
        Facet::Tag => text::tag(),
        Facet::Domain => text::domain(),
        Facet::Search => dashboard::key_for_search(),
        Facet::Status => dashboard::status(),
        Facet::Health => health::health(),
        Facet::Maker => dashboard::maker(),
        Facet::UtmSource => text::utm_source(),
        Facet::UtmMedium => text::utm_medium(),
        Facet::UtmCampaign => text::utm_campaign(),
        Facet::Source => text::source(),
        Facet::Referrer => text::host(),
        Facet::Country => text::country(),
        Facet::Device => text::device(),
        Facet::Browser => text::browser(),
        Facet::System => text::system(),
    }
}

/// Without a facet, the value is an address. Reactive.
pub fn value_name(facet: Option<Facet>, value: &str) -> String {
    let Some(facet) = facet else { return bare(value) };
    t(match (facet, value) {
        (Facet::Status, _) if let Some(status) = Status::named(value) => status_name(status),
        (Facet::Health, _) if let Some(health) = Health::named(value) => health.label(),
        (Facet::Tag | Facet::Domain | Facet::Search | Facet::Maker, _) => return value.to_owned(),
        (_, OTHER) => text::other(),
        // The default domain would push the code, which tells the rows apart, out of a narrow card.
        (Facet::Link, _) => {
            return bare(value.strip_prefix(&base_url()).filter(|rest| rest.starts_with('/')).unwrap_or(value));
        }
        (Facet::UtmSource | Facet::UtmMedium | Facet::UtmCampaign, NONE) => text::not_set(),
        (Facet::UtmSource | Facet::UtmMedium | Facet::UtmCampaign, _) => return value.to_owned(),
        (_, "unknown") => text::unknown(),
        // The browser has every country's name in every language, so the wasm need not.
        (Facet::Country, _) => return hydrated().then(|| country(value)).flatten().unwrap_or_else(|| value.to_owned()),
        (_, "direct") => text::direct(),
        (_, "qr") => text::qr_code(),
        (_, "desktop") => text::desktop(),
        (_, "mobile") => text::mobile(),
        (_, "tablet") => text::tablet(),
        (_, "WeChat") => text::wechat(),
        (_, "Weibo") => text::weibo(),
        _ => return value.to_owned(),
    })
}

/// The same, with a country's flag before it.
pub fn value_label(facet: Option<Facet>, value: &str) -> AnyView {
    let is_code = facet == Some(Facet::Country) && value.len() == 2 && value.bytes().all(|it| it.is_ascii_uppercase());
    let flag = is_code.then(|| {
        let flag: String = value.bytes().filter_map(|it| char::from_u32('🇦' as u32 + u32::from(it - b'A'))).collect();
        view! { <span class="flag" aria-hidden="true">{flag}</span> }
    });
    let value = value.to_owned();
    (flag, move || value_name(facet, &value)).into_any()
}

#[wasm_bindgen(js_namespace = Intl)]
extern "C" {
    type DisplayNames;

    #[wasm_bindgen(constructor, catch)]
    fn new(language: &str, options: &JsValue) -> Result<DisplayNames, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn of(this: &DisplayNames, code: &str) -> Result<Option<String>, JsValue>;
}

fn country(code: &str) -> Option<String> {
    let options = js_sys::JSON::parse(r#"{"type": "region"}"#).ok()?;
    DisplayNames::new(lang().tag(), &options).ok()?.of(code).ok()?
}
