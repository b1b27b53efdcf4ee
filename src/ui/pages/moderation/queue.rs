//! The admin's queue of reports.

use duan_model::ReportId;
use duan_model::link::Status;
use duan_model::moderation::{Closure, Listing, Measure, ReasonCount, Report};
use duan_model::text::{layout, moderation as text};

use super::measures::{destination, forecast, offer, refusal};
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "list-reports")]
async fn list_reports(#[server(default)] closed: bool, cursor: Option<String>) -> Result<Listing<Report>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let search = duan_model::moderation::Search { q: None, limit: Some(20), cursor };
    duan_core::moderation::reports::list(&app.moderation, &scope, closed, &search).await
}

#[server(prefix = "/app/fn", endpoint = "dismiss-report")]
async fn dismiss_report(id: ReportId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::moderation::reports::dismiss(&app.moderation, &scope, id).await?;
    Ok(Done::saying(text::dismissed()))
}

fn showing_closed() -> bool {
    query("show").as_deref() == Some("closed")
}

#[component]
pub fn ReportsPage() -> impl IntoView {
    let reports = load(|| list_reports(showing_closed(), query("cursor")));
    let tabs = || {
        view! {
            <Tabs label=t(text::status()) segmented=true>
                <Tab href="/app/admin/reports" label=t(text::open()) current=!showing_closed()/>
                <Tab href="/app/admin/reports?show=closed" label=t(text::closed()) current=showing_closed()/>
            </Tabs>
        }
    };
    let queue = |Listing { items, next }: Listing<Report>| {
        let empty = items.is_empty().then(|| match showing_closed() {
            true => view! { <Card><Empty icon=Glyph::Flag title=t(text::no_closed_reports())/></Card> }.into_any(),
            false => view! {
                <Card><Empty icon=Glyph::Check title=t(text::no_open_reports()) text=t(text::no_open_reports_text())/></Card>
            }
            .into_any(),
        });
        view! { {empty} {items.into_iter().map(entry).collect_view()} <Pager next/> }
    };
    view! {
        <Page title=t(layout::reports()) lead=t(text::reports_lead()) actions=tabs.into_any()>
            {refusal()}
            {reports.view(queue)}
        </Page>
    }
}

fn entry(report: Report) -> AnyView {
    let (id, place) = (report.id, report.id.to_string());
    let card = report.preview.map(|card| sketch(card, &host_of(&report.url)));
    let urls = std::iter::once((text::leads_to(), report.url))
        .chain(report.other_urls.into_iter().map(|url| (text::also_leads_to(), url)))
        .chain(report.former_urls.into_iter().map(|url| (text::led_to(), url)));
    let destinations = urls.enumerate().map(|(at, (label, url))| destination(format!("{id}-{at}"), label, url));
    let reason = |ReasonCount { reason, count }| {
        view! { <Badge label=format!("{} × {}", t(reason.label()), grouped(count)) tone=Tone::Warning/> }
    };
    let (name, status) = match report.status {
        Some(status) => (
            view! { <a href=format!("/app/links/{}", report.link_id)>{bare(&report.short_url)}</a> }.into_any(),
            view! { <StatusBadge status/> }.into_any(),
        ),
        None => (bare(&report.short_url).into_any(), view! { <Badge label=t(text::deleted())/> }.into_any()),
    };
    let owner = report.owner_id.map(|id| view! { <a href=format!("/app/admin/users/{id}")>{report.owner}</a> });
    let can_block = report.status.is_some_and(|status| status != Status::Blocked);
    let dismiss = (!showing_closed()).then(|| {
        view! {
            <Form action=DismissReport::PATH key=id.to_string() class="inline">
                <Hidden name="id" value=id/><Submit label=t(text::dismiss()) class="small"/>
            </Form>
        }
    });
    let closure = report.closed.map(|Closure { at, cause, by }| {
        let by = by.map(|admin| view! { <span class="anywhere">{admin}</span> });
        view! { <p class="facts"><strong>{t(cause.label())}</strong>{by}<span>{date_time(at)}</span></p> }
    });
    view! {
        <article class="card report">
            <header class="heading">
                <div>
                    <div class="row"><h2 class="anywhere">{name}</h2>{status}</div>
                    <p class="facts">
                        {owner}
                        {report.workspace.map(|name| view! { <span>{t(text::in_workspace(name))}</span> })}
                        <span>{t(text::click_count(report.clicks))}</span>
                        <span>{t(text::report_count(report.count))}</span>
                        <span>{t(text::last_reported(date_time(report.last_at)))}</span>
                    </p>
                </div>
                <div class="row">{report.reasons.into_iter().map(reason).collect_view()}</div>
            </header>
            {destinations.collect_view()}
            {card}
            {report.notes.into_iter().map(|note| view! { <blockquote>{note}</blockquote> }).collect_view()}
            <div class="row between">
                <div class="row">
                    {can_block.then(|| offer(&place, Measure::Link, report.link_id.to_string()))}
                    {report.owner_id.map(|owner| offer(&place, Measure::Ban, owner.to_string()))}
                </div>
                {dismiss}{closure}
            </div>
            {forecast(place)}
        </article>
    }
    .into_any()
}
