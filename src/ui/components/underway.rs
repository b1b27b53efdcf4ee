//! The progress of the user's long work.

use duan_model::Result;
use duan_model::job::Underway;
use duan_model::text::jobs as text;
use leptos::prelude::*;

use super::{Notice, Tone};
use crate::ui::context::{context, t};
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
    let is_sending = || context().pending.with_untracked(|forms| !forms.is_empty());
    jobs.poll_while(|jobs| jobs.iter().any(|job| job.failure.is_none()), is_sending);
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
