//! One code and what a redirect needs of its link.

use std::borrow::Cow;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};

use chrono::{DateTime, Utc};
use duan_model::link::{PreviewCard, Rule, SplitTarget, Standing, Status};
use duan_model::{DomainId, LinkId, UserId};
use serde::{Deserialize, Serialize};

use crate::Policy;

/// A domain and a folded code: the name of all the codes there that fold alike.
pub type CodeKey = (DomainId, String);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CachedLink<'a> {
    /// The code, then the URL.
    text: Cow<'a, str>,
    code_len: u16,
    pub domain_id: DomainId,
    /// 0 for a code whose link was deleted.
    pub link_id: LinkId,
    pub owner_id: UserId,
    /// Unix seconds; `u32::MAX` for never.
    pub expires_at: u32,
    pub any_case: bool,
    pub disabled: bool,
    pub options: Option<Arc<Options>>,
    #[serde(skip)]
    pub(crate) block_memo: BlockMemo,
}

/// What few links have, so that the others pay nothing for it. Fields are read from the columns of the same name.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub starts_at: Option<DateTime<Utc>>,
    pub max_clicks: Option<i64>,
    /// As of the last change. The database has the last word on whether a click is left.
    pub clicks_used: i64,
    pub password_hash: Option<String>,
    pub forward_query: bool,
    pub fallback_url: Option<String>,
    pub rules: Vec<Rule>,
    pub split: Vec<SplitTarget>,
    pub forward_path: bool,
    pub members_only: bool,
    pub redirect_status: Option<u16>,
    pub preview: Option<PreviewCard>,
    /// Of a link that forwards paths: the folded codes under this one, in order. None if there are too many to hold.
    pub longer_codes: Option<Vec<String>>,
    /// What marks the clicks of each target, once the targets have been changed. Until then its place does.
    pub target_numbers: Vec<u8>,
    /// Roughly what all this takes in memory.
    pub bytes: usize,
}

/// The policy's last answer (lowest bit) and one more than its generation then, in 31 bits. It makes a block list of
/// any length cost a redirect one comparison.
#[derive(Debug, Default)]
pub(crate) struct BlockMemo(AtomicU32);

impl BlockMemo {
    pub fn get(&self) -> u32 {
        self.0.load(Relaxed)
    }

    pub fn set(&self, memo: u32) {
        self.0.store(memo, Relaxed);
    }
}

impl Clone for BlockMemo {
    fn clone(&self) -> Self {
        Self(self.get().into())
    }
}

impl<'a> CachedLink<'a> {
    /// A plain link that matches exactly and never expires.
    pub fn new(domain_id: DomainId, code: &str, link_id: LinkId, url: &str) -> Self {
        Self::of_text(domain_id, link_id, [code, url].concat().into(), code.len() as u16)
    }

    pub(crate) fn of_text(domain_id: DomainId, link_id: LinkId, text: Cow<'a, str>, code_len: u16) -> Self {
        Self {
            text,
            code_len,
            domain_id,
            link_id,
            owner_id: UserId(0),
            expires_at: u32::MAX,
            any_case: false,
            disabled: false,
            options: None,
            block_memo: BlockMemo::default(),
        }
    }

    /// A copy that outlives the table's lock.
    pub fn owned(&self) -> CachedLink<'static> {
        let (options, block_memo) = (self.options.clone(), self.block_memo.clone());
        CachedLink { text: self.text.to_string().into(), options, block_memo, ..*self }
    }

    pub fn code(&self) -> &str {
        &self.text[..self.code_len.into()]
    }

    pub fn url(&self) -> &str {
        &self.text[self.code_len.into()..]
    }

    /// Every address that the link can lead to, or show.
    pub fn urls(&self) -> impl Iterator<Item = &str> {
        let Options { fallback_url, rules, split, preview, .. } = self.options();
        let image = preview.iter().flat_map(|card| &card.image);
        let of_rules = rules.iter().map(|rule| &rule.url);
        let of_split = split.iter().map(|target| &target.url);
        fallback_url.iter().chain(of_rules).chain(of_split).chain(image).map(String::as_str).chain([self.url()])
    }

    /// Where the visitors of an active link can end up. A split takes the place of the link's own URL.
    pub fn destinations(&self) -> impl Iterator<Item = &str> {
        let Options { rules, split, .. } = self.options();
        let own = split.is_empty().then(|| self.url());
        let of_rules = rules.iter().map(|rule| rule.url.as_str());
        let of_split = split.iter().map(|target| target.url.as_str());
        own.into_iter().chain(of_rules).chain(of_split)
    }

    pub fn options(&self) -> &Options {
        static NONE: LazyLock<Options> = LazyLock::new(Options::default);
        self.options.as_deref().unwrap_or_else(|| &NONE)
    }

    pub fn is_deleted(&self) -> bool {
        self.link_id == LinkId(0)
    }

    /// Whether a visitor must do something first: sign in, give a password, or take one of a limited number of clicks.
    pub fn is_guarded(&self) -> bool {
        let options = self.options();
        options.members_only || options.max_clicks.is_some() || options.password_hash.is_some()
    }

    /// A deleted link counts as disabled.
    pub fn status(&self, policy: &Policy, now: u32) -> Status {
        let options = self.options();
        let standing = Standing {
            blocked: !self.is_deleted() && self.is_stopped(policy),
            disabled: self.disabled || self.is_deleted(),
            used_up: options.max_clicks.is_some_and(|most| options.clicks_used >= most),
            starts_at: options.starts_at.map(|start| start.timestamp()),
            expires_at: Some(self.expires_at.into()),
        };
        standing.status(now.into())
    }

    fn is_stopped(&self, policy: &Policy) -> bool {
        let current = policy.generation().wrapping_add(1) << 2 >> 1;
        let remembered = self.block_memo.get();
        if remembered & !1 == current {
            return remembered & 1 == 1;
        }
        let stopped = policy.stops(self.link_id, self.owner_id, self.urls());
        self.block_memo.set(current | u32::from(stopped));
        stopped
    }
}

/// All the codes of one domain that fold alike, oldest first. Nearly always there is one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum CodeGroup<'a> {
    One(CachedLink<'a>),
    Many(Box<[CachedLink<'a>]>),
}

impl<'a> CodeGroup<'a> {
    pub fn links(&self) -> &[CachedLink<'a>] {
        match self {
            Self::One(link) => std::slice::from_ref(link),
            Self::Many(links) => links,
        }
    }

    /// The link that answers `code`: an exact match, or else the oldest live one that answers in any case.
    pub fn pick(&self, code: &str) -> Option<&CachedLink<'a>> {
        let links = self.links();
        let loose = || links.iter().filter(|link| link.any_case).min_by_key(|link| link.is_deleted());
        links.iter().find(|link| link.code() == code).or_else(loose)
    }

    pub(crate) fn owned(&self) -> CodeGroup<'static> {
        self.links().iter().map(CachedLink::owned).collect::<Vec<_>>().into()
    }
}

impl<'a> From<Vec<CachedLink<'a>>> for CodeGroup<'a> {
    fn from(links: Vec<CachedLink<'a>>) -> Self {
        match <[CachedLink<'a>; 1]>::try_from(links) {
            Ok([one]) => Self::One(one),
            Err(many) => Self::Many(many.into()),
        }
    }
}
