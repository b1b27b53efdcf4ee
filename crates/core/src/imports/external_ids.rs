//! An external id is one link's in a workspace, so the first row with it wins.

use duan_model::text::links::external_id_taken;
use duan_model::{ErrorCode, Result, WorkspaceId};
use foldhash::HashSet;
use sea_orm::DatabaseTransaction;

use super::notes::Note;
use super::parse::ParsedRow;
use super::statements::select;
use crate::db::entities::link::WORKSPACE;

pub fn any_in(parsed_rows: &[ParsedRow]) -> bool {
    parsed_rows.iter().any(|parsed| parsed.link.external_id.is_some())
}

/// A row whose id is taken loses it if a code is at stake, and is otherwise better put right.
pub async fn settle(txn: &DatabaseTransaction, owner: WorkspaceId, parsed_rows: &mut [ParsedRow]) -> Result<()> {
    let wanted: Vec<String> = parsed_rows.iter().filter_map(|parsed| parsed.link.external_id.clone()).collect();
    if wanted.is_empty() {
        return Ok(());
    }
    let in_use = format!(
        "SELECT external_id FROM unnest($2::text[]) wanted,
         LATERAL (SELECT external_id FROM links l WHERE {WORKSPACE} = $1 AND external_id = wanted OFFSET 0) found"
    );
    let mut taken: HashSet<String> =
        select(txn, &in_use, vec![owner.into(), wanted.into()]).await?.into_iter().collect();
    for parsed in parsed_rows.iter_mut().filter(|parsed| parsed.refusal.is_none()) {
        if parsed.link.external_id.as_ref().is_none_or(|id| taken.insert(id.clone())) {
            continue;
        }
        if parsed.claims.is_empty() {
            parsed.refusal = Some(ErrorCode::ExternalIdTaken.because(external_id_taken()));
        } else {
            parsed.link.external_id = None;
            parsed.notes.push(Note::TakenExternalId);
        }
    }
    Ok(())
}
