//! Offers the tags and UTM values that the workspace has in use, to the fields that name these lists.

use duan_model::link_list::InUse;
use duan_model::{tag_list, utm};
use web_sys::HtmlInputElement;

use crate::ui::dom::target_in;
use crate::ui::kit::*;

pub const TAGS: &str = "tags-in-use";
const MOST_TAGS: usize = 50;

#[server(prefix = "/app/fn", endpoint = "links-in-use")]
pub async fn links_in_use() -> Result<InUse> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::in_use(&app.links, &scope).await
}

/// A UTM parameter's list has its name.
#[component]
pub fn Suggestions(in_use: Data<InUse>) -> impl IntoView {
    let typed = RwSignal::new(String::new());
    Effect::new(move || {
        for name in ["input", "focusin"] {
            let listener = window_event_listener_untyped(name, move |event| {
                if target_in(&event, &format!("[list={TAGS}]")).is_some() {
                    typed.set(event_target::<HtmlInputElement>(&event).value());
                }
            });
            on_cleanup(move || listener.remove());
        }
    });
    let lists = in_use.reactive_view(move |InUse { tags, utm, .. }| {
        let of_utm = utm::PARAMETERS.into_iter().zip(utm).map(|(name, values)| list(name, values));
        let of_tags = list(TAGS, typed.with(|typed| completions(typed, tags)));
        of_utm.chain([of_tags]).collect_view().into_any()
    });
    view! { <div hidden>{lists}</div> }
}

fn list(id: &'static str, values: Vec<String>) -> AnyView {
    let options = values.into_iter().map(|value| view! { <option value=value></option> }).collect_view();
    view! { <datalist id=id>{options}</datalist> }.into_any()
}

/// A browser offers whole values, so each is what has been typed with its last tag completed.
fn completions(typed: &str, tags: Vec<String>) -> Vec<String> {
    let last = typed.rsplit(tag_list::SEPARATORS).next().unwrap_or_default().trim_start();
    let before = &typed[..typed.len() - last.len()];
    let (given, begun) = (tag_list::read(before), last.to_lowercase());
    let fitting = tags.into_iter().filter(|tag| !given.contains(tag) && tag.to_lowercase().contains(&begun));
    fitting.take(MOST_TAGS).map(|tag| before.to_owned() + &tag_list::written(&[tag])).collect()
}
