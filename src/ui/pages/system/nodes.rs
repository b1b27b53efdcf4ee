//! The System page's table of nodes.

use duan_model::system::NodeState;
use duan_model::text::system as text;

use crate::ui::format::size;
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "forget-node")]
async fn forget_node(name: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::system::forget_node(&app.db, scope.admin()?, &name).await?;
    Ok(Done::saying(text::forgotten()))
}

pub fn card(nodes: Vec<NodeState>) -> AnyView {
    let headings =
        vec![text::node(), text::state(), text::version(), text::codes_in_memory(), text::journal(), text::free_disk()];
    view! {
        <Card title=t(text::nodes()) lead=t(text::nodes_lead()) class="flush">
            <Table label=t(text::nodes())>
                {table_head(headings, true)}
                <tbody>{nodes.into_iter().map(row).collect_view()}</tbody>
            </Table>
        </Card>
    }
    .into_any()
}

fn row(NodeState { name, seen_at, is_silent, report }: NodeState) -> AnyView {
    let (state, tone, since) = match is_silent {
        true => (text::silent(), Tone::Danger, seen_at),
        false => (text::running(), Tone::Success, report.started_at),
    };
    let journal = match report.backlog_bytes {
        0 => text::all_counted(),
        bytes => text::waiting(size(bytes)),
    };
    let forget = is_silent.then(|| name.clone()).map(|name| {
        view! {
            <Form action=ForgetNode::PATH key=name.clone() class="inline">
                <Hidden name="name" value=name/>
                <Submit label=t(text::forget()) class="quiet small"/>
            </Form>
        }
    });
    view! {
        <tr>
            <th scope="row" class="nowrap">{name}</th>
            <td>
                <div class="row">
                    <Badge label=t(state) tone/><span class="muted small nowrap">{t(text::since(date_time(since)))}</span>
                </div>
            </td>
            <td>{report.version}</td>
            <td>{grouped(report.codes)}</td>
            <td class="nowrap">{t(journal)}</td>
            <td class="nowrap">{report.free_bytes.map(size)}</td>
            <td class="actions">{forget}</td>
        </tr>
    }
    .into_any()
}
