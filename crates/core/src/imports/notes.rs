//! What an import tells about things that do not come across as they were.

use std::collections::{BTreeMap, BTreeSet};

use duan_model::Text;
use duan_model::import::Format;
use duan_model::text::imports as text;
use duan_model::text::links::no_cards_here;

use super::formats::{Field, Table};
use super::parse::ParsedRow;
use super::urls::is_address;

/// Domains past this many share a note.
const MAX_DOMAINS: usize = 10;
/// A note names this many of its rows.
const NAMED_ROWS: usize = 5;

/// The numbers are those of columns.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Note {
    LostGuard(usize),
    LostPassword,
    Disabled,
    MovedDomain(String),
    MovedOtherDomain,
    Cut(usize),
    LeftOut(usize),
    AmbiguousDate(usize),
    LostRules,
    LostCard,
    TakenExternalId,
    OtherStatus,
    PathInFragment,
    OldClicks,
    TwoUrls,
    MayBeColumns,
    MayBeRows,
}

/// The rows to which a note applies.
#[derive(Default)]
struct Rows {
    count: u64,
    first: Vec<u64>,
}

impl Rows {
    fn in_words(&self) -> Text {
        let numbers = self.first.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        match self.count - self.first.len() as u64 {
            0 if self.count == 1 => text::one_row(numbers),
            0 => text::rows(numbers),
            more => text::rows_and_more(numbers, more),
        }
    }
}

/// The notes of all the rows that were imported.
#[derive(Default)]
pub struct Notes {
    rows: BTreeMap<Note, Rows>,
    lost_columns: BTreeSet<usize>,
}

impl Notes {
    pub fn add(&mut self, table: &Table, cells: &[String], parsed: &ParsedRow) {
        let on_the_line = match cells {
            [line] if line.contains(",http") || line.contains(";http") => Some(&Note::TwoUrls),
            [line] if line.contains([',', ';', '，', '；', '|', ' ']) => Some(&Note::MayBeColumns),
            _ => None,
        };
        let spans_urls =
            |cell: &String| cell.lines().skip(1).flat_map(|line| line.split([',', ';', '\t', ' '])).any(is_address);
        let in_a_cell = cells.iter().any(spans_urls).then_some(&Note::MayBeRows);
        let is_domain = |note: &Note| matches!(note, Note::MovedDomain(_));
        for note in parsed.notes.iter().chain(on_the_line).chain(in_a_cell) {
            let is_one_too_many = is_domain(note)
                && !self.rows.contains_key(note)
                && self.rows.keys().filter(|note| is_domain(note)).count() >= MAX_DOMAINS;
            let note = if is_one_too_many { Note::MovedOtherDomain } else { note.clone() };
            let rows = self.rows.entry(note).or_default();
            rows.count += 1;
            if rows.first.len() < NAMED_ROWS {
                rows.first.push(parsed.row);
            }
        }
        for (column, (field, cell)) in table.fields.iter().zip(cells).enumerate() {
            if field.is_none() && !cell.is_empty() {
                self.lost_columns.insert(column);
            }
        }
    }

    pub fn in_words(&self, table: &Table) -> Vec<Text> {
        let name = |&column: &usize| table.name_of(column);
        let counted = self.rows.iter().map(|(note, rows)| match note {
            Note::LostGuard(column) => text::lost_guard(name(column), rows.in_words(), rows.count),
            Note::LostPassword => text::lost_password(rows.count),
            Note::Disabled => text::arrives_disabled(rows.count),
            Note::MovedDomain(host) => text::moved_domain(host, rows.count),
            Note::MovedOtherDomain => text::moved_other_domains(rows.count),
            Note::Cut(column) => text::cut(name(column), rows.in_words()),
            Note::LeftOut(column) => text::left_out(name(column), rows.in_words()),
            Note::AmbiguousDate(column) => text::ambiguous_date_left_out(name(column), rows.in_words()),
            Note::MayBeRows => text::may_be_rows(rows.in_words()),
            Note::LostRules => text::lost_rules(rows.count),
            Note::LostCard => text::lost_card(rows.in_words(), no_cards_here()),
            Note::TakenExternalId => text::taken_external_id(rows.in_words()),
            Note::OtherStatus => text::other_status(rows.in_words()),
            Note::PathInFragment => text::path_in_fragment(rows.in_words()),
            Note::OldClicks => text::clicks_have_no_day(),
            Note::TwoUrls => text::two_urls(rows.count),
            Note::MayBeColumns => text::may_be_columns(rows.in_words()),
        });
        let mut words: Vec<_> = what_the_file_lacks(table).into_iter().chain(counted).collect();
        let names: Vec<_> = self.lost_columns.iter().map(name).collect();
        if !names.is_empty() {
            words.push(text::lost_columns(names.join(", ")));
            if !table.has_codes() {
                words.push(text::no_alias_column());
            }
        }
        words
    }
}

/// What the product has and its export leaves out, so that no row can tell of it.
fn what_the_file_lacks(table: &Table) -> Vec<Text> {
    let product = table.format.product().unwrap_or_default();
    let guards_links = matches!(table.format, Format::Dub | Format::Rebrandly | Format::ShortIo);
    let mut notes = Vec::new();
    if guards_links && !table.has(Field::HadPassword) {
        notes.push(text::lacks_passwords(product));
    }
    if guards_links && !table.has(Field::ExpiresAt) {
        notes.push(text::lacks_expiry(product));
    }
    if table.format == Format::Dub {
        notes.push(text::lacks_archived_links());
    }
    if table.format == Format::Shlink && !table.has(Field::MaxClicks) {
        notes.push(text::lost_shlink_limits());
    }
    notes
}
