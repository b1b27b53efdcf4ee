//! The list of a team's members, with their roles.

use duan_model::UserId;
use duan_model::text::accounts::signing_in;
use duan_model::text::{layout, workspaces as text};
use duan_model::workspace::{Member, Role, Workspace};

use crate::ui::kit::*;
use crate::ui::workspace::is_looking_in;

#[server(prefix = "/app/fn", endpoint = "set-role")]
async fn set_role(user_id: UserId, role: Role) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let member = duan_core::workspaces::set_role(&app.db, &scope, scope.workspace(), user_id, role).await?;
    Ok(Done::saying(scope.current().despite_everyone(text::role_set(member.email, role.label()), Some(role))))
}

#[server(prefix = "/app/fn", endpoint = "remove-member")]
async fn remove_member(user_id: UserId) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    duan_core::workspaces::remove_member(&app.db, &scope, scope.workspace(), user_id).await?;
    if user_id == scope.user_id {
        return Ok(Done::go_to(duan_model::account::HOME));
    }
    Ok(Done::saying(scope.current().despite_everyone(text::removed(), None)))
}

#[server(prefix = "/app/fn", endpoint = "appoint-owner")]
async fn appoint_owner(email: String) -> Result<Done> {
    let (app, scope) = crate::http::call::signed_in().await?;
    let member = duan_core::workspaces::appoint_owner(&app.db, &scope, scope.workspace(), &email).await?;
    Ok(Done::saying(text::role_set(member.email, member.role.label())))
}

pub(super) fn card(workspace: &Workspace, members: Vec<Member>) -> AnyView {
    let title = t(text::member_count(members.len()));
    let owners = members.iter().filter(|member| member.is_active_owner()).count();
    let rows = members.into_iter().map(|member| row(workspace, member, owners)).collect_view();
    let everyone = workspace.everyone.map(|role| view! { <Notice>{t(text::everyone_is(role.label()))}</Notice> });
    let role = workspace.role;
    let lead = t(if is_looking_in() { text::looking_in() } else { text::your_role(role.label(), role.explanation()) });
    view! { <Card title lead><ul class="people">{rows}</ul>{everyone}</Card> }.into_any()
}

fn row(workspace: &Workspace, member: Member, owners: usize) -> AnyView {
    let is_me = me().is_some_and(|me| me.id == member.user_id);
    // The last owner can neither leave nor take another role.
    let is_needed = member.is_active_owner() && owners == 1;
    let manages = workspace.role == Role::Owner && !is_needed;
    let role = if manages { role_form(&member) } else { view! { <Badge label=t(member.role.label())/> }.into_any() };
    let Member { user_id, email, active, joined_at, .. } = member;
    let (label, question) = if is_me {
        (text::leave(), text::leave_question(&workspace.name))
    } else {
        (text::remove(), text::remove_question(&email))
    };
    let remove = (manages || (is_me && !is_needed)).then(|| {
        view! {
            <Form action=RemoveMember::PATH key=user_id.to_string() class="inline">
                <Hidden name="user_id" value=user_id/>
                <Confirm label=t(label) question=t(question) class="quiet small danger"/>
            </Form>
        }
    });
    view! {
        <li>
            <div>
                <p class="row">
                    <strong>{email}</strong>
                    {is_me.then(|| view! { <Badge label=t(text::you()) tone=Tone::Success/> })}
                    {(!active).then(|| view! { <Badge label=t(text::inactive()) tone=Tone::Warning/> })}
                </p>
                <p class="hint">{t(text::joined_on(date(joined_at)))}</p>
            </div>
            <div class="row">{role}{remove}</div>
        </li>
    }
    .into_any()
}

/// Its button shows once another role is chosen.
fn role_form(member: &Member) -> AnyView {
    let options = Role::ALL.map(|role| (role.name().to_owned(), t(role.label()))).to_vec();
    let (user_id, label, value) = (member.user_id, t(text::role_of(&member.email)), member.role.name());
    view! {
        <Form action=SetRole::PATH key=user_id.to_string() class="row role-form" reset=true>
            <Hidden name="user_id" value=user_id/>
            <Select name="role" label options value hide_label=true/>
            <Submit label=t(layout::save()) class="small primary"/>
        </Form>
    }
    .into_any()
}

pub(super) fn appoint_card() -> AnyView {
    view! {
        <Card title=t(text::no_owner()) lead=t(text::no_owner_lead())>
            <Form action=AppointOwner::PATH>
                <Field name="email" label=t(signing_in::email()) inputmode="email" autocomplete="off" required=true/>
                <Submit label=t(text::appoint())/>
            </Form>
        </Card>
    }
    .into_any()
}
