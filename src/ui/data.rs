//! How a page reads its data: rendered on the server, fetched again when its inputs change or a form succeeds.

use std::marker::PhantomData;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use leptos::prelude::*;
use leptos::server_fn::codec::JsonEncoding;
use leptos::server_fn::error::{FromServerFnError, ServerFnErrorErr};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::components::Failure;
use super::context::{IN_BROWSER, context, here};
use crate::model::page::{is_public, sign_in_href};
use crate::model::text::{common, layout};
use crate::model::{Error, ErrorCode, Result};

/// Data travels as JSON text, so that the reactive machinery is compiled once and not for every type.
type Json = Result<String>;
type Fetch = Arc<dyn Fn() -> Pin<Box<dyn Future<Output = Json> + Send>> + Send + Sync>;

/// What [`load`] gives.
pub struct Data<T>(Resource<Json>, PhantomData<fn() -> T>);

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
    Data(resource(fetch), PhantomData)
}

fn resource(fetch: Fetch) -> Resource<Json> {
    let (version, runs, inputs) = (context().version, AtomicU32::new(0), fetch.clone());
    let source = move || {
        version.track();
        // Making the future reads the inputs; it is never polled, so nothing is sent.
        drop(inputs());
        runs.fetch_add(1, Ordering::Relaxed)
    };
    Resource::new(source, move |_| {
        let answer = untrack(|| fetch());
        async move { answer.await.inspect_err(sign_in_again) }
    })
}

impl<T: DeserializeOwned + 'static> Data<T> {
    /// Renders the data, or its error with the matching HTTP status. What is shown stays while newer data loads.
    /// `render` runs again for each answer, so a signal that should outlive a refresh is made outside it.
    pub fn view<V: IntoView + 'static>(self, render: impl Fn(T) -> V + Send + Sync + 'static) -> AnyView {
        show(self.0, Box::new(move |json| Ok(render(serde_json::from_str(json).map_err(unreadable)?).into_any())))
    }

    /// The data, once it is there. For event handlers and effects, or inside another `view`.
    pub fn get(self) -> Option<T> {
        serde_json::from_str(&self.0.try_get()??.ok()?).ok()
    }

    pub fn refetch(self) {
        self.0.refetch();
    }
}

type Render = Box<dyn Fn(&str) -> Result<AnyView> + Send + Sync>;

fn show(resource: Resource<Json>, render: Render) -> AnyView {
    let content = move || {
        let shown = resource.get()?.and_then(|json| untrack(|| render(&json)));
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

impl FromServerFnError for Error {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(cause: ServerFnErrorErr) -> Self {
        match cause {
            // No answer, or one from a proxy in duan's place.
            _ if IN_BROWSER => ErrorCode::Unavailable.because(layout::no_answer()),
            ServerFnErrorErr::Args(cause)
            | ServerFnErrorErr::MissingArg(cause)
            | ServerFnErrorErr::Deserialization(cause) => {
                ErrorCode::InvalidRequest.because(common::unreadable_request(cause))
            }
            _ => ErrorCode::Internal.because(common::internal()),
        }
    }
}
