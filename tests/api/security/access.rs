//! Calls every route and server function as everyone, against the table in `access.txt`.

use std::collections::BTreeSet;

use super::cast::{Caller, Cast, SECRET};
use super::routes;
use super::table::{self, Row, Scene};
use crate::support::{Reply, Server};

#[tokio::test]
async fn every_route_has_a_row_and_every_row_a_route() {
    let routes = routes::all(&Server::start().await).await;
    let rows: BTreeSet<String> = table::rows().iter().map(Row::route).collect();
    let (missing, stale): (Vec<_>, Vec<_>) = (routes.difference(&rows).collect(), rows.difference(&routes).collect());
    assert!(missing.is_empty() && stale.is_empty(), "add rows to access.txt for {missing:#?}\nand remove {stale:#?}");
}

#[tokio::test]
async fn each_caller_can_see_and_change_only_what_is_theirs() {
    check(Scene::Personal).await;
}

#[tokio::test]
async fn each_role_in_a_workspace_can_do_only_what_it_may() {
    check(Scene::Team).await;
}

async fn check(scene: Scene) {
    let cast = Cast::assemble(scene).await;
    let mut faults = Vec::new();
    for row in table::rows() {
        for (caller, &expected) in cast.callers.iter().zip(row.expected(scene)) {
            let reply = Reply::to(cast.request(&row, caller)).await;
            let changes = cast.changes().await;
            let is_stranger = match scene {
                Scene::Personal => !["owner@example.com", "admin@example.com"].contains(&caller.email.as_str()),
                Scene::Team => caller.name.contains("former") || caller.name.contains("elsewhere"),
            };
            let changed_links = changes.iter().any(|(table, _)| table.starts_with("link") || table == "codes");
            let must_change_nothing = reply.status >= 400
                || (caller.name.contains("read-only") && row.statuses[0] >= 300 && row.target != "/app/fn/sign-in");
            let rules = [
                (reply.status != expected, format!("got {}, not {expected}: {:.150}", reply.status, reply.text())),
                (is_stranger && reply.text().contains(SECRET), "saw the owner's data".to_owned()),
                (
                    is_stranger && changes.iter().any(|table| table.1),
                    format!("changed the owner's rows in {changes:?}"),
                ),
                (caller.name == "a viewer" && changed_links, format!("changed {changes:?}")),
                (must_change_nothing && !changes.is_empty(), format!("changed {changes:?}")),
            ];
            let broken = rules.into_iter().filter(|rule| rule.0);
            faults.extend(broken.map(|(_, fault)| format!("{} {}: {} {fault}", row.method, row.target, caller.name)));
            if !changes.is_empty() || reply.headers.contains_key("set-cookie") {
                cast.reset().await;
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[tokio::test]
async fn another_site_cannot_use_a_browsers_session() {
    let cast = Cast::assemble(Scene::Personal).await;
    let admin = Caller { key: None, ..cast.callers[5].clone() };
    let signs = [
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
        ("origin", "https://evil.example"),
        ("origin", "null"),
    ];
    for row in table::rows() {
        if row.takes_cookie() && row.method == "POST" {
            for (name, value) in signs {
                let reply = Reply::to(cast.request(&row, &admin).header(name, value)).await;
                assert_eq!(reply.status, 403, "{} with {name}: {value}", row.target);
            }
        } else if row.method == "GET" || !row.takes_cookie() && row.statuses[0] == 401 {
            // Any site can make a browser send these, so a cookie must open no API and a GET must change nothing.
            let reply = Reply::to(cast.request(&row, &admin)).await;
            assert!(row.takes_cookie() || reply.status == row.statuses[0], "{} took a cookie for a key", row.target);
        }
    }
    assert_eq!(cast.changes().await, []);
}
