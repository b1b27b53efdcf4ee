//! The frame's way from one workspace to another. Someone who has only their personal one does not see it.

use duan_model::account::{HOME, WORKSPACE_SETTINGS};
use duan_model::page::in_workspace;
use duan_model::text::workspaces as text;
use duan_model::workspace::Workspace;

use super::context::context;
use super::kit::*;
use super::workspace::workspace_name;

const MENU: &str = "workspace-menu";
/// The pages that every member has in every workspace. From any other, the switcher leads to the links.
const EVERYWHERE: [&str; 5] = ["/app/trash", "/app/stats", "/app/top", "/app/tags", "/app/import"];

#[component]
pub fn Switcher() -> impl IntoView {
    let frame = context().frame;
    let known = Memo::new(move |_| frame.with(|frame| Some((frame.workspace.clone()?, frame.workspaces.clone()))));
    move || {
        let (current, all) = known.get().filter(|(current, all)| all.len() > 1 || !current.personal)?;
        let name = workspace_name(&current);
        let label = t(text::switch(&name));
        let choices = all.iter().map(|workspace| choice(workspace, workspace.id == current.id)).collect_view();
        Some(view! {
            <div class="switcher">
                <button type="button" popovertarget=MENU aria-label=label>
                    {emblem(&current)}<span class="truncate">{name}</span><Icon glyph=Glyph::ChevronsUpDown/>
                </button>
                <nav id=MENU popover="auto" aria-label=t(text::workspaces())>
                    {choices}
                    <a class="switcher-new" href=scoped(WORKSPACE_SETTINGS) rel="external">
                        <Icon glyph=Glyph::Plus/>{t(text::manage())}
                    </a>
                </nav>
            </div>
        })
    }
}

fn choice(workspace: &Workspace, is_current: bool) -> AnyView {
    let (path, team) = (context().path, workspace.team());
    let href =
        move || path.with(|path| in_workspace(if EVERYWHERE.contains(&path.as_str()) { path } else { HOME }, team));
    view! {
        <a href=href rel="external" aria-current=is_current.then_some("true")>
            {emblem(workspace)}
            <span class="truncate">{workspace_name(workspace)}</span>
            {is_current.then(|| view! { <Icon glyph=Glyph::Check/> })}
        </a>
    }
    .into_any()
}

/// A team's first letter, on a colour of its own.
pub fn emblem(workspace: &Workspace) -> AnyView {
    if workspace.personal {
        return view! { <span class="workspace-emblem" aria-hidden="true"><Icon glyph=Glyph::User/></span> }.into_any();
    }
    let letter: String = workspace.name.chars().take(1).collect();
    let class = format!("workspace-emblem hue-{}", workspace.id.0 % 6);
    view! { <span class=class aria-hidden="true">{letter}</span> }.into_any()
}
