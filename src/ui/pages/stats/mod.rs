//! Statistics and rankings.

mod address;
mod bars;
mod board;
mod chart;
mod chips;
mod downloads;
mod latest;
mod loading;
mod map;
mod names;
mod overview;
mod range;
mod report;
mod shared;
mod shares;
mod top;
mod totals;

use duan_model::text::stats as text;

use crate::ui::kit::*;

pub use board::Board;
pub use map::World;
pub use overview::OverviewPage;
pub use report::{LinkStatsPage, StatsPage};
pub use shared::SharedStatsPage;
pub use shares::SharesPage;
pub use top::TopPage;

/// What the page of tags ranks with.
pub(super) mod kit {
    pub use super::address::{Metric, carried_to};
    pub use super::bars::{meter, sorting};
    pub use super::board::missing_visits;
    pub use super::loading::{in_two_steps, while_counting};
    pub use super::range::{RangePicker, counted_days};
}

/// What a total of all time says of the clicks that no range has.
fn imported_note(imported: i64) -> Option<String> {
    (imported > 0).then(|| t(text::with_imported(imported)))
}

/// The line under a total that says how many robots it leaves out.
fn robots_note(bots: i64) -> Option<AnyView> {
    (bots > 0).then(|| view! { <p class="robots muted small">{t(text::robots_note(bots))}</p> }.into_any())
}

/// One large number in a `<dl class="figures">`.
#[component]
fn Figure(label: Text, value: i64, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    view! {
        <div>
            <dt>{t(label)}</dt>
            <dd class="figure number">{grouped(value)}</dd>
            {children.map(|children| view! { <dd class="muted small">{children()}</dd> })}
        </div>
    }
}

/// `part` of `whole` as a length in SVG. Whole numbers keep float formatting out of the wasm.
fn percent(part: i64, whole: i64) -> String {
    let hundredths = part * 10_000 / whole.max(1);
    format!("{}.{:02}%", hundredths / 100, hundredths % 100)
}
