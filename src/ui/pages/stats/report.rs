//! The statistics of one link, and of a workspace's links.

use duan_model::LinkId;
use duan_model::link::Link;
use duan_model::page::address;
use duan_model::stats::{Facet, Preset};
use duan_model::text::{sharing, stats as text};

use super::address::filter;
use super::board::{Board, board};
use super::downloads::Downloads;
use super::loading::{Answered, current, in_two_steps, live};
use super::range::{RangePicker, counted_days};
use crate::ui::context::here;
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "statistics")]
async fn statistics(
    link: Option<LinkId>,
    #[server(default)] asked: String,
    #[server(default)] waits: bool,
) -> Result<Board> {
    use duan_core::stats::Topic;
    use duan_core::stats::visit_list::VisitList;
    const LATEST: i64 = 10;
    let (app, scope) = crate::http::call::signed_in().await?;
    let topic = Topic::find(&app.links, &scope, link).await?;
    let mut board = Board { is_shared: false, ..crate::http::board::board(&app, &topic, &asked, waits).await? };
    if board.page.is_whole && board.page.stats.visitors > 0 {
        board.latest = VisitList::asked(&app.links, &scope, link, &asked).await?.part(0, LATEST).page().await?.items;
    }
    Ok(board)
}

#[server(prefix = "/app/fn", endpoint = "statistics-link")]
pub(super) async fn counted_link(id: LinkId) -> Result<Link> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::get(&app.links, &scope, id).await
}

#[server(prefix = "/app/fn", endpoint = "reset-statistics")]
async fn reset_statistics(id: LinkId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::stats::reset(&app.links, &scope, id).await?;
    Ok(Done::saying(text::was_reset()))
}

fn figures(link: impl Fn() -> Option<LinkId> + Send + Sync + 'static) -> Answered<Board> {
    live(in_two_steps(move |asked, waits| statistics(link(), asked, waits), |board| board.page.is_whole))
}

#[component]
pub fn LinkStatsPage() -> impl IntoView {
    let id = path_id();
    let pointed = RwSignal::new(None);
    let link = load(move || counted_link(id.get()));
    let figures = figures(move || Some(id.get()));
    let counted = counted_days(figures, |board| board.page.stats);
    link.view(move |link| {
        let (id, usual) = (link.id, Preset::fitting(local(link.created_at).date(), today()));
        let question = t(text::reset_question(bare(&link.short_url)));
        let reset = may_edit_link(&link).then(|| {
            view! {
                <Form action=ResetStatistics::PATH class="inline reset">
                    <Hidden name="id" value=id/>
                    <Confirm label=t(text::reset()) question class="quiet danger small"/>
                </Form>
            }
        });
        let actions = actions(Some(id), usual);
        view! {
            <div class="page">
                <LinkHeader link actions/>
                <RangePicker counted usual/>
                {current(figures, move |shown| board(shown, pointed))}
                {reset}
            </div>
        }
    })
}

#[component]
pub fn StatsPage() -> impl IntoView {
    let tag = Memo::new(|_| only(Facet::Tag));
    let pointed = RwSignal::new(None);
    let figures = figures(|| None);
    let counted = counted_days(figures, |board| board.page.stats);
    move || {
        let title = t(tag.get().map_or_else(text::all_my_links, text::tagged));
        view! {
            <Page title actions=actions(None, Preset::USUAL)>
                <RangePicker counted usual=Preset::USUAL/>
                {current(figures, move |shown| board(shown, pointed))}
            </Page>
        }
    }
}

/// The value of a facet that the page is filtered by, if it has just one. Reactive.
fn only(facet: Facet) -> Option<String> {
    match filter().values(facet)[..] {
        [value] => Some(value.to_owned()),
        _ => None,
    }
}

fn actions(link: Option<LinkId>, usual: Preset) -> AnyView {
    let href = move || {
        let choices = usize::from(link.is_some()) + filter().0.len();
        let (link, tag) = (link.map(|id| id.to_string()).or_else(|| only(Facet::Link)), only(Facet::Tag));
        // A shared page can stand for one link or one tag, and for no other filter.
        let loses_filters = choices > usize::from(link.is_some() || tag.is_some());
        let filtered = loses_filters.then(|| "true".to_owned());
        let offered = [("link_id", link), ("tag", tag), ("filtered", filtered), ("back", Some(here()))];
        let offered = offered.map(|(name, value)| (name.to_owned(), value.unwrap_or_default()));
        scoped(&address("/app/shares", &offered))
    };
    let share = move || {
        may_edit().then(|| view! { <a class="button" href=href><Icon glyph=Glyph::Globe/>{t(sharing::share())}</a> })
    };
    view! { {share}<Downloads link usual/> }.into_any()
}
