//! The trash.

use super::*;

async fn deleted(browser: &Client, fields: &[(&str, &str)]) -> Value {
    browser.form("/app/fn/list-deleted-links", fields).await.expect(200).json()
}

fn each(page: &Value, field: &str) -> Vec<Value> {
    page["items"].as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[tokio::test]
async fn deleted_links_are_listed_to_whoever_deleted_them() {
    let (server, owner) = start(&[]).await;
    let (admin, browser) = (server.admin("admin@example.com").await, server.signed_in(EMAIL).await);
    for alias in ["old", "back", "reused"] {
        owner.delete(&owner.alias(alias, URL).await).await.expect(204);
    }
    admin.delete(&owner.alias("abuse", URL).await).await.expect(204);
    owner.alias("reused", URL).await;
    server.db.execute("UPDATE link_trash SET keep_until = now() WHERE link ->> 'code' = 'old'").await;

    let page = deleted(&browser, &[]).await;
    assert_eq!(each(&page, "short_url"), ["reused", "back"].map(|code| format!("{}/{code}", server.base)));
    assert_eq!(each(&page, "can_return"), [false, true]);
    for (id, status) in each(&page, "id").iter().zip([404, 200]) {
        browser
            .form("/app/trash", &[("_action", "/app/fn/restore-link"), ("id", &id.to_string())])
            .await
            .expect(status);
    }
    assert_eq!(leads(&server, "back").await, URL);
    assert_eq!(each(&deleted(&browser, &[]).await, "can_return"), [false]);
}

#[tokio::test]
async fn of_deleted_links_with_one_code_or_external_id_the_oldest_comes_back() {
    let (server, owner) = start(&[]).await;
    let browser = server.signed_in(EMAIL).await;
    for (number, (alias, id)) in [("Sale", "a"), ("sale", "b"), ("one", "same"), ("two", "same")].iter().enumerate() {
        let link = owner.link(json!({"url": format!("{URL}{number}"), "alias": alias, "external_id": id})).await;
        owner.delete(&format!("/api/v1/links/{}", link["id"])).await.expect(204);
    }
    browser.form("/app/fn/restore-all-links", &[]).await.expect(200);
    assert_eq!(each(&owner.get("/api/v1/links").await.json(), "code"), ["one", "Sale"]);
    assert_eq!(leads(&server, "sale").await, format!("{URL}0"));
    assert_eq!(each(&deleted(&browser, &[]).await, "can_return"), [false, false]);
}

#[tokio::test]
async fn links_that_were_deleted_together_are_listed_in_small_pages() {
    let (server, owner) = start(&[]).await;
    let browser = server.signed_in(EMAIL).await;
    let mut ids = Vec::new();
    for _ in 0..30 {
        ids.push(owner.link(json!({"url": format!("{URL}{}", "a".repeat(5000))})).await["id"].to_string());
    }
    let fields: Vec<_> = ids.iter().map(|id| ("ids[]", id.as_str())).chain([("op", "delete")]).collect();
    browser.form("/app/fn/change-links", &fields).await.expect(200);

    let first = deleted(&browser, &[]).await;
    let second = deleted(&browser, &[("cursor", first["next"].as_str().unwrap())]).await;
    let listed: Vec<_> =
        [&first, &second].into_iter().flat_map(|page| each(page, "id")).map(|id| id.to_string()).collect();
    ids.reverse();
    assert_eq!((listed, &second["next"]), (ids, &Value::Null));
    assert!(first.to_string().len() < 15_000);
    browser.get("/app/trash?cursor=nonsense").await.expect(422);
}

#[tokio::test]
async fn the_trash_keeps_a_link_for_thirty_days_unless_it_is_erased() {
    let (server, owner) = start(&[]).await;
    let kept = owner.link(with(json!({"alias": "docs/kept", "forward_path": true, "notes": "Mine"}))).await;
    let erased = owner.link(with(json!({}))).await;
    for link in [&kept, &erased] {
        owner.delete(&at(link)).await.expect(204);
    }
    owner.delete(&format!("/api/v1/trash/{}", erased["id"])).await.expect(204);
    let page = owner.get("/api/v1/trash").await.expect(200).json();
    assert_eq!([each(&page, "code"), each(&page, "deleted_by")], [["docs/kept"], [EMAIL]]);
    let time = |field| each(&page, field)[0].as_str().unwrap().parse::<chrono::DateTime<chrono::Utc>>().unwrap();
    assert_eq!((time("kept_until") - time("deleted_at")).num_days(), 30);

    let restore = async |link: &Value| owner.post(&format!("/api/v1/trash/{}/restore", link["id"]), json!({})).await;
    assert_eq!(restore(&kept).await.expect(200).json(), kept);
    assert_eq!([restore(&kept).await.status, restore(&erased).await.status], [404; 2]);
    assert_eq!(leads(&server, "docs/kept/a").await, format!("{URL}a"));
}
