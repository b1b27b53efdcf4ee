//! The progress of the user's long work.

use std::time::Duration;

use duan_model::Result;
use duan_model::job::Underway;
use duan_model::text::jobs as text;
use leptos::prelude::*;

use super::{Notice, Tone};
use crate::ui::context::{context, refresh, t};
use crate::ui::data::load;

#[server(prefix = "/app/fn", endpoint = "list-jobs")]
async fn list_jobs() -> Result<Vec<Underway>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::jobs::underway(&app.db, &scope).await
}

/// A bar for each job, from when a form on the page starts it. The page's data is loaded again when the last has ended.
/// Like `load`, it stands outside any `Data::view`.
#[component]
pub fn JobsUnderway() -> impl IntoView {
    let jobs = load(list_jobs);
    let is_running = move || jobs.get().map(|jobs| jobs.iter().any(|job| job.failure.is_none()));
    Effect::new(move || {
        let poll = move || {
            if untrack(|| is_running() == Some(true) || context().pending.with(|forms| !forms.is_empty())) {
                jobs.refetch();
            }
        };
        let timer = set_interval_with_handle(poll, Duration::from_secs(1)).ok();
        on_cleanup(move || timer.iter().for_each(IntervalHandle::clear));
    });
    Effect::new(move |before: Option<bool>| {
        let was_running = before.unwrap_or_default();
        let running = is_running().unwrap_or(was_running);
        if was_running && !running {
            refresh();
        }
        running
    });
    view! { <div class="jobs">{jobs.view(|jobs| jobs.into_iter().map(bar).collect_view())}</div> }
}

fn bar(Underway { label, done, total, failure }: Underway) -> AnyView {
    if let Some(cause) = failure {
        let why = t(text::stopped_short(label, done, total, cause));
        return view! { <Notice tone=Tone::Danger>{why}</Notice> }.into_any();
    }
    view! {
        <label class="card">
            <span class="row between">
                <span class="anywhere">{t(label)}</span>
                <span class="muted number">{t(text::progress(done, total))}</span>
            </span>
            <progress max=total.max(1).to_string() value=done.to_string()></progress>
            <span class="muted small">{t(text::may_leave())}</span>
        </label>
    }
    .into_any()
}
