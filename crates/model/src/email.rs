//! An email address, which is an account's name. It can only be made by parsing.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

use crate::text::accounts as text;
use crate::{Error, Result};

/// The longest address that SMTP can carry.
const MAX_BYTES: usize = 254;

/// Trimmed, in lower case and in NFC, so that equal addresses are equal strings.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Email(String);

impl Email {
    pub fn parse(typed: &str) -> Result<Self> {
        let invalid = || Error::invalid("email", text::invalid_email());
        let email: String = typed.trim().to_lowercase().nfc().collect();
        let (name, host) = email.split_once('@').ok_or_else(invalid)?;
        let in_name = |c: char| c.is_alphanumeric() || "!#$%&'*+-/=?^_`{|}~".contains(c);
        let in_host = |c: char| c.is_alphanumeric() || c == '-';
        if email.len() > MAX_BYTES || !is_dotted(name, in_name) || !is_dotted(host, in_host) {
            return Err(invalid());
        }
        Ok(Self(email))
    }

    /// For a field that may be left empty.
    pub fn parse_if_given(typed: &str) -> Result<Option<Self>> {
        if typed.trim().is_empty() { Ok(None) } else { Self::parse(typed).map(Some) }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn is_dotted(text: &str, allowed: fn(char) -> bool) -> bool {
    text.split('.').all(|part| !part.is_empty() && part.chars().all(allowed))
}

impl fmt::Display for Email {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letter_case_spaces_and_composition_do_not_matter() {
        let parsed = |typed| Email::parse(typed).unwrap().0;
        assert_eq!(parsed(" Ada.O'Neil+links@Example.COM\n"), "ada.o'neil+links@example.com");
        assert_eq!(parsed("Jose\u{301}@example.com"), "jos\u{e9}@example.com");
        assert_eq!(parsed("小明@例子.中国"), "小明@例子.中国");
        assert_eq!(parsed("root@localhost"), "root@localhost");
    }

    #[test]
    fn what_is_not_one_address_is_refused() {
        let long = format!("{}@example.com", "a".repeat(250));
        for typed in [
            "",
            "ada",
            "@example.com",
            "ada@",
            "a@b@c",
            "a b@c.d",
            "a@c..d",
            "a@c.d.",
            "a\0@c.d",
            "a@c.d\r\nBcc: e",
            "Ada <a@c.d>",
            "a\u{202e}@c.d",
            &long,
        ] {
            assert_eq!(Email::parse(typed).unwrap_err().field.as_deref(), Some("email"), "{typed:?}");
        }
    }
}
