//! How a preview card will look in a chat. Pages load nothing from outside, so the image's address stands in for it.

use duan_model::link::PreviewCard;
use duan_model::text::link_pages as text;
use leptos::prelude::*;

use super::{Glyph, Icon};
use crate::ui::context::t;

pub fn sketch(PreviewCard { title, description, image }: PreviewCard, host: &str) -> AnyView {
    let image = image.map(|url| {
        view! { <div class="sketch-image"><Icon glyph=Glyph::Picture/><span class="truncate">{url}</span></div> }
    });
    view! {
        <div class="sketch" role="group" aria-label=t(text::card_sketch())>
            {image}
            <p class="muted small">{host.to_owned()}</p>
            <strong>{title}</strong>
            <p class="small">{description}</p>
        </div>
    }
    .into_any()
}
