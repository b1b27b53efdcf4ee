//! A link's options as fields, for the form that makes a link and the one that edits it. `LinkForm` reads them.

use duan_model::link::Link;
use duan_model::link_form::as_twin;
use duan_model::text::{link_pages as text, workspaces};
use duan_model::{DomainId, tag_list, utm};

use super::routing::Routing;
use crate::ui::context::context;
use crate::ui::kit::*;

/// Everything but the destination, the alias and the expiry. A new link may start with a `title`.
#[component]
pub fn LinkOptions(#[prop(optional)] link: Option<Link>, #[prop(optional)] title: String) -> impl IntoView {
    let link = link.as_ref();
    let title = match link {
        Some(link) => setting("title", text::title(), link.title.clone(), "text", None),
        None => view! { <Field name="title" label=t(text::title()) value=title/> }.into_any(),
    };
    let tags =
        setting("tags", text::tags(), link.map(|link| tag_list::written(&link.tags)), "text", Some(text::tags_hint()));
    let domain = domain(link);
    let (rules, split) = link.map(|link| (link.rules.clone(), link.split.clone())).unwrap_or_default();
    let forwards = link.is_some_and(|link| link.forward_query);
    let routes = forwards || !rules.is_empty() || !split.is_empty();
    let (access, campaign) = (access(link), campaign(link));
    let twins = [was("rules", &as_twin(&rules)), was("split", &as_twin(&split))];
    view! {
        <div class="columns">{title}{tags}{domain}</div>
        <div class="options">
            {access}
            <Fold summary=t(text::routing()) open=routes>
                <Routing rules split/>
                {twins}
                {switch("forward_query", text::forward_query(), forwards, text::forward_query_hint())}
            </Fold>
            {campaign}
        </div>
    }
}

/// A field, and the hidden twin that tells whether it was changed.
pub(super) fn setting(
    name: &'static str,
    label: Text,
    value: Option<String>,
    kind: &'static str,
    hint: Option<Text>,
) -> AnyView {
    // An input drops line breaks, which would count as a change.
    let value = value.unwrap_or_default().replace(['\n', '\r'], " ");
    let label = t(label);
    let was = was(name, &value);
    let field = match hint {
        Some(hint) => view! { <Field name label value kind hint=t(hint)/> }.into_any(),
        None => view! { <Field name label value kind/> }.into_any(),
    };
    (field, was).into_any()
}

pub(super) fn switch(name: &'static str, label: Text, checked: bool, hint: Text) -> AnyView {
    let was = was(name, if checked { "true" } else { "" });
    (view! { <Checkbox name label=t(label) checked hint=t(hint)/> }, was).into_any()
}

pub(super) fn zone_hint() -> Option<Text> {
    me().map(|me| text::in_zone(me.time_zone))
}

/// Shown unless the default domain is the only one. That is sent as nothing.
fn domain(link: Option<&Link>) -> Option<AnyView> {
    let open = context().frame.with_untracked(|frame| frame.domains.clone());
    let option =
        |(id, host): (DomainId, String)| (if id == DomainId::DEFAULT { String::new() } else { host.clone() }, host);
    let mut options: Vec<_> = open.into_iter().map(option).collect();
    let chosen = link.and_then(|link| link.domain.clone()).unwrap_or_default();
    // A link can stay on a domain that has since been kept to other workspaces.
    if link.is_some() && options.iter().all(|(value, _)| *value != chosen) {
        options.push((
            chosen.clone(),
            link.and_then(|link| link.domain.clone()).unwrap_or_else(|| t(text::default_domain())),
        ));
    }
    if options.iter().all(|(value, _)| value.is_empty()) {
        return None;
    }
    let was = was("domain", &chosen);
    Some((view! { <Select name="domain" label=t(text::domain()) options value=chosen/> }, was).into_any())
}

fn access(link: Option<&Link>) -> AnyView {
    let locked = link.is_some_and(|link| link.has_password);
    let start = link.and_then(|link| link.starts_at).map(input_date_time);
    let limit = link.and_then(|link| link.max_clicks).map(|most| most.to_string());
    let fallback = link.and_then(|link| link.fallback_url.clone());
    let open = locked || start.is_some() || limit.is_some() || fallback.is_some();
    let hint = t(if locked { text::password_kept() } else { text::password_hint() });
    view! {
        <Fold summary=t(text::access()) open>
            <div class="columns option-pairs">
                {setting("starts_at", text::starts(), start, "datetime-local", zone_hint())}
                <div class="stack tight">
                    <Field name="password" kind="password" label=t(text::password()) autocomplete="new-password" hint/>
                    {locked.then(|| view! { <Checkbox name="unlock" label=t(text::remove_password())/> })}
                </div>
                {setting("max_clicks", text::click_limit(), limit, "number", Some(text::click_limit_hint()))}
                {setting("fallback_url", text::fallback(), fallback, "text", Some(text::fallback_hint()))}
            </div>
        </Fold>
    }
    .into_any()
}

/// A field shows a value if that is what every visitor gets.
fn campaign(link: Option<&Link>) -> AnyView {
    let labels = [text::utm_source(), text::utm_medium(), text::utm_campaign(), text::utm_term(), text::utm_content()];
    let mut fields = Vec::new();
    let mut open = false;
    for (name, label) in utm::PARAMETERS.into_iter().zip(labels) {
        let mut values = utm::values(link.into_iter().flat_map(Link::destinations), name);
        open |= values.iter().any(|value| !value.is_empty());
        fields.push(if values.len() > 1 {
            let named = values.into_iter().map(|value| if value.is_empty() { t(text::none()) } else { value });
            setting(name, label, None, "text", Some(text::utm_differs(named.collect::<Vec<_>>().join(", "))))
        } else {
            setting(name, label, values.pop(), "text", None)
        });
    }
    view! {
        <Fold summary=t(text::campaign()) open>
            <p class="hint">{t(text::campaign_hint())}</p>
            <div class="columns campaign">{fields}</div>
        </Fold>
    }
    .into_any()
}

/// What the history calls a field.
pub(super) fn field_name(field: &str) -> String {
    t(match field {
        "url" => text::destination(),
        "code" => text::alias(),
        "domain" => text::domain(),
        "expires_at" => text::expires(),
        "title" => text::title(),
        "tags" => text::tags(),
        "disabled" => text::disabled(),
        "starts_at" => text::starts(),
        "max_clicks" => text::click_limit(),
        "password" => text::password(),
        "fallback_url" => text::fallback(),
        "forward_query" => text::forward_query(),
        "rules" => text::rules(),
        "split" => text::split(),
        "clicks" => duan_model::text::stats::statistics_reset(),
        "owner" => text::owner(),
        "workspace_id" => workspaces::workspace(),
        // One that a newer duan has changed.
        other => return other.to_owned(),
    })
}
