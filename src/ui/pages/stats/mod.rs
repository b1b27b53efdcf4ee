//! Statistics and rankings.

mod bars;
mod chart;
mod overview;
mod range;
mod report;
mod top;

use std::time::Duration;

use serde::de::DeserializeOwned;

pub use overview::OverviewPage;
pub use report::{LinkStatsPage, StatsPage};
pub use top::TopPage;

use crate::ui::kit::*;

/// Fetches `data` again every few seconds, while the page is in sight.
fn live<T: DeserializeOwned + 'static>(data: Data<T>) -> Data<T> {
    Effect::new(move || {
        let tick = move || {
            if !document().hidden() {
                data.refetch();
            }
        };
        if let Ok(timer) = set_interval_with_handle(tick, Duration::from_secs(5)) {
            on_cleanup(move || timer.clear());
        }
    });
    data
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
