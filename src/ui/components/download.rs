//! A form that changes something and answers with a file.

use duan_model::page::encoded;
use duan_model::text::layout;
use duan_model::{ErrorCode, Result};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::server_fn::request::browser::Request;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlFormElement};

use crate::ui::context::{as_this_account, refresh, toast};

/// Posts to a route that gives a small text file. A browser does not say when a download has come, so with JavaScript
/// the file is fetched, and then the page's data is loaded again.
#[component]
pub fn DownloadForm(
    action: &'static str,
    file_name: &'static str,
    #[prop(default = "stack")] class: &'static str,
    children: Children,
) -> impl IntoView {
    let busy = StoredValue::new(false);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        if busy.get_value() {
            return;
        }
        busy.set_value(true);
        let form: HtmlFormElement = event_target(&event);
        leptos::task::spawn_local(async move {
            match fetch(&form.action()).await {
                Ok(Some(text)) => {
                    save(file_name, &text);
                    refresh();
                }
                // Sent by the browser, the form gets a page that says why, or the sign-in page.
                Ok(None) => _ = form.submit(),
                Err(error) => toast(*error.detail),
            }
            busy.try_set_value(false);
        });
    };
    view! { <form method="post" action=as_this_account(action) class=class on:submit=submit>{children()}</form> }
}

/// None if the server refused, and so changed nothing.
async fn fetch(address: &str) -> Result<Option<String>> {
    let no_answer = || ErrorCode::Unavailable.because(layout::no_answer());
    let response = Request::post(address).send().await.map_err(|_| no_answer())?;
    match response.status() {
        500.. => Err(no_answer()),
        200 if !response.redirected() => response.text().await.map(Some).map_err(|_| no_answer()),
        _ => Ok(None),
    }
}

fn save(name: &str, text: &str) -> Option<()> {
    let link: HtmlElement = document().create_element("a").ok()?.unchecked_into();
    link.set_attribute("href", &format!("data:application/octet-stream,{}", encoded(text))).ok()?;
    link.set_attribute("download", name).ok()?;
    link.click();
    Some(())
}
