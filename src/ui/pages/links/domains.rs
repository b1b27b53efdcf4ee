//! The admin's page for domains.

use duan_model::DomainId;
use duan_model::link::Domain;
use duan_model::page::encoded;
use duan_model::text::{layout, link_pages as text, moderation};

use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "list-domains")]
async fn list_domains() -> Result<Vec<Domain>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::domains(&app.edge.domains, &scope)
}

#[server(prefix = "/app/fn", endpoint = "add-domain")]
async fn add_domain(
    host: String,
    #[server(default)] root_url: String,
    #[server(default)] not_found_url: String,
) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::add_domain(&app.links, &scope, &host, &root_url, &not_found_url).await?;
    Ok(Done::saying(text::domain_added()))
}

#[server(prefix = "/app/fn", endpoint = "save-domain")]
async fn save_domain(
    id: DomainId,
    root_url: String,
    not_found_url: String,
    #[server(flatten)] twins: Twins,
) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let root_url = twins.changed("root_url", root_url);
    let not_found_url = twins.changed("not_found_url", not_found_url);
    duan_core::links::update_domain(&app.links, &scope, id, root_url, not_found_url).await?;
    Ok(Done::saying(text::saved()))
}

#[server(prefix = "/app/fn", endpoint = "remove-domain")]
async fn remove_domain(id: DomainId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::links::remove_domain(&app.links, &scope, id).await?;
    Ok(Done::saying(text::domain_removed()))
}

#[component]
pub fn DomainsPage() -> impl IntoView {
    let list = load(list_domains).view(|domains| domains.into_iter().map(card).collect_view());
    view! {
        <Page title=t(layout::domains()) lead=t(text::domains_lead())>
            {list}
            <Card title=t(text::add_domain())>
                <Form action=AddDomain::PATH reset=true>
                    <Field name="host" label=t(text::host()) placeholder="go.example.com" inputmode="url" required=true/>
                    {addresses(None, None)}
                    <Submit label=t(text::add()) icon=Glyph::Plus/>
                </Form>
            </Card>
        </Page>
    }
}

fn card(Domain { id, host, root_url, not_found_url }: Domain) -> AnyView {
    let question = t(text::remove_domain(&host));
    let links = format!("/app/admin/links?q={}", encoded(&host));
    let actions = match id {
        DomainId::DEFAULT => view! { <Badge label=t(text::default_domain())/> }.into_any(),
        _ => view! {
            <a class="button quiet small" href=links><Icon glyph=Glyph::Link/>{t(moderation::its_links())}</a>
            <Form action=RemoveDomain::PATH key=id.to_string() class="inline">
                <Hidden name="id" value=id/>
                <Confirm label=t(text::remove()) question class="danger small"/>
            </Form>
        }
        .into_any(),
    };
    view! {
        <Card title=host actions>
            <Form action=SaveDomain::PATH key=id.to_string() reset=true>
                <Hidden name="id" value=id/>
                {addresses(root_url, not_found_url)}
                <Submit label=t(layout::save()) class=""/>
            </Form>
        </Card>
    }
    .into_any()
}

fn addresses(root: Option<String>, not_found: Option<String>) -> AnyView {
    let field = |name: &'static str, label, value: Option<String>, hint| {
        let value = value.unwrap_or_default();
        (was(name, &value), view! { <Field name label=t(label) value hint=t(hint) inputmode="url"/> })
    };
    view! {
        <div class="columns">
            {field("root_url", text::root_url(), root, text::root_url_hint())}
            {field("not_found_url", text::not_found_url(), not_found, text::not_found_url_hint())}
        </div>
    }
    .into_any()
}
