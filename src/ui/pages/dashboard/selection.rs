//! Doing one thing to many links, and undoing it.

use duan_model::link_list::MOST_COUNTED;
use duan_model::mass_edit::BulkAction;
use duan_model::page::WORKSPACE_PARAMETER;
use duan_model::text::{dashboard as text, layout, qr};
use duan_model::{LinkId, WorkspaceId};

use super::qr_dialog::{QrSubject, ShownQr};
use crate::ui::kit::*;
use crate::ui::pages::links::moving::{self, MoveTo};
use crate::ui::pages::links::suggestions::TAGS;

/// The id of the form that the rows' checkboxes belong to.
const SELECTION: &str = "selection";

/// `matching`, the query of the list, stands for all its links in place of `ids`.
///
/// Each link may have gained other tags, so the Undo of tagging names them in `added`, as JSON.
#[server(prefix = "/app/fn", endpoint = "change-links")]
pub async fn change_links(
    op: Option<BulkAction>,
    #[server(default)] to: String,
    #[server(default)] ids: Vec<LinkId>,
    #[server(default)] tag: String,
    added: Option<String>,
    #[server(default)] matching: String,
) -> Result<Done> {
    use duan_core::links;
    use duan_model::mass_edit::{MOST_SELECTED, Tagged};
    let (app, scope) = crate::http::call::signed_in().await?;
    if let Some(added) = added {
        let added = serde_json::from_str(&added).map_err(|_| Error::not_found())?;
        let removed = links::remove_tags(&app.links, &scope, added).await?;
        return Ok(Done::saying(text::untagged(Tagged::count_links(&removed))));
    }
    let ids = if matching.is_empty() {
        ids
    } else {
        let query = duan_model::link_list::LinkQuery::of_page(&duan_model::page::parameters(&matching));
        links::all_matching(&app.links, &scope, &query).await?
    };
    // The button that moves sends no `op`.
    let Some(op) = op else { return moving::move_links(ids, to, false).await };
    let said = |count: usize| match op {
        BulkAction::Tag => text::tagged(count),
        BulkAction::Untag => text::untagged(count),
        BulkAction::Disable => text::disabled(count),
        BulkAction::Enable => text::enabled(count),
        BulkAction::Delete => text::deleted(count),
        BulkAction::Restore => text::restored(count),
    };
    if !matching.is_empty() && ids.len() > MOST_SELECTED {
        let tag = match &duan_model::tag_list::read(&tag)[..] {
            [_, _, ..] if op == BulkAction::Tag => {
                return Err(Error::invalid("tag", duan_model::text::links::one_tag()));
            }
            tags => tags.concat(),
        };
        let outcome = links::change_all(&app.links, &scope, op, &ids, &tag).await?;
        return Ok(outcome.done(said(outcome.changed as usize), crate::ui::pages::links::UndoMassEdit::PATH));
    }
    if op == BulkAction::Tag {
        let added = links::add_tags(&app.links, &scope, &ids, &duan_model::tag_list::read(&tag)).await?;
        let done = Done::saying(said(Tagged::count_links(&added)));
        let undo = [("op", "untag".to_owned()), ("added", serde_json::json!(added).to_string())];
        return Ok(if added.is_empty() { done } else { done.with_undo(ChangeLinks::PATH, undo) });
    }
    let changed = links::bulk(&app.links, &scope, op, &ids, &tag).await?;
    let done = Done::saying(said(changed.len()));
    if changed.is_empty() {
        return Ok(done);
    }
    let inverse = serde_json::json!(op.inverse()).as_str().unwrap_or_default().to_owned();
    let ids = changed.iter().map(|id| ("ids[]", id.to_string()));
    Ok(done.with_undo(ChangeLinks::PATH, ids.chain([("op", inverse), ("tag", tag)])))
}

/// The links that are ticked.
#[derive(Clone, Copy, Default)]
pub struct Picked {
    ids: RwSignal<Vec<LinkId>>,
    /// And with them those on all other pages.
    all_matching: RwSignal<bool>,
}

impl Picked {
    pub fn set(self, ids: Vec<LinkId>) {
        self.ids.set(ids);
        self.all_matching.set(false);
    }

    pub fn keep_only(self, is_shown: impl FnMut(&LinkId) -> bool) {
        self.ids.update(|ids| ids.retain(is_shown));
    }

    pub fn count(self) -> usize {
        self.ids.with(Vec::len)
    }

    pub fn checkbox(self, id: LinkId, name: &str) -> AnyView {
        let pick = move |event| {
            let mut ids = self.ids.get_untracked();
            ids.retain(|other| *other != id);
            ids.extend(event_target_checked(&event).then_some(id));
            self.set(ids);
        };
        view! {
            <label class="pick">
                <input
                    type="checkbox" name="ids[]" value=id.to_string() form=SELECTION aria-label=t(text::select(name))
                    prop:checked=move || self.ids.with(|ids| ids.contains(&id)) on:change=pick
                />
            </label>
        }
        .into_any()
    }

    pub fn all_on_page(self, shown: Vec<LinkId>) -> AnyView {
        let total = shown.len();
        let pick = move |event| self.set(if event_target_checked(&event) { shown.clone() } else { Vec::new() });
        view! {
            <label class="pick with-script">
                <input
                    type="checkbox" aria-label=t(text::select_all()) on:change=pick
                    prop:checked=move || self.count() == total prop:indeterminate=move || (1..total).contains(&self.count())
                />
            </label>
        }
        .into_any()
    }
}

/// It appears once a row is ticked. `shown` has each row's link and name; `count` is of all pages.
#[component]
pub fn SelectionBar(shown: Vec<(LinkId, String)>, count: i64, picked: Picked) -> impl IntoView {
    // It is never empty, so that a form can send it.
    let matching = format!("{}&", list_query());
    let shown = StoredValue::new(shown);
    let all_matching = (count > shown.with_value(Vec::len) as i64).then(|| {
        let pick = move |event| {
            picked.set(shown.get_value().into_iter().map(|(id, _)| id).collect());
            picked.all_matching.set(event_target_checked(&event));
        };
        let label = if count > MOST_COUNTED { text::select_all_matching() } else { text::select_matching(count) };
        let value = matching.clone();
        view! {
            <label class="check">
                <input type="checkbox" name="matching" value=value prop:checked=picked.all_matching on:change=pick/>
                <span>{t(label)}</span>
            </label>
        }
    });
    let said = move || t(if picked.all_matching.get() { text::all_selected() } else { text::selected(picked.count()) });
    let ShownQr(shown_qr) = expect_context();
    let design = move |click: leptos::ev::MouseEvent| {
        click.prevent_default();
        let ids = picked.ids.get_untracked();
        let Some((id, name)) = shown.get_value().into_iter().find(|(id, _)| ids.contains(id)) else { return };
        let mut fields: Vec<_> = ids.iter().map(|id| ("ids[]".to_owned(), id.to_string())).collect();
        fields.extend(picked.all_matching.get_untracked().then(|| ("matching".to_owned(), matching.clone())));
        fields.extend(team().map(|team| (WORKSPACE_PARAMETER.to_owned(), team.to_string())));
        let count = if picked.all_matching.get_untracked() { count as usize } else { ids.len() };
        shown_qr.set(Some(QrSubject { id, name, count, selection: Some(fields) }));
    };
    let button = |op: &'static str, label, class| view! { <Submit name="op" value=op label=t(label) class/> };
    let destinations = moving::destinations(team().or(me().map(|me| WorkspaceId::personal(me.id))).unwrap_or_default());
    view! {
        <Form action=ChangeLinks::PATH id=SELECTION class="selection" reset=true on_done=move |()| picked.set(Vec::new())>
            {this_workspace()}
            <div class="row">
                <strong class="with-script" aria-live="polite">{said}</strong>
                {all_matching}
                <button type="button" class="button quiet icon-only with-script" on:click=move |_| picked.set(Vec::new())>
                    <Icon glyph=Glyph::Close/><span>{t(text::unselect())}</span>
                </button>
            </div>
            <div class="row">
                <Field name="tag" label=t(text::tag()) placeholder=t(text::tag()) hide_label=true list=TAGS autocomplete="off"/>
                {button("tag", text::add_tag(), "small")}
                {button("untag", text::remove_tag(), "small")}
                {button("disable", text::disable(), "small")}
                {button("enable", text::enable(), "small")}
                <button class="button small" formaction="/app/qr.zip" formmethod="get" on:click=design>
                    <Icon glyph=Glyph::Qr/>{t(qr::qr_codes())}
                </button>
                {(!destinations.is_empty()).then(|| view! { <MoveTo destinations class="small"/> })}
                {button("delete", layout::delete(), "small danger")}
            </div>
        </Form>
    }
}
