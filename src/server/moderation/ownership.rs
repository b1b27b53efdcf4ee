//! Everyone's links with their owners, and giving them to another owner.

use sea_orm::{ColumnTrait, EntityTrait, QueryFilter};

use super::audit::{self, Action};
use super::{must_administer, users};
use crate::model::link::{LinkQuery, OwnedLinkPage};
use crate::model::text::{grouped, moderation as text};
use crate::model::{Error, ErrorCode, Result};
use crate::server::App;
use crate::server::accounts::{self, Actor, Email};
use crate::server::db::entities::link;
use crate::server::links::{self, Holding};

/// Searches all links, or those of the account with the email `owner`.
pub async fn search(app: &App, actor: &Actor, owner: Option<&str>, query: LinkQuery) -> Result<OwnedLinkPage> {
    actor.must_be_admin()?;
    let owner_id = match owner {
        // No account has the id 0, so an unknown email finds nothing.
        Some(email) => {
            sqlx::query_scalar("SELECT coalesce(min(id), 0) FROM users WHERE email = $1")
                .bind(Email::parse(email).ok().map(|email| email.to_string()))
                .fetch_optional(&app.db.pool())
                .await?
        }
        None => None,
    };
    links::list_all(app, actor, owner_id, query).await
}

/// Gives one of a user's links, or all of them, to the active account with the email `to`. Says how many moved.
pub async fn transfer(app: &App, actor: &Actor, from: i64, link_id: Option<i64>, to: &str) -> Result<usize> {
    must_administer(actor)?;
    let from = users::get(app, actor, from).await?;
    let to = accounts::by_email(app, to).await.map_err(|error| match error.code {
        ErrorCode::Unavailable | ErrorCode::Internal => error,
        _ => Error::invalid("to", text::no_such_user()),
    })?;
    if to.id == from.id {
        return Err(Error::invalid("to", text::same_owner()));
    }
    let (holding, what) = match link_id {
        Some(id) => {
            let theirs = link::Entity::find_by_id(id).filter(link::Column::UserId.eq(from.id));
            let link = theirs.one(&app.db.orm()).await?.ok_or_else(Error::not_found)?;
            (Holding::Link(id), Some(links::short_url(app, link.domain_id, &link.code)))
        }
        None => (Holding::AllOf(from.id), None),
    };
    // Links move in many transactions. The entry comes first, so that a transfer cut off halfway has one too.
    let what = what.unwrap_or_else(|| grouped(from.links));
    audit::record(&app.db.orm(), Some(actor), Action::Transfer, &from.email, &format!("{what} → {}", to.email)).await?;
    links::transfer(app, actor, holding, to.id).await
}
