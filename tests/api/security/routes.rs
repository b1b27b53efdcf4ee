//! Asks the application itself which routes it has.

use std::collections::BTreeSet;

use clap::{Args, FromArgMatches};
use duan::{App, http};
use duan_core::config::Config;
use duan_core::db::Db;
use regex::Regex;

use crate::support::Server;

/// Short links are answered before any router.
const SHORT_LINKS: [&str; 4] = ["GET /{}", "POST /{}", "GET /{}+", "GET /app"];

/// `METHOD /path`, with each parameter as `{}`.
pub fn name(method: &str, path: &str) -> String {
    let mut pieces = path.split('{');
    let start = format!("{method} {}", pieces.next().unwrap());
    pieces.fold(start, |name, piece| format!("{name}{{}}{}", piece.split_once('}').unwrap().1))
}

pub async fn all(server: &Server) -> BTreeSet<String> {
    let config = Config::from_arg_matches(&Config::augment_args(clap::Command::new("duan")).get_matches_from(["duan"]));
    let app = App::open(config.unwrap(), Db::connect(server.db.url.parse().unwrap()).await.unwrap()).await.unwrap();
    let health = http::health::routes(http::health::Readiness::new(app.clone()));

    let mut routes = of_router(&http::router(&app).merge(health));
    routes.extend(leptos::server_fn::axum::server_fn_paths().map(|(path, method)| name(method.as_str(), path)));
    routes.extend(SHORT_LINKS.map(str::to_owned));
    routes
}

/// axum lists a router's routes only in its `Debug` output. Should that change, the table's rows match nothing.
fn of_router(router: &axum::Router) -> BTreeSet<String> {
    let text = format!("{router:?}");
    let (handlers, paths) = text.split_once("fallback_router").unwrap().0.split_once("node: Node").unwrap();
    let method = Regex::new(r"\b(get|delete|options|patch|post|put|trace|connect): (Route|Boxed)").unwrap();
    let mut routes = BTreeSet::new();
    for found in Regex::new(r#"(RouteId\(\d+\): )"([^"]*)""#).unwrap().captures_iter(paths) {
        let handler = handlers.split_once(&found[1]).unwrap().1.split("RouteId").next().unwrap();
        let methods: Vec<String> = method.captures_iter(handler).map(|method| method[1].to_uppercase()).collect();
        let methods = if methods.is_empty() { vec!["ANY".to_owned()] } else { methods };
        routes.extend(methods.iter().map(|method| name(method, &found[2])));
    }
    routes
}
