//! The fields of a webhook's form.

use duan_model::text::webhooks as text;
use duan_model::webhook::{BodyFormat, EventKind, Webhook};

use crate::ui::kit::*;

/// What the twin of the checkboxes holds.
pub fn listed(events: &[EventKind]) -> String {
    events.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ")
}

pub fn of(webhook: Option<&Webhook>) -> AnyView {
    let url = webhook.map(|webhook| webhook.url.clone()).unwrap_or_default();
    let tag = webhook.and_then(|webhook| webhook.tag.clone()).unwrap_or_default();
    let format = webhook.map(|webhook| webhook.format).unwrap_or_default().name();
    let chosen = webhook.map_or(&[][..], |webhook| &webhook.events);
    let twins = [("url", &*url), ("tag", &tag), ("format", format), ("events", &listed(chosen))];
    let twins = webhook.map(|_| twins.map(|(name, value)| was(name, value)));
    let event = |kind: EventKind| {
        view! { <Checkbox name="events[]" value=kind.name() label=t(kind.label()) hint=kind.name() checked=chosen.contains(&kind)/> }.into_any()
    };
    let events = EventKind::ALL.map(event);
    let formats = [(BodyFormat::Standard, text::standard()), (BodyFormat::Slack, text::slack())];
    let options = formats.map(|(format, label)| (format.name().to_owned(), t(label))).to_vec();
    view! {
        {twins}
        <Field name="url" label=t(text::url()) value=url inputmode="url" placeholder="https://" autocomplete="off" required=true/>
        <fieldset class="stack tight">
            <legend>{t(text::events())}</legend>
            <div class="columns events">{events}</div>
            <p class="hint">{t(text::many_for_each())}</p>
            <FieldError name="events"/>
        </fieldset>
        <div class="columns">
            <Field name="tag" label=t(text::tag()) value=tag placeholder=t(text::any_link()) autocomplete="off"/>
            <Select name="format" label=t(text::format()) options value=format/>
        </div>
    }
    .into_any()
}
