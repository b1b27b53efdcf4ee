//! The four ways to stop a link, as the admin's pages offer them: first what it would do, then doing it.

use duan_model::moderation::{Block, BlockInput, BlockKind, Forecast, Measure, UserChange};
use duan_model::text::moderation as text;
use duan_model::{Error, ErrorCode, Result, UserId};

use super::{Moderation, blocks, reports, users};
use crate::scope::Scope;

/// `value` is a link's id or short URL, a URL, a host or a user's id, as `measure` says.
pub async fn forecast(moderation: &Moderation, scope: &Scope, measure: Measure, value: String) -> Result<Forecast> {
    scope.must_be_admin()?;
    let Some(input) = block_input(moderation, measure, &value).await? else {
        let user = users::get(&moderation.db, scope, user_id(&value)?).await?;
        let sentence = text::ban_would(user.email, user.links);
        return Ok(Forecast { measure, value, sentence, examples: Vec::new() });
    };
    let impact = blocks::impact(moderation, scope, input).await.map_err(beside_value)?;
    let name: String = impact.value.chars().take(200).collect();
    let sentence = match impact.kind {
        BlockKind::Url => text::url_block_would(name, impact.links, impact.owners),
        BlockKind::Host => text::host_block_would(name, impact.links, impact.owners),
        BlockKind::Link => text::link_block_would(name, impact.links),
    };
    Ok(Forecast { measure, value, sentence, examples: impact.examples })
}

/// Gives the block whose lifting would undo this: none for a ban, or for what was blocked already.
pub async fn take(moderation: &Moderation, scope: &Scope, measure: Measure, value: &str) -> Result<Option<Block>> {
    scope.must_be_admin()?;
    if let Some(input) = block_input(moderation, measure, value).await? {
        let is_new = !blocks::exists(moderation, scope, input.clone()).await?;
        let block = blocks::add(moderation, scope, input).await?;
        return Ok(is_new.then_some(block));
    }
    let ban = UserChange { banned: Some(true), ..UserChange::default() };
    users::change(moderation, scope, user_id(value)?, ban).await?;
    Ok(None)
}

async fn block_input(moderation: &Moderation, measure: Measure, value: &str) -> Result<Option<BlockInput>> {
    let mut input = BlockInput::default();
    match measure {
        Measure::Ban => return Ok(None),
        Measure::Url => input.url = Some(value.to_owned()),
        Measure::Host => input.host = Some(value.to_owned()),
        Measure::Link if let Ok(id) = value.parse() => input.link_id = Some(id),
        Measure::Link => {
            let unknown = || beside_value(ErrorCode::NotFound.because(text::no_such_short_url()));
            input.link_id = Some(reports::find_link(moderation, value).await?.ok_or_else(unknown)?.id);
        }
    }
    Ok(Some(input))
}

fn user_id(value: &str) -> Result<UserId> {
    value.parse().map_err(|_| Error::not_found())
}

fn beside_value(error: Error) -> Error {
    error.at("value")
}
