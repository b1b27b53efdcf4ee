//! Find and replace in destinations: the preview, the change, and the way back.

use duan_model::MassEditId;
use duan_model::mass_edit::{MassOutcome, PastReplacement, ReplacedUrl};
use duan_model::text::{layout, link_pages, replacing as text};

use super::history::change;
use crate::ui::kit::*;
use crate::ui::place;

const PAGE: &str = "/app/replace";

/// `among` is the query of the list of links.
#[server(prefix = "/app/fn", endpoint = "preview-replacement")]
async fn preview_replacement(
    #[server(default)] find: String,
    #[server(default)] replace: String,
    #[server(default)] among: String,
) -> Result<Option<MassOutcome>> {
    use duan_model::link_list::LinkQuery;
    let (app, scope) = crate::http::call::signed_in().await?;
    scope.editor()?;
    if find.trim().is_empty() {
        return Ok(None);
    }
    let query = LinkQuery::of_page(&duan_model::page::parameters(&among));
    let replacement = duan_model::mass_edit::Replacement { find, replace };
    duan_core::links::rehearse_replacement(&app.links, &scope, replacement, &query).await.map(Some)
}

/// It leads to the page without its preview, so that a second press cannot replace again.
#[server(prefix = "/app/fn", endpoint = "replace-in-links")]
async fn replace_in_links(
    find: String,
    #[server(default)] replace: String,
    #[server(default)] among: String,
) -> Result<Done> {
    use duan_model::page::{address, in_workspace, parameters};
    let (app, scope) = crate::http::call::signed_in().await?;
    let filters = parameters(&among);
    let query = duan_model::link_list::LinkQuery::of_page(&filters);
    let replacement = duan_model::mass_edit::Replacement { find, replace };
    let outcome = duan_core::links::replace(&app.links, &scope, replacement, &query).await?;
    let MassOutcome { changed, refused, .. } = outcome;
    let toast = if refused > 0 { text::replaced_some(changed, refused) } else { text::replaced(changed) };
    let done = outcome.done(toast, UndoMassEdit::PATH);
    Ok(done.then_go_to(in_workspace(&address(PAGE, &filters), scope.team())))
}

#[server(prefix = "/app/fn", endpoint = "undo-mass-edit")]
pub async fn undo_mass_edit(id: MassEditId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let MassOutcome { changed, refused, .. } = duan_core::links::undo_mass_edit(&app.links, &scope, id).await?;
    Ok(Done::saying(if refused > 0 { text::undone_some(changed, refused) } else { text::undone(changed) }))
}

#[server(prefix = "/app/fn", endpoint = "list-replacements")]
async fn list_replacements() -> Result<Vec<PastReplacement>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::past_replacements(&app.db, &scope).await
}

fn typed(name: &str) -> String {
    query(name).unwrap_or_default()
}

#[component]
pub fn ReplacePage() -> impl IntoView {
    let outcome = load(|| preview_replacement(typed("find"), typed("replace"), list_query()));
    let past = load(list_replacements).view(|past| {
        (!past.is_empty()).then(|| {
            view! {
                <Card title=t(text::recent()) lead=t(text::recent_lead())>
                    <ul class="revisions">{past.into_iter().map(past_row).collect_view()}</ul>
                </Card>
            }
        })
    });
    let among = || {
        let filters = list_filters();
        let named: Vec<_> = filters.iter().map(|(_, value)| t(duan_model::text::links::quoted(value))).collect();
        let everywhere = href_with(&duan_model::link_list::LinkQuery::FILTERS.map(|name| (name, "")));
        let note = (!named.is_empty()).then(|| {
            view! { <Notice>{t(text::only_among(named.join(", ")))}" "<a href=everywhere>{t(text::in_all_links())}</a></Notice> }
        });
        (note, filters.into_iter().map(|(name, value)| view! { <Hidden name value/> }).collect_view())
    };
    let [find, replace] = ["find", "replace"].map(|name| untrack(|| typed(name)));
    // Once a field has changed, the preview's button would do something else than the fields say.
    let is_stale = RwSignal::new(false);
    view! {
        <a class="back" href=place::list_href><Icon glyph=Glyph::ArrowLeft/>{t(layout::links())}</a>
        <Page title=t(text::title()) lead=t(text::lead())>
            <Card>
                <form class="stack" method="get" action=PAGE on:input=move |_| is_stale.set(true) on:submit=move |_| is_stale.set(false)>
                    {this_workspace()}
                    {among}
                    <div class="columns">
                        <Field
                            name="find" label=t(text::find()) hint=t(text::find_hint()) value=find
                            placeholder="old.example.com" required=true autofocus=true autocomplete="off"
                        />
                        <Field
                            name="replace" label=t(text::replace()) hint=t(text::replace_hint()) value=replace
                            placeholder="new.example.com" autocomplete="off"
                        />
                    </div>
                    <Submit label=t(text::preview()) class=""/>
                </form>
            </Card>
            <JobsUnderway/>
            <div class="replacement" hidden=is_stale>{outcome.view(|outcome| outcome.map(preview))}</div>
            {past}
        </Page>
    }
}

fn preview(MassOutcome { matched, changed, refused, examples, .. }: MassOutcome) -> AnyView {
    if matched == 0 {
        return view! { <Card><Empty icon=Glyph::Search title=t(text::nothing_found(typed("find")))/></Card> }
            .into_any();
    }
    let warning = (refused > 0).then(|| view! { <Notice tone=Tone::Warning>{t(text::would_refuse(refused))}</Notice> });
    let cut = ((examples.len() as i64) < changed + refused).then(|| t(text::first_shown(examples.len())));
    let confirm = (changed > 0).then(|| {
        view! {
            <Form action=ReplaceInLinks::PATH class="inline">
                <Hidden name="find" value=typed("find")/>
                <Hidden name="replace" value=typed("replace")/>
                <Hidden name="among" value=list_query()/>
                <Submit label=t(text::confirm(changed))/>
            </Form>
        }
    });
    view! {
        <Card title=t(text::would_change(changed)) nostrip:lead=cut actions=confirm.into_any()>
            {warning}
            <ul class="revisions replaced">{examples.into_iter().map(example_row).collect_view()}</ul>
        </Card>
    }
    .into_any()
}

fn example_row(ReplacedUrl { id, short_url, old, new, refusal }: ReplacedUrl) -> AnyView {
    view! {
        <li>
            <a class="anywhere" href=link_href(id, "/edit")>{bare(&short_url)}</a>
            <div>{difference(&old, &new)}{refusal.map(|why| view! { <p class="field-error">{t(why)}</p> })}</div>
        </li>
    }
    .into_any()
}

/// Both addresses, with the stretch in which they differ marked as whole words.
fn difference(old: &str, new: &str) -> AnyView {
    let is_same_scheme = old.split(':').next() == new.split(':').next();
    let shown = |url: &str| if is_same_scheme { bare(url) } else { url.to_owned() };
    let words =
        |url: &str| shown(url).split_inclusive(['/', '?', '&', '=', '#']).map(str::to_owned).collect::<Vec<_>>();
    let (old, new) = (words(old), words(new));
    let before = old.iter().zip(&new).take_while(|(one, other)| one == other).count();
    let after =
        old[before..].iter().rev().zip(new[before..].iter().rev()).take_while(|(one, other)| one == other).count();
    let marked = |words: &[String]| {
        let end = words.len() - after;
        view! { {words[..before].concat()}<mark>{words[before..end].concat()}</mark>{words[end..].concat()} }.into_any()
    };
    let (old, new) = (marked(&old), marked(&new));
    view! { <p class="anywhere"><del>{old}</del><ins>{new}</ins></p> }.into_any()
}

fn past_row(PastReplacement { id, at, replacement, changed }: PastReplacement) -> AnyView {
    let facts = format!("{} · {}", date_time(at), t(link_pages::link_count(changed)));
    let new = if replacement.replace.is_empty() { t(link_pages::none()) } else { replacement.replace };
    view! {
        <li>
            <div><p>{change(bare(&replacement.find), new)}</p><p class="muted small">{facts}</p></div>
            <Form action=UndoMassEdit::PATH key=id.to_string() class="inline">
                <Hidden name="id" value=id/>
                <Submit label=t(layout::undo()) class="small"/>
            </Form>
        </li>
    }
    .into_any()
}
