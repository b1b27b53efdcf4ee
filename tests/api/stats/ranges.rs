//! Days, hours, weeks and months in any zone.

use chrono::{DateTime, Datelike, NaiveDate, TimeDelta, Timelike, Utc};
use chrono_tz::Tz;
use serde_json::json;

use super::{by_name, clicks_in, fold, link, settle, stats};
use crate::support::Server;

fn instant(text: &str) -> DateTime<Utc> {
    text.parse().unwrap()
}

#[tokio::test]
async fn a_day_in_kathmandu_starts_at_a_quarter_past_six_utc() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let id = link(&owner, "a").await;
    let times = ["2025-06-01T18:14:59Z", "2025-06-01T18:15:00Z", "2025-06-02T18:14:59Z", "2025-06-02T18:15:00Z"];
    fold(&server, times.map(|time| (id, instant(time), String::new()))).await;
    let day = stats(&owner, &format!("/links/{id}/stats?from=2025-06-02&to=2025-06-02&tz=Asia/Kathmandu")).await;
    assert_eq!(day["series"], json!([{"start": "2025-06-02T00:00:00+05:45", "clicks": 2, "visitors": 0}]));
    assert_eq!(day["previous_clicks"], 1);

    server.db.execute("UPDATE users SET time_zone = 'Asia/Kathmandu'").await;
    assert_eq!(clicks_in(&stats(&owner, "/stats?from=2025-06-01&to=2025-06-04").await["series"]), [1, 2, 1, 0]);
}

/// Checks the server against the plainest reckoning there is: each click's own local time.
#[tokio::test]
async fn every_zone_and_interval_agrees_with_the_clicks_own_local_times() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let id = link(&owner, "a").await;
    // Five weeks, in which clocks change in each of the zones below that has summer time.
    let times: Vec<_> =
        (0..3000).map(|step| instant("2025-03-05T00:00:00Z") + TimeDelta::seconds(step * 1013)).collect();
    let host = |time: &DateTime<Utc>| format!("hour{}.example", time.hour());
    let clicks = |half| times.iter().skip(half).step_by(2).map(|time| (id, *time, format!("https://{}/", host(time))));
    fold(&server, clicks(0)).await;
    settle(&server).await;
    fold(&server, clicks(1)).await;

    let (from, to) = (NaiveDate::from_ymd_opt(2025, 3, 8).unwrap(), NaiveDate::from_ymd_opt(2025, 4, 6).unwrap());
    for subject in [&format!("/links/{id}/stats"), "/stats"] {
        for zone in
            ["UTC", "Asia/Kathmandu", "America/Havana", "Europe/London", "Australia/Lord_Howe", "Pacific/Chatham"]
        {
            let local = |time: &DateTime<Utc>| time.with_timezone(&zone.parse::<Tz>().unwrap());
            let within: Vec<_> = times.iter().filter(|time| (from..=to).contains(&local(time).date_naive())).collect();
            for interval in ["hour", "day", "week", "month"] {
                let key = |time: &DateTime<Utc>| match (local(time), interval) {
                    (time, "hour") => time.format("%F %H %z").to_string(),
                    (time, "day") => time.date_naive().to_string(),
                    (time, "week") => time.iso_week().week().to_string(),
                    (time, _) => time.month().to_string(),
                };
                let stats =
                    stats(&owner, &format!("{subject}?from={from}&to={to}&tz={zone}&interval={interval}")).await;
                let points = stats["series"].as_array().unwrap().iter().filter(|point| point["clicks"] != 0);
                let found =
                    points.map(|point| (key(&instant(point["start"].as_str().unwrap())), point["clicks"].clone()));
                let keys: Vec<_> = within.iter().map(|time| key(time)).collect();
                let expected = keys.chunk_by(PartialEq::eq).map(|same| (same[0].clone(), json!(same.len())));
                assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "{zone} by {interval}");
                let at_noon = within.iter().filter(|time| time.hour() == 12).count();
                assert_eq!(by_name(&stats["referrers"])["hour12.example"], at_noon);
            }
        }
        // The second pass reads settled days alone.
        settle(&server).await;
    }
}

#[tokio::test]
async fn a_bad_range_is_refused_with_its_cause() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    for (query, cause) in [
        ("?from=2025-02-02&to=2025-02-01", "after the last"),
        ("?from=2025-02-30", "from"),
        ("?to=9999-12-31", "between 1970 and 2999"),
        ("?tz=Mars/Olympus", "time zone"),
        ("?interval=minute", "interval"),
        ("?from=2025-01-01&to=2025-12-31&interval=hour", "at most 2,000 points"),
        ("?from=1970-01-01&to=2999-12-31&interval=month", "at most 2,000 points"),
        ("/top?period=year", "period"),
        ("/top?limit=0", "between 1 and 500"),
    ] {
        let refusal = owner.get(&format!("/api/v1/stats{query}")).await.expect(422);
        assert!(refusal.problem() == "invalid_request" && refusal.text().contains(cause), "{}", refusal.text());
    }
    let earliest = stats(&owner, "/stats?from=1970-01-01&to=1975-06-23&tz=Pacific/Auckland").await;
    assert_eq!(clicks_in(&earliest["series"]), [0; 2000]);
}
