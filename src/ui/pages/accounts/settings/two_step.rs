//! The card for two-step sign-in: setting up an authenticator app, recovery codes, and turning it off.

use duan_model::account::{Enrolment, SECURITY_SETTINGS, TwoStep};
use duan_model::text::accounts::{settings as text, signing_in};
use duan_model::text::layout;

use super::super::CodeField;
use super::current_password;
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "turn-on-two-step")]
async fn turn_on_two_step(code: String, #[server(default)] current_password: String) -> Result<Vec<String>> {
    use duan_core::accounts::two_step;
    let browser = crate::http::call::browser().await?;
    let scope = browser.signed_in()?;
    let (pass, codes) = two_step::turn_on(&browser.app.accounts, scope, &current_password, &code).await?;
    browser.sign_in(pass).await.map(|()| codes)
}

#[server(prefix = "/app/fn", endpoint = "renew-recovery-codes")]
async fn renew_recovery_codes(code: String) -> Result<Vec<String>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::accounts::two_step::renew_recovery_codes(&app.accounts, &scope, &code).await
}

#[server(prefix = "/app/fn", endpoint = "turn-off-two-step")]
async fn turn_off_two_step(code: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::accounts::two_step::turn_off(&app.accounts, &scope, &code).await?;
    Ok(Done::saying(text::two_step_turned_off()).then_go_to(SECURITY_SETTINGS))
}

pub(super) fn card(state: TwoStep, enrolment: Option<Enrolment>, has_password: bool) -> AnyView {
    let content = match (state, enrolment) {
        (TwoStep::On { recovery_codes_left }, _) => manage(recovery_codes_left),
        (TwoStep::Off, Some(enrolment)) => enrol(enrolment, has_password),
        (TwoStep::Off, None) => {
            let href = format!("{SECURITY_SETTINGS}&enrol=1");
            view! { <a class="button" href=href data-noscroll="">{t(text::set_up_two_step())}</a> }.into_any()
        }
    };
    view! { <Card title=t(signing_in::code_title()) lead=t(text::two_step_lead())>{content}</Card> }.into_any()
}

fn enrol(Enrolment { qr_svg, secret }: Enrolment, has_password: bool) -> AnyView {
    view! {
        <Form action=TurnOnTwoStep::PATH>
            <p>{t(text::scan_this())}</p>
            <div class="enrolment-qr" role="img" aria-label=t(text::qr_code()) inner_html=qr_svg></div>
            <CopyField text=secret/>
            <CodeField/>
            {current_password(has_password)}
            <div class="row">
                <Submit label=t(text::turn_on())/>
                <a class="button quiet" href=SECURITY_SETTINGS data-noscroll="">{t(layout::cancel())}</a>
            </div>
        </Form>
    }
    .into_any()
}

fn manage(codes_left: usize) -> AnyView {
    let with_code = |action: &'static str, summary: Text, label: Text, class: &'static str| {
        view! {
            <Fold summary=t(summary) open=failure(action).is_some()>
                <Form action reset=true><p class="muted">{t(signing_in::code_lead())}</p><CodeField/><Submit label=t(label) class/></Form>
            </Fold>
        }
    };
    view! {
        <p class="row"><Badge label=t(text::on()) tone=Tone::Success/><span>{t(text::codes_left(codes_left))}</span></p>
        {with_code(RenewRecoveryCodes::PATH, text::new_recovery_codes(), text::replace_codes(), "")}
        {with_code(TurnOffTwoStep::PATH, text::stop_two_step(), text::turn_off(), "danger")}
    }
    .into_any()
}

/// The codes that were just made. They are not stored, so this is the one time that they can be shown.
pub(super) fn recovery_codes() -> Option<AnyView> {
    let codes = result::<TurnOnTwoStep>().or_else(result::<RenewRecoveryCodes>)?;
    let all = codes.join("\n");
    let list = NodeRef::<leptos::html::Ul>::new();
    list.on_load(|list| request_animation_frame(move || drop(list.focus())));
    let card = view! {
        <Card title=t(text::recovery_codes()) lead=t(text::recovery_codes_lead())>
            <ul class="recovery-codes" tabindex="-1" node_ref=list aria-label=t(text::recovery_codes())>
                {codes.into_iter().map(|code| view! { <li><code>{code}</code></li> }).collect_view()}
            </ul>
            <CopyButton text=all/>
        </Card>
    };
    Some(view! { <div class="settings">{card}</div> }.into_any())
}
