//! The admin's page for domains.

use duan_model::domain::Domain;
use duan_model::page::encoded;
use duan_model::system::HostCertificate;
use duan_model::text::{layout, link_pages as text, moderation, workspaces};
use duan_model::{DomainId, WorkspaceId};

use crate::ui::kit::*;
use crate::ui::pages::system::certificates::{explained, load_certificates};

/// The workspaces that a domain can be kept to, with their names.
type Choices = Vec<(WorkspaceId, String)>;

#[server(prefix = "/app/fn", endpoint = "list-domains")]
async fn list_domains() -> Result<(Vec<Domain>, Choices)> {
    /// The API takes any others.
    const TEAMS_OFFERED: i64 = 200;
    let (app, scope) = crate::http::call::signed_in().await?;
    let domains = duan_core::links::all_domains(&app.edge.domains, &scope)?;
    let mut known: Vec<_> = scope.workspaces().iter().filter_map(|workspace| workspace.team()).collect();
    known.extend(domains.iter().filter_map(|domain| domain.workspace_ids.as_ref()).flatten());
    Ok((domains, duan_core::workspaces::named(&app.db, &scope, &known, TEAMS_OFFERED).await?))
}

#[server(prefix = "/app/fn", endpoint = "add-domain")]
async fn add_domain(
    host: String,
    #[server(default)] other_hosts: String,
    root_url: Option<String>,
    not_found_url: Option<String>,
    #[server(default)] kept: bool,
    #[server(default)] workspace_ids: Vec<WorkspaceId>,
) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let input = duan_model::domain::DomainInput {
        host: Some(host),
        other_hosts: Some(Some(duan_model::tag_list::read(&other_hosts))),
        root_url: Some(root_url),
        not_found_url: Some(not_found_url),
        workspace_ids: Some(kept.then_some(workspace_ids)),
    };
    duan_core::links::add_domain(&app.links, &scope, input).await?;
    Ok(Done::saying(text::domain_added()))
}

#[server(prefix = "/app/fn", endpoint = "save-domain")]
async fn save_domain(
    id: DomainId,
    root_url: String,
    not_found_url: String,
    #[server(default)] other_hosts: String,
    #[server(flatten)] twins: Twins,
) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let input = duan_model::domain::DomainInput {
        other_hosts: twins.changed("other_hosts", other_hosts).map(|typed| Some(duan_model::tag_list::read(&typed))),
        root_url: twins.changed("root_url", root_url).map(Some),
        not_found_url: twins.changed("not_found_url", not_found_url).map(Some),
        ..Default::default()
    };
    duan_core::links::update_domain(&app.links, &scope, id, input).await?;
    Ok(Done::saying(text::saved()))
}

#[server(prefix = "/app/fn", endpoint = "keep-domain")]
async fn keep_domain(id: DomainId, kept: bool, #[server(default)] workspace_ids: Vec<WorkspaceId>) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let input =
        duan_model::domain::DomainInput { workspace_ids: Some(kept.then_some(workspace_ids)), ..Default::default() };
    duan_core::links::update_domain(&app.links, &scope, id, input).await?;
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
    let domains = load(list_domains);
    let certificates = load_certificates();
    let list = domains.view(move |(domains, choices)| {
        let card = |domain: Domain| {
            let names: Vec<_> = domain.names().cloned().collect();
            let of_name = |all: &[HostCertificate], (place, name): (usize, &String)| {
                let heading = (place > 0).then(|| view! { <h3>{name.clone()}</h3> });
                Some((heading, explained(all, name)?))
            };
            let of_names = move |all: Vec<_>| names.iter().enumerate().map(|name| of_name(&all, name)).collect_view();
            card(domain, &choices, certificates.view(of_names))
        };
        domains.into_iter().map(card).collect_view()
    });
    let users_of_new = move || domains.view(|(_, choices)| (!choices.is_empty()).then(|| users(None, &choices)));
    view! {
        <Page title=t(layout::domains()) lead=t(text::domains_lead())>
            {list}
            <Card title=t(text::add_domain())>
                <Form action=AddDomain::PATH reset=true>
                    <Field name="host" label=t(text::host()) placeholder="go.example.com" inputmode="url" required=true/>
                    {addresses(None, None, &[])}
                    {users_of_new()}
                    <Submit label=t(text::add()) icon=Glyph::Plus/>
                </Form>
            </Card>
        </Page>
    }
}

fn card(
    Domain { id, host, other_hosts, root_url, not_found_url, workspace_ids }: Domain,
    choices: &Choices,
    certificate: AnyView,
) -> AnyView {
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
    // A site without teams has nothing to choose.
    let access = (!choices.is_empty() || workspace_ids.is_some()).then(|| {
        let kept_to = |ids: &Vec<WorkspaceId>| {
            let names: Vec<_> =
                choices.iter().filter(|(id, _)| ids.contains(id)).map(|(_, name)| name.as_str()).collect();
            if names.is_empty() { t(text::none()) } else { names.join(", ") }
        };
        let summary = t(workspaces::domain_used_by(
            workspace_ids.as_ref().map_or_else(|| t(workspaces::all_workspaces()), kept_to),
        ));
        let choices = choices.clone();
        view! {
            <Form action=KeepDomain::PATH key=id.to_string() class="domain-access" reset=true>
                <Hidden name="id" value=id/>
                <Fold summary>
                    {users(workspace_ids, &choices)}
                    <Submit label=t(workspaces::save_access()) class=""/>
                </Fold>
            </Form>
        }
    });
    view! {
        <Card title=host actions>
            {certificate}
            <Form action=SaveDomain::PATH key=id.to_string() reset=true>
                <Hidden name="id" value=id/>
                {addresses(root_url, not_found_url, &other_hosts)}
                <Submit label=t(layout::save()) class=""/>
            </Form>
            {access}
        </Card>
    }
    .into_any()
}

fn addresses(root: Option<String>, not_found: Option<String>, other_hosts: &[String]) -> AnyView {
    let field = |name: &'static str, label, value: Option<String>, hint| {
        let value = value.unwrap_or_default();
        (was(name, &value), view! { <Field name label=t(label) value hint=t(hint) inputmode="url"/> })
    };
    view! {
        <div class="columns">
            {field("root_url", text::root_url(), root, text::root_url_hint())}
            {field("not_found_url", text::not_found_url(), not_found, text::not_found_url_hint())}
            {field("other_hosts", text::other_hosts(), Some(other_hosts.join(", ")), text::other_hosts_hint())}
        </div>
    }
    .into_any()
}

/// The choice between everyone and some workspaces.
fn users(kept_to: Option<Vec<WorkspaceId>>, choices: &Choices) -> AnyView {
    let is_kept = kept_to.is_some();
    let choice = |(id, name): &(WorkspaceId, String)| {
        let checked = kept_to.as_ref().is_some_and(|ids| ids.contains(id));
        view! { <Checkbox name="workspace_ids[]" value=id.to_string() label=name.clone() checked/> }
    };
    let choices = choices.iter().map(choice).collect_view();
    view! {
        <fieldset class="domain-users stack tight">
            <legend>{t(workspaces::domain_users())}</legend>
            <Checkbox radio=true name="kept" value="false" label=t(workspaces::all_workspaces()) checked=!is_kept/>
            <Checkbox radio=true name="kept" label=t(workspaces::these_workspaces()) hint=t(workspaces::domain_users_hint()) checked=is_kept/>
            <div class="domain-choices">{choices}</div>
        </fieldset>
    }
    .into_any()
}
