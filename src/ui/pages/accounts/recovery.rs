//! The pages for a forgotten password: asking for a link, and using one.

use duan_model::account::Doors;
use duan_model::text::accounts::{no_mail, signing_in as text};

use super::{
    EmailField, NewPasswordField, arrival_fields, back_to_sign_in, param, plain_http_warning, refusal, way_on,
};
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "forgot-password")]
async fn forgot_password(email: String, #[server(default)] next: String) -> Result<Done> {
    let browser = crate::http::call::browser().await?;
    duan_core::accounts::forgot_password(&browser.app.accounts, &browser.caller, &email, &next)?;
    Ok(Done::default())
}

/// The inner result is the page's to show: whose link this is, or why it no longer works.
#[server(prefix = "/app/fn", endpoint = "check-reset")]
async fn check_reset(#[server(default)] token: String) -> Result<Result<String>> {
    let app = crate::http::call::app().await?;
    Ok(duan_core::accounts::reset_link_email(&app.accounts, &token).await)
}

#[server(prefix = "/app/fn", endpoint = "reset-password")]
async fn reset_password(
    #[server(default)] token: String,
    password: String,
    #[server(default)] next: String,
    #[server(default)] time_zone: String,
) -> Result<Done> {
    let browser = crate::http::call::browser().await?;
    browser.must_keep_cookies()?;
    let sign_in = duan_core::accounts::reset_password(&browser.app.accounts, &token, &password).await?;
    browser.enter(sign_in, &next, &time_zone).await.map(Done::go_to)
}

#[component]
pub fn ForgotPage() -> impl IntoView {
    let doors = load(super::sign_in::ways_in);
    let sent =
        || result::<ForgotPassword>().map(|_| view! { <Notice tone=Tone::Success>{t(text::link_sent())}</Notice> });
    let content = move |doors: Doors| {
        if !doors.forgot {
            return view! { <Notice>{t(no_mail())}</Notice> }.into_any();
        }
        view! {
            <Form action=ForgotPassword::PATH>
                <p class="muted">{t(text::forgot_lead())}</p>
                <Hidden name="next" value=param("next")/>
                <EmailField autofocus=true/>
                <Submit label=t(text::send_link()) class="primary wide"/>
                {sent}
            </Form>
        }
        .into_any()
    };
    view! { <Page title=t(text::forgot_title())>{doors.view(content)} {back_to_sign_in}</Page> }
}

#[component]
pub fn ResetPage() -> impl IntoView {
    let link = load(|| {
        let holder = check_reset(param("token"));
        async { Ok((holder.await?, super::sign_in::ways_in().await?)) }
    });
    let form = |email: String| {
        view! {
            <Form action=ResetPassword::PATH>
                <Hidden name="token" value=param("token")/>
                {arrival_fields()}
                // Shown, so that people and password managers know whose password this is.
                <div class="field">
                    <label for="reset-email">{t(text::email())}</label>
                    <input id="reset-email" type="text" value=email autocomplete="username" readonly/>
                </div>
                <NewPasswordField label=text::new_password() autofocus=true/>
                <Submit label=t(text::set_password()) class="primary wide"/>
            </Form>
        }
        .into_any()
    };
    let content = move |(holder, doors): (Result<String>, Doors)| holder.map_or_else(|error| spent(error, doors), form);
    view! { <Page title=t(text::reset_title())>{plain_http_warning} {link.view(content)} {back_to_sign_in}</Page> }
}

/// Why a reset link does not work, and how to come by one that does.
fn spent(error: Error, doors: Doors) -> AnyView {
    let another = if doors.forgot {
        way_on("/app/forgot", text::get_new_link())
    } else {
        view! { <p class="muted">{t(no_mail())}</p> }.into_any()
    };
    view! { <div class="stack">{refusal(*error.detail)} {another}</div> }.into_any()
}
