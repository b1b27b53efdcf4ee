//! How a page reads its data: rendered on the server, fetched again when its inputs change or a form succeeds.

use std::marker::PhantomData;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use duan_model::page::{is_public, sign_in_href};
use duan_model::{Error, ErrorCode, Result};
use leptos::prelude::*;
use leptos::server_fn::error::{FromServerFnError, ServerFnErrorErr};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::components::Failure;
use super::context::{IN_BROWSER, context, here, refresh};

/// Data travels as JSON text, so that the reactive machinery is compiled once and not for every type.
type JsonAnswer = Result<String>;
pub type Loading = Pin<Box<dyn Future<Output = JsonAnswer> + Send>>;
type Fetch = Arc<dyn Fn() -> Loading + Send + Sync>;

/// Makes a load end early if nobody waits for its page any more. Only the server provides it.
#[derive(Clone)]
pub struct WhileWanted(pub Arc<dyn Fn(Loading) -> Loading + Send + Sync>);

/// What [`load`] gives.
pub struct Data<T> {
    loads: Loads,
    kind: PhantomData<fn() -> T>,
}

impl<T> Clone for Data<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Data<T> {}

/// Calls a server function, and again whenever a signal that `call` read (before any `async` block) changes.
///
/// Call it in a component's body, never inside [`Data::view`] or another closure of a view: the server and the browser
/// match their data by the order of these calls.
pub fn load<T, F>(call: impl Fn() -> F + Send + Sync + 'static) -> Data<T>
where
    T: Serialize,
    F: Future<Output = Result<T>> + Send + 'static,
{
    let fetch: Fetch = Arc::new(move || {
        let answer = call();
        Box::pin(async move { serde_json::to_string(&answer.await?).map_err(unreadable) })
    });
    Data { loads: Loads::new(fetch), kind: PhantomData }
}

#[derive(Clone, Copy)]
struct Loads {
    /// The latest answer, and the number of the question that it is to.
    latest: Resource<(u32, JsonAnswer)>,
    last_good: StoredValue<Option<(u32, String)>>,
}

impl Loads {
    fn new(fetch: Fetch) -> Self {
        let context = context();
        let inputs = fetch.clone();
        let WhileWanted(while_wanted) = use_context().unwrap_or_else(|| WhileWanted(Arc::new(|loading| loading)));
        // Numbers the questions: it rises when the inputs change, and not when the same is asked again.
        let question = Memo::new(move |before: Option<&u32>| {
            // Making the future reads the inputs; it is never polled, so nothing is sent.
            drop(inputs());
            before.map_or(0, |before| before + 1)
        });
        let latest = Resource::new(
            move || (question.get(), context.version.get()),
            move |(question, _)| {
                let answer = while_wanted(untrack(|| fetch()));
                async move { (question, answer.await.inspect_err(sign_in_again)) }
            },
        );
        let loads = Self { latest, last_good: StoredValue::new(None) };
        Effect::new(move || match loads.latest.try_get().flatten() {
            Some((question, Ok(json))) => loads.last_good.set_value(Some((question, json))),
            Some((question, Err(error))) if loads.stand_in(question, &error).is_some() => {
                context.stale.update(|count| *count += 1);
                on_cleanup(move || context.stale.update(|count| *count -= 1));
            }
            _ => {}
        });
        loads
    }

    /// An earlier answer to the same question is better than an error that will pass.
    fn stand_in(self, question: u32, error: &Error) -> Option<String> {
        let will_pass = error.code.status() >= 500 || error.code == ErrorCode::RateLimited;
        let (answered, json) = self.last_good.try_get_value()??;
        (will_pass && answered == question).then_some(json)
    }

    /// Reactive.
    fn shown(self) -> Option<JsonAnswer> {
        let (question, answer) = self.latest.try_get()??;
        Some(answer.or_else(|error| self.stand_in(question, &error).ok_or(error)))
    }
}

impl<T: DeserializeOwned + 'static> Data<T> {
    /// Renders the data, or its error with the matching HTTP status. What is shown stays while newer data loads, and
    /// when the server fails to give the same data again; the frame then says so.
    /// `render` runs again for each answer, so a signal that should outlive a refresh is made outside it.
    pub fn view<V: IntoView + 'static>(self, render: impl Fn(T) -> V + Send + Sync + 'static) -> AnyView {
        self.reactive_view(move |data| untrack(|| render(data).into_any()))
    }

    /// The same, and `render` also runs again when a signal that it read changes. Elements are updated in place, where
    /// a closure inside a view would be replaced by each answer, and lose the focus and its open folds.
    pub fn reactive_view(self, render: impl Fn(T) -> AnyView + Send + Sync + 'static) -> AnyView {
        show(self.loads, Box::new(move |json| Ok(render(serde_json::from_str(json).map_err(unreadable)?))))
    }

    /// Renders `render` only while the data could not be loaded: for what must be seen even then.
    pub fn on_failure(self, render: fn() -> AnyView) -> AnyView {
        let loads = self.loads;
        let content = move || loads.shown()?.is_err().then(render);
        view! { <Transition>{content}</Transition> }.into_any()
    }

    /// The data, once it is there. For event handlers and effects, or inside another `view`.
    pub fn get(self) -> Option<T> {
        serde_json::from_str(&self.loads.shown()?.ok()?).ok()
    }

    /// Loads the data again every second while it `is_unsettled` or `may_become` so, and the whole page once it settles.
    pub fn poll_while(self, is_unsettled: fn(&T) -> bool, may_become: fn() -> bool) {
        poll(self.loads, Signal::derive(move || self.get().map(|data| is_unsettled(&data))), may_become);
    }

    pub fn refetch(self) {
        self.loads.latest.refetch();
    }
}

fn poll(loads: Loads, is_unsettled: Signal<Option<bool>>, may_become: fn() -> bool) {
    // A timer is no place to read a resource.
    let is_due = StoredValue::new(false);
    Effect::new(move || {
        let look = move || {
            if is_due.try_get_value() == Some(true) || may_become() {
                loads.latest.refetch();
            }
        };
        let timer = set_interval_with_handle(look, Duration::from_secs(1)).ok();
        on_cleanup(move || timer.iter().for_each(IntervalHandle::clear));
    });
    Effect::new(move |before: Option<bool>| {
        let was_unsettled = before.unwrap_or_default();
        let known = is_unsettled.get();
        is_due.set_value(known == Some(true));
        let unsettled = known.unwrap_or(was_unsettled);
        if was_unsettled && !unsettled {
            refresh();
        }
        unsettled
    });
}

type Render = Box<dyn Fn(&str) -> Result<AnyView> + Send + Sync>;

fn show(loads: Loads, render: Render) -> AnyView {
    let content = move || {
        let shown = loads.shown()?.and_then(|json| render(&json));
        Some(shown.unwrap_or_else(|error| view! { <Failure error/> }.into_any()))
    };
    view! { <Transition fallback=|| view! { <div class="loading"></div> }>{content}</Transition> }.into_any()
}

/// A session that ended while the page was open leads to the sign-in page, and from there back here.
pub(super) fn sign_in_again(error: &Error) {
    let ended = IN_BROWSER && error.code == ErrorCode::Unauthorized && error.field.is_none();
    if ended && !is_public(&context().path.get_untracked()) {
        window().location().assign(&sign_in_href(&untrack(here))).ok();
    }
}

fn unreadable(cause: serde_json::Error) -> Error {
    Error::from_server_fn_error(ServerFnErrorErr::Deserialization(cause.to_string()))
}
