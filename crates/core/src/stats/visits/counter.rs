//! Counts visits as they are read. No visitor outlasts a day of UTC, so it holds a day's only until that has ended.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::time::Duration;

use duan_edge::visitor::DAY_SECONDS;
use duan_model::LinkId;
use foldhash::HashMap;

use super::{Detail, VisitCounts};
use crate::db::clickhouse::Coded;
use crate::stats::range::Span;
use crate::stats::storage::quarter;

/// After this long the older visits are left out, and the answer says so.
pub const PATIENCE: Duration = Duration::from_secs(10);
/// With these it holds about 150 MB at the most.
const MOST_HELD: usize = 1_000_000;
const MOST_VALUES: usize = 600_000;

/// Some visits of people, by column. All but the first two are empty for `Detail::Series`.
#[derive(Default)]
pub struct Piece {
    pub seconds: Vec<i64>,
    pub visitors: Vec<i64>,
    pub links: Vec<i64>,
    pub marks: Vec<i16>,
    /// For each of `Trait::ALL`.
    pub traits: [Coded; 5],
}

/// A column with each different value's `name`.
pub fn coded<T: Copy + Hash + Eq>(values: impl IntoIterator<Item = T>, name: impl Fn(T) -> String) -> Coded {
    let (mut names, mut known) = (Vec::new(), HashMap::default());
    let code = |value| {
        *known.entry(value).or_insert_with(|| {
            names.push(name(value));
            names.len() as u32 - 1
        })
    };
    Coded { codes: values.into_iter().map(code).collect(), names }
}

/// A visitor, and the numbers of a visit's point, link, target and traits.
type Seen = (i64, [u32; 8]);

pub struct Counter {
    counts: VisitCounts,
    span: Span,
    detail: Detail,
    /// By the Unix time at which the day begins.
    days: BTreeMap<i64, Vec<Seen>>,
    is_overrun: bool,
}

impl Counter {
    pub(in crate::stats) fn new(span: Span, detail: Detail) -> Self {
        Self { counts: VisitCounts::default(), span, detail, days: BTreeMap::new(), is_overrun: false }
    }

    pub fn add(&mut self, piece: &Piece) {
        let counts = &mut self.counts;
        let traits: [Vec<u32>; 5] = std::array::from_fn(|which| {
            piece.traits[which].names.iter().map(|name| counts.traits[which].number(name)).collect()
        });
        for (row, (&second, &visitor)) in piece.seconds.iter().zip(&piece.visitors).enumerate() {
            let (quarter, mut numbers) = (quarter(second), [0; 8]);
            numbers[0] = counts.points.add_click(&self.span.place(quarter));
            if let Detail::All(numbering) = &self.detail {
                let mark = Some(piece.marks[row]).filter(|&mark| mark >= 0);
                numbers[1] = counts.links.add_click(&LinkId(piece.links[row]));
                numbers[2] = counts.targets.add_click(&mark.and_then(|mark| numbering.present_place(mark, quarter)));
                for (which, spread) in counts.traits.iter_mut().enumerate() {
                    numbers[3 + which] = spread.add_click_of(traits[which][piece.traits[which].codes[row] as usize]);
                }
            }
            self.days.entry(second - second % i64::from(DAY_SECONDS)).or_default().push((visitor, numbers));
        }
        if !self.is_overrun && self.held() > MOST_HELD {
            for visits in self.days.values_mut() {
                visits.sort_unstable();
                visits.dedup();
            }
            self.is_overrun = self.held() > MOST_HELD * 3 / 4;
        }
    }

    fn held(&self) -> usize {
        self.days.values().map(Vec::len).sum()
    }

    /// Whether it must be given no more.
    pub fn is_full(&self) -> bool {
        let values = self.counts.links.size() + self.counts.traits.iter().map(|spread| spread.size()).sum::<usize>();
        self.is_overrun || values > MOST_VALUES
    }

    pub(in crate::stats) fn finish(mut self) -> VisitCounts {
        self.end_days_from(i64::MIN);
        self.counts
    }

    /// Tells it that the visitors it has from a Unix time on have no more visits.
    pub fn end_days_from(&mut self, time: i64) {
        let (counts, mut numbers) = (&mut self.counts, Vec::new());
        for mut of_day in self.days.split_off(&time).into_values() {
            of_day.sort_unstable_by_key(|&(visitor, _)| visitor);
            for visits in of_day.chunk_by(|a, b| a.0 == b.0) {
                let column = |which: usize| visits.iter().map(move |(_, of_visit)| of_visit[which]);
                counts.visitors += 1;
                counts.points.count_visitor(column(0), &mut numbers);
                if let Detail::All(_) = self.detail {
                    counts.links.add_visitor(column(1), &mut numbers);
                    counts.targets.count_visitor(column(2), &mut numbers);
                    for (which, spread) in counts.traits.iter_mut().enumerate() {
                        spread.add_visitor(column(3 + which), &mut numbers);
                    }
                }
            }
        }
        self.is_overrun &= !self.days.is_empty();
    }
}
