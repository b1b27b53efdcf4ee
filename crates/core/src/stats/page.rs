//! Statistics as a page shows them.

use duan_model::Result;
use duan_model::stats::{AllTime, PageStats};

use super::choice::choose;
use super::compared::Compared;
use super::report::report;
use super::{Asked, Effort, Topic};
use crate::links::{self, Filter, LinkStore};

pub async fn for_page(store: &LinkStore, topic: &Topic, asked: &Asked, effort: Effort) -> Result<PageStats> {
    store.turns.costly(topic.asker, read(store, topic, asked, effort)).await
}

async fn read(store: &LinkStore, topic: &Topic, asked: &Asked, effort: Effort) -> Result<PageStats> {
    let chosen = choose(store, topic, &asked.filter).await?;
    let sums = Compared::as_asked(&store.db, chosen.whose(), asked, topic.zone, effort.wanted(topic, &chosen)).await?;
    let (stats, is_whole) = report(store, topic, &chosen, sums, effort).await?;
    let mut all_time = None;
    if let Some(link) = &topic.link {
        // Imported clicks have no dates, so no range holds them.
        let imported = links::imported_clicks(store, topic.reach(), &Filter::ids(&[link.id])).await?;
        all_time = Some(AllTime { clicks: link.clicks, imported });
    }
    // A shared page must not name a link beyond its topic.
    let mut named = asked.filter.link_ids();
    named.retain(|id| chosen.links.as_ref().is_some_and(|links| links.contains(id)));
    let names = links::names(store, topic.reach(), &named).await?;
    let link_names = names.into_iter().map(|(id, name)| (id, name.short_url)).collect();
    Ok(PageStats { stats, is_whole, keeps_visits: store.config.keeps_visits(), all_time, link_names })
}
