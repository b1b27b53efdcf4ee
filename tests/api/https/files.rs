//! A certificate from files, and what real clients get with it.

use super::*;

#[tokio::test]
async fn every_version_of_tls_and_http_redirects_and_is_counted() {
    let (server, files) = start().await;
    let (curl, link) = (Curl::of(&server, &files.chain()), format!("https://{HOST}/go"));
    for tls in [["--tls-max", "1.2"], ["--tlsv1.3", "--tlsv1.3"]] {
        for (http, version) in [("--http1.0", "1.0"), ("--http1.1", "1.1"), ("--http2", "2")] {
            let said = curl.run(&[tls[0], tls[1], http, "--include", &link]).await;
            assert!(said.starts_with(&format!("HTTP/{version} 302")), "{said}");
            assert!(
                said.contains(&format!("location: {URL}\r\n")) && said.contains("cache-control: no-store"),
                "{said}"
            );
        }
    }
    let load = ["-n", "2000", "-c", "4", "-m", "50", &format!("https://{}/go", curl.address)];
    let said =
        String::from_utf8(Command::new("h2load").args(load).output().await.expect("install h2load").stdout).unwrap();
    assert!(said.contains("Application protocol: h2") && said.contains("0 2xx, 2000 3xx"), "{said}");
    eventually(2006, async || clicks(&server.db).await).await;

    // An address is no legal name in a handshake, and scanners send it all day.
    let scan = ["s_client", "-connect", &curl.address, "-servername", "127.0.0.1"];
    let scanned = Command::new("openssl").args(scan).stdin(std::process::Stdio::null()).output().await.unwrap();
    assert!(scanned.status.success() && !server.log().contains("SNI"));
}

#[tokio::test]
async fn plain_http_answers_links_and_checks_and_sends_the_rest_to_https() {
    let (server, _files) = start().await;
    for (path, status) in [("/go", 302), ("/none", 404), ("/go+", 200), ("/healthz", 200), ("/robots.txt", 200)] {
        server.visit(path).await.expect(status);
    }
    let page = server.visit("/none").await.text();
    let style = page.split('"').find(|part| part.ends_with(".css")).unwrap();
    server.visit(style).await.expect(200);
    for path in ["/", "/app/links?q=%25&a=b", "/api/v1/links", "/rest/v3/short-urls", "/yourls-api.php"] {
        let sent = server.visit_with(path, &[("host", "stranger.example")]).await.expect(308);
        assert_eq!(sent.header("location"), format!("https://{HOST}{path}"));
    }
    server.visitor().form("/app/fn/sign-in", &[("email", EMAIL)]).await.expect(308);
    assert!(server.run(&["health"], "").await.status.success());
}

#[tokio::test]
async fn a_proxy_can_ask_which_hosts_are_ours() {
    let server = Server::with(&[("DUAN_BASE_URL", "https://s.example.com")]).await;
    let admin = server.admin(EMAIL).await;
    let added = admin.post("/api/v1/admin/domains", json!({"host": "go.example.com"})).await.expect(201).json();
    let asked = async |query: &str| server.visit(&format!("/api/known-host{query}")).await.status;
    for query in ["?domain=s.example.com", "?domain=GO.example.com", "?a=b&domain=go.example.com."] {
        assert_eq!(asked(query).await, 200, "{query}");
    }
    admin.delete(&format!("/api/v1/admin/domains/{}", added["id"])).await.expect(204);
    for query in ["", "?domain=", "?domain=example.com", "?domain=a.s.example.com", "?domain=go.example.com"] {
        assert_eq!(asked(query).await, 404, "{query}");
    }
}

#[tokio::test]
async fn changed_files_are_read_again_and_broken_ones_change_nothing() {
    let (server, files) = start().await;
    let old = tempfile::NamedTempFile::new().unwrap();
    fs::copy(files.chain(), old.path()).unwrap();
    fs::copy(PemFiles::naming(&[HOST]).key(), files.key()).unwrap();
    server.logs("the key is not that of the first certificate", 1).await;
    assert_eq!(Curl::of(&server, old.path()).status(&format!("{HOST}/go")).await, "302");

    files.renew(&[HOST]);
    eventually("302".to_owned(), async || Curl::of(&server, &files.chain()).status(&format!("{HOST}/go")).await).await;
    assert_eq!(Curl::of(&server, old.path()).status(&format!("{HOST}/go")).await, "exit 60");

    files.renew(&["other.duan.test"]);
    server.logs(&format!("does not name {HOST}"), 1).await;
}

#[tokio::test]
async fn settings_that_cannot_work_are_refused_with_their_cause() {
    let (files, db) = (PemFiles::naming(&[HOST]), Database::new().await);
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let [chain, key] = [files.chain(), files.key()].map(|path| path.display().to_string());
    for (settings, words) in [
        (&[("DUAN_TLS_KEY", "")][..], "DUAN_TLS_CERT needs another setting beside it. Example: DUAN_TLS_KEY="),
        (&[("DUAN_TLS_KEY", "/no/key.pem")], "DUAN_TLS_KEY: cannot read /no/key.pem"),
        (&[("DUAN_TLS_KEY", &chain)], "the key is not PEM"),
        (&[("DUAN_TLS_CERT", &key)], "there is no BEGIN CERTIFICATE"),
        (&[("DUAN_DOMAIN", "s.example.com:8443")], "DUAN_DOMAIN cannot be"),
        (&[("DUAN_TLS_LISTEN", &taken.local_addr().unwrap().to_string())], "set DUAN_TLS_LISTEN=127.0.0.1:8443"),
        (
            &[
                ("DUAN_DOMAIN", ""),
                ("DUAN_TLS_CERT", ""),
                ("DUAN_TLS_KEY", ""),
                ("DUAN_ACME_DIRECTORY", "https://127.0.0.1:1"),
            ],
            "no certificate can be ordered for 127.0.0.1",
        ),
    ] {
        let mut server = files.node(db.clone());
        server.settings.extend(settings.iter().map(|&(name, value)| (name.into(), value.into())));
        let output = server.run(&["serve"], "").await;
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(words), "{settings:?}: {said}");
    }
}
