//! Reads `access.txt`, whose head explains it.

use std::fs;

/// Whose the link is that the calls are about.
#[derive(Clone, Copy, PartialEq)]
pub enum Scene {
    Personal,
    Team,
}

#[derive(Clone)]
pub struct Row {
    pub method: String,
    /// With its query, and with names in braces to be filled in.
    pub target: String,
    pub statuses: [u16; 7],
    team_statuses: [u16; 6],
    pub body: String,
}

impl Row {
    pub fn route(&self) -> String {
        super::routes::name(&self.method, self.target.split('?').next().unwrap())
    }

    pub fn expected(&self, scene: Scene) -> &[u16] {
        if scene == Scene::Team { &self.team_statuses } else { &self.statuses }
    }

    /// Whether it belongs to the pages, which go by a session's cookie.
    pub fn takes_cookie(&self) -> bool {
        self.target.starts_with("/app")
    }
}

pub fn rows() -> Vec<Row> {
    let table = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/api/security/access.txt")).unwrap();
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(parse).flat_map(expand).collect()
}

fn parse(line: &str) -> Row {
    let mut words = line.split_whitespace();
    let mut word = || words.next().unwrap_or_else(|| panic!("this row is too short: {line}"));
    let (method, target) = (word().to_owned(), word().to_owned());
    let statuses = std::array::from_fn(|_| word().parse().unwrap());
    assert_eq!(word(), "|", "{line}");
    let team_statuses = std::array::from_fn(|_| word().parse().unwrap());
    Row { method, target, statuses, team_statuses, body: words.collect::<Vec<_>>().join(" ") }
}

fn expand(row: Row) -> Vec<Row> {
    if row.method == "PAGE" {
        let form = Row { method: "POST".into(), body: "_action=/app/fn/frame".into(), ..row.clone() };
        vec![Row { method: "GET".into(), ..row }, form]
    } else if row.target.contains("/vN/") {
        ["/v1/", "/v2/", "/v3/"]
            .map(|version| Row { target: row.target.replace("/vN/", version), ..row.clone() })
            .into()
    } else {
        vec![row]
    }
}
