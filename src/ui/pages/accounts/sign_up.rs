//! The pages that make an account: sign-up, and the set-up that makes the first admin.

use super::{EmailField, NewPasswordField, aside, back_to_sign_in, browser_zone, param, unless_refused};
use crate::model::account::with_next;
use crate::model::text::accounts::entry as text;
use crate::ui::kit::*;

/// The inner result is the page's to show: why sign-up is closed, or the email that an invitation is for.
#[server(prefix = "/app/fn", endpoint = "check-sign-up")]
async fn check_sign_up(#[server(default)] token: String) -> Result<Result<Option<String>>> {
    Ok(crate::server::accounts::sign_up_email(&crate::server::http::call::app().await?, &token).await)
}

#[server(prefix = "/app/fn", endpoint = "sign-up")]
async fn sign_up(
    email: String,
    password: String,
    #[server(default)] time_zone: String,
    #[server(default)] token: String,
    #[server(default)] next: String,
) -> Result<Done> {
    use crate::server::accounts::{self, Entry, Newcomer};
    let browser = crate::server::http::call::browser().await?;
    let pass = accounts::sign_up(&browser.app, &browser.caller, Newcomer { email, password, time_zone, token }).await?;
    browser.enter(Entry::Done(pass), &next).await.map(Done::go_to)
}

#[server(prefix = "/app/fn", endpoint = "check-setup")]
async fn check_setup(#[server(default)] token: String) -> Result<Result<()>> {
    Ok(crate::server::accounts::check_setup_link(&crate::server::http::call::app().await?.db.orm(), &token).await)
}

#[server(prefix = "/app/fn", endpoint = "set-up")]
async fn set_up(
    email: String,
    password: String,
    #[server(default)] time_zone: String,
    #[server(default)] token: String,
) -> Result<Done> {
    use crate::server::accounts::{self, Entry, Newcomer};
    let browser = crate::server::http::call::browser().await?;
    let pass = accounts::set_up(&browser.app, Newcomer { email, password, time_zone, token }).await?;
    browser.enter(Entry::Done(pass), "").await.map(Done::go_to)
}

#[component]
pub fn SignupPage() -> impl IntoView {
    let open = load(|| check_sign_up(param("token")));
    let lead = if untrack(|| param("token")).is_empty() { text::sign_up_lead() } else { text::invited_lead() };
    view! {
        <Page title=t(text::sign_up()) lead=t(lead)>
            {open.view(|open| unless_refused(open, |email| form(SignUp::PATH, email.unwrap_or_default())))}
            {move || aside(Some(text::have_account()), with_next("/app/login", &param("next")), text::sign_in())}
        </Page>
    }
}

#[component]
pub fn SetupPage() -> impl IntoView {
    let open = load(|| check_setup(param("token")));
    let content = |open: Result<()>| {
        (unless_refused(open.clone(), |()| form(SetUp::PATH, String::new())), open.is_err().then(back_to_sign_in))
    };
    view! { <Page title=t(text::setup_title()) lead=t(text::setup_lead())>{open.view(content)}</Page> }
}

fn form(action: &'static str, email: String) -> AnyView {
    let invited = !email.is_empty();
    view! {
        <Form action>
            <Hidden name="token" value=param("token")/>
            <Hidden name="next" value=param("next")/>
            <input type="hidden" name="time_zone" value=|| browser_zone().unwrap_or_default()/>
            <EmailField value=email autofocus=!invited/>
            <NewPasswordField label=text::password() autofocus=invited/>
            <Submit label=t(text::create_account()) class="primary wide"/>
        </Form>
    }
    .into_any()
}
