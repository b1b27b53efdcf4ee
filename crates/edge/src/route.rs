//! Which of a link's URLs a visitor gets.

use duan_model::link::{Condition, SplitTarget};

use crate::CachedLink;
use crate::client::wanted_languages;
use crate::language::covers;
use crate::visit::QR_MARKER;
use crate::visitor::Visitor;

/// The first matching rule's URL, or else a split target's (with what marks its clicks), or else the link's own.
pub fn choose<'a>(
    link: &'a CachedLink<'_>,
    visitor: &Visitor,
    accept_language: &[u8],
    draw: impl FnOnce(u64) -> u64,
) -> (&'a str, Option<u8>) {
    let options = link.options();
    if !options.rules.is_empty() {
        let language = wanted_languages(accept_language).first().copied();
        if let Some(rule) = options.rules.iter().find(|rule| holds(&rule.when, visitor, language)) {
            return (&rule.url, None);
        }
    }
    let total: u64 = options.split.iter().map(|target| u64::from(target.weight)).sum();
    if total > 0
        && let Some(place) = drawn(&options.split, draw(total))
    {
        let mark = options.target_numbers.get(place).copied().unwrap_or(place as u8);
        return (&options.split[place].url, Some(mark));
    }
    (link.url(), None)
}

fn holds(when: &Condition, visitor: &Visitor, language: Option<&str>) -> bool {
    when.device.is_none_or(|device| visitor.uses(device))
        && when.country.as_deref().is_none_or(|code| visitor.country().is_some_and(|is| is.eq_ignore_ascii_case(code)))
        && when.language.as_deref().is_none_or(|rule| language.is_some_and(|tag| covers(rule, tag)))
}

/// The target whose share of the total weight holds `ticket`.
fn drawn(split: &[SplitTarget], ticket: u64) -> Option<usize> {
    let mut sold = 0;
    split.iter().position(|target| {
        sold += u64::from(target.weight);
        ticket < sold
    })
}

/// `url` with the visitor's query added as it came, before any fragment. The QR code's marker is not passed on.
pub fn append_query(url: &str, query: &str) -> String {
    let added: Vec<_> = query.split('&').filter(|part| *part != QR_MARKER).collect();
    if added.iter().all(|part| part.is_empty()) {
        return url.to_owned();
    }
    let (start, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let joint = match start.split_once('?') {
        None => "?",
        Some((_, own)) if own.is_empty() || own.ends_with('&') => "",
        Some(_) => "&",
    };
    [start, joint, &added.join("&"), fragment].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_target_gets_as_many_tickets_as_its_weight() {
        let split = [2, 0, 1].map(|weight| SplitTarget { url: String::new(), weight });
        assert_eq!([0, 1, 2].map(|ticket| drawn(&split, ticket).unwrap()), [0, 0, 2]);
    }

    #[test]
    fn a_query_goes_after_the_links_own_and_before_its_fragment() {
        assert_eq!(append_query("https://example.com/#/a?b", "x=%20&y"), "https://example.com/?x=%20&y#/a?b");
        assert_eq!(append_query("https://example.com/?a=1", "qr&qrs=2"), "https://example.com/?a=1&qrs=2");
        assert_eq!(append_query("https://example.com/?", "x"), "https://example.com/?x");
        assert_eq!(append_query("https://example.com/", "qr"), "https://example.com/");
    }
}
