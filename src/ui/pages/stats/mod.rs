//! Statistics and rankings.

mod bars;
mod chart;
mod overview;
mod range;
mod report;
mod top;

use std::time::Duration;

use duan_model::text::stats as text;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::range::asked;
use crate::ui::kit::*;

pub use overview::OverviewPage;
pub use report::{LinkStatsPage, StatsPage};
pub use top::TopPage;

/// Figures, with the part of the page's query that they answer.
type Live<T> = Data<(String, T)>;

/// Loads figures, and again every few seconds while the page is in sight.
fn live<T, F>(count: impl Fn() -> F + Send + Sync + 'static) -> Live<T>
where
    T: Serialize + DeserializeOwned + 'static,
    F: Future<Output = Result<T>> + Send + 'static,
{
    let data = load(move || {
        let (question, answer) = (asked(), count());
        async move { Ok((question, answer.await?)) }
    });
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

/// While the figures for another range are on their way, the old ones keep their place and are not seen.
fn current<T: DeserializeOwned + 'static>(
    figures: Live<T>,
    render: impl Fn(T) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    figures.view(move |(question, figures)| {
        let is_outdated = move || (question != asked()).then_some("true");
        let content = render(figures);
        view! { <div class="live" aria-busy=is_outdated>{content}</div> }
    })
}

/// What a total of all time says of the clicks that no range has.
fn imported_note(imported: i64) -> Option<String> {
    (imported > 0).then(|| t(text::with_imported(imported)))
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
