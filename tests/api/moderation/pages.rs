//! The parts of the admin's pages that have no REST route.

use reqwest::Method;
use reqwest::multipart::{Form, Part};
use serde_json::json;

use super::{Site, block, statuses};
use crate::support::{Client, Reply, eventually};

/// Sends a host list as the page does, and gives the page that follows.
async fn upload(session: &Client, name: &'static str, file: String) -> String {
    let form = Form::new().part("file", Part::text(file).file_name(name));
    let sent = Reply::to(session.request(Method::POST, "/app/admin/blocks/import").multipart(form)).await.expect(303);
    session.get(&sent.header("location")).await.expect(200).text()
}

#[tokio::test]
async fn a_list_past_the_usual_body_limit_loads_and_lifting_it_spares_what_else_names_a_host() {
    let Site { server, admin, owner } = Site::start().await;
    let session = server.signed_in("admin@example.com").await;
    for code in ["a", "b", "c"] {
        owner.alias(code, &format!("https://{code}.example/")).await;
    }
    let large = format!("{}a.example\nb.example\nc.example\n", "# a long preamble\n".repeat(100_000));
    assert!(upload(&session, "large.txt", large).await.contains("Blocked 3 hosts"));
    assert!(upload(&session, "small.txt", "b.example".into()).await.contains("Blocked 1 host."));
    assert!(upload(&session, "photo.png", "\u{89}PNG\r\n\0\0".into()).await.contains("The file names no host."));
    block(&admin, json!({"host": "c.example"})).await;
    assert_eq!(statuses(&server, &["a", "b", "c"]).await, [403; 3]);
    for (words, is_found) in [("b.ex", true), ("b_ex", false), ("%25", false)] {
        let page = session.get(&format!("/app/admin/blocks?q={words}")).await.expect(200).text();
        assert_eq!(page.contains("b.example"), is_found, "{words}");
    }

    session.form("/app/fn/lift-host-list", &[("name", "large.txt")]).await.expect(200);
    session.form("/app/fn/lift-host-list", &[("name", "")]).await.expect(404);
    assert_eq!(statuses(&server, &["a", "b", "c"]).await, [302, 403, 403]);
}

#[tokio::test]
async fn the_sites_name_and_footer_reach_visitors_on_another_node() {
    let Site { server, .. } = Site::start().await;
    let other = crate::support::Server::on(server.db.clone(), &[]).await;
    let site = [("name", "Acme Go"), ("footer[0][label]", "Imprint"), ("footer[0][url]", "acme.example/imprint")];
    server.signed_in("admin@example.com").await.form("/app/fn/save-site", &site).await.expect(200);
    let shown = async || {
        let page = other.visit("/unknown").await.text();
        [page.contains("Acme Go"), page.contains(r#"href="https://acme.example/imprint""#)]
    };
    eventually([true; 2], shown).await;
}
