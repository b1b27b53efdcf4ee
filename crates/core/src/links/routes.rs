//! The rules for a link's `rules` and its `split`.

use duan_model::link::{Condition, Rule, SplitTarget, limits};
use duan_model::postgres::internal;
use duan_model::text::links as text;
use duan_model::{Error, ErrorCode, Result, Text};
use serde::Serialize;
use serde_json::Value;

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
