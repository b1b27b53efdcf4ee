//! Makes a link of one row, by the rules in `links`. Whether its codes are free is decided later.

use chrono::{DateTime, Datelike, SubsecRound, Utc};
use chrono_tz::Tz;
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;

use super::dates::{self, BadDate};
use super::formats::{Field, Table};
use super::notes::Note;
use super::read::{Row, excerpt, invalid_file};
use super::values;
use crate::model::text::transfer as text;
use crate::model::transfer::{DateOrder, Format};
use crate::model::{Error, ErrorCode, Result, Text};
use crate::server::App;
use crate::server::db::entities::link;
use crate::server::feed::CodeKey;
use crate::server::links::{self, Alias, Destination, fields};

const MAX_CODES: usize = 1000;
/// The values of a `Status` column under which a link did not redirect.
const OFF: [&str; 6] = ["deleted", "disabled", "deactivated", "inactive", "blocked", "expired"];

pub struct Draft {
    pub link: link::Model,
    /// The code to show comes first. With none, one is generated.
    pub claims: Vec<Claim>,
    pub typed_url: String,
    pub notes: Vec<Note>,
}

#[derive(Clone, PartialEq)]
pub struct Claim {
    pub key: CodeKey,
    pub code: String,
}

impl Claim {
    pub fn new(domain_id: i32, code: String) -> Self {
        Self { key: (domain_id, links::fold(&code).into_owned()), code }
    }
}

/// The host and the code in `https://host/code`, `host/code`, `/code/` or `code`.
pub fn split_short_link(link: &str) -> (&str, String) {
    let link = link.split_once("://").map_or(link, |(_scheme, rest)| rest).trim_end_matches('/');
    let (host, path) = link.split_once('/').unwrap_or(("", link));
    (host, percent_decode_str(path).decode_utf8().map_or_else(|_| path.into(), Into::into))
}

/// What is the same for every row of a file.
pub struct Drafter {
    pub app: App,
    pub owner: i64,
    pub table: Table,
    pub zone: Tz,
    pub dates: Option<DateOrder>,
}

impl Drafter {
    pub fn draft(&self, row: &Row) -> Result<Draft> {
        match &row.fault {
            Some(fault) => Err(fault.clone()),
            None => Cells { file: self, cells: &row.cells, notes: Vec::new() }.draft(),
        }
    }
}

struct Cells<'a> {
    file: &'a Drafter,
    cells: &'a [String],
    notes: Vec<Note>,
}

impl<'a> Cells<'a> {
    fn draft(mut self) -> Result<Draft> {
        let (format, typed_url) = (self.file.table.format, self.text(Field::Url));
        let destination = |typed: &str| Destination::parse(&self.file.app, typed).map(String::from);
        let separators: &[char] =
            if matches!(format, Format::Duan | Format::Shlink) { &['|'] } else { &['|', ',', ';'] };
        let mut link = link::Model {
            user_id: self.file.owner,
            url: destination(typed_url)?,
            title: fields::title(self.text(Field::Title))?,
            tags: fields::tags(&values::list(self.text(Field::Tags), separators))?,
            imported_clicks: self.count(Field::Clicks)?.unwrap_or(0),
            created_at: self.created_at()?.unwrap_or_else(Utc::now).trunc_subsecs(6),
            starts_at: self.time(Field::StartsAt, links::parse_start)?,
            expires_at: self.expires_at().map_err(|error| Error { code: ErrorCode::InvalidExpiry, ..error })?,
            max_clicks: self.count(Field::MaxClicks)?.map(fields::max_clicks).transpose()?,
            forward_query: self.switch(Field::ForwardQuery)?.unwrap_or(format == Format::Shlink),
            fallback_url: self.read(Field::FallbackUrl, |typed| Ok(destination(typed)))?.transpose()?,
            rules: fields::rules(&self.json(Field::Rules)?, destination)?,
            split: fields::split(&self.json(Field::Split)?, destination)?,
            ..link::Model::default()
        };
        if let Some(most) = link.max_clicks {
            link.clicks_used = self.count(Field::ClicksUsed)?.unwrap_or(link.imported_clicks.min(most));
        }

        // Were the link to arrive without its password and active, anyone could follow it.
        let password = self.text(Field::HadPassword);
        let had_password = !password.is_empty() && values::switch(password) != Some(false);
        let state = self.text(Field::State);
        let was_off =
            self.switch(Field::Disabled)? == Some(true) || OFF.iter().any(|off| off.eq_ignore_ascii_case(state));
        link.disabled = had_password || was_off;
        let notes = [
            (had_password, Note::LostPassword),
            (was_off && !had_password, Note::Disabled),
            (self.switch(Field::HadRules)? == Some(true), Note::LostRules),
            (link.imported_clicks > 0, Note::OldClicks),
        ];
        self.notes.extend(notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)));

        let claims = self.claims()?;
        if let Some(shown) = claims.first() {
            (link.domain_id, link.code) = (shown.key.0, shown.code.clone());
            links::derive_columns(&mut link);
        }
        Ok(Draft { link, claims, typed_url: typed_url.to_owned(), notes: self.notes })
    }

    fn claims(&mut self) -> Result<Vec<Claim>> {
        // A link on the old server's default domain names no domain, but its short URL tells which that was.
        let (host, home) = match self.text(Field::Domain) {
            "" | "DEFAULT" => {
                let home = split_short_link(self.text(Field::Address)).0;
                (home, home)
            }
            host => (host, ""),
        };
        let others = values::list(self.text(Field::OldCodes), &['|']);
        if others.len() >= MAX_CODES {
            return Err(invalid_file(text::too_many_codes(MAX_CODES)));
        }
        let mut named = vec![(host, self.text(Field::Code).to_owned())];
        named.extend([Field::CustomLink, Field::ShortLink].map(|field| split_short_link(self.text(field))));
        named.retain(|(_, code)| !code.is_empty());
        if named.is_empty() && self.file.table.format != Format::List {
            return Err(ErrorCode::InvalidAlias.because(text::no_code()));
        }
        named.extend(others.iter().map(|other| split_short_link(other)));

        let mut claims = Vec::new();
        for (host, code) in named {
            let claim =
                Claim::new(self.domain(if host.is_empty() { home } else { host }), Alias::imported(&code)?.into());
            if !claims.contains(&claim) {
                claims.push(claim);
            }
        }
        Ok(claims)
    }

    fn domain(&mut self, host: &str) -> i32 {
        self.file.app.domains.named(host).unwrap_or_else(|_| {
            let note = Note::MovedDomain(excerpt(&host.to_lowercase()));
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
            0
        })
    }

    /// The first column for `field` that has something in it, and that cell.
    fn cell(&self, field: Field) -> Option<(&'a str, &'a str)> {
        let (table, cells) = (&self.file.table, self.cells);
        let at =
            table.fields.iter().zip(cells).position(|(meaning, cell)| *meaning == Some(field) && !cell.is_empty())?;
        Some((&table.columns[at], &cells[at]))
    }

    fn text(&self, field: Field) -> &'a str {
        self.cell(field).map_or("", |(_, cell)| cell)
    }

    /// Reads a cell that need not be there. A database's dump writes `NULL` for one that is not.
    fn read<T>(&self, field: Field, parse: impl FnOnce(&str) -> Result<T, Text>) -> Result<Option<T>> {
        let Some((column, cell)) = self.cell(field).filter(|(_, cell)| !matches!(*cell, "NULL" | "null" | "\\N"))
        else {
            return Ok(None);
        };
        parse(cell).map(Some).map_err(|problem| invalid_file(text::in_column(excerpt(column), excerpt(cell), problem)))
    }

    fn count(&self, field: Field) -> Result<Option<i64>> {
        self.read(field, |cell| values::count(cell).ok_or_else(text::not_a_count))
    }

    fn switch(&self, field: Field) -> Result<Option<bool>> {
        self.read(field, |cell| values::switch(cell).ok_or_else(text::not_a_switch))
    }

    fn json<T: DeserializeOwned>(&self, field: Field) -> Result<Vec<T>> {
        let unreadable = |cause: serde_json::Error| text::unreadable_list(excerpt(&cause.to_string()));
        Ok(self.read(field, |cell| serde_json::from_str(cell).map_err(unreadable))?.unwrap_or_default())
    }

    fn time(&self, field: Field, parse: fn(&str, Tz) -> Result<DateTime<Utc>>) -> Result<Option<DateTime<Utc>>> {
        let read = self.read(field, |cell| {
            if cell == "0" || cell.starts_with("0000-00-00") || cell.eq_ignore_ascii_case("never") {
                return Ok(None);
            }
            match dates::to_iso(cell, self.file.dates) {
                Ok(iso) => parse(&iso, self.file.zone).map(Some).map_err(|_| text::not_a_date()),
                Err(BadDate::Ambiguous) => Err(text::ambiguous_date()),
                Err(BadDate::Unreadable) => Err(text::not_a_date()),
            }
        });
        read.map(Option::flatten)
    }

    /// Unlike other times, this one keeps its fraction of a second, which holds the links in order.
    fn created_at(&self) -> Result<Option<DateTime<Utc>>> {
        match DateTime::parse_from_rfc3339(self.text(Field::CreatedAt)).map(|exact| exact.to_utc()) {
            Ok(exact) if (1970..=9999).contains(&exact.year()) => Ok(Some(exact)),
            _ => self.time(Field::CreatedAt, links::parse_start),
        }
    }

    fn expires_at(&self) -> Result<Option<DateTime<Utc>>> {
        let from_seconds = |cell: &str| {
            let instant = values::count(cell).and_then(|seconds| DateTime::from_timestamp(seconds, 0));
            instant.filter(|instant| instant.year() <= 9999).ok_or_else(text::not_a_date)
        };
        match self.read(Field::ExpiresAtUnix, from_seconds)? {
            Some(instant) => Ok(Some(instant).filter(|instant| instant.timestamp() > 0)),
            None => self.time(Field::ExpiresAt, links::parse_expiry),
        }
    }
}
