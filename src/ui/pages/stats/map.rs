//! The world, with countries shaded by their figures.

use duan_model::stats::{Facet, Share};
use leptos::{ev, svg};
use serde::{Deserialize, Serialize};

use super::bars::Bars;
use super::names::value_name;
use crate::ui::kit::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct World {
    /// The address of the map of all countries.
    pub image: String,
    /// Path data by ISO code, for the countries that have clicks.
    pub outlines: Vec<(String, String)>,
}

/// Screen readers and the keyboard skip it: the list beside it has the same figures and links.
pub fn map(world: &World, countries: &[Share], bars: &Bars) -> AnyView {
    let metric = bars.metric();
    let count = |share: &Share| metric.of(share.clicks, share.visitors);
    let drawn = |share: &'_ Share| world.outlines.iter().find(|(code, _)| *code == share.name).map(|(_, path)| path);
    let most = countries.iter().filter(|share| drawn(share).is_some()).map(count).max().unwrap_or(0);
    let country = |share: &Share| {
        // By the root, so that one large country does not leave all others pale.
        let shade = 20 + (count(share) * 6400 / most.max(1)).isqrt();
        let path = svg::path().attr("d", drawn(share)?.clone()).attr("fill-opacity", format!("{shade}%"));
        let (code, figure) = (share.name.clone(), format!("{} {}", t(metric.label()), grouped(count(share))));
        let title = svg::title().child(move || format!("{} · {figure}", value_name(Some(Facet::Country), &code)));
        let href = bars.href(Facet::Country, &share.name);
        let to = href.clone();
        // The router follows only HTML's links.
        let pick = move |click: ev::MouseEvent| {
            if let Some(to) = to.as_ref().filter(|_| !click.ctrl_key() && !click.meta_key()) {
                click.prevent_default();
                follow(to);
            }
        };
        Some(svg::a().attr("href", href).attr("tabindex", "-1").on(ev::click, pick).child((path, title)))
    };
    let shaded = countries.iter().filter_map(country).collect_view();
    let image = world.image.clone();
    view! {
        <svg class="world" viewBox="0 0 1000 440" aria-hidden="true">
            <image href=image width="1000" height="440"/>
            <g>{shaded}</g>
        </svg>
    }
    .into_any()
}
