//! What every page can ask for: the language, who is signed in, and a way to refresh or to show a toast.

use std::sync::{Arc, OnceLock};

use duan_model::account::Me;
use duan_model::page::{self, ACCOUNT_FIELD, Done, Frame, Outcome, Showing};
use duan_model::text::workspaces;
use duan_model::workspace::Workspace;
use duan_model::{Lang, Result, Text, WorkspaceId};
use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::{use_location, use_navigate};

use super::{gesture, place, workspace};

pub const IN_BROWSER: bool = cfg!(target_arch = "wasm32");

/// Sets the HTTP status of the page being rendered. Only the server provides it.
#[derive(Clone)]
pub struct SetStatus(pub Arc<dyn Fn(u16) + Send + Sync>);

#[derive(Clone, Copy)]
pub(super) struct Context {
    lang: Lang,
    pub team: Option<WorkspaceId>,
    pub frame: RwSignal<Frame>,
    /// How often the frame has been asked for, so that a late answer cannot replace a newer one.
    frames_asked: StoredValue<u32>,
    /// The email of another account that has signed in since this page was opened.
    pub other_account: RwSignal<Option<String>>,
    pub token: StoredValue<String>,
    pub outcome: RwSignal<Option<Outcome>>,
    /// The action and key of each form that is on its way.
    pub pending: RwSignal<Vec<(String, String)>>,
    pub toast: RwSignal<Option<Done>>,
    /// Rises whenever the page's data may have changed.
    pub version: RwSignal<u32>,
    /// How many of the page's loads show an earlier answer, because the latest try failed.
    pub stale: RwSignal<u32>,
    hydrated: RwSignal<bool>,
    pub path: Memo<String>,
    pub search: Memo<String>,
    pub query: Memo<Vec<(String, String)>>,
    /// The query that the list of links last had.
    pub list_query: RwSignal<String>,
    navigate: StoredValue<Navigate>,
}

type Navigate = Arc<dyn Fn(&str, NavigateOptions) + Send + Sync>;

/// A browser has one page, so its timers and tasks can find the context without a reactive owner.
static BROWSER: OnceLock<Context> = OnceLock::new();

pub(super) fn context() -> Context {
    BROWSER.get().copied().unwrap_or_else(expect_context)
}

/// Takes over what the server knew when it rendered the page. Call it once, inside the router.
pub(super) fn provide() {
    let known = || {
        let (frame, showing) = (use_context::<Frame>(), use_context::<Showing>());
        (frame.unwrap_or_default(), showing.unwrap_or_default(), use_context::<Outcome>())
    };
    let (frame, showing, outcome) = SharedValue::new(known).into_inner();
    let location = use_location();
    let search = location.search;
    let context = Context {
        lang: frame.lang,
        team: frame.workspace.as_ref().and_then(Workspace::team),
        frame: RwSignal::new(frame),
        frames_asked: StoredValue::new(0),
        other_account: RwSignal::new(None),
        token: StoredValue::new(showing.token),
        toast: RwSignal::new(outcome.as_ref().and_then(Outcome::done)),
        outcome: RwSignal::new(outcome),
        pending: RwSignal::new(Vec::new()),
        version: RwSignal::new(0),
        stale: RwSignal::new(0),
        hydrated: RwSignal::new(false),
        path: location.pathname,
        search,
        query: Memo::new(move |_| search.with(|search| page::parameters(search))),
        list_query: RwSignal::new(showing.list_query),
        navigate: StoredValue::new(Arc::new(use_navigate())),
    };
    provide_context(context);
    if IN_BROWSER {
        BROWSER.get_or_init(|| context);
        workspace::watch();
        gesture::watch();
        place::watch();
        watch_frame();
    }
    Effect::new(move |before: Option<()>| {
        context.path.track();
        if before.is_some() {
            context.outcome.set(None);
        } else if let Some(root) = document().document_element() {
            context.hydrated.set(true);
            root.set_attribute("data-hydrated", "").ok();
        }
    });
}

/// Reads the frame again whenever the reader moves on or comes back to this tab: others may have changed it meanwhile.
fn watch_frame() {
    Effect::new(|before: Option<()>| {
        here();
        if before.is_some() {
            check_frame();
        }
    });
    window_event_listener_untyped("focus", |_| check_frame());
}

/// The reader's language. Switching it loads the page anew, so it never changes under a view.
pub fn lang() -> Lang {
    context().lang
}

/// A message in the reader's language.
pub fn t(text: Text) -> String {
    text.get(lang()).to_owned()
}

/// Who is signed in. Not reactive.
pub fn me() -> Option<Me> {
    context().frame.with_untracked(|frame| frame.me.clone())
}

/// Whether an admin is signed in. Not reactive.
pub fn is_admin() -> bool {
    me().is_some_and(|me| me.is_admin)
}

/// The id of the account that this page was opened for. Empty on the pages that need none.
pub(super) fn account_id() -> String {
    let public = context().path.with_untracked(|path| page::is_public(path));
    match me() {
        Some(me) if !public => me.id.to_string(),
        _ => String::new(),
    }
}

/// Where a form that is no `Form` posts to, so that it too is refused once another account has signed in.
pub fn as_this_account(path: &str) -> String {
    workspace::scoped(&format!("{path}?{ACCOUNT_FIELD}={}", account_id()))
}

/// What every short URL on the default domain starts with; no final slash.
pub fn base_url() -> String {
    context().frame.with_untracked(|frame| frame.base_url.clone())
}

/// False on the server and while hydrating, then true. Reactive.
pub fn hydrated() -> bool {
    context().hydrated.get()
}

/// The page's path and query. Reactive.
pub(super) fn here() -> String {
    let Context { path, search, .. } = context();
    let (path, search) = (path.get(), search.get());
    if search.is_empty() { path } else { format!("{path}?{}", search.trim_start_matches('?')) }
}

pub(super) fn navigate(to: &str, options: NavigateOptions) {
    context().navigate.get_value()(to, options);
}

pub(super) fn set_status(status: u16) {
    if let Some(SetStatus(set)) = use_context() {
        set(status);
    }
}

/// Shows a short message at the foot of the window.
pub fn toast(text: Text) {
    context().toast.set(Some(Done::saying(text)));
}

/// Loads the page's data and frame again. A `Form` does so by itself.
pub fn refresh() {
    leptos::task::spawn_local(async {
        // The frame comes first, so that the data is shown in a time zone that has just changed.
        load_frame().await;
        context().version.update(|version| *version += 1);
    });
}

pub(super) fn check_frame() {
    leptos::task::spawn_local(load_frame());
}

async fn load_frame() {
    let context = context();
    let turn = context.frames_asked.get_value() + 1;
    context.frames_asked.set_value(turn);
    let Ok(frame) = current_frame().await else { return };
    if context.frames_asked.get_value() != turn {
        return;
    }
    // A session that has ended shows at the next load or form, which leads to the sign-in page.
    let Some(now) = &frame.me else { return };
    let other = me().filter(|before| before.id != now.id).map(|_| now.email.clone());
    if other.is_none() && context.frame.with_untracked(|old| *old != frame) {
        let role = untrack(workspace::role);
        context.frame.set(frame);
        // Lists are drawn with the controls of a role.
        if let Some(now) = untrack(workspace::role).filter(|now| Some(*now) != role) {
            toast(workspaces::role_changed(now.label()));
            context.version.update(|version| *version += 1);
        }
    }
    if context.other_account.get_untracked() != other {
        context.other_account.set(other);
    }
}

#[server(prefix = "/app/fn", endpoint = "frame")]
async fn current_frame() -> Result<Frame> {
    use crate::http::{call, frame};
    frame::of(&call::browser().await?, &call::parts()?).await
}
