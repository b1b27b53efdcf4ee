//! The page that edits a link, with its QR code and its history.

use duan_model::health::{Checkup, Health};
use duan_model::link::limits::TRASH_DAYS;
use duan_model::link::{Audience, Link, Revisions};
use duan_model::link_form::{LinkForm, OVERWRITE, WHOLE_URL, shown_url, url_or_words};
use duan_model::link_list::InUse;
use duan_model::text::{dashboard, layout, link_pages as text, links, qr};
use duan_model::{LinkId, tag_list};

use super::history::History;
use super::options::{campaign, domain, rare_options, setting, switch, zone_hint};
use super::qr::QrDesigner;
use super::suggestions::{Suggestions, TAGS, links_in_use};
use super::{checkup, details, moving};
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "link-to-edit")]
async fn link_to_edit(id: LinkId) -> Result<(Link, Revisions, Checkup)> {
    use duan_core::links;
    let (app, scope) = crate::http::call::signed_in().await?;
    let link = links::get(&app.links, &scope, id).await?;
    let revisions = links::history_in_brief(&app.links, &scope, id).await?;
    Ok((link, revisions, duan_core::health::checkup(&app.checker, &scope, id).await?))
}

#[server(prefix = "/app/fn", endpoint = "save-link")]
async fn save_link(id: LinkId, #[server(flatten)] form: LinkForm) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let input = form.edited_link(&duan_core::links::get(&app.links, &scope, id).await?)?;
    let has_new_url = input.url.is_some();
    let link = duan_core::links::update(&app.links, &scope, id, input).await?;
    let warning = if has_new_url { link.audience_of_url().once_saved() } else { None };
    Ok(Done::saying(warning.unwrap_or_else(text::saved)))
}

/// Without JavaScript no toast follows to the next page, so that page is the one where the link can be restored.
#[server(prefix = "/app/fn", endpoint = "delete-link")]
async fn delete_link(id: LinkId, #[server(default)] without_script: bool) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::delete(&app.links, &scope, id).await?;
    let next = if without_script { "/app/trash" } else { "/app/links" };
    Ok(Done::saying(text::link_deleted())
        .with_undo(super::trash::RestoreLink::PATH, [("id", id.to_string())])
        .then_go_to(duan_model::page::in_workspace(next, scope.team())))
}

#[component]
pub fn EditPage() -> impl IntoView {
    let id = path_id();
    let in_use = load(links_in_use);
    let arriving = StoredValue::new(true);
    let page = load(move || link_to_edit(id.get())).view(move |(link, revisions, checks)| {
        let (id, name) = (link.id, bare(&link.short_url));
        let (settings, delete) = if may_edit_link(&link) {
            (form(&link, in_use), Some(delete_card(id)))
        } else {
            (details::card(&link), None)
        };
        let duplicate = may_edit().then(|| {
            view! { <a class="button" href=link_href(id, "/duplicate")><Icon glyph=Glyph::Duplicate/>{t(text::duplicate())}</a> }
        });
        let duplicate = duplicate.into_any();
        let checks = checkup::card(&link, checks);
        let (urgent, checks) = if link.health == Health::Broken { (checks, None) } else { (None, checks) };
        view! {
            <LinkHeader link=link.clone() actions=duplicate/>
            <div class="link-editor">
                {settings}
                <div class="stack">{urgent}<QrCard id name in_use arriving/>{checks}{moving::card(&link)}{delete}</div>
            </div>
            <History link revisions/>
        }
    });
    view! { <div class="page">{page}<Suggestions in_use/></div> }
}

fn delete_card(id: LinkId) -> AnyView {
    view! {
        <Card title=t(text::delete_link()) lead=t(text::delete_lead(TRASH_DAYS)) class="danger">
            <Form action=DeleteLink::PATH>
                <Hidden name="id" value=id/>
                <input type="hidden" name="without_script" value=|| (!hydrated()).to_string()/>
                <Submit label=t(layout::delete()) class="danger" icon=Glyph::Trash/>
            </Form>
        </Card>
    }
    .into_any()
}

fn form(link: &Link, in_use: Data<InUse>) -> AnyView {
    let link = link.clone();
    let has_conflict =
        Memo::new(|_| failure(SaveLink::PATH).is_some_and(|error| *error.detail == links::changed_meanwhile()));
    let overwrite =
        move || has_conflict.get().then(|| view! { <Checkbox name=OVERWRITE label=t(dashboard::overwrite())/> });
    view! {
        <Card>
            <Form action=SaveLink::PATH class="stack keeps-draft">
                <Hidden name="id" value=link.id/>
                {link_fields(&link, SaveLink::PATH, in_use)}
                {switch("disabled", text::disabled(), link.disabled, text::disabled_hint())}
                {overwrite}
                <Submit label=t(layout::save())/>
            </Form>
        </Card>
    }
    .into_any()
}

/// All of a link's settings, inside the form for `action`. A link with no code is still to be made.
pub(super) fn link_fields(link: &Link, action: &'static str, in_use: Data<InUse>) -> AnyView {
    let warning = match link.audience_of_url() {
        Audience::Visitors => None,
        Audience::UnknownDevices => Some(text::destination_for_unknown_devices()),
        Audience::Nobody => Some(text::destination_unused()),
    };
    let warning = warning.map(|warning| view! { <Notice tone=Tone::Warning>{t(warning)}</Notice> });
    let is_unclear = Memo::new(move |_| failure(action) == Some(url_or_words()));
    let whole_url =
        move || is_unclear.get().then(|| view! { <Checkbox name=WHOLE_URL label=t(dashboard::all_one_url())/> });
    let expiry = link.expires_at.map(input_date_time);
    let url = shown_url(link);
    let (code, tags) = (link.code.clone(), tag_list::written(&link.tags));
    let alias_hint = (!code.is_empty()).then(|| t(text::alias_hint()));
    view! {
        {[was("url", &url), was("alias", &code), was("tags", &tags)]}
        <Field name="url" label=t(text::destination()) value=url inputmode="url" required=true/>
        {whole_url}
        {warning}
        <div class="short-link">
            {domain(Some(link), String::new())}
            <Field
                name="alias" label=t(text::alias()) value=code nostrip:hint=alias_hint autocomplete="off"
                placeholder=t(dashboard::alias_here())
            />
        </div>
        <div class="columns option-pairs">
            {setting("title", text::title(), link.title.clone(), "text", None)}
            {setting("expires_at", text::expires(), expiry, "datetime-local", zone_hint())}
        </div>
        <Field name="tags" label=t(text::tags()) value=tags hint=t(text::tags_hint()) list=TAGS autocomplete="off"/>
        <div class="options">{campaign(link)}{rare_options(Some(link), in_use)}</div>
    }
    .into_any()
}

#[component]
fn QrCard(id: LinkId, name: String, in_use: Data<InUse>, arriving: StoredValue<bool>) -> impl IntoView {
    // The router looks for `#qr` before the link has loaded. The card is rendered again after each save.
    Effect::new(move || {
        let is_wanted = arriving.get_value() && window().location().hash().is_ok_and(|hash| hash == "#qr");
        arriving.set_value(false);
        if is_wanted {
            request_animation_frame(|| _ = document().get_element_by_id("qr").map(|card| card.scroll_into_view()));
        }
    });
    view! { <Card title=t(qr::qr_code()) lead=t(qr::lead()) id="qr"><QrDesigner id name in_use selection=None/></Card> }
}
