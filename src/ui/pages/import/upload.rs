//! Choosing a file and sending it.

use duan_model::import::UPLOAD_LIMIT_MIB;
use duan_model::text::imports as text;
use leptos::ev::SubmitEvent;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{FormData, HtmlFormElement, ProgressEvent, XmlHttpRequest};

use crate::ui::kit::*;

const ACTION: &str = "/app/import/upload";

#[component]
pub fn UploadCard() -> impl IntoView {
    let (sent, problem) = (RwSignal::new(None), RwSignal::new(None));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        if sent.get_untracked().is_none() {
            problem.set(None);
            send(&event_target(&event), sent, problem);
        }
    };
    let sources = [
        ("Bitly", text::from_csv()),
        ("Shlink", text::from_csv_or_json()),
        ("YOURLS", text::from_yourls()),
        ("Kutt", text::from_json()),
        ("Dub", text::from_csv()),
        ("Rebrandly", text::from_csv_or_json()),
        ("Short.io", text::from_csv()),
        ("Netlify", text::from_redirects()),
        ("Chhoto URL", text::from_json()),
        ("duan", text::from_duan()),
    ];
    let source = |(name, how): (&'static str, Text)| view! { <div><dt>{name}</dt><dd>{t(how)}</dd></div> };
    view! {
        <Card title=t(text::import()) lead=t(text::import_lead())>
            <form class="stack" method="post" action=as_this_account(ACTION) enctype="multipart/form-data" on:submit=submit>
                <div class="field">
                    <label for="import-file">{t(text::file())}</label>
                    <input id="import-file" type="file" name="file" required aria-describedby="import-file-hint"/>
                    <p class="hint" id="import-file-hint">{t(text::file_hint(UPLOAD_LIMIT_MIB))}</p>
                </div>
                {move || problem.get().map(|problem| view! { <Notice tone=Tone::Danger>{t(problem)}</Notice> })}
                {move || sent.get().map(|percent| super::progress(text::uploading(), percent))}
                <Submit label=t(text::check_file()) icon=Glyph::Upload/>
            </form>
            <dl class="import-sources">
                {sources.into_iter().map(source).collect_view()}
                <div class="own"><dt>{t(text::own_list())}</dt><dd>{t(text::from_list())}</dd></div>
            </dl>
        </Card>
    }
}

/// Posts the form as the browser would, but by the one API that tells how much has been sent.
fn send(form: &HtmlFormElement, sent: RwSignal<Option<u8>>, problem: RwSignal<Option<Text>>) -> Option<()> {
    let fields = FormData::new_with_form(form).ok()?;
    if fields.get("file").unchecked_into::<web_sys::Blob>().size() > (UPLOAD_LIMIT_MIB << 20) as f64 {
        problem.set(Some(text::upload_too_large(UPLOAD_LIMIT_MIB)));
        return None;
    }
    let request = XmlHttpRequest::new().ok()?;
    let on_progress = Closure::<dyn Fn(ProgressEvent)>::new(move |event: ProgressEvent| {
        sent.try_set(Some((100.0 * event.loaded() / event.total()) as u8));
    });
    request.upload().ok()?.set_onprogress(Some(on_progress.into_js_value().unchecked_ref()));
    let ended = request.clone();
    let on_end = Closure::once_into_js(move || {
        if ended.status() != Ok(200) {
            sent.try_set(None);
            problem.try_set(Some(text::upload_broken()));
        } else if !sent.is_disposed() {
            window().location().assign(&ended.response_url()).ok();
        }
    });
    request.set_onloadend(Some(on_end.unchecked_ref()));
    request.open("POST", &form.action()).ok()?;
    sent.set(Some(0));
    request.send_with_opt_form_data(Some(&fields)).ok()
}
