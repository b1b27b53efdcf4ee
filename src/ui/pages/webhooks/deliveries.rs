//! A webhook's deliveries. Each opens to show what was sent and what came back.

use duan_model::moderation::Listing;
use duan_model::text::webhooks as text;
use duan_model::webhook::{Delivery, DeliveryState};
use duan_model::{DeliveryId, WebhookId};

use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "resend-delivery")]
async fn resend_delivery(id: WebhookId, delivery: DeliveryId) -> Result<Delivery> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::webhooks::send_again(&app.webhooks, &scope, id, delivery).await
}

pub fn card(id: WebhookId, Listing { items, next }: Listing<Delivery>) -> AnyView {
    let list = if items.is_empty() {
        view! { <Empty icon=Glyph::Post title=t(text::no_deliveries())/> }.into_any()
    } else {
        view! { <ul class="deliveries">{items.into_iter().map(|delivery| row(id, delivery)).collect_view()}</ul> }
            .into_any()
    };
    view! { <Card title=t(text::deliveries()) class="flush">{list}<Pager next/></Card> }.into_any()
}

/// How a try that someone asked for went.
pub fn verdict(delivery: &Delivery) -> AnyView {
    let (tone, words) = match &delivery.failure {
        None => (Tone::Success, text::arrived(u32::from(delivery.status.unwrap_or_default()))),
        Some(why) => (Tone::Danger, text::not_arrived(why)),
    };
    view! { <Notice tone>{t(words)}</Notice> }.into_any()
}

fn row(webhook: WebhookId, delivery: Delivery) -> AnyView {
    let Delivery {
        id,
        message_id,
        kind,
        at,
        state,
        short_url,
        data,
        tries,
        tried_at,
        next_try_at,
        status,
        answer,
        failure,
    } = delivery;
    let (label, tone) = match state {
        DeliveryState::Waiting => (text::is_waiting(), if tries > 0 { Tone::Warning } else { Tone::Neutral }),
        DeliveryState::Delivered => (text::is_delivered(), Tone::Success),
        DeliveryState::Failed => (text::is_failed(), Tone::Danger),
    };
    let tried = tried_at.map(|at| text::tried(tries, date_time(at)));
    let story = [failure, tried, next_try_at.map(|at| text::next_try(date_time(at)))];
    let story = story.into_iter().flatten().map(t).collect::<Vec<_>>().join(" ");
    let parts =
        [("webhook-id".to_owned(), Some(message_id)), (t(text::data()), Some(data)), (t(text::answer()), answer)];
    let part = |(name, content): (String, Option<String>)| {
        content
            .filter(|content| !content.is_empty())
            .map(|content| view! { <dt>{name}</dt><dd><pre>{content}</pre></dd> })
    };
    let parts = parts.into_iter().filter_map(part).collect_view();
    let resent = move || result::<ResendDelivery>().filter(|resent| resent.id == id);
    let details = view! {
        <details>
            <summary>
                <Icon glyph=Glyph::ChevronRight/>
                <span class="truncate"><code>{kind}</code>" "<span class="muted">{short_url.as_deref().map(bare)}</span></span>
                <span class="muted number">{status}</span>
                <Badge label=t(label) tone/>
                <span class="muted" title=date_time(at)>{age(at)}</span>
            </summary>
            <div class="stack">
                {(!story.is_empty()).then(|| view! { <p class="anywhere">{story}</p> })}
                <dl>{parts}</dl>
                <Form action=ResendDelivery::PATH key=id.to_string()>
                    <Hidden name="id" value=webhook/><Hidden name="delivery" value=id/>
                    <Submit label=t(text::send_again()) class="small"/>
                </Form>
                {move || resent().as_ref().map(verdict)}
            </div>
        </details>
    };
    let details = if untrack(resent).is_some() { details.attr("open", "").into_any() } else { details.into_any() };
    view! { <li>{details}</li> }.into_any()
}
