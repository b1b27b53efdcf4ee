//! Notes, and the caller's own id for a link.

use reqwest::Method;

use super::*;
use crate::workspaces::create_team;

#[tokio::test]
async fn an_external_id_is_one_links_in_a_workspace_by_every_way_in() {
    let (_server, owner) = start(&[]).await;
    let team = create_team(&owner, "Team").await;
    let body = with(json!({"external_id": "crm/7 短"}));
    assert_eq!(statuses(&race(&owner, |_| body.clone()).await), [(201, 1), (409, 49)]);
    let first = owner.get(&format!("{LINKS}?external_id=crm/7%20短")).await.json()["items"][0].clone();
    let (other, in_team) = (owner.alias("other", URL).await, owner.within(team).link(body.clone()).await);
    assert_eq!(listed(&owner, "external_id=").await, [""; 0]);
    for refused in [
        owner.post(LINKS, with(json!({"external_id": "crm/7 短", "alias": "free"}))).await,
        owner.patch(&other, json!({"external_id": "crm/7 短"})).await,
        owner.patch(&at(&in_team), json!({"workspace_id": null})).await,
    ] {
        assert_eq!(refused.expect(409).problem(), "external_id_taken");
    }

    let file = format!("alias,url,external_id\na,{URL},crm/7 短\nb,{URL},8\nc,{URL},8\n,{URL}d,8\n");
    let report = Reply::to(owner.request(Method::POST, "/api/v1/imports").body(file)).await.json();
    assert_eq!((&report["imported"], &report["rejected"][0]["code"]), (&json!(3), &json!("external_id_taken")));
    assert!(report["notes"].to_string().contains("external ID in rows 2, 4"), "{report}");
    assert_eq!(listed(&owner, "external_id=8").await, ["b"]);

    owner.delete(&at(&first)).await.expect(204);
    owner.link(body).await;
    assert_eq!(owner.get("/api/v1/trash").await.json()["items"][0]["can_return"], false);
}

#[tokio::test]
async fn notes_are_searched_and_kept_in_the_history_and_shown_to_no_visitor() {
    let (server, owner) = start(&[]).await;
    let link = owner.alias("go", URL).await;
    let saved = owner.patch(&link, json!({"notes": " For the 春节\r\nposter "})).await.json();
    assert_eq!(saved["notes"], "For the 春节\nposter");
    assert_eq!(listed(&owner, "q=POSTER%20春节").await, ["go"]);
    assert_eq!(owner.get(&format!("{link}/history")).await.json()["items"][0]["field"], "notes");
    assert!(!server.visit("/go+").await.text().contains("poster"));
    assert_eq!(owner.patch(&link, json!({"notes": "x".repeat(5001)})).await.json()["field"], "notes");
}
