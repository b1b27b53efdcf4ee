//! Links for the members of a workspace.

use super::*;
use crate::support::{BROWSER, eventually};
use crate::workspaces::{add_member, create_team};

const SECRET: &str = "https://example.com/secret";

/// Follows the short link to the base URL, and gives the answer there.
async fn through_door(server: &Server, browser: &Client, path: &str) -> Reply {
    let door = server.visit(path).await.expect(302).header("location");
    let door = door.strip_prefix(&server.base).unwrap();
    Reply::to(browser.request(reqwest::Method::GET, door).header("user-agent", BROWSER)).await
}

#[tokio::test]
async fn members_get_through_and_are_counted_once_and_nothing_tells_others_the_way() {
    let (server, owner) = start(&[]).await;
    let team = create_team(&owner, "Team").await;
    tokio::join!(server.user("viewer@example.com"), server.admin("admin@example.com"));
    add_member(&server, team, "viewer@example.com", "viewer").await;
    let fields =
        json!({"alias": "hr", "url": SECRET, "members_only": true, "forward_path": true, "forward_query": true});
    let link = owner.within(team).link(fields).await;

    let (viewer, admin) = (server.signed_in("viewer@example.com").await, server.signed_in("admin@example.com").await);
    assert_eq!(outcome(&through_door(&server, &viewer, "/hr/pay%20day?x=1").await), format!("{SECRET}/pay%20day?x=1"));
    let refused = through_door(&server, &admin, "/hr").await.expect(403);
    let signed_out = through_door(&server, &server.visitor(), "/hr").await.expect(303);
    assert!(signed_out.header("location").starts_with("/app/login?next=%2Fapp%2Fgo"));
    let visitor = server.visitor();
    for reply in
        [refused, signed_out, visitor.get("/hr+").await, visitor.get("/hr").await, visitor.form("/hr", &[]).await]
    {
        assert!(!format!("{:?}{}", reply.headers, reply.text()).contains("secret"), "{reply:?}");
    }
    eventually(json!(1), async || owner.get(&at(&link)).await.json()["clicks"].clone()).await;

    let id = server.db.number("SELECT id FROM users WHERE email = 'viewer@example.com'").await;
    owner.delete(&format!("/api/v1/workspaces/{team}/members/{id}")).await.expect(204);
    through_door(&server, &viewer, "/hr").await.expect(403);
}

#[tokio::test]
async fn a_member_still_needs_the_password_and_the_door_opens_no_strangers_link() {
    let (server, owner) = start(&[]).await;
    let browser = server.signed_in(EMAIL).await;
    owner
        .link(json!({"alias": "hr", "url": SECRET, "members_only": true, "password": "sesame", "redirect_status": 307}))
        .await;
    assert!(!through_door(&server, &browser, "/hr").await.expect(200).text().contains("secret"));
    let door = "/app/go?domain=0&to=%2Fhr";
    assert_eq!(browser.form(door, &[("password", "sesame")]).await.expect(303).header("location"), SECRET);
    let elsewhere = server.visitor().form("/hr", &[("password", "sesame")]).await.expect(303);
    assert_eq!(elsewhere.header("location"), format!("{}{door}", server.base));

    server.user("stranger@example.com").await.alias("theirs", URL).await;
    browser.get("/app/go?domain=0&to=/theirs").await.expect(403);
    for to in ["", "*", "https://example.com/", "/%20%20"] {
        browser.get(&format!("/app/go?domain=0&to={to}")).await.expect(404);
    }
}
