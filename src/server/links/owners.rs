//! What becomes of links when someone leaves.

use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, TransactionTrait};

use super::history::Edit;
use super::{claim, trash};
use crate::model::Result;
use crate::server::accounts::Actor;
use crate::server::db::entities::{code, link};
use crate::server::{App, feed};

#[derive(Clone, Copy, Debug)]
pub enum Holding {
    Link(i64),
    /// All of a user's links, and the codes that they have retired.
    AllOf(i64),
}

/// Gives links to the user `to`, with their codes, history and statistics, whatever that user's quota. Says how many.
pub async fn transfer(app: &App, admin: &Actor, holding: Holding, to: i64) -> Result<usize> {
    admin.must_be_admin()?;
    admin.must_write()?;
    let (condition, from) = match holding {
        Holding::Link(id) => ("id = $2 AND user_id <> $3", id),
        Holding::AllOf(user) => ("user_id = $2 AND user_id <> $3", user),
    };
    let hand_over = || code::Entity::update_many().col_expr(code::Column::UserId, Expr::value(to));
    let mut moved = 0;
    loop {
        let txn = app.db.orm().begin().await?;
        let ids =
            Edit { column: "user_id", value: "$3", condition }.run(&txn, admin, &[from.into(), to.into()]).await?;
        if ids.is_empty() {
            break;
        }
        moved += ids.len();
        let change = claim::changed(&txn, &ids).await?;
        hand_over().filter(code::Column::LinkId.is_in(ids)).exec(&txn).await?;
        feed::commit(app, txn, &[change]).await?;
    }
    if let Holding::AllOf(user) = holding {
        hand_over()
            .filter(code::Column::UserId.eq(user))
            .filter(code::Column::LinkId.is_null())
            .exec(&app.db.orm())
            .await?;
    }
    Ok(moved)
}

/// Deletes all of a user's links for good, and leaves their codes to nobody. It can be run again after a failure.
pub async fn delete_all(app: &App, user_id: i64) -> Result<()> {
    while trash::erase_some(app, link::Column::UserId.eq(user_id)).await? {}
    let disown = code::Entity::update_many().col_expr(code::Column::UserId, Expr::value(None::<i64>));
    disown.filter(code::Column::UserId.eq(user_id)).exec(&app.db.orm()).await?;
    Ok(())
}
