//! How fast pages and reports answer with a million links and a year of clicks, and with a tenth of that.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use chrono::{Days, Utc};
use duan_model::page::in_workspace;
use reqwest::header::{CONTENT_TYPE, COOKIE, SET_COOKIE};

use crate::Options;
use crate::figures::percentile;
use crate::rig::{ADMIN, PASSWORD, Rig, client};
use crate::seed::{self, TEAM};

const REQUESTS: u64 = 100;
const TARGET_MS: f64 = 100.0;
const TARGET_RATIO: f64 = 3.0;

/// What is asked, and the path of each request for it.
type Question = (String, Vec<String>);

pub async fn run(options: &Options) -> Result<()> {
    let (_, small) = measure(options.links / 10, options.clicks / 10).await?;
    let (rig, large) = measure(options.links, options.clicks).await?;
    println!("\n95th percentile of {REQUESTS} requests in ms, against {TARGET_MS} ms and {TARGET_RATIO} times a tenth");
    println!("| Request | A tenth | {} links | Ratio | |\n| --- | ---: | ---: | ---: | --- |", options.links);
    for ((name, small), (_, large)) in small.into_iter().zip(large) {
        let verdict = if large < TARGET_MS && large <= TARGET_RATIO * small { "met" } else { "MISSED" };
        println!("| {name} | {small:.1} | {large:.1} | {:.1} | {verdict} |", large / small);
    }
    crate::visits::run(&rig, options.links).await
}

async fn measure(links: u64, clicks: u64) -> Result<(Rig, Vec<(String, f64)>)> {
    eprintln!("Seeding {links} links and {clicks} clicks");
    let (mut rig, began) = (Rig::start().await?, Instant::now());
    seed::links(&rig.pool, links).await?;
    seed::clicks(&rig.pool, links, clicks, Utc::now().timestamp() as u32).await?;
    rig.tidy().await?;
    rig.restart().await?;
    rig.settle().await?;
    report_size(&rig, links, clicks, began).await?;

    let (cookie, mut figures) = (sign_in(&rig).await?, Vec::new());
    for (name, paths) in questions(&rig, links).await? {
        figures.push((name, slow_answer_ms(&rig, &cookie, paths).await?));
    }
    Ok((rig, figures))
}

/// The 95th percentile, of pages or of the API, in the team's workspace.
pub async fn slow_answer_ms(rig: &Rig, cookie: &str, paths: Vec<String>) -> Result<f64> {
    let (client, mut times) = (client()?, Vec::new());
    for path in paths {
        let address = if path.starts_with("/app/") { in_workspace(&path, Some(TEAM)) } else { path.clone() };
        let request = client.get(format!("{}{address}", rig.base)).header("X-Workspace", TEAM.0);
        let request = request.bearer_auth(&rig.key).header(COOKIE, cookie);
        let began = Instant::now();
        let answer = request.send().await?;
        let (status, body) = (answer.status(), answer.text().await?);
        times.push(began.elapsed().as_secs_f64() * 1000.0);
        ensure!(status == 200 && !body.contains(r#""items":[]"#), "{path} answers {status}: {body}");
    }
    Ok(percentile(times, 0.95))
}

async fn report_size(rig: &Rig, links: u64, clicks: u64, began: Instant) -> Result<()> {
    let (stored, detail, totals): (i64, i64, i64) = sqlx::query_as(
        "SELECT sum(clicks + bots)::bigint, pg_total_relation_size('click_days'), pg_total_relation_size('link_totals')
         FROM link_totals",
    )
    .fetch_one(&rig.pool)
    .await?;
    ensure!(stored.abs_diff(clicks as i64) < clicks / 20, "{clicks} visits were seeded, and {stored} are stored");
    println!(
        "\n{links} links, {stored} visits, seeded in {:.0} s: {:.1} MB of sums for each million visits, and {} bytes of totals for each link",
        began.elapsed().as_secs_f64(),
        detail as f64 / stored as f64,
        totals / links as i64,
    );
    Ok(())
}

pub async fn sign_in(rig: &Rig) -> Result<String> {
    let form = format!("_action=/app/fn/sign-in&email={ADMIN}&password={PASSWORD}");
    let request = client()?.post(format!("{}/app/login", rig.base));
    let answer = request.header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(form).send().await?;
    ensure!(answer.status() == 303, "signing in answers {}", answer.status());
    let cookies = answer.headers().get_all(SET_COOKIE).iter();
    Ok(cookies.filter_map(|cookie| cookie.to_str().ok()?.split(';').next()).collect::<Vec<_>>().join("; "))
}

/// All are asked in the workspace that has a fifth of the links.
async fn questions(rig: &Rig, links: u64) -> Result<Vec<Question>> {
    // Links from the older half of that workspace's: a part of the URL, and the place in the list.
    let sample: Vec<(i64, String, String)> = sqlx::query_as(
        "SELECT id, substr(split_part(url, '/', 5), 3, 8), (extract(epoch FROM created_at) * 1e6)::bigint || '_' || id
         FROM links WHERE id = ANY ($1)",
    )
    .bind((1..=REQUESTS).map(|step| (5 * (1 + step * links / 10 / REQUESTS)) as i64).collect::<Vec<_>>())
    .fetch_all(&rig.pool)
    .await?;
    let same = |name: &str, path: String| (name.to_owned(), vec![path; REQUESTS as usize]);
    let each =
        |name: &str, path: fn(&(i64, String, String)) -> String| (name.to_owned(), sample.iter().map(path).collect());
    let busiest = seed::link_ranked(0, links);
    let year = Utc::now().date_naive().checked_sub_days(Days::new(364)).context("the clock is wrong")?;
    let year = format!("from={year}&tz=Asia/Kathmandu&only=clicks");
    let mut questions = vec![
        same("The dashboard", "/app/links".into()),
        same("The dashboard, by clicks", "/app/links?sort=clicks".into()),
        same("The dashboard, one tag", "/app/links?tag=campaign7".into()),
        same("The page of tags", "/app/tags".into()),
        each("Search for a rare part of a URL", |link| format!("/api/v1/links?q={}", link.1)),
        each("Search for a host", |link| format!("/api/v1/links?q=site{}.example", link.0 % 997)),
        same("Search for a part of every URL", "/api/v1/links?q=usual-title".into()),
        each("A deep page", |link| format!("/api/v1/links?cursor={}", link.2)),
        each("A link's statistics", |link| format!("/api/v1/links/{}/stats", link.0)),
        same("The busiest link's page", format!("/app/links/{busiest}")),
        same("The busiest link's year", format!("/api/v1/links/{busiest}/stats?{year}")),
        same("The workspace's page", "/app/stats".into()),
        same("All of the workspace's links", "/api/v1/stats?only=clicks".into()),
        same("All of the workspace's links, a year", format!("/api/v1/stats?{year}")),
        same("The latest visits", "/api/v1/visits".into()),
    ];
    for scope in ["mine", "all"] {
        for period in ["day", "week", "month", "all"] {
            let name = format!("Top links: {period}, {scope}");
            questions.push(same(&name, format!("/api/v1/stats/top?period={period}&scope={scope}")));
        }
    }
    questions.push(same("The page of everyone's top links", "/app/top?scope=all".into()));
    questions.push(same("The admin's overview", "/app/admin".into()));
    Ok(questions)
}
