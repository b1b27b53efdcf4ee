//! Shortening every URL in a text, all or nothing.

use duan_model::link::LinkInput;
use duan_model::post::{self, MOST_CHARS, Post};
use duan_model::text::links as text;
use duan_model::{Error, ErrorCode, Result};

use super::LinkStore;
use super::create::{NewLink, save};
use crate::scope::Scope;

pub async fn shorten_post(store: &LinkStore, scope: &Scope, typed: &str) -> Result<Post> {
    shorten_post_with_moves(store, scope, typed, "").await
}

/// `moves` says where the writer has put the ends of some URLs.
pub async fn shorten_post_with_moves(store: &LinkStore, scope: &Scope, typed: &str, moves: &str) -> Result<Post> {
    let editor = scope.editor()?;
    if typed.chars().count() > MOST_CHARS {
        return Err(Error::invalid("text", text::post_too_long(MOST_CHARS)));
    }
    let mut new_links: Vec<NewLink> = Vec::new();
    let mut places = Vec::new();
    for found in post::urls_in(typed, moves) {
        let url = found.as_str();
        let input = LinkInput { url: Some(Some(url.to_owned())), reuse: Some(true), ..Default::default() };
        let new_link = match NewLink::new(store, scope, input).await {
            Ok(new_link) => new_link,
            Err(error) if error.code == ErrorCode::InvalidUrl => continue,
            Err(error) if error.code == ErrorCode::Forbidden => return Err(error),
            Err(error) => return Err(error.code.because(text::post_refused(url)).at("text")),
        };
        let place = match new_links.iter().position(|earlier| earlier.link.url == new_link.link.url) {
            Some(place) => place,
            None => {
                new_links.push(new_link);
                new_links.len() - 1
            }
        };
        places.push((found.range(), place));
    }
    let links: Vec<_> = save(store, editor, new_links).await?.into_iter().map(|made| made.link).collect();
    let mut text = typed.to_owned();
    for (range, place) in places.into_iter().rev() {
        text.replace_range(range, &links[place].short_url);
    }
    Ok(Post { length: post::length(&text), text, links })
}
