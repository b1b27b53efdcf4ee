//! Where this site lets a link lead.

use duan_model::destination::Destination;
use duan_model::text::links as text;
use duan_model::{ErrorCode, Result};

use super::LinkStore;

/// One that is neither a short URL of this server nor blocked. Errors stand at the field `url`.
pub fn destination(store: &LinkStore, typed: &str) -> Result<Destination> {
    let destination = Destination::parse(typed, &store.config.schemes)?;
    if destination.url().host_str().is_some_and(duan_edge::has_placeholder) {
        return Err(ErrorCode::InvalidUrl.because(text::path_in_host()).at("url"));
    }
    if store.edge.domains.locate(destination.url()).is_some() {
        return Err(ErrorCode::InvalidUrl.because(text::url_own()).at("url"));
    }
    if store.edge.policy.blocks_url(destination.url().as_str()) {
        return Err(ErrorCode::BlockedDestination.because(text::url_blocked()).at("url"));
    }
    Ok(destination)
}
