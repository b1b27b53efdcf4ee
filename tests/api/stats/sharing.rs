//! Shared pages show what was shared and no more, to whom it was shared with and no longer.

use super::*;
use crate::support::Reply;
use crate::workspaces::create_team;

struct Scene {
    server: Server,
    owner: Client,
    /// Tagged `client`, with 3 clicks and a split.
    shown: i64,
    /// Tagged `internal`, with 5.
    hidden: i64,
}

impl Scene {
    async fn start() -> Self {
        let server = Server::start().await;
        let owner = server.user("owner@example.com").await;
        let split =
            json!([{"url": "https://secret.example/a", "weight": 1}, {"url": "https://secret.example/b", "weight": 1}]);
        let shown = owner.link(json!({"url": "https://secret.example/", "tags": ["client"], "split": split})).await;
        let hidden =
            owner.link(json!({"alias": "secret-alias", "url": "https://example.com/", "tags": ["internal"]})).await;
        let [shown, hidden] = [shown, hidden].map(|link| link["id"].as_i64().unwrap());
        keep(&server, &[ago(shown, 0, 3), ago(hidden, 0, 5)].concat().into_iter().map(click).collect::<Vec<_>>()).await;
        Self { server, owner, shown, hidden }
    }

    /// Gives the page's token.
    async fn share(&self, what: Value) -> String {
        let page = self.owner.post("/api/v1/shares", what).await.expect(201).json();
        page["url"].as_str().unwrap().strip_prefix(&format!("{}/app/shared/", self.server.base)).unwrap().to_owned()
    }

    /// The clicks that a stranger is shown, or the status of the refusal.
    async fn read(&self, token: &str, asked: &str) -> Result<i64, u16> {
        let reply = figures(&self.server.visitor(), token, asked).await;
        if reply.status == 200 {
            Ok(reply.json()["page"]["stats"]["clicks"].as_i64().unwrap())
        } else {
            Err(reply.status)
        }
    }
}

async fn figures(reader: &Client, token: &str, asked: &str) -> Reply {
    reader.form("/app/fn/shared-statistics", &[("token", token), ("asked", asked)]).await
}

#[tokio::test]
async fn filters_narrow_a_shared_page_and_never_widen_it() {
    let scene = Scene::start().await;
    let Scene { server, shown, hidden, .. } = &scene;
    assert_eq!(scene.read(&scene.share(json!({})).await, "").await, Ok(8));
    for what in [json!({"link_id": shown}), json!({"tag": "client"})] {
        let token = scene.share(what).await;
        for (asked, clicks) in [
            (String::new(), 3),
            ("tag=internal".to_owned(), 0),
            ("tag=internal&tag=client".to_owned(), 3),
            (format!("link_id={hidden}"), 0),
            (format!("link_id={hidden}&link_id={shown}&utm_source=none&device=desktop"), 3),
            ("device=mobile".to_owned(), 0),
        ] {
            assert_eq!(scene.read(&token, &asked).await, Ok(clicks), "{asked}");
            let page = server.visitor().get(&format!("/app/shared/{token}?{asked}")).await.expect(200);
            assert_eq!(page.header("x-robots-tag"), "noindex");
            for secret in ["secret", "owner@", "Latest visits"] {
                assert!(!page.text().contains(secret), "{secret} with {asked}");
            }
        }
    }
}

#[tokio::test]
async fn a_password_opens_its_own_page_alone_and_cannot_be_guessed_quickly() {
    let scene = Scene::start().await;
    let what = json!({"link_id": scene.shown, "password": "开门 open"});
    let (token, twin) = (scene.share(what.clone()).await, scene.share(what).await);
    let reader = scene.server.visitor();
    assert!(!reader.get(&format!("/app/shared/{token}")).await.expect(200).text().contains("Firefox"));
    let unlock = async |token: &str, password| {
        reader.form("/app/fn/unlock-shared-page", &[("token", token), ("password", password)]).await.status
    };
    assert_eq!((unlock(&token, "wrong").await, figures(&reader, &token, "").await.status), (422, 403));
    assert_eq!((unlock(&token, "开门 open").await, figures(&reader, &token, "").await.status), (200, 200));
    assert_eq!((figures(&reader, &twin, "").await.status, scene.read(&token, "").await), (403, Err(403)));
    let mut statuses = Vec::new();
    for _ in 0..14 {
        statuses.push(unlock(&twin, "wrong").await);
    }
    assert!(statuses.contains(&429), "{statuses:?}");
}

#[tokio::test]
async fn a_page_ends_when_it_is_revoked_or_expires_or_its_link_or_tag_leaves() {
    let scene = Scene::start().await;
    let Scene { server, owner, shown, hidden } = &scene;
    let listed = async || owner.get("/api/v1/shares").await.expect(200).json()["items"].as_array().unwrap().clone();
    let revoked = scene.share(json!({})).await;
    owner.delete(&format!("/api/v1/shares/{}", listed().await[0]["id"])).await.expect(204);
    let expired = scene.share(json!({"expires_at": "2999-01-01"})).await;
    assert_eq!(scene.read(&expired, "").await, Ok(8));
    server.db.execute("UPDATE shares SET expires_at = now()").await;

    let (renamed, browser) = (scene.share(json!({"tag": "client"})).await, server.signed_in("owner@example.com").await);
    browser.form("/app/fn/rename-tag", &[("from", "client"), ("to", "customer")]).await.expect(200);
    assert_eq!(scene.read(&renamed, "").await, Ok(3));
    browser.form("/app/fn/rename-tag", &[("from", "customer"), ("to", "internal")]).await.expect(200);

    let (moved, deleted) =
        (scene.share(json!({"link_id": shown})).await, scene.share(json!({"link_id": hidden})).await);
    let personal = owner.get(&format!("/api/v1/links/{shown}")).await.json()["workspace_id"].clone();
    for to in [json!(create_team(owner, "Team").await), personal] {
        owner.patch(&format!("/api/v1/links/{shown}"), json!({"workspace_id": to})).await.expect(200);
    }
    owner.delete(&format!("/api/v1/links/{hidden}")).await.expect(204);
    for token in [&revoked, &expired, &renamed, &moved, &deleted, "guess"] {
        assert_eq!(scene.read(token, "").await, Err(404));
    }
    assert_eq!(listed().await, [] as [Value; 0]);
    browser.form("/app/fn/restore-link", &[("id", &hidden.to_string())]).await.expect(200);
    assert_eq!(scene.read(&deleted, "").await, Ok(5));
    server.db.execute("UPDATE users SET state = 'banned'").await;
    assert_eq!(scene.read(&deleted, "").await, Err(404));
}

#[tokio::test]
async fn what_cannot_be_shared_is_refused_with_its_cause() {
    let scene = Scene::start().await;
    for (what, field) in [
        (json!({"link_id": scene.shown, "tag": "client"}), "tag"),
        (json!({"tag": ""}), "tag"),
        (json!({"password": ""}), "password"),
        (json!({"expires_at": "2020-01-01"}), "expires_at"),
    ] {
        assert_eq!(scene.owner.post("/api/v1/shares", what).await.expect(422).json()["field"], field);
    }
}
