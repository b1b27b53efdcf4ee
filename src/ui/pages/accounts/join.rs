//! The page of an invitation to a workspace.

use duan_model::account::{Doors, HOME, with_next};
use duan_model::page::{encoded, in_workspace};
use duan_model::text::accounts::{invitation_is_for, signing_in};
use duan_model::text::{layout, workspaces as text};
use duan_model::workspace::Offer;

use super::{aside, param, plain_http_warning, refusal, sign_up};
use crate::ui::kit::*;

/// The inner result is the page's to show.
#[server(prefix = "/app/fn", endpoint = "read-invitation")]
async fn read_invitation(#[server(default)] token: String) -> Result<(Result<Offer>, Doors)> {
    let browser = crate::http::call::browser().await?;
    let accounts = &browser.app.accounts;
    let offer = duan_core::workspaces::offer(accounts, browser.scope.as_ref(), &token).await;
    Ok((offer, duan_core::accounts::doors(accounts).await?))
}

#[server(prefix = "/app/fn", endpoint = "join")]
async fn join(token: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let joined = duan_core::workspaces::accept(&app.db, &scope, &token).await?;
    Ok(Done::go_to(in_workspace(HOME, Some(joined))))
}

#[server(prefix = "/app/fn", endpoint = "sign-up-and-join")]
async fn sign_up_and_join(
    email: String,
    password: String,
    token: String,
    #[server(default)] time_zone: String,
) -> Result<Done> {
    use duan_core::accounts::{Newcomer, SignIn};
    let browser = crate::http::call::browser().await?;
    browser.must_keep_cookies()?;
    let newcomer = Newcomer { email, password, token };
    let (pass, joined) =
        duan_core::workspaces::sign_up_and_accept(&browser.app.accounts, &browser.caller, newcomer).await?;
    browser.enter(SignIn::Done(pass), &in_workspace(HOME, Some(joined)), &time_zone).await.map(Done::go_to)
}

#[server(prefix = "/app/fn", endpoint = "join-as-another")]
async fn join_as_another(token: String) -> Result<Done> {
    crate::http::call::browser().await?.sign_out().await?;
    Ok(Done::go_to(address(&token)))
}

fn address(token: &str) -> String {
    format!("/app/join?token={}", encoded(token))
}

#[component]
pub fn JoinPage() -> impl IntoView {
    load(|| read_invitation(param("token"))).view(|(offer, doors)| match offer {
        Ok(offer) => page(offer, doors),
        Err(error) => view! {
            <Page title=t(text::invitation())>
                {refusal(*error.detail)}
                <a class="button wide" href="/" rel="external">{t(layout::go_home())}</a>
            </Page>
        }
        .into_any(),
    })
}

fn page(offer: Offer, doors: Doors) -> AnyView {
    let role = offer.invitation.role;
    let title = t(text::join_name(&offer.workspace_name));
    let lead = t(text::invites_you(&offer.invitation.made_by, role.label()));
    let content = move || match me() {
        Some(me) => signed_in(offer, me.email),
        None => signed_out(offer, doors),
    };
    view! { <Page title lead>{plain_http_warning}<div class="stack">{content()}</div></Page> }.into_any()
}

fn signed_in(offer: Offer, email: String) -> AnyView {
    let button = |action: &'static str, label: Text, class: &'static str| {
        view! { <Form action><Hidden name="token" value=param("token")/><Submit label=t(label) class/></Form> }
    };
    let main = if offer.is_needless {
        let href = in_workspace(HOME, Some(offer.workspace_id));
        view! {
            <Notice>{t(text::in_already())}</Notice>
            <a class="button primary wide" href=href rel="external">{t(text::open_it())}</a>
        }
        .into_any()
    } else if let Some(reserved) = offer.invitation.email.filter(|reserved| *reserved != email) {
        view! { <Notice tone=Tone::Warning>{t(invitation_is_for(reserved))}" "{t(signing_in::signed_in_as(email))}</Notice> }
            .into_any()
    } else {
        button(Join::PATH, text::join_as(email), "primary wide").into_any()
    };
    (main, button(JoinAsAnother::PATH, text::other_account(), "wide")).into_any()
}

fn signed_out(offer: Offer, doors: Doors) -> AnyView {
    let sign_in = with_next("/app/login", &address(&param("token")));
    if offer.makes_account {
        let form =
            sign_up::form(SignUpAndJoin::PATH, offer.invitation.email.unwrap_or_default(), text::sign_up_and_join());
        return (form, aside(Some(signing_in::have_account()), sign_in, text::sign_in_to_join())).into_any();
    }
    // Where passwords are off, signing on makes the account.
    let no_account = doors.passwords.then(|| view! { <p class="aside">{t(text::makes_no_account())}</p> });
    view! { <a class="button primary wide" href=sign_in>{t(text::sign_in_to_join())}</a>{no_account} }.into_any()
}
