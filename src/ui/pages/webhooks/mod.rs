//! A workspace's webhooks: their list, which is a tab of the settings, and each one's page.

mod deliveries;
mod fields;
mod one;

use duan_model::WebhookId;
use duan_model::text::accounts::settings;
use duan_model::text::webhooks as text;
use duan_model::webhook::{BodyFormat, EventKind, PauseReason, Webhook};

use super::accounts::settings_tabs;
use crate::ui::context::context;
use crate::ui::kit::*;
use crate::ui::workspace::workspace_name;

pub use one::WebhookPage;

/// The webhooks, and why there can be no new one.
#[server(prefix = "/app/fn", endpoint = "webhooks")]
async fn list_webhooks() -> Result<(Vec<Webhook>, Option<Text>)> {
    use duan_core::webhooks;
    let (app, scope) = crate::http::call::signed_in().await?;
    let all = webhooks::list(&app.db, &scope).await?;
    Ok((all, webhooks::must_be_allowed(&app.webhooks, scope.workspace()).await.err().map(|no| *no.detail)))
}

#[server(prefix = "/app/fn", endpoint = "add-webhook")]
async fn add_webhook(
    #[server(default)] url: String,
    #[server(default)] events: Vec<EventKind>,
    #[server(default)] tag: String,
    format: Option<BodyFormat>,
) -> Result<(WebhookId, String)> {
    use crate::http::{call, client};
    let (app, scope) = call::signed_in().await?;
    let input = duan_model::webhook::WebhookInput {
        url: Some(url),
        events: Some(events),
        tag: Some(Some(tag)),
        format,
        paused: None,
    };
    let lang = client::language(&call::parts()?.headers);
    let (webhook, secret) = duan_core::webhooks::create(&app.webhooks, &scope, input, lang).await?;
    Ok((webhook.id, secret))
}

#[component]
pub fn WebhooksPage() -> impl IntoView {
    let shown = load(list_webhooks);
    view! { <Page title=t(settings::settings())>{settings_tabs()}{shown.on_failure(fresh)}{shown.view(cards)}</Page> }
}

fn cards((all, obstacle): (Vec<Webhook>, Option<Text>)) -> AnyView {
    let team = context().frame.with_untracked(|frame| frame.workspace.clone()).filter(|workspace| !workspace.personal);
    let title = t(team.map_or_else(text::webhooks, |team| text::of_workspace(workspace_name(&team))));
    let list = (!all.is_empty()).then(|| {
        view! { <Card title><ul class="keys">{all.into_iter().map(row).collect_view()}</ul></Card> }.into_any()
    });
    let form = match obstacle {
        Some(why) => view! { <Notice>{t(why)}</Notice> }.into_any(),
        None => view! {
            <Form action=AddWebhook::PATH reset=true>{fields::of(None)}<Submit label=t(text::add())/></Form>
            {fresh()}
        }
        .into_any(),
    };
    view! { <div class="settings">{list}<Card title=t(text::new_webhook()) lead=t(text::lead())>{form}</Card></div> }
        .into_any()
}

fn fresh() -> AnyView {
    let shown = || {
        let (id, secret) = result::<AddWebhook>()?;
        Some(secret_notice(secret, view! { <p><a href=href(id)>{t(text::open_it())}</a></p> }.into_any()))
    };
    shown.into_any()
}

fn secret_notice(secret: String, more: AnyView) -> AnyView {
    view! { <Notice tone=Tone::Success><p>{t(text::copy_secret())}</p><CopyField text=secret/>{more}</Notice> }
        .into_any()
}

fn href(id: WebhookId) -> String {
    scoped(&format!("/app/webhooks/{id}"))
}

fn row(webhook: Webhook) -> AnyView {
    let events = fields::listed(&webhook.events);
    let (badge, name) = (badge(&webhook), bare(&webhook.url));
    let tag = webhook.tag.map(|tag| view! { <span class=format!("badge tag {}", hue(&tag))>{tag.clone()}</span> });
    view! {
        <li>
            <div class="stack tight">
                <a class="truncate" href=href(webhook.id)>{name}</a>
                <p class="row muted small"><span>{events}</span>{tag}</p>
            </div>
            {badge}
        </li>
    }
    .into_any()
}

fn badge(webhook: &Webhook) -> AnyView {
    let (label, tone) = match webhook.paused {
        Some(PauseReason::ByOwner) => (text::paused(), Tone::Neutral),
        Some(_) => (text::paused(), Tone::Danger),
        None if webhook.failing.is_some() => (text::failing(), Tone::Warning),
        None => (text::active(), Tone::Success),
    };
    view! { <Badge label=t(label) tone/> }.into_any()
}
