//! Links made through the API, by many clients of one user, and by one that sends batches.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use serde_json::json;

use crate::figures::spread;
use crate::links;
use crate::rig::{PASSWORD, Rig, client};

const CLIENTS: usize = 32;
const TIME: Duration = Duration::from_secs(10);

pub async fn run() -> Result<()> {
    let (rig, client) = (Rig::start().await?, client()?);
    let began = Instant::now();
    let one_client = async |_| {
        let mut made = 0i64;
        while began.elapsed() < TIME {
            let body = json!({"url": links::url(&format!("{:07x}", rand::random::<u32>() >> 4))}).to_string();
            let answer =
                client.post(format!("{}/api/v1/links", rig.base)).bearer_auth(&rig.key).body(body).send().await?;
            let (status, text) = (answer.status(), answer.text().await?);
            ensure!(status == 201, "making a link answers {status}: {text}");
            made += 1;
        }
        Ok(made)
    };
    let made: i64 = try_join_all((0..CLIENTS).map(one_client)).await?.into_iter().sum();
    let rate = made as f64 / began.elapsed().as_secs_f64();
    let stored: i64 = sqlx::query_scalar("SELECT count(*) FROM links").fetch_one(&rig.pool).await?;
    ensure!(stored == made, "{made} links were made, and {stored} are stored");
    println!("\nLinks made through the API by {CLIENTS} clients: {rate:.0} a second");
    in_batches(&rig).await
}

/// As a script would: an ordinary account, one batch after another, each with a key, an external id and a tag.
async fn in_batches(rig: &Rig) -> Result<()> {
    let (client, mut times) = (client()?, Vec::new());
    for round in 0..5 {
        let email = format!("script{round}@example.com");
        rig.run(&["user", "create", &email], PASSWORD).await?;
        sqlx::query("UPDATE users SET rate_limit = '60/minute' WHERE email = $1")
            .bind(&email)
            .execute(&rig.pool)
            .await?;
        let key = rig.run(&["key", "create", &email], "").await?;
        let began = Instant::now();
        for batch in 0..5 {
            let link = |number| {
                let id = format!("{round}-{batch}-{number}");
                json!({"url": links::url(&id), "external_id": id, "tags": ["mailing"]})
            };
            let body = json!({"links": (0..1000).map(link).collect::<Vec<_>>()}).to_string();
            let request = client.post(format!("{}/api/v1/links/batch", rig.base)).bearer_auth(&key);
            let answer = request.header("idempotency-key", batch).body(body).send().await?.error_for_status()?;
            ensure!(answer.headers().contains_key("ratelimit"), "the account has no daily allowance");
            ensure!(answer.text().await?.matches("\"short_url\"").count() == 1000, "some links were refused");
        }
        times.push(began.elapsed().as_secs_f64());
    }
    println!("5,000 links in five batches: {} s, against 5", spread(times, 2));
    Ok(())
}
