//! Doing one thing to many links, and undoing it.

use duan_model::link::BulkAction;
use duan_model::text::{dashboard as text, layout};
use duan_model::{LinkId, WorkspaceId};

use crate::ui::kit::*;
use crate::ui::pages::links::moving::{self, MoveTo};

/// The id of the form that the rows' checkboxes belong to.
pub const SELECTION: &str = "selection";

/// Each link may have gained other tags, so the Undo of tagging names them in `added`, as JSON.
#[server(prefix = "/app/fn", endpoint = "change-links")]
pub async fn change_links(
    op: Option<BulkAction>,
    #[server(default)] to: String,
    #[server(default)] ids: Vec<LinkId>,
    #[server(default)] tag: String,
    added: Option<String>,
) -> Result<Done> {
    use duan_core::links;
    use duan_model::link::Tagged;
    let (app, scope) = crate::http::call::signed_in().await?;
    if let Some(added) = added {
        let added = serde_json::from_str(&added).map_err(|_| Error::not_found())?;
        let removed = links::remove_tags(&app.links, &scope, added).await?;
        return Ok(Done::saying(text::untagged(Tagged::count_links(&removed))));
    }
    // The button that moves sends no `op`.
    let Some(op) = op else { return moving::move_links(ids, to, false).await };
    if op == BulkAction::Tag {
        let added = links::add_tags(&app.links, &scope, &ids, &duan_model::tag_list::read(&tag)).await?;
        let done = Done::saying(text::tagged(Tagged::count_links(&added)));
        let undo = [("op", "untag".to_owned()), ("added", serde_json::json!(added).to_string())];
        return Ok(if added.is_empty() { done } else { done.with_undo(ChangeLinks::PATH, undo) });
    }
    let changed = links::bulk(&app.links, &scope, op, &ids, &tag).await?;
    let done = Done::saying(match op {
        BulkAction::Tag => text::tagged(changed.len()),
        BulkAction::Untag => text::untagged(changed.len()),
        BulkAction::Disable => text::disabled(changed.len()),
        BulkAction::Enable => text::enabled(changed.len()),
        BulkAction::Delete => text::deleted(changed.len()),
        BulkAction::Restore => text::restored(changed.len()),
    });
    if changed.is_empty() {
        return Ok(done);
    }
    let inverse = serde_json::json!(op.inverse()).as_str().unwrap_or_default().to_owned();
    let ids = changed.iter().map(|id| ("ids[]", id.to_string()));
    Ok(done.with_undo(ChangeLinks::PATH, ids.chain([("op", inverse), ("tag", tag)])))
}

/// The bar above the list. Its buttons appear once a row is ticked.
#[component]
pub fn Selection(shown: Vec<LinkId>, selected: RwSignal<Vec<LinkId>>) -> impl IntoView {
    let total = shown.len();
    let count = move || selected.with(Vec::len);
    let select_all = move |event| selected.set(if event_target_checked(&event) { shown.clone() } else { Vec::new() });
    let button = |op: &'static str, label, class| view! { <Submit name="op" value=op label=t(label) class/> };
    let destinations = moving::destinations(team().or(me().map(|me| WorkspaceId::personal(me.id))).unwrap_or_default());
    view! {
        <Form action=ChangeLinks::PATH id=SELECTION class="selection" reset=true on_done=move |()| selected.set(Vec::new())>
            {this_workspace()}
            <label class="pick with-script">
                <input
                    type="checkbox" aria-label=t(text::select_all()) on:change=select_all
                    prop:checked=move || count() == total prop:indeterminate=move || (1..total).contains(&count())
                />
            </label>
            <span aria-live="polite">{move || t(if count() == 0 { text::select_to_change() } else { text::selected(count()) })}</span>
            <div class="row">
                <Field name="tag" label=t(text::tag()) placeholder=t(text::tag()) hide_label=true autocomplete="off"/>
                {button("tag", text::add_tag(), "small")}
                {button("disable", text::disable(), "small")}
                {button("enable", text::enable(), "small")}
                <button class="button small" formaction="/app/qr.zip" formmethod="get">
                    <Icon glyph=Glyph::Download/>{t(text::qr_codes())}
                </button>
                {(!destinations.is_empty()).then(|| view! { <MoveTo destinations class="small"/> })}
                {button("delete", layout::delete(), "small danger")}
            </div>
        </Form>
    }
}
