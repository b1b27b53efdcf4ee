//! What the command line says about settings, and about a start that cannot work.

use rustix::process::Signal;

use super::{fails, set, succeeds};
use crate::support::{Database, Server, eventually};

#[tokio::test]
async fn a_bad_setting_stops_the_start_with_its_name_and_an_example_that_works() {
    let db = Database::new().await;
    for (name, value) in [
        ("DATABASE_URL", "mysql://localhost/duan"),
        ("DUAN_LISTEN", "3000"),
        ("DUAN_BASE_URL", "s.example.com"),
        ("DUAN_BASE_URL", "https://example.com/short"),
        ("DUAN_BASE_URL", "https://me@example.com"),
        ("DUAN_SIGNUP", "yes"),
        ("DUAN_RATE_LIMIT", "0/minute"),
        ("DUAN_RATE_LIMIT", "5/week"),
        ("DUAN_LINK_QUOTA", "-1"),
        ("DUAN_CODE_STRATEGY", "uuid"),
        ("DUAN_DEFAULT_EXPIRY", "90"),
        ("DUAN_DEFAULT_EXPIRY", "0s"),
        ("DUAN_PURGE_EXPIRED_AFTER", "999999y"),
        ("DUAN_SCHEMES", "https,JavaScript"),
        ("DUAN_SCHEMES", "https:"),
        ("DUAN_TRUSTED_PROXIES", "10.0.0.0/8,proxy"),
        ("DUAN_CACHE_MB", "1G"),
        ("DUAN_JOURNAL_MB", "99999999999999999"),
        ("DUAN_DRAIN", "soon"),
        ("DUAN_METRICS_LISTEN", ":9464"),
        ("DUAN_LOG_LEVEL", "loud"),
        ("DUAN_LOG_FORMAT", "xml"),
        ("DUAN_MAIL_FROM", "nobody"),
    ] {
        let mut server = Server::stopped(db.clone(), &[(name, value)]);
        let lead_in = format!("Example: {name}=");
        let said = fails(&server, &["serve"], &[&lead_in]).await;
        set(&mut server, name, said.rsplit(&lead_in).next().unwrap().trim());
        // This command reads the settings and connects to nothing.
        succeeds(&server, &["completions", "bash"]).await;
    }
    let server = Server::stopped(db, &[]);
    fails(&server, &["serve", "--geoip-db", "/no/such.mmdb"], &["DUAN_GEOIP_DB", "No such file"]).await;
    fails(&server, &["--signup", "sso", "serve"], &["DUAN_SIGNUP", "DUAN_OIDC_ISSUER="]).await;
    fails(&server, &["serve", "--smtp-url", "smtp://127.0.0.1:1"], &["DUAN_SMTP_URL", "DUAN_MAIL_FROM="]).await;
}

#[tokio::test]
async fn no_message_repeats_a_secret() {
    let mut server = Server::stopped(
        Database::new().await,
        &[
            ("DATABASE_URL", "postgres://me:hunter2@127.0.0.1:1/links?password=hunter2"),
            ("DUAN_CODE_KEY", "hunter2"),
            ("DUAN_OIDC_CLIENT_SECRET", "hunter2"),
            ("DUAN_SMTP_URL", "smtp://me:hunter2@127.0.0.1:1"),
            ("DUAN_MAIL_FROM", "links@example.com"),
        ],
    );
    let mut said = succeeds(&server, &["--help"]).await + &succeeds(&server, &["serve", "--help"]).await;
    said += &fails(&server, &["serve"], &["postgres://me@127.0.0.1:1/links", "refused", "DATABASE_URL"]).await;
    set(&mut server, "DATABASE_URL", "postgres://me:hunter2/@127.0.0.1:1/links");
    said += &fails(&server, &["serve"], &["DATABASE_URL", "percent-encoded"]).await;
    assert!(!said.contains("hunter2"), "{said}");
}

#[tokio::test]
async fn the_manual_lists_every_setting() {
    let help = succeeds(&Server::stopped(Database::new().await, &[]), &["--help"]).await;
    let manual = include_str!("../../../docs/configuration.md");
    let names = help.split("[env:").skip(1).map(|rest| rest.trim_start().split(['=', ']']).next().unwrap());
    let (listed, missing): (Vec<_>, Vec<_>) = names.partition(|name| manual.contains(&format!("| `{name}` |")));
    assert!(listed.contains(&"DATABASE_URL") && missing.is_empty(), "{missing:?}");
}

#[tokio::test]
async fn a_command_names_its_database_and_takes_an_empty_setting_as_unset() {
    let server = Server::stopped(Database::new().await, &[("DUAN_BASE_URL", ""), ("DUAN_CACHE_MB", "")]);
    let output = server.run(&["migrate"], "").await;
    let name = server.db.url.rsplit('/').next().unwrap();
    assert!(output.status.success() && String::from_utf8(output.stderr).unwrap().contains(name));
    assert_eq!(server.db.number("SELECT count(*) FROM users").await, 0);
}

#[tokio::test]
async fn a_second_server_is_told_that_the_folder_or_the_port_is_taken() {
    let mut server = Server::with(&[("DUAN_LISTEN", "127.0.0.1:0")]).await;
    fails(&server, &["serve", "--listen", "127.0.0.1:0"], &["another duan server", "DUAN_DATA_DIR"]).await;
    let address = server.base.trim_start_matches("http://");
    let other = Server::stopped(server.db.clone(), &[("DUAN_LISTEN", address)]);
    fails(&other, &["serve"], &[address, "DUAN_LISTEN"]).await;

    succeeds(&server, &["health"]).await;
    server.end(Signal::TERM).await;
    fails(&server, &["health"], &["no answer"]).await;
}

#[tokio::test]
async fn a_database_from_a_newer_duan_is_left_untouched() {
    let server = Server::stopped(Database::new().await, &[]);
    server.db.execute("CREATE TABLE seaql_migrations AS SELECT 'm9999_later'::varchar AS version").await;
    fails(&server, &["serve"], &["newer duan", "untouched", "backup"]).await;
    assert_eq!(server.db.number("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'").await, 1);
}

#[tokio::test]
async fn the_log_can_be_json() {
    let server = Server::stopped(Database::new().await, &[("DUAN_LOG_FORMAT", "json")]);
    let log = tempfile::NamedTempFile::new().unwrap();
    let mut serve = server.command(&["serve"]);
    let _running = serve.stdout(std::process::Stdio::null()).stderr(log.reopen().unwrap()).spawn().unwrap();
    let says_where_it_listens = async || {
        let text = std::fs::read_to_string(log.path()).unwrap();
        let whole_lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        let events: Vec<serde_json::Value> = whole_lines.map(|line| serde_json::from_str(line).unwrap()).collect();
        events.iter().any(|event| event["message"] == "listening" && event["address"].is_string())
    };
    eventually(true, says_where_it_listens).await;
}
