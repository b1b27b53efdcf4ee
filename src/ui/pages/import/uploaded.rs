//! An uploaded file: its progress, what the dry run found, and what the import did.

use std::time::Duration;

use duan_model::UploadId;
use duan_model::import::{DateOrder, Format, Rejected, Stage, Summary, Upload};
use duan_model::text::imports as text;

use super::first_rows::first_rows;
use super::{download, progress};
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "run-import")]
async fn run_import(id: UploadId, dry_run: bool, tz: String, dates: String) -> Result<Done> {
    use duan_core::imports::{Permit, uploads};
    let browser = crate::http::call::browser().await?;
    let scope = browser.signed_in()?;
    let permit = Permit::over_http(&browser.app.importer, scope)?;
    uploads::run(permit, browser.caller.lang, id, dry_run, tz, dates.parse().ok()).await?;
    Ok(Done::go_to(duan_model::page::in_workspace("/app/import", scope.team())))
}

#[server(prefix = "/app/fn", endpoint = "discard-import")]
async fn discard_import() -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::imports::uploads::discard(&app.db, &scope).await?;
    Ok(Done::go_to(duan_model::page::in_workspace("/app/import", scope.team())))
}

#[component]
pub fn UploadedFile(id: UploadId, upload: Upload, poll: Callback<()>) -> impl IntoView {
    let running = matches!(upload.stage, Stage::Running { .. });
    let label = t(if running { text::stop() } else { text::another_file() });
    let discard = view! { <Form action=DiscardImport::PATH class="inline"><Submit label class="small"/></Form> };
    let stopped = |reason: Text, retry: bool| {
        let again = retry.then(|| run_form(id, &upload, Some((upload.dry_run, text::run_again()))));
        view! { <Notice tone=Tone::Danger>{t(reason)}</Notice> {again} }.into_any()
    };
    let (lead, body) = match upload.stage.clone() {
        Stage::Running { percent } => (text::may_leave(), under_way(upload.dry_run, percent, poll)),
        Stage::Failed(error) => (text::did_not_finish(), stopped(*error.detail, error.code != ErrorCode::InvalidFile)),
        Stage::Interrupted => (text::did_not_finish(), stopped(text::interrupted(), true)),
        Stage::Done { summary, first_rejected } => {
            let lead = match summary.format {
                Format::Redirects => text::read_as_redirects(),
                format => format.product().map_or_else(text::read_as_list, text::read_as),
            };
            (lead, report(id, &upload, summary, first_rejected))
        }
    };
    view! { <Card title=upload.file_name lead=t(lead) actions=discard.into_any() class="import-job">{body}</Card> }
}

fn under_way(dry_run: bool, percent: u8, poll: Callback<()>) -> AnyView {
    Effect::new(move || {
        let timer = set_interval_with_handle(move || _ = poll.try_run(()), Duration::from_secs(1)).ok();
        on_cleanup(move || timer.iter().for_each(IntervalHandle::clear));
    });
    view! {
        {progress(if dry_run { text::checking() } else { text::importing() }, percent)}
        <noscript inner_html=r#"<meta http-equiv="refresh" content="2">"#></noscript>
    }
    .into_any()
}

fn report(id: UploadId, upload: &Upload, summary: Summary, first_rejected: Vec<Rejected>) -> AnyView {
    let Summary { imported, unchanged, rejected, notes, first_rows: first, .. } = summary;
    let figure = |(count, label, class): (u64, Text, &'static str)| {
        view! { <div class={(count > 0).then_some(class)}><dt>{t(label)}</dt><dd>{grouped(count)}</dd></div> }
    };
    let figures = [
        (imported, if upload.dry_run { text::to_import() } else { text::imported() }, "good"),
        (unchanged, text::unchanged(), ""),
        (rejected, text::rejected(), "bad"),
    ];
    let (tone, headline) = match (upload.dry_run, imported) {
        (true, 0) => (Tone::Neutral, text::nothing_new()),
        (true, _) => (Tone::Neutral, text::dry_run_done()),
        (false, _) => (Tone::Success, text::import_done(imported)),
    };
    let notes = (!notes.is_empty()).then(|| {
        let notes = notes.into_iter().map(|note| view! { <p>{t(note)}</p> }).collect_view();
        view! { <Notice tone=Tone::Warning>{notes}</Notice> }
    });
    let next = if upload.dry_run {
        let label = if imported > 0 { text::import_links(imported) } else { text::get_results() };
        run_form(id, upload, (imported + unchanged > 0).then_some((false, label)))
    } else {
        view! {
            <div class="row">
                <a class="button primary" href=scoped("/app/links")>{t(text::see_links())}</a>
                {download("/app/import/results.csv", text::download_results())}
            </div>
        }
        .into_any()
    };
    view! {
        <Notice tone>{t(headline)}</Notice>
        <dl class="import-figures">{figures.into_iter().map(figure).collect_view()}</dl>
        {notes}
        {(upload.dry_run && !first.is_empty()).then(|| first_rows(first))}
        {next}
        {(rejected > 0).then(|| rejections(first_rejected, rejected))}
    }
    .into_any()
}

/// The ways of reading dates, and the button that `go` describes: whether it is a dry run, and its label. They are one
/// form, so that either button obeys what is on the screen. "Check again" comes first, since Enter presses the first.
fn run_form(id: UploadId, upload: &Upload, go: Option<(bool, Text)>) -> AnyView {
    let orders = [
        ("", text::dates_unknown()),
        (DateOrder::DayFirst.name(), text::day_first()),
        (DateOrder::MonthFirst.name(), text::month_first()),
    ];
    let options = orders.map(|(value, label)| (value.to_owned(), t(label))).to_vec();
    let tz = upload.tz.clone();
    let dates = upload.dates.map_or("", DateOrder::name);
    let button =
        |(dry_run, label): (bool, Text)| view! { <Submit label=t(label) name="dry_run" value=dry_run.to_string()/> };
    view! {
        <Form action=RunImport::PATH>
            <Hidden name="id" value=id/>
            <Fold summary=t(text::date_options())>
                <div class="columns">
                    <Field name="tz" label=t(text::zone()) value=tz hint=t(text::zone_hint()) required=true/>
                    <Select name="dates" label=t(text::date_order()) options value=dates/>
                </div>
                <Submit label=t(text::check_again()) class="" name="dry_run" value="true"/>
            </Fold>
            {go.map(button)}
        </Form>
    }
    .into_any()
}

fn rejections(rows: Vec<Rejected>, total: u64) -> AnyView {
    let more = (total > rows.len() as u64).then(|| t(text::first_shown(rows.len())));
    let row = |row: Rejected| view! { <tr><th scope="row">{row.row.to_string()}</th><td>{t(row.detail)}</td></tr> };
    view! {
        <section class="import-rejected stack">
            <header class="heading">
                <div><h3>{t(text::rejected_rows())}</h3><p class="muted small">{t(text::rejected_lead())} " " {more}</p></div>
                {download("/app/import/rejected.csv", text::download_rejected())}
            </header>
            <Table label=t(text::rejected_rows())>
                <thead><tr><th scope="col">{t(text::row())}</th><th scope="col">{t(text::reason())}</th></tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </Table>
        </section>
    }
    .into_any()
}
