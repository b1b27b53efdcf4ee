//! What a request says about who sent it: the address behind trusted proxies, and the languages that they want.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use ipnet::IpNet;

/// The proxies in front of this node.
#[derive(Clone, Copy, Default)]
pub struct Proxies<'a> {
    pub trusted: &'a [IpNet],
    /// The header in which they name the visitor's country.
    pub country_header: Option<&'a str>,
}

/// What limits count an address as: one IPv6 customer has a whole /64.
pub fn network(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
    }
}

pub fn is_trusted(address: IpAddr, proxies: &[IpNet]) -> bool {
    proxies.iter().any(|proxy| proxy.contains(&address))
}

/// Reads `X-Forwarded-For` from the right for as long as each hop is trusted: what lies further left, anyone can write.
pub fn address<'a>(peer: IpAddr, forwarded: impl DoubleEndedIterator<Item = &'a [u8]>, proxies: &[IpNet]) -> IpAddr {
    let mut hops = forwarded.rev().flat_map(|line| line.rsplit(|&byte| byte == b',')).map(|hop| {
        let hop = str::from_utf8(hop).ok()?.trim();
        hop.parse().or_else(|_| hop.parse().map(|socket: SocketAddr| socket.ip())).ok()
    });
    let mut client = peer;
    while is_trusted(client, proxies)
        && let Some(Some(hop)) = hops.next()
    {
        client = IpAddr::to_canonical(&hop);
    }
    client
}

/// The tags of an `Accept-Language` header, most wanted first.
pub fn wanted_languages(header: &[u8]) -> Vec<&str> {
    let mut wanted: Vec<_> = header.split(|&byte| byte == b',').take(32).filter_map(tag_and_quality).collect();
    wanted.sort_by(|(_, quality), (_, other)| other.total_cmp(quality));
    wanted.into_iter().map(|(tag, _)| tag).collect()
}

/// Reads `de;q=0.5`. A language of quality 0 is not wanted.
fn tag_and_quality(item: &[u8]) -> Option<(&str, f32)> {
    let mut parts = str::from_utf8(item).ok()?.split(';').map(str::trim);
    let tag = parts.next().filter(|tag| !tag.is_empty())?;
    let quality: f32 = match parts.next() {
        Some(part) => part.get(2..)?.parse().ok()?,
        None => 1.0,
    };
    (quality > 0.0).then_some((tag, quality))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(peer: &str, lines: &[&str]) -> String {
        let proxies = ["192.0.2.0/24".parse().unwrap()];
        address(peer.parse().unwrap(), lines.iter().map(|line| line.as_bytes()), &proxies).to_string()
    }

    #[test]
    fn only_trusted_proxies_can_name_the_client() {
        assert_eq!(client("198.51.100.1", &["203.0.113.7"]), "198.51.100.1");
        assert_eq!(client("192.0.2.1", &["198.51.100.9, 203.0.113.7, 192.0.2.2"]), "203.0.113.7");
        assert_eq!(client("192.0.2.1", &["198.51.100.9", "[2001:db8::1]:443"]), "2001:db8::1");
        assert_eq!(client("192.0.2.1", &["203.0.113.7, nonsense"]), "192.0.2.1");
    }

    #[test]
    fn languages_are_ranked_by_quality_and_then_by_order() {
        assert_eq!(wanted_languages(b"de;q=0.5, zh-TW, en, fr;q=0, ;;, it;q=x"), ["zh-TW", "en", "de"]);
    }
}
