//! Fills an installation with links and a year of clicks. The clicks are stored by duan's own code.

use std::net::Ipv4Addr;

use anyhow::Result;
use duan_core::stats::storage::{self, Tally};
use duan_edge::journal::Click;
use duan_edge::visitor::{Classifier, Headers, Visitor};
use duan_model::{LinkId, WorkspaceId};

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use sqlx::{AssertSqlSafe, PgPool};

const YEAR: u32 = 365 * 86_400;
/// About how many clicks go into one flush.
const FLUSH: u64 = 1_000_000;
const COUNTRIES: [&[u8; 2]; 12] = [b"US", b"CN", b"IN", b"DE", b"GB", b"TW", b"JP", b"BR", b"FR", b"ID", b"NP", b"SE"];
const AGENTS: [&str; 8] = [
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 Version/18.5 Mobile Safari/604.1",
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Mobile Safari/537.36",
    "Mozilla/5.0 (compatible; ExampleBot/1.0)",
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/140.0 Safari/537.36 Edg/140.0",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 Mobile MicroMessenger/8.0.60",
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 Version/18.5 Safari/605.1.15",
    "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0",
];

/// The workspace that user 1 shares with five others.
pub const TEAM: WorkspaceId = WorkspaceId(1002);

/// Links 1 to `count`, made over two years. Every fifth is in the team's workspace, and the rest are a thousand
/// users' own. Half of them have two tags.
pub async fn links(pool: &PgPool, count: u64) -> Result<()> {
    // Building an index afterwards is several times faster than feeding it.
    let indexes: Vec<(String, String)> = sqlx::query_as(
        "SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
         WHERE indrelid IN ('links'::regclass, 'codes'::regclass) AND NOT indisunique",
    )
    .fetch_all(pool)
    .await?;
    let (drop, build): (String, String) =
        indexes.iter().map(|(name, definition)| (format!("DROP INDEX {name};"), format!("{definition};"))).unzip();
    let statements = format!(
        "SET LOCAL maintenance_work_mem = '512MB'; {drop}
         INSERT INTO users (id, email) SELECT n, 'user' || n || '@example.com' FROM generate_series(2, 1001) n;
         INSERT INTO workspaces (id, name) VALUES (setval('users_id_seq', {TEAM}), 'Team');
         INSERT INTO members (workspace_id, user_id, role) SELECT {TEAM}, generate_series(1, 6), 'owner';
         INSERT INTO links (id, user_id, workspace_id, created_at, code, url, host, search, tags)
         SELECT n, CASE WHEN n % 5 = 0 THEN 1 + n / 5 % 6 ELSE 2 + n / 5 % 1000 END, CASE WHEN n % 5 = 0 THEN {TEAM} END,
                now() - interval '730 days' * (1 - n / {count}.0), code, url, host, code || ' ' || url,
                CASE WHEN n % 2 = 0 THEN ARRAY['campaign' || n % 199, 'channel' || n % 7] ELSE '{{}}' END
         FROM generate_series(1, {count}::bigint) n,
              lpad(to_hex(n * 40692221 % 268435399), 7, '0') code,
              concat('www.site', n % 997, '.example') host,
              concat('https://', host, '/articles/', left(md5(n::text), 12), '/a-usual-title?utm_source=newsletter') url;
         INSERT INTO codes (domain_id, folded, code, any_case, link_id, user_id)
         SELECT 0, code, code, false, id, coalesce(workspace_id, user_id) FROM links;
         {build}"
    );
    sqlx::raw_sql(AssertSqlSafe(statements)).execute(pool).await?;
    Ok(())
}

/// The link that is `rank`th in popularity, from 0. The first is the team's, and age says nothing about rank.
pub fn link_ranked(rank: u64, links: u64) -> i64 {
    (links - rank * 40_692_221 % links) as i64
}

/// About `count` visits, Zipf-distributed over the links and spread evenly over the year before `now`.
pub async fn clicks(pool: &PgPool, links: u64, count: u64, now: u32) -> Result<()> {
    let mut random = SmallRng::seed_from_u64(1);
    let visitors = visitors(&mut random);
    let harmonic: f64 = (1..=links).map(|rank| 1.0 / rank as f64).sum();
    let (mut tally, mut waiting) = (Tally::default(), 0);
    for rank in 0..links {
        let visits = (count as f64 / harmonic / (rank + 1) as f64 + random.random::<f64>()) as u64;
        for _ in 0..visits {
            let (at, visitor) = (now - random.random_range(0..YEAR), visitors[random.random_range(0..visitors.len())]);
            tally.add(&Click { link_id: LinkId(link_ranked(rank, links)), at, target: None, visitor });
        }
        waiting += visits;
        if waiting >= FLUSH || rank + 1 == links {
            let mut txn = pool.begin().await?;
            std::mem::take(&mut tally).store(&mut txn).await?;
            txn.commit().await?;
            waiting = 0;
        }
    }
    Ok(storage::settle_all(pool).await?)
}

/// Visitors in realistic shares: a few kinds are common and many are rare. Of 300 referrers, the first is none.
fn visitors(random: &mut SmallRng) -> Vec<Visitor> {
    let classifier = Classifier::default();
    let mut skewed = |kinds: usize, power| (random.random::<f64>().powi(power) * kinds as f64) as usize;
    let visitor = |_| {
        let referer = Some(skewed(300, 6)).filter(|&site| site > 0).map(|site| format!("https://site{site}.example/"));
        let (user_agent, referer) = (AGENTS[skewed(AGENTS.len(), 2)].as_bytes(), referer.unwrap_or_default());
        let headers = Headers { user_agent, referer: referer.as_bytes() };
        let mut visitor = classifier.classify(headers, Ipv4Addr::LOCALHOST.into(), false);
        visitor.country = *COUNTRIES[skewed(COUNTRIES.len(), 2)];
        visitor
    };
    (0..20_000).map(visitor).collect()
}
