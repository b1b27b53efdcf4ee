//! How figures are loaded: the quick ones first, and again while the page is in sight.

use std::time::Duration;

use chrono::Utc;
use duan_model::text::stats as text;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::address::asked;
use crate::ui::kit::*;

const REFRESH: Duration = Duration::from_secs(5);
/// An open page keeps the server busy for one part in this many at most.
const PAUSE_FACTOR: i64 = 5;

/// Figures, with the part of the page's query that they answer.
pub type Answered<T> = Data<(String, T)>;

/// `count` is given the question. It is not asked again for a change of the address that only shows them differently.
pub fn answered<T, F>(count: impl Fn(String) -> F + Send + Sync + 'static) -> (Answered<T>, Pace)
where
    T: Serialize + DeserializeOwned + 'static,
    F: Future<Output = Result<T>> + Send + 'static,
{
    let (question, pace) = (Memo::new(|_| asked()), Pace(StoredValue::new(0)));
    let data = load(move || {
        let question = question.get();
        let answer = count(question.clone());
        async move { Ok((question, pace.note(answer).await?)) }
    });
    (data, pace)
}

/// The same for figures of which some may be slow. `count` is also told whether to wait for those, and is first asked
/// not to. A browser without JavaScript asks with `whole` in the address.
pub fn in_two_steps<T, F>(
    count: impl Fn(String, bool) -> F + Send + Sync + 'static,
    is_whole: fn(&T) -> bool,
) -> (Answered<T>, Pace)
where
    T: Serialize + DeserializeOwned + 'static,
    F: Future<Output = Result<T>> + Send + 'static,
{
    let slow_question = RwSignal::new(None);
    let waits = Memo::new(move |_| query("whole").is_some() || slow_question.get() == Some(asked()));
    let (data, pace) = answered(move |question| count(question, waits.get()));
    Effect::new(move || {
        let lacking = data.get().filter(|(_, figures)| !is_whole(figures)).map(|(question, _)| question);
        if lacking.is_some() && lacking != slow_question.get_untracked() {
            slow_question.set(lacking);
        }
    });
    (data, pace)
}

/// When figures may next be refreshed, in Unix milliseconds.
#[derive(Clone, Copy)]
pub struct Pace(StoredValue<i64>);

impl Pace {
    async fn note<T>(self, answer: impl Future<Output = T>) -> T {
        let began = Utc::now().timestamp_millis();
        self.0.try_set_value(began + 60_000);
        let answer = answer.await;
        self.0.try_set_value(began + (Utc::now().timestamp_millis() - began) * PAUSE_FACTOR);
        answer
    }
}

/// Loads the figures again every few seconds while the page is in sight, or less often if they are slow.
pub fn live<T: DeserializeOwned + 'static>((data, pace): (Answered<T>, Pace)) -> Answered<T> {
    Effect::new(move || {
        let tick = move || {
            if !document().hidden() && Utc::now().timestamp_millis() >= pace.0.get_value() {
                data.refetch();
            }
        };
        if let Ok(timer) = set_interval_with_handle(tick, REFRESH) {
            on_cleanup(move || timer.clear());
        }
    });
    data
}

/// While the figures for another question are on their way, the old ones keep their place and are not seen.
/// `render` runs again whenever the address changes.
pub fn current<T: DeserializeOwned + 'static>(
    figures: Answered<T>,
    render: impl Fn(&T) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    figures.reactive_view(move |(question, figures)| {
        let is_outdated = (question != asked()).then_some("true");
        view! { <div class="live" aria-busy=is_outdated>{render(&figures)}</div> }.into_any()
    })
}

/// Stands for the slow figures until they come.
pub fn while_counting() -> AnyView {
    view! {
        <p class="counting muted small">
            <span class="with-script" role="status">{t(text::counting())}</span>
            <a class="without-script" href=href_with(&[("whole", "true")])>{t(text::count_now())}</a>
        </p>
    }
    .into_any()
}
