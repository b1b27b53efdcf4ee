//! The forms that an account has sent lately, each under a hash, so that one which is sent twice runs once.

use duan_model::{Result, UserId};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QuerySelect};

use crate::db::Db;
use crate::db::entities::sent_form::{Column, Entity};

const KEPT_FOR_AN_ACCOUNT: i64 = 100;

/// What is known of a form that was sent.
pub struct Sending {
    /// None while it runs, or if it was cut off.
    pub answer: Option<Vec<u8>>,
    pub is_recent: bool,
}

/// Notes a form, and says whether this is its first sending.
pub async fn claim(db: &Db, user_id: UserId, hash: &[u8]) -> Result<bool> {
    let claim = sqlx::query(
        "WITH forgotten AS (
             DELETE FROM sent_forms WHERE user_id = $1 AND hash IN (
                 SELECT hash FROM sent_forms WHERE user_id = $1 AND hash <> $2 ORDER BY sent_at DESC OFFSET $3
             )
         )
         INSERT INTO sent_forms (user_id, hash) VALUES ($1, $2) ON CONFLICT DO NOTHING",
    );
    let claim = claim.bind(user_id).bind(hash).bind(KEPT_FOR_AN_ACCOUNT - 1);
    Ok(claim.execute(&db.pool()).await?.rows_affected() == 1)
}

pub async fn sender(db: &Db, hash: &[u8]) -> Result<Option<UserId>> {
    Ok(Entity::find().filter(Column::Hash.eq(hash)).one(&db.orm()).await?.map(|form| form.user_id))
}

/// A sending counts as recent for `minutes`.
pub async fn find(db: &Db, user_id: UserId, hash: &[u8], minutes: i32) -> Result<Option<Sending>> {
    let is_recent = Expr::cust_with_values("sent_at > now() - make_interval(mins => $1)", [minutes]);
    let form = Entity::find_by_id((user_id, hash.to_vec())).select_only().column(Column::Answer).expr(is_recent);
    Ok(form.into_tuple().one(&db.orm()).await?.map(|(answer, is_recent)| Sending { answer, is_recent }))
}

pub async fn set_answer(db: &Db, user_id: UserId, hash: &[u8], answer: Vec<u8>) -> Result<()> {
    let update = Entity::update_many().col_expr(Column::Answer, answer.into());
    update.filter(Column::UserId.eq(user_id)).filter(Column::Hash.eq(hash)).exec(&db.orm()).await?;
    Ok(())
}

/// Lets the form be sent again.
pub async fn release(db: &Db, user_id: UserId, hash: &[u8]) -> Result<()> {
    Entity::delete_by_id((user_id, hash.to_vec())).exec(&db.orm()).await?;
    Ok(())
}
