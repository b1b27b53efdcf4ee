//! Reads a list of hosts: one a line, or in the style of a hosts file.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read};
use std::net::IpAddr;

use duan_edge::spelling::typed_host;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// What hosts files say about the machine itself. Names without a dot are skipped as well.
const LOCAL: [&str; 3] = ["localhost.localdomain", "0.0.0.0", "127.0.0.1"];

#[derive(Debug, Default)]
pub struct HostList {
    pub hosts: BTreeSet<String>,
    /// The numbers of the lines that could not be used.
    pub skipped: Vec<u64>,
}

impl HostList {
    /// Reads UTF-8, or UTF-16 that starts with a byte order mark.
    pub fn read(file: impl Read) -> io::Result<Self> {
        let text = DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(file);
        let mut list = Self::default();
        for (number, line) in (1..).zip(BufReader::new(text).split(b'\n')) {
            match hosts_in(&String::from_utf8_lossy(&line?)) {
                Some(hosts) => list.hosts.extend(hosts),
                None => list.skipped.push(number),
            }
        }
        Ok(list)
    }
}

fn hosts_in(line: &str) -> Option<Vec<String>> {
    // After a slash, `#` is part of a URL. Cutting there would turn one page into all of its host.
    let comment = line.char_indices().find(|&(at, c)| c == '#' && !line[..at].ends_with('/'));
    let words: Vec<&str> = line[..comment.map_or(line.len(), |(at, _)| at)].split_whitespace().collect();
    let is_address = |word: &str| word.split('%').next().is_some_and(|address| address.parse::<IpAddr>().is_ok());
    match words[..] {
        [] => Some(Vec::new()),
        [word] => listed_host(word).map(|host| vec![host]),
        [address, ref names @ ..] if is_address(address) => {
            let remote = names.iter().filter(|name| name.contains('.') && !LOCAL.contains(name));
            remote.map(|name| listed_host(name)).collect()
        }
        _ => None,
    }
}

/// Refuses a stray word, which would block a top-level domain, and one page's URL, which would block all its host.
fn listed_host(word: &str) -> Option<String> {
    let bare = word.split_once("://").map_or(word, |(_, rest)| rest).trim_end_matches('/');
    typed_host(word).filter(|host| !bare.contains(['/', '?', '@']) && (host.contains('.') || host.starts_with('[')))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(file: &[u8]) -> (Vec<String>, Vec<u64>) {
        let list = HostList::read(file).unwrap();
        (list.hosts.into_iter().collect(), list.skipped)
    }

    #[test]
    fn a_hosts_file_gives_its_names_and_not_its_boilerplate() {
        let file = "\u{feff}# A list\r\n127.0.0.1 localhost localhost.localdomain\r\nfe80::1%lo0 localhost\r\n\
                    0.0.0.0 0.0.0.0\r\n\r\n0.0.0.0\tA.example b.example # two\r\na.example.\r\n192.0.2.7\r\n";
        assert_eq!(read(file.as_bytes()), (vec!["192.0.2.7".into(), "a.example".into(), "b.example".into()], vec![]));
    }

    #[test]
    fn lines_that_would_block_too_much_are_skipped_by_number() {
        let file = b"com\nhttps://shared.example/one-page\nhttps://whole.example/\nnot a host\n\
                     \xff\xfe.example\nhttps://shared.example/#/login\n";
        assert_eq!(read(file), (vec!["whole.example".into()], vec![1, 2, 4, 5, 6]));
    }

    #[test]
    fn a_list_saved_as_utf_16_is_read() {
        let file: Vec<u8> = "\u{feff}bücher.example\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let (hosts, _) = read(&file);
        assert_eq!(hosts, ["xn--bcher-kva.example"]);
    }
}
