//! What was changed in a link, by whom and when.

use duan_model::link::{Link, Revision, Revisions};
use duan_model::link_form::DEVICES;
use duan_model::text::{bounds, link_pages as text, workspaces};
use duan_model::{LinkId, RevisionId, WorkspaceId};
use serde_json::Value;

use super::options::field_name;
use crate::ui::kit::*;
use crate::ui::workspace::name_by_id;

#[server(prefix = "/app/fn", endpoint = "restore-destination")]
async fn restore_destination(id: LinkId, revision: RevisionId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let link = duan_core::links::restore_destination(&app.links, &scope, id, revision).await?;
    Ok(Done::saying(link.audience_of_url().once_saved().unwrap_or_else(text::destination_restored)))
}

#[component]
pub(super) fn History(link: Link, revisions: Revisions) -> impl IntoView {
    let editable = may_edit_link(&link).then_some(link.id);
    let Revisions { items: revisions, truncated } = revisions;
    let list = if revisions.is_empty() {
        view! { <p class="muted">{t(text::unchanged())}</p> }.into_any()
    } else {
        view! { <ol class="revisions">{revisions.into_iter().map(|revision| row(editable, revision)).collect_view()}</ol> }
            .into_any()
    };
    let cut = truncated.then(|| view! { <p class="muted small">{t(bounds::history_cut())}</p> });
    let lead = match link.created_by.filter(|maker| team().is_some() || me().is_some_and(|me| me.email != *maker)) {
        Some(maker) => workspaces::made_on_by(date_time(link.created_at), maker),
        None => text::made_on(date_time(link.created_at)),
    };
    view! { <Card title=t(text::history()) lead=t(lead)>{list}{cut}</Card> }
}

/// `editable` is the link's id, if the reader may change it.
fn row(editable: Option<LinkId>, Revision { id, at, by, field, old, new }: Revision) -> AnyView {
    let change = if field == "password" && old == new {
        t(text::password_changed()).into_any()
    } else {
        change(shown(&field, &old), shown(&field, &new))
    };
    let restore = editable.filter(|_| field == "url").map(|link_id| {
        view! {
            <Form action=RestoreDestination::PATH key=id.to_string() class="inline">
                <Hidden name="id" value=link_id/>
                <Hidden name="revision" value=id/>
                <Submit label=t(text::restore()) class="small"/>
            </Form>
        }
    });
    let who = format!("{} · {}", date_time(at), by.unwrap_or_else(|| t(text::deleted_account())));
    view! {
        <li>
            <strong>{field_name(&field)}</strong>
            <div><p>{change}</p><p class="muted small">{who}</p></div>
            {restore}
        </li>
    }
    .into_any()
}

pub(super) fn change(old: String, new: String) -> AnyView {
    view! {
        <del>{old}</del>
        <span aria-hidden="true">" → "</span><span class="visually-hidden">{t(text::became())}</span>
        <ins>{new}</ins>
    }
    .into_any()
}

pub(super) fn shown(field: &str, value: &Value) -> String {
    match value {
        Value::Null if field == "domain" => t(text::default_domain()),
        Value::Bool(on) => t(if *on { text::on() } else { text::off() }),
        Value::Number(id) if field == "workspace_id" => name_by_id(WorkspaceId(id.as_i64().unwrap_or_default())),
        Value::Number(number) => grouped(number),
        Value::String(time) if field.ends_with("_at") => time.parse().map_or_else(|_| time.clone(), date_time),
        Value::String(words) => words.clone(),
        Value::Array(items) if !items.is_empty() => {
            items.iter().map(|item| shown(field, item)).collect::<Vec<_>>().join(", ")
        }
        Value::Object(_) if field == "preview" => {
            let parts = ["title", "description", "image"].into_iter().filter_map(|part| value[part].as_str());
            parts.collect::<Vec<_>>().join(" · ")
        }
        // A rule or a target: its URL, and then its conditions or its weight.
        Value::Object(_) => {
            let when = &value["when"];
            let device = DEVICES.iter().find(|(name, _)| when["device"] == *name);
            let device = device.map(|&(_, device)| t(device_name(device)));
            let others =
                [&when["country"], &when["language"], &value["weight"]].into_iter().filter(|part| !part.is_null());
            let terms: Vec<_> = device.into_iter().chain(others.map(|part| shown(field, part))).collect();
            format!("{} ({})", shown(field, &value["url"]), terms.join(", "))
        }
        Value::Null | Value::Array(_) => t(text::none()),
    }
}
