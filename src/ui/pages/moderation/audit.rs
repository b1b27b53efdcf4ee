//! The audit log.

use duan_model::moderation::{AuditEntry, Listing};
use duan_model::text::{layout, moderation as text};

use super::nothing_found;
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "list-audit-log")]
async fn list_audit_log(q: Option<String>, cursor: Option<String>) -> Result<Listing<AuditEntry>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let search = duan_model::moderation::Search { q, limit: None, cursor };
    duan_core::moderation::audit_log::list(&app.db, &scope, &search).await
}

#[component]
pub fn AuditPage() -> impl IntoView {
    let entries = load(|| list_audit_log(query("q"), query("cursor")));
    view! {
        <Page title=t(layout::audit_log()) lead=t(text::audit_lead())>
            <Card class="flush">
                <Filters><Search label=t(text::search_audit())/></Filters>
                {entries.view(table)}
            </Card>
        </Page>
    }
}

fn table(Listing { items, next }: Listing<AuditEntry>) -> AnyView {
    let row = |AuditEntry { at, admin, action, subject, detail }| {
        view! {
            <tr class="audit-entry">
                <td class="muted nowrap">{date_time(at)}</td>
                <td><span class="truncate">{admin.unwrap_or_else(|| t(text::command_line()))}</span></td>
                <td class="nowrap">{t(action)}</td>
                <td>
                    <span class="truncate" title=subject.clone()>{subject.clone()}</span>
                    <span class="truncate muted small" title=detail.clone()>{detail.clone()}</span>
                </td>
            </tr>
        }
    };
    match (items.is_empty(), query("q")) {
        (true, Some(_)) => nothing_found(),
        (true, None) => view! { <Empty icon=Glyph::Clock title=t(text::no_entries())/> }.into_any(),
        (false, _) => view! {
            <Table label=t(layout::audit_log())>
                {table_head(vec![text::time(), layout::an_admin(), text::action(), text::subject()], false)}
                <tbody>{items.into_iter().map(row).collect_view()}</tbody>
            </Table>
            <Pager next/>
        }
        .into_any(),
    }
}
