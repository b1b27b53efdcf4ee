//! Settles by a file's first rows what its header leaves open: which column has the destinations, and which the codes.

use duan_model::Text;
use duan_model::code::{Alias, fold};
use duan_model::import::Format;
use duan_model::text::imports as text;
use foldhash::{HashMap, HashSet};

use super::codes::code_in_short_link;
use super::formats::{ADDRESS_NAMES, DESTINATION_NAMES, Field, Table, VAGUE_CODE_NAMES, plain_name};
use super::{urls, values};

/// An account's page on these sites has the shape of a short URL.
#[rustfmt::skip]
const PROFILE_HOSTS: &[&str] = &[
    "twitter.com", "x.com", "facebook.com", "fb.com", "instagram.com", "threads.net", "github.com", "gitlab.com",
    "youtube.com", "youtu.be", "vimeo.com", "twitch.tv", "pinterest.com", "medium.com", "linktr.ee", "t.me", "wa.me",
    "m.me", "discord.gg", "vk.com", "weibo.com", "space.bilibili.com",
];
/// What a table of redirects may call the old addresses, beside `ADDRESS_NAMES`.
const SOURCE_NAMES: [&str; 5] = ["source", "sourceurl", "from", "oldurl", "path"];

/// Gives a note for each guess.
pub fn settle(table: &mut Table, rows: &[Vec<String>]) -> Vec<Text> {
    let names = table.columns.iter().map(|column| plain_name(column)).collect();
    let mut sample = Sample { table, names, rows };
    let is_list = sample.table.format == Format::List;
    let rivals = if is_list { sample.choose_destination() } else { Vec::new() };
    let mut notes = Vec::new();
    if let Some(column) = sample.unnamed_short_links() {
        sample.table.fields[column] = Some(Field::SeemingLink);
        notes.push(text::codes_from_column(sample.table.name_of(column)));
    }
    if is_list {
        sample.drop_vague_codes();
    }
    let rival = rivals.into_iter().find(|&column| table.fields[column].is_none());
    if let (Some(chosen), Some(rival)) = (table.column(Field::Url), rival) {
        notes.push(text::destination_column(table.name_of(chosen), table.name_of(rival)));
    }
    notes
}

struct Sample<'a> {
    table: &'a mut Table,
    /// The columns' plain names.
    names: Vec<String>,
    rows: &'a [Vec<String>],
}

impl Sample<'_> {
    /// A column's cells that say something, each with its row.
    fn cells(&self, column: usize) -> impl Iterator<Item = (&str, &[String])> {
        let cells = self.rows.iter().filter_map(move |row| Some((row.get(column)?.as_str(), row.as_slice())));
        cells.filter(|(cell, _)| !cell.is_empty() && !values::is_placeholder(cell))
    }

    fn is_filled(&self, column: usize) -> bool {
        self.cells(column).next().is_some()
    }

    fn destination<'r>(&self, row: &'r [String]) -> &'r str {
        self.table.column(Field::Url).and_then(|column| row.get(column)).map_or("", String::as_str)
    }

    /// Whether the URLs of one column mostly end in the codes of another.
    fn repeats(&self, urls: usize, codes: usize) -> bool {
        let (mut same, mut all) = (0, 0);
        for (url, row) in self.cells(urls) {
            let Some(code) = row.get(codes).filter(|code| !code.is_empty()) else { continue };
            let path = code_in_short_link(url);
            if fold(&format!("/{path}")).ends_with(&format!("/{}", fold(code.trim_matches('/')))) {
                same += 1;
            }
            all += 1;
        }
        same * 2 > all
    }

    fn repeats_the_codes(&self, column: usize) -> bool {
        self.table.column(Field::Code).is_some_and(|codes| self.repeats(column, codes))
    }

    /// Takes the column of URLs with the plainest name, and gives the others that could have been meant.
    fn choose_destination(&mut self) -> Vec<usize> {
        let named = |name: &str| self.names.iter().position(|other| other == name);
        let holds_urls = |&column: &usize| {
            let urls = self.cells(column).filter(|(cell, _)| urls::is_url(cell)).count();
            urls > 0 && urls * 2 >= self.cells(column).count()
        };
        let by_name = DESTINATION_NAMES.iter().chain(ADDRESS_NAMES).filter_map(|name| named(name));
        let mut candidates: Vec<_> = by_name.filter(holds_urls).collect();
        // A column that most rows leave empty is a remark on the others.
        candidates.sort_by_key(|&column| self.cells(column).count() * 2 < self.rows.len());
        let own = named("url").filter(|url| candidates.contains(url) && self.leads_onward(*url, candidates[0]));
        if let (Some(chosen), Some(before)) = (own.or(candidates.first().copied()), self.table.column(Field::Url)) {
            self.table.fields[before] = None;
            self.table.fields[chosen] = Some(Field::Url);
        }
        candidates
    }

    /// Whether the column `url` is the destination even beside a `rival`. With `alias`, it means what it does in duan.
    /// An "Original URL" may be what was shortened, or where the page used to be.
    fn leads_onward(&self, url: usize, rival: usize) -> bool {
        if self.table.column(Field::Code).is_some_and(|codes| self.is_filled(codes)) {
            !self.repeats_the_codes(url)
        } else {
            self.names[rival].starts_with("original") && !self.holds_short_links(url)
        }
    }

    /// A column that its name does not give away, and that holds the short URLs.
    fn unnamed_short_links(&self) -> Option<usize> {
        let is_vague = |column: usize| VAGUE_CODE_NAMES.contains(&&*self.names[column]);
        let is_list = self.table.format == Format::List;
        let names_codes =
            |column: usize| self.table.fields[column].is_some_and(Field::names_a_code) && self.is_filled(column);
        let columns = 0..self.names.len();
        let has_codes = columns.clone().any(names_codes);
        let has_sure_codes = columns.clone().any(|column| names_codes(column) && !(is_list && is_vague(column)));
        let mut unnamed: Vec<_> = columns.filter(|&column| self.table.fields[column].is_none()).collect();
        unnamed.sort_by_key(|&column| !self.is_named_for_links(column));
        unnamed.into_iter().find(|&column| {
            let is_named = self.is_named_for_links(column);
            // Codes that the header names give way only to a column that says it has short links.
            let may_bring_codes = !has_codes || !has_sure_codes && self.names[column].contains("short");
            (may_bring_codes || is_named && self.repeats_the_codes(column)) && self.holds_short_links(column)
        })
    }

    fn is_named_for_links(&self, column: usize) -> bool {
        let name = &*self.names[column];
        let is_other_end = ADDRESS_NAMES.contains(&name) || SOURCE_NAMES.contains(&name);
        let destination = self.table.column(Field::Url).map_or("", |column| &self.names[column]);
        name.contains("short") || is_other_end && !ADDRESS_NAMES.contains(&destination)
    }

    /// Most cells must be a host and a code, and most of the codes differ. Where the column's name is no help, most
    /// must also be on one host, which is not their destination's.
    fn holds_short_links(&self, column: usize) -> bool {
        let is_named = self.is_named_for_links(column);
        let mut hosts = HashMap::<String, usize>::default();
        let mut codes = HashSet::default();
        for (cell, row) in self.cells(column) {
            let (host, code) = (urls::host(cell), code_in_short_link(cell));
            // Most pages of any site have a path that could be a code with slashes.
            let is_like_code = !code.contains('.') && (is_named || !code.contains('/'));
            let has_code = cell.contains('/') && is_like_code && Alias::imported(&code).is_ok();
            let destination = self.destination(row);
            let is_elsewhere = if host == urls::host(destination) {
                is_named && code != code_in_short_link(destination)
            } else {
                is_named || urls::is_host(&host)
            };
            if has_code && is_elsewhere && !is_profile_site(&host, &self.names[column]) {
                *hosts.entry(host).or_default() += 1;
                codes.insert(code);
            }
        }
        let short: usize = hosts.values().sum();
        let on_one_host = hosts.values().max().copied().unwrap_or(0);
        short * 2 >= self.cells(column).count() && codes.len() * 2 > short && (is_named || on_one_host * 2 > short)
    }

    /// Beside short URLs that end otherwise, a "Code" or a "Keyword" is a product's number or a search term.
    fn drop_vague_codes(&mut self) {
        let short_links = self.table.column(Field::ShortLink).or(self.table.column(Field::SeemingLink));
        let Some(short_links) = short_links.filter(|&column| self.is_filled(column)) else { return };
        for column in (0..self.names.len()).filter(|&column| column != short_links) {
            if VAGUE_CODE_NAMES.contains(&&*self.names[column]) && !self.repeats(short_links, column) {
                self.table.fields[column].take_if(|field| *field == Field::Code);
            }
        }
    }
}

/// A known one, or a site after which its column is named, as `dribbble.com` is under "Dribbble".
fn is_profile_site(host: &str, column_name: &str) -> bool {
    let site = host.rsplit_once('.').filter(|(_, ending)| ["com", "net", "org"].contains(ending));
    PROFILE_HOSTS.contains(&host) || site.is_some_and(|(site, _)| column_name == site)
}
