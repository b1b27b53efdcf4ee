//! The API tab: making and revoking keys, and what to paste into other tools.

use duan_model::account::KeyInfo;
use duan_model::text::accounts::settings as text;
use duan_model::text::{automation, workspaces};
use duan_model::{KeyId, WorkspaceId};
use serde_json::json;

use crate::ui::context::base_url;
use crate::ui::kit::*;
use crate::ui::pages::import::ToolsCard;
use crate::ui::workspace::{self, name_by_id, workspace_name};

#[server(prefix = "/app/fn", endpoint = "create-key")]
async fn create_key(
    name: String,
    #[server(default)] read_only: bool,
    workspace_id: Option<WorkspaceId>,
) -> Result<String> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::accounts::create_key(&app.db, &scope, &name, read_only, workspace_id).await
}

#[server(prefix = "/app/fn", endpoint = "revoke-key")]
async fn revoke_key(id: KeyId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::accounts::revoke_key(&app.db, &scope, id).await?;
    Ok(Done::saying(text::key_revoked()))
}

/// The key that was just made. It is not stored, so this is the one time that it can be shown.
pub(super) fn fresh() -> AnyView {
    let shown = || {
        let key = result::<CreateKey>()?;
        Some(view! { <Notice tone=Tone::Success><p>{t(text::copy_key_now())}</p><CopyField text=key/></Notice> })
    };
    shown.into_any()
}

pub(super) fn cards(keys: Vec<KeyInfo>) -> AnyView {
    view! {
        <Card title=t(text::new_key()) lead=t(text::new_key_lead())>
            <Form action=CreateKey::PATH reset=true>
                <Field name="name" label=t(text::key_name()) placeholder=t(text::key_name_example()) autocomplete="off" required=true/>
                {reach()}
                <Checkbox name="read_only" label=t(text::read_only()) hint=t(text::read_only_hint())/>
                <div class="row">
                    <Submit label=t(text::create_key())/>
                    <a class="button quiet" href="/api/docs/" rel="external">{t(text::api_reference())}</a>
                </div>
            </Form>
            {fresh()}
        </Card>
        <Card title=t(text::your_keys())>{list(keys)}</Card>
        {assistants()}
        <ToolsCard/>
    }
    .into_any()
}

fn assistants() -> AnyView {
    let snippet = || {
        let key = result::<CreateKey>();
        let how = if key.is_some() { automation::paste_with_new_key() } else { automation::paste_with_your_key() };
        let headers = json!({"Authorization": format!("Bearer {}", key.as_deref().unwrap_or("YOUR_KEY"))});
        let server = json!({"type": "http", "url": base_url() + "/api/mcp", "headers": headers});
        let settings = format!("{:#}", json!({"mcpServers": {"duan": server}}));
        view! {
            <div class="stack tight">
                <p class="muted small">{t(how)}</p><pre>{settings.clone()}</pre><CopyButton text=settings class="small"/>
            </div>
        }
    };
    view! { <Card title=t(automation::assistants()) lead=t(automation::assistants_lead()) id="mcp">{snippet}</Card> }
        .into_any()
}

/// Shown only to someone who is in a team.
fn reach() -> Option<AnyView> {
    let all = workspace::workspaces();
    let mut options = vec![(String::new(), t(workspaces::key_reaches_all()))];
    options.extend(all.iter().map(|one| (one.id.to_string(), t(workspaces::key_reaches_only(workspace_name(one))))));
    let value = team().map(|team| team.to_string()).unwrap_or_default();
    let (label, hint) = (t(workspaces::key_reaches()), t(workspaces::key_hint()));
    (all.len() > 1).then(|| view! { <Select name="workspace_id" label options value hint/> }.into_any())
}

fn list(keys: Vec<KeyInfo>) -> AnyView {
    if keys.is_empty() {
        return view! { <p class="muted">{t(text::no_keys())}</p> }.into_any();
    }
    let row = |KeyInfo { id, name, read_only, workspace_id, created_at, last_used_at }| {
        let used = last_used_at.map_or_else(text::never_used, |at| text::last_used(date_time(at)));
        let question = t(text::revoke_question(&name));
        view! {
            <li>
                <div>
                    <p class="row">
                        <strong>{name}</strong>
                        {workspace_id.map(|id| view! { <Badge label=name_by_id(id)/> })}
                        {read_only.then(|| view! { <Badge label=t(text::read_only())/> })}
                    </p>
                    <p class="hint">{format!("{} · {}", t(text::made_on(date(created_at))), t(used))}</p>
                </div>
                <Form action=RevokeKey::PATH key=id.to_string() class="inline">
                    <Hidden name="id" value=id/>
                    <Confirm label=t(text::revoke()) question class="small"/>
                </Form>
            </li>
        }
    };
    view! { <ul class="keys">{keys.into_iter().map(row).collect_view()}</ul> }.into_any()
}
