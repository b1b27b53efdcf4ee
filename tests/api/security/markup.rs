//! What people type stays text on every page.

use serde_json::json;

use super::table;
use crate::moderation::Site;
use crate::support::{BROWSER, eventually};

/// Ends an attribute, a title, a text area and a script, and then opens an element.
const HOSTILE: &str = r#"'"></title></textarea></script><!--<x-evil>"#;

#[tokio::test]
async fn markup_in_titles_tags_referrers_reports_and_settings_stays_text() {
    let Site { server, admin, .. } = Site::start().await;
    let session = server.signed_in("admin@example.com").await;
    let link =
        json!({"alias": "x", "url": format!("https://example.com/?{HOSTILE}"), "title": HOSTILE, "tags": [HOSTILE]});
    let link = admin.link(link).await;
    let report = json!({"short_url": link["short_url"], "reason": "other", "note": HOSTILE});
    server.visitor().post("/api/v1/reports", report).await.expect(202);
    server
        .visit_with("/x", &[("user-agent", BROWSER), ("referer", &format!("https://{HOSTILE}.example/{HOSTILE}"))])
        .await
        .expect(302);
    session.form("/app/fn/create-key", &[("name", HOSTILE)]).await.expect(200);
    admin.post("/api/v1/admin/blocks", json!({"url": format!("note:{HOSTILE}")})).await.expect(201);
    eventually(json!(1), async || admin.get(&format!("/api/v1/links/{}", link["id"])).await.json()["clicks"].clone())
        .await;

    let id = &link["id"];
    let edit = format!("/app/links/{id}/edit");
    for page in ["/app/links", &edit, "/app/tags", "/app/settings?tab=api", "/app/admin/reports", "/app/admin/links"] {
        assert!(session.get(page).await.text().contains("&lt;x-evil&gt;"), "{page} does not show the text at all");
    }
    let referrers = admin.get(&format!("/api/v1/links/{id}/stats")).await.json()["referrers"].clone();
    assert_eq!(referrers, json!([{"name": "other", "clicks": 1, "visitors": 1}]));

    // These are on every page from here on.
    let site =
        [("name", "</title><x-evil>"), ("footer[0][label]", HOSTILE), ("footer[0][url]", &format!("mailto:{HOSTILE}"))];
    session.form("/app/fn/save-site", &site).await.expect(200);
    let pages = table::rows().into_iter().filter(|row| row.body.starts_with("_action")).map(|row| row.target);
    let pages = pages.chain(["/x+", "/unknown", "/app/unknown", "/app/settings?tab=api"].map(str::to_owned));
    let echoed =
        ["q", "tag", "url", "title", "text", "short_url", "owner", "next", "token"].map(|name| (name, HOSTILE));
    let echoed = serde_urlencoded::to_string(echoed).unwrap();
    for page in pages.map(|page| page.replace("{link}", &link["id"].to_string()).replace("{user}", "1")) {
        let with_query = format!("{}?{echoed}", page.split('?').next().unwrap());
        for (client, address) in [(&session, &page), (&session, &with_query), (&server.visitor(), &with_query)] {
            let reply = client.get(address).await;
            assert!(reply.status < 500 && !reply.text().contains("<x-evil"), "{address}: {}", reply.text());
            assert!(
                reply.status == 303 || reply.text().contains("&lt;x-evil&gt;"),
                "{address} does not show the site's name"
            );
        }
    }
}
