//! Sharing statistics, and the list of what is shared.

use duan_model::stats::SharedPage;
use duan_model::text::sharing as text;
use duan_model::{LinkId, ShareId};

use crate::ui::kit::*;

/// The shared pages, and what is offered for a new one: a link's short URL, and the workspace's tags.
#[server(prefix = "/app/fn", endpoint = "shares")]
async fn list_shares(link: Option<LinkId>) -> Result<(Vec<SharedPage>, Option<String>, Vec<String>)> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let pages = duan_core::stats::sharing::shared_pages(&app.links, &scope).await?;
    let tags = duan_core::links::tags(&app.links, &scope).await?.into_iter().map(|tag| tag.name).collect();
    let Some(id) = link else { return Ok((pages, None, tags)) };
    Ok((pages, Some(duan_core::links::get(&app.links, &scope, id).await?.short_url), tags))
}

/// `what` is `link:ID`, `tag:NAME` or `all`.
#[server(prefix = "/app/fn", endpoint = "share")]
async fn share_statistics(
    what: String,
    #[server(default)] password: String,
    #[server(default)] expires_at: String,
) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let (link_id, tag) = match what.split_once(':') {
        Some(("link", id)) => (Some(id.parse().map_err(|_| Error::not_found())?), None),
        Some(("tag", name)) => (None, Some(name.to_owned())),
        _ if what == "all" => (None, None),
        _ => return Err(Error::invalid("what", text::link_or_tag())),
    };
    let [password, expires_at] = [password, expires_at].map(|typed| Some(typed).filter(|typed| !typed.is_empty()));
    let input = duan_model::stats::SharedPageInput { link_id, tag, password, expires_at };
    duan_core::stats::sharing::share(&app.links, &scope, input).await?;
    Ok(Done::saying(text::created()))
}

#[server(prefix = "/app/fn", endpoint = "revoke-share")]
async fn revoke_share(id: ShareId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::stats::sharing::revoke(&app.links, &scope, id).await?;
    Ok(Done::saying(text::revoked()))
}

fn offered_link() -> Option<LinkId> {
    query("link_id")?.parse().ok()
}

#[component]
pub fn SharesPage() -> impl IntoView {
    let content = load(|| list_shares(offered_link())).view(|(pages, short_url, mut tags)| {
        let link = offered_link().zip(short_url).map(|(id, short_url)| (format!("link:{id}"), bare(&short_url)));
        let (tag, of_tag) = (query("tag"), |tag: String| (format!("tag:{tag}"), t(text::tagged(&tag))));
        tags.retain(|other| Some(other) != tag.as_ref());
        let offered = link.into_iter().chain(tag.map(of_tag)).chain([("all".to_owned(), t(text::all_links()))]);
        let options: Vec<_> = offered.chain(tags.into_iter().map(of_tag)).collect();
        let list = if pages.is_empty() {
            view! { <Empty icon=Glyph::Globe title=t(text::none_yet())/> }.into_any()
        } else {
            view! { <ul class="shared-pages">{pages.into_iter().map(row).collect_view()}</ul> }.into_any()
        };
        let warning = query("filtered").map(|_| view! { <Notice tone=Tone::Warning>{t(text::not_filtered())}</Notice> });
        view! {
            {warning}
            <Card>
                <Form action=ShareStatistics::PATH reset=true>
                    <div class="columns">
                        <Select name="what" label=t(text::what()) options/>
                        <Field name="password" kind="password" label=t(text::password()) hint=t(text::optional()) autocomplete="new-password"/>
                        <Field name="expires_at" kind="date" label=t(text::last_day()) hint=t(text::optional())/>
                    </div>
                    <Submit label=t(text::create())/>
                </Form>
            </Card>
            <Card title=t(text::shared_pages()) class="flush">{list}</Card>
        }
    });
    let back = || {
        query("back")
            .filter(|path| duan_model::account::safe_next(path) == path)
            .unwrap_or_else(|| scoped("/app/stats"))
    };
    let actions = view! { <a class="button" href=back><Icon glyph=Glyph::ArrowLeft/>{t(text::back())}</a> }.into_any();
    view! { <Page title=t(text::share()) lead=t(text::lead()) actions>{content}</Page> }
}

fn row(page: SharedPage) -> AnyView {
    let name = match (page.short_url, page.tag) {
        (Some(short_url), _) => bare(&short_url),
        (None, Some(tag)) => t(text::tagged(tag)),
        (None, None) => t(text::all_links()),
    };
    let until = page.expires_at.map(|end| format!(" · {}", t(text::until(date_time(end)))));
    let lock = page.has_password.then(|| view! { <Badge label=t(text::password())/> });
    let (id, url) = (page.id, page.url.clone());
    view! {
        <li>
            <div class="heading">
                <div>
                    <div class="row"><strong class="anywhere">{name}</strong>{lock}</div>
                    <p class="muted small">{t(text::made_on(date(page.created_at)))}{until}</p>
                </div>
                <div class="row">
                    <a class="button small" href=url rel="external" target="_blank">
                        <Icon glyph=Glyph::External/>{t(text::open())}
                    </a>
                    <Form action=RevokeShare::PATH key=id.to_string() class="inline">
                        <Hidden name="id" value=id/>
                        <Confirm label=t(text::revoke()) question=t(text::revoke_question()) class="quiet danger small"/>
                    </Form>
                </div>
            </div>
            <CopyField text=page.url/>
        </li>
    }
    .into_any()
}
