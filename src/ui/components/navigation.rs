//! Filters, ranges and pages live in the URL: reading it, and the controls that change it.

use std::str::FromStr;
use std::time::Duration;

use duan_model::link_list::{BACKWARDS, LinkQuery};
use duan_model::page::{WORKSPACE_PARAMETER, address, parameters};
use duan_model::text::layout as text;
use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::use_params_map;
use wasm_bindgen::JsCast;
use web_sys::{HtmlFormElement, HtmlInputElement, HtmlSelectElement};

use super::{Field, Glyph, Hidden, Icon};
use crate::ui::context::{context, navigate, t};
use crate::ui::dom::is;
use crate::ui::form::fields_of;
use crate::ui::workspace::team;

/// A parameter of the page's URL, unless it is missing or empty. Reactive.
pub fn query(name: &str) -> Option<String> {
    let last = |query: &Vec<(String, String)>| query.iter().rfind(|(other, _)| other == name).cloned();
    context().query.with(last).map(|(_, value)| value).filter(|value| !value.is_empty())
}

/// All the parameters of the page's URL. Reactive.
pub fn whole_query() -> Vec<(String, String)> {
    context().query.get()
}

/// Those of the page's parameters that filter a list of links. Reactive.
pub fn list_filters() -> Vec<(String, String)> {
    LinkQuery::FILTERS.into_iter().filter_map(|name| Some((name.to_owned(), query(name)?))).collect()
}

/// The same as the text of a query. Reactive.
pub fn list_query() -> String {
    address("", &list_filters()).trim_start_matches('?').to_owned()
}

/// This page's address with other parameters. Reactive.
pub fn href_for(query: &[(String, String)]) -> String {
    address(&context().path.get(), query)
}

/// Goes where a link of this page would, and stays scrolled as it is.
pub fn follow(href: &str) {
    navigate(href, NavigateOptions { scroll: false, ..NavigateOptions::default() });
}

/// This page's address with some parameters set, or removed where the value is empty. Reactive.
pub fn href_with(changes: &[(&str, &str)]) -> String {
    let mut query = whole_query();
    for &(name, value) in changes {
        query.retain(|(other, _)| other != name);
        query.push((name.to_owned(), value.to_owned()));
    }
    href_for(&query)
}

/// The `:id` of the page's path. What is no number reads as 0, which nothing has.
pub fn path_id<Id: FromStr + Default + PartialEq + Send + Sync + 'static>() -> Memo<Id> {
    let params = use_params_map();
    Memo::new(move |_| params.with(|params| params.get_str("id").and_then(|id| id.parse().ok()).unwrap_or_default()))
}

/// A form whose fields become the page's query: as they change, or by a button where there is no JavaScript.
/// Keep it outside `Data::view`, so that the field being typed in stays as it is.
#[component]
pub fn Filters(
    /// Each change is a step that Back takes back. Not for a search field, where each letter would be one.
    #[prop(optional)]
    steps: bool,
    children: Children,
) -> impl IntoView {
    let applied = StoredValue::new(String::new());
    let apply = move |form: &HtmlFormElement| {
        // A date is invalid until all of it is typed.
        if !form.is_connected() || !form.check_validity() {
            return;
        }
        let Some(fields) = fields_of(form, None) else { return };
        let href = address(&context().path.get_untracked(), &parameters(&String::from(fields.to_string())));
        // A form that has gone may have left its element to the next page.
        if !applied.is_disposed() {
            applied.set_value(href.clone());
            navigate(&href, NavigateOptions { replace: !steps, scroll: false, ..NavigateOptions::default() });
        }
    };
    let mut soon = debounce(Duration::from_millis(200), move |form: HtmlFormElement| apply(&form));
    let form_of =
        |event: &web_sys::Event| event.current_target().and_then(|form| form.dyn_into::<HtmlFormElement>().ok());
    let element = NodeRef::<leptos::html::Form>::new();
    Effect::new(move |followed_before: Option<bool>| {
        let href = href_with(&[]);
        let Some(form) = element.get() else { return false };
        // The reader may be typing on: after this form changed the URL, or since before the page was hydrated.
        let is_own = applied.get_value() == href;
        untrack(|| follow_url(&form, is_own || followed_before != Some(true)));
        applied.set_value(String::new());
        true
    });
    view! {
        <form
            node_ref=element method="get" class="filters" role="search"
            on:input=move |event| form_of(&event).into_iter().for_each(&mut soon)
            on:submit=move |event| {
                event.prevent_default();
                apply(&event_target(&event));
            }
        >
            {this_workspace()}
            {children()}
            <button type="submit" class="button without-script">{t(text::apply())}</button>
        </form>
    }
}

/// For a form whose fields become a query.
pub fn this_workspace() -> Option<AnyView> {
    team().map(|team| view! { <Hidden name=WORKSPACE_PARAMETER value=team/> }.into_any())
}

/// Brings the text fields and the lists up to date after a link or the Back button changed the URL.
fn follow_url(form: &HtmlFormElement, spare_focused: bool) {
    let controls = form.elements();
    for control in (0..controls.length()).filter_map(|index| controls.item(index)) {
        let value = control.get_attribute("name").and_then(|name| query(&name)).unwrap_or_default();
        if let Some(list) = control.dyn_ref::<HtmlSelectElement>() {
            let before = list.selected_index();
            list.set_value(&value);
            if list.selected_index() < 0 {
                list.set_selected_index(before);
            }
        } else if is(&control, "input:is([type=search], [type=text])") && !(spare_focused && is(&control, ":focus")) {
            control.unchecked_into::<HtmlInputElement>().set_value(&value);
        }
    }
}

/// The search field of `Filters`, named `q`.
#[component]
pub fn Search(#[prop(into)] label: String) -> impl IntoView {
    let value = untrack(|| query("q")).unwrap_or_default();
    view! {
        <div class="search">
            <Icon glyph=Glyph::Search/>
            <Field name="q" kind="search" label=label.clone() placeholder=label value hide_label=true autocomplete="off"/>
        </div>
    }
}

/// Pages through a list by the `cursor` parameter, with the list's cursors for the pages beside this one. A list that
/// cannot go back one page offers its first.
#[component]
pub fn Pager(next: Option<String>, #[prop(default = None)] previous: Option<String>) -> impl IntoView {
    let is_back_at_start = |cursor: &String| cursor.starts_with(BACKWARDS) && previous.is_none();
    let first = query("cursor").filter(|cursor| !is_back_at_start(cursor));
    let [first, previous, next] =
        [first.map(|_| String::new()), previous, next].map(|cursor| Some(href_with(&[("cursor", &cursor?)])));
    (first.is_some() || next.is_some()).then(|| {
        view! {
            <nav class="pager" aria-label=t(text::pages())>
                {first.map(|href| view! { <a class="button quiet" href=href>{t(text::first_page())}</a> })}
                {previous.map(|href| view! { <a class="button" href=href><Icon glyph=Glyph::ChevronLeft/>{t(text::previous_page())}</a> })}
                {next.map(|href| view! { <a class="button" href=href>{t(text::next_page())}<Icon glyph=Glyph::ChevronRight/></a> })}
            </nav>
        }
    })
}

/// A row of `Tab`s: underlined, or with `segmented` a switch between a few values.
#[component]
pub fn Tabs(#[prop(into)] label: String, #[prop(optional)] segmented: bool, children: Children) -> impl IntoView {
    view! { <nav class=if segmented { "segmented" } else { "tabs" } aria-label=label>{children()}</nav> }
}

/// To follow the URL, make tabs inside a closure: `{move || view! { <Tab href=href_with(…) current=query(…) == …/> }}`.
#[component]
pub fn Tab(#[prop(into)] href: String, #[prop(into)] label: String, current: bool) -> impl IntoView {
    view! { <a href=href aria-current=current.then_some("page") data-noscroll="">{label}</a> }
}
