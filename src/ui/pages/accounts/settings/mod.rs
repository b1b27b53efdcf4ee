//! The settings page: the account, how it signs in, its workspaces and its API keys.

mod account;
mod keys;
mod security;
mod teams;
mod two_step;

use duan_model::account::{Enrolment, KeyInfo, Me, Security, WORKSPACE_SETTINGS};
use duan_model::text::accounts::settings as text;
use duan_model::text::{webhooks, workspaces};
use duan_model::workspace::{Role, Workspace};
use serde::{Deserialize, Serialize};

use super::param;
use crate::ui::context::context;
use crate::ui::kit::*;
use crate::ui::workspace::role;

/// What one tab shows.
#[derive(Clone, Serialize, Deserialize)]
enum SettingsTab {
    Account { me: Me, security: Security, zones: Vec<String> },
    Security { security: Security, enrolment: Option<Enrolment>, proof: Option<String> },
    Keys(Vec<KeyInfo>),
    Workspaces(Vec<Workspace>),
}

#[server(prefix = "/app/fn", endpoint = "settings")]
async fn read_settings(#[server(default)] tab: String, #[server(default)] enrol: bool) -> Result<SettingsTab> {
    use crate::http::call;
    use duan_core::accounts;
    use duan_model::account::TwoStep;
    let (app, scope) = call::signed_in().await?;
    if tab == "api" {
        return accounts::keys(&app.db, &scope).await.map(SettingsTab::Keys);
    }
    if tab == "workspaces" {
        return Ok(SettingsTab::Workspaces(scope.workspaces().to_vec()));
    }
    let security = accounts::security(&app.accounts, &scope).await?;
    if tab != "security" {
        let zones = accounts::time_zones(&scope);
        return Ok(SettingsTab::Account { me: scope.me(), security, zones });
    }
    let browser = call::browser().await?;
    let enrolment = match security.two_step {
        TwoStep::Off if enrol => Some(accounts::two_step::enrolment(&app.accounts, &scope, &browser.caller).await?),
        _ => None,
    };
    Ok(SettingsTab::Security { security, enrolment, proof: browser.proof() })
}

#[component]
pub fn SettingsPage() -> impl IntoView {
    let shown = load(|| read_settings(param("tab"), query("enrol").is_some()));
    let content = |shown| {
        let cards = match shown {
            SettingsTab::Account { me, security, zones } => account::cards(me, &security, zones),
            SettingsTab::Security { security, enrolment, proof } => security::cards(security, enrolment, proof),
            SettingsTab::Keys(keys) => keys::cards(keys),
            SettingsTab::Workspaces(all) => teams::cards(&all),
        };
        view! { <div class="settings">{cards}</div> }
    };
    // Outside the data's view, so that they are shown even if it cannot be loaded again.
    let recovery_codes = || two_step::recovery_codes().filter(|_| param("tab") == "security");
    view! {
        <Page title=t(text::settings())>
            {settings_tabs()}
            {recovery_codes}
            {shown.on_failure(keys::fresh)}
            {shown.view(content)}
        </Page>
    }
}

/// The webhooks are a page of their own, since they differ by workspace.
pub fn settings_tabs() -> AnyView {
    let path = context().path;
    let tabs = move || {
        let tab = query("tab").filter(|tab| ["security", "workspaces", "api"].contains(&tab.as_str()));
        let tab = if path.get() == "/app/webhooks" { "webhooks".to_owned() } else { tab.unwrap_or_default() };
        let of_owners = (role() == Some(Role::Owner)).then(
            || view! { <Tab href=scoped("/app/webhooks") label=t(webhooks::webhooks()) current=tab == "webhooks"/> },
        );
        view! {
            <Tab href=scoped("/app/settings") label=t(text::account()) current=tab.is_empty()/>
            <Tab href=scoped("/app/settings?tab=security") label=t(text::security()) current=tab == "security"/>
            <Tab href=scoped(WORKSPACE_SETTINGS) label=t(workspaces::workspaces()) current=tab == "workspaces"/>
            <Tab href=scoped("/app/settings?tab=api") label=t(text::api_keys()) current=tab == "api"/>
            {of_owners}
        }
    };
    view! { <Tabs label=t(text::settings())>{tabs}</Tabs> }.into_any()
}

/// Asks for the password again, of an account that has one.
fn current_password(has_password: bool) -> Option<AnyView> {
    let label = t(text::current_password());
    has_password.then(|| {
        view! { <Field name="current_password" kind="password" label autocomplete="current-password" required=true/> }.into_any()
    })
}
