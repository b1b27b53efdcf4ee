//! A link's preview card: what it may hold, and who may have one.

use duan_model::link::{PreviewCard, limits};
use duan_model::text::links as text;
use duan_model::{ErrorCode, Result};
use sea_orm::ConnectionTrait;
use serde_json::{Value, json};

use super::fields::free_text;
use crate::config::Config;
use crate::db::entities::link;
use crate::workspaces;

/// The `preview` column. A card with nothing on it is none. `check` makes a destination of the image's URL.
pub fn card(typed: &PreviewCard, check: impl Fn(&str) -> Result<String>) -> Result<Option<Value>> {
    let words = |typed: &Option<String>, most, too_long| {
        free_text(&typed.as_deref().unwrap_or_default().replace(['\r', '\n'], " "), "preview", most, too_long)
    };
    let image = typed.image.as_deref().filter(|image| !image.trim().is_empty()).map(check);
    let image = image.transpose().map_err(|error| error.at("preview"))?;
    check_image(image.as_deref())?;
    let card = PreviewCard {
        title: words(&typed.title, limits::CARD_TITLE_CHARS, text::bad_card_title as fn(usize) -> _)?,
        description: words(&typed.description, limits::CARD_DESCRIPTION_CHARS, text::bad_card_description)?,
        image,
    };
    Ok((card != PreviewCard::default()).then(|| json!(card)))
}

pub(super) fn check_image(image: Option<&str>) -> Result<()> {
    if image.is_some_and(|image| !image.starts_with("https://")) {
        return Err(ErrorCode::InvalidUrl.because(text::bad_card_image()).at("preview"));
    }
    Ok(())
}

/// Refuses a link's card if its workspace may have none. A card can make any page look like another.
pub(super) async fn must_be_allowed(db: &impl ConnectionTrait, config: &Config, link: &link::Model) -> Result<()> {
    if link.preview.is_none() || workspaces::is_trusted(db, config, link.workspace()).await? {
        return Ok(());
    }
    Err(ErrorCode::Forbidden.because(text::no_cards_here()).at("preview"))
}
