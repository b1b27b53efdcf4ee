//! How a message is declared, filled in and read in one language.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lang {
    #[default]
    En,
    Hans,
    Hant,
}

impl Lang {
    pub const ALL: [Self; 3] = [Self::En, Self::Hans, Self::Hant];

    /// The BCP 47 tag.
    pub fn tag(self) -> &'static str {
        ["en", "zh-Hans", "zh-Hant"][self as usize]
    }

    /// The language that serves a BCP 47 tag, if duan has one.
    pub fn from_tag(tag: &str) -> Option<Self> {
        let tag = tag.to_ascii_lowercase();
        let mut parts = tag.split('-');
        match (parts.next()?, parts.next()) {
            ("en", _) => Some(Self::En),
            ("zh", Some("hant" | "tw" | "hk" | "mo")) => Some(Self::Hant),
            ("zh", _) => Some(Self::Hans),
            _ => None,
        }
    }
}

/// A message in every language, so that code which makes one need not know who will read it. Displays as English.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text([Cow<'static, str>; 3]);

impl Text {
    pub fn get(&self, lang: Lang) -> &str {
        &self.0[lang as usize]
    }

    /// Fills templates in. `{name}` is an argument; `{name|one|many}` is a word that agrees with it in number.
    #[inline(never)]
    pub(super) fn fill(templates: &'static [&'static str; 3], args: &[(&str, &dyn Arg)]) -> Self {
        Self(Lang::ALL.map(|lang| {
            let mut rest = templates[lang as usize];
            if args.is_empty() {
                return Cow::Borrowed(rest);
            }
            let mut filled = String::new();
            while let Some((before, after)) = rest.split_once('{')
                && let Some((slot, after)) = after.split_once('}')
            {
                let mut parts = slot.split('|');
                let name = parts.next();
                let value = args.iter().find(|arg| Some(arg.0) == name).map(|arg| arg.1.in_lang(lang));
                let value = value.unwrap_or_else(|| format!("{{{slot}}}"));
                filled.push_str(before);
                filled.push_str(parts.nth(usize::from(value != "1")).unwrap_or(&value));
                rest = after;
            }
            Cow::Owned(filled + rest)
        }))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.get(Lang::En))
    }
}

/// What can stand in a message: text, a count, or another message.
pub trait Arg {
    fn in_lang(&self, lang: Lang) -> String;
}

impl Arg for Text {
    fn in_lang(&self, lang: Lang) -> String {
        self.get(lang).to_owned()
    }
}

impl<T: Arg + ?Sized> Arg for &T {
    fn in_lang(&self, lang: Lang) -> String {
        (**self).in_lang(lang)
    }
}

macro_rules! args {
    ($write:expr; $($kind:ty),*) => {$(
        impl Arg for $kind {
            fn in_lang(&self, _: Lang) -> String {
                $write(self)
            }
        }
    )*};
}
args!(ToString::to_string; str, String, char);
args!(grouped; i32, i64, u32, u64, usize);

/// A whole number with a comma between thousands, as all three languages write it.
pub fn grouped(number: impl fmt::Display) -> String {
    let mut digits = number.to_string();
    let sign = usize::from(digits.starts_with('-'));
    for at in (sign + 1..digits.len().saturating_sub(2)).rev().step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// Reads a whole number, plain or `grouped`. Any other comma may be a decimal one, so `1,5` is no number.
pub fn ungrouped(typed: &str) -> Option<i64> {
    let number = typed.replace(',', "").parse().ok()?;
    (!typed.contains(',') || typed == grouped(number)).then_some(number)
}

/// Whether `template` has a slot for the argument `name`.
pub(super) const fn has_slot(template: &str, name: &str) -> bool {
    let (mut rest, name) = (template.as_bytes(), name.as_bytes());
    while let [first, after @ ..] = rest {
        if *first == b'{' && after.len() > name.len() && matches!(after[name.len()], b'}' | b'|') {
            let mut same = 0;
            while same < name.len() && after[same] == name[same] {
                same += 1;
            }
            if same == name.len() {
                return true;
            }
        }
        rest = after;
    }
    false
}

/// Declares messages: `name(arguments) => "English", "简体", "繁體";`
macro_rules! messages {
    ($($name:ident $(($($arg:ident),+))? => $en:literal, $hans:literal, $hant:literal;)*) => {$(
        pub fn $name($($($arg: impl $crate::text::Arg),+)?) -> $crate::Text {
            $($(const _: () = {
                use $crate::text::message::has_slot;
                let arg = stringify!($arg);
                assert!(has_slot($en, arg) && has_slot($hans, arg) && has_slot($hant, arg), "a placeholder is missing");
            };)+)?
            $crate::Text::fill(&[$en, $hans, $hant], &[$($((stringify!($arg), &$arg)),+)?])
        }
    )*};
}
pub(super) use messages;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::common;

    #[test]
    fn counts_are_grouped_and_words_agree_with_them() {
        assert_eq!(common::seconds(1).to_string(), "1 second");
        assert_eq!(common::seconds(1_234_567).to_string(), "1,234,567 seconds");
        assert_eq!(common::hours(1000).get(Lang::Hant), "1,000 小時");
        assert_eq!([grouped(0), grouped(999), grouped(-123), grouped(-1234)], ["0", "999", "-123", "-1,234"]);
    }

    #[test]
    fn braces_in_an_argument_stay_text() {
        assert_eq!(common::unreadable_request("{cause}").to_string(), "The request could not be read: {cause}");
    }

    #[test]
    fn chinese_tags_choose_their_script() {
        let chosen = ["zh", "zh-CN", "zh-TW", "zh-Hant-HK", "zh-Hans-HK", "fr"].map(Lang::from_tag);
        let (hans, hant) = (Some(Lang::Hans), Some(Lang::Hant));
        assert_eq!(chosen, [hans, hans, hant, hant, hans, None]);
    }
}
