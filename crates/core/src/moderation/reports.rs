//! Taking reports from anyone, and the admin's queue of them.

use std::collections::HashMap;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use chrono::{DateTime, Utc};
use duan_edge::Domains;
use duan_model::link::Link;
use duan_model::moderation::{
    Closure, ClosureCause, Listing, MAX_NOTE_CHARS, Reason, ReasonCount, Report, ReportInput, Search,
};
use duan_model::text::moderation as text;
use duan_model::{DomainId, Error, ErrorCode, LinkId, ReportId, Result, UserId};
use futures::TryStreamExt;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use sea_orm::sea_query::Expr;
use sea_orm::{ColumnTrait, EntityTrait, PaginatorTrait, QueryFilter, TransactionTrait, UpdateMany};
use sqlx::types::Json;
use url::Url;

use super::Moderation;
use crate::audit::{self, Action};
use crate::db::entities::report;
use crate::db::paging::Window;
use crate::db::stored;
use crate::limits::Limit;
use crate::scope::{Admin, Scope};
use crate::{accounts, links};

const REPORTS_AN_HOUR: u32 = 20;
/// A flood of reports from many addresses must not become a flood of mail.
const MAILS_AN_HOUR: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// An entry keeps its first notes, so that later ones cannot push the evidence out.
const NOTES_KEPT: i32 = 20;

pub struct ReportLimits {
    by_network: Limit<IpAddr>,
    mails: DefaultDirectRateLimiter,
}

impl Default for ReportLimits {
    fn default() -> Self {
        let period = Duration::from_secs(3600) / REPORTS_AN_HOUR;
        Self {
            by_network: Limit::new(REPORTS_AN_HOUR, period, text::too_many_reports),
            mails: RateLimiter::direct(Quota::per_hour(MAILS_AN_HOUR)),
        }
    }
}

#[derive(sqlx::FromRow)]
pub(super) struct NamedLink {
    pub id: LinkId,
    pub user_id: UserId,
    domain_id: DomainId,
    code: String,
    pub urls: Vec<String>,
}

/// The domain and the path of a pasted short URL of this server, with or without its scheme.
pub(super) fn own_address(domains: &Domains, typed: &str) -> Option<(DomainId, String)> {
    let typed = typed.trim();
    let url = if typed.contains("://") { Url::parse(typed) } else { Url::parse(&format!("https://{typed}")) };
    let url = url.ok()?;
    let (domain, _) = domains.locate(&url)?;
    Some((domain, url.path().to_owned()))
}

/// The link that a pasted short URL answers for.
pub(super) async fn find_link(moderation: &Moderation, short_url: &str) -> Result<Option<NamedLink>> {
    let Some((domain, path)) = own_address(&moderation.edge.domains, short_url) else { return Ok(None) };
    let id = links::id_behind(&moderation.links, domain, &path).await?;
    let select = "SELECT id, user_id, domain_id, code, link_urls(links) AS urls FROM links WHERE id = $1";
    Ok(sqlx::query_as(select).bind(id).fetch_optional(&moderation.db.pool()).await?)
}

/// Files a report from `network`, which is limited and never stored. A link that is stopped already needs none.
pub async fn submit(moderation: &Moderation, network: IpAddr, input: ReportInput) -> Result<()> {
    let note = input.note.unwrap_or_default().replace("\r\n", "\n");
    if input.short_url.trim().is_empty() {
        return Err(Error::invalid("short_url", text::short_url_needed()));
    }
    if note.chars().count() > MAX_NOTE_CHARS {
        return Err(Error::invalid("note", text::note_too_long(MAX_NOTE_CHARS)));
    }
    let link = find_link(moderation, &input.short_url).await?;
    let link = link.ok_or_else(|| ErrorCode::NotFound.because(text::no_such_short_url()).at("short_url"))?;
    moderation.report_limits.by_network.spend(&network)?;
    if moderation.edge.policy.stops(link.id, link.user_id, link.urls.iter().map(String::as_str)) {
        return Ok(());
    }

    let count: i64 = sqlx::query_scalar(
        "INSERT INTO reports (link_id, owner_id, short_url, urls, reasons, notes, domain_id, code, preview)
         VALUES ($1, $2, $3, $4, jsonb_build_object($5::text, 1), array_remove(ARRAY[$6::text], ''), $8, $9,
                 (SELECT preview FROM links WHERE id = $1))
         ON CONFLICT (link_id) WHERE closed_at IS NULL DO UPDATE SET
             count = reports.count + 1,
             last_at = now(),
             preview = coalesce(reports.preview, excluded.preview),
             urls = (reports.urls
                     || ARRAY(SELECT url FROM unnest(excluded.urls) url WHERE url <> ALL (reports.urls)))[:100],
             reasons = reports.reasons || jsonb_build_object($5, coalesce((reports.reasons ->> $5)::bigint, 0) + 1),
             notes = CASE WHEN reports.notes @> excluded.notes THEN reports.notes
                          ELSE (reports.notes || excluded.notes)[:$7] END
         RETURNING count",
    )
    .bind(link.id)
    .bind(link.user_id)
    .bind(moderation.edge.domains.short_url(link.domain_id, &link.code))
    .bind(&link.urls)
    .bind(input.reason.name())
    .bind(note.trim())
    .bind(NOTES_KEPT)
    .bind(link.domain_id)
    .bind(&link.code)
    .fetch_one(&moderation.db.pool())
    .await?;
    if count == 1 {
        count_open(moderation).await?;
        tell_admins(moderation, input.reason).await?;
    }
    Ok(())
}

/// The mail names no reported address: a spam filter would drop it, and a mail program would make it a link.
async fn tell_admins(moderation: &Moderation, reason: Reason) -> Result<()> {
    if moderation.report_limits.mails.check().is_err() {
        return Ok(());
    }
    let queue = format!("{}app/admin/reports", moderation.links.config.base_url());
    let subject = text::mail_subject(&moderation.edge.site().name);
    accounts::mail_admins(&moderation.accounts, subject, text::mail_body(reason.label(), queue)).await
}

/// How many entries wait for an admin. Keeps the metric current too.
pub async fn count_open(moderation: &Moderation) -> Result<i64> {
    let open = report::Entity::find().filter(report::Column::ClosedAt.is_null());
    let count = open.count(&moderation.db.orm()).await? as i64;
    moderation.open_reports.store(count, Relaxed);
    Ok(count)
}

#[derive(sqlx::FromRow)]
struct ReportRow {
    id: ReportId,
    link_id: LinkId,
    short_url: String,
    reported_urls: Vec<String>,
    urls: Vec<String>,
    owner_id: Option<UserId>,
    owner: Option<String>,
    workspace: Option<String>,
    reasons: Json<HashMap<String, i64>>,
    notes: Vec<String>,
    count: i64,
    first_at: DateTime<Utc>,
    last_at: DateTime<Utc>,
    closed_at: Option<DateTime<Utc>>,
    closed_by: Option<String>,
    preview: Option<serde_json::Value>,
    stopped: bool,
    by_ban: bool,
}

/// The open entries, or those that were dealt with.
pub async fn list(moderation: &Moderation, scope: &Scope, closed: bool, search: &Search) -> Result<Listing<Report>> {
    scope.must_be_admin()?;
    let mut window = Window::of(search)?;
    let pool = moderation.db.pool();
    let found = sqlx::query_as::<_, ReportRow>(
        "SELECT r.id, r.link_id, r.short_url, r.reasons, r.notes, r.count, r.first_at, r.last_at,
                r.closed_at, r.closed_by, r.stopped, r.by_ban, coalesce(l.preview, r.preview) AS preview,
                r.urls AS reported_urls, coalesce(link_urls(l), r.urls) AS urls, u.id AS owner_id, u.email AS owner,
                (SELECT name FROM workspaces WHERE id = l.workspace_id) AS workspace
         FROM reports r
         LEFT JOIN links l ON l.id = r.link_id
         LEFT JOIN users u ON u.id = coalesce(l.user_id, r.owner_id)
         WHERE (r.closed_at IS NOT NULL) = $1 AND r.id < $2
           AND strpos(lower(concat_ws(' ', r.short_url, l.url, r.urls[1], u.email)), $3) > 0
         ORDER BY r.id DESC LIMIT $4",
    )
    .bind(closed)
    .bind(window.before)
    .bind(search.words())
    .bind(window.to_fetch() as i64)
    .fetch(&pool);
    let rows = window.read(found, |row| row.urls.iter().chain(&row.reported_urls).map(String::len).sum()).await?;
    let link_ids: Vec<_> = rows.iter().map(|row| row.link_id).collect();
    let links = links::by_ids(&moderation.links, &link_ids).await?;
    Ok(window.page(rows, |row| row.id.0).map(|row| {
        let link = links.iter().find(|link| link.id == row.link_id);
        shown(row, link)
    }))
}

fn shown(row: ReportRow, link: Option<&Link>) -> Report {
    let mut urls: Vec<String> = Vec::new();
    for url in row.urls {
        if !urls.contains(&url) {
            urls.push(url);
        }
    }
    let given = |reason: Reason| Some(ReasonCount { reason, count: *row.reasons.get(reason.name())? });
    let cause = match (row.stopped, row.by_ban) {
        (false, _) => ClosureCause::Dismissed,
        (true, false) => ClosureCause::Blocked,
        (true, true) => ClosureCause::Banned,
    };
    Report {
        id: row.id,
        link_id: row.link_id,
        short_url: row.short_url,
        former_urls: row.reported_urls.into_iter().filter(|url| !urls.contains(url)).collect(),
        other_urls: urls.split_off(1),
        url: urls.remove(0),
        preview: row.preview.and_then(stored::card),
        status: link.map(|link| link.status),
        clicks: link.map_or(0, |link| link.clicks),
        owner_id: row.owner_id,
        owner: row.owner,
        workspace: row.workspace,
        count: row.count,
        reasons: Reason::ALL.into_iter().filter_map(given).collect(),
        notes: row.notes,
        first_at: row.first_at,
        last_at: row.last_at,
        closed: row.closed_at.map(|at| Closure { at, cause, by: row.closed_by }),
    }
}

/// Closes an entry and leaves its link alone. A later report opens a new one.
pub async fn dismiss(moderation: &Moderation, scope: &Scope, id: ReportId) -> Result<()> {
    let admin = scope.admin()?;
    let txn = moderation.db.orm().begin().await?;
    let dismissed = close(Some(admin), &[id]).exec_with_returning(&txn).await?.pop().ok_or_else(Error::not_found)?;
    audit::record(&txn, Some(admin), Action::Dismiss, &dismissed.short_url, "").await?;
    txn.commit().await?;
    count_open(moderation).await.map(drop)
}

fn close(admin: Option<Admin<'_>>, ids: &[ReportId]) -> UpdateMany<report::Entity> {
    report::Entity::update_many()
        .col_expr(report::Column::ClosedAt, Expr::current_timestamp())
        .col_expr(report::Column::ClosedBy, admin.map(|admin| admin.email.clone()).into())
        .filter(report::Column::Id.is_in(ids.iter().copied()))
        .filter(report::Column::ClosedAt.is_null())
}

/// Closes the entries whose links a block or a ban has stopped, and opens again those whose links it stops no more.
/// `admin` is the one whose action this follows.
pub(super) async fn follow_policy(moderation: &Moderation, admin: Option<Admin<'_>>) -> Result<()> {
    let pool = moderation.db.pool();
    let mut entries = sqlx::query_as::<_, (ReportId, bool, LinkId, UserId, Vec<String>)>(
        "SELECT r.id, r.closed_at IS NULL, r.link_id, coalesce(l.user_id, r.owner_id, 0), coalesce(link_urls(l), r.urls)
         FROM reports r LEFT JOIN links l ON l.id = r.link_id
         WHERE r.closed_at IS NULL OR (r.stopped AND l.id IS NOT NULL)",
    )
    .fetch(&pool);
    let (mut to_close, mut by_ban, mut to_open) = (Vec::new(), Vec::new(), Vec::new());
    while let Some((id, is_open, link, owner, urls)) = entries.try_next().await? {
        let is_stopped = moderation.edge.policy.stops(link, owner, urls.iter().map(String::as_str));
        if is_open && is_stopped {
            to_close.push(id);
            if moderation.edge.policy.is_banned(owner) {
                by_ban.push(id);
            }
        } else if !is_open && !is_stopped {
            to_open.push(id);
        }
    }
    drop(entries);
    if !to_close.is_empty() {
        let stop = close(admin, &to_close)
            .col_expr(report::Column::Stopped, true.into())
            .col_expr(report::Column::ByBan, report::Column::Id.is_in(by_ban));
        stop.exec(&moderation.db.orm()).await?;
    }
    if !to_open.is_empty() {
        // Only a link's latest entry, since it may have one open at most.
        let open = sqlx::query(
            "UPDATE reports r SET closed_at = NULL, stopped = false, closed_by = NULL WHERE id = ANY ($1) AND stopped
               AND NOT EXISTS (SELECT FROM reports WHERE link_id = r.link_id AND (id > r.id OR closed_at IS NULL))",
        );
        open.bind(to_open).execute(&moderation.db.pool()).await?;
    }
    count_open(moderation).await.map(drop)
}

/// Forgets addresses whose allowance is whole again, and closed entries once their notes are 90 days old. A link can
/// also come back to life by being restored or edited, and this is where its entry follows.
pub(super) async fn sweep(moderation: Moderation) -> Result<()> {
    moderation.report_limits.by_network.shrink();
    let is_old = Expr::cust("closed_at < now() - interval '90 days'");
    report::Entity::delete_many().filter(is_old).exec(&moderation.db.orm()).await?;
    follow_policy(&moderation, None).await
}
