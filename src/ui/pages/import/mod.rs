//! The import page, and the settings page's card on other tools.

mod first_rows;
mod tools;
mod upload;
mod uploaded;

use duan_model::UploadId;
use duan_model::import::{UPLOAD_LIMIT_MIB, Upload};
use duan_model::text::imports as text;

use self::upload::UploadCard;
use self::uploaded::UploadedFile;
use crate::ui::kit::*;

pub use tools::ToolsCard;

#[server(prefix = "/app/fn", endpoint = "import-job")]
async fn import_job() -> Result<Option<(UploadId, Upload)>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::imports::uploads::current(&app.db, &scope).await
}

#[component]
pub fn ImportPage() -> impl IntoView {
    let current = load(import_job);
    let step = move |found: Option<(UploadId, Upload)>| match found {
        Some((id, upload)) => {
            let poll = Callback::new(move |()| current.refetch());
            view! { <UploadedFile id upload poll/> }.into_any()
        }
        None => view! { <UploadCard/> }.into_any(),
    };
    let refusal = || {
        let reason = match query("refused")?.as_str() {
            "large" => text::upload_too_large(UPLOAD_LIMIT_MIB),
            "busy" => text::one_at_a_time(),
            _ => text::upload_broken(),
        };
        Some(view! { <Notice tone=Tone::Danger>{t(reason)}</Notice> })
    };
    let export = || {
        view! {
            <div class="row">
                {download("/app/export?format=csv", text::export_as("CSV"))}
                {download("/app/export?format=json", text::export_as("JSON"))}
            </div>
        }
    };
    let export_alone = move || {
        view! { <Page title=t(text::export()) lead=t(text::export_lead())><Card>{export()}</Card></Page> }
    };
    view! {
        <Show when=may_edit fallback=export_alone>
            <Page title=t(text::title()) lead=t(text::lead())>
                {refusal}
                {current.view(step)}
                <Card title=t(text::export()) lead=t(text::export_lead())>{export()}</Card>
            </Page>
        </Show>
    }
}

fn download(href: &'static str, label: Text) -> AnyView {
    view! { <a class="button" href=scoped(href) rel="external"><Icon glyph=Glyph::Download/>{t(label)}</a> }.into_any()
}

fn progress(label: Text, percent: u8) -> AnyView {
    view! {
        <label class="import-progress">
            <span class="row between"><span>{t(label)}</span><span class="muted number">{format!("{percent}%")}</span></span>
            <progress max="100" value=percent.to_string()></progress>
        </label>
    }
    .into_any()
}
