//! The form with which anyone reports a link.

use duan_model::moderation::Reason;
use duan_model::text::moderation as text;

use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "report-link")]
async fn report_link(short_url: String, reason: Option<Reason>, #[server(default)] note: String) -> Result<bool> {
    use crate::http::{call, client};
    use duan_model::moderation::ReportInput;
    let axum::Extension(client::Address(address)) = call::extract().await?;
    let reason = reason.ok_or_else(|| Error::invalid("reason", text::reason_needed()))?;
    let input = ReportInput { short_url, reason, note: Some(note) };
    let app = call::app().await?;
    duan_core::moderation::reports::submit(&app.moderation, duan_edge::client::network(address), input).await?;
    Ok(true)
}

#[component]
pub fn ReportPage() -> impl IntoView {
    let sent = Memo::new(|_| result::<ReportLink>().is_some());
    let content = move || match sent.get() {
        true => view! { <Notice tone=Tone::Success>{t(text::thanks())}</Notice> }.into_any(),
        false => report_form(query("short_url").unwrap_or_default()),
    };
    view! { <Page title=t(text::report_title()) lead=t(text::report_lead())>{content}</Page> }
}

fn report_form(short_url: String) -> AnyView {
    let choice =
        |reason: Reason| view! { <Checkbox name="reason" radio=true value=reason.name() label=t(reason.label())/> };
    view! {
        <Form action=ReportLink::PATH>
            <Field name="short_url" label=t(text::short_link()) value=short_url inputmode="url" required=true/>
            <fieldset class="reasons">
                <legend>{t(text::what_is_wrong())}</legend>
                <div>{Reason::ALL.map(choice)}</div>
                <FieldError name="reason"/>
            </fieldset>
            <TextArea name="note" label=t(text::note()) hint=t(text::note_hint()) rows=3/>
            <Submit label=t(text::send_report()) class="primary wide"/>
        </Form>
    }
    .into_any()
}
