//! The codes that duan makes up.

use duan_model::Result;
use duan_model::code::is_reserved;
use duan_model::postgres::internal;
use md5::Md5;
use sea_orm::ConnectionTrait;
use sha2::{Digest, Sha256};

use crate::config::{CodeStrategy, Config};
use crate::db::sql;

const LENGTH: usize = 7;
const UNMISTAKABLE: &[u8] = b"23456789abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ";
const BASE_62: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const WEIBO: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Whether the same URL always gives the same candidates.
pub(super) fn is_derived(strategy: CodeStrategy) -> bool {
    matches!(strategy, CodeStrategy::Hash | CodeStrategy::Weibo)
}

/// The code to try for a URL, as typed, after `failures` others turned out to be taken. It is never a reserved word.
pub async fn generate(config: &Config, db: &impl ConnectionTrait, typed_url: &str, failures: usize) -> Result<String> {
    if config.code_strategy != CodeStrategy::Sequential {
        return Ok(candidates(config, typed_url).nth(failures).expect("the candidates never end"));
    }
    // Another shortener's counter may have left a long run of taken codes, which is crossed in growing strides.
    let stride = 1_i32 << (failures / 8).min(16);
    loop {
        let next = sql("SELECT max(nextval('code_counter')) FROM generate_series(1, $1)", [stride.into()]);
        let row = db.query_one_raw(next).await?;
        let number: i64 = row.ok_or_else(|| internal("nextval gave no row"))?.try_get_by_index(0)?;
        let code = base_62(number.unsigned_abs());
        if !is_reserved(&code) {
            return Ok(code);
        }
    }
}

/// The codes derived from a URL, if the strategy derives any, and then random ones without end.
fn candidates(config: &Config, typed_url: &str) -> impl Iterator<Item = String> + use<> {
    let keyed = [&config.code_key, typed_url.trim()].concat();
    let derived = match config.code_strategy {
        CodeStrategy::Hash => hashed(&keyed),
        CodeStrategy::Weibo => weibo(&keyed),
        CodeStrategy::Random | CodeStrategy::Sequential => Vec::new(),
    };
    derived.into_iter().chain(std::iter::repeat_with(random)).filter(|code| !is_reserved(code))
}

fn random() -> String {
    (0..LENGTH).map(|_| char::from(UNMISTAKABLE[rand::random_range(0..UNMISTAKABLE.len())])).collect()
}

fn base_62(number: u64) -> String {
    let digits = std::iter::successors(Some(number), |rest| Some(rest / 62).filter(|rest| *rest > 0));
    let digits: Vec<_> = digits.map(|rest| char::from(BASE_62[(rest % 62) as usize])).collect();
    digits.into_iter().rev().collect()
}

fn hashed(keyed: &str) -> Vec<String> {
    let digest = hex::encode(Sha256::digest(keyed));
    (0..digest.len() / LENGTH).map(|place| digest[place * LENGTH..][..LENGTH].to_owned()).collect()
}

/// The scheme that Sina Weibo made popular. Its mask of `0x3D` is part of it, though it wastes a bit.
fn weibo(keyed: &str) -> Vec<String> {
    let code = |bytes: &[u8; 4]| {
        let number = u32::from_be_bytes(*bytes) & 0x3FFF_FFFF;
        (0..6).map(|place| char::from(WEIBO[((number >> (5 * place)) & 0x3D) as usize])).collect()
    };
    let digest = Md5::digest(keyed);
    let (words, _) = digest.as_chunks();
    words.iter().map(code).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_strategy_gives_its_check_values() {
        assert_eq!([1, 61, 62, 1000].map(base_62), ["1", "Z", "10", "g8"]);
        assert_eq!(hashed("https://example.com/")[..2], ["0f115db", "062b7c0"]);
        assert_eq!(weibo("Leejorhttp://www.me3.cn"), ["fAVfui", "3ayQry", "UZzyUr", "36rQZn"]);
    }

    #[test]
    fn random_codes_have_no_look_alikes() {
        let codes: String = (0..1000).map(|_| random()).collect();
        assert_eq!(codes.len(), 7000);
        assert!(!codes.contains(['0', 'O', '1', 'l', 'I']));
    }
}
