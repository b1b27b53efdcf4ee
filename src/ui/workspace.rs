//! The workspace that a page is in. It is the same for as long as a document lasts: going to another loads a new one.

use duan_model::link::Link;
use duan_model::page::{self, TEAM_CALLS};
use duan_model::text::workspaces as text;
use duan_model::workspace::{Role, Workspace};
use duan_model::{LinkId, WorkspaceId};
use leptos::prelude::*;

use super::context::{context, here, is_admin, me, t};

/// Makes every server function act in the document's workspace, and keeps the address from naming another.
pub(super) fn watch() {
    if let Some(team) = team() {
        leptos::server_fn::client::set_server_url(format!("{TEAM_CALLS}{team}").leak());
    }
    // Back can lead there, after a reload.
    Effect::new(|| {
        let address = here();
        if is_elsewhere(&address) {
            request_animation_frame(move || _ = window().location().assign(&address));
        }
    });
}

/// Whether `address` is that of a page in another workspace.
pub(super) fn is_elsewhere(address: &str) -> bool {
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    let personal = me().map(|me| WorkspaceId::personal(me.id));
    let named = page::named_workspace(path, query).filter(|named| Some(*named) != personal);
    personal.is_some() && page::is_workspace_page(path) && named != team()
}

/// None in the personal workspace.
pub fn team() -> Option<WorkspaceId> {
    context().team
}

/// The address of a page or a download, in this workspace.
pub fn scoped(address: &str) -> String {
    page::in_workspace(address, team())
}

/// The address of one of a link's pages: `rest` is empty, or such as `/edit`.
pub fn link_href(id: LinkId, rest: &str) -> String {
    scoped(&format!("/app/links/{id}{rest}"))
}

/// The reader's role here. Reactive.
pub fn role() -> Option<Role> {
    context().frame.with(|frame| frame.workspace.as_ref().map(|workspace| workspace.role))
}

/// Whether the reader may make and change links here. Reactive.
pub fn may_edit() -> bool {
    role() >= Some(Role::Editor)
}

/// Whether the reader is here only as an admin. Not reactive.
pub fn is_looking_in() -> bool {
    workspaces().iter().all(|workspace| workspace.team() != team())
}

/// The reader's workspaces, the personal one first. Not reactive.
pub fn workspaces() -> Vec<Workspace> {
    context().frame.with_untracked(|frame| frame.workspaces.clone())
}

pub fn workspace_by_id(id: WorkspaceId) -> Option<Workspace> {
    let current = context().frame.with_untracked(|frame| frame.workspace.clone());
    workspaces().into_iter().chain(current).find(|workspace| workspace.id == id)
}

/// A link's own workspace counts, which is another after a move. Not reactive.
pub fn may_edit_link(link: &Link) -> bool {
    is_admin() || workspace_by_id(link.workspace_id).is_some_and(|workspace| workspace.role >= Role::Editor)
}

/// A team's id follows its name where another of the reader's workspaces has that name too.
pub fn workspace_name(workspace: &Workspace) -> String {
    let plain = |workspace: &Workspace| if workspace.personal { t(text::personal()) } else { workspace.name.clone() };
    let name = plain(workspace);
    let is_twin = |other: &Workspace| other.id != workspace.id && plain(other) == name;
    let has_twin = context().frame.with_untracked(|frame| frame.workspaces.iter().any(is_twin));
    if has_twin && !workspace.personal { format!("{name} #{}", workspace.id) } else { name }
}

/// What to call a workspace that the reader may not be in.
pub fn name_by_id(id: WorkspaceId) -> String {
    workspace_by_id(id).map_or_else(|| t(text::another_workspace()), |workspace| workspace_name(&workspace))
}
