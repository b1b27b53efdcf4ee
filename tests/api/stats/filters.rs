//! Figures under any filter and in any zone, against sums that are worked out here from random visits.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Days, NaiveDate};
use chrono_tz::Tz;
use duan_model::page::encoded;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::support::eventually;

const IPHONE: &str = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 Mobile Safari/604.1";
const WINDOWS: &str = "Mozilla/5.0 (Windows NT 10.0) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Safari/537.36";
/// A User-Agent with its device, browser and system. The last is a robot.
const AGENTS: [(&str, [&str; 3]); 4] = [
    (BROWSER, ["desktop", "Firefox", "Linux"]),
    (IPHONE, ["mobile", "Safari", "iOS"]),
    (WINDOWS, ["desktop", "Chrome", "Windows"]),
    ("curl/8", ["unknown"; 3]),
];
const SOURCES: [(&str, &str); 7] = [
    ("direct", "direct"),
    ("l.instagram.com", "Instagram"),
    ("instagram.com", "Instagram"),
    ("t.co", "X"),
    ("com.google.android.gm", "Gmail"),
    ("google.co.uk", "Google"),
    ("blog.example", "blog.example"),
];
/// Tags, a query, and the source, medium and campaign in it.
const LINKS: [(&[&str], &str, [&str; 3]); 6] = [
    (&["a", "短 & 长"], "?utm_source=news&utm_medium=mail&utm_campaign=50%25+off", ["news", "mail", "50% off"]),
    (&["a"], "?x=1&utm_source=news#?utm_medium=no", ["news", "none", "none"]),
    (&["a", "b"], "?utm_campaign=%E6%98%A5", ["none", "none", "春"]),
    (&["b"], "?not_utm_source=x", ["none"; 3]),
    (&[], "#?utm_source=no", ["none"; 3]),
    (&[], "?utm_source=ads&utm_campaign=50%25%20off", ["ads", "none", "50% off"]),
];
const BREAKDOWNS: [(&str, &str); 11] = [
    ("links", "link_id"),
    ("tags", "tag"),
    ("utm_sources", "utm_source"),
    ("utm_mediums", "utm_medium"),
    ("utm_campaigns", "utm_campaign"),
    ("sources", "source"),
    ("referrers", "referrer"),
    ("countries", "country"),
    ("devices", "device"),
    ("browsers", "browser"),
    ("systems", "system"),
];

struct Drawn {
    click: Click,
    at: DateTime<Utc>,
    /// Each filter that it passes, as a parameter and a value.
    has: Vec<(&'static str, String)>,
}

fn draw(random: &mut StdRng, links: &[i64]) -> Drawn {
    let at = Utc::now() - TimeDelta::seconds(random.random_range(0..12 * 86_400));
    let (person, which) = (random.random_range(0..60), random.random_range(0..links.len()));
    let (agent, [device, browser, system]) = AGENTS[person % 4];
    let country = ["DE", "CN", "unknown"][person % 3];
    let (referrer, source) = if person % 4 == 3 { SOURCES[0] } else { *SOURCES.choose(random).unwrap() };
    let referer = if referrer == "direct" { String::new() } else { format!("https://{referrer}/page") };
    let headers = Headers { user_agent: agent.as_bytes(), referer: referer.as_bytes(), country: country.as_bytes() };
    let mut visitor = CLASSIFIER.classify(headers, Ipv4Addr::LOCALHOST.into(), false);
    visitor.hash = at.timestamp() / 86_400 * 1000 + person as i64;
    let (tags, _, [utm_source, utm_medium, utm_campaign]) = LINKS[which];
    let id = links[which].to_string();
    let values = [&*id, "", utm_source, utm_medium, utm_campaign, source, referrer, country, device, browser, system];
    let single = BREAKDOWNS.iter().map(|(_, name)| *name).zip(values).filter(|(name, _)| *name != "tag");
    let has =
        single.chain(tags.iter().map(|tag| ("tag", *tag))).map(|(name, value)| (name, value.to_owned())).collect();
    Drawn { click: Click { link_id: LinkId(links[which]), at: at.timestamp() as u32, target: None, visitor }, at, has }
}

/// Clicks and visitors.
fn both<'a>(visits: impl IntoIterator<Item = &'a &'a Drawn>) -> Value {
    let hashes: Vec<_> = visits.into_iter().map(|visit| visit.click.visitor.hash).collect();
    json!([hashes.len(), hashes.iter().collect::<BTreeSet<_>>().len()])
}

fn of_row(row: &Value) -> Value {
    json!([row["clicks"], row["visitors"]])
}

#[tokio::test]
async fn every_figure_is_what_the_visits_add_up_to() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let mut links = Vec::new();
    for (tags, query, _) in LINKS {
        let made = owner.link(json!({"url": format!("https://example.com/{query}"), "tags": tags})).await;
        links.push(made["id"].as_i64().unwrap());
    }
    let mut random = StdRng::seed_from_u64(14);
    let all: Vec<_> = (0..3000).map(|_| draw(&mut random, &links)).collect();
    keep(&server, &all.iter().map(|visit| visit.click).collect::<Vec<_>>()).await;
    let strangers = link(&server.user("other@example.com").await, "theirs").await;
    keep(&server, &ago(strangers, 5, 9).into_iter().map(click).collect::<Vec<_>>()).await;

    for round in 0..60 {
        if round == 30 {
            settle(&server).await;
        }
        let zones = ["UTC", "Asia/Kathmandu", "Pacific/Kiritimati", "America/St_Johns"];
        let zone: Tz = zones.choose(&mut random).unwrap().parse().unwrap();
        let days = random.random_range(1..6);
        let from = Utc::now().date_naive() - Days::new(random.random_range(0..8));
        let to = from + Days::new(days - 1);
        let mut terms = Vec::new();
        for _ in 0..round % 4 {
            terms.push(all.choose(&mut random).unwrap().has.choose(&mut random).unwrap().clone());
        }
        let filter: String = terms.iter().map(|(name, value)| format!("&{name}={}", encoded(value))).collect();
        let interval = ["day", "hour", "week"][round % 3];
        let range = format!("from={from}&to={to}&tz={zone}");
        let path = format!("/stats?{range}&interval={interval}{filter}");

        let passes = |visit: &Drawn| {
            terms.iter().all(|(name, _)| terms.iter().any(|term| term.0 == *name && visit.has.contains(term)))
        };
        let within = |from: NaiveDate, to: NaiveDate, bot: bool| -> Vec<&Drawn> {
            let is_in = |visit: &Drawn| (from..=to).contains(&visit.at.with_timezone(&zone).date_naive());
            all.iter().filter(|visit| is_in(visit) && passes(visit) && visit.click.visitor.bot == bot).collect()
        };
        let (people, before) = (within(from, to, false), within(from - Days::new(days), from - Days::new(1), false));
        let stats = stats(&owner, &path).await;
        assert_eq!((of_row(&stats), &stats["partial"]), (both(&people), &json!(false)), "{path}");
        assert_eq!(stats["bots"], within(from, to, true).len(), "{path}");
        assert_eq!(json!([stats["previous_clicks"], stats["previous_visitors"]]), both(&before), "{path}");
        for (series, visits) in [("series", &people), ("previous_series", &before)] {
            let points = stats[series].as_array().unwrap();
            let start = |point: &Value| point["start"].as_str().unwrap().parse::<DateTime<Utc>>().unwrap();
            let starts: Vec<_> = points.iter().map(start).collect();
            for (place, point) in points.iter().enumerate() {
                let is_in = |visit: &&&Drawn| starts.partition_point(|start| *start <= visit.at) == place + 1;
                assert_eq!(of_row(point), both(visits.iter().filter(is_in)), "{series} {point} of {path}");
            }
        }
        for (breakdown, name) in BREAKDOWNS {
            let mut groups = BTreeMap::<_, Vec<_>>::new();
            for visit in &people {
                visit.has.iter().filter(|it| it.0 == name).for_each(|it| groups.entry(&it.1).or_default().push(*visit));
            }
            let expected: Value = groups.iter().map(|(value, visits)| ((*value).clone(), both(visits))).collect();
            let value = |row: &Value| row.get("link_id").map_or(row["name"].as_str().unwrap().into(), Value::to_string);
            let found: Value =
                stats[breakdown].as_array().unwrap().iter().map(|row| (value(row), of_row(row))).collect();
            assert_eq!(found, expected, "{breakdown} of {path}");
        }
        let quick = owner.get(&format!("/api/v1{path}&only=clicks")).await.expect(200).json();
        assert_eq!((&quick["clicks"], by_name(&quick["sources"])), (&stats["clicks"], by_name(&stats["sources"])));
        let listed = owner.get(&format!("/api/v1/visits?{range}{filter}&format=csv")).await.expect(200).text();
        assert_eq!(listed.lines().count() - 1, people.len(), "{path}");
    }
    assert_eq!(totals(&owner, &format!("/stats?link_id={strangers}")).await, json!([0, 0, false]));
}

#[tokio::test]
async fn rows_past_the_limit_are_one_row_with_its_own_visitors() {
    let server = Server::start().await;
    let owner = server.user("owner@example.com").await;
    let (id, at) = (link(&owner, "a").await, Utc::now() - TimeDelta::hours(1));
    // More than are read at once. Hosts from 100 up have one click each, all by two people.
    let of_host = |host: i64| {
        let mut click = click((id, at - TimeDelta::seconds(host % 2), format!("https://r{host}.example/")));
        click.visitor.hash = 1 + if host < 100 { host } else { 100 + host % 2 };
        vec![click; if host < 100 { 1100 } else { 1 }]
    };
    let mut clicks: Vec<_> = (0..130).flat_map(of_host).collect();
    clicks.iter_mut().step_by(50).for_each(|click| click.at -= 2);
    keep(&server, &clicks).await;
    let stats = stats(&owner, "/stats").await;
    let other = stats["referrers"].as_array().unwrap().last().unwrap();
    assert_eq!((&other["name"], of_row(other)), (&json!("other"), json!([30, 2])));
    assert_eq!((of_row(&stats), &stats["partial"]), (json!([110_030, 102]), &json!(false)));
}

#[tokio::test]
async fn an_hour_a_domain_and_a_split_have_their_own_visitors() {
    let server = Server::with(&[("DUAN_TRUSTED_PROXIES", "127.0.0.1/32")]).await;
    let owner = server.admin("owner@example.com").await;
    owner.post("/api/v1/admin/domains", json!({"host": "go.example"})).await.expect(201);
    let split = json!([{"url": "https://a.example/", "weight": 1}, {"url": "https://b.example/", "weight": 1}]);
    let id = owner.link(json!({"alias": "ab", "url": "https://example.com/", "split": split})).await["id"].clone();
    let other =
        owner.link(json!({"url": "https://example.com/", "domain": "go.example"})).await["id"].as_i64().unwrap();
    let at = (Utc::now() - TimeDelta::days(2)).date_naive().and_hms_opt(10, 20, 0).unwrap().and_utc();
    let minutes = [-6, -5, 54, 55].map(|after| click((other, at + TimeDelta::minutes(after), String::new())));
    keep(&server, &minutes).await;
    let mut seen = BTreeMap::<String, (i64, BTreeSet<i32>)>::new();
    for number in 0..40 {
        let address = format!("192.0.2.{}", number % 15);
        let reply = server.visit_with("/ab", &[("user-agent", BROWSER), ("x-forwarded-for", &address)]).await;
        let (clicks, people) = seen.entry(reply.header("location")).or_default();
        *clicks += 1;
        people.insert(number % 15);
    }
    let expected = seen
        .into_iter()
        .map(|(url, (clicks, people))| json!({"name": url, "clicks": clicks, "visitors": people.len()}));
    let path = format!("/links/{id}/stats?browser=Firefox");
    eventually(expected.collect(), async || stats(&owner, &path).await["targets"].clone()).await;

    assert_eq!(totals(&owner, "/stats?domain=go.example").await, json!([4, 1, false]));
    let hour = stats(&owner, &format!("/stats?tz=Asia/Kathmandu&hour={}", encoded(&at.to_rfc3339()))).await;
    assert_eq!((clicks_in(&hour["series"]), &hour["previous_clicks"]), (vec![2], &json!(1)));
    let too_many: String = (0..51).map(|number| format!("&source={number}")).collect();
    for (query, field) in
        [("link_id=x", "link_id"), ("domain=no.example", "domain"), ("browser=%00", "browser"), (&too_many, "source")]
    {
        assert_eq!(owner.get(&format!("/api/v1/stats?{query}")).await.expect(422).json()["field"], field);
    }
}
