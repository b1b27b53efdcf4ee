//! One webhook: how it stands, its deliveries, and its settings.

use chrono::Utc;
use duan_model::WebhookId;
use duan_model::moderation::Listing;
use duan_model::text::{layout, webhooks as text};
use duan_model::webhook::{BodyFormat, DAYS_WAITING, Delivery, EventKind, MOST_WAITING, OVERLAP_HOURS, Webhook};

use super::{badge, deliveries, fields, secret_notice};
use crate::ui::kit::*;

/// Also says whether its tag is one that no link has.
#[server(prefix = "/app/fn", endpoint = "webhook")]
async fn read_webhook(id: WebhookId, cursor: Option<String>) -> Result<(Webhook, Listing<Delivery>, bool)> {
    use duan_core::webhooks;
    let (app, scope) = crate::http::call::signed_in().await?;
    let search = duan_model::moderation::Search { q: None, limit: Some(15), cursor };
    let webhook = webhooks::get(&app.webhooks, &scope, id).await?;
    let is_tag_unused = match &webhook.tag {
        Some(tag) => {
            duan_core::links::links_with_tag(&app.db, &scope.in_workspace(webhook.workspace_id)?, tag).await? == 0
        }
        None => false,
    };
    Ok((webhook, webhooks::deliveries(&app.webhooks, &scope, id, &search).await?, is_tag_unused))
}

#[server(prefix = "/app/fn", endpoint = "save-webhook")]
async fn save_webhook(
    id: WebhookId,
    #[server(default)] url: String,
    #[server(default)] events: Vec<EventKind>,
    #[server(default)] tag: String,
    format: Option<BodyFormat>,
    #[server(flatten)] twins: Twins,
) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let input = duan_model::webhook::WebhookInput {
        url: twins.changed("url", url),
        events: twins.changed("events", fields::listed(&events)).map(|_| events),
        tag: twins.changed("tag", tag).map(Some),
        format: format.filter(|format| twins.changed("format", format.name().to_owned()).is_some()),
        paused: None,
    };
    duan_core::webhooks::update(&app.webhooks, &scope, id, input).await?;
    Ok(Done::saying(duan_model::text::link_pages::saved()))
}

#[server(prefix = "/app/fn", endpoint = "pause-webhook")]
async fn pause_webhook(id: WebhookId, paused: bool) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let input = duan_model::webhook::WebhookInput { paused: Some(paused), ..Default::default() };
    duan_core::webhooks::update(&app.webhooks, &scope, id, input).await?;
    Ok(Done::saying(if paused { text::now_paused() } else { text::resumed() }))
}

#[server(prefix = "/app/fn", endpoint = "test-webhook")]
async fn test_webhook(id: WebhookId) -> Result<Delivery> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::webhooks::send_test(&app.webhooks, &scope, id).await
}

#[server(prefix = "/app/fn", endpoint = "change-webhook-secret")]
async fn change_webhook_secret(id: WebhookId) -> Result<(WebhookId, String)> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let (_, secret) = duan_core::webhooks::change_secret(&app.webhooks, &scope, id).await?;
    Ok((id, secret))
}

#[server(prefix = "/app/fn", endpoint = "delete-webhook")]
async fn delete_webhook(id: WebhookId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::webhooks::delete(&app.webhooks, &scope, id).await?;
    Ok(Done::saying(text::deleted()).then_go_to(duan_model::page::in_workspace("/app/webhooks", scope.team())))
}

#[component]
pub fn WebhookPage() -> impl IntoView {
    let id = path_id();
    let shown = load(move || read_webhook(id.get(), query("cursor")));
    let is_about_to_go = |(_, page, _): &(_, Listing<Delivery>, _)| {
        page.items.iter().filter_map(|delivery| delivery.next_try_at).any(|at| (at - Utc::now()).num_seconds() < 10)
    };
    shown.poll_while(is_about_to_go, || false);
    let page = shown.view(|(webhook, page, is_tag_unused)| {
        (heading(&webhook), standing(&webhook, is_tag_unused), deliveries::card(webhook.id, page), settings(&webhook))
    });
    view! { <div class="page">{shown.on_failure(fresh_secret)}{page}</div> }
}

fn heading(webhook: &Webhook) -> AnyView {
    let (id, is_paused, badge) = (webhook.id, webhook.paused.is_some(), badge(webhook));
    let (url, host) = (webhook.url.clone(), host_of(&webhook.url).rsplit('@').next().unwrap_or_default().to_owned());
    let tested = || result::<TestWebhook>().map(|delivery| deliveries::verdict(&delivery));
    view! {
        <header class="link-header">
            <TabTitle title=host.clone()/>
            <a class="back" href=scoped("/app/webhooks")><Icon glyph=Glyph::ArrowLeft/>{t(text::webhooks())}</a>
            <div class="heading">
                <div><div class="row"><h1>{host}</h1>{badge}</div><p class="muted truncate">{url}</p></div>
                <div class="row">
                    <Form action=PauseWebhook::PATH key=is_paused.to_string() class="inline">
                        <Hidden name="id" value=id/>
                        <Hidden name="paused" value=!is_paused/>
                        <Submit label=t(if is_paused { text::resume() } else { text::pause() }) class=""/>
                    </Form>
                    <Form action=TestWebhook::PATH class="inline">
                        <Hidden name="id" value=id/><Submit label=t(text::send_test())/>
                    </Form>
                </div>
            </div>
            {tested}
        </header>
    }
    .into_any()
}

fn standing(webhook: &Webhook, is_tag_unused: bool) -> Option<AnyView> {
    let is_held_up = webhook.paused.is_some() || webhook.failing.is_some();
    // The answer to a test says the same.
    let is_told = untrack(result::<TestWebhook>).zip(webhook.failing.as_ref());
    let is_told = is_told.is_some_and(|(test, (since, _))| *since >= test.at);
    let lines = [
        webhook.paused.map(|reason| reason.explanation()),
        webhook.failing.as_ref().filter(|_| !is_told).map(|(since, why)| text::failing_since(date_time(*since), why)),
        (is_held_up && webhook.waiting > 0).then(|| text::waiting(webhook.waiting)),
        (webhook.dropped > 0).then(|| text::dropped(webhook.dropped, DAYS_WAITING, MOST_WAITING)),
        webhook.tag.as_ref().filter(|_| is_tag_unused).map(text::tag_unused),
    ];
    let lines: Vec<_> = lines.into_iter().flatten().map(|line| view! { <p class="anywhere">{t(line)}</p> }).collect();
    let tone = if webhook.failing.is_some() { Tone::Warning } else { Tone::Neutral };
    (!lines.is_empty()).then(|| view! { <Notice tone>{lines}</Notice> }.into_any())
}

fn fresh_secret() -> AnyView {
    let id = path_id();
    let shown = move || {
        let (_, secret) = result::<ChangeWebhookSecret>().filter(|(changed, _)| *changed == id.get())?;
        Some(secret_notice(secret, ().into_any()))
    };
    shown.into_any()
}

fn settings(webhook: &Webhook) -> AnyView {
    let (id, webhook) = (webhook.id, webhook.clone());
    let overlap =
        webhook.old_secret_until.map(|end| view! { <p class="muted">{t(text::old_secret_until(date_time(end)))}</p> });
    view! {
        <div class="settings">
            <Card title=t(layout::settings())>
                <Form action=SaveWebhook::PATH reset=true>
                    <Hidden name="id" value=id/>{fields::of(Some(&webhook))}<Submit label=t(layout::save()) class=""/>
                </Form>
            </Card>
            <Card title=t(text::secret()) lead=t(text::secret_lead(OVERLAP_HOURS))>
                <Form action=ChangeWebhookSecret::PATH>
                    <Hidden name="id" value=id/>
                    {overlap}
                    <Confirm label=t(text::change_secret()) question=t(text::change_question()) class=""/>
                </Form>
                {fresh_secret()}
            </Card>
            <Card title=t(text::delete()) class="danger">
                <Form action=DeleteWebhook::PATH>
                    <Hidden name="id" value=id/>
                    <Confirm label=t(layout::delete()) question=t(text::delete_question())/>
                </Form>
            </Card>
        </div>
    }
    .into_any()
}
