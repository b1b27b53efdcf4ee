//! Moving a link, or a selection, to another workspace.

use duan_model::link::Link;
use duan_model::text::workspaces as text;
use duan_model::workspace::Role;
use duan_model::{LinkId, WorkspaceId};

use crate::ui::kit::*;
use crate::ui::workspace::{workspace_by_id, workspace_name, workspaces};

/// With `follow`, it leads on to the first link's page in its new workspace. Otherwise the Undo leads back to the page's
/// workspace, where the links were.
#[server(prefix = "/app/fn", endpoint = "move-links")]
pub async fn move_links(
    #[server(default)] ids: Vec<LinkId>,
    #[server(default)] to: String,
    #[server(default)] follow: bool,
) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let to = to.parse().map_err(|_| Error::invalid("to", text::choose_workspace()))?;
    let moved = duan_core::links::move_links(&app.links, &scope, &ids, to).await?;
    let there = scope.in_workspace(to)?.current().clone();
    if let Some(id) = ids.first().filter(|_| follow) {
        return Ok(Done::go_to(duan_model::page::in_workspace(&format!("/app/links/{id}/edit"), there.team())));
    }
    let count = moved.ids.len();
    let done = Done::saying(if there.personal {
        text::moved(count, text::personal())
    } else {
        text::moved(count, &there.name)
    });
    if count == 0 || !moved.can_return || to == scope.workspace() {
        return Ok(done);
    }
    let ids = moved.ids.iter().map(|id| ("ids[]", id.to_string()));
    Ok(done.with_undo(MoveLinks::PATH, ids.chain([("to", scope.workspace().to_string())])))
}

/// The id and the name of each workspace to which the reader can move links from this one.
pub fn destinations(from: WorkspaceId) -> Vec<(String, String)> {
    let is_owner = workspace_by_id(from).is_some_and(|from| from.role == Role::Owner);
    let others = workspaces().into_iter().filter(|other| is_owner && other.id != from && other.role >= Role::Editor);
    others.map(|other| (other.id.to_string(), workspace_name(&other))).collect()
}

/// The field `to`, and the button that sends it.
#[component]
pub fn MoveTo(destinations: Vec<(String, String)>, #[prop(optional)] class: &'static str) -> impl IntoView {
    let options = std::iter::once((String::new(), t(text::move_to()))).chain(destinations).collect();
    view! {
        <Select name="to" label=t(text::move_title()) options hide_label=true/>
        <Submit label=t(text::move_links()) class/>
    }
}

pub(super) fn card(link: &Link) -> Option<AnyView> {
    let (id, destinations) = (link.id, destinations(link.workspace_id));
    (!destinations.is_empty()).then(|| {
        view! {
            <Card title=t(text::move_title()) lead=t(text::move_lead())>
                <Form action=MoveLinks::PATH reset=true>
                    <Hidden name="ids[]" value=id/>
                    <Hidden name="follow" value=true/>
                    <MoveTo destinations/>
                </Form>
            </Card>
        }
        .into_any()
    })
}
