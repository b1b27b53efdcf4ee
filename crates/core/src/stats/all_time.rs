//! Totals of all time. Only these hold imported clicks, which have no dates.

use duan_model::stats::AllTime;
use duan_model::{LinkId, Result};

use crate::links::{self, Filter, LinkStore};
use crate::scope::{Reach, Scope};

/// Another workspace's link is not found, except by an admin.
pub async fn all_time(store: &LinkStore, scope: &Scope, id: LinkId) -> Result<AllTime> {
    let link = links::get(store, scope, id).await?;
    let this_link = Filter { ids: Some(vec![id]), ..Filter::default() };
    let imported = links::imported_clicks(store, Reach::Workspace(link.workspace_id), &this_link).await?;
    Ok(AllTime { clicks: link.clicks, imported })
}
