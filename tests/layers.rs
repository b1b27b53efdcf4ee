//! Holds the source to the shape that `docs/architecture.md` draws.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// The Rust files below `folder`, by their paths from there.
fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let (mut waiting, mut files) = (vec![root.clone()], Vec::new());
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push((path.strip_prefix(&root).unwrap().to_owned(), read(&path)));
        }
    }
    files
}

/// Each module of `core` with its row in the page's drawing, where the first row is the top.
fn rows() -> BTreeMap<String, usize> {
    let page = read("docs/architecture.md");
    let drawing = page.split_once("```text layers\n").unwrap().1.split_once("```").unwrap().0;
    let mut rows = BTreeMap::new();
    for (row, line) in drawing.lines().enumerate() {
        rows.extend(line.split_whitespace().map(|module| (module.to_owned(), row)));
    }
    rows
}

/// The names at the crate's root that a file reaches for: by `crate::`, or by enough `super::` to get there.
fn reached_by(path: &Path, code: &str) -> BTreeSet<String> {
    let depth = path.components().count() - usize::from(path.ends_with("mod.rs"));
    let (outer, tests) = code.split_once("\nmod tests {").unwrap_or((code, ""));
    let mut names = BTreeSet::new();
    for (code, depth) in [(outer, depth), (tests, depth + 1)] {
        let from_root = Regex::new(&format!(r"\b(?:crate::|(?:super::){{{depth}}})(\w+|\*|\{{[^;]*\}})")).unwrap();
        for found in from_root.captures_iter(code) {
            names.extend(first_segments(&found[1]));
        }
    }
    names
}

/// `a` and `c` for `{a::{b, d}, c}`.
fn first_segments(tree: &str) -> Vec<String> {
    let mut rest = tree.strip_prefix('{').unwrap_or(tree).to_owned();
    let innermost = Regex::new(r"\{[^{}]*\}").unwrap();
    while innermost.is_match(&rest) {
        rest = innermost.replace_all(&rest, "").into_owned();
    }
    let first = |path: &str| path.split([':', '}']).next().unwrap().trim().to_owned();
    rest.split(',').map(first).filter(|name| !name.is_empty()).collect()
}

fn wrong_imports(rows: &BTreeMap<String, usize>, path: &Path, code: &str) -> Vec<String> {
    let module = path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
    let is_below = |name: &String| name == module || rows.get(name) > rows.get(module);
    reached_by(path, code).into_iter().filter(|name| !is_below(name)).collect()
}

#[test]
fn each_module_of_core_is_drawn_and_imports_only_from_below() {
    let (rows, lib) = (rows(), read("crates/core/src/lib.rs"));
    let declared = Regex::new(r"mod (\w+);").unwrap();
    let modules: BTreeSet<_> = declared.captures_iter(&lib).map(|found| found[1].to_owned()).collect();
    assert_eq!(modules, rows.keys().cloned().collect(), "docs/architecture.md must draw every module");

    let mut faults = Vec::new();
    for (path, code) in sources("crates/core/src") {
        let wrong = wrong_imports(&rows, &path, &code);
        faults.extend(wrong.iter().map(|name| format!("{} imports {name}, which is not below it", path.display())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_import_that_points_up_or_sideways_is_found_however_it_is_spelt() {
    for (path, code, wrong) in [
        ("links/row.rs", "use crate::db::{Db, sql}; use super::stats; use crate::links::get;", &[][..]),
        ("links/row.rs", "fn a() { crate::stats::forget() }", &["stats"]),
        ("links/row.rs", "use crate::{db::{Db, sql},\n moderation::blocks};", &["moderation"]),
        ("links/row.rs", "use super::super::imports;", &["imports"]),
        ("links/mod.rs", "use super::{feed, stats};", &["stats"]),
        ("audit.rs", "use super::*;", &["*"]),
        ("stats/top.rs", "use crate::moderation;", &["moderation"]),
    ] {
        assert_eq!(wrong_imports(&rows(), Path::new(path), code), wrong, "{path}: {code}");
    }
}

#[test]
fn no_crate_depends_on_what_it_must_not_know() {
    let server = ["axum", "hyper", "leptos", "server_fn", "tower"];
    let driver = ["sea-orm", "sqlx", "duan-core", "duan-migration"];
    for (name, barred) in [("edge", [&server[..], &driver].concat()), ("core", server.to_vec())] {
        let manifest: toml::Table = read(format!("crates/{name}/Cargo.toml")).parse().unwrap();
        for dependency in manifest["dependencies"].as_table().unwrap().keys() {
            assert!(!barred.iter().any(|start| dependency.starts_with(start)), "{name} depends on {dependency}");
        }
        let model_features = manifest["dependencies"]["duan-model"].get("features").map(ToString::to_string);
        assert_eq!(model_features.as_deref(), (name == "core").then_some(r#"["postgres"]"#));
    }
}

#[test]
fn no_two_types_have_the_same_name() {
    let definition = Regex::new(r"(?m)^(?:pub\S* )?(?:struct|enum|trait|type) (\w+)").unwrap();
    let mut homes = BTreeMap::<String, Vec<PathBuf>>::new();
    for (path, code) in ["src", "crates"].into_iter().flat_map(sources) {
        for found in definition.captures_iter(&code) {
            homes.entry(found[1].to_owned()).or_default().push(path.clone());
        }
    }
    // SeaORM names these.
    homes.retain(|name, paths| paths.len() > 1 && !["Model", "Relation"].contains(&name.as_str()));
    assert!(homes.is_empty(), "{homes:#?}");
}
