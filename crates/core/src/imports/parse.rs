//! Makes a link of one row, by the rules in `links`. Whether its codes are free is decided later.

use chrono::{DateTime, Datelike, SubsecRound, Utc};
use chrono_tz::Tz;
use duan_model::import::{DateOrder, Format};
use duan_model::link::{PreviewCard, limits};
use duan_model::text::imports as text;
use duan_model::{Error, ErrorCode, Result, Text, utm};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::cells::{Cells, means_no_limit};
use super::codes::{self, Claim};
use super::dates::{self, BadDate};
use super::formats::{Field, Table};
use super::likeness::Likeness;
use super::notes::Note;
use super::read::{Row, redirects};
use super::values;
use crate::db::entities::link;
use crate::documents::cell_lists;
use crate::links::{self, LinkStore, UrlDigest, fields};
use crate::scope::Scope;

/// The values of a `Status` column under which a link did not redirect, whatever its other columns say.
const STOPPED: [&str; 5] = ["blocked", "banned", "deleted", "trashed", "suspended"];
/// Those that say what a `Disabled` column would.
const SWITCHED_OFF: [&str; 4] = ["disabled", "deactivated", "inactive", "paused"];
/// Those that leave nothing to tell.
const RUNNING: [&str; 4] = ["active", "enabled", "live", "scheduled"];

pub struct ParsedRow {
    /// The number of its row.
    pub row: u64,
    pub link: link::Model,
    /// The code to show comes first. With none, one is generated.
    pub claims: Vec<Claim>,
    pub typed_url: String,
    pub url_digest: UrlDigest,
    /// Only in a list, whose rows need no code.
    pub likeness: Option<Likeness>,
    /// Why the link cannot be made. If it is there already, the row is unchanged all the same.
    pub refusal: Option<Error>,
    pub notes: Vec<Note>,
}

/// What is the same for every row of a file.
pub struct RowParser {
    pub store: LinkStore,
    pub scope: Scope,
    pub table: Table,
    pub zone: Tz,
    pub dates: Option<DateOrder>,
    pub may_have_cards: bool,
}

type ParseTime = fn(&str, Tz) -> Result<DateTime<Utc>>;

impl RowParser {
    pub fn parse(&self, row: &Row) -> Result<ParsedRow> {
        if let Some(fault) = &row.fault {
            return Err(fault.clone());
        }
        if self.table.format != Format::Redirects {
            return self.parse_cells(row.number, Cells::new(&self.table, &row.cells));
        }
        let cells = Cells::new(&self.table, &row.cells);
        let [from, to, options] = [Field::ShortLink, Field::Url, Field::RedirectOptions].map(|field| cells.text(field));
        let line = redirects::read_line(from, to, options)?;
        let mut as_link = row.cells.clone();
        for (field, cell) in [(Field::ShortLink, line.from), (Field::Url, line.to)] {
            if let Some(slot) = self.table.column(field).and_then(|column| as_link.get_mut(column)) {
                *slot = cell;
            }
        }
        let mut parsed = self.parse_cells(row.number, Cells::new(&self.table, &as_link))?;
        parsed.link.forward_path = fields::flag(line.forwards_path);
        parsed.notes.extend(line.ignores_path.then_some(Note::PathInFragment));
        match line.status.map(fields::redirect_status) {
            Some(Ok(status)) => parsed.link.redirect_status = status,
            Some(Err(_)) => parsed.notes.push(Note::OtherStatus),
            None => {}
        }
        Ok(parsed)
    }

    fn parse_cells(&self, row: u64, mut cells: Cells) -> Result<ParsedRow> {
        let typed_url = with_own_parameters(&cells, cells.text(Field::Url));
        let mut link = self.link(&mut cells, &typed_url);
        link.disabled = arrives_disabled(&mut cells, &link);

        let (domain_id, claims) = codes::claims(&self.store.edge.domains, &mut cells)
            .map_err(|error| cells.refusal.take().unwrap_or(error))?;
        link.domain_id = domain_id;
        for domain_id in claims.iter().map(Claim::domain_id).chain([domain_id]) {
            if let Err(closed) = self.store.edge.domains.must_be_open(domain_id, link.workspace()) {
                cells.refuse(closed);
            }
        }
        if let Some(shown) = claims.first() {
            link.code.clone_from(&shown.code);
            links::derive_columns(&mut link);
        } else if let Some(error) = cells.refusal.take().or(cells.lost_guard.take()) {
            // No code is at stake, so the row is better put right.
            return Err(error);
        }
        Ok(ParsedRow {
            row,
            url_digest: links::url_digest(&link.url),
            likeness: (self.table.format == Format::List).then(|| Likeness::of(&link, &self.table)),
            link,
            claims,
            typed_url,
            refusal: cells.refusal,
            notes: cells.notes,
        })
    }

    fn link(&self, cells: &mut Cells, typed_url: &str) -> link::Model {
        let url = self.destination(typed_url).unwrap_or_else(|error| {
            cells.refuse(error);
            typed_url.to_owned()
        });
        let forward_query = cells.optional(Field::ForwardQuery, switch);
        let forward_query = forward_query.or_else(|| cells.optional(Field::DropQuery, switch).map(|drop| !drop));
        let most = |cell: &str| match count(cell)? {
            0 => Ok(None),
            most => fields::max_clicks(most).map(Some).map_err(why),
        };
        let destination = |typed: &str| self.destination(typed);
        let mut link = link::Model {
            user_id: self.scope.user_id,
            workspace_id: self.scope.team(),
            url,
            title: title(cells),
            tags: tags(cells),
            imported_clicks: cells.optional(Field::Clicks, count).unwrap_or(0),
            created_at: self.created_at(cells).unwrap_or_else(|| self.store.db.now()).trunc_subsecs(6),
            starts_at: self.time(cells, Field::StartsAt, links::parse_start),
            expires_at: self.expires_at(cells),
            max_clicks: cells.guard(Field::MaxClicks, most).flatten(),
            forward_query: forward_query.unwrap_or(self.table.forwards_queries()),
            fallback_url: self.fallback_url(cells),
            rules: routes(cells, Field::Rules, |rules| fields::rules(rules, destination)),
            split: routes(cells, Field::Split, |targets| fields::split(targets, destination)),
            forward_path: cells.optional(Field::ForwardPath, switch).and_then(fields::flag),
            members_only: cells.guard(Field::MembersOnly, switch).and_then(fields::flag),
            redirect_status: cells.optional(Field::RedirectStatus, redirect_status).flatten(),
            preview: self.card(cells),
            notes: notes(cells),
            external_id: cells.optional(Field::ExternalId, |cell| fields::external_id(cell).map_err(why)).flatten(),
            ..link::Model::default()
        };
        if let Some(most) = link.max_clicks {
            link.clicks_used = cells.guard(Field::ClicksUsed, count).unwrap_or(link.imported_clicks.min(most));
        }
        if cells.optional(Field::HadRules, switch) == Some(true) {
            cells.note(Note::LostRules);
        }
        if link.imported_clicks > 0 {
            cells.note(Note::OldClicks);
        }
        link
    }

    fn destination(&self, typed: &str) -> Result<String> {
        links::destination(&self.store, typed).map(String::from)
    }

    fn fallback_url(&self, cells: &mut Cells) -> Option<String> {
        let (column, typed) = cells.value(Field::FallbackUrl)?;
        match self.destination(typed) {
            Ok(url) => return Some(url),
            Err(error) if error.code == ErrorCode::BlockedDestination => cells.refuse(error),
            Err(_) => cells.note(Note::LeftOut(column)),
        }
        None
    }

    /// A card that cannot be kept costs no link, unless its image is blocked.
    fn card(&self, cells: &mut Cells) -> Option<Value> {
        let parts =
            [Field::PreviewTitle, Field::PreviewDescription, Field::PreviewImage].map(|field| cells.value(field));
        let (column, _) = parts.into_iter().flatten().next().or(cells.value(Field::Preview))?;
        let [title, description, image] = parts.map(|part| part.map(|(_, cell)| cell.to_owned()));
        let whole = cells.value(Field::Preview).map(|(_, cell)| serde_json::from_str(cell));
        let Ok(card) = whole.unwrap_or(Ok(PreviewCard { title, description, image })) else {
            cells.note(Note::LeftOut(column));
            return None;
        };
        match fields::card(&card, |typed| self.destination(typed)) {
            Ok(Some(_)) if !self.may_have_cards => cells.note(Note::LostCard),
            Ok(card) => return card,
            Err(error) if error.code == ErrorCode::BlockedDestination => cells.refuse(error),
            Err(_) => cells.note(Note::LeftOut(column)),
        }
        None
    }

    fn time(&self, cells: &mut Cells, field: Field, parse: ParseTime) -> Option<DateTime<Utc>> {
        let (column, cell) = cells.value(field).filter(|(_, cell)| *cell != "0" && !cell.starts_with("0000-00-00"))?;
        let time = match dates::to_iso(cell, self.dates) {
            Ok(iso) => parse(&iso, self.table.zone.unwrap_or(self.zone)).ok(),
            Err(BadDate::Unreadable) => None,
            Err(BadDate::Ambiguous) if field == Field::CreatedAt => {
                cells.note(Note::AmbiguousDate(column));
                return None;
            }
            // An option settles this. An import never overwrites, so a link made without its limit would never get it.
            Err(BadDate::Ambiguous) => {
                cells.refuse(cells.fault(column, text::ambiguous_date()));
                return None;
            }
        };
        let read = |_: &str| time.ok_or_else(text::not_a_date);
        if field == Field::CreatedAt { cells.optional(field, read) } else { cells.guard(field, read) }
    }

    /// Unlike other times, this one keeps its fraction of a second, which holds the links in order.
    fn created_at(&self, cells: &mut Cells) -> Option<DateTime<Utc>> {
        match DateTime::parse_from_rfc3339(cells.text(Field::CreatedAt)).map(|exact| exact.to_utc()) {
            Ok(exact) if (1970..=9999).contains(&exact.year()) => Some(exact),
            _ => self.time(cells, Field::CreatedAt, links::parse_start),
        }
    }

    fn expires_at(&self, cells: &mut Cells) -> Option<DateTime<Utc>> {
        let from_seconds = |cell: &str| {
            let instant = values::count(cell).and_then(|seconds| DateTime::from_timestamp(seconds, 0));
            instant.filter(|instant| instant.year() <= 9999).ok_or_else(text::not_a_date)
        };
        match cells.guard(Field::ExpiresAtUnix, from_seconds) {
            Some(instant) if instant.timestamp() > 0 => Some(instant),
            Some(_) => None,
            None => self.time(cells, Field::ExpiresAt, links::parse_expiry),
        }
    }
}

fn count(cell: &str) -> Result<i64, Text> {
    values::count(cell).ok_or_else(text::not_a_count)
}

fn switch(cell: &str) -> Result<bool, Text> {
    values::switch(cell).ok_or_else(text::not_a_switch)
}

fn why(error: Error) -> Text {
    *error.detail
}

fn redirect_status(cell: &str) -> Result<Option<i16>, Text> {
    fields::redirect_status(u16::try_from(count(cell)?).unwrap_or_default()).map_err(why)
}

fn notes(cells: &mut Cells) -> Option<String> {
    let (column, _, typed) = cells.filled().find(|(_, field, _)| *field == Field::Notes)?;
    fields::notes(&cut(cells, column, typed, limits::NOTES_CHARS)).ok().flatten()
}

/// As much of a cell as can be stored.
fn cut(cells: &mut Cells, column: usize, typed: &str, most: usize) -> String {
    let kept: String = typed.chars().filter(|c| *c != '\0').take(most).collect();
    if kept != typed {
        cells.note(Note::Cut(column));
    }
    kept
}

fn with_own_parameters(cells: &Cells, url: &str) -> String {
    let mut url = url.to_owned();
    for (_, field, cell) in cells.filled() {
        if let Field::Parameter(name) = field
            && !url.is_empty()
        {
            url = utm::with_value(&url, name, cell);
        }
    }
    url
}

fn title(cells: &mut Cells) -> Option<String> {
    let (column, _, typed) = cells.filled().find(|(_, field, _)| *field == Field::Title)?;
    // YOURLS has kept titles as it found them in the pages' source.
    let typed = if cells.table.format == Format::Yourls { values::without_html_escapes(typed) } else { typed.into() };
    fields::title(&cut(cells, column, &typed, limits::TITLE_CHARS)).ok().flatten()
}

fn tags(cells: &mut Cells) -> Vec<String> {
    let Some((column, cell)) = cells.value(Field::Tags) else { return Vec::new() };
    let mut tags = Vec::new();
    let typed = match cells.table.format {
        Format::Duan | Format::Shlink => cell_lists::list(cell, &['|']),
        _ => values::tags(cell),
    };
    for typed in typed.iter().filter(|typed| !typed.trim().is_empty()) {
        let tag = fields::tag(typed).or_else(|_| {
            cells.note(Note::Cut(column));
            let cut: String = typed.trim().replace(char::is_control, " ").chars().take(limits::TAG_CHARS).collect();
            fields::tag(&cut)
        });
        match tag {
            Ok(tag) if tags.contains(&tag) => {}
            Ok(tag) if tags.len() < limits::TAGS => tags.push(tag),
            _ => cells.note(Note::Cut(column)),
        }
    }
    // Shlink keeps a link's tags as a set, and its files list them in whichever order its database gave.
    if cells.table.format == Format::Shlink {
        tags.sort();
    }
    tags
}

/// Rules or split targets, without those that cannot be kept. One with a forbidden address refuses the row.
fn routes<T: DeserializeOwned>(
    cells: &mut Cells,
    field: Field,
    check: impl Fn(&[T]) -> Result<Option<Value>>,
) -> Option<Value> {
    let (column, cell) = cells.value(field)?;
    let Ok(mut routes) = serde_json::from_str::<Vec<T>>(cell) else {
        cells.note(Note::LeftOut(column));
        return None;
    };
    let given = routes.len();
    let is_about_url = |error: &Error| matches!(error.code, ErrorCode::InvalidUrl | ErrorCode::BlockedDestination);
    routes.truncate(limits::ROUTES);
    routes.retain(|route| check(std::slice::from_ref(route)).err().is_none_or(|error| is_about_url(&error)));
    if routes.len() < given {
        cells.note(Note::Cut(column));
    }
    check(&routes).map_err(|error| cells.refuse(error)).ok().flatten()
}

/// Whether the link must not redirect until its owner has looked at it.
fn arrives_disabled(cells: &mut Cells, link: &link::Model) -> bool {
    let password = cells.value(Field::HadPassword);
    let had_password = password.is_some_and(|(_, cell)| values::switch(cell) != Some(false) && !means_no_limit(cell));
    let disabled = cells.guard(Field::Disabled, switch);
    let stopped_by_state = is_stopped_by_state(cells, link, disabled);
    let was_off = disabled == Some(true) || stopped_by_state;
    if had_password {
        cells.note(Note::LostPassword);
    } else if was_off {
        cells.note(Note::Disabled);
    }
    had_password || was_off || cells.lost_guard.is_some()
}

/// `disabled` is what the row's `Disabled` cell says, if it has one.
fn is_stopped_by_state(cells: &mut Cells, link: &link::Model, disabled: Option<bool>) -> bool {
    let Some((column, state)) = cells.value(Field::State) else { return false };
    match state.to_ascii_lowercase().as_str() {
        state if STOPPED.contains(&state) => true,
        state if SWITCHED_OFF.contains(&state) => disabled.is_none(),
        state if RUNNING.contains(&state) => false,
        "expired" => !cells.table.has(Field::Disabled) && link.expires_at.is_none() && link.max_clicks.is_none(),
        _ => {
            cells.note(Note::LeftOut(column));
            false
        }
    }
}
