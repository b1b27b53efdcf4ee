//! The sums of a span and of the one before it, and the statistics that they give.

use chrono_tz::Tz;
use duan_model::Result;
use duan_model::stats::Stats;
use futures::future::{BoxFuture, try_join};

use super::range::Span;
use super::storage::Whose;
use super::sums::{self, Summed, Wanted};
use super::visits::VisitCounts;
use super::{Asked, rows};
use crate::db::Db;

pub(super) struct Compared {
    pub span: Span,
    pub now: Summed,
    pub before: Summed,
}

impl Compared {
    pub async fn read(db: &Db, whose: Whose<'_>, span: Span, wanted: Wanted) -> Result<Self> {
        let now = Box::pin(sums::sum(db, whose, span.quarters.clone(), wanted));
        let before = Box::pin(sums::sum(db, whose, span.before().quarters, Wanted::default()));
        let (now, before) = both(db, now, before).await?;
        Ok(Self { span, now, before })
    }

    /// `zone` is the account's.
    pub async fn as_asked(db: &Db, whose: Whose<'_>, asked: &Asked, zone: Tz, wanted: Wanted) -> Result<Self> {
        let Some(quarters) = asked.open_quarters(zone)? else {
            return Self::read(db, whose, asked.span(db, whose, zone).await?, wanted).await;
        };
        // The reading that finds the first click has all the others too, and there is none before it.
        let mut now = sums::sum(db, whose, quarters, wanted).await?;
        let span = asked.span_holding(&now, zone)?;
        // Earlier quarters can have rows without clicks.
        now.by_quarter.retain(|quarter, _| span.quarters.contains(quarter));
        Ok(Self { span, now, before: Summed::default() })
    }

    /// Reads the span's sums again if they lack something. All parts are then of one moment.
    pub async fn complete(&mut self, db: &Db, whose: Whose<'_>, wanted: Wanted) -> Result<()> {
        if !self.now.has(wanted) {
            self.now = sums::sum(db, whose, self.span.quarters.clone(), wanted).await?;
        }
        Ok(())
    }

    /// With no figures.
    pub fn blank(&self) -> Stats {
        let span = &self.span;
        Stats {
            from: span.from.to_string(),
            to: span.to.to_string(),
            tz: span.zone.name().to_owned(),
            interval: span.interval,
            series: span.series(),
            previous_series: span.before().series(),
            ..Stats::default()
        }
    }

    pub fn stats(&self) -> Stats {
        let (now, previous_clicks) = (self.now.total(), self.before.total().clicks);
        let mut stats = Stats {
            clicks: now.clicks,
            bots: now.bots,
            partial: now.clicks > 0,
            previous_clicks,
            previous_partial: previous_clicks > 0,
            ..self.blank()
        };
        let before = self.span.before();
        for (points, span, summed) in
            [(&mut stats.series, &self.span, &self.now), (&mut stats.previous_series, &before, &self.before)]
        {
            summed.by_quarter.iter().for_each(|(&quarter, sum)| points[span.place(quarter)].clicks += sum.clicks);
        }
        rows::by_traits(&mut stats, |kind| self.now.breakdown(kind), &VisitCounts::default());
        stats
    }
}

/// At once in ClickHouse. In PostgreSQL each holds a connection, and a turn has only one.
pub(super) async fn both<A, B>(db: &Db, a: BoxFuture<'_, Result<A>>, b: BoxFuture<'_, Result<B>>) -> Result<(A, B)> {
    if db.clickhouse().is_some() { try_join(a, b).await } else { Ok((a.await?, b.await?)) }
}
