//! The page that makes a link from the settings of another.

use chrono::Utc;
use duan_model::LinkId;
use duan_model::link::Link;
use duan_model::link_form::LinkForm;
use duan_model::text::{layout, link_pages as text};

use super::edit::link_fields;
use super::suggestions::{Suggestions, links_in_use};
use crate::ui::kit::*;
use crate::ui::place;

#[server(prefix = "/app/fn", endpoint = "link-to-duplicate")]
async fn link_to_duplicate(id: LinkId) -> Result<Link> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let link = duan_core::links::get(&app.links, &scope, id).await?;
    scope.editor()?;
    Ok(link)
}

#[server(prefix = "/app/fn", endpoint = "duplicate-link")]
async fn duplicate_link(#[server(flatten)] form: LinkForm) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let made = duan_core::links::create(&app.links, &scope, form.copied_link()?).await?;
    let list = duan_model::page::in_workspace(duan_model::account::HOME, scope.team());
    Ok(Done::saying(text::made(bare(&made.link.short_url))).then_go_to(list))
}

#[component]
pub fn DuplicatePage() -> impl IntoView {
    let id = path_id();
    let in_use = load(links_in_use);
    let page = load(move || link_to_duplicate(id.get())).view(move |original| {
        let lead = t(text::duplicate_of(bare(&original.short_url)));
        let warning = original
            .has_password
            .then(|| view! { <Notice tone=Tone::Warning>{t(text::password_not_copied())}</Notice> });
        let expires_at = original.expires_at.filter(|end| *end > Utc::now());
        let copy = Link { code: String::new(), external_id: None, has_password: false, expires_at, ..original };
        view! {
            <Page title=t(text::duplicate()) lead>
                <Card>
                    <Form action=DuplicateLink::PATH>
                        {warning}
                        {link_fields(&copy, DuplicateLink::PATH, in_use)}
                        <div class="row">
                            <Submit label=t(text::make_link())/>
                            <a class="button quiet" href=place::list_href>{t(layout::cancel())}</a>
                        </div>
                    </Form>
                </Card>
            </Page>
        }
    });
    view! { {page}<Suggestions in_use/> }
}
