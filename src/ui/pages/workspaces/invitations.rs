//! Inviting someone to a team, and the invitations that are still open.

use duan_model::InvitationId;
use duan_model::text::accounts::{invitations, settings, signing_in};
use duan_model::text::workspaces as text;
use duan_model::workspace::{Invited, Role, TeamInvitation};

use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "invite-member")]
async fn invite_member(role: Role, #[server(default)] email: String) -> Result<Invited> {
    let browser = crate::http::call::browser().await?;
    let (scope, lang) = (browser.signed_in()?, browser.caller.lang);
    duan_core::workspaces::invite(&browser.app.accounts, scope, scope.workspace(), role, &email, lang).await
}

#[server(prefix = "/app/fn", endpoint = "uninvite-member")]
async fn uninvite_member(id: InvitationId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::workspaces::revoke_invitation(&app.db, &scope, scope.workspace(), id).await?;
    Ok(Done::saying(invitations::revoked()))
}

/// The link that was just made. It is not stored, so this is the one time that it can be shown.
pub(super) fn fresh() -> AnyView {
    (|| result::<InviteMember>().map(|invited| one_time_link(invited.link))).into_any()
}

pub(super) fn cards(open: Vec<TeamInvitation>, reaches_newcomers: bool) -> AnyView {
    let choice = |role: Role| {
        let (label, hint) = (t(role.label()), t(role.explanation()));
        view! { <Checkbox radio=true name="role" value=role.name() label hint checked=role == Role::Editor/> }
    };
    let open = (!open.is_empty()).then(|| {
        view! { <Card title=t(invitations::title())><ul class="people">{open.into_iter().map(row).collect_view()}</ul></Card> }
    });
    view! {
        <Card title=t(text::invite()) lead=t(text::invite_lead())>
            {(!reaches_newcomers).then(|| view! { <Notice>{t(text::accounts_only())}</Notice> })}
            <Form action=InviteMember::PATH reset=true>
                <Field name="email" label=t(signing_in::email()) hint=t(text::invite_hint()) inputmode="email" autocomplete="off"/>
                <fieldset class="stack tight"><legend>{t(text::role())}</legend>{Role::ALL.map(choice)}</fieldset>
                <Submit label=t(text::make_invitation())/>
            </Form>
            {fresh()}
        </Card>
        {open}
    }
    .into_any()
}

fn row(TeamInvitation { id, role, email, made_by, expires_at }: TeamInvitation) -> AnyView {
    let whom = email.unwrap_or_else(|| t(invitations::anyone()));
    let question = t(invitations::revoke_question(&whom));
    view! {
        <li>
            <div>
                <p class="row"><strong>{whom}</strong><Badge label=t(role.label())/></p>
                <p class="hint">{t(invitations::terms(made_by, date_time(expires_at)))}</p>
            </div>
            <Form action=UninviteMember::PATH key=id.to_string() class="inline">
                <Hidden name="id" value=id/>
                <Confirm label=t(settings::revoke()) question class="small"/>
            </Form>
        </li>
    }
    .into_any()
}
