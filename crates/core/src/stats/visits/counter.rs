//! Counts visits as they are read, newest first. No visitor outlasts a day of UTC, so it holds one day's at a time.

use duan_edge::visitor::DAY_SECONDS;
use duan_model::LinkId;

use super::{Detail, VisitCounts};
use crate::stats::range::Span;
use crate::stats::storage::quarter;

/// With these it holds about 100 MB at the most.
const MOST_OF_A_DAY: usize = 1_000_000;
const MOST_VALUES: usize = 400_000;

/// Some visits of people, by column. All but the first two are empty for `Detail::Series`.
#[derive(Default)]
pub(super) struct Piece {
    pub seconds: Vec<i64>,
    pub visitors: Vec<i64>,
    pub links: Vec<i64>,
    pub marks: Vec<i16>,
    /// For each of `Trait::ALL`, a line for each visit.
    pub traits: [String; 5],
}

/// A visitor, and the numbers of a visit's point, link, target and traits.
type Seen = (i64, [u32; 8]);

pub(super) struct Counter {
    counts: VisitCounts,
    span: Span,
    detail: Detail,
    day: i64,
    of_day: Vec<Seen>,
}

impl Counter {
    pub fn new(span: Span, detail: Detail) -> Self {
        Self { counts: VisitCounts::default(), span, detail, day: 0, of_day: Vec::new() }
    }

    pub fn add(&mut self, piece: &Piece) {
        let mut lines = piece.traits.each_ref().map(|lines| lines.split('\n'));
        for (row, (&second, &visitor)) in piece.seconds.iter().zip(&piece.visitors).enumerate() {
            let day = second / i64::from(DAY_SECONDS);
            if day != self.day {
                self.end_day();
                self.day = day;
            }
            let (counts, quarter) = (&mut self.counts, quarter(second));
            let mut numbers = [0; 8];
            numbers[0] = counts.points.add_click(&self.span.place(quarter));
            if let Detail::All(numbering) = &self.detail {
                let mark = Some(piece.marks[row]).filter(|&mark| mark >= 0);
                numbers[1] = counts.links.add_click(&LinkId(piece.links[row]));
                numbers[2] = counts.targets.add_click(&mark.and_then(|mark| numbering.present_place(mark, quarter)));
                for (which, spread) in counts.traits.iter_mut().enumerate() {
                    numbers[3 + which] = spread.add_click(lines[which].next().unwrap_or_default());
                }
            }
            self.of_day.push((visitor, numbers));
        }
    }

    /// Whether it must be given no more.
    pub fn is_full(&mut self) -> bool {
        if self.of_day.len() > MOST_OF_A_DAY {
            self.of_day.sort_unstable();
            self.of_day.dedup();
            if self.of_day.len() > MOST_OF_A_DAY * 3 / 4 {
                return true;
            }
        }
        self.counts.links.size() + self.counts.traits.iter().map(|spread| spread.size()).sum::<usize>() > MOST_VALUES
    }

    pub fn finish(mut self) -> VisitCounts {
        self.end_day();
        self.counts
    }

    fn end_day(&mut self) {
        self.of_day.sort_unstable_by_key(|&(visitor, _)| visitor);
        let (counts, mut numbers) = (&mut self.counts, Vec::new());
        for visits in self.of_day.chunk_by(|a, b| a.0 == b.0) {
            let mut add = |which: usize, to: &mut dyn FnMut(&mut Vec<u32>)| {
                numbers.clear();
                numbers.extend(visits.iter().map(|(_, of_visit)| of_visit[which]));
                to(&mut numbers);
            };
            counts.visitors += 1;
            add(0, &mut |numbers| counts.points.add_visitor(numbers));
            if let Detail::All(_) = self.detail {
                add(1, &mut |numbers| counts.links.add_visitor(numbers));
                add(2, &mut |numbers| counts.targets.add_visitor(numbers));
                for (which, spread) in counts.traits.iter_mut().enumerate() {
                    add(3 + which, &mut |numbers| spread.add_visitor(numbers));
                }
            }
        }
        self.of_day.clear();
    }
}
