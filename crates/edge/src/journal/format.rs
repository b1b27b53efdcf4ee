//! A journal file's bytes. Numbers are little-endian. Later versions must go on reading this.
//!
//! ```text
//! file:   "duanjnl2"  installation id (16)  file id (16)  file size (8)  record…  zeros to the end
//! record: length of the body (1)  CRC-32 of the body (4)  body
//! body:   link id (8)  Unix seconds (4)  split target, or 255 (1)  the visitor's hash (8)  visitor
//! ```
//!
//! A file of 0.1.0 starts with `duanjnl1`, and its records have no hash.

use duan_model::LinkId;
use uuid::Uuid;

use super::Click;
use crate::visitor::Visitor;

pub const HEADER_BYTES: usize = 48;
const FRAME_BYTES: usize = 5;
const VISITOR_AT: usize = FRAME_BYTES + 21;
pub const MAX_RECORD_BYTES: usize = VISITOR_AT + Visitor::MAX_BYTES;
const _: () = assert!(MAX_RECORD_BYTES - FRAME_BYTES <= u8::MAX as usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RecordLayout {
    /// Its clicks make no visits.
    WithoutHashes,
    WithHashes,
}

impl RecordLayout {
    fn magic(self) -> &'static [u8] {
        match self {
            Self::WithoutHashes => b"duanjnl1",
            Self::WithHashes => b"duanjnl2",
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct FileHeader {
    pub layout: RecordLayout,
    pub installation: Uuid,
    pub file: Uuid,
    pub size: u64,
}

impl FileHeader {
    pub fn encode(&self) -> Vec<u8> {
        [self.layout.magic(), self.installation.as_bytes(), self.file.as_bytes(), &self.size.to_le_bytes()].concat()
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let layout = [RecordLayout::WithoutHashes, RecordLayout::WithHashes]
            .into_iter()
            .find(|it| bytes.starts_with(it.magic()))?;
        let (installation, rest) = bytes.strip_prefix(layout.magic())?.split_first_chunk()?;
        let (file, rest) = rest.split_first_chunk()?;
        let size = u64::from_le_bytes(*rest.first_chunk()?);
        Some(Self { layout, installation: Uuid::from_bytes(*installation), file: Uuid::from_bytes(*file), size })
    }
}

pub fn encode<'a>(click: &Click, buffer: &'a mut [u8; MAX_RECORD_BYTES]) -> &'a [u8] {
    let end = VISITOR_AT + click.visitor.encode(buffer.last_chunk_mut().expect("the visitor comes last"));
    let (frame, body) = buffer[..end].split_at_mut(FRAME_BYTES);
    body[..8].copy_from_slice(&click.link_id.0.to_le_bytes());
    body[8..12].copy_from_slice(&click.at.to_le_bytes());
    body[12] = click.target.unwrap_or(u8::MAX);
    body[13..21].copy_from_slice(&click.visitor.hash.to_le_bytes());
    frame[0] = body.len() as u8;
    frame[1..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    &buffer[..end]
}

/// The click at the start of `bytes`, and its record's length.
fn decode(layout: RecordLayout, bytes: &[u8]) -> Option<(Click, usize)> {
    let (&length, rest) = bytes.split_first()?;
    let (checksum, rest) = rest.split_first_chunk()?;
    let body = rest.get(..length.into())?;
    let (link_id, rest) = body.split_first_chunk()?;
    let (at, rest) = rest.split_first_chunk()?;
    let (&target, rest) = rest.split_first()?;
    let (hash, visitor) = if layout == RecordLayout::WithHashes { rest.split_first_chunk()? } else { (&[0; 8], rest) };
    if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
        return None;
    }
    let click = Click {
        link_id: LinkId(i64::from_le_bytes(*link_id)),
        at: u32::from_le_bytes(*at),
        target: (target != u8::MAX).then_some(target),
        visitor: Visitor { hash: i64::from_le_bytes(*hash), ..Visitor::decode(visitor)? },
    };
    Some((click, FRAME_BYTES + body.len()))
}

#[derive(Debug, Default, PartialEq)]
pub struct Scan {
    /// Where the last whole record ends.
    pub end: usize,
    pub damaged_bytes: usize,
}

/// Gives each whole record in `bytes` to `each`, with where it starts, and finds its way past damage.
pub fn scan(layout: RecordLayout, bytes: &[u8], mut each: impl FnMut(usize, Click)) -> Scan {
    let written = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let mut scan = Scan::default();
    let mut at = 0;
    while at < written {
        let Some((click, length)) = decode(layout, &bytes[at..]) else {
            at += 1;
            continue;
        };
        each(at, click);
        scan.damaged_bytes += at - scan.end;
        at += length;
        scan.end = at;
    }
    // The length is written last. A record without one is where the process died, before its redirect was sent.
    let rest = bytes.get(scan.end..written).unwrap_or_default();
    if rest.len() > MAX_RECORD_BYTES || rest.first().is_some_and(|&length| length != 0) {
        scan.damaged_bytes += rest.len();
    }
    scan
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn clicks() -> impl Strategy<Value = Vec<Click>> {
        let click = (1..i64::MAX, any::<u32>(), prop::option::of(0..20u8)).prop_map(|(link_id, at, target)| Click {
            link_id: LinkId(link_id),
            at,
            target,
            visitor: Visitor { hash: !link_id, ..Visitor::default() },
        });
        prop::collection::vec(click, 1..30)
    }

    fn records(clicks: &[Click]) -> Vec<Vec<u8>> {
        clicks.iter().map(|click| encode(click, &mut [0; MAX_RECORD_BYTES]).to_vec()).collect()
    }

    fn read(bytes: &[u8]) -> (Vec<Click>, Scan) {
        let mut found = Vec::new();
        let scan = scan(RecordLayout::WithHashes, bytes, |_, click| found.push(click));
        (found, scan)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn a_write_that_was_cut_off_is_neither_a_click_nor_damage(clicks in clicks(), copied in 0..MAX_RECORD_BYTES) {
            let mut records = records(&clicks);
            let mut torn = records.pop().unwrap();
            torn.truncate(copied + 1);
            torn[0] = 0;
            let whole = records.concat();
            let expected = (clicks[..records.len()].to_vec(), Scan { end: whole.len(), damaged_bytes: 0 });
            prop_assert_eq!(read(&[whole, torn, vec![0; 300]].concat()), expected);
        }

        #[test]
        fn a_damaged_byte_costs_one_click_and_is_reported(
            mut clicks in clicks(), record: prop::sample::Index, byte: prop::sample::Index, flip in 1..=255u8,
        ) {
            let mut records = records(&clicks);
            let hit = record.index(records.len());
            let at = byte.index(records[hit].len());
            records[hit][at] ^= flip;
            prop_assume!(hit + 1 < records.len() || records[hit][0] != 0);
            clicks.remove(hit);
            let (found, scan) = read(&records.concat());
            prop_assert_eq!(found, clicks);
            prop_assert!(scan.damaged_bytes > 0);
        }

        #[test]
        fn noise_holds_no_clicks(noise: Vec<u8>) {
            let (found, _) = read(&noise);
            prop_assert_eq!(found, []);
        }
    }
}
