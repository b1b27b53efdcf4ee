//! Adds up clicks, from both tables in one statement.

use std::ops::Range;

use duan_edge::visitor::referrer_name;
use duan_model::stats::OTHER;
use duan_model::{LinkId, Result};
use foldhash::HashMap;

use super::Warehouse;
use super::schema::FiguresTable;
use super::select::{NAMES, NUMBERED, QUARTER, RowFilter, seconds};
use crate::scope::Reach;
use crate::stats::storage::{Numbering, QuarterSum, Whose};
use crate::stats::sums::{Breakdowns, Sum, Summed, Wanted};

/// Rarer ones are `other`.
const MOST_REFERRERS: usize = 10_000;

impl Warehouse {
    /// A query for `keys`, then `people` and `robots`. A key is a column, or `quarter`.
    fn sums_by(&self, keys: &str, selection: &RowFilter, quarters: Range<i32>) -> String {
        let columns = keys.replace("quarter", &format!("{QUARTER} AS quarter"));
        let parts = FiguresTable::BOTH.map(|table| {
            format!(
                "SELECT {columns}, sumIf(clicks, bot = 0) AS of_people, sumIf(clicks, bot = 1) AS of_robots
                 FROM {} WHERE {} GROUP BY {keys}",
                self.table(table),
                selection.within(table, seconds(quarters.clone()))
            )
        });
        let both = parts.join(" UNION ALL ");
        format!("SELECT {keys}, sum(of_people) AS people, sum(of_robots) AS robots FROM ({both}) GROUP BY {keys}")
    }

    pub(in crate::stats) async fn sum(&self, whose: Whose<'_>, quarters: Range<i32>, wanted: Wanted) -> Result<Summed> {
        let selection = self.selection(Some(whose)).await?;
        let by = |keys| self.sums_by(keys, &selection, quarters.clone());
        let sums = async |keys| {
            let rows = self.numbers(by(keys)).await?.into_iter();
            Result::<_>::Ok(rows.map(|[key, clicks, bots]| (key, Sum { clicks, bots })))
        };
        let by_quarter = sums("quarter").await?.map(|(quarter, sum)| (quarter as i32, sum)).collect();
        let mut summed = Summed { by_quarter, ..Summed::default() };
        if wanted.links {
            summed.by_link = Some(sums("link_id").await?.map(|(link, sum)| (LinkId(link), sum)).collect());
        }
        if wanted.breakdowns {
            summed.breakdowns = Some(self.breakdowns(by("referrer"), by(NUMBERED), summed.total().clicks).await?);
        }
        Ok(summed)
    }

    async fn breakdowns(&self, by_referrer: String, by_others: String, clicks: i64) -> Result<Breakdowns> {
        let mut breakdowns = Breakdowns::default();
        let [referrers, others @ ..] = &mut breakdowns;
        let mut left = clicks;
        for block in self.select(format!("{by_referrer} ORDER BY people DESC LIMIT {MOST_REFERRERS}")).await? {
            for (name, [people]) in block.text.each().zip(block.each()) {
                referrers.push((referrer_name(name).to_owned(), people));
                left -= people;
            }
        }
        referrers.push((OTHER.to_owned(), left.max(0)));
        for [numbers @ .., people] in self.numbers::<5>(by_others).await? {
            for ((breakdown, name), number) in others.iter_mut().zip(NAMES).zip(numbers) {
                breakdown.push((name(number), people));
            }
        }
        Ok(breakdowns)
    }

    pub(in crate::stats) async fn of_links(&self, links: &[LinkId], quarters: Range<i32>) -> Result<Vec<QuarterSum>> {
        let selection = self.selection(Some(Whose::Links(Reach::Site, links))).await?;
        let rows = self.numbers(self.sums_by("link_id, quarter", &selection, quarters)).await?.into_iter();
        let sum = |[link, quarter, clicks, bots]: [i64; 4]| QuarterSum {
            link: Some(LinkId(link)),
            quarter: quarter as i32,
            clicks,
            bots,
        };
        Ok(rows.map(sum).collect())
    }

    pub(in crate::stats) async fn clicks_by_target(
        &self,
        link: LinkId,
        numbering: &Numbering,
        quarters: Range<i32>,
    ) -> Result<HashMap<usize, i64>> {
        let selection = self.selection(Some(Whose::Links(Reach::Site, &[link]))).await?;
        let mut clicks = HashMap::default();
        for [mark, quarter, people] in self.numbers(self.sums_by("target, quarter", &selection, quarters)).await? {
            if let Some(place) = (mark >= 0).then(|| numbering.present_place(mark as i16, quarter as i32)).flatten() {
                *clicks.entry(place).or_default() += people;
            }
        }
        Ok(clicks)
    }

    /// The links with the most clicks, best first. Those with none are left out.
    pub(in crate::stats) async fn best(
        &self,
        reach: Reach,
        quarters: Range<i32>,
        limit: u32,
    ) -> Result<Vec<(LinkId, i64)>> {
        let by_link = self.sums_by("link_id", &self.selection(Some(Whose::AllOf(reach))).await?, quarters);
        let best =
            self.numbers(format!("{by_link} HAVING people > 0 ORDER BY people DESC, link_id DESC LIMIT {limit}"));
        Ok(best.await?.into_iter().map(|[link, clicks]| (LinkId(link), clicks)).collect())
    }
}
