//! One account as an admin sees it: its limits, its access, and passing its links on.

use duan_model::account::OneTimeLink;
use duan_model::moderation::{User, UserState};
use duan_model::page::encoded;
use duan_model::text::moderation as text;
use duan_model::{LinkId, UserId};

use super::users::badges;
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "get-user")]
async fn get_user(id: UserId) -> Result<User> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::moderation::users::get(&app.db, &scope, id).await
}

#[server(prefix = "/app/fn", endpoint = "set-user-access")]
async fn set_user_access(
    id: UserId,
    state: Option<UserState>,
    banned: Option<bool>,
    deactivated: Option<bool>,
    is_admin: Option<bool>,
) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let change = duan_model::moderation::UserChange { state, banned, deactivated, is_admin, ..Default::default() };
    let user = duan_core::moderation::users::change(&app.moderation, &scope, id, change).await?;
    // An admin who steps down can no longer see this page.
    Ok(if id == scope.user_id && !user.is_admin { Done::go_to("/app/links") } else { Done::saying(text::saved()) })
}

#[server(prefix = "/app/fn", endpoint = "set-user-limits")]
async fn set_user_limits(
    id: UserId,
    rate_limit: String,
    link_quota: String,
    #[server(flatten)] twins: Twins,
) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let quota = twins.changed("link_quota", link_quota).map(|typed| duan_core::moderation::users::parse_quota(&typed));
    let change = duan_model::moderation::UserChange {
        rate_limit: twins.changed("rate_limit", rate_limit).map(Some),
        link_quota: quota.transpose()?,
        ..Default::default()
    };
    duan_core::moderation::users::change(&app.moderation, &scope, id, change).await?;
    Ok(Done::saying(text::saved()))
}

#[server(prefix = "/app/fn", endpoint = "make-reset-link")]
async fn make_reset_link(id: UserId) -> Result<OneTimeLink> {
    use crate::http::{call, client};
    let (app, scope) = call::signed_in().await?;
    let lang = client::language(&call::parts()?.headers);
    duan_core::accounts::reset_link(&app.accounts, &scope, id, lang).await
}

#[server(prefix = "/app/fn", endpoint = "transfer-links")]
pub async fn transfer_links(id: UserId, link_id: Option<LinkId>, to: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let moved = duan_core::moderation::ownership::transfer(&app.moderation, &scope, id, link_id, &to).await?;
    Ok(Done::saying(text::transferred(moved, to.trim())))
}

#[component]
pub fn UserPage() -> impl IntoView {
    let id = path_id();
    let user = load(move || get_user(id.get()));
    view! { <div class="page"><JobsUnderway/>{user.view(page)}</div> }
}

fn page(user: User) -> AnyView {
    let lead = format!("{} · {}", t(text::link_count(user.links)), t(text::joined_on(date(user.created_at))));
    let links = format!("/app/admin/links?owner={}", encoded(&user.email));
    let actions = view! { {badges(&user)} <a class="button" href=links>{t(text::see_links())}</a> }.into_any();
    let id = user.id;
    let question = t(text::transfer_question(user.links));
    let rate = user.rate_limit.clone().unwrap_or_default();
    let quota = user.link_quota.map(|most| most.to_string()).unwrap_or_default();
    let twins = [was("rate_limit", &rate), was("link_quota", &quota)];
    view! {
        <Page title=user.email.clone() lead actions>
            <div class="columns wide">
                <Card title=t(text::limits_title()) lead=t(text::limits_lead())>
                    <Form action=SetUserLimits::PATH>
                        <Hidden name="id" value=id/>
                        <Field name="rate_limit" label=t(text::rate_limit()) value=rate hint=t(text::rate_limit_hint())/>
                        <Field name="link_quota" label=t(text::link_quota()) value=quota inputmode="numeric"/>
                        {twins}
                        <Submit label=t(text::save())/>
                    </Form>
                </Card>
                <Card title=t(text::transfer_title()) lead=t(text::transfer_lead())>
                    <Form action=TransferLinks::PATH>
                        <Hidden name="id" value=id/>
                        <Field name="to" label=t(text::new_owner()) inputmode="email" required=true/>
                        <Confirm label=t(text::transfer()) question class=""/>
                    </Form>
                </Card>
            </div>
            <Card title=t(text::access_title())>{access(&user)}</Card>
        </Page>
    }
    .into_any()
}

fn access(user: &User) -> AnyView {
    let id = user.id;
    // Each row says what its button does, and the button asks once more.
    let row = |sentence: Text, label: Text, class: &'static str, name: &'static str, value: &'static str| {
        let (sentence, question) = (t(sentence.clone()), t(sentence));
        view! {
            <Form action=SetUserAccess::PATH key=name class="admin-row">
                <p>{sentence}</p>
                <Hidden name="id" value=id/>
                <Confirm label=t(label) question class name value/>
            </Form>
        }
    };
    let admin = match user.is_admin {
        true => row(text::admin_text(), text::revoke_admin(), "", "is_admin", "false"),
        false => row(text::admin_text(), text::grant_admin(), "", "is_admin", "true"),
    };
    let pause = match user.deactivated {
        true => row(text::reactivate_text(), text::reactivate(), "", "deactivated", "false"),
        false => row(text::deactivate_text(), text::deactivate(), "danger", "deactivated", "true"),
    };
    let ban = match user.state {
        UserState::Banned => row(text::unban_text(), text::unban(), "", "banned", "false"),
        _ => row(text::ban_would(&user.email, user.links), text::ban(), "danger", "banned", "true"),
    };
    let reset = (user.state == UserState::Active).then(|| {
        view! {
            <Form action=MakeResetLink::PATH class="admin-row">
                <p>{t(text::reset_text())}</p>
                <Hidden name="id" value=id/>
                <Submit label=t(text::reset()) class=""/>
            </Form>
            {|| result::<MakeResetLink>().map(one_time_link)}
        }
    });
    (reset, admin, pause, ban).into_any()
}
