//! The latest visits.

use duan_model::stats::{Facet, KeptVisit};
use duan_model::text::stats as text;

use super::names::{facet_name, value_label};
use crate::ui::kit::*;

const COLUMNS: [Facet; 6] = [Facet::Link, Facet::Source, Facet::Country, Facet::Device, Facet::Browser, Facet::System];

pub fn latest(visits: &[KeptVisit], with_links: bool) -> AnyView {
    let first = usize::from(!with_links);
    let row = |visit: &KeptVisit| {
        let values = [&visit.short_url, &visit.source, &visit.country, &visit.device, &visit.browser, &visit.system];
        let cell = |(facet, value): (Facet, &String)| {
            view! { <td><span class="truncate">{value_label(Some(facet), value)}</span></td> }
        };
        let cells = COLUMNS.into_iter().zip(values).skip(first).map(cell).collect_view();
        view! { <tr><td class="muted nowrap">{date_time(visit.at)}</td>{cells}</tr> }
    };
    let rows = visits.iter().map(row).collect_view();
    let headings = COLUMNS[first..].iter().map(|&facet| view! { <th>{t(facet_name(facet))}</th> }).collect_view();
    let actions = view! { <span class="pulse small with-script">{t(text::live())}</span> }.into_any();
    view! {
        <Card title=t(text::latest_visits()) actions class="flush latest">
            <Table label=t(text::latest_visits())>
                <thead><tr><th>{t(text::time())}</th>{headings}</tr></thead>
                <tbody>{rows}</tbody>
            </Table>
        </Card>
    }
    .into_any()
}
