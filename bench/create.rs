//! Links made through the API, by many clients of one user.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures::future::try_join_all;
use serde_json::json;

use crate::links;
use crate::rig::{Rig, client};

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
    Ok(())
}
