//! What the last check of a link's destinations found.

use duan_model::LinkId;
use duan_model::health::Checkup;
use duan_model::link::Link;
use duan_model::text::health as text;

use crate::ui::context::context;
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "check-link")]
async fn check_link(id: LinkId) -> Result<()> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::health::check_now(&app.checker, &scope, id).await.map(drop)
}

/// Where nothing is checked, only an admin hears of it.
pub(super) fn card(link: &Link, Checkup { last, obstacle }: Checkup) -> Option<AnyView> {
    context()
        .frame
        .with_untracked(|frame| frame.fetches || frame.me.as_ref().is_some_and(|me| me.is_admin))
        .then_some(())?;
    let id = link.id;
    let button = (obstacle.is_none() && may_edit_link(link)).then(|| {
        view! { <Form action=CheckLink::PATH><Hidden name="id" value=id/><Submit label=t(text::check_now()) class=""/></Form> }
    });
    let (lead, finding) = match (obstacle, last) {
        (Some(why), _) => (why, None),
        (None, None) => (text::not_checked(), None),
        (None, Some((at, finding))) => (text::checked_on(date_time(at)), Some(finding.detail)),
    };
    let finding = finding.map(|finding| view! { <p class="anywhere" role="status">{t(finding)}</p> });
    Some(view! { <Card title=t(text::health()) lead=t(lead)>{finding}{button}</Card> }.into_any())
}
