//! Makes the rows of breakdowns, from the clicks of each value and the visitors that were counted.

use std::cmp::Reverse;

use duan_model::link::limits::TAGS_LISTED;
use duan_model::stats::{OTHER, Share, Stats};
use duan_model::{LinkId, Result};
use foldhash::{HashMap, HashSet};

use super::sources::source_of;
use super::visits::{Spread, Trait, VisitCounts};
use crate::links::{self, Alike, Filter, LinkStore};
use crate::scope::Reach;

/// The most rows that a breakdown names.
const NAMED: usize = 100;

/// Largest first.
pub(super) fn ranked(rows: impl IntoIterator<Item = (String, i64)>) -> Vec<Share> {
    let mut rows: Vec<_> = rows.into_iter().map(|(name, clicks)| Share { name, clicks, ..Share::default() }).collect();
    rows.sort_by(|a, b| b.clicks.cmp(&a.clicks).then_with(|| a.name.cmp(&b.name)));
    rows
}

/// Gives each value's clicks and visitors to all of its `names`. Past the `most` largest, a name is `other`.
fn rows<'a, K, N: IntoIterator<Item = &'a str>>(
    clicks: &'a [(K, i64)],
    spread: &'a Spread<K>,
    most: usize,
    names: impl Fn(&'a K) -> N,
) -> Vec<Share> {
    let mut by_name = HashMap::<&str, i64>::default();
    for (value, count) in clicks.iter().filter(|(_, count)| *count != 0) {
        names(value).into_iter().for_each(|name| *by_name.entry(name).or_default() += count);
    }
    let mut largest: Vec<_> = by_name.iter().filter(|(name, _)| **name != OTHER).collect();
    largest.sort_unstable_by_key(|&(name, count)| (Reverse(count), name));
    let named: HashSet<&str> = largest.into_iter().take(most).map(|(name, _)| *name).collect();
    let shown = |name| if named.contains(name) { name } else { OTHER };
    let mut totals = HashMap::<String, i64>::default();
    for (name, count) in &by_name {
        *totals.entry(shown(*name).to_owned()).or_default() += count;
    }
    let visitors = spread.visitors_by(|value| names(value).into_iter().map(shown));
    // Sums call a rare referrer `other` where visits know its name, which could leave a row more visitors than clicks.
    let visitors_of = |row: &Share| visitors.get(&*row.name).map_or(0, |&count| count.min(row.clicks));
    ranked(totals).into_iter().map(|row| Share { visitors: visitors_of(&row), ..row }).collect()
}

/// Fills in the breakdowns by what visits have.
pub(super) fn by_traits(stats: &mut Stats, clicks: impl Fn(Trait) -> Vec<(String, i64)>, counts: &VisitCounts) {
    let plain = |kind, most| rows(&clicks(kind), counts.of(kind), most, |name| [name.as_str()]);
    stats.referrers = plain(Trait::Referrer, NAMED);
    stats.countries = plain(Trait::Country, usize::MAX);
    stats.devices = plain(Trait::Device, usize::MAX);
    stats.browsers = plain(Trait::Browser, usize::MAX);
    stats.systems = plain(Trait::System, usize::MAX);
    stats.sources = rows(&clicks(Trait::Referrer), counts.of(Trait::Referrer), NAMED, |name| [source_of(name)]);
}

/// Fills in the breakdowns by what links have.
pub(super) async fn by_links(
    store: &LinkStore,
    stats: &mut Stats,
    mut clicks: Vec<(LinkId, i64)>,
    spread: &Spread<LinkId>,
) -> Result<()> {
    clicks.retain(|&(_, count)| count != 0);
    if clicks.is_empty() {
        return Ok(());
    }
    clicks.sort_unstable_by_key(|&(id, count)| Reverse((count, id)));
    let ids: Vec<_> = clicks.iter().map(|&(id, _)| id).collect();
    let groups = links::alike(store, Reach::Site, &Filter::ids(&ids)).await?;
    let group_of: HashMap<LinkId, usize> =
        groups.iter().enumerate().flat_map(|(place, group)| group.links.iter().map(move |&id| (id, place))).collect();
    // A link that was deleted a moment ago is in no group.
    let group_clicks = sum_by(&clicks, |id| group_of.get(id).copied());
    let group_spread = spread.merged(|id| group_of.get(id).copied());
    let group = |place: &Option<usize>| -> Option<&Alike> { groups.get((*place)?) };
    let tags = |place| group(place).into_iter().flat_map(|group| &group.tags).map(String::as_str);
    stats.tags = rows(&group_clicks, &group_spread, usize::MAX, tags);
    stats.tags.truncate(TAGS_LISTED);
    [stats.utm_sources, stats.utm_mediums, stats.utm_campaigns] = [0, 1, 2].map(|which| {
        rows(&group_clicks, &group_spread, NAMED, |place| [group(place).map_or(OTHER, |group| &group.utm[which])])
    });

    let names = links::names(store, Reach::Site, &ids[..ids.len().min(NAMED)]).await?;
    let shown = |id: &LinkId| names.contains_key(id).then_some(*id);
    let visitors = spread.visitors_by(|id| [shown(id)]);
    let row = |(link_id, clicks): (Option<LinkId>, i64)| {
        let name = link_id.and_then(|id| names.get(&id));
        Share {
            name: name.map_or(OTHER, |name| &name.short_url).to_owned(),
            title: name.and_then(|name| name.title.clone()),
            visitors: visitors.get(&link_id).copied().unwrap_or(0),
            clicks,
            link_id,
        }
    };
    stats.links = sum_by(&clicks, shown).into_iter().map(row).collect();
    stats.links.sort_by_key(|row| Reverse((row.clicks, row.link_id)));
    Ok(())
}

fn sum_by<G: Eq + std::hash::Hash>(clicks: &[(LinkId, i64)], group: impl Fn(&LinkId) -> G) -> Vec<(G, i64)> {
    let mut sums = HashMap::<G, i64>::default();
    clicks.iter().for_each(|(id, count)| *sums.entry(group(id)).or_default() += count);
    sums.into_iter().collect()
}
