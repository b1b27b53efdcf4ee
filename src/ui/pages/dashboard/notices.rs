//! What has gone wrong in the workspace while nobody looked.

use duan_model::text::{health, webhooks};

use crate::ui::kit::*;

/// How many links are broken, and how many webhooks duan has paused.
#[server(prefix = "/app/fn", endpoint = "troubles")]
async fn count_troubles() -> Result<(i64, i64)> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let broken = duan_core::health::count_broken(&app.checker, &scope).await?;
    Ok((broken, duan_core::webhooks::count_stopped(&app.db, &scope).await?))
}

#[component]
pub fn Troubles() -> impl IntoView {
    let notice = |words: Text, href: &str, label: Text| {
        let href = scoped(href);
        view! { <Notice tone=Tone::Warning>{t(words)}" "<a href=href>{t(label)}</a></Notice> }.into_any()
    };
    let notices = load(count_troubles).view(move |(broken, paused)| {
        (
            (broken > 0)
                .then(|| notice(health::some_broken(broken), "/app/links?health=broken", health::show_broken())),
            (paused > 0).then(|| notice(webhooks::some_paused(paused), "/app/webhooks", webhooks::see_why())),
        )
    });
    view! { <div class="stack tight troubles">{notices}</div> }
}
