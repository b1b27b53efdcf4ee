//! The one way to change something: a form that calls a server function, with or without JavaScript.
//!
//! Without it the form posts to its own page, where the server runs the function and renders the page with the
//! [`Outcome`]. With it the same fields are fetched to the function and the same `Outcome` is set in place.
//!
//! The fields' names are the function's arguments. Take text as `String` and parse it in the capability, so that the
//! error can name its field. A checkbox is `#[server(default)] name: bool`; a list is
//! `#[server(default)] ids: Vec<LinkId>` with fields named `ids[]`; `rules[0][url]` fills a list of structs. The
//! pressed button's name and value are sent too.
//! A function returns [`Done`] for a toast, an undo or a redirect, or any data, which the page reads with [`result`].
//!
//! After a `Done` the fields show what is stored. After data they keep what was typed, unless the form has `reset`.

use std::time::Duration;

use duan_model::page::{ACCOUNT_FIELD, ACTION_FIELD, Done, KEY_FIELD, Outcome, TOKEN_FIELD, encoded, is_public};
use duan_model::{Error, ErrorCode, Result};
use leptos::context::Provider;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::server_fn::ServerFn;
use leptos::server_fn::client::Client;
use leptos::server_fn::client::browser::BrowserClient;
use leptos::server_fn::error::FromServerFnError;
use leptos::server_fn::request::ClientReq;
use leptos::server_fn::request::browser::BrowserRequest;
use leptos::server_fn::response::ClientRes;
use leptos_router::NavigateOptions;
use serde::de::DeserializeOwned;
use web_sys::{FormData, HtmlElement, HtmlFormElement, UrlSearchParams};

use super::context::{account_id, check_frame, context, navigate, refresh, toast};
use super::data::sign_in_again;
use super::dom::find;
use super::draft::{self, Draft};
use super::kit::{Notice, Tone, t};
use super::{gesture, handover, place, workspace};

/// How long a form stays busy while the browser loads another page. It may never leave: loading can be stopped.
const TIME_TO_LEAVE: Duration = Duration::from_secs(3);

/// What the server function `F` answered, if it was the last one sent and it succeeded. Reactive.
pub fn result<F: ServerFn<Output: DeserializeOwned>>() -> Option<F::Output> {
    serde_json::from_str(&last(F::PATH)?.ok()?).ok()
}

/// Why the server function at `action` failed, if it was the last one sent. Reactive.
pub fn failure(action: &str) -> Option<Error> {
    last(action)?.err()
}

/// Drops the last answer, and with it whatever the page shows of it.
pub fn dismiss() {
    context().outcome.set(None);
}

fn last(action: &str) -> Option<Result<String>> {
    context().outcome.with(|last| last.as_ref().filter(|last| last.action == action).map(|last| last.result.clone()))
}

/// What a browser without JavaScript just sent to `action` in the field `name`, whether or not that succeeded.
pub fn submitted(action: &str, name: &str) -> Option<String> {
    context().outcome.with_untracked(|last| {
        let fields = &last.as_ref().filter(|last| last.action == action)?.fields;
        fields.iter().find(|(other, _)| other == name).map(|(_, value)| value.clone())
    })
}

/// What a field knows about the form around it.
#[derive(Clone, Copy)]
pub(super) struct FormContext {
    /// The action and the key.
    id: StoredValue<(String, String)>,
    /// The fields that show their own errors.
    claimed: StoredValue<Vec<String>>,
}

impl FormContext {
    fn failed<T>(self, read: impl FnOnce(&Outcome, &Error) -> Option<T>) -> Option<T> {
        let (action, key) = self.id.try_get_value()?;
        context().outcome.with(|last| {
            let last = last.as_ref().filter(|last| last.action == action && last.key == key)?;
            read(last, last.result.as_ref().err()?)
        })
    }

    /// An element id that no other form on the page has.
    pub fn element_id(self, name: &str) -> String {
        let (action, key) = self.id.get_value();
        let action = action.rsplit('/').next().unwrap_or_default();
        format!("{action}-{}-{name}", encoded(&key))
    }

    pub fn claim(self, name: &str) {
        self.claimed.update_value(|claimed| claimed.push(name.to_owned()));
    }

    pub fn error_at(self, name: &str) -> Option<String> {
        self.failed(|_, error| (error.field.as_deref() == Some(name)).then(|| t(*error.detail.clone())))
    }

    /// What was sent without JavaScript and refused.
    pub fn refused(self) -> Option<Vec<(String, String)>> {
        untrack(|| self.failed(|last, _| Some(last.fields.clone()))).filter(|fields| !fields.is_empty())
    }

    pub fn pending(self) -> bool {
        context().pending.with(|pending| self.id.try_get_value().is_some_and(|id| pending.contains(&id)))
    }

    pub fn error_is_unclaimed(self) -> bool {
        untrack(|| self.unclaimed_error()).is_some()
    }

    fn unclaimed_error(self) -> Option<String> {
        self.failed(|_, error| {
            let claimed = error.field.as_ref().is_some_and(|field| self.claimed.with_value(|all| all.contains(field)));
            (!claimed).then(|| t(*error.detail.clone()))
        })
    }
}

/// After a success the page's data is loaded again. An error shows beside the field it names, or else at the end.
#[component]
pub fn Form(
    /// The server function's `PATH`.
    #[prop(into)]
    action: String,
    /// Tells apart forms with one action, such as one in each row of a table.
    #[prop(optional, into)]
    key: String,
    /// `stack` unless given; `row` lays the fields side by side, `inline` suits a lone button.
    #[prop(default = "stack")]
    class: &'static str,
    /// For fields elsewhere on the page that name this form in their `form` attribute.
    #[prop(optional)]
    id: Option<&'static str>,
    /// Empties the fields after a success.
    #[prop(optional)]
    reset: bool,
    /// Runs in the browser after a success.
    #[prop(optional, into)]
    on_done: Option<Callback<()>>,
    children: Children,
) -> impl IntoView {
    let form_context =
        FormContext { id: StoredValue::new((action.clone(), key.clone())), claimed: StoredValue::new(Vec::new()) };
    let submit = move |event: SubmitEvent| {
        // A button with an address of its own, such as a download, is the browser's business.
        if event.submitter().is_some_and(|button| button.has_attribute("formaction")) {
            return;
        }
        event.prevent_default();
        let form: HtmlFormElement = event_target(&event);
        if untrack(|| form_context.pending()) {
            return;
        }
        let Some(fields) = fields_of(&form, event.submitter()) else { return };
        if let Some(question) = find(&form, "[popover]:popover-open") {
            question.hide_popover().ok();
        }
        let (action, key) = form_context.id.get_value();
        context().pending.update(|pending| pending.push((action.clone(), key.clone())));
        let whose = form_context.element_id("");
        let (sent, kept_as, page) = (Draft::of(&form), draft::handover_name(&whose), context().path.get_untracked());
        leptos::task::spawn_local(async move {
            let result = call(&action, fields.to_string().into()).await.inspect_err(sign_in_again);
            let (succeeded, refusal) = (result.is_ok(), result.as_ref().err().map(|error| *error.detail.clone()));
            let outcome = Outcome { action, key, fields: Vec::new(), result };
            if succeeded && draft::owner(&form) == Some(whose) {
                if reset {
                    form.reset();
                } else if outcome.done().is_some() {
                    draft::mark_saved(&form, &sent);
                }
            }
            gesture::answered(succeeded);
            settle(outcome);
            match refusal {
                // The reader has moved on, and would take silence for success.
                Some(why) if page != context().path.get_untracked() => toast(why),
                Some(_) => request_animation_frame(move || focus_error(&form)),
                None => {
                    handover::take(&kept_as);
                    on_done.map(|on_done| on_done.try_run(()));
                }
            }
        });
    };
    let error =
        move || form_context.unclaimed_error().map(|error| view! { <Notice tone=Tone::Danger>{error}</Notice> });
    let element = NodeRef::<leptos::html::Form>::new();
    let whose = form_context.element_id("");
    element.on_load(move |form| {
        // When a list changes, Leptos reuses a row's elements for another row, which must inherit neither what was
        // typed there nor the next key that is pressed.
        if draft::owner(&form).is_some_and(|before| before != whose) {
            draft::discard(&form);
            step_aside(&form);
        }
        draft::rendered(&form, &whose);
    });
    view! {
        <form node_ref=element method="post" id=id class=class on:submit=submit on:invalid:capture=|_| drop_plain_toast()>
            <input type="hidden" name=ACTION_FIELD value=action/>
            <input type="hidden" name=KEY_FIELD value=key/>
            <input type="hidden" name=ACCOUNT_FIELD value=account_id()/>
            <input type="hidden" name=TOKEN_FIELD value=context().token.get_value()/>
            <Provider value=form_context>{children()}</Provider>
            {error}
        </form>
    }
}

/// Moves the focus from a control to its form, from where Tab leads on as before.
fn step_aside(form: &HtmlFormElement) {
    if find(form, ":focus").is_some() {
        form.set_tab_index(-1);
        form.focus().ok();
    }
}

/// The fields as the browser would send them had `button` been pressed.
pub(super) fn fields_of(form: &HtmlFormElement, button: Option<HtmlElement>) -> Option<UrlSearchParams> {
    let data = FormData::new_with_form(form).ok()?;
    let fields = UrlSearchParams::new_with_str_sequence_sequence(&data).ok()?;
    if let Some(button) = button
        && let Some(name) = button.get_attribute("name")
    {
        fields.append(&name, &button.get_attribute("value").unwrap_or_default());
    }
    Some(fields)
}

async fn call(action: &str, body: String) -> Result<String> {
    const FORM: &str = "application/x-www-form-urlencoded";
    let request = <BrowserRequest as ClientReq<Error>>::try_new_post(action, FORM, "application/json", body)?;
    let response = <BrowserClient as Client<Error>>::send(request).await?;
    let failed = ClientRes::<Error>::status(&response) >= 400;
    let json = ClientRes::<Error>::try_into_string(response).await?;
    if failed { Err(Error::de(json.into())) } else { Ok(json) }
}

fn settle(outcome: Outcome) {
    let context = context();
    let id = (outcome.action.clone(), outcome.key.clone());
    let release = move || context.pending.update(|pending| pending.retain(|other| *other != id));
    let done = outcome.done();
    let go_to = done.as_ref().and_then(|done| done.go_to.clone());
    // Signing in or out changes everything on the page, and so does another workspace. Those load it anew.
    let inside = |path: &str| path.starts_with("/app/") && !is_public(path.split('?').next().unwrap_or_default());
    if let Some(to) = &go_to
        && (!inside(to) || !inside(&context.path.get_untracked()) || workspace::is_elsewhere(to))
    {
        place::load(to);
        set_timeout(release, TIME_TO_LEAVE);
        return;
    }
    match &outcome.result {
        Ok(_) => {
            context.toast.set(done.filter(|done: &Done| done.toast.is_some()));
            refresh();
        }
        Err(error) => refused(error),
    }
    release();
    context.outcome.set(Some(outcome));
    if let Some(to) = go_to {
        navigate(&to, NavigateOptions::default());
    }
}

fn refused(error: &Error) {
    drop_plain_toast();
    if matches!(error.code, ErrorCode::Forbidden | ErrorCode::NotFound) {
        // The cause may be that another account has signed in, or that this one's role has changed.
        check_frame();
    }
}

/// An earlier "Saved." must not stand beside a refusal. A toast with an undo is the only way back, so it stays.
fn drop_plain_toast() {
    let toast = context().toast;
    if toast.with_untracked(|toast| toast.as_ref().is_some_and(|toast| toast.undo.is_none())) {
        toast.set(None);
    }
}

fn focus_error(form: &HtmlFormElement) {
    while let Some(fold) = find(form, "details:not([open]):has([aria-invalid])") {
        fold.set_attribute("open", "").ok();
    }
    if let Some(field) = find(form, "[aria-invalid]") {
        field.focus().ok();
    }
}
