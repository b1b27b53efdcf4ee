//! Two-step sign-in with an authenticator app (RFC 6238), and the recovery codes that stand in for a lost one.

use chrono::Utc;
use duan_model::account::Enrolment;
use duan_model::postgres::internal;
use duan_model::text::accounts as text;
use duan_model::{Error, ErrorCode, Result, UserId};
use qrcode::QrCode;
use qrcode::render::svg;
use sea_orm::ActiveValue::Set;
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, Condition, ConnectionTrait, EntityTrait, QueryFilter, TransactionTrait};
use totp_rs::{Builder, Totp};
use unicode_normalization::UnicodeNormalization;

use super::sign_in::confirm;
use super::{Accounts, Caller, Pass, secret, users};
use crate::db::entities::authenticator::{ActiveModel, Column, Entity, Model};
use crate::db::{Db, sql};
use crate::scope::Scope;

const RECOVERY_CODES: usize = 10;
/// Without the characters that look alike on paper.
const ALPHABET: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";

/// The account's authenticator, if two-step sign-in is on.
pub(crate) async fn active(db: &Db, user_id: UserId) -> Result<Option<Model>> {
    Ok(Entity::find_by_id(user_id).filter(Column::LastStep.is_not_null()).one(&db.orm()).await?)
}

/// The secret to put into an app. Shown again within an hour it is the same, so a mistyped code needs no second scan.
pub async fn enrolment(accounts: &Accounts, scope: &Scope, caller: &Caller) -> Result<Enrolment> {
    let abandoned = Entity::delete_many()
        .filter(is_unconfirmed(scope.user_id))
        .filter(Expr::cust("shown_at < now() - interval '1 hour'"));
    abandoned.exec(&accounts.db.orm()).await?;
    let fresh = rand::random::<[u8; 20]>().to_vec();
    let browser = secret::digest(&caller.browser);
    let show = "
        INSERT INTO authenticators (user_id, secret, shown_to) VALUES ($1, $2, $3)
        ON CONFLICT (user_id) DO UPDATE
        SET shown_at = now(), shown_to = CASE WHEN authenticators.shown_to = $3 THEN $3 END";
    accounts.db.orm().execute_raw(sql(show, [scope.user_id.into(), fresh.into(), browser.into()])).await?;
    // A colon would end the issuer early in the app's label.
    let issuer = accounts.edge.site().name.replace(':', " ");
    let authenticator = unconfirmed(&accounts.db, scope).await?;
    let labelled = builder(&authenticator).with_issuer(Some(issuer)).with_account_name(&*scope.email);
    let totp = labelled.build().map_err(internal)?;
    let url = totp.to_url().map_err(internal)?;
    let qr = QrCode::new(url).map_err(internal)?.render::<svg::Color>().build();
    let qr_svg = qr[qr.find("<svg").unwrap_or_default()..].to_owned();
    Ok(Enrolment { qr_svg, secret: totp.secret().to_base32() })
}

/// Drops an unconfirmed secret that any browser but `trusted` has seen, for when the account's sessions are ended.
pub(super) async fn forget_exposed_secret(
    db: &impl ConnectionTrait,
    user_id: UserId,
    trusted: Option<&Caller>,
) -> Result<()> {
    let trusted = trusted.map(|caller| secret::digest(&caller.browser));
    let is_exposed = Expr::cust_with_values("(shown_to = $1) IS NOT TRUE", [trusted]);
    Entity::delete_many().filter(is_unconfirmed(user_id)).filter(is_exposed).exec(db).await?;
    Ok(())
}

fn is_unconfirmed(user_id: UserId) -> Condition {
    Condition::all().add(Column::UserId.eq(user_id)).add(Column::LastStep.is_null())
}

async fn unconfirmed(db: &Db, scope: &Scope) -> Result<Model> {
    let row = Entity::find_by_id(scope.user_id).one(&db.orm()).await?.ok_or_else(wrong_code)?;
    if row.last_step.is_some() { Err(ErrorCode::Forbidden.because(text::two_step_is_on())) } else { Ok(row) }
}

/// Turns it on once a code shows that the app has the secret. Ends every session; gives the pass for the one that
/// asked, and the recovery codes.
pub async fn turn_on(accounts: &Accounts, scope: &Scope, password: &str, code: &str) -> Result<(Pass, Vec<String>)> {
    let user = confirm(accounts, scope, password).await?;
    let authenticator = unconfirmed(&accounts.db, scope).await?;
    let step = step_of(&authenticator, &tidy(code))?.ok_or_else(wrong_code)?;
    let (codes, hashes) = recovery_codes();
    let confirmed = ActiveModel { last_step: Set(Some(step)), recovery_codes: Set(hashes), ..Default::default() };
    let update = Entity::update_many().set(confirmed).filter(is_unconfirmed(scope.user_id));
    let txn = accounts.db.orm().begin().await?;
    users::lock_as_confirmed(&txn, &user).await?;
    if update.exec(&txn).await?.rows_affected == 0 {
        return Err(ErrorCode::Forbidden.because(text::two_step_is_on()));
    }
    let pass = users::end_sessions(&txn, scope.user_id, None).await?;
    txn.commit().await?;
    Ok((pass, codes))
}

/// Takes a code from the app or a recovery code. Only a wrong one counts against the limit.
pub async fn verify(accounts: &Accounts, user_id: UserId, code: &str) -> Result<()> {
    let limits = &accounts.limits;
    let _turn = limits.code_checks.enter(user_id).await?;
    limits.wrong_codes.check(&user_id)?;
    if use_up(&accounts.db, user_id, &tidy(code)).await? {
        return Ok(());
    }
    limits.wrong_codes.spend(&user_id)?;
    Err(wrong_code())
}

/// Whether the code was right and unused. None is accepted twice, even on two nodes at once.
async fn use_up(db: &Db, user_id: UserId, code: &str) -> Result<bool> {
    let Some(authenticator) = active(db, user_id).await? else { return Ok(false) };
    let theirs = Entity::update_many().filter(Column::UserId.eq(user_id));
    let update = match step_of(&authenticator, code)? {
        Some(step) => theirs.col_expr(Column::LastStep, step.into()).filter(Column::LastStep.lt(step)),
        None => {
            let is_unused = Expr::cust_with_values("$1 = ANY (recovery_codes)", [hash(code)]);
            let without_it = Expr::cust_with_values("array_remove(recovery_codes, $1)", [hash(code)]);
            theirs.col_expr(Column::RecoveryCodes, without_it).filter(is_unused)
        }
    };
    Ok(update.exec(&db.orm()).await?.rows_affected > 0)
}

/// Replaces the recovery codes.
pub async fn renew_recovery_codes(accounts: &Accounts, scope: &Scope, code: &str) -> Result<Vec<String>> {
    scope.must_manage()?;
    verify(accounts, scope.user_id, code).await?;
    let (codes, hashes) = recovery_codes();
    let renew = Entity::update_many().col_expr(Column::RecoveryCodes, hashes.into());
    renew.filter(Column::UserId.eq(scope.user_id)).exec(&accounts.db.orm()).await?;
    Ok(codes)
}

pub async fn turn_off(accounts: &Accounts, scope: &Scope, code: &str) -> Result<()> {
    scope.must_manage()?;
    verify(accounts, scope.user_id, code).await?;
    remove(&accounts.db.orm(), scope.user_id).await
}

/// Turns it off with no proof, for someone who has lost both the app and the recovery codes.
pub async fn remove(db: &impl ConnectionTrait, user_id: UserId) -> Result<()> {
    Entity::delete_by_id(user_id).exec(db).await?;
    Ok(())
}

fn builder(row: &Model) -> Builder {
    Builder::new().with_secret(row.secret.clone()).with_skew(1)
}

/// The 30-second step that `code` belongs to: this one, or a neighbour for a clock that is off.
fn step_of(row: &Model, code: &str) -> Result<Option<i64>> {
    let totp: Totp = builder(row).build().map_err(internal)?;
    Ok(totp.check(code, Utc::now().timestamp().cast_unsigned()).map(u64::cast_signed))
}

/// Codes of 79 bits as they are shown, and their hashes.
fn recovery_codes() -> (Vec<String>, Vec<String>) {
    let group = || (0..4).map(|_| char::from(ALPHABET[rand::random_range(..ALPHABET.len())])).collect::<String>();
    let codes: Vec<_> = (0..RECOVERY_CODES).map(|_| [group(), group(), group(), group()].join("-")).collect();
    let hashes = codes.iter().map(|code| hash(&tidy(code))).collect();
    (codes, hashes)
}

/// A code without its spaces and dashes, and with a Chinese keyboard's full-width digits made plain.
fn tidy(code: &str) -> String {
    code.nfkc().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

fn hash(code: &str) -> String {
    hex::encode(secret::digest(code))
}

fn wrong_code() -> Error {
    Error::invalid("code", text::wrong_code())
}
