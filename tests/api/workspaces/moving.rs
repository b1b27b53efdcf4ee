use serde_json::{Value, json};

use super::{ANN, BO, LINKS, Team, add_member, clicks, codes, create_team, items, tags};
use crate::support::eventually;

#[tokio::test]
async fn a_link_moves_with_its_codes_tags_figures_and_history() {
    let team = Team::start().await;
    let (server, shared) = (&team.server, team.ann.within(team.id));
    let link = team.bo.alias("old", "https://example.com/").await;
    team.bo.patch(&link, json!({"alias": "new", "tags": ["print"]})).await.expect(200);
    server.visit("/old").await.expect(302);
    eventually(json!(1), async || clicks(&team.bo).await).await;

    let moved = team.bo.patch(&link, json!({"workspace_id": team.id, "title": "Ours"})).await.expect(200).json();
    assert_eq!(
        [&moved["workspace_id"], &moved["clicks"], &moved["title"]],
        [&json!(team.id), &json!(1), &json!("Ours")]
    );
    assert_eq!([clicks(&shared).await, clicks(&team.bo).await], [1, 0]);
    server.visit("/old").await.expect(302);
    eventually(json!(2), async || clicks(&shared).await).await;
    assert_eq!(tags(server, ANN, team.id).await, json!([{"name": "print", "links": 1}]));
    assert_eq!(tags(server, BO, team.user_id(BO).await).await, json!([]));
    let step = &items(&team.ann, &format!("{link}/history")).await[1];
    assert_eq!([&step["field"], &step["new"], &step["by"]], [&json!("workspace_id"), &json!(team.id), &json!(BO)]);

    team.ann.delete(&link).await.expect(204);
    team.bo.post(LINKS, json!({"alias": "old", "url": "https://example.com/"})).await.expect(409);
    shared.alias("old", "https://example.com/").await;
}

#[tokio::test]
async fn a_move_takes_an_owner_where_it_leaves_and_an_editor_where_it_arrives() {
    let team = Team::start().await;
    let link = team.bo.within(team.id).alias("ours", "https://example.com/").await;
    let bos = create_team(&team.bo, "Sales").await;
    team.bo.patch(&link, json!({"workspace_id": bos})).await.expect(403);
    team.bo.patch(&link, json!({"workspace_id": team.id})).await.expect(200);
    team.ann.patch(&link, json!({"workspace_id": bos})).await.expect(404);
    team.ann.patch(&link, json!({"workspace_id": team.user_id(BO).await})).await.expect(404);
    add_member(&team.server, bos, ANN, "viewer").await;
    team.ann.patch(&link, json!({"workspace_id": bos})).await.expect(403);
    // A bad field refuses the move too.
    team.ann.patch(&link, json!({"workspace_id": null, "url": "no address"})).await.expect(422);
    assert_eq!(codes(&team.bo.within(team.id)).await, ["ours"]);

    let moved = team.ann.patch(&link, json!({"workspace_id": null})).await.expect(200).json();
    assert_eq!(moved["created_by"], BO);
    assert_eq!(codes(&team.ann).await, ["ours"]);
    team.bo.get(&link).await.expect(404);
}

#[tokio::test]
async fn undo_is_offered_only_for_a_move_that_can_be_undone() {
    let team = Team::start().await;
    let admin = team.server.admin("admin@example.com").await;
    let new = json!({"url": "https://example.com/"});
    let [anns, older, bos] =
        [team.ann.link(new.clone()).await, team.ann.link(new.clone()).await, team.bo.link(new).await];
    let has_undo = async |email: &str, link: &Value| {
        let fields = [("ids[]", &*link["id"].to_string()), ("to", &*team.id.to_string())];
        let done = team.server.signed_in(email).await.form("/app/fn/move-links", &fields).await.expect(200).json();
        !done["undo"].is_null()
    };
    assert!(has_undo(ANN, &anns).await);
    assert!(!has_undo(BO, &bos).await, "an editor cannot move links out again");
    admin.patch("/api/v1/admin/domains/0", json!({"workspace_ids": [team.id]})).await.expect(200);
    assert!(!has_undo(ANN, &older).await);
}
