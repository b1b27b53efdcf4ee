//! What has been typed into a form and is not yet stored.
//!
//! A browser shows a field's rendered value only until someone types in it. So a saved form is reset when it is next
//! rendered, and then shows what is stored. A switch of language, which loads the page anew, takes drafts along,
//! and a form with the class `keeps-draft` has its draft again when the reader comes back to it.

use duan_model::page::{encoded, parameters};
use duan_model::text::layout as text;
use leptos::prelude::{GetUntracked, WithUntracked, document, untrack};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, HtmlFormElement, HtmlInputElement};

use super::context::{account_id, context, here, toast};
use super::dom::{find, is};
use super::handover;

/// The attribute that says which `Form` an element was last rendered for.
const OWNER: &str = "data-form";
/// The attribute that holds a draft from its saving until the form is rendered again.
const SAVED: &str = "data-saved";
/// A password is no part of a draft, which may be written to the browser's storage.
const TYPED_IN: &str = "select[name], textarea[name], input[name]:not([type=hidden], [type=password], [type=file])";
const TICKED: &str = "[type=checkbox], [type=radio]";
/// The attribute in which a fieldset names the rows that were taken out of it, each as its button's `data-removes` did.
const REMOVED: &str = "data-removed";
const KEEPS_DRAFT: &str = ".keeps-draft";
/// More than any form has.
const MOST_ADDED_ROWS: usize = 100;

/// The name and the state of each control that differs from how it was rendered.
pub struct Draft(Vec<(String, String)>);

impl Draft {
    pub fn of(form: &HtmlFormElement) -> Self {
        let changed = controls(form).into_iter().filter(|control| control.state() != control.rendered_state());
        Self(changed.map(|control| (control.name(), control.state())).collect())
    }

    fn without_saved(mut self, form: &HtmlFormElement) -> Self {
        let saved = Self::read(&form.get_attribute(SAVED).unwrap_or_default());
        self.0.retain(|control| !saved.0.contains(control));
        self
    }

    /// The rows that were removed come first, to make room for those that were added.
    fn with_removed_rows(self, form: &HtmlFormElement) -> Self {
        let lists: Vec<_> = elements(form).filter_map(|element| element.get_attribute(REMOVED)).collect();
        let rows = lists.iter().flat_map(|list| list.split_whitespace());
        Self(rows.map(|row| (row.to_owned(), String::new())).chain(self.0).collect())
    }

    /// With the twins of what was changed, so that a later save still notices what others have changed since.
    fn with_twins(mut self, form: &HtmlFormElement) -> Self {
        for twin in twins(form) {
            let name = twin.name();
            let field = name.trim_start_matches("was_");
            // The twin of `rules` is that of `rule_0_url` too.
            let rows = format!("{}_", field.trim_end_matches('s'));
            if self.0.iter().any(|(changed, _)| changed == field || changed.starts_with(&rows)) {
                self.0.push((name, twin.value()));
            }
        }
        self
    }

    /// Puts its twins into `form`, and gives the rest.
    fn restore_twins(mut self, form: &HtmlFormElement) -> Self {
        for twin in twins(form) {
            if let Some(shown) = self.take(&twin.name()) {
                twin.set_value(&shown);
            }
        }
        self
    }

    fn take(&mut self, name: &str) -> Option<String> {
        let index = self.0.iter().position(|(other, _)| other == name)?;
        let (_, state) = self.0.remove(index);
        Some(state)
    }

    /// Takes the removed rows out of `form`, and gives the rest.
    fn remove_rows(mut self, form: &HtmlFormElement) -> Self {
        for button in elements(form) {
            let Some(row) = button.get_attribute("data-removes") else { continue };
            if self.take(&row).is_some() {
                button.unchecked_ref::<HtmlElement>().click();
            }
        }
        self
    }

    fn read(text: &str) -> Self {
        Self(parameters(text))
    }

    fn write(&self) -> String {
        self.0.iter().map(|(name, state)| format!("{}={}", encoded(name), encoded(state))).collect::<Vec<_>>().join("&")
    }

    /// Puts it into `form`, and gives the part for which the form has no controls.
    fn fill_in(mut self, form: &HtmlFormElement) -> Self {
        for control in controls(form) {
            if let Some(state) = self.take(&control.name()) {
                control.set_state(&state);
            }
        }
        self
    }
}

/// A select or a text area is an `<input>` as far as its value goes.
struct Control(HtmlInputElement);

fn elements(form: &HtmlFormElement) -> impl Iterator<Item = Element> {
    let all = form.elements();
    (0..all.length()).filter_map(move |index| all.item(index))
}

fn controls(form: &HtmlFormElement) -> Vec<Control> {
    elements(form).filter(|element| is(element, TYPED_IN)).map(|element| Control(element.unchecked_into())).collect()
}

fn twins(form: &HtmlFormElement) -> Vec<HtmlInputElement> {
    elements(form).filter(|element| is(element, "[name^=was_]")).map(JsCast::unchecked_into).collect()
}

impl Control {
    /// Boxes that share a name are told apart by their values.
    fn name(&self) -> String {
        if is(&self.0, TICKED) { format!("{} {}", self.0.name(), self.0.value()) } else { self.0.name() }
    }

    fn state(&self) -> String {
        if is(&self.0, TICKED) { self.0.checked().to_string() } else { self.0.value() }
    }

    fn rendered_state(&self) -> String {
        if is(&self.0, TICKED) {
            self.0.default_checked().to_string()
        } else if is(&self.0, "select") {
            let option = find(&self.0, "option[selected]").or_else(|| find(&self.0, "option"));
            option.and_then(|option| option.get_attribute("value")).unwrap_or_default()
        } else {
            self.0.default_value()
        }
    }

    /// As if it were typed: its folds open, and whatever follows the control hears of it.
    fn set_state(&self, state: &str) {
        if is(&self.0, TICKED) {
            self.0.set_checked(state == "true");
        } else {
            self.0.set_value(state);
        }
        while let Ok(Some(fold)) = self.0.closest("details:not([open])") {
            fold.set_attribute("open", "").ok();
        }
        if is(&self.0, "[type=radio]:not(:checked)") {
            return;
        }
        for name in ["input", "change"] {
            if let Ok(event) = Event::new(name) {
                event.init_event_with_bubbles(name, true);
                self.0.dispatch_event(&event).ok();
            }
        }
    }
}

pub fn owner(form: &Element) -> Option<String> {
    form.get_attribute(OWNER)
}

pub fn discard(form: &HtmlFormElement) {
    form.remove_attribute(SAVED).ok();
    form.reset();
}

pub fn mark_saved(form: &HtmlFormElement, sent: &Draft) {
    form.set_attribute(SAVED, &sent.write()).ok();
}

/// Call it each time that `form` has been rendered for the `Form` named `whose`.
pub fn rendered(form: &HtmlFormElement, whose: &str) {
    form.set_attribute(OWNER, whose).ok();
    // After a failed refresh the rendered values are those from before the save.
    if form.has_attribute(SAVED) && context().stale.get_untracked() == 0 {
        let typed_since = Draft::of(form).without_saved(form);
        discard(form);
        typed_since.fill_in(form);
    }
    if let Some(draft) = handover::take(&handover_name(whose)) {
        leptos::task::spawn_local(bring_back(Draft::read(&draft).restore_twins(form), form.clone()));
        if is(form, KEEPS_DRAFT) {
            toast(text::draft_is_back());
        }
    }
}

/// Leaves each form's draft for this same page, which is about to be loaded anew.
pub fn hand_over() {
    leave_drafts("form");
}

/// Call it when the reader is going to another page.
pub fn keep_for_return() {
    // A form that is on its way says for itself how it went.
    if leave_drafts(KEEPS_DRAFT) && context().pending.with_untracked(Vec::is_empty) {
        toast(text::draft_waits());
    }
}

/// Says whether any of the forms that match `selector` had one.
fn leave_drafts(selector: &str) -> bool {
    let (forms, mut any) = (document().forms(), false);
    for form in (0..forms.length()).filter_map(|index| forms.item(index)).filter(|form| is(form, selector)) {
        let form: &HtmlFormElement = form.unchecked_ref();
        // What has just been saved still differs from what was rendered.
        let draft = Draft::of(form).without_saved(form).with_removed_rows(form).with_twins(form);
        if let Some(whose) = owner(form)
            && !draft.0.is_empty()
        {
            any |= handover::leave(&handover_name(&whose), &draft.write()).is_some();
        }
    }
    any
}

/// Under which the form named `whose` on this page has its draft.
pub fn handover_name(whose: &str) -> String {
    format!("draft {} {} {whose}", account_id(), untrack(here))
}

/// Rows that were added are added again, by the button whose `data-adds` their fields' names start with.
async fn bring_back(mut draft: Draft, form: HtmlFormElement) {
    for _ in 0..MOST_ADDED_ROWS {
        leptos::task::tick().await;
        draft = draft.remove_rows(&form).fill_in(&form);
        let Some((kind, _)) = draft.0.first().and_then(|(name, _)| name.split_once('_')) else { return };
        let Some(add) = find(&form, &format!("[data-adds='{kind}_']")) else { return };
        add.click();
    }
}
