//! What a visitor gets of each kind of link, tested with no server.

use std::net::Ipv4Addr;
use std::sync::Arc;

use chrono::DateTime;
use duan_model::domain::Domain;
use duan_model::link::{Condition, Rule, SplitTarget};
use duan_model::{BlockId, DomainId, LinkId, UserId};

use super::*;
use crate::{Blocks, Options};

const URL: &str = "https://example.com/a";
const FALLBACK: &str = "https://example.com/over";
const NOW: u32 = 1_800_000_000;

fn site(not_found_url: Option<&str>) -> Edge {
    let edge = Edge::new("https://s.example".parse().unwrap(), 1 << 20);
    edge.domains.replace(vec![Domain { not_found_url: not_found_url.map(Into::into), ..Domain::default() }]);
    edge
}

fn blocking(kind: &str, value: &str) -> Edge {
    let edge = site(None);
    let mut blocks = Blocks::default();
    blocks.add(BlockId(1), kind, value).unwrap();
    edge.policy.replace_blocks(blocks);
    edge
}

fn link(options: Options) -> CachedLink<'static> {
    let mut link = CachedLink::new(DomainId::DEFAULT, "go", LinkId(7), URL);
    link.options = Some(Arc::new(options));
    link
}

fn limited(clicks_used: i64) -> CachedLink<'static> {
    link(Options { max_clicks: Some(2), clicks_used, fallback_url: Some(FALLBACK.into()), ..Options::default() })
}

fn visit<'a>(target: &'a str, headers: &[(&'a str, &'a str)]) -> Visit<'a> {
    let headers = headers.iter().map(|&(name, value)| (name, value.as_bytes()));
    let target = target.split_once('?').unwrap_or((target, ""));
    Visit {
        at: NOW,
        ..Visit::new(&site(None).domains, Default::default(), Ipv4Addr::LOCALHOST.into(), false, target, headers)
    }
}

fn posted(names_press: bool) -> Visit<'static> {
    Visit { posts_form: true, names_press, ..visit("/go", &[]) }
}

fn on<'a>(edge: &Edge, link: &'a CachedLink<'_>, visit: &Visit<'_>) -> Decision<'a> {
    decide(edge, Some(link), visit, &Visitor::default(), |_| 0)
}

fn plainly<'a>(link: &'a CachedLink<'_>, target: &str) -> Decision<'a> {
    on(&site(None), link, &visit(target, &[]))
}

fn to(url: &str, target: Option<u8>) -> Redirect<'_> {
    Redirect {
        url: url.into(),
        status: 302,
        click: Some(Click { link_id: LinkId(7), at: NOW, target, visitor: Visitor::default() }),
    }
}

#[test]
fn an_active_link_redirects_and_counts_unless_it_is_prefetched() {
    let link = link(Options::default());
    assert_eq!(plainly(&link, "/go?x=1"), Decision::Redirect(to(URL, None)));
    let prefetch = visit("/go", &[("sec-purpose", "prefetch")]);
    assert_eq!(on(&site(None), &link, &prefetch), Decision::Redirect(Redirect { click: None, ..to(URL, None) }));
}

#[test]
fn what_is_unknown_or_has_not_started_goes_to_the_domains_address_if_it_has_one() {
    let scheduled = link(Options { starts_at: DateTime::from_timestamp(i64::from(NOW) + 1, 0), ..Options::default() });
    let unknown = |edge: &Edge, path| decide(edge, None, &visit(path, &[]), &Visitor::default(), |_| 0);
    assert_eq!(unknown(&site(None), "/go"), Decision::DeadEnd(DeadEnd::Unknown));
    assert_eq!(plainly(&scheduled, "/go"), Decision::DeadEnd(DeadEnd::Scheduled));

    let edge = site(Some(FALLBACK));
    assert_eq!(unknown(&edge, "/go"), Decision::Elsewhere(FALLBACK.into()));
    assert_eq!(on(&edge, &scheduled, &visit("/go", &[])), Decision::Elsewhere(FALLBACK.into()));
    assert_eq!(unknown(&edge, "/app"), Decision::Elsewhere("/app/links".into()));
}

#[test]
fn a_link_ends_at_its_last_second_or_its_last_click_and_only_then_uses_its_fallback() {
    let mut link = limited(1);
    link.expires_at = NOW + 1;
    assert!(matches!(plainly(&link, "/go"), Decision::RedirectIf(..)));
    link.expires_at = NOW;
    assert_eq!(plainly(&link, "/go"), Decision::Elsewhere(FALLBACK.into()));
    assert_eq!(plainly(&limited(2), "/go"), Decision::Elsewhere(FALLBACK.into()));
    link.disabled = true;
    assert_eq!(plainly(&link, "/go"), Decision::DeadEnd(DeadEnd::Gone));
}

#[test]
fn a_block_or_a_ban_stops_a_link_by_any_of_its_addresses() {
    let banning = site(None);
    banning.policy.replace_bans([UserId(0)].into_iter().collect());
    for edge in [blocking("link", "7"), blocking("host", "example.com"), blocking("url", "example.com/over"), banning] {
        assert_eq!(on(&edge, &limited(0), &visit("/go", &[])), Decision::DeadEnd(DeadEnd::Blocked));
    }
}

#[test]
fn a_query_is_passed_on_but_cannot_steer_a_link_to_a_blocked_url() {
    let edge = blocking("url", "example.com/a?bad");
    let link = link(Options { forward_query: true, ..Options::default() });
    assert_eq!(on(&edge, &link, &visit("/go?fine", &[])), Decision::Redirect(to("https://example.com/a?fine", None)));
    assert_eq!(on(&edge, &link, &visit("/go?bad", &[])), Decision::DeadEnd(DeadEnd::Blocked));
}

#[test]
fn a_rule_comes_before_the_split_whose_click_names_its_target() {
    let when = Condition { language: Some("zh".into()), ..Condition::default() };
    let target = |url: &str, weight| SplitTarget { url: url.into(), weight };
    let link = link(Options {
        rules: vec![Rule { when, url: "https://zh.example/".into() }],
        split: vec![target("https://one.example/", 3), target("https://two.example/", 1)],
        target_numbers: vec![21, 20],
        ..Options::default()
    });
    let decided = |language, ticket| {
        let draw = |total| {
            assert_eq!(total, 4);
            ticket
        };
        decide(&site(None), Some(&link), &visit("/go", &[("accept-language", language)]), &Visitor::default(), draw)
    };
    assert_eq!(decided("zh-TW, en", 0), Decision::Redirect(to("https://zh.example/", None)));
    assert_eq!(decided("en, zh", 2), Decision::Redirect(to("https://one.example/", Some(21))));
    assert_eq!(decided("en, zh", 3), Decision::Redirect(to("https://two.example/", Some(20))));
}

#[test]
fn a_password_is_asked_for_and_then_is_a_condition() {
    let link = link(Options { password_hash: Some("hash".into()), ..Options::default() });
    assert_eq!(plainly(&link, "/go"), Decision::AskForPassword);
    let conditions = Conditions { password_hash: Some("hash"), takes_limited_click: false };
    assert_eq!(on(&site(None), &link, &posted(false)), Decision::RedirectIf(conditions, to(URL, None)));
}

#[test]
fn only_a_person_or_a_pressed_button_takes_a_limited_click() {
    let edge = site(None);
    let link = limited(0);
    let takes_one = Decision::RedirectIf(Conditions { password_hash: None, takes_limited_click: true }, to(URL, None));
    assert_eq!(plainly(&link, "/go"), takes_one);
    assert_eq!(on(&edge, &link, &visit("/go", &[("purpose", "prefetch")])), Decision::AskToContinue);
    let robot = Visitor { bot: true, ..Visitor::default() };
    assert_eq!(decide(&edge, Some(&link), &visit("/go", &[]), &robot, |_| 0), Decision::AskToContinue);

    // A second click on the button that took the last one is the same visit, which only the database can tell.
    assert_eq!(on(&edge, &limited(2), &posted(true)), takes_one);
    assert_eq!(on(&edge, &limited(2), &posted(false)), Decision::Elsewhere(FALLBACK.into()));
}

#[test]
fn a_preview_shows_only_where_anyone_would_be_sent() {
    let shows = |destinations: &[&'static str], status| Decision::Preview {
        destinations: destinations.to_vec(),
        status,
        card: None,
    };
    assert_eq!(plainly(&link(Options::default()), "/go+"), shows(&[URL], Status::Active));
    assert_eq!(plainly(&limited(0), "/go+"), shows(&[], Status::Active));
    assert_eq!(plainly(&limited(2), "/go+"), shows(&[FALLBACK], Status::Expired));
    assert_eq!(on(&blocking("link", "7"), &limited(2), &visit("/go+", &[])), shows(&[], Status::Blocked));
}

#[test]
fn a_link_for_members_tells_others_nothing_even_once_it_has_ended() {
    let (edge, member) = (site(None), Visit { is_member: true, ..visit("/go", &[]) });
    let mut link = link(Options { members_only: true, fallback_url: Some(FALLBACK.into()), ..Options::default() });
    assert!(matches!(on(&edge, &link, &member), Decision::RedirectIf(..)));
    for status in [Status::Active, Status::Expired] {
        assert_eq!(plainly(&link, "/go"), Decision::AskToSignIn);
        assert_eq!(on(&edge, &link, &posted(true)), Decision::AskToSignIn);
        assert_eq!(plainly(&link, "/go+"), Decision::Preview { destinations: Vec::new(), status, card: None });
        link.expires_at = NOW;
    }
    assert_eq!(on(&edge, &link, &member), Decision::Elsewhere(FALLBACK.into()));
}

#[test]
fn only_a_blocked_link_and_a_retired_code_have_no_qr_code() {
    let retired = CachedLink::new(DomainId::DEFAULT, "go", LinkId(0), "");
    let for_image = Visit { wish: Wish::QrCode, ..visit("/go", &[]) };
    assert_eq!(on(&site(None), &limited(2), &for_image), Decision::QrCode);
    assert_eq!(on(&blocking("link", "7"), &limited(0), &for_image), Decision::DeadEnd(DeadEnd::Blocked));
    for visit in [for_image, visit("/go", &[]), visit("/go+", &[])] {
        assert_eq!(on(&site(Some(FALLBACK)), &retired, &visit), Decision::DeadEnd(DeadEnd::Gone));
    }
}
