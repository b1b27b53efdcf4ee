//! The sign-in page, and its second step.

use duan_model::account::{Doors, safe_next, with_next};
use duan_model::page::encoded;
use duan_model::text::accounts::{no_admin_yet, signing_in as text};

use super::{
    CodeField, EmailField, arrival_fields, aside, back_to_sign_in, browser_zone, param, plain_http_warning, sso_refusal,
};
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "doors")]
pub(super) async fn ways_in() -> Result<Doors> {
    let app = crate::http::call::app().await?;
    duan_core::accounts::doors(&app.accounts).await
}

#[server(prefix = "/app/fn", endpoint = "sign-in")]
async fn sign_in(
    email: String,
    password: String,
    #[server(default)] next: String,
    #[server(default)] time_zone: String,
) -> Result<Done> {
    let browser = crate::http::call::browser().await?;
    browser.must_keep_cookies()?;
    let sign_in = duan_core::accounts::sign_in(&browser.app.accounts, &browser.caller, &email, &password).await?;
    browser.enter(sign_in, &next, &time_zone).await.map(Done::go_to)
}

#[server(prefix = "/app/fn", endpoint = "sign-in-code")]
async fn sign_in_code(code: String, #[server(default)] next: String) -> Result<Done> {
    crate::http::call::browser().await?.enter_code(&code, &next).await.map(Done::go_to)
}

#[component]
pub fn LoginPage() -> impl IntoView {
    let doors = load(ways_in);
    let farewell =
        || query("deleted").map(|_| view! { <Notice tone=Tone::Success>{t(text::account_deleted())}</Notice> });
    view! {
        <Page title=t(text::sign_in())>{farewell} {sso_refusal} {plain_http_warning} {already_in} {doors.view(ways)}</Page>
    }
}

/// For someone who is signed in, and came by a bookmark, a spent link or the Back button.
fn already_in() -> Option<AnyView> {
    let sentence = t(text::signed_in_as(me()?.email));
    let href = safe_next(&param("next")).to_owned();
    let notice = view! { <Notice><p>{sentence}</p><p><a href=href rel="external">{t(text::go_on())}</a></p></Notice> };
    Some(notice.into_any())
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
    let forgot = if doors.forgot {
        aside(None, with_next("/app/forgot", &param("next")), text::forgot_password())
    } else {
        view! { <p class="aside">{t(text::forgot_without_mail())}</p> }.into_any()
    };
    view! {
        <Form action=SignIn::PATH>
            {arrival_fields()}
            <EmailField autofocus=doors.passwords/>
            <Field name="password" kind="password" label=t(text::password()) autocomplete="current-password" required=true/>
            <Submit label=t(text::sign_in()) class=if doors.passwords { "primary wide" } else { "wide" }/>
        </Form>
        {forgot}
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
            {back_to_sign_in}
        </Page>
    }
}
