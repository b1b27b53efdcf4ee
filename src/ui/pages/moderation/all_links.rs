//! The admin's search of everyone's links.

use duan_model::link::Status;
use duan_model::link_list::{OwnedLink, OwnedLinkPage};
use duan_model::moderation::Measure;
use duan_model::text::{layout, moderation as text};

use super::measures::{asked_at, destination, forecast, offer, refusal};
use super::nothing_found;
use super::user::TransferLinks;
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "list-all-links")]
async fn list_all_links(q: Option<String>, owner: Option<String>, cursor: Option<String>) -> Result<OwnedLinkPage> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let query = duan_model::link_list::LinkQuery { q, cursor, limit: Some(25), ..Default::default() };
    duan_core::moderation::ownership::search(&app.moderation, &scope, owner.as_deref(), query).await
}

#[component]
pub fn AllLinksPage() -> impl IntoView {
    let links = load(|| list_all_links(query("q"), query("owner"), query("cursor")));
    let owner = untrack(|| query("owner")).unwrap_or_default();
    let list = |OwnedLinkPage { items, next, previous }| {
        view! { {items.is_empty().then(nothing_found)} {items.into_iter().map(row).collect_view()} <Pager next previous/> }
    };
    view! {
        <Page title=t(layout::all_links()) lead=t(text::all_links_lead())>
            {refusal()}
            <Card class="flush">
                <Filters>
                    <Search label=t(text::search_links())/>
                    <Field name="owner" label=t(text::owner_email()) placeholder=t(text::owner_email()) value=owner hide_label=true/>
                </Filters>
                {links.view(list)}
            </Card>
        </Page>
    }
}

fn row(OwnedLink { link, owner_id, owner }: OwnedLink) -> AnyView {
    let (id, status, place) = (link.id, link.status, link.id.to_string());
    let url_place = format!("{id}-url");
    // Sending a form redraws the list, which must not fold its answer away.
    let refused = failure(TransferLinks::PATH).and(submitted(TransferLinks::PATH, "link_id")) == Some(place.clone());
    let open = refused || asked_at(&place).or_else(|| asked_at(&url_place)).is_some();
    let (url, shown_url) = (link.url.clone(), bare(&link.url));
    view! {
        <article class="owned-link">
            <div class="row">
                <a class="anywhere name" href=format!("/app/links/{id}")>{bare(&link.short_url)}</a>
                <StatusBadge status/>
            </div>
            <p class="truncate">{shown_url}</p>
            <p class="facts">
                <a href=format!("/app/admin/users/{owner_id}")>{owner}</a>
                <span>{t(text::click_count(link.clicks))}</span>
                <span>{date(link.created_at)}</span>
            </p>
            <Fold summary=t(text::manage()) open>
                {destination(url_place, text::leads_to(), url)}
                <div class="row">
                    {(status != Status::Blocked).then(|| offer(&place, Measure::Link, place.clone()))}
                    {offer(&place, Measure::Ban, owner_id.to_string())}
                </div>
                {forecast(place)}
                <Form action=TransferLinks::PATH key=id.to_string() class="row">
                    <Hidden name="id" value=owner_id/>
                    <Hidden name="link_id" value=id/>
                    <Field name="to" label=t(text::new_owner()) inputmode="email" required=true/>
                    <Submit label=t(text::transfer()) class=""/>
                </Form>
            </Fold>
        </article>
    }
    .into_any()
}
