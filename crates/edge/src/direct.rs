//! The short way for the common request: a plain `GET` of an active link in memory, answered straight from the bytes
//! that came. Anything else is left, unread and uncounted, for hyper.

use std::mem::MaybeUninit;
use std::net::IpAddr;

use chrono::DateTime;

use crate::client::Proxies;
use crate::journal::Journal;
use crate::path::is_routed;
use crate::visitor::Classifier;
use crate::{Decision, Edge, Redirect, Visit, decide};

const MOST_HEADERS: usize = 48;

/// One connection's redirects.
pub struct Direct<'a> {
    edge: &'a Edge,
    classifier: &'a Classifier,
    journal: &'a Journal,
    proxies: Proxies<'a>,
    peer: IpAddr,
    /// All that follows the destination in a response.
    tail: String,
    /// The second that the `Date` in `tail` is of.
    tail_at: u32,
}

impl<'a> Direct<'a> {
    pub fn new(
        edge: &'a Edge,
        classifier: &'a Classifier,
        journal: &'a Journal,
        proxies: Proxies<'a>,
        peer: IpAddr,
    ) -> Self {
        Self { edge, classifier, journal, proxies, peer, tail: String::new(), tail_at: 0 }
    }

    /// Answers the request at the start of `input` into `output`, if it is a common one, and gives its length.
    pub fn answer(&mut self, input: &[u8], output: &mut Vec<u8>) -> Option<usize> {
        let mut headers = [const { MaybeUninit::uninit() }; MOST_HEADERS];
        let mut request = httparse::Request::new(&mut []);
        let httparse::Status::Complete(length) = request.parse_with_uninit_headers(input, &mut headers).ok()? else {
            return None;
        };
        let target = request.path.filter(|target| !target.contains('#'))?;
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let is_plain_get = request.method == Some("GET") && request.version == Some(1);
        if !is_plain_get || request.headers.iter().any(changes_framing) {
            return None;
        }
        let headers = request.headers.iter().map(|header| (header.name, header.value));
        let at = self.redirect((path, query), headers, |status, url, at| {
            output.extend_from_slice(match status {
                301 => b"HTTP/1.1 301 Moved Permanently\r\nlocation: ",
                307 => b"HTTP/1.1 307 Temporary Redirect\r\nlocation: ",
                308 => b"HTTP/1.1 308 Permanent Redirect\r\nlocation: ",
                _ => b"HTTP/1.1 302 Found\r\nlocation: ",
            });
            output.extend_from_slice(url.as_bytes());
            at
        })?;
        output.extend_from_slice(self.tail(at).as_bytes());
        Some(length)
    }

    /// For a `GET` with no body. If a redirect from memory is all that the visitor gets, records the click and calls
    /// `answer` with the status, the destination and the Unix time.
    pub fn redirect<'r, T>(
        &self,
        (path, query): (&'r str, &'r str),
        headers: impl Iterator<Item = (&'r str, &'r [u8])>,
        answer: impl FnOnce(u16, &str, u32) -> T,
    ) -> Option<T> {
        if is_routed(path) {
            return None;
        }
        let visit = Visit::new(&self.edge.domains, self.proxies, self.peer, false, (path, query), headers);
        if visit.hosts != 1 {
            return None;
        }
        self.edge.memory.find(visit.domain_id, &visit.code, |link| {
            // What looks like swept-up punctuation after a slash may be a rest to forward.
            if link.options.as_ref().is_some_and(|options| options.forward_path) && path.len() != visit.code.len() + 1 {
                return None;
            }
            let visitor = self.classifier.visitor(&visit);
            let decision = decide(self.edge, Some(link), &visit, &visitor, |total| rand::random_range(0..total));
            let Decision::Redirect(Redirect { url, status, click }) = decision else { return None };
            if let Some(click) = &click {
                self.journal.append(click);
            }
            Some(answer(status, &url, visit.at))
        })?
    }

    fn tail(&mut self, now: u32) -> &str {
        if self.tail_at != now {
            let date = DateTime::from_timestamp(now.into(), 0).unwrap_or_default().format("%a, %d %b %Y %T GMT");
            self.tail = format!("\r\ncache-control: no-store\r\ncontent-length: 0\r\ndate: {date}\r\n\r\n");
            self.tail_at = now;
        }
        &self.tail
    }
}

/// Whether a header means that a body follows or that the connection is not simply kept. Only hyper deals with those,
/// so the two can never disagree on where a request ends.
fn changes_framing(header: &httparse::Header<'_>) -> bool {
    let is = |name: &str| header.name.eq_ignore_ascii_case(name);
    is("content-length")
        || is("transfer-encoding")
        || (is("connection") && !header.value.eq_ignore_ascii_case(b"keep-alive"))
}
