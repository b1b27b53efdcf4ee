//! Which links are meant. The list, the compatible APIs, statistics and exports all choose links with a [`Filter`].

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use duan_edge::Domains;
use duan_model::code::fold;
use duan_model::destination::Destination;
use duan_model::health::Health;
use duan_model::link::Status;
use duan_model::{DomainId, LinkId, Result, UserId};
use sqlx::{Postgres, QueryBuilder};

use super::access::push_within;
use super::fields;
use super::row::search_term;
use crate::scope::Reach;

const ENDED: &str = "(expires_at <= now() OR clicks_used >= max_clicks)";
/// Whether `link_urls` may give more than the row's `url`.
pub const HAS_OTHER_URLS: &str = "num_nonnulls(fallback_url, rules, split, preview) > 0";
/// Further words are looked for in the links that these find.
const INDEXED_WORDS: usize = 10;

/// All that is given must hold.
#[derive(Default)]
pub struct Filter {
    pub ids: Option<Vec<LinkId>>,
    pub except: Vec<LinkId>,
    /// What a person typed: a short URL, a domain, or words that must each be part of the code, URL or title.
    pub words: Option<String>,
    /// Part of the code, URL or title, spaces and all.
    pub phrase: Option<String>,
    /// As it is stored.
    pub url: Option<String>,
    pub with: Tags,
    pub without: Tags,
    /// Any of these, unless there are none.
    pub domain_ids: Vec<DomainId>,
    /// Who answers for them.
    pub user_id: Option<UserId>,
    /// The email of whoever made them.
    pub maker: Option<String>,
    pub external_id: Option<String>,
    /// Part of any of a link's addresses, as they are stored.
    pub in_address: Option<String>,
    pub made_from: Option<DateTime<Utc>>,
    pub made_until: Option<DateTime<Utc>>,
    pub clicked_since: Option<DateTime<Utc>>,
    pub health: Option<Health>,
    pub not_used_up: bool,
    pub not_expired: bool,
    /// Only memory knows which links are blocked. So this gives the links that have the status if they are not, and
    /// for `Blocked` those that might be, given `suspect_hosts`.
    pub status: Option<Status>,
    pub suspect_hosts: Vec<String>,
}

/// Matches a link that has any of `names`, or all of them.
#[derive(Default)]
pub struct Tags {
    pub names: Vec<String>,
    pub all: bool,
}

impl Filter {
    pub(crate) fn ids(ids: &[LinkId]) -> Self {
        Self { ids: Some(ids.to_vec()), ..Self::default() }
    }

    /// The links with a tag as it was typed, or all links.
    pub(crate) fn tagged(typed: Option<&str>) -> Result<Self> {
        let tag = typed.map(fields::tag).transpose().map_err(|error| error.at("tag"))?;
        Ok(Self { with: Tags { names: Vec::from_iter(tag), all: true }, ..Self::default() })
    }

    /// `SELECT columns FROM links l WHERE …`, to be added to. Run it with `persistent(false)`: the best plan depends on
    /// the values.
    pub(super) fn select(&self, domains: &Domains, reach: Reach, columns: &str) -> QueryBuilder<Postgres> {
        let mut sql = QueryBuilder::new(format!("SELECT {columns} FROM links l WHERE "));
        push_within(&mut sql, reach);
        self.push_conditions(&mut sql, domains);
        sql
    }

    /// Adds to a `WHERE` on `links l`.
    pub(super) fn push_conditions(&self, sql: &mut QueryBuilder<Postgres>, domains: &Domains) {
        if let Some(ids) = &self.ids {
            sql.push(" AND l.id = ANY (").push_bind(ids).push(")");
        }
        if !self.except.is_empty() {
            sql.push(" AND l.id <> ALL (").push_bind(&self.except).push(")");
        }
        if let Some(words) = &self.words {
            push_words(sql, domains, words);
        }
        if let Some(phrase) = &self.phrase {
            sql.push(" AND search LIKE ").push_bind(containing(phrase));
        }
        if let Some(url) = &self.url {
            // On its own, so that the URL's index is used whatever the order.
            sql.push(" AND l.id = ANY (ARRAY(SELECT id FROM links WHERE url = ").push_bind(url).push("))");
        }
        self.with.push(sql, " AND ");
        self.without.push(sql, " AND NOT ");
        if !self.domain_ids.is_empty() {
            sql.push(" AND l.domain_id = ANY (").push_bind(&self.domain_ids).push(")");
        }
        if let Some(user_id) = self.user_id {
            sql.push(" AND l.user_id = ").push_bind(user_id);
        }
        if let Some(email) = &self.maker {
            sql.push(" AND coalesce(l.created_by, l.user_id) = (SELECT id FROM users WHERE email = ");
            sql.push_bind(email.to_lowercase()).push(")");
        }
        if let Some(external_id) = &self.external_id {
            sql.push(" AND l.external_id = ").push_bind(external_id);
        }
        if let Some(part) = &self.in_address {
            sql.push(" AND (strpos(url, ").push_bind(part).push(format_args!(") > 0 OR {HAS_OTHER_URLS}"));
            sql.push(" AND EXISTS (SELECT FROM unnest(link_urls(l)) address WHERE strpos(address, ");
            sql.push_bind(part).push(") > 0))");
        }
        if let Some(from) = self.made_from {
            sql.push(" AND l.created_at >= ").push_bind(from);
        }
        if let Some(until) = self.made_until {
            sql.push(" AND l.created_at <= ").push_bind(until);
        }
        if let Some(since) = self.clicked_since {
            sql.push(" AND l.id IN (SELECT link_id FROM link_totals WHERE last_clicked_at >= ");
            sql.push_bind(since).push(")");
        }
        if let Some(health) = self.health {
            let checked = "EXISTS (SELECT FROM link_checks WHERE link_id = l.id AND health";
            match health {
                Health::Unknown => sql.push(format_args!(" AND NOT {checked} <> 'unknown')")),
                known => sql.push(format_args!(" AND {checked} = '{}')", known.name())),
            };
        }
        if self.not_used_up {
            sql.push(" AND (clicks_used >= max_clicks) IS NOT TRUE");
        }
        if self.not_expired {
            sql.push(" AND (expires_at <= now()) IS NOT TRUE");
        }
        if let Some(status) = self.status {
            push_status(sql, status, &self.suspect_hosts);
        }
    }
}

impl Tags {
    fn push(&self, sql: &mut QueryBuilder<Postgres>, joint: &str) {
        if !self.names.is_empty() {
            let operator = if self.all { "@>" } else { "&&" };
            // The index holds only links that have tags.
            sql.push(format_args!("{joint}(tags <> '{{}}' AND tags {operator} ")).push_bind(&self.names).push(")");
        }
    }
}

/// A short URL finds its link, by an old code too, and an added domain finds the links that answer on it as well as
/// those that name it. Otherwise each word must be part of the code, URL or title.
fn push_words(sql: &mut QueryBuilder<Postgres>, domains: &Domains, words: &str) {
    let as_url = Destination::parse(words, &["http".to_owned(), "https".to_owned()]);
    if let Some((domain, code)) = as_url.ok().and_then(|typed| domains.locate(typed.url())) {
        sql.push(" AND l.id IN (SELECT link_id FROM codes WHERE domain_id = ").push_bind(domain);
        sql.push(" AND folded = ").push_bind(fold(&code).into_owned());
        sql.push(" AND (any_case OR code = ").push_bind(code).push("))");
        return;
    }
    if let Ok(domain) = domains.named(words)
        && let Some(host) = domains.added_host(domain)
    {
        sql.push(" AND l.id IN (SELECT link_id FROM codes WHERE domain_id = ").push_bind(domain);
        sql.push(" UNION ALL SELECT id FROM links WHERE search LIKE ").push_bind(containing(&host)).push(")");
        return;
    }
    // Every link has a scheme, so it would only slow the index down.
    let mut words = words
        .split_whitespace()
        .map(|word| ["https://", "http://"].iter().find_map(|scheme| word.strip_prefix(scheme)).unwrap_or(word));
    for word in words.by_ref().take(INDEXED_WORDS) {
        let telling = telling_part(word);
        sql.push(" AND search LIKE ").push_bind(containing(telling));
        if telling != word {
            sql.push(" AND strpos(search, ").push_bind(search_term(word)).push(") > 0");
        }
    }
    let further: BTreeSet<String> = words.map(search_term).collect();
    if !further.is_empty() {
        sql.push(" AND NOT EXISTS (SELECT FROM unnest(").push_bind(Vec::from_iter(further));
        sql.push(") AS word WHERE strpos(search, word) = 0)");
    }
}

/// A host without its `www.` and its last label, which most links share: the index would read all of those.
fn telling_part(word: &str) -> &str {
    let is_host = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte));
    let name = word.strip_prefix("www.").unwrap_or(word);
    // The dot stays, since it tells the index where a label ends.
    name.rfind('.').filter(|&dot| is_host && dot >= 4).map_or(word, |dot| &name[..=dot])
}

/// The `LIKE` pattern for a `search` column that holds `text`.
fn containing(text: &str) -> String {
    let literal = search_term(text).replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_");
    format!("%{literal}%")
}

fn push_status(sql: &mut QueryBuilder<Postgres>, status: Status, suspect_hosts: &[String]) {
    let running = format!(" AND NOT disabled AND {ENDED} IS NOT TRUE");
    match status {
        Status::Active => sql.push(running).push(" AND (starts_at > now()) IS NOT TRUE"),
        Status::Scheduled => sql.push(running).push(" AND starts_at > now()"),
        Status::Expired => sql.push(" AND NOT disabled AND ").push(ENDED),
        Status::Disabled => sql.push(" AND disabled"),
        Status::Blocked => sql.push(" AND (host = ANY (").push_bind(suspect_hosts).push(format_args!(
            ") OR {HAS_OTHER_URLS}
               OR l.id IN (SELECT value::bigint FROM blocks WHERE kind = 'link')
               OR l.user_id IN (SELECT id FROM users WHERE state = 'banned'))"
        )),
    };
}
