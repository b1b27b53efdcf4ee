//! Which IP addresses are on the public internet. The ranges are those of IANA's registries of special addresses.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::LazyLock;

use ipnet::IpNet;

static SPECIAL: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    let ranges = [
        "0.0.0.0/8",        // this network
        "10.0.0.0/8",       // private
        "100.64.0.0/10",    // carriers' NAT
        "127.0.0.0/8",      // loopback
        "168.63.129.16/32", // Azure's host, which is in no registry
        "169.254.0.0/16",   // link-local, with the clouds' metadata
        "172.16.0.0/12",    // private
        "192.0.0.0/24",     // protocol assignments
        "192.0.2.0/24",     // documentation
        "192.88.99.0/24",   // 6to4 relays
        "192.168.0.0/16",   // private
        "198.18.0.0/15",    // benchmarks
        "198.51.100.0/24",  // documentation
        "203.0.113.0/24",   // documentation
        "224.0.0.0/3",      // multicast, reserved and broadcast
        "::/3",             // with the next two, all that is not global unicast
        "4000::/2",
        "8000::/1",
        "2001::/23",     // protocol assignments, with Teredo
        "2001:db8::/32", // documentation
        "2002::/16",     // 6to4
        "3fff::/20",     // documentation
    ];
    ranges.iter().map(|range| range.parse().expect("each range is well formed")).collect()
});

/// Whether duan may connect to `address`: it is public, or in `allowed`.
pub fn may_call(address: IpAddr, allowed: &[IpNet]) -> bool {
    let address = true_address(address);
    let is_among = |ranges: &[IpNet]| ranges.iter().any(|range| range.contains(&address));
    !is_among(&SPECIAL) || is_among(allowed)
}

/// A mapped address and one of NAT64's both lead to the IPv4 address in their last bits.
fn true_address(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(v6) if v6.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
            Ipv4Addr::from_bits(v6.to_bits() as u32).into()
        }
        other => other.to_canonical(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn callable<'a>(addresses: &'a str, allowed: &[&str]) -> Vec<&'a str> {
        let allowed: Vec<_> = allowed.iter().map(|range| range.parse().unwrap()).collect();
        addresses.split_whitespace().filter(|address| may_call(address.parse().unwrap(), &allowed)).collect()
    }

    #[test]
    fn special_addresses_are_refused_to_both_ends_of_their_ranges() {
        let special = "0.0.0.0 0.255.255.255 10.0.0.0 10.255.255.255 100.64.0.0 100.100.100.200 100.127.255.255
            127.0.0.1 127.255.255.255 168.63.129.16 169.254.0.0 169.254.169.254 172.16.0.0 172.31.255.255 192.0.0.192
            192.0.2.1 192.88.99.1 192.168.0.0 192.168.255.255 198.18.0.0 198.19.255.255 198.51.100.1 203.0.113.1
            224.0.0.1 240.0.0.1 255.255.255.255
            :: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:169.254.169.254 64:ff9b::10.0.0.1 64:ff9b:1::1 100::1 2001::1
            2001:1ff::1 2001:db8::1 2002:7f00:1::1 3fff::1 5f00::1 fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1";
        assert_eq!(callable(special, &[]), [""; 0]);
    }

    #[test]
    fn their_neighbours_are_public() {
        let public = "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0
            169.253.255.255 169.255.0.0 172.15.255.255 172.32.0.0 192.0.1.0 192.167.255.255 192.169.0.0 198.17.255.255
            198.20.0.0 223.255.255.255 ::ffff:11.0.0.1 64:ff9b::11.0.0.1 2001:200::1 2001:db9::1 2003::1 2a00::1";
        assert_eq!(callable(public, &[]), public.split_whitespace().collect::<Vec<_>>());
    }

    #[test]
    fn the_list_opens_only_what_it_names() {
        let asked = "10.1.2.3 ::ffff:10.1.2.3 10.2.0.1 127.0.0.1 ::1 fd00::1 fd01::1";
        assert_eq!(callable(asked, &["10.1.0.0/16", "fd00::/16"]), ["10.1.2.3", "::ffff:10.1.2.3", "fd00::1"]);
        assert_eq!(callable("::ffff:127.0.0.1 64:ff9b::127.0.0.1", &["::/0"]), [""; 0]);
    }
}
