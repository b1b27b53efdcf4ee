//! The site's name and footer.

use duan_model::link_form::as_twin;
use duan_model::moderation::{FooterLink, MAX_FOOTER_LINKS, Site};
use duan_model::text::{layout, moderation as text};

use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "get-site")]
async fn get_site() -> Result<Site> {
    let (app, scope) = crate::http::call::signed_in().await?;
    scope.must_be_admin()?;
    Ok(Site::clone(&app.edge.site()))
}

#[server(prefix = "/app/fn", endpoint = "save-site")]
async fn save_site(
    name: String,
    #[server(default)] footer: Vec<FooterLink>,
    #[server(flatten)] twins: Twins,
) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let stored = app.edge.site();
    let name = twins.changed("name", name).unwrap_or_else(|| stored.name.clone());
    let footer = if twins.changed("footer", as_twin(&footer)).is_some() { footer } else { stored.footer.clone() };
    duan_core::moderation::site::save(&app.moderation, &scope, Site { name, footer }).await?;
    Ok(Done::saying(text::saved()))
}

#[component]
pub fn SitePage() -> impl IntoView {
    let site = load(get_site);
    view! { <Page title=t(layout::site()) lead=t(text::site_lead())><Card>{site.view(form)}</Card></Page> }
}

fn form(Site { name, mut footer }: Site) -> AnyView {
    // Two empty rows to add with; saving brings two more.
    footer.resize_with((footer.len() + 2).min(MAX_FOOTER_LINKS), FooterLink::default);
    let twins = [was("name", &name), was("footer", &as_twin(&footer))];
    let row = |(row, FooterLink { label, url }): (usize, FooterLink)| {
        view! {
            <div class="footer-link">
                <Field name=format!("footer[{row}][label]") label=t(text::footer_label(row + 1)) value=label/>
                <Field name=format!("footer[{row}][url]") label=t(text::footer_url(row + 1)) value=url inputmode="url"/>
            </div>
        }
    };
    view! {
        <Form action=SaveSite::PATH class="stack site-form">
            <Field name="name" label=t(text::site_name()) value=name required=true/>
            <div><h2>{t(text::footer_links())}</h2><p class="muted small">{t(text::footer_hint())}</p></div>
            {footer.into_iter().enumerate().map(row).collect_view()}
            {twins}
            <Submit label=t(text::save())/>
        </Form>
    }
    .into_any()
}
