//! Statistics as spreadsheets, with headings in the reader's language.

use std::cmp::Reverse;

use bytes::Bytes;
use duan_model::stats::Stats;
use duan_model::text::stats as text;
use duan_model::{Lang, Result, tag_list};
use foldhash::HashMap;
use futures::stream::{self, BoxStream, StreamExt};

use super::Asked;
use super::range::Span;
use super::storage::{self, Whose};
use crate::documents::spreadsheet::Spreadsheet;
use crate::links::{self, Filter, LinkStore};
use crate::scope::Scope;

pub struct Sheet {
    pub file_name: String,
    pub content: BoxStream<'static, Result<Bytes>>,
}

/// All that a page shows, as rows of a section, a name and a count.
pub fn figures(stats: &Stats, lang: Lang) -> Sheet {
    let mut sheet = Spreadsheet::new([text::section(), text::name(), text::count()].iter().map(|text| text.get(lang)));
    let range = format!("{} – {} ({})", stats.from, stats.to, stats.tz);
    for (section, count) in [(text::clicks(), stats.clicks), (text::robots(), stats.bots)] {
        sheet.row([section.get(lang), &range, &count.to_string()]);
    }
    for point in &stats.series {
        // Without the offset, a spreadsheet reads it as a time.
        let start = point.start[..16].replace('T', " ");
        sheet.row([text::over_time().get(lang), &start, &point.clicks.to_string()]);
    }
    for (section, shares) in [
        (text::referrers(), &stats.referrers),
        (text::countries(), &stats.countries),
        (text::devices(), &stats.devices),
        (text::browsers(), &stats.browsers),
        (text::systems(), &stats.systems),
        (text::split_targets(), &stats.targets),
    ] {
        for share in shares {
            sheet.row([section.get(lang), &share.name, &share.clicks.to_string()]);
        }
    }
    let file_name = format!("duan-statistics-{}-{}.csv", stats.from, stats.to);
    Sheet { file_name, content: stream::iter([Ok(sheet.take())]).boxed() }
}

#[derive(Clone, Copy, Default)]
struct Sums {
    clicks: i64,
    before: i64,
    bots: i64,
}

/// One row for each of the scope's links, or of a tag's, most clicked first.
pub async fn by_link(store: &LinkStore, scope: &Scope, asked: &Asked, lang: Lang) -> Result<Sheet> {
    store.turns.costly(scope, start_by_link(store, scope, asked, lang)).await
}

/// Adds up the clicks. The links themselves are read as the sheet is.
async fn start_by_link(store: &LinkStore, scope: &Scope, asked: &Asked, lang: Lang) -> Result<Sheet> {
    let span = Span::new(&asked.query, scope.time_zone)?;
    let mut ids = links::ids_matching(store, scope.own_links(), &Filter::tagged(asked.tag.as_deref())?).await?;
    let mut sums = HashMap::<_, Sums>::default();
    storage::each_sum(&store.db.pool(), Whose::Links(&ids), span.before().start..span.quarters.end, |sum| {
        let sums = sums.entry(sum.link).or_default();
        if span.quarters.contains(&sum.quarter) {
            sums.clicks += sum.clicks;
            sums.bots += sum.bots;
        } else {
            sums.before += sum.clicks;
        }
    })
    .await?;
    let sums_of = move |id| sums.get(&Some(id)).copied().unwrap_or_default();
    ids.sort_by_cached_key(|&id| Reverse((sums_of(id).clicks, id)));

    let headings = [
        text::short_url(),
        text::title(),
        text::destination(),
        text::tags(),
        text::created(),
        text::clicks(),
        text::clicks_before(),
        text::robots(),
        text::clicks_ever(),
    ];
    let mut sheet = Spreadsheet::new(headings.iter().map(|heading| heading.get(lang)));
    let head = sheet.take();
    let zone = span.zone;
    let rows = links::in_parts(store, scope.into(), ids).map(move |part| {
        for links::Listed { link, .. } in part? {
            let Sums { clicks, before, bots } = sums_of(link.id);
            let created = link.created_at.with_timezone(&zone).date_naive().to_string();
            let about =
                [link.short_url, link.title.unwrap_or_default(), link.url, tag_list::written(&link.tags), created];
            sheet.row(about.into_iter().chain([clicks, before, bots, link.clicks].map(|count| count.to_string())));
        }
        Ok(sheet.take())
    });
    let file_name = format!("duan-report-{}-{}.csv", span.from, span.to);
    Ok(Sheet { file_name, content: stream::iter([Ok(head)]).chain(rows).boxed() })
}
