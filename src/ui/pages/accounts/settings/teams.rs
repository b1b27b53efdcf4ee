//! The Workspaces tab: making one, and the list of those that the account is in.

use duan_model::account::HOME;
use duan_model::page::in_workspace;
use duan_model::text::workspaces as text;
use duan_model::workspace::Workspace;

use crate::ui::kit::*;
use crate::ui::switcher::emblem;
use crate::ui::workspace::workspace_name;

#[server(prefix = "/app/fn", endpoint = "create-workspace")]
async fn create_workspace(name: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let input = duan_model::workspace::WorkspaceInput { name: Some(name), everyone: None };
    let made = duan_core::workspaces::create(&app.db, &scope, input).await?;
    Ok(Done::go_to(in_workspace("/app/members", made.team())))
}

pub(super) fn cards(all: &[Workspace]) -> AnyView {
    let rows = all.iter().map(row).collect_view();
    view! {
        <Card title=t(text::new_workspace()) lead=t(text::new_lead())>
            <Form action=CreateWorkspace::PATH reset=true>
                <Field name="name" label=t(text::name()) placeholder=t(text::name_example()) autocomplete="off" required=true/>
                <Submit label=t(text::create())/>
            </Form>
        </Card>
        <Card title=t(text::yours())><ul class="people">{rows}</ul></Card>
    }
    .into_any()
}

fn row(workspace: &Workspace) -> AnyView {
    let standing = t(if workspace.personal { text::only_you() } else { workspace.role.label() });
    let open = workspace.everyone.map(|_| format!(" · {}", t(text::open_to_all())));
    let members = workspace.team().map(|team| {
        view! { <a class="button small" href=in_workspace("/app/members", Some(team)) rel="external">{t(text::members())}</a> }
    });
    view! {
        <li>
            {emblem(workspace)}
            <div>
                <p><a class="link-name" href=in_workspace(HOME, workspace.team()) rel="external">{workspace_name(workspace)}</a></p>
                <p class="hint">{standing}{open}</p>
            </div>
            {members}
        </li>
    }
    .into_any()
}
