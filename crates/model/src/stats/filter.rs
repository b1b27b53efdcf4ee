//! What statistics and visits are filtered by.

use utoipa::openapi::path::{Parameter, ParameterBuilder, ParameterIn};
use utoipa::{IntoParams, PartialSchema};

use crate::health::Health;
use crate::link::Status;
use crate::page::parameters;
use crate::text::stats as text;
use crate::{Error, LinkId, Result};

const MOST_VALUES: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facet {
    Link,
    Tag,
    Domain,
    Search,
    Status,
    Health,
    Maker,
    UtmSource,
    UtmMedium,
    UtmCampaign,
    Source,
    Referrer,
    Country,
    Device,
    Browser,
    System,
}

impl Facet {
    pub const UTM: [Self; 3] = [Self::UtmSource, Self::UtmMedium, Self::UtmCampaign];
    /// They would tell the readers of a shared page about destinations and people. Each takes one value.
    pub const OF_MEMBERS: [Self; 4] = [Self::Search, Self::Status, Self::Health, Self::Maker];
    /// The others choose links.
    pub const OF_VISITS: [Self; 6] =
        [Self::Source, Self::Referrer, Self::Country, Self::Device, Self::Browser, Self::System];

    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Link, Self::Tag, Self::Domain]
            .into_iter()
            .chain(Self::OF_MEMBERS)
            .chain(Self::UTM)
            .chain(Self::OF_VISITS)
    }

    /// Its parameter.
    pub fn name(self) -> &'static str {
        match self {
            Self::Link => "link_id",
            Self::Tag => "tag",
            Self::Domain => "domain",
            Self::Search => "search",
            Self::Status => "status",
            Self::Health => "health",
            Self::Maker => "created_by",
            Self::UtmSource => "utm_source",
            Self::UtmMedium => "utm_medium",
            Self::UtmCampaign => "utm_campaign",
            Self::Source => "source",
            Self::Referrer => "referrer",
            Self::Country => "country",
            Self::Device => "device",
            Self::Browser => "browser",
            Self::System => "system",
        }
    }
}

/// Different facets must all hold. Of one facet's values, any will do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StatsFilter(pub Vec<(Facet, String)>);

impl StatsFilter {
    /// Those of a query's parameters that filter, each once.
    pub fn among(parameters: &[(String, String)]) -> Self {
        let mut terms = Vec::new();
        for (name, value) in parameters.iter().filter(|(_, value)| !value.is_empty()) {
            let Some(facet) = Facet::all().find(|facet| facet.name() == name) else { continue };
            let is_code = facet == Facet::Country && value.len() == 2;
            let term = (facet, if is_code { value.to_ascii_uppercase() } else { value.clone() });
            if terms.len() <= MOST_VALUES && !terms.contains(&term) {
                terms.push(term);
            }
        }
        Self(terms)
    }

    pub fn read(query: &str) -> Result<Self> {
        let filter = Self::among(&parameters(query));
        if let Some((facet, _)) = filter.0.get(MOST_VALUES) {
            return Err(Error::invalid(facet.name(), text::too_many_filters(MOST_VALUES)));
        }
        for (facet, value) in &filter.0 {
            let is_bad = match facet {
                Facet::Link => value.parse::<LinkId>().is_err(),
                Facet::Status => Status::named(value).is_none(),
                Facet::Health => Health::named(value).is_none(),
                _ => Facet::OF_VISITS.contains(facet) && value.contains(char::is_control),
            };
            let is_repeated = Facet::OF_MEMBERS.contains(facet) && filter.values(*facet).len() > 1;
            if is_bad || is_repeated {
                return Err(Error::invalid(facet.name(), text::bad_filter(facet.name())));
            }
        }
        Ok(filter)
    }

    pub fn values(&self, facet: Facet) -> Vec<&str> {
        self.0.iter().filter(|(other, _)| *other == facet).map(|(_, value)| value.as_str()).collect()
    }

    pub fn link_ids(&self) -> Vec<LinkId> {
        self.values(Facet::Link).into_iter().filter_map(|id| id.parse().ok()).collect()
    }

    pub fn needs_visits(&self) -> bool {
        self.0.iter().any(|(facet, _)| Facet::OF_VISITS.contains(facet))
    }
}

impl IntoParams for StatsFilter {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let parameter = |facet: Facet| {
            let what = if Facet::OF_VISITS.contains(&facet) { "visits" } else { "links" };
            let described = ParameterBuilder::new().name(facet.name()).parameter_in(ParameterIn::Query);
            if Facet::OF_MEMBERS.contains(&facet) {
                let name = if facet == Facet::Search { "q" } else { facet.name() };
                let meaning = format!("Only the links that the list of links gives for this `{name}`.");
                return described.description(Some(meaning)).schema(Some(String::schema()));
            }
            let described = described.description(Some(format!("Only the {what} with this value, or any of these.")));
            described.schema(Some(if facet == Facet::Link { Vec::<i64>::schema() } else { Vec::<String>::schema() }))
        };
        Facet::all().map(|facet| parameter(facet).build()).collect()
    }
}
