//! The page that edits a link, with its QR code and its history.

use duan_model::LinkId;
use duan_model::link::{Audience, Link, Revisions};
use duan_model::link_form::{LinkForm, WHOLE_URL, url_or_words};
use duan_model::page::encoded;
use duan_model::text::{dashboard, layout, link_pages as text};

use super::history::History;
use super::options::{LinkOptions, setting, switch, zone_hint};
use super::{details, moving};
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "link-to-edit")]
async fn link_to_edit(id: LinkId) -> Result<(Link, Revisions)> {
    use duan_core::links;
    let (app, scope) = crate::http::call::signed_in().await?;
    let link = links::get(&app.links, &scope, id).await?;
    let revisions = links::history_in_brief(&app.links, &scope, id).await?;
    Ok((link, revisions))
}

#[server(prefix = "/app/fn", endpoint = "save-link")]
async fn save_link(id: LinkId, #[server(flatten)] form: LinkForm) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let input = form.edited_link()?;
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
    let next = if without_script { "/app/deleted" } else { "/app/links" };
    Ok(Done::saying(text::link_deleted())
        .with_undo(super::deleted::RestoreLink::PATH, [("id", id.to_string())])
        .then_go_to(duan_model::page::in_workspace(next, scope.team())))
}

#[component]
pub fn EditPage() -> impl IntoView {
    let id = path_id();
    let arriving = StoredValue::new(true);
    let page = load(move || link_to_edit(id.get())).view(move |(link, revisions)| {
        let (id, name) = (link.id, bare(&link.short_url));
        let (settings, delete) = if may_edit_link(&link) {
            let link = link.clone();
            (view! { <Card><LinkFields link/></Card> }.into_any(), Some(delete_card(id)))
        } else {
            (details::card(&link), None)
        };
        view! {
            <LinkHeader link=link.clone()/>
            <div class="link-editor">
                {settings}
                <div class="stack"><QrCard id name arriving/>{moving::card(&link)}{delete}</div>
            </div>
            <History link revisions/>
        }
    });
    view! { <div class="page">{page}</div> }
}

fn delete_card(id: LinkId) -> AnyView {
    view! {
        <Card title=t(text::delete_link()) lead=t(text::delete_lead()) class="danger">
            <Form action=DeleteLink::PATH>
                <Hidden name="id" value=id/>
                <input type="hidden" name="without_script" value=|| (!hydrated()).to_string()/>
                <Submit label=t(layout::delete()) class="danger" icon=Glyph::Trash/>
            </Form>
        </Card>
    }
    .into_any()
}

#[component]
fn LinkFields(link: Link) -> impl IntoView {
    let (id, url, code, disabled) = (link.id, link.url.clone(), link.code.clone(), link.disabled);
    let warning = match link.audience_of_url() {
        Audience::Visitors => None,
        Audience::UnknownDevices => Some(text::destination_for_unknown_devices()),
        Audience::Nobody => Some(text::destination_unused()),
    };
    let warning = warning.map(|warning| view! { <Notice tone=Tone::Warning>{t(warning)}</Notice> });
    let is_unclear = Memo::new(|_| failure(SaveLink::PATH) == Some(url_or_words()));
    let whole_url =
        move || is_unclear.get().then(|| view! { <Checkbox name=WHOLE_URL label=t(dashboard::all_one_url())/> });
    let expiry = link.expires_at.map(input_date_time);
    view! {
        <Form action=SaveLink::PATH reset=true>
            <Hidden name="id" value=id/>
            {was("url", &url)}
            <Field name="url" label=t(text::destination()) value=url inputmode="url" required=true/>
            {whole_url}
            {warning}
            <div class="columns">
                {setting("alias", text::alias(), Some(code), "text", Some(text::alias_hint()))}
                {setting("expires_at", text::expires(), expiry, "datetime-local", zone_hint())}
            </div>
            <LinkOptions link/>
            {switch("disabled", text::disabled(), disabled, text::disabled_hint())}
            <Submit label=t(layout::save())/>
        </Form>
    }
}

#[component]
fn QrCard(id: LinkId, name: String, arriving: StoredValue<bool>) -> impl IntoView {
    // The router looks for `#qr` before the link has loaded. The card is rendered again after each save.
    Effect::new(move || {
        let is_wanted = arriving.get_value() && window().location().hash().is_ok_and(|hash| hash == "#qr");
        arriving.set_value(false);
        if is_wanted {
            request_animation_frame(|| _ = document().get_element_by_id("qr").map(|card| card.scroll_into_view()));
        }
    });
    // The name is there so that the browser fetches the image again after a rename.
    let image = format!("/app/links/{id}/qr?of={}", encoded(&name));
    let download = move |format: &'static str| {
        let href = format!("/app/links/{id}/qr?format={}", format.to_lowercase());
        view! { <a class="button" href=href download="" rel="external"><Icon glyph=Glyph::Download/>{format}</a> }
    };
    view! {
        <Card title=t(text::qr_code()) lead=t(text::qr_lead()) id="qr">
            <img class="link-qr" src=image alt=t(text::qr_of(name)) width="240" height="240"/>
            <div class="link-qr-files">{download("SVG")}{download("PNG")}</div>
        </Card>
    }
}
