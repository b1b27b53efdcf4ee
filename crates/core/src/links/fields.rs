//! Each field of a link: its rule, how a request's value is laid over a row, and how the row shows it.

use chrono::{DateTime, Utc};
use duan_edge::Edge;
use duan_model::health::Health;
use duan_model::link::{Link, LinkInput, Patch, REDIRECTS, Standing, USUAL_REDIRECT, limits};
use duan_model::text::{common, links as text};
use duan_model::{Error, ErrorCode, Result, Text, is_label};
use unicode_normalization::UnicodeNormalization;

use super::allowances::Allowance;
pub use super::cards::card;
use super::languages::check_languages;
pub use super::routes::{rules, split};
use super::row::Counted;
use super::{LinkStore, campaign, parse_expiry, parse_start, row};
use crate::db::entities::link;
use crate::db::stored;
use crate::limits::Hasher;
use crate::scope::Scope;

/// Applies all but the alias, the password and the workspace. A value that the link has already is not judged
/// again, so an expired or blocked link can still be given a title.
pub(super) fn apply(store: &LinkStore, scope: &Scope, link: &mut link::Model, input: &LinkInput) -> Result<()> {
    let before = link.clone();
    let known = row::urls(&before);
    let check = |typed: &str| {
        if known.contains(&typed) { Ok(typed.to_owned()) } else { super::destination(store, typed).map(String::from) }
    };
    if input.url.is_some() || link.url.is_empty() {
        link.url = check(input.url.as_ref().and_then(Option::as_deref).unwrap_or_default())?;
    }
    set(&mut link.expires_at, &input.expires_at, |typed| parse_expiry(typed, scope.time_zone).map(Some))?;
    set(&mut link.starts_at, &input.starts_at, |typed| parse_start(typed, scope.time_zone).map(Some))?;
    check_times(&before, link, if input.may_have_ended { DateTime::<Utc>::MIN_UTC } else { Utc::now() })?;
    set(&mut link.title, &input.title, |typed| title(typed))?;
    set(&mut link.tags, &input.tags, |typed| tags(typed))?;
    set(&mut link.disabled, &input.disabled, |on| Ok(*on))?;
    set(&mut link.forward_query, &input.forward_query, |on| Ok(*on))?;
    set(&mut link.max_clicks, &input.max_clicks, |most| max_clicks(*most).map(Some))?;
    set(&mut link.domain_id, &input.domain, |host| store.edge.domains.named(host))?;
    set(&mut link.fallback_url, &input.fallback_url, |typed| {
        check(typed).map(Some).map_err(|error| error.at("fallback_url"))
    })?;
    set(&mut link.rules, &input.rules, |typed| {
        check_languages(typed, before.rules.as_ref())?;
        rules(typed, check)
    })?;
    set(&mut link.split, &input.split, |typed| split(typed, check))?;
    set(&mut link.forward_path, &input.forward_path, |on| Ok(flag(*on)))?;
    set(&mut link.members_only, &input.members_only, |on| Ok(flag(*on)))?;
    set(&mut link.redirect_status, &input.redirect_status, |status| redirect_status(*status))?;
    set(&mut link.preview, &input.preview, |typed| card(typed, check))?;
    set(&mut link.notes, &input.notes, |typed| notes(typed))?;
    set(&mut link.external_id, &input.external_id, |typed| external_id(typed))?;
    campaign::apply(&input.utm, &before, link, check)?;
    if link.max_clicks.is_none() {
        link.clicks_used = 0;
    }
    Ok(())
}

fn set<T, U: Default>(column: &mut U, patch: &Patch<T>, parse: impl FnOnce(&T) -> Result<U>) -> Result<()> {
    if let Some(value) = patch {
        *column = value.as_ref().map(parse).transpose()?.unwrap_or_default();
    }
    Ok(())
}

fn check_times(before: &link::Model, link: &link::Model, now: DateTime<Utc>) -> Result<()> {
    let Some(end) = link.expires_at else { return Ok(()) };
    let refuse = |detail, field| Err(ErrorCode::InvalidExpiry.because(detail).at(field));
    let starts_after = link.starts_at.is_some_and(|start| end <= start);
    if link.expires_at != before.expires_at && end <= now {
        refuse(text::expiry_past(), "expires_at")
    } else if link.expires_at != before.expires_at && starts_after {
        refuse(text::expiry_before_start(), "expires_at")
    } else if link.starts_at != before.starts_at && starts_after {
        refuse(text::expiry_before_start(), "starts_at")
    } else {
        Ok(())
    }
}

/// The hash to store. It is slow to make, so make it outside any transaction.
pub(crate) async fn password_hash(store: &LinkStore, scope: &Scope, password: &Patch<String>) -> Result<Patch<String>> {
    let Some(Some(password)) = password else { return Ok(password.clone()) };
    if !(1..=limits::PASSWORD_CHARS).contains(&password.chars().count()) {
        return Err(Error::invalid("password", text::bad_password(limits::PASSWORD_CHARS)));
    }
    store.allowances.spend(scope, Allowance::Passwords, 1)?;
    Ok(Some(Some(Hasher::for_link(scope.user_id).await?.hash(password).await?)))
}

pub fn title(typed: &str) -> Result<Option<String>> {
    free_text(typed, "title", limits::TITLE_CHARS, text::title_too_long)
}

/// Trimmed; none if it is blank.
pub(super) fn free_text(typed: &str, field: &str, most: usize, too_long: fn(usize) -> Text) -> Result<Option<String>> {
    let words = typed.trim();
    if words.chars().count() > most {
        return Err(Error::invalid(field, too_long(most)));
    }
    if words.contains('\0') {
        return Err(Error::invalid(field, common::unstorable_text()));
    }
    Ok((!words.is_empty()).then(|| words.to_owned()))
}

pub fn tag(typed: &str) -> Result<String> {
    let tag: String = typed.trim().nfc().take(limits::TAG_CHARS + 1).collect();
    if !is_label(&tag, limits::TAG_CHARS) {
        return Err(Error::invalid("tags", text::bad_tag(limits::TAG_CHARS)));
    }
    Ok(tag)
}

/// In the order given, without blanks or repeats.
pub fn tags(typed: &[String]) -> Result<Vec<String>> {
    let mut tags = Vec::new();
    for typed in typed.iter().filter(|typed| !typed.trim().is_empty()) {
        let tag = tag(typed)?;
        if !tags.contains(&tag) {
            tags.push(tag);
        }
        if tags.len() > limits::TAGS {
            return Err(Error::invalid("tags", text::too_many_tags(limits::TAGS)));
        }
    }
    Ok(tags)
}

pub fn max_clicks(most: i64) -> Result<i64> {
    if !(1..=limits::MAX_CLICKS).contains(&most) {
        return Err(Error::invalid("max_clicks", text::bad_max_clicks(limits::MAX_CLICKS)));
    }
    Ok(most)
}

/// The column of a switch that an older node knows nothing of.
pub fn flag(on: bool) -> Option<bool> {
    on.then_some(true)
}

pub fn redirect_status(status: u16) -> Result<Option<i16>> {
    if !REDIRECTS.contains(&status) {
        return Err(Error::invalid("redirect_status", text::bad_redirect()));
    }
    Ok((status != USUAL_REDIRECT).then_some(status as i16))
}

pub fn notes(typed: &str) -> Result<Option<String>> {
    free_text(&typed.replace("\r\n", "\n"), "notes", limits::NOTES_CHARS, text::notes_too_long)
}

pub fn external_id(typed: &str) -> Result<Option<String>> {
    if !is_label(typed.trim(), limits::EXTERNAL_ID_CHARS) {
        return Err(Error::invalid("external_id", text::bad_external_id(limits::EXTERNAL_ID_CHARS)));
    }
    Ok(Some(typed.trim().to_owned()))
}

/// A link as the pages and the API show it.
pub(super) fn view(edge: &Edge, Counted { link, clicks, last_clicked_at, maker, health }: Counted) -> Link {
    let standing = Standing {
        blocked: row::is_blocked(&edge.policy, &link),
        disabled: link.disabled,
        used_up: link.max_clicks.is_some_and(|most| link.clicks_used >= most),
        starts_at: link.starts_at.map(|start| start.timestamp()),
        expires_at: link.expires_at.map(|end| end.timestamp()),
    };
    Link {
        id: link.id,
        workspace_id: link.workspace(),
        created_by: maker,
        short_url: edge.domains.short_url(link.domain_id, &link.code),
        code: link.code,
        url: link.url,
        status: standing.status(Utc::now().timestamp()),
        clicks,
        last_clicked_at,
        expires_at: link.expires_at,
        created_at: link.created_at,
        has_password: link.password_hash.is_some(),
        title: link.title,
        tags: link.tags,
        disabled: link.disabled,
        starts_at: link.starts_at,
        max_clicks: link.max_clicks,
        forward_query: link.forward_query,
        fallback_url: link.fallback_url,
        domain: edge.domains.added_host(link.domain_id),
        rules: stored::rules(link.rules.unwrap_or_default()),
        split: stored::split(link.split.unwrap_or_default()),
        forward_path: link.forward_path.is_some(),
        members_only: link.members_only.is_some(),
        redirect_status: link.redirect_status.map_or(USUAL_REDIRECT, |status| status as u16),
        preview: link.preview.and_then(stored::card),
        notes: link.notes,
        external_id: link.external_id,
        health: health.as_deref().and_then(Health::named).unwrap_or_default(),
    }
}
