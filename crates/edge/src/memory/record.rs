//! A link packed into bytes, so that it takes little memory and one read of it finds everything.
//!
//! ```text
//! flags (1)  code's length (1)  URL's length (2)  domain (2)  stamp (6)  link (8)  owner (4)  expiry (4)  code  URL
//! ```
//!
//! What does not fit, such as a link with options, is kept apart. Its record has no text, and its key in place of a link.

use duan_model::{DomainId, LinkId, UserId};

use crate::{CachedLink, CodeGroup};

pub const RECORD_HEAD_BYTES: usize = 28;
/// Longer URLs are kept apart, so that no number of them makes a shard slow to move.
const LONGEST_URL: usize = 4 << 10;

// Where each field of the head begins.
const FLAGS_AT: usize = 0;
const CODE_LENGTH_AT: usize = 1;
const URL_LENGTH_AT: usize = 2;
const DOMAIN_AT: usize = 4;
const STAMP_AT: usize = 6;
const LINK_AT: usize = 12;
const OWNER_AT: usize = 20;
const EXPIRY_AT: usize = 24;

const ANY_CASE: u8 = 1;
const DISABLED: u8 = 2;
const APART: u8 = 4;

/// Its text is UTF-8, split between two characters.
#[derive(Clone, Copy)]
pub struct PackedLink<'a>(&'a [u8]);

impl<'a> PackedLink<'a> {
    /// The record at the start of `bytes`.
    ///
    /// # Safety
    ///
    /// `pack` or `pack_key` must have written it.
    pub unsafe fn at(bytes: &'a [u8]) -> Self {
        Self(&bytes[..length(bytes)])
    }

    /// The same for bytes from a file.
    pub fn checked(bytes: &'a [u8]) -> Option<Self> {
        let record = bytes.get(..length(bytes.get(..RECORD_HEAD_BYTES)?))?;
        let text = str::from_utf8(&record[RECORD_HEAD_BYTES..]).ok()?;
        (record[FLAGS_AT] & APART == 0 && text.is_char_boundary(record[CODE_LENGTH_AT].into())).then_some(Self(record))
    }

    pub fn bytes(self) -> &'a [u8] {
        self.0
    }

    pub fn stamp(self) -> u64 {
        u64::from_le_bytes(self.field(STAMP_AT)) << 16 >> 16
    }

    /// Where its group is, if that is kept apart.
    pub fn key(self) -> Option<usize> {
        (self.0[FLAGS_AT] & APART != 0).then(|| u64::from_le_bytes(self.field(LINK_AT)) as usize)
    }

    pub fn link(self) -> CachedLink<'a> {
        // SAFETY: each way to make a record sees to it.
        let text = unsafe { str::from_utf8_unchecked(&self.0[RECORD_HEAD_BYTES..]) };
        let domain_id = DomainId(u16::from_le_bytes(self.field(DOMAIN_AT)).into());
        let link_id = LinkId(i64::from_le_bytes(self.field(LINK_AT)));
        let mut link = CachedLink::of_text(domain_id, link_id, text.into(), self.0[CODE_LENGTH_AT].into());
        link.owner_id = UserId(u32::from_le_bytes(self.field(OWNER_AT)).into());
        link.expires_at = u32::from_le_bytes(self.field(EXPIRY_AT));
        link.any_case = self.0[FLAGS_AT] & ANY_CASE != 0;
        link.disabled = self.0[FLAGS_AT] & DISABLED != 0;
        link
    }

    fn field<const N: usize>(self, at: usize) -> [u8; N] {
        *self.0[at..].first_chunk().expect("a record has its head")
    }
}

fn length(head: &[u8]) -> usize {
    let code = usize::from(head[CODE_LENGTH_AT]);
    let url = usize::from(u16::from_le_bytes([head[URL_LENGTH_AT], head[URL_LENGTH_AT + 1]]));
    RECORD_HEAD_BYTES + code + url
}

/// The group's one link, if a record can hold all of it.
pub fn packable<'a, 'b>(group: &'a CodeGroup<'b>) -> Option<&'a CachedLink<'b>> {
    let CodeGroup::One(link) = group else { return None };
    let fits = link.options.is_none()
        && link.code().len() <= u8::MAX.into()
        && link.url().len() <= LONGEST_URL
        && u16::try_from(link.domain_id.0).is_ok()
        && u32::try_from(link.owner_id.0).is_ok();
    fits.then_some(link)
}

/// Adds the record of a `packable` link to `out`.
pub fn pack(link: &CachedLink<'_>, stamp: u64, out: &mut Vec<u8>) {
    let flags = if link.any_case { ANY_CASE } else { 0 } | if link.disabled { DISABLED } else { 0 };
    out.extend_from_slice(&[flags, link.code().len().try_into().expect("the link is packable")]);
    out.extend_from_slice(&u16::try_from(link.url().len()).expect("the link is packable").to_le_bytes());
    out.extend_from_slice(&(link.domain_id.0 as u16).to_le_bytes());
    out.extend_from_slice(&stamp.to_le_bytes()[..6]);
    out.extend_from_slice(&link.link_id.0.to_le_bytes());
    out.extend_from_slice(&(link.owner_id.0 as u32).to_le_bytes());
    out.extend_from_slice(&link.expires_at.to_le_bytes());
    out.extend_from_slice(link.code().as_bytes());
    out.extend_from_slice(link.url().as_bytes());
}

/// Adds the record of a group that is kept apart under `key`.
pub fn pack_key(key: usize, stamp: u64, out: &mut Vec<u8>) {
    let start = out.len();
    pack(&CachedLink::of_text(DomainId::DEFAULT, LinkId(key as i64), "".into(), 0), stamp, out);
    out[start + FLAGS_AT] = APART;
}
