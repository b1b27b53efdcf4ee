//! A breakdown as ranked bars, each of which filters by its value.

use duan_model::stats::{Facet, OTHER, Share};
use duan_model::text::stats as text;

use super::address::{Metric, filter, narrowed};
use super::names::value_label;
use super::percent;
use crate::ui::format::rounded_percent;
use crate::ui::kit::*;

/// The rest fold away.
const SHOWN: usize = 7;

/// What the cards of one page have in common.
#[derive(Clone, Default)]
pub struct Bars {
    /// What percentages are of.
    pub clicks: i64,
    /// None where visitors are not counted.
    pub visitors: Option<i64>,
    /// The address that a row adds its filter to.
    pub leads_to: Option<String>,
    /// Whether the reader may open a link's own page.
    pub opens_links: bool,
}

impl Bars {
    pub fn metric(&self) -> Metric {
        if self.visitors.is_some() { Metric::chosen() } else { Metric::Clicks }
    }

    /// Where picking a value leads. Nowhere if it is picked already, or is no one value.
    pub fn href(&self, facet: Facet, value: &str) -> Option<String> {
        let is_open = (value != OTHER || facet == Facet::Tag) && !filter().values(facet).contains(&value);
        self.leads_to.as_ref().filter(|_| is_open).map(|page| narrowed(page, facet, value))
    }

    /// Without a facet the rows are addresses, and keep their order.
    pub fn list(&self, facet: Option<Facet>, shares: &[Share]) -> AnyView {
        if shares.is_empty() {
            return note(text::nothing_yet());
        }
        let metric = self.metric();
        let mut shares: Vec<_> = shares.iter().collect();
        if facet.is_some() {
            let place =
                |share: &&Share| if share.name == OTHER { i64::MAX } else { -metric.of(share.clicks, share.visitors) };
            shares = sorted_by(&shares, place);
        }
        let most = shares.iter().map(|share| metric.of(share.clicks, share.visitors)).max().unwrap_or(0);
        let class = if self.visitors.is_some() { "bars with-visitors" } else { "bars" };
        let list = |shares: &[&Share]| {
            let rows = shares.iter().map(|share| self.row(facet, share, most)).collect_view();
            view! { <ul class=class>{rows}</ul> }
        };
        let (shown, rest) = shares.split_at(SHOWN.min(shares.len()));
        let rest = (!rest.is_empty()).then(|| {
            let (summary, rest) = (t(text::more(rest.len())), list(rest));
            view! { <Fold summary>{rest}</Fold> }
        });
        let head = self.visitors.map(|_| view! { <div class="bars-head">{sorting()}</div> });
        view! { <div class="breakdown-list">{head}{list(shown)}{rest}</div> }.into_any()
    }

    fn row(&self, facet: Option<Facet>, share: &Share, most: i64) -> AnyView {
        let metric = self.metric();
        let count = metric.of(share.clicks, share.visitors);
        let portion = match rounded_percent(count, metric.of(self.clicks, self.visitors.unwrap_or(0))) {
            0 if count > 0 => "<1%".to_owned(),
            whole => format!("{whole}%"),
        };
        let value = share.link_id.map_or_else(|| share.name.clone(), |id| id.to_string());
        let title = share.title.clone().map(|title| view! { <span class="muted">" · "{title}</span> });
        let label = (value_label(facet, &share.name), title);
        let name = match facet.and_then(|facet| self.href(facet, &value)) {
            Some(href) => view! { <a class="truncate" href=href data-noscroll="">{label}</a> }.into_any(),
            None => view! { <span class="truncate">{label}</span> }.into_any(),
        };
        let own_page = share.link_id.filter(|_| self.opens_links).map(|id| {
            let label = t(text::open_link(bare(&share.name)));
            view! {
                <a class="own-page" href=link_href(id, "") aria-label=label.clone() title=label>
                    <Icon glyph=Glyph::ChevronRight/>
                </a>
            }
        });
        let number = |of: Metric| {
            let class = if of == metric { "number count-of chosen" } else { "number count-of" };
            let count = grouped(of.of(share.clicks, share.visitors));
            view! { <span class=class data-unit=t(of.label())>{count}</span> }
        };
        view! {
            <li>
                {meter(count, most)}
                <div class="bar-name">{name}{own_page}</div>
                {self.visitors.map(|_| number(Metric::Visitors))}
                {number(Metric::Clicks)}
                <span class="muted small number portion">{portion}</span>
            </li>
        }
        .into_any()
    }

    pub fn card(&self, title: Text, facet: Option<Facet>, shares: &[Share]) -> AnyView {
        card(title, None, self.list(facet, shares))
    }
}

pub fn card(title: Text, tabs: Option<AnyView>, content: AnyView) -> AnyView {
    let actions = tabs.unwrap_or_else(|| ().into_any());
    view! { <Card title=t(title) actions class="breakdown">{content}</Card> }.into_any()
}

pub fn note(text: Text) -> AnyView {
    view! { <p class="muted small">{t(text)}</p> }.into_any()
}

/// A bar as long as `count` is of `most`.
pub fn meter(count: i64, most: i64) -> AnyView {
    view! { <svg aria-hidden="true"><rect rx="5" height="100%" width=percent(count, most)/></svg> }.into_any()
}

/// The headings of the two columns, which sort by them.
pub fn sorting() -> AnyView {
    let heading = |metric: Metric| {
        let (current, title) = ((metric == Metric::chosen()).then_some("true"), t(text::show_by(metric.label())));
        view! { <a href=metric.href() aria-current=current title=title data-noscroll="">{t(metric.label())}</a> }
    };
    [Metric::Visitors, Metric::Clicks].map(heading).into_any()
}
