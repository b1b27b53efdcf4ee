//! Renaming a team's workspace, opening it to everyone, and deleting it.

use duan_model::text::{layout, workspaces as text};
use duan_model::workspace::{Role, Workspace};

use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "rename-workspace")]
async fn rename_workspace(name: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let input = duan_model::workspace::WorkspaceInput { name: Some(name), everyone: None };
    duan_core::workspaces::change(&app.db, &scope, scope.workspace(), input).await?;
    Ok(Done::saying(text::renamed()))
}

#[server(prefix = "/app/fn", endpoint = "open-workspace")]
async fn open_workspace(everyone: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    scope.admin()?;
    let everyone = if everyone.is_empty() { None } else { Some(everyone.parse()?) };
    let input = duan_model::workspace::WorkspaceInput { name: None, everyone: Some(everyone) };
    duan_core::workspaces::change(&app.db, &scope, scope.workspace(), input).await?;
    Ok(Done::saying(duan_model::text::link_pages::saved()))
}

#[server(prefix = "/app/fn", endpoint = "delete-workspace")]
async fn delete_workspace() -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::workspaces::delete(&app.db, &scope, scope.workspace()).await?;
    Ok(Done::go_to(duan_model::account::HOME))
}

pub(super) fn access_card(everyone: Option<Role>) -> AnyView {
    let choice = move |(role, label): (Option<Role>, Text)| {
        view! { <Checkbox radio=true name="everyone" value=role.map_or("", Role::name) label=t(label) checked=role == everyone/> }
    };
    let choices = [
        (None, text::members_only()),
        (Some(Role::Viewer), text::everyone_views()),
        (Some(Role::Editor), text::everyone_edits()),
    ];
    view! {
        <Card title=t(text::access()) lead=t(text::access_lead())>
            <Form action=OpenWorkspace::PATH reset=true>
                <div class="stack tight" role="radiogroup" aria-label=t(text::access())>{choices.map(choice)}</div>
                <Submit label=t(layout::save()) class=""/>
            </Form>
        </Card>
    }
    .into_any()
}

pub(super) fn cards(workspace: &Workspace) -> AnyView {
    let (name, question) = (workspace.name.clone(), t(text::delete_question(&workspace.name)));
    view! {
        <Card title=t(text::workspace()) lead=t(text::id_for_tools(workspace.id.to_string()))>
            <Form action=RenameWorkspace::PATH reset=true>
                <Field name="name" label=t(text::name()) value=name autocomplete="off" required=true/>
                <Submit label=t(text::rename()) class=""/>
            </Form>
        </Card>
        <Card title=t(text::delete()) lead=t(text::delete_lead()) class="danger">
            <Form action=DeleteWorkspace::PATH><Confirm label=t(text::delete()) question/></Form>
        </Card>
    }
    .into_any()
}
