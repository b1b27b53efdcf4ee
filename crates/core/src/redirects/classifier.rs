//! Keeps what visitors are classified with current: the days' keys, and the file of countries.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use chrono::Utc;
use duan_edge::visitor::{Classifier, DAY_SECONDS, DayKey, DayKeys};
use duan_model::Result;
use tokio::time::sleep;

use crate::config::Config;
use crate::db::Db;
use crate::tasks::Tasks;
use crate::watched_files;

/// Today's, and a week's more.
const DAYS_OF_KEYS: usize = 8;

pub async fn start_classifier(db: &Db, config: &Config, tasks: &Tasks) -> anyhow::Result<Arc<Classifier>> {
    let classifier = Arc::new(Classifier::new(config.keeps_visits().then(DayKeys::default)));
    if let Some(file) = config.geoip_db.clone() {
        let classifier = classifier.clone();
        watched_files::follow(tasks, "DUAN_GEOIP_DB", vec![file.clone()], move || {
            classifier.countries.load(&file).with_context(|| {
                format!("DUAN_GEOIP_DB: cannot read {}; it takes a file such as GeoLite2-Country.mmdb", file.display())
            })
        })?;
    }
    let state = (db.clone(), classifier.clone());
    // Before the first visitor. If it fails, the chore says why.
    db.guard(renew_keys(state.clone())).await.ok();
    tasks.every(Duration::from_secs(60), "renew the keys for visitors", &state, renew_keys);
    tasks.keep_running("destroy past keys", &classifier, destroy_past_keys);
    Ok(classifier)
}

/// The first node to offer a key for a day wins.
async fn renew_keys((db, classifier): (Db, Arc<Classifier>)) -> Result<()> {
    let pool = db.pool();
    let today = "quarter_of(now()) / 96";
    if let Some(keys) = &classifier.keys {
        let read = async || {
            let all = sqlx::query_as::<_, (i32, DayKey)>("SELECT day, key FROM visitor_keys").fetch_all(&pool).await?;
            keys.adopt(all.into_iter().map(|(day, key)| (day as u32, key)));
            Ok::<_, sqlx::Error>(())
        };
        // First as well, since a database that takes no writes still has the week's.
        read().await?;
        let offer = sqlx::query(sqlx::AssertSqlSafe(format!(
            "INSERT INTO visitor_keys (day, key)
             SELECT {today} + place - 1, key FROM unnest($1::bytea[]) WITH ORDINALITY AS offered (key, place)
             ON CONFLICT DO NOTHING"
        )));
        offer.bind(rand::random::<[DayKey; DAYS_OF_KEYS]>().to_vec()).execute(&pool).await?;
        read().await?;
    }
    if db.steady_now().await?.is_some() {
        sqlx::query(sqlx::AssertSqlSafe(format!("DELETE FROM visitor_keys WHERE day < {today}")))
            .execute(&pool)
            .await?;
    }
    Ok(())
}

/// During an outage too.
async fn destroy_past_keys(classifier: Arc<Classifier>) {
    let Some(keys) = &classifier.keys else { return };
    loop {
        sleep(Duration::from_secs(10)).await;
        // A visit of a moment ago may still be waiting for its link to be looked up.
        keys.destroy_before((Utc::now().timestamp() - 60) as u32 / DAY_SECONDS);
    }
}
