//! Reads ClickHouse's format Native, which has blocks of whole columns, as far as duan's queries use it.

use std::io::{self, BufRead, Read};

use foldhash::fast::RandomState;
use hashbrown::HashMap;

/// Far above what ClickHouse sends. An error's text in place of a block must not be taken for a size.
const MOST_ROWS: usize = 1 << 24;
const MOST_TEXT_BYTES: usize = 1 << 16;

/// Some rows, by column.
#[derive(Default)]
pub struct ColumnBlock {
    pub rows: usize,
    /// The columns of integers, times and two-byte strings, in order.
    pub numbers: Vec<Vec<i64>>,
    /// The column of strings, of which a query has one at most.
    pub text: Coded,
}

/// A column of strings that has each only once.
#[derive(Default)]
pub struct Coded {
    pub names: Vec<String>,
    /// For each row, a place in `names`.
    pub codes: Vec<u32>,
}

impl ColumnBlock {
    /// Each row's first `N` numbers.
    pub fn each<const N: usize>(&self) -> impl Iterator<Item = [i64; N]> {
        (0..self.rows).map(|row| std::array::from_fn(|column| self.numbers[column][row]))
    }
}

impl Coded {
    pub fn each(&self) -> impl Iterator<Item = &str> {
        self.codes.iter().map(|&code| self.names[code as usize].as_str())
    }
}

/// None at the end.
pub(super) fn read(from: &mut impl BufRead) -> io::Result<Option<ColumnBlock>> {
    if from.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let (columns, rows) = (length(from, MOST_ROWS)?, length(from, MOST_ROWS)?);
    let (mut block, mut bytes) = (ColumnBlock { rows, ..ColumnBlock::default() }, Vec::new());
    for _ in 0..columns {
        // Its name, and then its type.
        string(from, &mut bytes)?;
        string(from, &mut bytes)?;
        let column = match &bytes[..] {
            b"String" => {
                block.text = strings(from, rows)?;
                continue;
            }
            b"UInt8" => numbers(from, rows, |[byte]| byte.into()),
            b"Int16" => numbers(from, rows, |bytes| i16::from_le_bytes(bytes).into()),
            b"UInt16" | b"FixedString(2)" => numbers(from, rows, |bytes| u16::from_le_bytes(bytes).into()),
            b"UInt32" | b"DateTime" => numbers(from, rows, |bytes| u32::from_le_bytes(bytes).into()),
            b"UInt64" | b"Int64" => numbers(from, rows, i64::from_le_bytes),
            other => Err(io::Error::other(format!("{:?} is no known type", String::from_utf8_lossy(other)))),
        };
        block.numbers.push(column?);
    }
    Ok(Some(block))
}

fn numbers<const N: usize>(from: &mut impl Read, rows: usize, value: impl Fn([u8; N]) -> i64) -> io::Result<Vec<i64>> {
    let mut values = vec![[0; N]; rows];
    from.read_exact(values.as_flattened_mut())?;
    Ok(values.into_iter().map(value).collect())
}

fn strings(from: &mut impl Read, rows: usize) -> io::Result<Coded> {
    let (mut coded, mut bytes) = (Coded::default(), Vec::new());
    let mut known = HashMap::<Vec<u8>, u32, RandomState>::default();
    for _ in 0..rows {
        string(from, &mut bytes)?;
        coded.codes.push(*known.entry_ref(&bytes[..]).or_insert_with(|| {
            coded.names.push(String::from_utf8_lossy(&bytes).into_owned());
            coded.names.len() as u32 - 1
        }));
    }
    Ok(coded)
}

fn string(from: &mut impl Read, into: &mut Vec<u8>) -> io::Result<()> {
    into.resize(length(from, MOST_TEXT_BYTES)?, 0);
    from.read_exact(into)
}

/// Seven bits to a byte, the lowest first.
fn length(from: &mut impl Read, most: usize) -> io::Result<usize> {
    let (mut length, mut byte) = (0, [0x80]);
    for shift in [0, 7, 14, 21] {
        from.read_exact(&mut byte)?;
        length |= usize::from(byte[0] & 0x7F) << shift;
        if byte[0] < 0x80 {
            break;
        }
    }
    if byte[0] < 0x80 && length <= most { Ok(length) } else { Err(io::Error::other("a length is out of bounds")) }
}
