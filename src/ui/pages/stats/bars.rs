//! A breakdown as ranked bars.

use duan_model::stats::Share;
use duan_model::text::stats as text;
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use super::percent;
use crate::ui::kit::*;

/// The rest fold away.
const SHOWN: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    /// Words such as `direct` and `mobile` are translated.
    Words,
    Countries,
    Addresses,
}

#[component]
pub fn Breakdown(
    title: Text,
    mut shares: Vec<Share>,
    #[prop(default = Names::Words)] names: Names,
    #[prop(optional_no_strip)] note: Option<Text>,
    /// What percentages are of, where the shares are only the largest.
    #[prop(optional)]
    total: Option<i64>,
) -> impl IntoView {
    let total = total.unwrap_or_else(|| shares.iter().map(|share| share.clicks).sum());
    let most = shares.iter().map(|share| share.clicks).max().unwrap_or(0);
    let row = move |share: Share| {
        let portion = match (share.clicks * 200 / total.max(1) + 1) / 2 {
            0 if share.clicks > 0 => "<1%".to_owned(),
            whole => format!("{whole}%"),
        };
        view! {
            <li>
                <svg aria-hidden="true"><rect rx="5" height="100%" width=percent(share.clicks, most)/></svg>
                <span class="truncate">{move || name(&share.name, names)}</span>
                <strong class="number">{grouped(share.clicks)}</strong>
                <span class="muted small number">{portion}</span>
            </li>
        }
    };
    let list = move |shares: Vec<Share>| view! { <ul class="bars">{shares.into_iter().map(row).collect_view()}</ul> };
    let rest = shares.split_off(SHOWN.min(shares.len()));
    let rest = (!rest.is_empty()).then(|| {
        let summary = t(text::more(rest.len()));
        view! { <Fold summary>{list(rest)}</Fold> }
    });
    let shown = match shares.is_empty() {
        true => view! { <p class="muted small">{t(text::nothing_yet())}</p> }.into_any(),
        false => list(shares).into_any(),
    };
    view! {
        <Card title=t(title) class="breakdown">
            {shown}
            {rest}
            {note.map(|note| view! { <p class="muted small">{t(note)}</p> })}
        </Card>
    }
    .into_any()
}

/// The countries' card, which says how to get any if the server has no file of them.
#[component]
pub fn Countries(shares: Vec<Share>, known: bool) -> impl IntoView {
    view! { <Breakdown title=text::countries() shares names=Names::Countries note=(!known).then(text::add_geoip)/> }
}

fn name(name: &str, names: Names) -> String {
    t(match (names, name) {
        (Names::Addresses, _) => return bare(name),
        (_, "unknown") => text::unknown(),
        // The browser has every country's name in every language, so the wasm need not.
        (Names::Countries, _) => return hydrated().then(|| country(name)).flatten().unwrap_or_else(|| name.to_owned()),
        (_, "direct") => text::direct(),
        (_, "qr") => text::qr_code(),
        (_, "other") => text::other(),
        (_, "desktop") => text::desktop(),
        (_, "mobile") => text::mobile(),
        (_, "tablet") => text::tablet(),
        (_, "WeChat") => text::wechat(),
        (_, "Weibo") => text::weibo(),
        _ => return name.to_owned(),
    })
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
