//! A link's options as fields, for the form that makes a link and the one that edits it. `LinkForm` reads them.

use duan_model::link::{Link, REDIRECTS, USUAL_REDIRECT};
use duan_model::link_form::as_twin;
use duan_model::link_list::InUse;
use duan_model::text::{link_pages as text, workspaces};
use duan_model::{DomainId, utm};

use super::card::CardFields;
use super::routing::Routing;
use crate::ui::context::context;
use crate::ui::kit::*;

/// What few links have, each kind in a fold.
pub fn rare_options(link: Option<&Link>, in_use: Data<InUse>) -> AnyView {
    let (rules, split) = link.map(|link| (link.rules.clone(), link.split.clone())).unwrap_or_default();
    let routes = !rules.is_empty() || !split.is_empty();
    let twins = [was("rules", &as_twin(&rules)), was("split", &as_twin(&split))];
    let card = link.and_then(|link| link.preview.clone());
    let host = link.map(|link| host_of(&link.url)).unwrap_or_default();
    view! {
        {access(link)}
        <Fold summary=t(text::routing()) open=routes><Routing rules split/>{twins}</Fold>
        {forwarding(link)}
        <CardFields card host in_use/>
        {notes(link)}
    }
    .into_any()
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
    (view! { <Field name label value kind nostrip:hint=hint.map(t)/> }, was).into_any()
}

pub(super) fn switch(name: &'static str, label: Text, checked: bool, hint: Text) -> AnyView {
    let was = was(name, if checked { "true" } else { "" });
    (view! { <Checkbox name label=t(label) checked hint=t(hint)/> }, was).into_any()
}

pub(super) fn zone_hint() -> Option<Text> {
    me().map(|me| text::in_zone(me.time_zone))
}

/// What stands before the alias: the host, or the choice of one. The default domain is sent as nothing. `wanted` is for
/// a new link.
pub fn domain(link: Option<&Link>, wanted: String) -> AnyView {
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
    if let [(value, host)] = &options[..]
        && value.is_empty()
    {
        return view! { <span class="host"><span class="truncate">{host.clone()}</span></span> }.into_any();
    }
    let was = was("domain", &chosen);
    let value = if link.is_some() { chosen } else { wanted };
    (view! { <Select name="domain" label=t(text::domain()) options value hide_label=true/> }, was).into_any()
}

fn access(link: Option<&Link>) -> AnyView {
    let locked = link.is_some_and(|link| link.has_password);
    let start = link.and_then(|link| link.starts_at).map(input_date_time);
    let limit = link.and_then(|link| link.max_clicks).map(|most| most.to_string());
    let fallback = link.and_then(|link| link.fallback_url.clone());
    let for_members = link.is_some_and(|link| link.members_only);
    let open = locked || for_members || start.is_some() || limit.is_some() || fallback.is_some();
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
            {switch("members_only", text::members_only(), for_members, text::members_only_hint())}
        </Fold>
    }
    .into_any()
}

fn forwarding(link: Option<&Link>) -> AnyView {
    let (path, query) = link.map(|link| (link.forward_path, link.forward_query)).unwrap_or_default();
    // The usual one is sent as nothing.
    let sent = |status: u16| if status == USUAL_REDIRECT { String::new() } else { status.to_string() };
    let option = move |status: u16| {
        let name = if matches!(status, 301 | 308) { text::permanent } else { text::temporary };
        (sent(status), t(name(status.to_string())))
    };
    let status = link.map(|link| sent(link.redirect_status)).unwrap_or_default();
    view! {
        <Fold summary=t(text::forwarding()) open=path || query || !status.is_empty()>
            {switch("forward_path", text::forward_path(), path, text::forward_path_hint())}
            {switch("forward_query", text::forward_query(), query, text::forward_query_hint())}
            {was("redirect_status", &status)}
            <Select
                name="redirect_status" label=t(text::redirect_status()) hint=t(text::redirect_status_hint())
                options=REDIRECTS.map(option).to_vec() value=status
            />
        </Fold>
    }
    .into_any()
}

fn notes(link: Option<&Link>) -> AnyView {
    let (notes, external_id) = link.map(|link| (link.notes.clone(), link.external_id.clone())).unwrap_or_default();
    let open = notes.is_some() || external_id.is_some();
    let value = notes.unwrap_or_default();
    view! {
        <Fold summary=t(text::notes_and_id()) open>
            {was("notes", &value)}
            <TextArea name="notes" label=t(text::notes()) hint=t(text::notes_hint()) value rows=3/>
            {setting("external_id", text::external_id(), external_id, "text", Some(text::external_id_hint()))}
        </Fold>
    }
    .into_any()
}

/// The five UTM fields, with `values` in them.
pub fn campaign_fields(values: [String; 5], hints: [Option<Text>; 5]) -> AnyView {
    let labels = [text::utm_source(), text::utm_medium(), text::utm_campaign(), text::utm_term(), text::utm_content()];
    let field = |(((name, label), value), hint): (((&'static str, Text), String), Option<Text>)| {
        view! { <Field name label=t(label) value nostrip:hint=hint.map(t) list=name autocomplete="off"/> }
    };
    let fields = utm::PARAMETERS.into_iter().zip(labels).zip(values).zip(hints).map(field).collect_view();
    view! { <p class="hint">{t(text::campaign_hint())}</p><div class="columns campaign">{fields}</div> }.into_any()
}

/// A field shows a value if that is what every visitor gets.
pub(super) fn campaign(link: &Link) -> AnyView {
    let found = utm::PARAMETERS.map(|name| utm::values(link.destinations(), name));
    let open = found.iter().flatten().any(|value| !value.is_empty());
    let shared = found.each_ref().map(|values| match &values[..] {
        [only] => only.replace(['\n', '\r'], " "),
        _ => String::new(),
    });
    let hints = found.map(|values| {
        let named: Vec<_> =
            values.into_iter().map(|value| if value.is_empty() { t(text::none()) } else { value }).collect();
        (named.len() > 1).then(|| text::utm_differs(named.join(", ")))
    });
    let twins: Vec<_> = utm::PARAMETERS.iter().zip(&shared).map(|(name, value)| was(name, value)).collect();
    view! { <Fold summary=t(text::campaign()) open>{campaign_fields(shared, hints)}{twins}</Fold> }.into_any()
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
        "forward_path" => text::forward_path(),
        "members_only" => text::members_only(),
        "redirect_status" => text::redirect_status(),
        "preview" => text::card(),
        "notes" => text::notes(),
        "external_id" => text::external_id(),
        "rules" => text::rules(),
        "split" => text::split(),
        "clicks" => duan_model::text::stats::statistics_reset(),
        "owner" => text::owner(),
        "workspace_id" => workspaces::workspace(),
        // One that a newer duan has changed.
        other => return other.to_owned(),
    })
}
