//! The admin's list of accounts, and the two ways to add one.

use duan_model::account::OneTimeLink;
use duan_model::moderation::{Listing, User, UserState};
use duan_model::text::{layout, moderation as text};

use super::invitations::OpenInvitations;
use super::nothing_found;
use crate::ui::kit::*;

#[server(prefix = "/app/fn", endpoint = "list-users")]
async fn list_users(q: Option<String>, cursor: Option<String>) -> Result<Listing<User>> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let search = duan_model::moderation::Search { q, limit: None, cursor };
    duan_core::moderation::users::list(&app.moderation, &scope, &search).await
}

#[server(prefix = "/app/fn", endpoint = "invite-user")]
async fn invite_user(#[server(default)] email: String) -> Result<OneTimeLink> {
    use crate::http::{call, client};
    let (app, scope) = call::signed_in().await?;
    let lang = client::language(&call::parts()?.headers);
    duan_core::accounts::invite(&app.accounts, &scope, &email, lang).await
}

#[server(prefix = "/app/fn", endpoint = "create-user")]
async fn create_user(email: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let id = duan_core::moderation::users::create(&app.db, &scope, &email).await?;
    Ok(Done::go_to(format!("/app/admin/users/{id}")))
}

#[component]
pub fn UsersPage() -> impl IntoView {
    let users = load(|| list_users(query("q"), query("cursor")));
    view! {
        <Page title=t(layout::users()) lead=t(text::users_lead())>
            <div class="columns wide">
                <Card title=t(text::invite_title()) lead=t(text::invite_lead())>
                    <Form action=InviteUser::PATH class="row" reset=true>
                        <Field name="email" label=t(text::email()) inputmode="email" autocomplete="off"/>
                        <Submit label=t(text::invite())/>
                    </Form>
                    {|| result::<InviteUser>().map(one_time_link)}
                </Card>
                <Card title=t(text::create_title()) lead=t(text::create_lead())>
                    <Form action=CreateUser::PATH class="row">
                        <Field name="email" label=t(text::email()) inputmode="email" autocomplete="off" required=true/>
                        <Submit label=t(text::create()) class=""/>
                    </Form>
                </Card>
            </div>
            <OpenInvitations/>
            <Card class="flush">
                <Filters><Search label=t(text::search_users())/></Filters>
                {users.view(table)}
            </Card>
        </Page>
    }
}

pub(super) fn badges(user: &User) -> AnyView {
    let state = match user.state {
        UserState::Active => None,
        UserState::Deactivated => Some((text::state_deactivated(), Tone::Neutral)),
        UserState::Banned => Some((text::state_banned(), Tone::Danger)),
    };
    let badges = user.is_admin.then(|| (layout::an_admin(), Tone::Success)).into_iter().chain(state);
    badges.map(|(label, tone)| view! { <Badge label=t(label) tone/> }).collect_view().into_any()
}

fn table(Listing { items, next }: Listing<User>) -> AnyView {
    if items.is_empty() {
        return nothing_found();
    }
    let row = |user: User| {
        let badges = badges(&user);
        view! {
            <tr>
                <th scope="row">
                    <div class="row"><a class="truncate" href=format!("/app/admin/users/{}", user.id)>{user.email}</a>{badges}</div>
                </th>
                <td>{grouped(user.links)}</td>
                <td class="muted nowrap">{date(user.created_at)}</td>
            </tr>
        }
    };
    view! {
        <Table label=t(layout::users())>
            {table_head(vec![text::email(), layout::links(), text::joined()], false)}
            <tbody>{items.into_iter().map(row).collect_view()}</tbody>
        </Table>
        <Pager next/>
    }
    .into_any()
}
