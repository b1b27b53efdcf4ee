//! The installation that is put under pressure, and the people who must not notice.

use std::net::{IpAddr, Ipv4Addr};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use chrono::Utc;
use reqwest::header::{COOKIE, SET_COOKIE};
use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::reactions::{milliseconds, until};
use crate::rig::{PASSWORD, Rig, client, client_builder};
use crate::{seed, usage};

pub const LINKS: u64 = 100_000;
/// The ordinary user who causes the trouble. Half of all links are theirs, with the tag `big`.
const HOG: &str = "hog@example.com";
const BYSTANDER: &str = "bystander@example.com";

pub struct Scene {
    pub rig: Rig,
    hog_key: String,
    /// The admin's link that is blocked and unblocked, at `/canary`.
    canary: Value,
}

/// A node that was started for one case, with the default limits.
pub struct Target<'a> {
    pub scene: &'a Scene,
    pub base: String,
    pub client: Client,
    hog_cookies: String,
}

/// The longest that each took, in milliseconds.
#[derive(Default)]
struct Slowest {
    sign_in: f64,
    dashboard: f64,
    block: f64,
}

impl Scene {
    pub async fn set() -> Result<Self> {
        let rig = Rig::start().await?;
        seed::links(&rig.pool, LINKS).await?;
        for email in [HOG, BYSTANDER] {
            rig.run(&["user", "create", email], PASSWORD).await?;
        }
        let give = "WITH given AS (
                        UPDATE links SET user_id = (SELECT id FROM users WHERE email = $1), workspace_id = NULL, tags = $2
                        WHERE id % $3 = $4 RETURNING id, user_id)
                    UPDATE codes SET user_id = given.user_id FROM given WHERE link_id = given.id";
        for (email, tag, every, from) in [(HOG, "big", 2, 0), (BYSTANDER, "small", 1000, 1)] {
            sqlx::query(give).bind(email).bind(vec![tag]).bind(every).bind(from).execute(&rig.pool).await?;
        }
        seed::clicks(&rig.pool, LINKS, 10 * LINKS, Utc::now().timestamp() as u32).await?;
        let hog_key = rig.run(&["key", "create", HOG], "").await?;
        let canary = rig.api(Method::POST, "/links", json!({"url": "https://example.com/", "alias": "canary"})).await?;
        Ok(Self { rig, hog_key, canary })
    }

    /// Prints one row. `launcher` starts the node, and `case` says what came of it.
    pub async fn measure(
        &self,
        name: &str,
        launcher: &[&str],
        case: impl AsyncFnOnce(&Target<'_>) -> Result<String>,
    ) -> Result<()> {
        self.rig.tidy().await?;
        self.rig.settle().await?;
        let (node, base) = self.rig.second_node(launcher, &[("DUAN_RATE_LIMIT", "")]).await?;
        let client = client()?;
        let target = Target { scene: self, hog_cookies: sign_in(&client, &base, HOG).await?, base, client };
        let (mut slowest, is_over) = (Slowest::default(), std::cell::Cell::new(false));
        let trouble = async {
            let outcome = case(&target).await;
            is_over.set(true);
            outcome
        };
        let bystanders = async {
            while !is_over.get() {
                sleep(Duration::from_millis(rand::random_range(200..600))).await;
                self.stand_by(&target.base, &mut slowest).await?;
            }
            anyhow::Ok(())
        };
        let (outcome, ()) = tokio::try_join!(trouble, bystanders).with_context(|| name.to_owned())?;
        let (peak, Slowest { sign_in, dashboard, block }) = (usage::megabytes(node.id(), "VmHWM")?, slowest);
        println!("| {name} | {peak:.0} | {sign_in:.0} | {dashboard:.0} | {block:.0} | {outcome} |");
        Ok(())
    }

    /// Someone arrives from another address, on a new connection. Then a link is blocked through the other node.
    async fn stand_by(&self, base: &str, slowest: &mut Slowest) -> Result<()> {
        let client = client_builder().local_address(IpAddr::from(Ipv4Addr::new(127, 0, 0, 2))).build()?;
        let began = Instant::now();
        let cookies = sign_in(&client, base, BYSTANDER).await?;
        slowest.sign_in = slowest.sign_in.max(milliseconds(began));

        let began = Instant::now();
        let dashboard = client.get(format!("{base}/app/links")).header(COOKIE, cookies).send().await?;
        ensure!(dashboard.status() == 200, "the dashboard answers {}", dashboard.status());
        dashboard.bytes().await?;
        slowest.dashboard = slowest.dashboard.max(milliseconds(began));

        let canary_answers = |status: u16| {
            let client = &client;
            until(async move || Ok(client.head(format!("{base}/canary")).send().await?.status() == status))
        };
        let began = Instant::now();
        let block = self.rig.api(Method::POST, "/admin/blocks", json!({"link_id": self.canary["id"]})).await?;
        canary_answers(403).await?;
        slowest.block = slowest.block.max(milliseconds(began));
        self.rig.api(Method::DELETE, &format!("/admin/blocks/{}", block["id"]), Value::Null).await?;
        canary_answers(302).await.map(drop)
    }
}

impl Target<'_> {
    /// A request with the troublemaker's session.
    pub fn page(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.base)).header(COOKIE, &self.hog_cookies)
    }

    /// A request with the troublemaker's key.
    pub fn api(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}/api/v1{path}", self.base)).bearer_auth(&self.scene.hog_key)
    }

    /// The head of a request with that key, for a raw connection.
    pub fn head(&self, method_and_path: &str, more: &str) -> String {
        format!("{method_and_path} HTTP/1.1\r\nHost: localhost\r\nX-Api-Key: {}\r\n{more}\r\n", self.scene.hog_key)
    }

    pub async fn connect(&self) -> Result<tokio::net::TcpStream> {
        Ok(tokio::net::TcpStream::connect(self.base.trim_start_matches("http://")).await?)
    }

    pub async fn link(&self, fields: Value) -> Result<Value> {
        let made = self.api(Method::POST, "/links").body(fields.to_string()).send().await?.error_for_status()?;
        Ok(serde_json::from_slice(&made.bytes().await?)?)
    }

    pub async fn number(&self, query: &'static str) -> Result<i64> {
        Ok(sqlx::query_scalar(query).fetch_one(&self.scene.rig.pool).await?)
    }
}

/// Gives the value of the `Cookie` header for the new session.
async fn sign_in(client: &Client, base: &str, email: &str) -> Result<String> {
    let request = client.post(format!("{base}/app/fn/sign-in")).form(&[("email", email), ("password", PASSWORD)]);
    let answer = request.send().await?.error_for_status()?;
    let cookies = answer.headers().get_all(SET_COOKIE).iter().filter_map(|line| line.to_str().ok()?.split(';').next());
    Ok(cookies.collect::<Vec<_>>().join("; "))
}
