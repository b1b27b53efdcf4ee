//! Reports, and the queue that they land in.

use reqwest::Method;
use serde_json::{Value, json};

use super::{Site, block, statuses};
use crate::faults::{METRICS, metric};
use crate::support::{Client, Reply, eventually};

const REPORTS: &str = "/api/v1/reports";

async fn queue(admin: &Client) -> Vec<Value> {
    admin.get("/api/v1/admin/reports").await.expect(200).json()["items"].as_array().unwrap().clone()
}

#[tokio::test]
async fn reports_of_one_link_fold_into_one_entry_however_it_is_written() {
    let Site { server, admin, owner } = Site::start().await;
    let path = owner.alias("Prize", "https://bad.example/login").await;
    let (base, visitor) = (&server.base, server.visitor());
    let report = async |short_url: String, reason: &str, note: &str| {
        visitor.post(REPORTS, json!({"short_url": short_url, "reason": reason, "note": note})).await.expect(202);
    };
    tokio::join!(
        report(format!("{base}/Prize"), "phishing", "Asks for my card"),
        report(format!(" {base}/prize+ "), "phishing", "Asks for my card"),
        report(format!("{base}/PRIZE).?qr#x"), "spam", ""),
    );
    owner.patch(&path, json!({"url": "https://innocent.example/"})).await.expect(200);

    let [entry] = &queue(&admin).await[..] else { panic!("one entry is expected") };
    assert_eq!(entry["count"], 3);
    assert_eq!(entry["reasons"], json!([{"reason": "phishing", "count": 2}, {"reason": "spam", "count": 1}]));
    assert_eq!(entry["notes"], json!(["Asks for my card"]));
    assert_eq!(entry["owner"], "owner@example.com");
    assert_eq!(entry["url"], "https://innocent.example/");
    assert_eq!(entry["former_urls"], json!(["https://bad.example/login"]), "an edit does not hide what was reported");

    owner.patch(&path, json!({"url": "https://worse.example/"})).await.expect(200);
    report(format!("{base}/Prize"), "phishing", "").await;
    owner.delete(&path).await.expect(204);
    let [entry] = &queue(&admin).await[..] else { panic!("nor does deleting the link") };
    assert_eq!((&entry["url"], &entry["status"]), (&json!("https://bad.example/login"), &Value::Null));
    assert_eq!(entry["other_urls"], json!(["https://worse.example/"]));
}

#[tokio::test]
async fn an_entry_follows_its_code_to_a_new_link() {
    let Site { server, admin, owner } = Site::start().await;
    let first = owner.alias("Prize", "https://bad.example/").await;
    let report = json!({"short_url": format!("{}/Prize", server.base), "reason": "phishing"});
    server.visitor().post(REPORTS, report.clone()).await.expect(202);
    owner.delete(&first).await.expect(204);
    owner.alias("prize", "https://worse.example/").await;

    let [entry] = &queue(&admin).await[..] else { panic!("one entry is expected") };
    assert_eq!((&entry["url"], &entry["status"]), (&json!("https://worse.example/"), &json!("active")));
    assert_eq!(entry["former_urls"], json!(["https://bad.example/"]));
    server.visitor().post(REPORTS, report).await.expect(202);
    assert_eq!(queue(&admin).await.iter().map(|entry| entry["count"].clone()).collect::<Vec<_>>(), [2]);

    block(&admin, json!({"link_id": entry["link_id"]})).await;
    assert_eq!(statuses(&server, &["Prize"]).await, [403]);
    assert_eq!(queue(&admin).await.len(), 0);
}

#[tokio::test]
async fn an_entry_leaves_the_queue_when_it_is_dismissed_or_its_link_is_stopped() {
    let Site { server, admin, owner } = Site::with(&[METRICS]).await;
    let report = async |code: &str| {
        let report = json!({"short_url": format!("{}/{code}", server.base), "reason": "malware"});
        server.visitor().post(REPORTS, report).await.expect(202);
    };
    for (code, url) in
        [("one", "https://a.bad.example/"), ("two", "https://b.bad.example/"), ("fine", "https://example.com/")]
    {
        owner.alias(code, url).await;
        report(code).await;
    }
    assert_eq!(queue(&admin).await.len(), 3);
    eventually(3, async || metric(&server, "open_reports").await).await;

    block(&admin, json!({"host": "bad.example"})).await;
    report("one").await;
    let [entry] = &queue(&admin).await[..] else { panic!("only the link that still works is left") };
    admin.delete(&format!("/api/v1/admin/reports/{}", entry["id"])).await.expect(204);
    assert_eq!(queue(&admin).await.len(), 0);
    eventually(0, async || metric(&server, "open_reports").await).await;
    assert_eq!(statuses(&server, &["fine"]).await, [302]);

    report("fine").await;
    assert_eq!(queue(&admin).await[0]["count"], 1);
}

#[tokio::test]
async fn an_entry_opens_again_once_nothing_stops_its_link_unless_it_was_dismissed() {
    let Site { server, admin, owner } = Site::start().await;
    for code in ["open", "dismissed"] {
        owner.alias(code, "https://bad.example/").await;
        let report = json!({"short_url": format!("{}/{code}", server.base), "reason": "spam"});
        server.visitor().post(REPORTS, report).await.expect(202);
    }
    let [dismissed, open] = &queue(&admin).await[..] else { panic!("two entries are expected") };
    admin.delete(&format!("/api/v1/admin/reports/{}", dismissed["id"])).await.expect(204);

    let blocked = block(&admin, json!({"host": "bad.example"})).await;
    let user = format!("/api/v1/admin/users/{}", open["owner_id"]);
    admin.patch(&user, json!({"state": "banned"})).await.expect(200);
    admin.patch(&user, json!({"state": "active"})).await.expect(200);
    assert_eq!(queue(&admin).await.len(), 0);
    admin.delete(&blocked).await.expect(204);
    assert_eq!(queue(&admin).await, std::slice::from_ref(open));

    admin.patch(&user, json!({"state": "banned"})).await.expect(200);
    assert_eq!(queue(&admin).await.len(), 0);
    admin.patch(&user, json!({"state": "active"})).await.expect(200);
    assert_eq!(queue(&admin).await, std::slice::from_ref(open));
}

#[tokio::test]
async fn reports_are_limited_for_each_network_and_mistakes_cost_nothing() {
    let Site { server, owner, .. } = Site::with(&[("DUAN_TRUSTED_PROXIES", "127.0.0.1/32")]).await;
    owner.alias("x", "https://example.com/").await;
    let (visitor, short_url) = (server.visitor(), format!("{}/x", server.base));
    let from = async |address: &str, report: Value| {
        Reply::to(visitor.request(Method::POST, REPORTS).header("x-forwarded-for", address).json(&report)).await
    };
    let mistakes = [
        (json!({"short_url": "", "reason": "spam"}), "invalid_request"),
        (json!({"short_url": short_url, "reason": "dislike"}), "invalid_request"),
        (json!({"short_url": short_url, "reason": "spam", "note": "字".repeat(1001)}), "invalid_request"),
        (json!({"short_url": format!("{short_url}y"), "reason": "spam"}), "not_found"),
        (json!({"short_url": "https://elsewhere.example/x", "reason": "spam"}), "not_found"),
    ];
    for (report, code) in mistakes {
        assert_eq!(from("2001:db8::1", report.clone()).await.problem(), code, "{report}");
    }

    let report = json!({"short_url": short_url, "reason": "spam"});
    for number in 0..20 {
        from(&format!("2001:db8::{number}"), report.clone()).await.expect(202);
    }
    let refused = from("2001:db8::ffff", report.clone()).await.expect(429);
    assert!(refused.header("retry-after").parse::<u32>().unwrap() > 0);
    from("2001:db8:1::1", report).await.expect(202);
    assert_eq!(server.db.number("SELECT count FROM reports").await, 21);
    assert_eq!(server.db.number("SELECT count(*) FROM reports r WHERE r::text LIKE '%2001:db8%'").await, 0);
}
