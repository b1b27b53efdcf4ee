//! Has Leptos render one page, with what it needs to know of the request.

use std::future::poll_fn;
use std::sync::{Arc, OnceLock};

use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri};
use axum::response::Response;
use duan_core::accounts::secret;
use duan_model::account::HOME;
use duan_model::page::{Outcome, Showing};
use duan_model::postgres::internal;
use duan_model::{Error, Lang};
use leptos::prelude::{
    ElementChild, GlobalAttributes, HydrationScripts, IntoView, Owner, provide_context, use_context, view,
};
use leptos_axum::ResponseOptions;
use leptos_meta::MetaTags;
use tokio_util::sync::CancellationToken;
use tracing::{Instrument, Span};

use super::came_from;
use crate::http::problem::Answer;
use crate::http::redirect::search;
use crate::http::session::Browser;
use crate::http::trace::RequestId;
use crate::http::{assets, frame, security};
use crate::ui;
use crate::ui::context::SetStatus;
use crate::ui::data::{Loading, WhileWanted};

pub async fn render(browser: &Browser, request: Parts, outcome: Option<Outcome>) -> Answer<Response> {
    let frame = frame::of(browser, &request).await?;
    let (lang, site_name) = (frame.lang, frame.site.name.clone());
    let list = came_from(&request.headers).filter(|from| from.path() == HOME);
    let list_query = list.as_ref().and_then(Uri::query).unwrap_or_default().to_owned();
    let showing = Showing { token: secret::token(), list_query };
    let given_up = CancellationToken::new();
    let _until_dropped = given_up.clone().drop_guard();
    // Leptos loads a page's data in tasks of its own, which know nothing of the request.
    let (span, request_id) = (Span::current(), RequestId::current());
    let while_wanted = WhileWanted(Arc::new(move |loading: Loading| -> Loading {
        let answer = given_up.clone().run_until_cancelled_owned(loading).instrument(span.clone());
        let request_id = request_id.clone();
        Box::pin(async move {
            match (answer.await, request_id) {
                (None, _) => Err(Error::unavailable()),
                (Some(Err(error)), Some(id)) => Err(id.name_in(error)),
                (Some(answer), _) => answer,
            }
        })
    }));
    let owner = Arc::new(OnceLock::new());
    let seen_owner = owner.clone();
    let context = move || {
        seen_owner.get_or_init(Owner::current);
        provide_context(frame.clone());
        provide_context(showing.clone());
        provide_context(while_wanted.clone());
        if let Some(outcome) = &outcome {
            provide_context(outcome.clone());
        }
        let (Some(response), Some(nonce)) = (use_context::<ResponseOptions>(), leptos::nonce::use_nonce()) else {
            return;
        };
        let policy = security::with_scripts(&nonce).try_into().expect("a nonce is base 64");
        response.insert_header(CONTENT_SECURITY_POLICY, policy);
        let set_status = move |status| response.set_status(StatusCode::from_u16(status).unwrap_or_default());
        provide_context(SetStatus(Arc::new(set_status)));
    };
    let page = leptos_axum::render_app_async_with_context(context, move || document(lang, site_name.clone()));
    // Leptos frees a page's state only at the end of its stream, so it is read to the end even if the browser leaves.
    let whole = async move {
        let mut page = page(Request::from_parts(request, Body::empty()));
        // Leptos reads the title after a pause, from whichever request's state was last on the thread that it wakes on.
        let page = poll_fn(|waker| {
            if let Some(Some(owner)) = owner.get() {
                owner.set();
            }
            page.as_mut().poll(waker)
        });
        let (head, body) = page.await.into_parts();
        Ok(Response::from_parts(head, to_bytes(body, usize::MAX).await.map_err(internal)?.into()))
    };
    tokio::spawn(whole.in_current_span()).await.map_err(internal)?
}

fn document(lang: Lang, site_name: String) -> impl IntoView {
    view! {
        <!DOCTYPE html>
        <html lang=lang.tag()>
            <head>
                <meta charset="utf-8"/>
                <meta name="viewport" content="width=device-width, initial-scale=1"/>
                <link rel="stylesheet" href=assets::url("duan.css")/>
                <link rel="icon" href=assets::url("favicon.svg")/>
                <link rel="search" type=search::MEDIA_TYPE href=search::DESCRIPTION title=site_name/>
                <HydrationScripts options=assets::leptos_options()/>
                <MetaTags/>
            </head>
            <body>
                <ui::App/>
            </body>
        </html>
    }
}
