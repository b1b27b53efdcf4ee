//! Queues `link.clicked` for the webhooks that want it, in the transaction that moves a journal file's position.

use chrono::{DateTime, Utc};
use duan_edge::Domains;
use duan_edge::journal::Click;
use duan_edge::visitor::{Agent, country_name, referrer_name};
use duan_model::postgres::internal;
use duan_model::stats::KeptVisit;
use duan_model::webhook::EventKind;
use duan_model::{DomainId, LinkId, Result, WebhookId};
use foldhash::HashMap;
use serde::Serialize;
use sqlx::{AssertSqlSafe, PgConnection};

use super::visit_id;
use crate::db::Db;
use crate::db::entities::link::WORKSPACE;
use crate::stats::sources::source_of;

const VISITS_IN_EVENT: usize = 100;
const EVENTS_IN_STATEMENT: usize = 20;
const CLICKED: EventKind = EventKind::Clicked;

/// A link whose clicks a webhook wants.
#[derive(sqlx::FromRow)]
struct Listened {
    webhook_id: WebhookId,
    /// Earlier clicks may still be in the journal.
    since: DateTime<Utc>,
    link_id: LinkId,
    domain_id: DomainId,
    code: String,
    external_id: Option<String>,
}

#[derive(Serialize)]
struct AnnouncedVisit<'a> {
    #[serde(flatten)]
    visit: KeptVisit,
    external_id: Option<&'a str>,
}

#[derive(Serialize)]
struct ClickData<'a> {
    visits: Vec<AnnouncedVisit<'a>>,
}

pub async fn anyone_listens(db: &Db) -> Result<bool> {
    let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM webhooks WHERE $1 = ANY (events))");
    Ok(query.bind(CLICKED.name()).fetch_one(&db.pool()).await?)
}

/// `links` are those of the `clicks`, and `file_number` is their journal file's.
pub async fn announce(
    domains: &Domains,
    txn: &mut PgConnection,
    links: &[LinkId],
    file_number: i64,
    clicks: &[(u64, Click)],
) -> Result<()> {
    let query = sqlx::query_as::<_, Listened>(AssertSqlSafe(format!(
        "SELECT hook.id AS webhook_id, hook.created_at AS since, l.id AS link_id, domain_id, code, external_id
         FROM unnest($1) AS clicked (clicked_id),
              LATERAL (SELECT id, workspace_id, user_id, tags, domain_id, code, external_id
                       FROM links WHERE id = clicked_id OFFSET 0) l,
              listeners({WORKSPACE}, ARRAY[$2], tags) hook
         WHERE EXISTS (SELECT FROM webhooks WHERE $2 = ANY (events))"
    )));
    let mut by_webhook = HashMap::<_, HashMap<_, _>>::default();
    for listened in query.bind(links).bind(CLICKED.name()).fetch_all(&mut *txn).await? {
        let short_url = domains.short_url(listened.domain_id, &listened.code);
        by_webhook.entry(listened.webhook_id).or_default().insert(listened.link_id, (short_url, listened));
    }
    for (webhook_id, wanted) in by_webhook {
        let is_wanted = |click: &Click| {
            let since = wanted.get(&click.link_id).map(|(_, listened)| listened.since.timestamp());
            !click.visitor.bot && since.is_some_and(|since| i64::from(click.at) >= since)
        };
        let heard: Vec<_> = clicks.iter().filter(|(_, click)| is_wanted(click)).collect();
        let announced = |(position, click): &&(u64, Click)| {
            let (short_url, listened) = &wanted[&click.link_id];
            let visit = as_listed(visit_id(file_number, *position), click, short_url.clone());
            AnnouncedVisit { visit, external_id: listened.external_id.as_deref() }
        };
        for part in heard.chunks(VISITS_IN_EVENT * EVENTS_IN_STATEMENT) {
            let data =
                |visits: &[_]| serde_json::to_string(&ClickData { visits: visits.iter().map(announced).collect() });
            let events: Vec<String> =
                part.chunks(VISITS_IN_EVENT).map(data).collect::<Result<_, _>>().map_err(internal)?;
            let queue = sqlx::query("INSERT INTO deliveries (webhook_id, type, data) SELECT $1, $2, unnest($3)::json");
            queue.bind(webhook_id).bind(CLICKED.name()).bind(events).execute(&mut *txn).await?;
        }
    }
    Ok(())
}

fn as_listed(id: i64, Click { link_id, at, visitor, .. }: &Click, short_url: String) -> KeptVisit {
    let referrer = referrer_name(str::from_utf8(visitor.referrer.as_bytes()).unwrap_or_default());
    KeptVisit {
        id,
        at: DateTime::from_timestamp(i64::from(*at), 0).unwrap_or_default(),
        link_id: *link_id,
        short_url,
        bot: visitor.bot,
        source: source_of(referrer).to_owned(),
        referrer: referrer.to_owned(),
        country: country_name(&visitor.country).to_owned(),
        device: Agent::device_name(visitor.agent.device).to_owned(),
        browser: Agent::browser_name(visitor.agent.browser).to_owned(),
        system: Agent::system_name(visitor.agent.system).to_owned(),
    }
}
