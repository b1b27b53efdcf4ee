//! Preview cards, and a redirect's status.

use super::*;
use crate::support::BROWSER;
use crate::workspaces::{add_member, create_team};

const SLACK: &str = "Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)";
const IN_IPHONE: &str =
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148";

fn card() -> Value {
    json!({"title": "50% \"off\" <b>", "description": "春 & more", "image": "https://img.example/a.png"})
}

#[tokio::test]
async fn only_the_robots_of_chat_apps_get_the_card_of_an_open_link() {
    let (server, _) = start(&[]).await;
    let admin = server.admin("admin@example.com").await;
    let link = admin.link(with(json!({"alias": "sale", "preview": card()}))).await;
    let as_agent = async |agent: &str| server.visit_with("/sale", &[("user-agent", agent)]).await;
    for robot in
        [SLACK, "facebookexternalhit/1.1;line-poker/1.0", "WhatsApp/2.23.20.0", "TelegramBot (like TwitterBot)"]
    {
        let page = as_agent(robot).await.expect(200).text();
        for tag in [
            r#"og:title" content="50% &quot;off&quot; &lt;b&gt;""#,
            r#"og:description" content="example.com · 春 &amp; more""#,
            r#"og:image" content="https://img.example/a.png""#,
        ] {
            assert!(page.contains(tag), "{robot}: {page}");
        }
    }
    let in_apps =
        [" [Pinterest/iOS]", " Safari Line/14.1.0", " Snapchat/12.1 (like Safari/8618)", " Twitter for iPhone/10.1"];
    let people = in_apps.map(|app| format!("{IN_IPHONE}{app}"));
    let others = [BROWSER, "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)", "curl/8.14.1"];
    for agent in people.iter().map(String::as_str).chain(others) {
        assert_eq!(outcome(&as_agent(agent).await), URL, "{agent}");
    }
    assert!(server.visit("/sale+").await.text().contains("春 &amp; more"));
    server
        .visitor()
        .post("/api/v1/reports", json!({"short_url": link["short_url"], "reason": "spam"}))
        .await
        .expect(202);

    for (on, off) in [
        (json!({"password": "x"}), json!({"password": null})),
        (json!({"max_clicks": 5}), json!({"max_clicks": null})),
        (json!({"members_only": true}), json!({"members_only": null})),
        (json!({"disabled": true}), json!({"preview": null})),
    ] {
        admin.patch(&at(&link), on.clone()).await.expect(200);
        assert!(!(as_agent(SLACK).await.text() + &server.visit("/sale+").await.text()).contains('春'), "{on}");
        admin.patch(&at(&link), off).await.expect(200);
    }
    assert_eq!(admin.get("/api/v1/admin/reports").await.json()["items"][0]["preview"], card());
}

#[tokio::test]
async fn a_cards_image_is_https_and_blocks_apply_to_it() {
    let (server, owner) = start(&[("DUAN_SIGNUP", "invite")]).await;
    let admin = server.admin("admin@example.com").await;
    let link = owner.link(with(json!({"alias": "sale", "preview": card()}))).await;
    block(&admin, json!({"host": "img.example"})).await;
    assert_eq!([leads(&server, "sale").await, listed(&owner, "status=blocked").await.concat()], ["403", "sale"]);
    for (image, problem) in
        [("http://ok.example/a.png", "invalid_url"), ("https://img.example/b.png", "blocked_destination")]
    {
        assert_eq!(owner.post(LINKS, with(json!({"preview": {"image": image}}))).await.problem(), problem);
    }
    assert_eq!(
        owner.patch(&at(&link), json!({"preview": {"title": "x".repeat(201)}})).await.json()["field"],
        "preview"
    );
}

#[tokio::test]
async fn where_anyone_can_sign_up_a_card_takes_an_admin_among_the_owners() {
    let (server, owner) = start(&[("DUAN_SIGNUP", "open")]).await;
    server.admin("admin@example.com").await;
    let (team, body) = (create_team(&owner, "Team").await, with(json!({"preview": card()})));
    owner.post(LINKS, body.clone()).await.expect(403);
    let import = owner.request(reqwest::Method::POST, "/api/v1/imports").body(json!([body]).to_string());
    assert!(Reply::to(import).await.text().contains("preview card in row 1 is left out"));
    add_member(&server, team, "admin@example.com", "editor").await;
    owner.within(team).post(LINKS, body.clone()).await.expect(403);
    add_member(&server, team, "admin@example.com", "owner").await;
    let link = owner.within(team).link(body).await;
    owner.patch(&at(&link), json!({"workspace_id": null})).await.expect(403);
}

#[tokio::test]
async fn a_link_chooses_its_status_but_a_form_is_always_followed_by_303() {
    let (server, owner) = start(&[]).await;
    let link = owner.alias("go", URL).await;
    for status in [301, 307, 308, 302] {
        assert_eq!(owner.patch(&link, json!({"redirect_status": status})).await.json()["redirect_status"], status);
        // The second is left to the long way.
        for headers in [[("accept", "*/*")], [("connection", "close")]] {
            assert_eq!(server.visit_with("/go", &headers).await.expect(status).header("cache-control"), "no-store");
        }
        server.visitor().form("/go", &[]).await.expect(303);
    }
    assert_eq!(owner.patch(&link, json!({"redirect_status": 303})).await.json()["field"], "redirect_status");
}
