//! The Shlink and YOURLS APIs, so that their clients work unchanged. Each translates onto the same capabilities.

mod shlink;
mod yourls;

use axum::Router;
use axum::http::Uri;
use duan_model::text::imports as text;
use duan_model::{Error, Result};
use tower_http::cors::CorsLayer;

use crate::App;

pub use shlink::{escape_code, qr_code};

/// These routes guard themselves with `app.db.guard`, so that an outage is answered in their own format.
pub fn routes(app: &App) -> Router<App> {
    // No cookie counts here, so a page on any site may call with a key of its own.
    shlink::routes(app).merge(yourls::routes()).layer(CorsLayer::permissive())
}

/// The parameters of a query or a form. One that is empty counts as left out.
struct Params(Vec<(String, String)>);

impl Params {
    fn parse(encoded: &[u8]) -> Self {
        Self(url::form_urlencoded::parse(encoded).into_owned().collect())
    }

    fn of(uri: &Uri) -> Self {
        Self::parse(uri.query().unwrap_or_default().as_bytes())
    }

    fn extend(&mut self, Self(later): Self) {
        self.0.extend(later);
    }

    /// As in PHP, the last of a name counts.
    fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.0.iter().rfind(|(other, _)| other == name)?;
        if value.is_empty() { None } else { Some(value) }
    }

    /// The values of `name[]`, `name[0]` and so on.
    fn list(&self, name: &str) -> Vec<String> {
        let items = self.0.iter().filter(|(item, _)| item.split('[').next() == Some(name));
        items.map(|(_, value)| value.clone()).collect()
    }

    fn number(&self, name: &str) -> Result<Option<i32>> {
        self.get(name).map(|value| value.parse().map_err(|_| invalid(name))).transpose()
    }
}

fn invalid(name: &str) -> Error {
    Error::invalid(name, text::bad_parameter(name))
}
