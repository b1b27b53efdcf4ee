//! Workspaces: teams that share links.

mod answering;
mod domains;
mod invitations;
mod keys;
mod links;
mod members;
mod moving;
mod upgrade;

use serde_json::{Value, json};

use crate::support::{Client, Server};

const ANN: &str = "ann@example.com";
const BO: &str = "bo@example.com";
const LINKS: &str = "/api/v1/links";

/// Ann owns a workspace in which Bo is an editor. Their clients name no workspace.
struct Team {
    server: Server,
    id: i64,
    /// In the API.
    path: String,
    ann: Client,
    bo: Client,
}

impl Team {
    async fn start() -> Self {
        Self::with(&[]).await
    }

    async fn with(settings: &[(&str, &str)]) -> Self {
        let server = Server::with(settings).await;
        let (ann, bo) = tokio::join!(server.user(ANN), server.user(BO));
        let id = create_team(&ann, "Marketing").await;
        add_member(&server, id, BO, "editor").await;
        Self { server, id, path: format!("/api/v1/workspaces/{id}"), ann, bo }
    }

    async fn user_id(&self, email: &str) -> i64 {
        self.server.db.number(&format!("SELECT id FROM users WHERE email = '{email}'")).await
    }

    /// A member's path in the API.
    async fn member(&self, email: &str) -> String {
        format!("{}/members/{}", self.path, self.user_id(email).await)
    }

    /// Each member's email and role.
    async fn roster(&self, asker: &Client) -> Vec<String> {
        let members = items(asker, &format!("{}/members", self.path)).await;
        members.iter().map(|member| format!("{} {}", text(&member["email"]), text(&member["role"]))).collect()
    }

    async fn set_state(&self, admin: &Client, email: &str, state: &str) {
        let path = format!("/api/v1/admin/users/{}", self.user_id(email).await);
        admin.patch(&path, json!({"state": state})).await.expect(200);
    }
}

pub async fn create_team(owner: &Client, name: &str) -> i64 {
    owner.post("/api/v1/workspaces", json!({"name": name})).await.expect(201).json()["id"].as_i64().unwrap()
}

pub async fn add_member(server: &Server, team: i64, email: &str, role: &str) {
    printed(server, &["workspace", "add", &team.to_string(), email, "--role", role], "").await;
}

pub async fn bound_key(server: &Server, email: &str, workspace: i64) -> Client {
    let key = printed(server, &["key", "create", email, "--workspace", &workspace.to_string()], "").await;
    Client::new(&server.base, Some(key.trim().to_owned()))
}

/// What a command that must succeed prints.
async fn printed(server: &Server, args: &[&str], input: &str) -> String {
    let output = server.run(args, input).await;
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

async fn items(client: &Client, path: &str) -> Vec<Value> {
    client.get(path).await.expect(200).json()["items"].as_array().unwrap().clone()
}

/// One field of each item of a list.
async fn listed(client: &Client, path: &str, field: &str) -> Vec<String> {
    items(client, path).await.iter().map(|item| text(&item[field])).collect()
}

/// The codes of the links in the client's workspace, oldest first.
async fn codes(client: &Client) -> Vec<String> {
    listed(client, "/api/v1/links?sort=oldest", "code").await
}

/// Each tag of the client's workspace, with its count of links, as the pages have them.
async fn tags(server: &Server, email: &str, workspace: i64) -> Value {
    let path = format!("/app/in/{workspace}/app/fn/list-tags");
    server.signed_in(email).await.form(&path, &[]).await.expect(200).json()
}

async fn clicks(client: &Client) -> Value {
    client.get("/api/v1/stats").await.expect(200).json()["clicks"].clone()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
