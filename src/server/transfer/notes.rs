//! What an import tells about things that do not come across as they were.

use std::collections::{BTreeMap, BTreeSet};

use super::formats::{Field, Table};
use super::read::excerpt;
use crate::model::Text;
use crate::model::text::transfer as text;
use crate::model::transfer::Format;

/// Domains past this many share a note.
const MAX_DOMAINS: usize = 10;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Note {
    MovedDomain(String),
    MovedOtherDomain,
    LostPassword,
    Disabled,
    LostRules,
    OldClicks,
    TwoUrls,
}

/// The notes of all the rows that were imported.
#[derive(Default)]
pub struct Notes {
    counts: BTreeMap<Note, u64>,
    lost_columns: BTreeSet<usize>,
}

impl Notes {
    pub fn add(&mut self, table: &Table, cells: &[String], notes: &[Note]) {
        for note in notes {
            let is_new_domain = matches!(note, Note::MovedDomain(_)) && !self.counts.contains_key(note);
            let note = if is_new_domain && self.counts.len() >= MAX_DOMAINS { &Note::MovedOtherDomain } else { note };
            *self.counts.entry(note.clone()).or_default() += 1;
        }
        if matches!(cells, [line] if line.contains(",http") || line.contains(";http")) {
            *self.counts.entry(Note::TwoUrls).or_default() += 1;
        }
        let columns = table.fields.iter().zip(cells).enumerate();
        self.lost_columns
            .extend(columns.filter(|(_, (field, cell))| field.is_none() && !cell.is_empty()).map(|at| at.0));
    }

    pub fn in_words(&self, table: &Table) -> Vec<Text> {
        let counted = self.counts.iter().map(|(note, count)| match note {
            Note::MovedDomain(host) => text::moved_domain(host, count),
            Note::MovedOtherDomain => text::moved_other_domains(count),
            Note::LostPassword => text::lost_password(count),
            Note::Disabled => text::arrives_disabled(count),
            Note::LostRules => text::lost_rules(count),
            Note::OldClicks => text::clicks_have_no_day(),
            Note::TwoUrls => text::two_urls(count),
        });
        let mut words: Vec<_> = counted.collect();
        if table.format == Format::Shlink && !table.fields.contains(&Some(Field::MaxClicks)) {
            words.push(text::lost_shlink_limits());
        }
        let name = |&at: &usize| Some(excerpt(&table.columns[at])).filter(|name| !name.is_empty());
        let names: Vec<_> = self.lost_columns.iter().map(|at| name(at).unwrap_or(format!("#{}", at + 1))).collect();
        if !names.is_empty() {
            words.push(text::lost_columns(names.join(", ")));
            if table.format == Format::List && !table.fields.contains(&Some(Field::Code)) {
                words.push(text::no_alias_column());
            }
        }
        words
    }
}
