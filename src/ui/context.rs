//! What every page can ask for: the language, who is signed in, and a way to refresh or to show a toast.

use std::sync::{Arc, OnceLock};

use leptos::prelude::*;
use leptos_router::NavigateOptions;
use leptos_router::hooks::{use_location, use_navigate};
use leptos_router::params::ParamsMap;

use crate::model::account::Me;
use crate::model::page::{Done, Frame, Outcome};
use crate::model::{Lang, Result, Text};

pub const IN_BROWSER: bool = cfg!(target_arch = "wasm32");

/// Sets the HTTP status of the page being rendered. Only the server provides it.
#[derive(Clone)]
pub struct SetStatus(pub Arc<dyn Fn(u16) + Send + Sync>);

#[derive(Clone, Copy)]
pub(super) struct Context {
    lang: Lang,
    pub frame: RwSignal<Frame>,
    pub outcome: RwSignal<Option<Outcome>>,
    /// The action and key of the form that is on its way.
    pub pending: RwSignal<Option<(String, String)>>,
    pub toast: RwSignal<Option<Done>>,
    /// Rises whenever the page's data may have changed.
    pub version: RwSignal<u32>,
    hydrated: RwSignal<bool>,
    pub path: Memo<String>,
    pub search: Memo<String>,
    pub query: Memo<ParamsMap>,
    /// Goes to an address; with `true`, in place of the current one and without scrolling.
    pub navigate: StoredValue<Navigate>,
}

type Navigate = Arc<dyn Fn(&str, bool) + Send + Sync>;

/// A browser has one page, so its timers and tasks can find the context without a reactive owner.
static BROWSER: OnceLock<Context> = OnceLock::new();

pub(super) fn context() -> Context {
    BROWSER.get().copied().unwrap_or_else(expect_context)
}

/// Takes over what the server knew when it rendered the page. Call it once, inside the router.
pub(super) fn provide() {
    let (frame, outcome) =
        SharedValue::new(|| (use_context::<Frame>().unwrap_or_default(), use_context::<Outcome>())).into_inner();
    let (location, navigate) = (use_location(), use_navigate());
    let context = Context {
        lang: frame.lang,
        frame: RwSignal::new(frame),
        toast: RwSignal::new(outcome.as_ref().and_then(Outcome::done)),
        outcome: RwSignal::new(outcome),
        pending: RwSignal::new(None),
        version: RwSignal::new(0),
        hydrated: RwSignal::new(false),
        path: location.pathname,
        search: location.search,
        query: location.query,
        navigate: StoredValue::new(Arc::new(move |to, in_place| {
            navigate(to, NavigateOptions { replace: in_place, scroll: !in_place, ..NavigateOptions::default() });
        })),
    };
    provide_context(context);
    if IN_BROWSER {
        BROWSER.get_or_init(|| context);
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
    let context = context();
    leptos::task::spawn_local(async move {
        // The frame comes first, so that the data is shown in a time zone that has just changed.
        if let Ok(frame) = current_frame().await
            && context.frame.with_untracked(|old| *old != frame)
        {
            context.frame.set(frame);
        }
        context.version.update(|version| *version += 1);
    });
}

#[server(prefix = "/app/fn", endpoint = "frame")]
async fn current_frame() -> Result<Frame> {
    use crate::server::http::{call, frame};
    frame::of(&call::extract().await?, &call::parts()?).await
}
