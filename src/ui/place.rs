//! Going to another page, and coming back to the same place on this one.

use std::cell::{Cell, RefCell};

use duan_model::account::HOME;
use duan_model::page::{address, is_download, parameters};
use js_sys::Date;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Event;

use super::context::context;
use super::dom::{Phase, find, is, leads_away, listen, target_in};
use super::form::dismiss;
use super::workspace::scoped;
use super::{draft, handover};

/// The links that the router follows.
const PAGE_LINK: &str = "a[href^='/']:not([rel~=external], [download], [target])";
const DOWNLOAD: &str = "download";
const PLACES_KEPT: usize = 50;
/// How long the way back waits for a page's data.
const PATIENCE_MS: f64 = 10_000.0;

thread_local! {
    /// How far down each page was scrolled when a link led away from it.
    static PLACES: RefCell<Vec<(String, f64)>> = const { RefCell::new(Vec::new()) };
    static RETURNING: Cell<bool> = const { Cell::new(false) };
}

/// Call it before there is a router, whose listener takes the page away.
pub fn watch_history() {
    listen(&window(), "popstate", Phase::Capture, |_| going_to(&shown_address()));
}

pub fn watch() {
    // The router listens on the window, so here the address is still that of the page being left.
    listen(&document(), "click", Phase::Bubble, leave);
    listen(&window(), "popstate", Phase::Capture, |_| go_back_to(shown_address()));
    let context = context();
    Effect::new(move || {
        if context.path.get() == HOME {
            context.list_query.set(context.search.get());
        }
    });
    if let Some(file) = handover::take(DOWNLOAD) {
        request_animation_frame(move || _ = window().location().assign(&file));
    }
}

/// Loads `to` as a new document. A download would leave this one standing, so it is started from the dashboard.
pub fn load(to: &str) {
    let path = to.split('?').next().unwrap_or_default();
    let is_handed_over = is_download(path) && handover::leave(DOWNLOAD, to).is_some();
    window().location().assign(if is_handed_over { HOME } else { to }).ok();
}

/// The list of links with the filters and the page that it last had. Reactive.
pub fn list_href() -> String {
    let mut query = parameters(&context().list_query.get());
    // A draft for the form is no part of the list.
    query.retain(|(name, _)| !["url", "title", "alias"].contains(&name.as_str()));
    scoped(&address(HOME, &query))
}

/// Whether the page is about to be scrolled to where it was left, which taking the focus would undo.
pub fn is_returning() -> bool {
    RETURNING.get()
}

/// Written as `address` writes it, so that two spellings of one query are one place.
fn shown_address() -> String {
    let location = window().location();
    let (path, search) = (location.pathname().unwrap_or_default(), location.search().unwrap_or_default());
    address(&path, &parameters(search.trim_start_matches('?')))
}

fn leave(event: Event) {
    let Some(link) = target_in(&event, PAGE_LINK) else { return };
    if !leads_away(event.unchecked_ref()) {
        return;
    }
    // As without JavaScript, even a link to this same page leaves the last form's answer behind.
    dismiss();
    let here = shown_address();
    PLACES.with_borrow_mut(|places| {
        places.retain(|(other, _)| *other != here);
        places.insert(0, (here, window().scroll_y().unwrap_or_default()));
        places.truncate(PLACES_KEPT);
    });
    let href = link.get_attribute("href").unwrap_or_default();
    going_to(&href);
    if is(&link, ".back") {
        go_back_to(href);
    }
}

fn going_to(href: &str) {
    let path = href.split(['?', '#']).next().unwrap_or_default();
    // While the path stays, so do the forms.
    if path != context().path.get_untracked() {
        draft::keep_for_return();
    }
}

fn go_back_to(page: String) {
    let place = PLACES.with_borrow(|places| places.iter().find(|(other, _)| *other == page).map(|(_, down)| *down));
    // A link to a part of this page, such as "Skip to content", comes here too.
    if let Some(down) = place
        && window().location().hash().is_ok_and(|part| part.is_empty())
    {
        RETURNING.set(true);
        scroll_when_loaded(page, down, Date::now() + PATIENCE_MS);
    }
}

/// The browser scrolls back at once, when the page is still too short: its data has yet to come.
fn scroll_when_loaded(page: String, down: f64, deadline: f64) {
    request_animation_frame(move || {
        let is_wanted = shown_address() == page && Date::now() < deadline;
        let is_loading = document().body().is_some_and(|body| find(&body, ".loading").is_some());
        if is_wanted && is_loading {
            return scroll_when_loaded(page, down, deadline);
        }
        if is_wanted {
            window().scroll_to_with_x_and_y(0.0, down);
        }
        RETURNING.set(false);
    });
}
