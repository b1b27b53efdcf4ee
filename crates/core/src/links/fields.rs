//! Each field of a link: its rule, how a request's value is laid over a row, and how the row shows it.

use chrono::{DateTime, Utc};
use duan_edge::Edge;
use duan_model::link::{Condition, Link, LinkInput, Patch, Rule, SplitTarget, Standing, limits};
use duan_model::postgres::internal;
use duan_model::text::{common, links as text};
use duan_model::{Error, ErrorCode, Result, Text, is_label};
use serde::Serialize;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::languages::check_languages;
use super::limits::Allowance;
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
    let title = typed.trim();
    if title.chars().count() > limits::TITLE_CHARS {
        return Err(Error::invalid("title", text::title_too_long(limits::TITLE_CHARS)));
    }
    if title.contains('\0') {
        return Err(Error::invalid("title", common::unstorable_text()));
    }
    Ok((!title.is_empty()).then(|| title.to_owned()))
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

/// The `rules` column. `check` makes a destination of each URL.
pub fn rules(typed: &[Rule], check: impl Fn(&str) -> Result<String>) -> Result<Option<Value>> {
    if typed.len() > limits::ROUTES {
        return Err(Error::invalid("rules", text::too_many_rules(limits::ROUTES)));
    }
    each(typed, "rules", text::in_rule, |rule| Ok(Rule { when: condition(&rule.when)?, url: check(&rule.url)? }))
}

/// The `split` column. `check` makes a destination of each URL.
pub fn split(typed: &[SplitTarget], check: impl Fn(&str) -> Result<String>) -> Result<Option<Value>> {
    if typed.len() > limits::ROUTES {
        return Err(Error::invalid("split", text::too_many_targets(limits::ROUTES)));
    }
    each(typed, "split", text::in_target, |target| {
        if !(1..=limits::WEIGHT).contains(&target.weight) {
            return Err(ErrorCode::InvalidRequest.because(text::bad_weight(limits::WEIGHT)));
        }
        Ok(SplitTarget { url: check(&target.url)?, weight: target.weight })
    })
}

/// Checks a list, and says which of its items is at fault.
fn each<T: Serialize>(
    typed: &[T],
    field: &str,
    in_item: fn(usize, Text) -> Text,
    check: impl Fn(&T) -> Result<T>,
) -> Result<Option<Value>> {
    if typed.is_empty() {
        return Ok(None);
    }
    let mut checked = Vec::new();
    for (item, number) in typed.iter().zip(1..) {
        checked.push(check(item).map_err(|error| error.code.because(in_item(number, *error.detail)).at(field))?);
    }
    Ok(Some(serde_json::to_value(checked).map_err(internal)?))
}

fn condition(typed: &Condition) -> Result<Condition> {
    let refuse = |detail| Err(ErrorCode::InvalidRequest.because(detail));
    let country = typed.country.as_deref().map(|code| code.trim().to_ascii_uppercase());
    let language = typed.language.as_deref().map(|tag| tag.trim().to_owned());
    // The United Kingdom is GB, so a rule for UK would never hold.
    let is_country = |code: &str| code.len() == 2 && code != "UK" && code.bytes().all(|byte| byte.is_ascii_uppercase());
    let is_subtag = |part: &str| (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if *typed == Condition::default() {
        refuse(text::no_condition())
    } else if country.as_deref().is_some_and(|code| !is_country(code)) {
        refuse(text::bad_country())
    } else if language.as_deref().is_some_and(|tag| tag.len() > 35 || !tag.split('-').all(is_subtag)) {
        refuse(text::bad_language())
    } else {
        Ok(Condition { device: typed.device, country, language })
    }
}

/// A link as the pages and the API show it.
pub(super) fn view(edge: &Edge, Counted { link, clicks, last_clicked_at, maker }: Counted) -> Link {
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
    }
}
