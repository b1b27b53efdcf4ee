//! Statistics as spreadsheets, with headings in the reader's language.

use std::cmp::Reverse;

use bytes::Bytes;
use duan_model::stats::Stats;
use duan_model::text::stats as text;
use duan_model::{Lang, Result, Text, tag_list};
use foldhash::HashMap;
use futures::stream::{self, BoxStream, StreamExt};

use super::choice::choose;
use super::storage::{Numbering, Whose};
use super::sums::{self, Wanted};
use super::visits::{self, Detail, VisitCounts};
use super::{Asked, Topic};
use crate::documents::spreadsheet::Spreadsheet;
use crate::links::{self, LinkStore};
use crate::scope::Scope;

pub struct Sheet {
    pub file_name: String,
    pub content: BoxStream<'static, Result<Bytes>>,
}

/// All that a page shows, as rows of a section, a name, a count and the visitors.
pub fn figures(stats: &Stats, lang: Lang) -> Sheet {
    let headings = [text::section(), text::name(), text::count(), visitors_heading(stats.partial)];
    let mut sheet = Spreadsheet::new(headings.iter().map(|heading| heading.get(lang)));
    let range = format!("{} – {} ({})", stats.from, stats.to, stats.tz);
    sheet.row([text::clicks().get(lang), &range, &stats.clicks.to_string(), &stats.visitors.to_string()]);
    sheet.row([text::robots().get(lang), &range, &stats.bots.to_string(), ""]);
    for point in &stats.series {
        // Without the offset, a spreadsheet reads it as a time.
        let start = point.start[..16].replace('T', " ");
        sheet.row([text::over_time().get(lang), &start, &point.clicks.to_string(), &point.visitors.to_string()]);
    }
    for (section, shares) in [
        (text::referrers(), &stats.referrers),
        (text::countries(), &stats.countries),
        (text::devices(), &stats.devices),
        (text::browsers(), &stats.browsers),
        (text::systems(), &stats.systems),
        (text::split_targets(), &stats.targets),
        (text::sources(), &stats.sources),
        (text::links(), &stats.links),
        (text::tags(), &stats.tags),
        (text::utm_source(), &stats.utm_sources),
        (text::utm_medium(), &stats.utm_mediums),
        (text::utm_campaign(), &stats.utm_campaigns),
    ] {
        for share in shares {
            sheet.row([section.get(lang), &share.name, &share.clicks.to_string(), &share.visitors.to_string()]);
        }
    }
    let file_name = format!("duan-statistics-{}-{}.csv", stats.from, stats.to);
    Sheet { file_name, content: stream::iter([Ok(sheet.take())]).boxed() }
}

fn visitors_heading(partial: bool) -> Text {
    if partial { text::visitors_in_part() } else { text::visitors() }
}

#[derive(Clone, Copy, Default)]
struct LinkSums {
    clicks: i64,
    before: i64,
    bots: i64,
}

/// One row for each of the scope's links that the filter chooses, most clicked first.
pub async fn by_link(store: &LinkStore, scope: &Scope, asked: &Asked, lang: Lang) -> Result<Sheet> {
    store.turns.costly(scope, start_by_link(store, scope, asked, lang)).await
}

/// Adds up the clicks. The links themselves are read as the sheet is.
async fn start_by_link(store: &LinkStore, scope: &Scope, asked: &Asked, lang: Lang) -> Result<Sheet> {
    let (db, keep) = (&store.db, store.config.keep_visits);
    let chosen = choose(store, &Topic::workspace(scope), &asked.filter).await?;
    let span = asked.span(db, chosen.whose(), scope.time_zone).await?;
    let mut ids = chosen.each_link(store).await?;
    let count = async |span| visits::count(db, keep, &chosen, span, Detail::All(Numbering::default())).await;
    let is_filtered = !chosen.traits.is_empty();
    let (whose, wanted) = match is_filtered {
        true => (chosen.whose(), Wanted::default()),
        false => (Whose::Links(scope.own_links(), &ids), Wanted { links: true, breakdowns: false }),
    };
    let summed = sums::sum(db, whose, span.quarters.clone(), wanted).await?;
    let clicks = summed.total().clicks;
    let VisitCounts { links: visited, kept, .. } = count(&span).await?;
    let mut sums = HashMap::<_, LinkSums>::default();
    let before = span.before();
    if is_filtered {
        visited.clicks().into_iter().for_each(|(id, clicks)| sums.entry(id).or_default().clicks = clicks);
        let earlier = count(&before).await?.links.clicks();
        earlier.into_iter().for_each(|(id, clicks)| sums.entry(id).or_default().before = clicks);
    } else {
        for (id, sum) in summed.by_link.unwrap_or_default() {
            sums.insert(id, LinkSums { clicks: sum.clicks, before: 0, bots: sum.bots });
        }
        for (id, sum) in sums::sum(db, whose, before.quarters, wanted).await?.by_link.unwrap_or_default() {
            sums.entry(id).or_default().before = sum.clicks;
        }
    }
    let sums_of = move |id| sums.get(&id).copied().unwrap_or_default();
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
        visitors_heading(kept < clicks),
    ];
    let mut sheet = Spreadsheet::new(headings.iter().map(|heading| heading.get(lang)));
    let head = sheet.take();
    let zone = span.zone;
    let rows = links::in_parts(store, scope.into(), ids).map(move |part| {
        for links::Listed { link, .. } in part? {
            let LinkSums { clicks, before, bots } = sums_of(link.id);
            let (_, visitors) = visited.get(&link.id);
            // Robots are not counted by link and trait at once.
            let counts =
                [Some(clicks), Some(before), (!is_filtered).then_some(bots), Some(link.clicks), Some(visitors)];
            let created = link.created_at.with_timezone(&zone).date_naive().to_string();
            let about =
                [link.short_url, link.title.unwrap_or_default(), link.url, tag_list::written(&link.tags), created];
            sheet.row(
                about.into_iter().chain(counts.map(|count| count.map(|count| count.to_string()).unwrap_or_default())),
            );
        }
        Ok(sheet.take())
    });
    let file_name = format!("duan-report-{}-{}.csv", span.from, span.to);
    Ok(Sheet { file_name, content: stream::iter([Ok(head)]).chain(rows).boxed() })
}
