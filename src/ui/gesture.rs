//! One gesture is one action.
//!
//! A quick server answers between the halves of a double click, and the second half then lands on whatever took the
//! first one's place: the next row's button, a new Undo, an emptied form. So it is dropped here, for all forms at once.
//! A submit button that is meant to be pressed in quick succession says so with `data-repeats`.

use std::cell::{Cell, RefCell};

use js_sys::Date;
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, MouseEvent};

use super::dom::{Phase, listen, target_in};

/// What sends a form, opens its question, or takes a row out of it.
const ACTING: &str = "form[method=post] \
    :is(button:not([type=button]), [type=submit], [popovertarget], [data-removes]):not([data-repeats])";
/// Longer than a held key waits before it repeats.
const KEY_REPEAT_MS: f64 = 1000.0;
/// Phones do not all count taps as they do clicks.
const DOUBLE_TAP_MS: f64 = 400.0;
const DOUBLE_TAP_PIXELS: i32 = 24;

#[derive(Clone, Copy)]
struct PointerClick {
    at: f64,
    x: i32,
    y: i32,
    /// Whether it, or a click that it repeats, was on something in `ACTING`.
    acted: bool,
}

thread_local! {
    static LAST_CLICK: Cell<Option<PointerClick>> = const { Cell::new(None) };
    /// Whether the coming click is a finger's.
    static TOUCHED: Cell<bool> = const { Cell::new(false) };
    /// The button that a key last pressed and when, if nothing has been typed or focused since.
    static LAST_PRESS: RefCell<Option<(Element, f64)>> = const { RefCell::new(None) };
}

pub fn watch() {
    let window = window();
    listen(&window, "click", Phase::Capture, drop_repeat);
    listen(&window, "touchstart", Phase::Capture, |_| TOUCHED.set(true));
    for name in ["input", "focusin"] {
        listen(&window, name, Phase::Capture, |_| LAST_PRESS.set(None));
    }
}

/// A form has its answer. After a success the time for a repeated key counts from now; a refusal may be tried again.
pub fn answered(succeeded: bool) {
    if let Some((button, _)) = LAST_PRESS.take()
        && succeeded
    {
        LAST_PRESS.set(Some((button, Date::now())));
    }
}

fn drop_repeat(event: Event) {
    let click = event.unchecked_ref::<MouseEvent>();
    let button = target_in(&event, ACTING);
    // Enter and Space click too, with a count of zero. In a field, Enter clicks its form's first button.
    let repeats = match click.detail() {
        0 => button.is_some_and(repeats_key),
        _ => repeats_click(click, button.is_some()),
    };
    if repeats {
        event.prevent_default();
        event.stop_immediate_propagation();
    }
}

fn repeats_key(button: Element) -> bool {
    let now = Date::now();
    let before = LAST_PRESS.replace(Some((button.clone(), now)));
    before.is_some_and(|(pressed, at)| pressed == button && now - at < KEY_REPEAT_MS)
}

fn repeats_click(event: &MouseEvent, acts: bool) -> bool {
    let mut click = PointerClick { at: Date::now(), x: event.client_x(), y: event.client_y(), acted: acts };
    let is_tap = TOUCHED.take();
    let first_half = LAST_CLICK.get().filter(|last| {
        let is_near = (click.x - last.x).abs().max((click.y - last.y).abs()) <= DOUBLE_TAP_PIXELS;
        event.detail() > 1 || (is_tap && is_near && click.at - last.at < DOUBLE_TAP_MS)
    });
    click.acted |= first_half.is_some_and(|first| first.acted);
    LAST_CLICK.set(Some(click));
    // The first half may have been on the page before this one.
    click.acted && (first_half.is_some() || event.detail() > 1)
}
