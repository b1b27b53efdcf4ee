//! The sign-in page, and its second step.

use super::{CodeField, EmailField, aside, back_to_sign_in, browser_zone, param, sso_refusal};
use crate::model::account::{Doors, with_next};
use crate::model::page::encoded;
use crate::model::text::accounts::{entry as text, no_admin_yet};
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "doors")]
pub(super) async fn ways_in() -> Result<Doors> {
    crate::server::accounts::doors(&crate::server::http::call::app().await?).await
}

#[server(prefix = "/app/fn", endpoint = "sign-in")]
async fn sign_in(email: String, password: String, #[server(default)] next: String) -> Result<Done> {
    let browser = crate::server::http::call::browser().await?;
    let entry = crate::server::accounts::sign_in(&browser.app, &browser.caller, &email, &password).await?;
    browser.enter(entry, &next).await.map(Done::go_to)
}

#[server(prefix = "/app/fn", endpoint = "sign-in-code")]
async fn sign_in_code(code: String, #[server(default)] next: String) -> Result<Done> {
    crate::server::http::call::browser().await?.enter_code(&code).await?;
    Ok(Done::go_to(crate::model::account::safe_next(&next)))
}

#[component]
pub fn LoginPage() -> impl IntoView {
    let doors = load(ways_in);
    let farewell =
        || query("deleted").map(|_| view! { <Notice tone=Tone::Success>{t(text::account_deleted())}</Notice> });
    view! { <Page title=t(text::sign_in())>{farewell} {sso_refusal} {doors.view(ways)}</Page> }
}

fn ways(doors: Doors) -> impl IntoView {
    let password = if doors.passwords {
        password_form(doors)
    } else {
        view! { <Fold summary=t(text::admin_password()) open=failure(SignIn::PATH).is_some()>{password_form(doors)}</Fold> }
            .into_any()
    };
    let sso = doors.single_sign_on.then(|| {
        let zone = || encoded(&browser_zone().unwrap_or_default());
        let href = move || format!("/app/sso?next={}&time_zone={}", encoded(&param("next")), zone());
        let class = if doors.passwords { "button wide" } else { "button wide primary" };
        view! {
            <a class=class href=href rel="external">{t(text::sign_in_with_sso())}</a>
            {doors.passwords.then(|| view! { <p class="or">{t(text::or())}</p> })}
        }
    });
    view! {
        <div class="stack">
            {doors.no_admin.then(|| view! { <Notice>{t(no_admin_yet())}</Notice> })}
            {sso}
            {password}
            {doors.sign_up.then(|| aside(Some(text::new_here()), with_next("/app/signup", &param("next")), text::sign_up()))}
        </div>
    }
}

fn password_form(doors: Doors) -> AnyView {
    view! {
        <Form action=SignIn::PATH>
            <Hidden name="next" value=param("next")/>
            <EmailField autofocus=doors.passwords/>
            <Field name="password" kind="password" label=t(text::password()) autocomplete="current-password" required=true/>
            <Submit label=t(text::sign_in()) class=if doors.passwords { "primary wide" } else { "wide" }/>
        </Form>
        {doors.forgot.then(|| aside(None, "/app/forgot".to_owned(), text::forgot_password()))}
    }
    .into_any()
}

#[component]
pub fn SecondStepPage() -> impl IntoView {
    view! {
        <Page title=t(text::code_title()) lead=t(text::code_lead())>
            <Form action=SignInCode::PATH>
                <Hidden name="next" value=untrack(|| param("next"))/>
                <CodeField autofocus=true/>
                <Submit label=t(text::sign_in()) class="primary wide"/>
            </Form>
            {back_to_sign_in()}
        </Page>
    }
}
