//! How a row with no code is known again: by its destination, its title, and each option that its file holds.

use duan_model::{DomainId, Result, WorkspaceId};
use foldhash::HashMap;
use sea_orm::sea_query::sea_value_to_json_value;
use sea_orm::{ColumnTrait, ColumnType, DatabaseTransaction, IdenStatic, Iterable, ModelTrait};
use serde_json::{Map, Value, json};

use super::formats::Table;
use super::parse::ParsedRow;
use super::plan::Place;
use super::statements::{column, select};
use crate::db;
use crate::db::entities::link::{self, WORKSPACE};
use crate::links::OWN_TITLE;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Likeness(Map<String, Value>);

impl Likeness {
    pub fn of(link: &link::Model, table: &Table) -> Self {
        let value = |column: link::Column| match link.get(column) {
            sea_orm::Value::ChronoDateTimeUtc(time) => json!(time.map(|time| time.timestamp())),
            other => sea_value_to_json_value(&other),
        };
        let in_file = table.fields.iter().flatten().filter_map(|field| field.option());
        let compared = [link::Column::Url, link::Column::Title].into_iter().chain(in_file);
        Self(compared.map(|column| (column.as_str().to_owned(), value(column))).collect())
    }

    /// SQL for the same traits of a stored link.
    fn of_stored(&self) -> String {
        let pair = |column: link::Column| match (column.as_str(), column.def().get_column_type()) {
            (name, ColumnType::TimestampWithTimeZone) => format!("'{name}', extract(epoch FROM {name})::bigint"),
            (name @ "title", _) => format!("'{name}', {OWN_TITLE}"),
            (name, _) => format!("'{name}', {name}"),
        };
        let pairs: Vec<_> =
            link::Column::iter().filter(|column| self.0.contains_key(column.as_str())).map(pair).collect();
        format!("jsonb_build_object({})", pairs.join(", "))
    }
}

/// For each parsed row with no code, the owner's oldest link that is like it.
pub async fn look_up(
    txn: &DatabaseTransaction,
    owner: WorkspaceId,
    parsed_rows: &[ParsedRow],
) -> Result<HashMap<Likeness, Place>> {
    let codeless = parsed_rows.iter().filter(|parsed| parsed.claims.is_empty());
    let wanted: Vec<_> = codeless.filter_map(|parsed| Some((&parsed.link.url, parsed.likeness.as_ref()?))).collect();
    let Some((_, any)) = wanted.first() else { return Ok(HashMap::default()) };
    let likeness = any.of_stored();
    let columns = db::columns::<link::Entity>();
    // The links that this transaction has just written have no codes yet, and so do not count.
    let query = format!(
        "SELECT DISTINCT ON (likeness) likeness, domain_id, code
         FROM (SELECT DISTINCT unnest($2::text[])) AS wanted (url), LATERAL (
             SELECT id, created_at, domain_id, code, {likeness} AS likeness
             FROM (SELECT {columns} FROM links WHERE url = wanted.url OFFSET 0) l WHERE {WORKSPACE} = $1 OFFSET 0
         ) l
         WHERE likeness IN (SELECT unnest($3::text[])::jsonb)
           AND EXISTS (SELECT FROM codes WHERE link_id = l.id OFFSET 0)
         ORDER BY likeness, created_at, id"
    );
    let values = vec![
        owner.into(),
        column(&wanted, |(url, _)| (*url).clone()),
        column(&wanted, |(_, Likeness(traits))| json!(traits).to_string()),
    ];
    let mut alike = HashMap::default();
    for (likeness, domain_id, code) in select::<(Value, DomainId, String)>(txn, &query, values).await? {
        if let Value::Object(traits) = likeness {
            alike.insert(Likeness(traits), Place { domain_id, code });
        }
    }
    Ok(alike)
}
