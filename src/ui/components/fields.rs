//! Fields and buttons. Inside a `Form` each shows its own error and keeps what was typed; they also work in `Filters`.
//! To follow a field as it is typed in, put `on:input` on it and read `event_target_value`.

use std::collections::BTreeMap;

use duan_model::text::layout as text;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Glyph, Icon, escaped};
use crate::ui::context::{IN_BROWSER, hydrated, t};
use crate::ui::dom::is;
use crate::ui::form::FormContext;
use crate::ui::place;

/// One field's place in its form.
#[derive(Clone, Copy)]
struct Slot {
    form: Option<FormContext>,
    name: StoredValue<String>,
}

impl Slot {
    fn new(name: &str) -> Self {
        let form = use_context::<FormContext>();
        if let Some(form) = form {
            form.claim(name);
        }
        Self { form, name: StoredValue::new(name.to_owned()) }
    }

    fn id(self, part: &str) -> String {
        let name = self.name.get_value() + part;
        self.form.map_or_else(|| format!("field-{name}"), |form| form.element_id(&name))
    }

    fn error(self) -> Option<String> {
        self.form?.error_at(&self.name.try_get_value()?)
    }

    fn invalid(self) -> impl Fn() -> Option<&'static str> + Send + Sync + Clone {
        move || self.error().map(|_| "true")
    }

    fn typed_or(self, value: String) -> String {
        let typed = self.form.and_then(FormContext::refused).unwrap_or_default();
        typed.into_iter().find(|(other, _)| *other == self.name.get_value()).map_or(value, |(_, typed)| typed)
    }

    /// The hint and the error, which the control names as its description.
    fn notes(self, hint: Option<String>) -> AnyView {
        let error = move || self.error().map(|error| view! { <p class="field-error" role="alert">{error}</p> });
        view! { <div class="field-notes" id=self.id("-notes")>{error} {hint.map(|hint| view! { <p class="hint">{hint}</p> })}</div> }
            .into_any()
    }

    fn around(self, label: String, hide_label: bool, hint: Option<String>, control: AnyView) -> AnyView {
        view! {
            <div class="field">
                <label for=self.id("") class=hide_label.then_some("visually-hidden")>{label}</label>
                {control}
                {self.notes(hint)}
            </div>
        }
        .into_any()
    }
}

/// A labelled `<input>`. A password is never sent back to the page, provided that its name holds `password`.
#[component]
pub fn Field(
    #[prop(into)] name: String,
    #[prop(into)] label: String,
    /// The input's `type`.
    #[prop(default = "text")]
    kind: &'static str,
    #[prop(optional, into)] value: String,
    #[prop(optional, into)] hint: Option<String>,
    #[prop(optional, into)] placeholder: Option<String>,
    #[prop(optional)] autocomplete: Option<&'static str>,
    #[prop(optional)] inputmode: Option<&'static str>,
    /// The id of a `<datalist>`.
    #[prop(optional)]
    list: Option<&'static str>,
    #[prop(optional)] required: bool,
    #[prop(optional)] autofocus: bool,
    #[prop(optional)] hide_label: bool,
) -> impl IntoView {
    let slot = Slot::new(&name);
    let input = NodeRef::<leptos::html::Input>::new();
    if autofocus {
        // Browsers honour the attribute only when a document loads, not when the router swaps the page.
        input.on_load(|input| {
            let is_typing = document().active_element().is_some_and(|focused| is(&focused, "input, textarea"));
            if !is_typing && !place::is_returning() {
                request_animation_frame(move || drop(input.focus()));
            }
        });
    }
    let control = view! {
        <input
            node_ref=input id=slot.id("") type=kind name=name value=slot.typed_or(value) placeholder=placeholder
            autocomplete=autocomplete inputmode=inputmode list=list required=required autofocus=autofocus
            aria-invalid=slot.invalid() aria-describedby=slot.id("-notes")
        />
    };
    slot.around(label, hide_label, hint, control.into_any())
}

#[component]
pub fn TextArea(
    #[prop(into)] name: String,
    #[prop(into)] label: String,
    #[prop(optional, into)] value: String,
    #[prop(optional, into)] hint: Option<String>,
    #[prop(optional, into)] placeholder: Option<String>,
    #[prop(default = 4)] rows: u32,
    #[prop(optional)] required: bool,
    #[prop(optional)] autofocus: bool,
    #[prop(optional)] hide_label: bool,
) -> impl IntoView {
    let slot = Slot::new(&name);
    // HTML drops a line break that opens a text area, so one is given to be dropped.
    let content = escaped(&slot.typed_or(value));
    let content = if IN_BROWSER { content } else { format!("\n{content}") };
    let control = view! {
        <textarea
            id=slot.id("") name=name rows=rows placeholder=placeholder required=required autofocus=autofocus
            aria-invalid=slot.invalid() aria-describedby=slot.id("-notes") inner_html=content
        ></textarea>
    };
    slot.around(label, hide_label, hint, control.into_any())
}

#[component]
pub fn Select(
    #[prop(into)] name: String,
    #[prop(into)] label: String,
    /// Each option's value and label.
    options: Vec<(String, String)>,
    #[prop(optional, into)] value: String,
    #[prop(optional, into)] hint: Option<String>,
    #[prop(optional)] hide_label: bool,
) -> impl IntoView {
    let slot = Slot::new(&name);
    let chosen = slot.typed_or(value);
    let option = |(value, label): (String, String)| {
        let selected = value == chosen;
        view! { <option value=value selected=selected>{label}</option> }
    };
    let options = options.into_iter().map(option).collect_view();
    let control = view! {
        <select id=slot.id("") name=name aria-invalid=slot.invalid() aria-describedby=slot.id("-notes")>{options}</select>
    };
    slot.around(label, hide_label, hint, control.into_any())
}

/// A checkbox, which sends `true` or nothing. With `radio` and a `value`, one choice of several.
#[component]
pub fn Checkbox(
    #[prop(into)] name: String,
    #[prop(into)] label: String,
    #[prop(optional)] checked: bool,
    #[prop(default = "true".to_owned(), into)] value: String,
    #[prop(optional)] radio: bool,
    #[prop(optional, into)] hint: Option<String>,
) -> impl IntoView {
    let form = use_context::<FormContext>();
    let refused = form.and_then(FormContext::refused);
    let checked = refused.map_or(checked, |typed| typed.contains(&(name.clone(), value.clone())));
    view! {
        <label class="check">
            <input type=if radio { "radio" } else { "checkbox" } name=name value=value checked=checked/>
            <span>{label} {hint.map(|hint| view! { <span class="hint">{hint}</span> })}</span>
        </label>
    }
}

#[component]
pub fn Hidden(#[prop(into)] name: String, value: impl ToString) -> impl IntoView {
    view! { <input type="hidden" name=name value=value.to_string()/> }
}

/// A field's hidden twin `was_NAME`, with the value that the page showed. A form with several stored values saves only
/// those that differ from their twins, so that it does not undo what was changed elsewhere meanwhile.
pub fn was(name: &str, value: &str) -> AnyView {
    view! { <Hidden name=format!("was_{name}") value=value.to_owned()/> }.into_any()
}

/// A form's twins. A server function takes them as `#[server(flatten)] twins: Twins`, since an argument of its own
/// could not tell an empty twin from none.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Twins(BTreeMap<String, String>);

impl Twins {
    /// What was typed in the field `name`, unless that is what the page showed.
    pub fn changed(&self, name: &str, typed: String) -> Option<String> {
        (self.0.get(&format!("was_{name}")) != Some(&typed)).then_some(typed)
    }
}

/// The place for the error of a control that is not one of these components.
#[component]
pub fn FieldError(#[prop(into)] name: String) -> impl IntoView {
    Slot::new(&name).notes(None)
}

/// The button that sends the form.
#[component]
pub fn Submit(
    #[prop(into)] label: String,
    /// Beside `button`: any of `primary`, `danger`, `quiet`, `small`, `wide`; or none, for a plain one.
    #[prop(default = "primary")]
    class: &'static str,
    #[prop(optional)] icon: Option<Glyph>,
    #[prop(optional)] name: Option<&'static str>,
    #[prop(optional, into)] value: Option<String>,
) -> impl IntoView {
    let form = use_context::<FormContext>();
    let busy = move || form.is_some_and(FormContext::pending).then_some("true");
    view! {
        <button type="submit" class=format!("button {class}") name=name value=value aria-busy=busy>
            {icon.map(|glyph| view! { <Icon glyph/> })}
            {label}
        </button>
    }
}

/// In place of `Submit`, for what cannot be undone: a button that asks `question` first. Needs no JavaScript.
#[component]
pub fn Confirm(
    #[prop(into)] label: String,
    #[prop(into)] question: String,
    #[prop(default = "danger")] class: &'static str,
    #[prop(optional)] name: Option<&'static str>,
    #[prop(optional, into)] value: Option<String>,
) -> impl IntoView {
    let id = Slot::new(&format!("confirm-{}", value.as_deref().unwrap_or_default())).id("");
    let (cancel, confirm) = (id.clone(), label.clone());
    let popover = NodeRef::<leptos::html::Div>::new();
    let ask = move |click: leptos::ev::MouseEvent| {
        click.prevent_default();
        if let Some(popover) = popover.get_untracked() {
            popover.show_popover().ok();
        }
    };
    view! {
        // Enter in a field presses a form's first submit button, which must not be the answer to the question.
        <input type="submit" hidden disabled=|| !hydrated() on:click=ask/>
        <button type="button" class=format!("button {class}") popovertarget=id.clone()>{label.clone()}</button>
        <div node_ref=popover class="confirm" id=id popover="auto" role="alertdialog" aria-label=label>
            <p>{question}</p>
            <div class="row end">
                <button type="button" class="button" popovertarget=cancel>{t(text::cancel())}</button>
                <button type="submit" class="button danger solid" name=name value=value>{confirm}</button>
            </div>
        </div>
    }
}

/// Folds rarer things away. In a form it opens when one of its fields is refused.
#[component]
pub fn Fold(
    #[prop(into)] summary: String,
    /// Follows the summary, to say what is inside.
    #[prop(optional)]
    beside: Option<AnyView>,
    #[prop(optional)] open: bool,
    children: Children,
) -> impl IntoView {
    let form = use_context::<FormContext>();
    let unclaimed = || form.is_some_and(FormContext::error_is_unclaimed);
    let before = unclaimed();
    let content = children();
    let holds_error = before && !unclaimed();
    let fold = view! {
        <details class="fold">
            <summary><Icon glyph=Glyph::ChevronRight/>{summary}{beside}</summary>
            <div class="stack">{content}</div>
        </details>
    };
    // Rendering again resets every attribute that is named, so `open=false` would shut what the reader had opened.
    if open || holds_error { fold.attr("open", "").into_any() } else { fold.into_any() }
}
