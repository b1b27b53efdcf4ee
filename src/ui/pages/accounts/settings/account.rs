//! The account tab: time zone, email, and taking one's data away.

use duan_model::account::{Me, Security};
use duan_model::text::accounts::{email_from_sso, settings as text, signing_in};

use super::super::browser_zone;
use super::current_password;
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "set-time-zone")]
async fn set_time_zone(time_zone: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::accounts::set_time_zone(&app.db, &scope, &time_zone).await?;
    Ok(Done::saying(text::time_zone_saved()))
}

#[server(prefix = "/app/fn", endpoint = "change-email")]
async fn change_email(email: String, #[server(default)] current_password: String) -> Result<Done> {
    let browser = crate::http::call::browser().await?;
    let scope = browser.signed_in()?;
    let lang = browser.caller.lang;
    duan_core::accounts::change_email(&browser.app.accounts, scope, &current_password, &email, lang).await?;
    Ok(Done::saying(text::email_changed()))
}

#[server(prefix = "/app/fn", endpoint = "delete-account")]
async fn delete_account(email: String, #[server(default)] current_password: String) -> Result<Done> {
    let browser = crate::http::call::browser().await?;
    let (app, scope) = (&browser.app, browser.signed_in()?);
    duan_core::leaving::delete_account(&app.accounts, &app.links, scope, &current_password, &email).await?;
    browser.sign_out().await.map(|()| Done::go_to("/app/login?deleted=1"))
}

pub(super) fn cards(me: Me, security: &Security, zones: Vec<String>) -> AnyView {
    let Security { has_password, may_use_password, .. } = *security;
    let options = zones.into_iter().map(|zone| (zone.clone(), zone.replace('_', " "))).collect();
    let (chosen, email) = (me.time_zone.clone(), me.email.clone());
    let suggestion = move || {
        let zone = browser_zone().filter(|zone| *zone != chosen)?;
        let label = t(text::use_browser_zone(zone.replace('_', " ")));
        Some(view! {
            <Form action=SetTimeZone::PATH key="browser" class="inline">
                <Hidden name="time_zone" value=zone/>
                <Submit label class="quiet small"/>
            </Form>
        })
    };
    view! {
        <Card title=t(text::time_zone()) lead=t(text::time_zone_lead())>
            <Form action=SetTimeZone::PATH>
                <Select name="time_zone" label=t(text::time_zone()) hide_label=true options value=me.time_zone/>
                <Submit label=t(text::save_time_zone()) class=""/>
            </Form>
            {suggestion}
        </Card>
        <Card title=t(signing_in::email()) lead=t(text::email_lead(&me.email))>{email_form(may_use_password, has_password)}</Card>
        <Card title=t(text::your_data()) lead=t(text::your_data_lead())>
            <a class="button" href="/app/settings/data" rel="external">{t(text::download_data())}</a>
        </Card>
        <Card title=t(text::delete_account()) lead=t(text::delete_lead()) class="danger">
            <Form action=DeleteAccount::PATH>
                <Field name="email" label=t(text::type_email(email)) inputmode="email" autocomplete="off" required=true/>
                {current_password(has_password)}
                <Submit label=t(text::delete_my_account()) class="danger"/>
            </Form>
        </Card>
    }
    .into_any()
}

fn email_form(may_change: bool, has_password: bool) -> AnyView {
    if !may_change {
        return view! { <p class="muted">{t(email_from_sso())}</p> }.into_any();
    }
    view! {
        <Form action=ChangeEmail::PATH reset=true>
            <Field name="email" label=t(text::new_email()) inputmode="email" autocomplete="email" required=true/>
            {current_password(has_password)}
            <Submit label=t(text::change_email()) class=""/>
        </Form>
    }
    .into_any()
}
