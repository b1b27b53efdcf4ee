//! Fills an installation with links and a year of clicks. The clicks and their visits are stored by duan's own code.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::Ipv4Addr;
use std::time::Duration;

use anyhow::Result;
use duan_core::db::Db;
use duan_core::stats::clickhouse::{Shipper, Warehouse};
use duan_core::stats::storage::{self, Tally};
use duan_core::stats::visits::{self, Stretch};
use duan_edge::Domains;
use duan_edge::journal::format::HEADER_BYTES;
use duan_edge::journal::{Click, SEGMENT_BYTES};
use duan_edge::visitor::{Classifier, DAY_SECONDS, Headers, Visitor};
use duan_model::{LinkId, WorkspaceId};

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use sqlx::types::Uuid;
use sqlx::{AssertSqlSafe, PgPool};

const YEAR: u32 = 365 * 86_400;
/// How many clicks go into one flush.
const FLUSH: usize = 1_000_000;
/// About what a click takes in the journal.
const RECORD_BYTES: usize = 48;
const KEEP: Duration = Duration::from_secs(400 * 86_400);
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

/// Visits, Zipf-distributed over the links and spread evenly over a year. Each day draws them from twice as many people
/// as it has visits.
struct Year {
    /// A time, a link and a person.
    drawn: Vec<(u32, u32, u32)>,
    kinds: Vec<Visitor>,
}

impl Year {
    /// About `count`, up to `now`, by link.
    fn draw(links: u64, count: u64, now: u32) -> Self {
        let mut random = SmallRng::seed_from_u64(1);
        let kinds = visitors(&mut random);
        let harmonic: f64 = (1..=links).map(|rank| 1.0 / rank as f64).sum();
        let people = (2 * count / 365).max(1) as u32;
        let mut drawn = Vec::new();
        for rank in 0..links {
            let visits = (count as f64 / harmonic / (rank + 1) as f64 + random.random::<f64>()) as u64;
            let link = link_ranked(rank, links) as u32;
            drawn.extend(
                (0..visits).map(|_| (now - random.random_range(0..YEAR), link, random.random_range(0..people))),
            );
        }
        Self { drawn, kinds }
    }

    fn click(&self, &(at, link, person): &(u32, u32, u32)) -> Click {
        let mut hasher = DefaultHasher::new();
        (at / DAY_SECONDS, person).hash(&mut hasher);
        let kind = self.kinds[person as usize % self.kinds.len()];
        let visitor = Visitor { hash: if kind.bot { 0 } else { hasher.finish() as i64 }, ..kind };
        Click { link_id: LinkId(link.into()), at, target: None, visitor }
    }

    /// In order of time, as they would have come: one link's rows lie far apart. Each is a file's, with positions.
    fn files(&mut self) -> impl Iterator<Item = Vec<(u64, Click)>> {
        self.drawn.sort_unstable();
        let files = self.drawn.chunks(SEGMENT_BYTES as usize / RECORD_BYTES - 1);
        files.map(|file| {
            (HEADER_BYTES as u64..).step_by(RECORD_BYTES).zip(file.iter().map(|drawn| self.click(drawn))).collect()
        })
    }
}

pub async fn clicks(pool: &PgPool, links: u64, count: u64, now: u32) -> Result<()> {
    let mut year = Year::draw(links, count, now);
    for flush in year.drawn.chunks(FLUSH) {
        let mut tally = Tally::default();
        flush.iter().for_each(|drawn| tally.add(&year.click(drawn)));
        let mut txn = pool.begin().await?;
        tally.store(&mut txn).await?;
        txn.commit().await?;
    }
    storage::settle_all(pool).await?;
    let db = database(pool).await?;
    for clicks in year.files() {
        visits::append(&db, &domains()?, KEEP, Stretch { file: Uuid::new_v4(), positions: 0..1, clicks }).await?;
    }
    keep_since_last_year(pool).await
}

/// The same, for the figures in ClickHouse.
pub async fn shipments(pool: &PgPool, house: Warehouse, links: u64, count: u64, now: u32) -> Result<()> {
    let (mut year, mut shipper) = (Year::draw(links, count, now), Shipper::new(house, KEEP));
    for clicks in year.files() {
        let mut parcel = shipper.parcel(Uuid::new_v4()).await?;
        (parcel.clicks, parcel.end) = (clicks, SEGMENT_BYTES as i64);
        shipper.ship(&domains()?, vec![parcel]).await?;
    }
    keep_since_last_year(pool).await
}

async fn keep_since_last_year(pool: &PgPool) -> Result<()> {
    sqlx::query("UPDATE visits_kept SET since = since - interval '366 days'").execute(pool).await?;
    Ok(())
}

fn domains() -> Result<Domains> {
    Ok(Domains::new("http://localhost".parse()?))
}

pub async fn database(pool: &PgPool) -> Result<Db> {
    Db::connect((*pool.connect_options()).clone()).await
}

/// Visitors in realistic shares: a few kinds are common and many are rare. Of 300 referrers, the first is none.
fn visitors(random: &mut SmallRng) -> Vec<Visitor> {
    let classifier = Classifier::new(None);
    let mut skewed = |kinds: usize, power| (random.random::<f64>().powi(power) * kinds as f64) as usize;
    let visitor = |_| {
        let referer = Some(skewed(300, 6)).filter(|&site| site > 0).map(|site| format!("https://site{site}.example/"));
        let (user_agent, referer) = (AGENTS[skewed(AGENTS.len(), 2)].as_bytes(), referer.unwrap_or_default());
        let headers = Headers { user_agent, referer: referer.as_bytes(), country: b"" };
        let mut visitor = classifier.classify(headers, Ipv4Addr::LOCALHOST.into(), false);
        visitor.country = *COUNTRIES[skewed(COUNTRIES.len(), 2)];
        visitor
    };
    (0..20_000).map(visitor).collect()
}
