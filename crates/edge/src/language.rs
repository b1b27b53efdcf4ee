//! Languages in routing rules: which visitors each covers.

/// Whether a rule's tag covers a visitor's: the same language, and each script or region that the rule names.
pub fn covers(rule: &str, visitor: &str) -> bool {
    let mut wanted = rule.split('-');
    let mut given = visitor.split(['-', '_']);
    let language = given.next().unwrap_or_default();
    let script = implied_script(language, given.clone());
    let is_given = |subtag: &str| given.clone().chain(script).any(|given| given.eq_ignore_ascii_case(subtag));
    wanted.next().is_some_and(|first| first.eq_ignore_ascii_case(language)) && wanted.all(is_given)
}

/// Browsers name Chinese by its region, and seldom by its script.
fn implied_script<'a>(language: &str, subtags: impl Iterator<Item = &'a str> + Clone) -> Option<&'static str> {
    let has = |any_of: &[&str]| subtags.clone().any(|subtag| any_of.iter().any(|one| one.eq_ignore_ascii_case(subtag)));
    if !language.eq_ignore_ascii_case("zh") || has(&["Hans", "Hant"]) {
        return None;
    }
    Some(if has(&["TW", "HK", "MO"]) { "Hant" } else { "Hans" })
}
