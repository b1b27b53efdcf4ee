//! The callers of the access table, and the things that they call about.

use reqwest::{Method, RequestBuilder};
use serde_json::json;

use super::table::{Row, Scene};
use crate::moderation::Site;
use crate::support::{Client, PASSWORD, Server};
use crate::workspaces::{add_member, bound_key, create_team};

/// In the owner's destination, title and key name: what a stranger must never be shown.
pub const SECRET: &str = "owners-secret";
/// Tables that change in the background, or whenever someone is recognised.
const RESTLESS: &str =
    "^(sessions|changes|nodes|journal_|seaql_|link_totals|link_changes|links_by_|tag_c|click_|visit|stray_)";

#[derive(Clone, Default)]
pub struct Caller {
    pub name: &'static str,
    pub email: String,
    pub cookie: Option<String>,
    pub key: Option<String>,
    /// The workspace that each of its requests names.
    pub workspace: Option<i64>,
}

pub struct Cast {
    pub server: Server,
    pub callers: Vec<Caller>,
    /// The id of the workspace that has the link.
    guarded: i64,
    http: reqwest::Client,
    names: Vec<(&'static str, String)>,
    tables: Vec<String>,
}

impl Cast {
    pub async fn assemble(scene: Scene) -> Self {
        let Site { server, admin, mut owner } = Site::start().await;
        let session = server.signed_in("admin@example.com").await;
        let (team, elsewhere) = (create_team(&owner, "Team").await, create_team(&owner, "Elsewhere").await);
        let invited = owner.post(&format!("/api/v1/workspaces/{team}/invitations"), json!({"role": "viewer"})).await;
        let callers = match scene {
            Scene::Personal => personal_callers(&server, &admin, &owner).await,
            Scene::Team => team_callers(&server, &owner, team, elsewhere).await,
        };
        if scene == Scene::Team {
            owner = owner.within(team);
        }

        let link = json!({"alias": "mine", "url": "https://example.com/", "title": SECRET, "tags": ["work"]});
        let link = owner.link(link).await["id"].to_string();
        owner
            .patch(&format!("/api/v1/links/{link}"), json!({"url": format!("https://example.com/{SECRET}")}))
            .await
            .expect(200);
        owner.post("/api/v1/links/replace", json!({"find": SECRET, "replace": format!("{SECRET}s")})).await.expect(200);
        owner.alias("public", "https://example.com/").await;
        let shared = owner.post("/api/v1/shares", json!({"tag": "work"})).await.expect(201).json();
        let deleted = owner.link(json!({"url": format!("https://example.com/{SECRET}/old")})).await["id"].to_string();
        owner.delete(&format!("/api/v1/links/{deleted}")).await.expect(204);
        server
            .visitor()
            .post("/api/v1/reports", json!({"short_url": format!("{}/mine", server.base), "reason": "spam"}))
            .await
            .expect(202);
        let domain = [("host", "go.example"), ("root_url", ""), ("not_found_url", "")];
        session.form("/app/fn/add-domain", &domain).await.expect(200);
        session.form("/app/fn/invite-user", &[]).await.expect(200);
        server.db.execute("INSERT INTO blocks (kind, value, list) VALUES ('host', 'listed.example', 'hosts')").await;
        server.db.execute("INSERT INTO users (email) VALUES ('bystander@example.com')").await;
        let user =
            async |name| server.db.number(&format!("SELECT id FROM users WHERE email = '{name}@example.com'")).await;
        // So that the first owner may delete their account.
        add_member(&server, team, "bystander@example.com", "owner").await;
        let guarded = if scene == Scene::Team { team } else { user("owner").await };

        server.db.execute(&format!("INSERT INTO logos (workspace_id, png) VALUES ({guarded}, '{SECRET}')")).await;
        // Its address is refused, so nothing is sent.
        let webhook = format!(
            "INSERT INTO webhooks (workspace_id, url, events, format, language)
             VALUES ({guarded}, '{}/{SECRET}', '{{link.broken}}', 'standard', 'en');
             INSERT INTO deliveries (webhook_id, type, data, due_at) SELECT id, 'webhook.test', '{{}}', NULL FROM webhooks",
            server.base
        );
        server.db.execute(&webhook).await;

        let newest =
            async |rows: &str| server.db.number(&format!("SELECT max(id)::bigint FROM {rows}")).await.to_string();
        let names = vec![
            ("{link}", link),
            ("{deleted}", deleted),
            ("{share}", shared["id"].to_string()),
            ("{token}", shared["url"].as_str().unwrap().rsplit('/').next().unwrap().to_owned()),
            ("{tag}", "work".to_owned()),
            ("{default}", "DEFAULT".to_owned()),
            ("{code}", "mine".to_owned()),
            ("{public}", "public".to_owned()),
            ("{owner}", user("owner").await.to_string()),
            ("{user}", user("bystander").await.to_string()),
            ("{key_id}", newest(&format!("api_keys WHERE user_id = {}", user("owner").await)).await),
            ("{revision}", newest("link_history WHERE field = 'url'").await),
            ("{edit}", newest("mass_edits").await),
            ("{webhook}", newest("webhooks").await),
            ("{delivery}", newest("deliveries").await),
            ("{report}", newest("reports").await),
            ("{block}", newest("blocks").await),
            ("{domain}", newest("domains").await),
            ("{invitation}", newest("tickets").await),
            ("{team}", team.to_string()),
            ("{elsewhere}", elsewhere.to_string()),
            ("{invited}", invited.expect(201).json()["id"].to_string()),
            ("{list-links}", "list-links".to_owned()),
            ("{base}", server.base.clone()),
            ("{password}", PASSWORD.to_owned()),
            ("{any}", "anything".to_owned()),
        ];
        let tables =
            sqlx::query_scalar("SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' AND tablename !~ $1");
        let tables = tables.bind(RESTLESS).fetch_all(&server.db.pool).await.unwrap();
        let http = reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false);
        let http = http.redirect(reqwest::redirect::Policy::none()).build().unwrap();
        let cast = Self { server, callers, guarded, http, names, tables };
        cast.for_each_table("CREATE SCHEMA saved", |table| format!("CREATE TABLE saved.{table} AS TABLE {table}"))
            .await;
        cast
    }

    /// A row's request, with all the credentials that the caller has.
    pub fn request(&self, row: &Row, caller: &Caller) -> RequestBuilder {
        let own = [("{email}", caller.email.clone()), ("{key}", caller.key.clone().unwrap_or_default())];
        let fill = |text: &str| {
            self.names.iter().chain(&own).fold(text.to_owned(), |text, (name, value)| text.replace(name, value))
        };
        let method = if row.method == "ANY" { Method::GET } else { row.method.parse().unwrap() };
        let mut request = self.http.request(method, self.server.base.clone() + &fill(&row.target));
        if let Some(workspace) = caller.workspace {
            request = request.header("x-workspace", workspace);
            if row.takes_cookie() && !row.target.contains("workspace=") {
                request = request.query(&[("workspace", workspace)]);
            }
        }
        if let Some(cookie) = &caller.cookie {
            request = request.header("cookie", cookie);
        }
        if let Some(key) = &caller.key {
            request = request.bearer_auth(key);
        }
        match row.body.strip_prefix('@').map(|file| reqwest::multipart::Part::text(file.replace(r"\n", "\n"))) {
            Some(file) => request.multipart(reqwest::multipart::Form::new().part("file", file.file_name("upload.txt"))),
            None if row.body.starts_with(['{', '[']) => {
                request.header("content-type", "application/json").body(fill(&row.body))
            }
            None => request.header("content-type", "application/x-www-form-urlencoded").body(fill(&row.body)),
        }
    }

    /// The tables that differ from how they began, and whether a row of the link's workspace is among the changed.
    pub async fn changes(&self) -> Vec<(String, bool)> {
        let owner = self.guarded;
        let compare = |table: &String| {
            let rows = |schema| format!("SELECT to_jsonb(t) - 'last_used_at' AS row FROM {schema}.{table} t");
            let (then, now, column) = (
                rows("saved"),
                rows("public"),
                if table == "users" || table == "workspaces" { "id" } else { "user_id" },
            );
            format!(
                "SELECT '{table}', coalesce(bool_or('{owner}' IN (row ->> '{column}', row ->> 'workspace_id')), false)
                 FROM (({then} EXCEPT {now}) UNION ALL ({now} EXCEPT {then})) changed HAVING count(*) > 0"
            )
        };
        let query = self.tables.iter().map(compare).collect::<Vec<_>>().join(" UNION ALL ");
        sqlx::query_as(sqlx::AssertSqlSafe(query)).fetch_all(&self.server.db.pool).await.unwrap()
    }

    /// Puts back what a call changed, so that every row starts from the same state.
    pub async fn reset(&self) {
        let refill = |table: &str| {
            format!("DELETE FROM {table}; INSERT INTO {table} OVERRIDING SYSTEM VALUE TABLE saved.{table}")
        };
        self.for_each_table("SET LOCAL session_replication_role = replica", refill).await;
        let recount = "DELETE FROM tag_changes; DELETE FROM tag_counts;
            INSERT INTO tag_counts SELECT coalesce(workspace_id, user_id), tag, count(*)
            FROM links, unnest(tags) AS tag GROUP BY 1, 2";
        self.server.db.execute(recount).await;
    }

    async fn for_each_table(&self, first: &str, statement: impl Fn(&str) -> String) {
        let tables = self.tables.iter().map(String::as_str).chain(["sessions", "link_totals"]);
        self.server
            .db
            .execute(&tables.fold(first.to_owned(), |all, table| format!("{all}; {}", statement(table))))
            .await;
    }
}

async fn personal_callers(server: &Server, admin: &Client, owner: &Client) -> Vec<Caller> {
    let (other, banned) = tokio::join!(server.user("other@example.com"), server.user("banned@example.com"));
    let callers = vec![
        Caller { name: "a visitor", ..Caller::default() },
        with_session(server, "the owner", "owner@example.com", owner).await,
        with_session(server, "another user", "other@example.com", &other).await,
        read_only(server, "the owner's read-only key", "owner@example.com").await,
        with_session(server, "a banned user", "banned@example.com", &banned).await,
        with_session(server, "an admin", "admin@example.com", admin).await,
        read_only(server, "an admin's read-only key", "admin@example.com").await,
    ];
    let id = server.db.number("SELECT id FROM users WHERE email = 'banned@example.com'").await;
    admin.patch(&format!("/api/v1/admin/users/{id}"), json!({"state": "banned"})).await.expect(200);
    callers
}

async fn team_callers(server: &Server, owner: &Client, team: i64, elsewhere: i64) -> Vec<Caller> {
    let member = async |name, email, role| {
        let api = server.user(email).await;
        add_member(server, team, email, role).await;
        with_session(server, name, email, &api).await
    };
    let bound = async |name, workspace| {
        let key = bound_key(server, "owner@example.com", workspace).await.key;
        Caller { name, email: "owner@example.com".to_owned(), key, ..Caller::default() }
    };
    let mut callers = vec![
        member("a viewer", "viewer@example.com", "viewer").await,
        member("an editor", "other@example.com", "editor").await,
        with_session(server, "an owner", "owner@example.com", owner).await,
        member("a former member", "former@example.com", "owner").await,
        bound("a key for elsewhere", elsewhere).await,
        bound("a key for the team", team).await,
    ];
    let id = server.db.number("SELECT id FROM users WHERE email = 'former@example.com'").await;
    owner.delete(&format!("/api/v1/workspaces/{team}/members/{id}")).await.expect(204);
    for caller in callers.iter_mut().filter(|caller| !caller.name.contains("elsewhere")) {
        caller.workspace = Some(team);
    }
    callers
}

async fn with_session(server: &Server, name: &'static str, email: &str, api: &Client) -> Caller {
    let reply = server.visitor().form("/app/fn/sign-in", &[("email", email), ("password", PASSWORD)]).await.expect(200);
    let cookies =
        reply.headers.get_all("set-cookie").iter().map(|line| line.to_str().unwrap().split(';').next().unwrap());
    Caller {
        name,
        email: email.to_owned(),
        cookie: Some(cookies.collect::<Vec<_>>().join("; ")),
        key: api.key.clone(),
        workspace: None,
    }
}

async fn read_only(server: &Server, name: &'static str, email: &str) -> Caller {
    let fields = [("name", if email.starts_with("owner") { SECRET } else { "reports" }), ("read_only", "true")];
    let key = server.signed_in(email).await.form("/app/fn/create-key", &fields).await.expect(200).json();
    Caller { name, email: email.to_owned(), cookie: None, key: key.as_str().map(str::to_owned), workspace: None }
}
