//! A shared page, as anyone with its address sees it.

use duan_model::stats::Preset;
use duan_model::text::sharing as text;
use leptos_meta::Meta;
use leptos_router::hooks::use_params_map;
use serde::{Deserialize, Serialize};

use super::board::{Board, board};
use super::loading::{current, in_two_steps, live};
use super::range::{RangePicker, counted_days};
use crate::ui::kit::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct SharedHeading {
    name: Option<String>,
    /// The page's usual range, as `days` would have it.
    days: String,
}

/// None while the page wants its password.
#[server(prefix = "/app/fn", endpoint = "shared-page")]
async fn shared_page(token: String) -> Result<Option<SharedHeading>> {
    use crate::http::call;
    let opened = call::browser().await?.open_shared(&call::parts()?, &token).await?;
    Ok(opened.map(|opened| {
        let name = opened.name.map(|name| if opened.topic.is_of_link() { bare(&name) } else { name });
        SharedHeading { name, days: opened.topic.usual_range().to_string() }
    }))
}

#[server(prefix = "/app/fn", endpoint = "shared-statistics")]
async fn shared_statistics(
    token: String,
    #[server(default)] asked: String,
    #[server(default)] waits: bool,
) -> Result<Board> {
    use crate::http::{board::board, call};
    let browser = call::browser().await?;
    let opened = browser.open_shared(&call::parts()?, &token).await?;
    let opened = opened.ok_or_else(|| ErrorCode::Forbidden.because(text::needs_password()))?;
    board(&browser.app, &opened.topic, &asked, waits).await
}

#[server(prefix = "/app/fn", endpoint = "unlock-shared-page")]
async fn unlock_shared_page(token: String, password: String, #[server(default)] query: String) -> Result<Done> {
    use duan_model::page::{address, parameters};
    crate::http::call::browser().await?.unlock_shared(&token, &password).await?;
    Ok(Done::go_to(address(&format!("{}{token}", duan_model::stats::SHARED_PAGES), &parameters(&query))))
}

#[component]
pub fn SharedStatsPage() -> impl IntoView {
    let params = use_params_map();
    let token = Memo::new(move |_| params.with(|params| params.get("token").unwrap_or_default()));
    let pointed = RwSignal::new(None);
    let heading = load(move || shared_page(token.get()));
    let count = move |asked, waits| shared_statistics(token.get(), asked, waits);
    let figures = live(in_two_steps(count, |board| board.page.is_whole));
    let counted = counted_days(figures, |board| board.page.stats);
    let page = heading.view(move |heading| {
        let Some(SharedHeading { name, days }) = heading else { return locked(token.get()) };
        let usual = Preset::parse(&days).unwrap_or(Preset::USUAL);
        let title = name.unwrap_or_else(|| t(text::all_links()));
        view! {
            <Page title lead=t(text::shared_statistics())>
                <RangePicker counted usual/>
                {current(figures, move |shown| board(shown, pointed))}
            </Page>
        }
        .into_any()
    });
    view! { <Meta name="robots" content="noindex"/>{page} }
}

fn locked(token: String) -> AnyView {
    let query = super::address::asked();
    view! {
        <div class="card locked">
            <Page title=t(text::shared_statistics()) lead=t(text::needs_password())>
                <Form action=UnlockSharedPage::PATH>
                    <Hidden name="token" value=token/>
                    <Hidden name="query" value=query/>
                    <Field name="password" kind="password" label=t(text::password()) autocomplete="off" required=true autofocus=true/>
                    <Submit label=t(text::show())/>
                </Form>
            </Page>
        </div>
    }
    .into_any()
}
