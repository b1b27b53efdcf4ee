//! The invitations that can still be used, on the admin's list of accounts.

use duan_model::InvitationId;
use duan_model::account::Invitation;
use duan_model::moderation::Listing;
use duan_model::text::accounts::{invitations as text, settings};
use duan_model::text::layout;

use crate::ui::kit::*;

/// The accounts on the same page have `cursor`.
const CURSOR: &str = "invitations";

#[server(prefix = "/app/fn", endpoint = "list-invitations")]
async fn list_invitations(cursor: Option<String>) -> Result<Listing<Invitation>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::accounts::invitations(&app.db, &scope, cursor.as_deref()).await
}

#[server(prefix = "/app/fn", endpoint = "revoke-invitation")]
async fn revoke_invitation(id: InvitationId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::accounts::revoke_invitation(&app.db, &scope, id).await?;
    Ok(Done::saying(text::revoked()))
}

#[component]
pub(super) fn OpenInvitations() -> impl IntoView {
    load(|| list_invitations(query(CURSOR))).view(card)
}

fn card(Listing { items, next }: Listing<Invitation>) -> Option<AnyView> {
    let first = query(CURSOR).map(|_| (String::new(), layout::first_page()));
    if items.is_empty() && first.is_none() {
        return None;
    }
    let turn = |(cursor, label): (String, Text)| {
        view! { <a class="button small" href=move || href_with(&[(CURSOR, &cursor)]) data-noscroll="">{t(label)}</a> }
    };
    let next = next.map(|cursor| (cursor, layout::next_page()));
    let actions = first.into_iter().chain(next).map(turn).collect_view().into_any();
    let rows = items.into_iter().map(row).collect_view();
    Some(view! { <Card title=t(text::title()) actions><ul class="invitations">{rows}</ul></Card> }.into_any())
}

fn row(Invitation { id, email, made_by, expires_at }: Invitation) -> AnyView {
    let whom = email.unwrap_or_else(|| t(text::anyone()));
    let question = t(text::revoke_question(&whom));
    view! {
        <li>
            <div>
                <p><strong>{whom}</strong></p>
                <p class="hint">{t(text::terms(made_by, date_time(expires_at)))}</p>
            </div>
            <Form action=RevokeInvitation::PATH key=id.to_string() class="inline">
                <Hidden name="id" value=id/>
                <Confirm label=t(settings::revoke()) question class="small"/>
            </Form>
        </li>
    }
    .into_any()
}
