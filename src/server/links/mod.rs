//! Making, finding and changing links.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::App;
use super::accounts::Actor;
use crate::model::Result;
use crate::model::link::{Link, LinkInput, LinkPage, LinkQuery, Shortened};

/// The form in which codes that differ only in letter case or Unicode composition are equal.
pub fn fold(code: &str) -> Cow<'_, str> {
    if code.is_ascii() {
        return code.to_ascii_lowercase().into();
    }
    caseless::default_case_fold_str(&code.nfd().collect::<String>()).nfc().collect::<String>().into()
}

/// The domains that an admin added, in memory.
#[derive(Default)]
pub struct Domains {}

impl Domains {
    pub async fn reload(&self, _app: &App) -> Result<()> {
        Ok(())
    }

    /// The domain for a `Host` header; 0, the default domain, if it is unknown. Called on every redirect.
    pub fn id_for_host(&self, _host: &str) -> i32 {
        0
    }

    pub fn root_url(&self, _id: i32) -> Option<String> {
        None
    }

    pub fn not_found_url(&self, _id: i32) -> Option<String> {
        None
    }
}

/// Each user's allowance of new links.
#[derive(Default)]
pub struct Limits {}

pub fn short_url(_app: &App, _domain_id: i32, _code: &str) -> String {
    todo!()
}

/// The QR code of a short URL (with `?qr` added), as an `<svg>` element.
pub fn qr_svg(_short_url: &str) -> Result<String> {
    todo!()
}

pub async fn create(_app: &App, _actor: &Actor, _input: LinkInput) -> Result<Shortened> {
    todo!()
}

/// Another user's link is not found, except by an admin.
pub async fn get(_app: &App, _actor: &Actor, _id: i64) -> Result<Link> {
    todo!()
}

/// The links that still exist among `ids`, in that order, whoever owns them.
pub async fn by_ids(_app: &App, _ids: &[i64]) -> Result<Vec<Link>> {
    todo!()
}

pub async fn list(_app: &App, _actor: &Actor, _query: LinkQuery) -> Result<LinkPage> {
    todo!()
}

pub async fn update(_app: &App, _actor: &Actor, _id: i64, _input: LinkInput) -> Result<Link> {
    todo!()
}

pub async fn delete(_app: &App, _actor: &Actor, _id: i64) -> Result<()> {
    todo!()
}

/// Deletes all of an account's links and retires their codes. It may be run again after an interruption.
pub async fn delete_all(_app: &App, _user_id: i64) -> Result<()> {
    todo!()
}

/// Starts this capability's background work.
pub fn start(_app: &App) {}
