//! Where a click came from: a host or an app's name, and never more of the address than that.

/// Held inline, so that classifying a click allocates nothing. ASCII; empty for a direct visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Referrer {
    length: u8,
    bytes: [u8; Self::MAX_BYTES],
}

impl Default for Referrer {
    fn default() -> Self {
        Self { length: 0, bytes: [0; Self::MAX_BYTES] }
    }
}

impl Referrer {
    pub const MAX_BYTES: usize = 63;
    /// Stands for what is no host name, and for the referrers past a limit.
    pub const OTHER: &str = duan_model::stats::OTHER;

    /// A name that is kept as it is, if it fits.
    pub fn named(name: &[u8]) -> Option<Self> {
        let mut referrer = Self { length: name.len() as u8, ..Self::default() };
        referrer.bytes.get_mut(..name.len())?.copy_from_slice(name);
        name.is_ascii().then_some(referrer)
    }

    /// The host of a `Referer` header, in lower case and without `www.`.
    pub fn of_header(header: &[u8]) -> Self {
        Self::host(header).or_else(|| Self::named(Self::OTHER.as_bytes())).unwrap_or_default()
    }

    fn host(header: &[u8]) -> Option<Self> {
        let colon = header.iter().position(|&byte| byte == b':')?;
        let rest = header[colon..].strip_prefix(b"://")?;
        let authority = rest.split(|byte| matches!(byte, b'/' | b'?' | b'#')).next()?;
        let host = authority.rsplit(|&byte| byte == b'@').next()?.split(|&byte| byte == b':').next()?;
        let host = host.strip_suffix(b".").unwrap_or(host);
        let host = match host.split_at_checked(4) {
            Some((start, rest)) if start.eq_ignore_ascii_case(b"www.") => rest,
            _ => host,
        };
        // A number in place of a name is an address, and could be the visitor's own.
        let is_name = host.rsplit(|&byte| byte == b'.').next()?.first()?.is_ascii_alphabetic();
        let is_plain = host.iter().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_'));
        if !is_name || !is_plain {
            return None;
        }
        let mut referrer = Self::named(host)?;
        referrer.bytes.make_ascii_lowercase();
        Some(referrer)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_host_name_is_kept() {
        let long = format!("https://{}.example/", "a".repeat(60));
        for (header, expected) in [
            ("https://WWW.Example.com:8443/private?token=1#x", "example.com"),
            ("https://name:secret@news.example.org./", "news.example.org"),
            ("android-app://com.google.android.gm/", "com.google.android.gm"),
            ("http://wiki?from=a@b.example", "wiki"),
            ("http://203.0.113.9/page", "other"),
            ("http://[2001:db8::1]:80/", "other"),
            ("https://<script>/", "other"),
            ("https://短.example/", "other"),
            ("https://", "other"),
            ("nonsense", "other"),
            (&long, "other"),
        ] {
            assert_eq!(Referrer::of_header(header.as_bytes()).as_bytes(), expected.as_bytes(), "{header}");
        }
    }
}
