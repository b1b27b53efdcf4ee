//! The admin's list of all teams.

use duan_model::account::HOME;
use duan_model::moderation::Listing;
use duan_model::page::in_workspace;
use duan_model::text::{layout, workspaces as text};
use duan_model::workspace::TeamSummary;

use super::nothing_found;
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "list-all-workspaces")]
async fn list_all_workspaces(q: Option<String>, cursor: Option<String>) -> Result<Listing<TeamSummary>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let search = duan_model::moderation::Search { q, limit: None, cursor };
    duan_core::workspaces::search_teams(&app.db, &scope, &search).await
}

#[component]
pub fn TeamsPage() -> impl IntoView {
    let teams = load(|| list_all_workspaces(query("q"), query("cursor")));
    view! {
        <Page title=t(text::workspaces()) lead=t(text::admin_lead())>
            <Card class="flush">
                <Filters><Search label=t(text::search())/></Filters>
                {teams.view(table)}
            </Card>
        </Page>
    }
}

fn table(Listing { items, next }: Listing<TeamSummary>) -> AnyView {
    match (items.is_empty(), query("q")) {
        (true, Some(_)) => nothing_found(),
        (true, None) => {
            view! { <Empty icon=Glyph::Users title=t(text::no_teams()) text=t(text::no_teams_lead())/> }.into_any()
        }
        (false, _) => view! {
            <Table label=t(text::workspaces())>
                {table_head(vec![text::name(), text::owners(), text::members(), text::made()], true)}
                <tbody>{items.into_iter().map(row).collect_view()}</tbody>
            </Table>
            <Pager next/>
        }
        .into_any(),
    }
}

fn row(TeamSummary { id, name, everyone, owners, members, created_at }: TeamSummary) -> AnyView {
    let owners = if owners.is_empty() {
        view! { <Badge label=t(text::no_owner()) tone=Tone::Warning/> }.into_any()
    } else {
        view! { <span class="truncate">{owners.join(", ")}</span> }.into_any()
    };
    view! {
        <tr>
            <th scope="row">
                <div class="row">
                    <a class="truncate" href=in_workspace("/app/members", Some(id)) rel="external">{name}</a>
                    {everyone.map(|_| view! { <Badge label=t(text::open_to_all())/> })}
                </div>
            </th>
            <td>{owners}</td>
            <td>{grouped(members)}</td>
            <td class="muted nowrap">{date(created_at)}</td>
            <td class="actions">
                <a class="button quiet small" href=in_workspace(HOME, Some(id)) rel="external">
                    <Icon glyph=Glyph::Link/>{t(layout::links())}
                </a>
            </td>
        </tr>
    }
    .into_any()
}
