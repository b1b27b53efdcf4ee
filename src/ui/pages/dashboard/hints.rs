//! What the form for a new link can say before it is sent: about the URL, and about the alias.

use std::time::Duration;

use duan_model::link::Link;
use duan_model::link_form::WHOLE_URL;
use duan_model::page::encoded;
use duan_model::post::split_shared;
use duan_model::text::dashboard as text;

use crate::ui::context::context;
use crate::ui::kit::*;

/// Follows the text that `typed` gives with `ask`'s answer about it, once typing has paused. It asks again whenever a
/// signal that `typed` read changes, or a form has changed something, and drops the answer to an older question.
fn follow<T, F>(typed: impl Fn() -> String + 'static, ask: fn(String) -> F) -> RwSignal<Option<Result<T>>>
where
    T: Send + Sync + 'static,
    F: Future<Output = Result<T>> + 'static,
{
    let answer = RwSignal::new(None);
    let latest = StoredValue::new(0_u32);
    Effect::new(move || {
        context().version.track();
        let text = typed();
        let question = latest.get_value() + 1;
        latest.set_value(question);
        answer.set(None);
        let is_current = move || latest.try_get_value() == Some(question);
        let look = async move {
            if !text.trim().is_empty() && is_current() {
                let found = ask(text).await;
                if is_current() {
                    answer.set(Some(found));
                }
            }
        };
        set_timeout(|| leptos::task::spawn_local(look), Duration::from_millis(250));
    });
    answer
}

#[server(prefix = "/app/fn", endpoint = "check-alias")]
async fn check_alias(alias: String, domain: Option<String>) -> Result<()> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::check_alias(&app.links, &scope, &alias, &domain.unwrap_or_default()).await
}

#[component]
pub fn AliasHint(alias: RwSignal<String>, domain_changed: Trigger) -> impl IntoView {
    let typed = move || {
        domain_changed.track();
        alias.get()
    };
    let answer = follow(typed, |alias| check_alias(alias, super::create::field("domain").map(|field| field.value())));
    let hint = move || {
        let (class, words) = match answer.get()? {
            Ok(()) => ("available", text::alias_is_free(alias.get_untracked().trim())),
            Err(error) => ("taken", *error.detail),
        };
        Some(view! { <span class=class>{t(words)}</span> })
    };
    view! { <p class="hint" aria-live="polite">{hint}</p> }
}

#[server(prefix = "/app/fn", endpoint = "find-shortened")]
async fn find_shortened(url: String) -> Result<Option<Link>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::already_shortened(&app.links, &scope, &url).await
}

/// Offers the URL inside a shared text, or points at the link that already leads there.
#[component]
pub fn UrlHint(url: RwSignal<String>) -> impl IntoView {
    let answer = follow(move || url.get(), find_shortened);
    let existing = move || {
        let link = answer.get()?.ok()??;
        let (href, name) = (link_href(link.id, ""), bare(&link.short_url));
        Some(view! {
            <Notice>
                <div class="row">
                    {t(text::already_shortened())}<a href=href>{name}</a><CopyButton text=link.short_url class="small"/>
                </div>
            </Notice>
        })
    };
    let offer = move || {
        let (found, title) = url.with(|typed| split_shared(typed))?;
        let href = scoped(&format!("/app/links?url={}&title={}", encoded(&found), encoded(&title)));
        let label = t(if title.is_empty() { text::use_the_url_alone() } else { text::use_the_url() });
        let accept = move |event: leptos::ev::MouseEvent| {
            event.prevent_default();
            super::create::fill_in(&found, &title);
            url.set(found.clone());
            dismiss();
        };
        Some(view! {
            <Notice>
                <div class="stack tight">
                    <p>{t(text::holds_a_url())}" "<a href=href on:click=accept>{label}</a></p>
                    <Checkbox name=WHOLE_URL label=t(text::all_one_url())/>
                </div>
            </Notice>
        })
    };
    (existing, offer)
}
