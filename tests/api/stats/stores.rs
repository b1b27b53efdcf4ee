//! All that these tests know of the two stores: how to give them clicks of the past, and to hurry their upkeep.

use std::time::Duration;

use duan_core::db::Db;
use duan_core::db::clickhouse::{ClickHouse, ClickHouseAddress};
use duan_core::stats::clickhouse::{Shipper, Warehouse};
use duan_core::stats::storage::{self, Tally};
use duan_core::stats::visits::{self, Stretch};
use duan_edge::Domains;
use duan_edge::journal::Click;
use uuid::Uuid;

use crate::support::{Server, eventually};

const KEEP: Duration = Duration::from_secs(400 * 86_400);

/// For a look at how PostgreSQL has stored something.
pub fn in_postgres(server: &Server) -> bool {
    server.db.clickhouse.is_none()
}

/// Stores clicks with their visits.
pub async fn keep(server: &Server, clicks: &[Click]) {
    if let Some(house) = warehouse(server).await {
        return ship(server, house, KEEP, clicks).await;
    }
    add_to_sums(server, clicks).await;
    let stretch = Stretch { file: Uuid::new_v4(), positions: 0..1, clicks: (0..).zip(clicks.to_vec()).collect() };
    visits::append(&connect(server).await, &domains(), KEEP, stretch).await.unwrap();
}

pub async fn add_to_sums(server: &Server, clicks: &[Click]) {
    if let Some(house) = warehouse(server).await {
        return ship(server, house, Duration::ZERO, clicks).await;
    }
    let mut tally = Tally::default();
    clicks.iter().for_each(|click| tally.add(click));
    let mut txn = server.db.pool.begin().await.unwrap();
    tally.store(&mut txn).await.unwrap();
    txn.commit().await.unwrap();
}

/// Does the upkeep that would come later.
pub async fn settle(server: &Server) {
    let Some(house) = warehouse(server).await else { return storage::settle_all(&server.db.pool).await.unwrap() };
    let keep = server.settings.iter().rfind(|(name, _)| name == "DUAN_KEEP_VISITS").map_or(KEEP, |(_, days)| {
        Duration::from_secs(days.strip_suffix('d').map_or(0, |days| days.parse::<u64>().unwrap() * 86_400))
    });
    eventually(true, async || {
        copy_totals(server, &house).await;
        let tidyings = server.db.number("UPDATE clickhouse SET tidy_after = now() RETURNING tidyings").await;
        let is_done =
            format!("SELECT count(*) FROM clickhouse WHERE tidyings > {tidyings} AND tidy_after > now() + '2h'");
        house.tidy(keep).await.is_ok() && server.db.number(&is_done).await == 1
    })
    .await;
}

/// How many rows of visits the store has, whether it shows them or not.
pub async fn visit_rows(server: &Server, condition: &str) -> i64 {
    match &server.db.clickhouse {
        Some(house) => house.rows("visits", condition).await,
        None => server.db.number(&format!("SELECT count(*) FROM visits WHERE {condition}")).await,
    }
}

async fn connect(server: &Server) -> Db {
    Db::connect(server.db.url.parse().unwrap()).await.unwrap()
}

fn domains() -> Domains {
    Domains::new("http://localhost".parse().unwrap())
}

async fn warehouse(server: &Server) -> Option<Warehouse> {
    let address = ClickHouseAddress::new(server.db.clickhouse.as_ref()?.url.parse().unwrap()).unwrap();
    let house = Warehouse::of(&connect(server).await.with_clickhouse(Some(ClickHouse::new(address, None))))?;
    house.open().await.unwrap();
    Some(house)
}

async fn ship(server: &Server, house: Warehouse, keep: Duration, clicks: &[Click]) {
    let (mut shipper, file) = (Shipper::new(house.clone(), keep), Uuid::new_v4());
    // A tidying may make it void.
    eventually(true, async || {
        let mut parcel = shipper.parcel(file).await.unwrap();
        parcel.clicks = (parcel.start()..).zip(clicks.to_vec()).collect();
        parcel.end = parcel.start() as i64 + 1;
        shipper.ship(&domains(), vec![parcel]).await.is_ok()
    })
    .await;
    copy_totals(server, &house).await;
}

async fn copy_totals(server: &Server, house: &Warehouse) {
    eventually(0, async || {
        server.db.execute("UPDATE clickhouse SET copy_after = now()").await;
        house.copy_totals().await.unwrap();
        server.db.number("SELECT count(*) FROM shipments WHERE state IN ('stored', 'copying')").await
    })
    .await;
}
