//! The admin's System page.

pub mod certificates;
mod nodes;

use duan_model::system::{BackupState, DatabaseFacts, FailedJob, SystemState};
use duan_model::text::{layout, system as text};
use serde::{Deserialize, Serialize};

use crate::ui::format::size;
use crate::ui::kit::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct SystemView {
    concerns: Vec<Text>,
    database: DatabaseFacts,
    state: SystemState,
}

#[server(prefix = "/app/fn", endpoint = "system-state")]
async fn read_system() -> Result<SystemView> {
    use duan_core::system;
    let (app, scope) = crate::http::call::signed_in().await?;
    let state = system::state(&app.db, &app.certifier, scope.admin()?).await?;
    let database = system::database(&app.db, &app.config, scope.admin()?).await?;
    Ok(SystemView { concerns: system::concerns(&state, app.db.now()), database, state })
}

#[server(prefix = "/app/fn", endpoint = "back-up-now")]
async fn back_up_now() -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::system::back_up_now(&app.db, &app.jobs, scope.admin()?).await?;
    Ok(Done::saying(text::backup_begun()))
}

#[server(prefix = "/app/fn", endpoint = "dismiss-failed-jobs")]
async fn dismiss_failed_jobs() -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::jobs::failures::dismiss(&app.db, scope.admin()?).await?;
    Ok(Done::saying(text::dismissed()))
}

#[component]
pub fn SystemPage() -> impl IntoView {
    let system = load(read_system);
    let is_unsettled = |SystemView { state, .. }: &SystemView| {
        state.backups.as_ref().is_some_and(|backups| backups.is_underway)
            || certificates::is_any_on_order(&state.certificates)
    };
    system.poll_while(is_unsettled, || false);
    view! { <Page title=t(text::system()) lead=t(text::lead())>{system.view(cards)}</Page> }
}

fn cards(SystemView { concerns, database, state }: SystemView) -> AnyView {
    let verdict = if concerns.is_empty() {
        view! { <Notice tone=Tone::Success>{t(text::all_well())}</Notice> }.into_any()
    } else {
        let lines = concerns.into_iter().map(|concern| view! { <p>{t(concern)}</p> }).collect_view();
        view! { <Notice tone=Tone::Warning>{lines}</Notice> }.into_any()
    };
    view! {
        {verdict}
        <div class="columns wide">{software(database)}{backups(state.backups)}</div>
        {nodes::card(state.nodes)}
        {certificates::card(state.certificates)}
        {failed_jobs(state.failed_jobs)}
    }
    .into_any()
}

fn fact(name: Text, value: String) -> AnyView {
    view! { <dt>{t(name)}</dt><dd>{value}</dd> }.into_any()
}

fn software(database: DatabaseFacts) -> AnyView {
    let DatabaseFacts { version, bytes, connections, most_connections, is_private, clickhouse } = database;
    let whose = if is_private { format!(" ({})", t(text::private_cluster())) } else { String::new() };
    view! {
        <Card title="duan">
            <dl class="system-facts">
                {fact(text::version(), env!("CARGO_PKG_VERSION").to_owned())}
                {fact(text::database(), format!("PostgreSQL {version}{whose}"))}
                {fact(text::database_size(), size(bytes))}
                {fact(text::connections(), t(text::some_of(connections, most_connections)))}
                {clickhouse.map(|address| fact(text::clickhouse(), address))}
            </dl>
        </Card>
    }
    .into_any()
}

fn backups(state: Option<BackupState>) -> AnyView {
    let Some(BackupState { last, due_at, is_underway, .. }) = state else {
        return view! {
            <Card title=t(text::backups())>
                <p class="muted">{t(text::backups_off())}" "<code>"DUAN_BACKUP_DIR=/var/backups/duan"</code></p>
            </Card>
        }
        .into_any();
    };
    let actions = view! {
        <Form action=BackUpNow::PATH class="inline"><Submit label=t(text::back_up_now()) class="small"/></Form>
    };
    let next = if is_underway { Some(t(text::being_written())) } else { due_at.map(date_time) };
    let when = last.as_ref().map_or_else(|| t(text::none_yet()), |last| date_time(last.at));
    let file = last.map(|last| {
        let about = t(text::on_node(size(last.bytes), last.node));
        view! { <dt>{t(text::file())}</dt><dd><code>{last.file}</code><p class="muted small">{about}</p></dd> }
    });
    view! {
        <Card title=t(text::backups()) actions=actions.into_any()>
            <dl class="system-facts">
                {fact(text::last_backup(), when)}
                {file}
                {next.map(|next| fact(text::next_backup(), next))}
            </dl>
        </Card>
    }
    .into_any()
}

fn failed_jobs(jobs: Vec<FailedJob>) -> AnyView {
    if jobs.is_empty() {
        return view! { <Card title=t(text::failed_jobs())><p class="muted">{t(text::no_failed_jobs())}</p></Card> }
            .into_any();
    }
    let row = |FailedJob { kind, label, ended_at, cause }| {
        view! {
            <tr>
                <th scope="row">{label.map_or_else(|| view! { <code>{kind}</code> }.into_any(), |label| t(label).into_any())}</th>
                <td class="muted nowrap">{date_time(ended_at)}</td>
                <td>{t(cause)}</td>
            </tr>
        }
    };
    let actions = view! {
        <Form action=DismissFailedJobs::PATH class="inline"><Submit label=t(layout::dismiss()) class="small"/></Form>
    };
    view! {
        <Card title=t(text::failed_jobs()) class="flush" actions=actions.into_any()>
            <Table label=t(text::failed_jobs())>
                {table_head(vec![text::job(), text::given_up(), text::cause()], false)}
                <tbody>{jobs.into_iter().map(row).collect_view()}</tbody>
            </Table>
        </Card>
    }
    .into_any()
}
