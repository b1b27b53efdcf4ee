//! Installing and operating: settings, the private cluster, backups and what earlier versions wrote.

mod backup;
mod cluster;
mod commands;
mod fixtures;
mod system;
mod tracing;

use crate::support::{Client, Server};

/// Runs a command that must succeed, and gives its standard output.
async fn succeeds(server: &Server, args: &[&str]) -> String {
    let output = server.run(args, "").await;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Runs a command that must fail with one line that has all of `words`. Gives all of its standard error.
async fn fails(server: &Server, args: &[&str], words: &[&str]) -> String {
    let output = server.run(args, "").await;
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success(), "{args:?} succeeded: {said}");
    let last = said.lines().last().unwrap_or_default();
    assert!(last.starts_with("duan: ") || last.starts_with("error: "), "{said}");
    assert!(words.iter().all(|word| last.contains(word)), "expected {words:?} in: {said}");
    said
}

fn set(server: &mut Server, name: &str, value: &str) {
    server.settings.push((name.into(), value.into()));
}

async fn clicks(client: &Client, link: &str) -> i64 {
    client.get(link).await.expect(200).json()["clicks"].as_i64().unwrap()
}
