//! The tools. Each takes what its REST route takes, and gives what that gives.

use duan_core::scope::Scope;
use duan_core::stats::{self, Effort, Topic};
use duan_core::{links, workspaces};
use duan_model::link::LinkInput;
use duan_model::link_list::LinkQuery;
use duan_model::stats::{StatsFilter, StatsQuery};
use duan_model::text::automation as text;
use duan_model::{Error, LinkId, Result, WorkspaceId};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::form_urlencoded::Serializer;

use super::schemas::{fields_of, parameters_of};
use crate::App;
use crate::http::problem;

/// Fewer than the REST API gives, since a model pays for each word.
const LINKS_FOUND: u32 = 20;

#[derive(Clone, Copy)]
pub enum McpTool {
    CreateLink,
    FindLinks,
    UpdateLink,
    GetStats,
}

#[derive(Deserialize)]
struct ChosenLink {
    id: LinkId,
}

#[derive(Deserialize)]
struct ChosenWorkspace {
    workspace_id: Option<WorkspaceId>,
}

impl McpTool {
    pub const ALL: [Self; 4] = [Self::CreateLink, Self::FindLinks, Self::UpdateLink, Self::GetStats];

    pub fn name(self) -> &'static str {
        match self {
            Self::CreateLink => "create_link",
            Self::FindLinks => "find_links",
            Self::UpdateLink => "update_link",
            Self::GetStats => "get_stats",
        }
    }

    pub fn writes(self) -> bool {
        matches!(self, Self::CreateLink | Self::UpdateLink)
    }

    pub fn described(self) -> Tool {
        let reading = ToolAnnotations::new().read_only(true);
        let writing = ToolAnnotations::new().read_only(false);
        let (description, required, hints) = match self {
            Self::CreateLink => (
                "Make a short link to `url`. Without an `alias` it gets a generated code.",
                &["url"][..],
                writing.destructive(false),
            ),
            Self::FindLinks => {
                ("Search and list the workspace's links, each with its id and its clicks.", &[][..], reading)
            }
            Self::UpdateLink => (
                "Change the link with this `id`. A field that is left out stays as it is, and null clears one.",
                &["id"][..],
                writing.destructive(true).idempotent(true),
            ),
            Self::GetStats => (
                "Clicks and visitors over a range of days, by source, country and device. It is about all the \
                 workspace's links, or about those that `link_id`, `tag` and the other filters choose.",
                &[][..],
                reading,
            ),
        };
        let schema = [
            ("type", json!("object")),
            ("properties", self.arguments().into()),
            ("required", json!(required)),
            ("additionalProperties", json!(false)),
        ];
        let schema: JsonObject = schema.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Tool::new(self.name(), description, schema).with_annotations(hints.open_world(false))
    }

    /// Their schemas, by name.
    fn arguments(self) -> JsonObject {
        let id = ("id".to_owned(), json!({"type": "integer", "description": "As find_links gives it."}));
        let workspace = json!({"type": "integer", "description": "The workspace to act in, if not the usual one."});
        let mut arguments = match self {
            Self::CreateLink => fields_of::<LinkInput>(),
            Self::FindLinks => parameters_of::<LinkQuery>(),
            Self::UpdateLink => {
                fields_of::<LinkInput>().into_iter().filter(|(name, _)| name != "reuse").chain([id]).collect()
            }
            Self::GetStats => parameters_of::<StatsQuery>().into_iter().chain(parameters_of::<StatsFilter>()).collect(),
        };
        if !matches!(self, Self::UpdateLink) {
            arguments.insert("workspace_id".to_owned(), workspace);
        }
        arguments
    }

    pub async fn call(self, app: &App, scope: &Scope, mut given: JsonObject) -> Result<Value> {
        // A guessed filter that is passed over would give a confident answer to another question.
        let known = self.arguments();
        if let Some(unknown) = given.keys().find(|name| !known.contains_key(*name)) {
            let names: Vec<&str> = known.keys().map(String::as_str).collect();
            return Err(Error::invalid(unknown, text::unknown_argument(unknown, names.join(", "))));
        }
        let ChosenWorkspace { workspace_id } = read(&given)?;
        let scope = &workspaces::enter(&app.db, scope, workspace_id).await?;
        Ok(match self {
            Self::CreateLink => json!(links::create(&app.links, scope, read(&given)?).await?.link),
            Self::FindLinks => {
                let query: LinkQuery = read(&given)?;
                let query = LinkQuery { limit: query.limit.or(Some(LINKS_FOUND)), ..query };
                json!(links::list(&app.links, scope, query).await?)
            }
            Self::UpdateLink => {
                let ChosenLink { id } = read(&given)?;
                given.remove("id");
                json!(links::update(&app.links, scope, id, read(&given)?).await?)
            }
            Self::GetStats => {
                let filter = StatsFilter::read(&as_query(&given))?;
                // An id that is out of reach is refused, where a filter would count no clicks.
                let only = match filter.link_ids()[..] {
                    [id] => Some(id),
                    _ => None,
                };
                let topic = Topic::find(&app.links, scope, only).await?;
                json!(stats::answer(&app.links, &topic, &read(&given)?, &filter, Effort::Whole).await?)
            }
        })
    }
}

fn read<T: DeserializeOwned>(arguments: &JsonObject) -> Result<T> {
    problem::object(json!(arguments).to_string().as_bytes())
}

fn as_query(arguments: &JsonObject) -> String {
    let mut query = Serializer::new(String::new());
    for (name, given) in arguments {
        let values = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
        for value in values.iter().filter(|value| !value.is_null()) {
            query.append_pair(name, &value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        }
    }
    query.finish()
}
