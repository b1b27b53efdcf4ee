//! A visitor's country: what a trusted proxy says, or else the operator's file, or else the registries' data.

use std::net::IpAddr;
use std::path::Path;

use maxminddb::{MaxMindDbError, Reader, path};

use super::memo::Memo;
use crate::read_mostly::ReadMostly;

/// What Cloudflare and others send for an address that they cannot place.
const NOWHERE: [&[u8; 2]; 2] = [b"XX", b"ZZ"];

#[derive(Default)]
pub struct Countries(ReadMostly<Option<CountryFile>>);

struct CountryFile {
    reader: Reader<Vec<u8>>,
    answers: Memo,
}

impl Countries {
    /// Takes a MaxMind or DB-IP file into use, in place of any earlier one.
    pub fn load(&self, file: &Path) -> Result<(), MaxMindDbError> {
        let loaded = CountryFile { reader: Reader::open_readfile(file)?, answers: Memo::default() };
        *self.0.write() = Some(loaded);
        Ok(())
    }

    /// An ISO code, or zeros.
    pub(super) fn of(&self, address: IpAddr, from_proxy: &[u8]) -> [u8; 2] {
        let address = address.to_canonical();
        let from_file = || self.0.read().as_ref()?.look_up(address);
        let from_registries = || code(iptocc::country_code(address)?.as_bytes());
        code(from_proxy).or_else(from_file).or_else(from_registries).unwrap_or_default()
    }
}

impl CountryFile {
    fn look_up(&self, address: IpAddr) -> Option<[u8; 2]> {
        let read = || {
            let found: &str = self.reader.lookup(address).ok()?.decode_path(&path!["country", "iso_code"]).ok()??;
            code(found.as_bytes()).map(|[first, second]| [first, second, 0])
        };
        code(&self.answers.get(address, || read().unwrap_or_default())[..2])
    }
}

fn code(written: &[u8]) -> Option<[u8; 2]> {
    let code = <[u8; 2]>::try_from(written).ok()?.map(|letter| letter.to_ascii_uppercase());
    (code.iter().all(u8::is_ascii_uppercase) && !NOWHERE.contains(&&code)).then_some(code)
}
