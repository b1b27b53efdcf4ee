use super::*;
use crate::support::eventually;

#[tokio::test]
async fn a_renamed_link_keeps_its_old_codes_and_its_history_tells_all_but_the_password() {
    let (server, owner) = start(&[]).await;
    let link = owner.link(with(json!({"alias": "one", "title": "First", "tags": [" a ", "b", "a", ""]}))).await;
    assert_eq!(link["tags"], json!(["a", "b"]));
    let edit = async |change: Value| owner.patch(&at(&link), change).await.expect(200).json();
    assert_eq!(edit(json!({})).await, link);
    edit(json!({"alias": "two", "url": "example.org", "title": null})).await;
    assert_eq!([leads(&server, "ONE").await, leads(&server, "two").await], ["https://example.org/"; 2]);
    assert_eq!(owner.post(LINKS, with(json!({"alias": "one"}))).await.problem(), "alias_taken");
    edit(json!({"password": "open sesame"})).await;
    edit(json!({"password": null})).await;

    let history = owner.get(&format!("{}/history", at(&link))).await.json();
    let items = history["items"].as_array().unwrap();
    let changes: Value = items.iter().map(|item| json!([item["field"], item["old"], item["new"]])).collect();
    let expected = json!([
        ["password", true, false],
        ["password", false, true],
        ["url", URL, "https://example.org/"],
        ["code", "one", "two"],
        ["title", "First", null],
    ]);
    assert_eq!(changes, expected);
    assert!(items.iter().all(|item| item["by"] == EMAIL));

    assert_eq!(code(&edit(json!({"alias": "One"})).await), "One");
    assert_eq!(code(&edit(json!({"alias": null})).await).len(), 7);
    edit(json!({"disabled": true})).await;
    assert_eq!([leads(&server, "one").await, leads(&server, "two").await], ["410"; 2]);
}

#[tokio::test]
async fn only_its_owner_and_an_admin_know_of_a_link() {
    let (server, owner) = start(&[]).await;
    let (stranger, admin) = (server.user("stranger@example.com").await, server.admin("admin@example.com").await);
    let link = owner.alias("mine", URL).await;
    for part in ["", "/history", "/qr"] {
        stranger.get(&format!("{link}{part}")).await.expect(404);
        admin.get(&format!("{link}{part}")).await.expect(200);
    }
    stranger.patch(&link, json!({"disabled": true})).await.expect(404);
    stranger.delete(&link).await.expect(404);
    assert_eq!(listed(&stranger, &format!("q={}/mine", server.base)).await, [""; 0]);

    admin.delete(&link).await.expect(204);
    let undo = [("id", link.rsplit('/').next().unwrap())];
    server.signed_in(EMAIL).await.form("/app/fn/restore-link", &undo).await.expect(404);
}

#[tokio::test]
async fn no_edit_by_its_owner_undoes_a_block() {
    let (server, owner) = start(&[]).await;
    let admin = server.admin("admin@example.com").await;
    let by_id = owner.link(with(json!({"alias": "by-id"}))).await;
    let by_host = owner.link(with(json!({"alias": "by-host", "fallback_url": "bad.example"}))).await;
    block(&admin, json!({"link_id": by_id["id"]})).await;
    block(&admin, json!({"host": "bad.example"})).await;
    for link in [&by_id, &by_host] {
        let escape = json!({"url": "example.org", "fallback_url": null});
        assert_eq!(owner.patch(&at(link), escape).await.problem(), "blocked_destination");
        let harmless = json!({"title": "Sorry", "url": URL, "disabled": false});
        assert_eq!(owner.patch(&at(link), harmless).await.expect(200).json()["status"], "blocked");
        assert_eq!(leads(&server, code(link)).await, "403");
        owner.delete(&at(link)).await.expect(204);
        assert_eq!(owner.post(LINKS, with(json!({"alias": code(link)}))).await.problem(), "alias_taken");
    }
}

#[tokio::test]
async fn a_deleted_link_comes_back_whole_unless_its_code_was_used_again() {
    let (server, owner) = start(&[]).await;
    let browser = server.signed_in(EMAIL).await;
    let split = json!([{"url": URL, "weight": 2}]);
    let link =
        owner.link(with(json!({"alias": "old", "tags": ["t"], "split": split, "expires_at": "2099-01-01"}))).await;
    owner.patch(&at(&link), json!({"alias": "new"})).await.expect(200);
    leads(&server, "new").await;
    eventually(json!(1), async || owner.get(&at(&link)).await.json()["clicks"].take()).await;
    let (before, id) = (owner.get(&at(&link)).await.json(), link["id"].to_string());
    let undo = async || browser.form("/app/fn/restore-link", &[("id", &id)]).await.status;

    owner.delete(&at(&link)).await.expect(204);
    assert_eq!((owner.get(&at(&link)).await.status, &*leads(&server, "old").await), (404, "410"));
    assert_eq!(undo().await, 200);
    assert_eq!(owner.get(&at(&link)).await.json(), before);
    assert_eq!(leads(&server, "old").await, URL);

    owner.delete(&at(&link)).await.expect(204);
    owner.alias("NEW", "https://example.org/").await;
    assert_eq!((undo().await, &*leads(&server, "new").await), (404, "https://example.org/"));
}

#[tokio::test]
async fn tags_are_added_merged_and_removed_on_ones_own_links_alone() {
    let (server, owner) = start(&[]).await;
    let other = server.user("other@example.com").await;
    let browser = server.signed_in(EMAIL).await;
    let both = owner.link(with(json!({"tags": ["a", "b"]}))).await;
    let one = owner.link(with(json!({"tags": ["a"]}))).await;
    let theirs = other.link(with(json!({"tags": ["a"]}))).await;
    let tags = async || json!([owner.get(&at(&both)).await.json()["tags"], owner.get(&at(&one)).await.json()["tags"]]);

    let ids = [&both, &one, &theirs].map(|link| link["id"].to_string());
    let fields = [("op", "tag"), ("tag", "c"), ("ids[]", &ids[0]), ("ids[]", &ids[1]), ("ids[]", &ids[2])];
    browser.form("/app/fn/change-links", &fields).await.expect(200);
    browser.form("/app/fn/rename-tag", &[("from", "a"), ("to", "b")]).await.expect(200);
    assert_eq!(tags().await, json!([["b", "c"], ["b", "c"]]));
    browser.form("/app/fn/delete-tag", &[("tag", "b")]).await.expect(200);
    assert_eq!(browser.form("/app/fn/list-tags", &[]).await.json(), json!([{"name": "c", "links": 2}]));
    assert_eq!(other.get(&at(&theirs)).await.json(), theirs);
    let latest = &owner.get(&format!("{}/history", at(&one))).await.json()["items"][0];
    assert_eq!([&latest["old"], &latest["new"]], [&json!(["b", "c"]), &json!(["c"])]);

    let twenty: Vec<_> = (0..20).map(|number| number.to_string()).collect();
    owner.patch(&at(&both), json!({"tags": twenty})).await.expect(200);
    browser.form("/app/fn/change-links", &fields).await.expect(422);
}
