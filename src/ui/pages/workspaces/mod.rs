//! A team's own page: its members, its invitations and its settings.

mod invitations;
mod members;
mod settings;

use duan_model::account::WORKSPACE_SETTINGS;
use duan_model::text::workspaces as text;
use duan_model::workspace::{Member, Role, TeamInvitation, Workspace};
use serde::{Deserialize, Serialize};

use crate::ui::context::is_admin;
use crate::ui::kit::*;

#[derive(Serialize, Deserialize)]
pub struct ShownTeam {
    workspace: Workspace,
    members: Vec<Member>,
    /// Empty for all but owners.
    invitations: Vec<TeamInvitation>,
    reaches_newcomers: bool,
}

#[server(prefix = "/app/fn", endpoint = "read-workspace")]
async fn read_workspace() -> Result<ShownTeam> {
    use duan_core::workspaces;
    let (app, scope) = crate::http::call::signed_in().await?;
    let workspace = scope.current().clone();
    let members = workspaces::members(&app.db, &scope, workspace.id).await?;
    let invitations = match workspace.role {
        Role::Owner => workspaces::invitations(&app.db, &scope, workspace.id).await?,
        _ => Vec::new(),
    };
    Ok(ShownTeam {
        workspace,
        members,
        invitations,
        reaches_newcomers: workspaces::reaches_newcomers(&app.config, &scope),
    })
}

#[component]
pub fn MembersPage() -> impl IntoView {
    let shown = load(read_workspace);
    view! { {shown.on_failure(invitations::fresh)} {shown.view(page)} }
}

fn page(ShownTeam { workspace, members, invitations, reaches_newcomers }: ShownTeam) -> AnyView {
    if workspace.personal {
        return view! {
            <Page title=t(text::members())>
                <Card>
                    <Empty icon=Glyph::Users title=t(text::only_you()) text=t(text::only_you_lead())>
                        <a class="button primary" href=WORKSPACE_SETTINGS>{t(text::new_workspace())}</a>
                    </Empty>
                </Card>
            </Page>
        }
        .into_any();
    }
    let is_owner = workspace.role == Role::Owner;
    let is_admin = is_admin();
    let has_owner = members.iter().any(Member::is_active_owner);
    let lead = t(text::members_lead(&workspace.name));
    view! {
        <Page title=t(text::members()) lead>
            <div class="settings">
                {(is_admin && !has_owner).then(members::appoint_card)}
                {is_owner.then(|| invitations::cards(invitations, reaches_newcomers))}
                {members::card(&workspace, members)}
                {is_admin.then(|| settings::access_card(workspace.everyone))}
                {is_owner.then(|| settings::cards(&workspace))}
            </div>
        </Page>
    }
    .into_any()
}
