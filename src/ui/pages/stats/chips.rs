//! The filters that are in force, each with the way to take it off.

use duan_model::stats::{Facet, PageStats};
use duan_model::text::stats as text;

use super::address::{filter, with_filters, with_range};
use super::chart::point_name;
use super::names::{facet_name, value_name};
use crate::ui::kit::*;

pub fn chips(page: &PageStats) -> Option<AnyView> {
    let stats = &page.stats;
    let mut chips = Vec::new();
    let terms = filter().0;
    let mut without_any = with_filters(|_| false);
    if let (Some(_), Some(point)) = (query("hour"), stats.series.first()) {
        let mut whole_day = vec![("from", &*stats.from), ("to", &*stats.to)];
        chips.push(chip(text::hour(), point_name(&point.start, stats.interval), with_range(&whole_day)));
        whole_day.extend(terms.iter().map(|(facet, _)| (facet.name(), "")));
        without_any = with_range(&whole_day);
    }
    for term in &terms {
        let (facet, value) = term;
        let link = page.link_names.iter().find(|(id, _)| *facet == Facet::Link && id.to_string() == *value);
        let name = value_name(Some(*facet), link.map_or(value, |(_, short_url)| short_url));
        chips.push(chip(facet_name(*facet), name, with_filters(|other| other != term)));
    }
    let clear = (chips.len() > 1).then(|| {
        view! { <li><a class="small" href=without_any data-noscroll="">{t(text::clear_filters())}</a></li> }
    });
    (!chips.is_empty())
        .then(|| view! { <ul class="chips" aria-label=t(text::filters())>{chips}{clear}</ul> }.into_any())
}

fn chip(kind: Text, name: String, without: String) -> AnyView {
    let kind = t(kind);
    let label = t(text::remove_filter(format!("{kind}: {name}")));
    view! {
        <li class="chip">
            <span class="muted">{kind}</span><strong class="truncate">{name}</strong>
            <a href=without aria-label=label data-noscroll=""><Icon glyph=Glyph::Close/></a>
        </li>
    }
    .into_any()
}
