//! The pages that make an account: sign-up, and the set-up that makes the first admin.

use duan_model::account::{Doors, with_next};
use duan_model::text::accounts::signing_in as text;

use super::{
    EmailField, NewPasswordField, arrival_fields, aside, back_to_sign_in, param, plain_http_warning, refusal, way_on,
};
use crate::ui::kit::*;

/// The inner result is the page's to show: why sign-up is closed, or the email that an invitation is for.
#[server(prefix = "/app/fn", endpoint = "check-sign-up")]
async fn check_sign_up(#[server(default)] token: String) -> Result<Result<Option<String>>> {
    let app = crate::http::call::app().await?;
    Ok(duan_core::accounts::sign_up_email(&app.accounts, &token).await)
}

#[server(prefix = "/app/fn", endpoint = "sign-up")]
async fn sign_up(
    email: String,
    password: String,
    #[server(default)] time_zone: String,
    #[server(default)] token: String,
    #[server(default)] next: String,
) -> Result<Done> {
    use duan_core::accounts::{self, Newcomer, SignIn};
    let browser = crate::http::call::browser().await?;
    browser.must_keep_cookies()?;
    let pass = accounts::sign_up(&browser.app.accounts, &browser.caller, Newcomer { email, password, token }).await?;
    browser.enter(SignIn::Done(pass), &next, &time_zone).await.map(Done::go_to)
}

#[server(prefix = "/app/fn", endpoint = "check-setup")]
async fn check_setup(#[server(default)] token: String) -> Result<Result<()>> {
    let app = crate::http::call::app().await?;
    Ok(duan_core::accounts::check_setup_link(&app.db.orm(), &token).await)
}

#[server(prefix = "/app/fn", endpoint = "set-up")]
async fn set_up(
    email: String,
    password: String,
    #[server(default)] time_zone: String,
    #[server(default)] token: String,
) -> Result<Done> {
    use duan_core::accounts::{self, Newcomer, SignIn};
    let browser = crate::http::call::browser().await?;
    browser.must_keep_cookies()?;
    let pass = accounts::set_up(&browser.app.db, Newcomer { email, password, token }).await?;
    browser.enter(SignIn::Done(pass), "", &time_zone).await.map(Done::go_to)
}

#[component]
pub fn SignupPage() -> impl IntoView {
    let open = load(|| {
        let reserved = check_sign_up(param("token"));
        async { Ok((reserved.await?, super::sign_in::ways_in().await?)) }
    });
    let page = |(reserved, doors): (Result<Option<String>>, Doors)| {
        let lead =
            if reserved.is_ok() && !param("token").is_empty() { text::invited_lead() } else { text::sign_up_lead() };
        let content = match reserved {
            Ok(email) => form(SignUp::PATH, email.unwrap_or_default(), text::create_account()),
            Err(error) => {
                let uninvited = doors.sign_up.then(|| way_on("/app/signup", text::sign_up_uninvited()));
                view! { <div class="stack">{refusal(*error.detail)} {uninvited}</div> }.into_any()
            }
        };
        view! {
            <Page title=t(text::sign_up()) lead=t(lead)>
                {plain_http_warning}
                {content}
                {aside(Some(text::have_account()), with_next("/app/login", &param("next")), text::sign_in())}
            </Page>
        }
    };
    open.view(page)
}

#[component]
pub fn SetupPage() -> impl IntoView {
    let open = load(|| check_setup(param("token")));
    let content = |open: Result<()>| match open {
        Ok(()) => form(SetUp::PATH, String::new(), text::create_account()),
        Err(error) => (refusal(*error.detail), back_to_sign_in()).into_any(),
    };
    view! { <Page title=t(text::setup_title()) lead=t(text::setup_lead())>{plain_http_warning} {open.view(content)}</Page> }
}

pub(super) fn form(action: &'static str, email: String, label: Text) -> AnyView {
    let invited = !email.is_empty();
    view! {
        <Form action>
            <Hidden name="token" value=param("token")/>
            {arrival_fields()}
            <EmailField value=email autofocus=!invited/>
            <NewPasswordField label=text::password() autofocus=invited/>
            <Submit label=t(label) class="primary wide"/>
        </Form>
    }
    .into_any()
}
