//! What a workspace's links have, for forms to suggest and filters to offer.

use duan_model::link_list::InUse;
use duan_model::{Result, utm};

use super::{Filter, LinkStore, logo};
use crate::scope::Scope;
use crate::workspaces;

/// UTM values, and makers who are no members, come from this many of the newest links.
const SAMPLE: usize = 1000;
const MOST_VALUES: usize = 50;
const LONGEST_VALUE: usize = 200;

pub async fn in_use(store: &LinkStore, scope: &Scope) -> Result<InUse> {
    let campaign = "CASE WHEN strpos(url, 'utm_') > 0 THEN left(substr(url, strpos(url, '?')), 2000) END";
    let columns = format!("{campaign}, coalesce(created_by, user_id)");
    let mut sql = Filter::default().select(&store.edge.domains, scope.own_links(), &columns);
    sql.push(format_args!(" ORDER BY created_at DESC, id DESC LIMIT {SAMPLE}"));
    let newest: Vec<(Option<String>, i64)> = sql.build_query_as().persistent(false).fetch_all(&store.db.pool()).await?;
    let (queries, maker_ids): (Vec<_>, Vec<_>) = newest.into_iter().unzip();
    let values_of = |name| {
        let mut values = Vec::new();
        for value in queries.iter().flatten().map(|query| utm::value(query, name)) {
            if values.len() < MOST_VALUES && (1..=LONGEST_VALUE).contains(&value.len()) && !values.contains(&value) {
                values.push(value);
            }
        }
        values
    };
    let makers = sqlx::query_scalar(
        "SELECT email FROM users WHERE id = ANY ($1 || ARRAY(SELECT user_id FROM members WHERE workspace_id = $2))
         ORDER BY email",
    );
    Ok(InUse {
        tags: super::tags(store, scope).await?.into_iter().map(|tag| tag.name).collect(),
        utm: utm::PARAMETERS.map(values_of),
        makers: match scope.team() {
            Some(team) => makers.bind(maker_ids).bind(team).fetch_all(&store.db.pool()).await?,
            None => Vec::new(),
        },
        has_logo: logo::exists(&store.db, scope.workspace()).await?,
        may_have_cards: workspaces::is_trusted(&store.db.orm(), &store.config, scope.workspace()).await?,
    })
}
