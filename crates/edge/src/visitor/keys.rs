//! The keys that turn an address and a User-Agent into a number, which stands for that visitor for one day of UTC.

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::net::IpAddr;

use siphasher::sip::SipHasher13;

use crate::read_mostly::ReadMostly;

pub const DAY_SECONDS: u32 = 86_400;

pub type DayKey = [u8; 16];

/// By day since 1970.
#[derive(Default)]
pub struct DayKeys(ReadMostly<BTreeMap<u32, DayKey>>);

impl DayKeys {
    /// Takes in the keys that all nodes share.
    pub fn adopt(&self, keys: impl IntoIterator<Item = (u32, DayKey)>) {
        self.0.write().extend(keys);
    }

    pub fn destroy_before(&self, day: u32) {
        self.0.write().retain(|&of, _| of >= day);
    }

    pub fn hash(&self, at: u32, address: IpAddr, user_agent: &[u8]) -> i64 {
        let day = at / DAY_SECONDS;
        let shared = self.0.read().get(&day).copied();
        // Started without the database, or after a week without it, a node uses keys of its own.
        let key = shared.unwrap_or_else(|| *self.0.write().entry(day).or_insert_with(rand::random));
        let address = match address {
            IpAddr::V4(address) => address.to_ipv6_mapped(),
            IpAddr::V6(address) => address,
        };
        let mut hasher = SipHasher13::new_with_key(&key);
        hasher.write(&address.octets());
        hasher.write(user_agent);
        hasher.finish() as i64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_holds_for_one_address_one_agent_and_one_day() {
        let (keys, twin) = (DayKeys::default(), DayKeys::default());
        for node in [&keys, &twin] {
            node.adopt([(5, [1; 16]), (6, [2; 16])]);
        }
        let (morning, address) = (5 * DAY_SECONDS, "192.0.2.1".parse().unwrap());
        let hash = keys.hash(morning, address, b"a");
        assert_eq!(twin.hash(morning + DAY_SECONDS - 1, "::ffff:192.0.2.1".parse().unwrap(), b"a"), hash);
        assert_ne!(keys.hash(morning + DAY_SECONDS, address, b"a"), hash);
        assert_ne!(keys.hash(morning, address, b"b"), hash);
        assert_ne!(keys.hash(morning, "192.0.2.2".parse().unwrap(), b"a"), hash);
        keys.destroy_before(6);
        assert_ne!(keys.hash(morning, address, b"a"), hash);
    }
}
