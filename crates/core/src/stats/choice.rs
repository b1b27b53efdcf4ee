//! Turns a topic and a filter into the links and the visits that are meant.

use duan_model::health::Health;
use duan_model::link::Status;
use duan_model::link_list::LinkQuery;
use duan_model::stats::{Facet, StatsFilter};
use duan_model::text::stats as text;
use duan_model::{Error, LinkId, Result};

use super::storage::Whose;
use super::sums::Summed;
use super::visits::{Chosen, Trait};
use super::{Topic, sources};
use crate::limits::turns::Asker;
use crate::links::{self, Alike, Filter, LinkStore, Tags, fields};
use crate::scope::Reach;

pub(super) async fn choose(store: &LinkStore, topic: &Topic, filter: &StatsFilter) -> Result<Chosen> {
    let mut traits = Vec::new();
    for (facet, kind) in [
        (Facet::Source, Trait::Referrer),
        (Facet::Referrer, Trait::Referrer),
        (Facet::Country, Trait::Country),
        (Facet::Device, Trait::Device),
        (Facet::Browser, Trait::Browser),
        (Facet::System, Trait::System),
    ] {
        let values = filter.values(facet);
        match facet {
            _ if values.is_empty() => {}
            Facet::Source => traits.push((kind, values.into_iter().flat_map(sources::referrers_of).collect())),
            _ => traits.push((kind, values.into_iter().map(str::to_owned).collect())),
        }
    }
    let links = narrow(store, topic, of_topic(store, topic).await?, filter).await?;
    Ok(Chosen { workspace: topic.workspace, links, traits })
}

/// None stands for all of the workspace's.
async fn of_topic(store: &LinkStore, topic: &Topic) -> Result<Option<Vec<LinkId>>> {
    Ok(match (&topic.link, &topic.tag) {
        (Some(link), _) => Some(vec![link.id]),
        (None, Some(tag)) => Some(links::ids_matching(store, topic.reach(), &Filter::tagged(Some(tag))?).await?),
        (None, None) => None,
    })
}

/// Links are chosen by what they have now.
async fn narrow(
    store: &LinkStore,
    topic: &Topic,
    within: Option<Vec<LinkId>>,
    filter: &StatsFilter,
) -> Result<Option<Vec<LinkId>>> {
    if filter.0.iter().all(|(facet, _)| Facet::OF_VISITS.contains(facet)) {
        return Ok(within);
    }
    let reach = topic.reach();
    let of_members = filter.0.iter().find(|(facet, _)| Facet::OF_MEMBERS.contains(facet));
    if let (Some((facet, _)), Asker::Audience(_)) = (of_members, topic.asker) {
        return Err(Error::invalid(facet.name(), text::bad_filter(facet.name())));
    }
    let one = |facet| filter.values(facet).pop().map(str::to_owned);
    let status = one(Facet::Status).and_then(|name| Status::named(&name));
    let health = one(Facet::Health).and_then(|name| Health::named(&name));
    let query =
        LinkQuery { q: one(Facet::Search), created_by: one(Facet::Maker), status, health, ..LinkQuery::default() };
    let as_listed = links::exact_filter(store, reach, topic.zone, &query).await?;
    let named = filter.link_ids();
    let ids = match within {
        _ if named.is_empty() => within,
        Some(within) => Some(named.into_iter().filter(|id| within.contains(id)).collect()),
        None => Some(named),
    };
    let ids = match (ids, &as_listed.ids) {
        (Some(ids), Some(listed)) => Some(listed.iter().copied().filter(|id| ids.contains(id)).collect()),
        (ids, listed) => ids.or(listed.clone()),
    };
    let tags = filter.values(Facet::Tag).into_iter().map(|typed| fields::tag(typed).map_err(|error| error.at("tag")));
    let domains = filter.values(Facet::Domain).into_iter().map(|host| store.edge.domains.named(host));
    let wanted = Filter {
        ids,
        with: Tags { names: tags.collect::<Result<_>>()?, all: false },
        domain_ids: domains.collect::<Result<_>>()?,
        ..as_listed
    };
    let utm = Facet::UTM.map(|facet| filter.values(facet));
    if utm.iter().all(Vec::is_empty) {
        return links::ids_matching(store, reach, &wanted).await.map(Some);
    }
    let fits = |group: &Alike| utm.iter().zip(&group.utm).all(|(any, has)| any.is_empty() || any.contains(&&**has));
    let groups = links::alike(store, reach, &wanted).await?;
    Ok(Some(groups.into_iter().filter(fits).flat_map(|group| group.links).collect()))
}

impl Chosen {
    /// For the sums, which know nothing of its traits.
    pub(super) fn whose(&self) -> Whose<'_> {
        let reach = Reach::Workspace(self.workspace);
        self.links.as_deref().map_or(Whose::AllOf(reach), |links| Whose::Links(reach, links))
    }

    /// Leaves out the named links of which the sums have nothing, since each would cost a look into each partition.
    pub(super) fn clicked(&self, sums: &Summed) -> Self {
        let has_sums = |id: &LinkId| sums.by_link.as_ref().is_none_or(|by_link| by_link.contains_key(id));
        let links = self.links.as_ref().map(|links| links.iter().copied().filter(has_sums).collect());
        Self { workspace: self.workspace, links, traits: self.traits.clone() }
    }

    /// The same, with each link named.
    pub(super) async fn each_link(&self, store: &LinkStore) -> Result<Vec<LinkId>> {
        match &self.links {
            Some(links) => Ok(links.clone()),
            None => links::ids_matching(store, Reach::Workspace(self.workspace), &Filter::default()).await,
        }
    }
}
