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
use crate::stats::storage::{DAY, quarter};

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

const NONE: u32 = u32::MAX;

/// It goes through millions of visits, so it looks a value up once for many, and does no more for a visitor who came
/// once.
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
        let day_of = |second: &i64| second / i64::from(DAY_SECONDS);
        let Some((first, last)) = piece.seconds.iter().min().map(day_of).zip(piece.seconds.iter().max().map(day_of))
        else {
            return;
        };
        let starts = || (first..=last).map(|day| day * i64::from(DAY_SECONDS));
        let mut days: Vec<_> = starts().map(|start| self.days.remove(&start).unwrap_or_default()).collect();
        self.add_to_days(piece, first as i32 * DAY, &mut days);
        self.days.extend(starts().zip(days).filter(|(_, visits)| !visits.is_empty()));
        if !self.is_overrun && self.held() > MOST_HELD {
            self.drop_repeats();
            self.is_overrun = self.held() > MOST_HELD * 3 / 4;
        }
    }

    /// The first of `days` begins with `first_quarter`.
    fn add_to_days(&mut self, piece: &Piece, first_quarter: i32, days: &mut [Vec<Seen>]) {
        let counts = &mut self.counts;
        let traits: [Vec<u32>; 5] = std::array::from_fn(|which| {
            piece.traits[which].names.iter().map(|name| counts.traits[which].number(name)).collect()
        });
        let mut points = vec![NONE; days.len() * DAY as usize];
        let (mut last_link, no_target) = (None, counts.targets.number(&None));
        counts.visitors += piece.seconds.len() as i64;
        for (row, (&second, &visitor)) in piece.seconds.iter().zip(&piece.visitors).enumerate() {
            let (quarter, mut numbers) = (quarter(second), [0; 8]);
            let place = (quarter - first_quarter) as usize;
            if points[place] == NONE {
                points[place] = counts.points.number(&self.span.place(quarter));
            }
            numbers[0] = counts.points.add_click(points[place]);
            if let Detail::All(numbering) = &self.detail {
                let (link, mark) = (piece.links[row], piece.marks[row]);
                let known = last_link.filter(|&(last, _)| last == link);
                let (_, number) =
                    *last_link.insert(known.unwrap_or_else(|| (link, counts.links.number(&LinkId(link)))));
                numbers[1] = counts.links.add_click(number);
                let target =
                    if mark < 0 { no_target } else { counts.targets.number(&numbering.present_place(mark, quarter)) };
                numbers[2] = counts.targets.add_click(target);
                for which in 0..traits.len() {
                    let number = traits[which][piece.traits[which].codes[row] as usize];
                    numbers[3 + which] = counts.traits[which].add_click(number);
                }
            }
            days[place / DAY as usize].push((visitor, numbers));
        }
    }

    /// Makes room, when a few visitors have done the same again and again.
    fn drop_repeats(&mut self) {
        let is_detailed = matches!(self.detail, Detail::All(_));
        for visits in self.days.values_mut() {
            visits.sort_unstable();
            for alike in visits.chunk_by(|a, b| a == b).filter(|alike| alike.len() > 1) {
                join(&mut self.counts, is_detailed, alike, &mut Vec::new());
            }
            visits.dedup();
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
        let (is_detailed, mut numbers) = (matches!(self.detail, Detail::All(_)), Vec::new());
        for of_day in self.days.split_off(&time).into_values() {
            each_returning(&of_day, |visits| join(&mut self.counts, is_detailed, visits, &mut numbers));
        }
    }
}

/// Counts as one visitor the `visits` that were each counted as one.
fn join(counts: &mut VisitCounts, is_detailed: bool, visits: &[Seen], numbers: &mut Vec<u32>) {
    let mut column = |which: usize, join: &mut dyn FnMut(&mut Vec<u32>)| {
        numbers.clear();
        numbers.extend(visits.iter().map(|(_, of_visit)| of_visit[which]));
        join(numbers);
    };
    counts.visitors -= visits.len() as i64 - 1;
    column(0, &mut |numbers| counts.points.join_ungrouped(numbers));
    if is_detailed {
        column(1, &mut |numbers| counts.links.join(numbers));
        column(2, &mut |numbers| counts.targets.join_ungrouped(numbers));
        for (which, spread) in counts.traits.iter_mut().enumerate() {
            column(3 + which, &mut |numbers| spread.join(numbers));
        }
    }
}

/// Gives `each` the visits of each visitor who has several.
fn each_returning(visits: &[Seen], mut each: impl FnMut(&[Seen])) {
    // Each slot has someone's latest visit, and each visit the one before it.
    let mask = (2 * visits.len()).next_power_of_two() - 1;
    let (mut latest, mut before) = (vec![NONE; mask + 1], Vec::with_capacity(visits.len()));
    for (row, &(visitor, _)) in visits.iter().enumerate() {
        let mut slot = ((visitor as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize & mask;
        while latest[slot] != NONE && visits[latest[slot] as usize].0 != visitor {
            slot = (slot + 1) & mask;
        }
        before.push(latest[slot]);
        latest[slot] = row as u32;
    }
    let mut theirs = Vec::new();
    for mut row in latest {
        if row != NONE && before[row as usize] != NONE {
            theirs.clear();
            while row != NONE {
                theirs.push(visits[row as usize]);
                row = before[row as usize];
            }
            each(&theirs);
        }
    }
}

#[cfg(test)]
mod tests {
    use duan_model::stats::StatsQuery;

    use super::*;

    #[test]
    fn one_visitor_who_comes_without_end_is_one_and_fills_nothing() {
        let span = Span::new(&StatsQuery::default(), chrono_tz::UTC).unwrap();
        let (second, rows) = (span.times().start.timestamp(), MOST_HELD * 3 / 5);
        let mut counter = Counter::new(span, Detail::Series);
        for other in [1, 2, 3] {
            let visitors = (0..rows).map(|row| if row == 0 { other } else { 7 }).collect();
            counter.add(&Piece { seconds: vec![second; rows], visitors, ..Piece::default() });
            assert!(!counter.is_full());
        }
        let counts = counter.finish();
        assert_eq!((counts.visitors, counts.points.get(&0)), (4, (3 * rows as i64, 4)));
    }

    #[test]
    fn too_many_visitors_in_one_day_fill_it_and_as_many_over_two_days_do_not() {
        for (ends_first_day, is_full) in [(false, true), (true, false)] {
            let span = Span::new(&StatsQuery::default(), chrono_tz::UTC).unwrap();
            let (start, rows) = (span.times().start.timestamp(), MOST_HELD as i64 * 3 / 5);
            let mut counter = Counter::new(span, Detail::Series);
            let piece = |second, first| Piece {
                seconds: vec![second; rows as usize],
                visitors: (first..first + rows).collect(),
                ..Piece::default()
            };
            let later = start + i64::from(DAY_SECONDS);
            counter.add(&piece(later, 0));
            if ends_first_day {
                counter.end_days_from(later);
            }
            counter.add(&piece(if ends_first_day { start } else { later }, rows));
            assert_eq!((counter.is_full(), counter.finish().visitors), (is_full, 2 * rows));
        }
    }
}
