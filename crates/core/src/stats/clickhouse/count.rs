//! Reads the chosen visits for counting. ClickHouse would go through them once for each breakdown's visitors, and knows
//! no tags, so it filters them and hands over their columns.

use std::cmp::Reverse;
use std::mem::take;
use std::ops::Range;
use std::time::{Duration, Instant};

use chrono::DateTime;
use duan_edge::visitor::referrer_name;
use duan_model::Result;
use duan_model::postgres::internal;
use tokio::task::spawn_blocking;

use super::Warehouse;
use super::schema::FiguresTable;
use super::select::{NAMES, NUMBERED, QUARTER, fits, seconds};
use crate::db::clickhouse::{Coded, ColumnBlock};
use crate::stats::range::Span;
use crate::stats::storage::{DAY, QUARTER_SECONDS};
use crate::stats::visits::{Chosen, Counter, Detail, PATIENCE, Piece, VisitCounts, coded};

/// The most visits that one query is meant to give. A day that has more is read in parts, each with its own visitors.
const PART: i64 = 900_000;
/// Of a day that has more, the earlier ones are left out.
const MOST_OF_A_DAY: i64 = 15_000_000;

/// Visits that are counted together: whole days of UTC, as far as the span has them.
struct Stint {
    quarters: Range<i32>,
    /// People's visits, those of them that have the chosen traits, and robots' that have.
    people: i64,
    fitting: i64,
    bots: i64,
}

impl Warehouse {
    pub(in crate::stats) async fn count(
        &self,
        keep: Duration,
        chosen: &Chosen,
        span: &Span,
        detail: Detail,
    ) -> Result<VisitCounts> {
        let (began, now) = (Instant::now(), self.db.now());
        let selection = self.selection(Some(chosen.whose())).await?;
        let (oldest, fits) = (selection.oldest_visit(keep, now), fits(&chosen.traits));
        let from = |quarters| {
            let Range { start, end } = seconds(quarters);
            format!(
                "FROM {} WHERE {}",
                self.table(FiguresTable::Visits),
                selection.within(FiguresTable::Visits, start.max(oldest)..end)
            )
        };
        let by_quarter = self.numbers(format!(
            "SELECT {QUARTER} AS quarter, countIf(bot = 0), countIf(bot = 0 AND {fits}), countIf(bot = 1 AND {fits})
             {} GROUP BY quarter",
            from(span.quarters.clone())
        ));
        let (stints, is_cut) = stints(by_quarter.await?);

        let columns = match detail {
            Detail::Series => "at, visitor".to_owned(),
            Detail::All(_) => format!("at, visitor, link_id, target, {NUMBERED}, referrer"),
        };
        let mut counter = Counter::new(span.clone(), detail);
        let (mut kept, mut bots, mut is_cut, mut reached) = (0, 0, is_cut, span.quarters.end);
        'stints: for stint in stints {
            if began.elapsed() > PATIENCE {
                is_cut = true;
                break;
            }
            let parts = (stint.fitting + PART - 1) / PART;
            for part in 0..parts {
                let of_part =
                    if parts > 1 { format!(" AND toUInt64(visitor) % {parts} = {part}") } else { String::new() };
                let query =
                    format!("SELECT {columns} {} AND bot = 0 AND {fits}{of_part}", from(stint.quarters.clone()));
                let add = |counter: &mut Counter, block| {
                    if !counter.is_full() {
                        counter.add(&piece(block));
                    }
                };
                counter = self.server.guard(self.server.each_block(query, counter, add)).await?;
                // What it has of this stint stays counted, and the answer says that it is not whole.
                if counter.is_full() {
                    is_cut = true;
                    break 'stints;
                }
                let ending = move || {
                    counter.end_days_from(i64::MIN);
                    counter
                };
                counter = spawn_blocking(ending).await.map_err(internal)?;
            }
            (kept, bots, reached) = (kept + stint.people, bots + stint.bots, stint.quarters.start);
        }
        let cut_at = DateTime::from_timestamp(i64::from(reached) * QUARTER_SECONDS, 0).filter(|_| is_cut);
        let since = cut_at.unwrap_or_else(|| selection.visits_since(keep, now));
        Ok(VisitCounts { kept, bots, since, ..counter.finish() })
    }
}

/// Newest first, from each quarter's numbers. Also says whether some quarters are left out.
fn stints(mut quarters: Vec<[i64; 4]>) -> (Vec<Stint>, bool) {
    quarters.sort_unstable_by_key(|&[quarter, ..]| Reverse(quarter));
    let day_of = |&[quarter, ..]: &[i64; 4]| quarter / i64::from(DAY);
    // A partition is a week from Monday, and costs nearly as much to read in part as whole.
    let week_of = |quarter: i32| (quarter / DAY + 3) / 7;
    let mut stints: Vec<Stint> = Vec::new();
    for day in quarters.chunk_by(|a, b| day_of(a) == day_of(b)) {
        let end = day[0][0] as i32 + 1;
        let of_day: i64 = day.iter().map(|&[_, _, fitting, _]| fitting).sum();
        let has_room = |last: &Stint| {
            let is_new_week = week_of(end - 1) != week_of(last.quarters.start);
            last.fitting + of_day <= PART && !(is_new_week && last.fitting > PART / 2)
        };
        if !stints.last().is_some_and(has_room) {
            stints.push(Stint { quarters: end..end, people: 0, fitting: 0, bots: 0 });
        }
        let last = stints.len() - 1;
        for &[quarter, people, fitting, bots] in day {
            let stint = &mut stints[last];
            if stint.fitting + fitting > MOST_OF_A_DAY {
                return (stints, true);
            }
            stint.quarters.start = quarter as i32;
            (stint.people, stint.fitting, stint.bots) =
                (stint.people + people, stint.fitting + fitting, stint.bots + bots);
        }
    }
    (stints, false)
}

fn piece(ColumnBlock { numbers, text, .. }: ColumnBlock) -> Piece {
    let mut columns = numbers.into_iter();
    let mut next = || columns.next().unwrap_or_default();
    let mut piece = Piece { seconds: next(), visitors: next(), links: next(), ..Piece::default() };
    piece.marks = next().into_iter().map(|mark| mark as i16).collect();
    let [referrers, others @ ..] = &mut piece.traits;
    let Coded { mut names, codes } = text;
    names.iter_mut().for_each(|name| *name = referrer_name(&take(name)).to_owned());
    *referrers = Coded { names, codes };
    for (column, name) in others.iter_mut().zip(NAMES) {
        *column = coded(next(), name);
    }
    piece
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stints_are_whole_days_and_end_where_a_day_has_too_many() {
        // Day 4 is a Monday.
        let days = [(12, 300_000), (11, 300_000), (10, 10), (9, 2_000_000), (8, 8_000_000), (8, 8_000_000), (7, 1)];
        let quarters = (0..).zip(days).map(|(place, (day, visits))| [day * 96 + 50 - place, visits, visits, 0]);
        let (stints, is_cut) = stints(quarters.collect());
        let found: Vec<_> = stints.iter().map(|stint| (stint.quarters.start / DAY, stint.fitting)).collect();
        assert_eq!((found, is_cut), (vec![(11, 600_000), (10, 10), (9, 2_000_000), (8, 8_000_000)], true));
    }
}
