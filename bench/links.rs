//! The links that every server is given. `visitors.lua` works out the same codes.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

/// The code of the link that is `rank`th in popularity, from 1.
pub fn code(rank: u64) -> String {
    format!("{:07x}", rank * 40_692_221 % 268_435_399)
}

/// A rank's chance falls as 1/rank.
pub fn popular_rank(links: u64) -> u64 {
    ((links + 1) as f64).powf(rand::random()) as u64
}

/// A URL of 100 bytes.
pub fn url(code: &str) -> String {
    format!("https://www.example.com/articles/2026/{code}/a-title-of-the-usual-length?utm_source=newsletter&n=01")
}

/// The codes of `count` links, in an order that has nothing to do with their popularity.
pub fn codes(count: u64) -> Vec<String> {
    let mut codes: Vec<String> = (1..=count).map(code).collect();
    codes.sort_by_key(|code| code.bytes().rev().fold(0u64, |key, byte| key << 8 | u64::from(byte)));
    codes
}

pub fn write_csv(file: &Path, count: u64) -> anyhow::Result<()> {
    let mut csv = BufWriter::new(File::create(file)?);
    writeln!(csv, "alias,url")?;
    for code in codes(count) {
        writeln!(csv, "{code},{}", url(&code))?;
    }
    Ok(csv.flush()?)
}
