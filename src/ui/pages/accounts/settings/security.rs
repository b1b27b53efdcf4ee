//! The security tab: the password, single sign-on and sessions.

use duan_model::account::{Enrolment, Security};
use duan_model::text::accounts::{settings as text, signing_in};

use super::super::{NewPasswordField, sso_refusal};
use super::{current_password, two_step};
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "change-password")]
async fn change_password(#[server(default)] current_password: String, password: String) -> Result<Done> {
    use duan_core::accounts;
    let browser = crate::http::call::browser().await?;
    let (app, scope) = (&browser.app, browser.signed_in()?);
    let pass = accounts::change_password(&app.accounts, scope, &browser.caller, &current_password, &password).await?;
    browser.sign_in(pass).await.map(|()| Done::saying(text::password_changed()))
}

#[server(prefix = "/app/fn", endpoint = "unlink-sso")]
async fn unlink_sso(#[server(default)] current_password: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::accounts::sso::unlink(&app.accounts, &scope, &current_password).await?;
    Ok(Done::saying(text::sso_unlinked()))
}

#[server(prefix = "/app/fn", endpoint = "sign-out-everywhere")]
async fn sign_out_everywhere() -> Result<Done> {
    let browser = crate::http::call::browser().await?;
    duan_core::accounts::sign_out_everywhere(&browser.app.db, browser.signed_in()?, &browser.caller).await?;
    browser.sign_out().await.map(|()| Done::go_to("/app/login"))
}

pub(super) fn cards(security: Security, enrolment: Option<Enrolment>, proof: Option<String>) -> AnyView {
    let Security { has_password, may_use_password, two_step, sso_linked } = security;
    view! {
        {sso_refusal}
        {may_use_password.then(|| password(has_password))}
        {two_step::card(two_step, enrolment, has_password)}
        {sso_linked.map(|linked| single_sign_on(linked, has_password, proof))}
        <Card title=t(text::sessions()) lead=t(text::sessions_lead())>
            <Form action=SignOutEverywhere::PATH><Submit label=t(text::sign_out_everywhere()) class=""/></Form>
        </Card>
    }
    .into_any()
}

fn password(has_password: bool) -> AnyView {
    let label = if has_password { text::change_password() } else { signing_in::set_password() };
    view! {
        <Card title=t(signing_in::password()) lead=t(text::password_lead())>
            <Form action=ChangePassword::PATH reset=true>
                {current_password(has_password)}
                <NewPasswordField label=signing_in::new_password()/>
                <Submit label=t(label) class=""/>
            </Form>
        </Card>
    }
    .into_any()
}

fn single_sign_on(linked: bool, has_password: bool, proof: Option<String>) -> AnyView {
    let content = if linked {
        let unlink = has_password.then(|| {
            view! { <Form action=UnlinkSso::PATH>{current_password(true)} <Submit label=t(text::unlink_sso()) class=""/></Form> }
        });
        view! { <p><Badge label=t(text::linked()) tone=Tone::Success/></p> {unlink} }.into_any()
    } else {
        let href = format!("/app/sso?link={}", proof.unwrap_or_default());
        view! { <a class="button" href=href rel="external">{t(text::link_sso())}</a> }.into_any()
    };
    view! { <Card title=t(text::sso()) lead=t(text::sso_lead())>{content}</Card> }.into_any()
}
