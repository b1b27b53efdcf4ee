//! The form that makes or edits a link, and how its text becomes a `LinkInput`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::link::{Condition, Link, LinkInput, Patch, PreviewCard, Rule, RuleDevice, SplitTarget, limits};
use crate::post::split_shared;
use crate::text::{links as text, ungrouped};
use crate::utm::{self, UtmField};
use crate::{Error, ErrorCode, Result, tag_list};

/// The checkbox that says that the field `url` holds one URL, though it looks like a URL among words.
pub const WHOLE_URL: &str = "whole_url";
/// The checkbox that says to save over what someone else has changed meanwhile.
pub const OVERWRITE: &str = "overwrite";
pub const DEVICES: [(&str, RuleDevice); 7] = [
    ("ios", RuleDevice::Ios),
    ("android", RuleDevice::Android),
    ("mobile", RuleDevice::Mobile),
    ("desktop", RuleDevice::Desktop),
    ("windows", RuleDevice::Windows),
    ("macos", RuleDevice::Macos),
    ("linux", RuleDevice::Linux),
];

/// All of the form's fields by name. A server function takes it as `#[server(flatten)] form: LinkForm`.
///
/// A field that still holds what its hidden twin `was_NAME` does is left out of the input. So saving keeps what the
/// form cannot show, such as the seconds of an expiry, and what was changed elsewhere meanwhile. A blank field of a new
/// link gets its default.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LinkForm(BTreeMap<String, String>);

impl LinkForm {
    /// Trimmed; empty if it was not sent.
    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", |value| value.trim())
    }

    /// For a new link, whose field is where shared text gets pasted. There even words with no space before them count.
    pub fn new_link(&self) -> Result<LinkInput> {
        self.ask_about_words()?;
        self.input()
    }

    /// For a new link from a form that showed another. Only a UTM field needs its twin, since emptying it is a change.
    pub fn copied_link(mut self) -> Result<LinkInput> {
        let is_same_url = self.get("url") == self.get("was_url");
        self.0.retain(|name, _| !name.starts_with("was_") || name.starts_with("was_utm_"));
        if is_same_url { self.input() } else { self.new_link() }
    }

    /// The same question is asked of a destination that was changed. `link` is as it is now, maybe not as the form
    /// showed it: tags that were added or removed meanwhile stay so, and other work is not overwritten unasked.
    pub fn edited_link(&self, link: &Link) -> Result<LinkInput> {
        let mut input = self.input()?;
        if input.url.is_some() {
            self.ask_about_words()?;
        }
        if let Some(tags) = &mut input.tags
            && self.0.contains_key("was_tags")
        {
            self.merge_tags(tags.get_or_insert_default(), link);
        }
        if let Some(Some(card)) = &mut input.preview {
            self.merge_card(card, link);
        }
        if self.get(OVERWRITE).is_empty() {
            self.refuse_to_overwrite(&input, link)?;
        }
        Ok(input)
    }

    /// Repeats on the `typed` tags what was done to the link's since the form showed them.
    fn merge_tags(&self, typed: &mut Vec<String>, link: &Link) {
        let shown = tag_list::read(self.get("was_tags"));
        typed.retain(|tag| link.tags.contains(tag) || !shown.contains(tag));
        typed.extend(link.tags.iter().filter(|tag| !shown.contains(tag)).cloned());
    }

    /// The parts that were not changed here stay as they are now.
    fn merge_card(&self, typed: &mut PreviewCard, link: &Link) {
        let now = link.preview.clone().unwrap_or_default();
        for (name, typed, now) in [
            ("preview_title", &mut typed.title, now.title),
            ("preview_description", &mut typed.description, now.description),
            ("preview_image", &mut typed.image, now.image),
        ] {
            if self.changed(name).is_none() {
                *typed = now;
            }
        }
    }

    /// Fails if a field was changed both here and, to something else, since the form showed it.
    fn refuse_to_overwrite(&self, input: &LinkInput, link: &Link) -> Result<()> {
        let typed = |name| self.changed(name).map(Option::unwrap_or_default);
        let rules = input.rules.as_ref().and_then(Option::as_deref);
        let split = input.split.as_ref().and_then(Option::as_deref);
        let card = link.preview.clone().unwrap_or_default();
        let texts = [
            ("url", Some(shown_url(link))),
            ("alias", Some(link.code.clone())),
            ("title", link.title.clone()),
            ("fallback_url", link.fallback_url.clone()),
            ("notes", link.notes.clone()),
            ("external_id", link.external_id.clone()),
            ("preview_title", card.title),
            ("preview_description", card.description),
            ("preview_image", card.image),
        ];
        let texts = texts.map(|(name, now)| (name, now.unwrap_or_default(), typed(name)));
        let lists =
            [("rules", as_twin(&link.rules), rules.map(as_twin)), ("split", as_twin(&link.split), split.map(as_twin))];
        for (name, now, typed) in texts.into_iter().chain(lists) {
            // A browser rewrites line breaks.
            let differs = |text: &String| text.split_whitespace().ne(now.split_whitespace());
            let has_moved_on = self.0.get(&format!("was_{name}")).is_some_and(differs);
            if has_moved_on && typed.as_ref().is_some_and(differs) {
                return Err(ErrorCode::Conflict.because(text::changed_meanwhile()).at(name));
            }
        }
        Ok(())
    }

    fn ask_about_words(&self) -> Result<()> {
        let is_unclear = self.get(WHOLE_URL).is_empty() && split_shared(self.get("url")).is_some();
        if is_unclear { Err(url_or_words()) } else { Ok(()) }
    }

    fn input(&self) -> Result<LinkInput> {
        self.refuse_words_after_urls()?;
        let password = self.0.get("password").filter(|password| !password.is_empty()).cloned();
        let url = self.get("url");
        let is_placeholder_typed = url.contains("{path}") && !self.get("was_url").contains("{path}");
        let rules = self.rows("rule").into_iter().filter_map(|row| self.rule(row)).collect();
        let split = self.rows("split").into_iter().filter_map(|row| self.target(row)).collect();
        Ok(LinkInput {
            url: (url.is_empty() || url != self.get("was_url")).then(|| Some(url.to_owned())),
            alias: self.changed("alias"),
            expires_at: self.changed("expires_at"),
            title: self.changed("title"),
            tags: self.changed("tags").map(|typed| typed.as_deref().map(tag_list::read)),
            disabled: self.switch("disabled"),
            starts_at: self.changed("starts_at"),
            max_clicks: self.max_clicks()?,
            password: (password.is_some() || !self.get("unlock").is_empty()).then_some(password),
            forward_query: self.switch("forward_query"),
            // Whoever types the placeholder means it, though the switch is folded away.
            forward_path: if is_placeholder_typed { Some(Some(true)) } else { self.switch("forward_path") },
            members_only: self.switch("members_only"),
            // What is no number becomes 0, which is refused.
            redirect_status: self.changed("redirect_status").map(|typed| Some(typed?.parse().unwrap_or(0))),
            preview: self.preview(),
            notes: self.changed("notes"),
            external_id: self.changed("external_id"),
            fallback_url: self.changed("fallback_url"),
            domain: self.changed("domain"),
            rules: self.changed_list("rules", rules),
            split: self.changed_list("split", split),
            workspace_id: None,
            reuse: None,
            may_have_ended: false,
            utm: utm::PARAMETERS.into_iter().filter_map(|name| self.utm_field(name)).collect(),
        })
    }

    /// A parser would take them for more of the URL, and turn the spaces into `%20`.
    fn refuse_words_after_urls(&self) -> Result<()> {
        for (name, typed) in &self.0 {
            let field = match name.split('_').next() {
                Some("url") if self.get(WHOLE_URL).is_empty() => "url",
                Some("fallback") => "fallback_url",
                Some("rule") => "rules",
                Some("split") => "split",
                _ => continue,
            };
            if typed.trim().contains(char::is_whitespace) && split_shared(typed).is_some() {
                return Err(ErrorCode::InvalidUrl.because(text::url_with_words()).at(field));
            }
        }
        Ok(())
    }

    fn max_clicks(&self) -> Result<Patch<i64>> {
        let bad_limit = || Error::invalid("max_clicks", text::bad_max_clicks(limits::MAX_CLICKS));
        Ok(match self.changed("max_clicks") {
            Some(Some(typed)) => Some(Some(ungrouped(&typed).ok_or_else(bad_limit)?)),
            Some(None) => Some(None),
            None => None,
        })
    }

    fn switch(&self, name: &str) -> Patch<bool> {
        self.changed(name).map(|on| Some(on.is_some()))
    }

    fn preview(&self) -> Patch<PreviewCard> {
        let names = ["preview_title", "preview_description", "preview_image"];
        let [title, description, image] = names.map(|name| self.given(name));
        let is_changed = names.iter().any(|name| self.changed(name).is_some());
        is_changed.then_some(Some(PreviewCard { title, description, image }))
    }

    fn utm_field(&self, name: &'static str) -> Option<UtmField> {
        let field = UtmField { name, value: self.get(name).to_owned(), changed: self.changed(name).is_some() };
        (field.changed || !field.value.is_empty()).then_some(field)
    }

    fn given(&self, name: &str) -> Option<String> {
        let value = self.get(name);
        if value.is_empty() { None } else { Some(value.to_owned()) }
    }

    fn changed(&self, name: &str) -> Patch<String> {
        (self.get(name) != self.get(&format!("was_{name}"))).then(|| self.given(name))
    }

    /// A list's twin holds it as JSON.
    fn changed_list<T: Serialize>(&self, name: &str, list: Vec<T>) -> Patch<Vec<T>> {
        (as_twin(&list) != self.get(&format!("was_{name}"))).then_some(Some(list))
    }

    /// The numbers in the names `KIND_N_url`, in order.
    fn rows(&self, kind: &str) -> Vec<u32> {
        let number = |name: &String| name.strip_prefix(kind)?.strip_prefix('_')?.strip_suffix("_url")?.parse().ok();
        let mut rows: Vec<u32> = self.0.keys().filter_map(number).collect();
        rows.sort_unstable();
        rows
    }

    fn rule(&self, row: u32) -> Option<Rule> {
        let part = |name: &str| self.given(&format!("rule_{row}_{name}"));
        let chosen = part("device");
        let device = DEVICES.iter().find(|(name, _)| chosen.as_deref() == Some(*name)).map(|(_, device)| *device);
        let when = Condition { device, country: part("country"), language: part("language") };
        let url = part("url");
        (url.is_some() || when != Condition::default()).then(|| Rule { when, url: url.unwrap_or_default() })
    }

    fn target(&self, row: u32) -> Option<SplitTarget> {
        // What is no number becomes 0, which is refused with the target's number.
        let weight = self.given(&format!("split_{row}_weight")).map_or(1, |typed| typed.parse().unwrap_or(0));
        Some(SplitTarget { url: self.given(&format!("split_{row}_url"))?, weight })
    }
}

/// The refusal that [`WHOLE_URL`] answers.
pub fn url_or_words() -> Error {
    ErrorCode::InvalidUrl.because(text::url_or_words()).at("url")
}

/// A parser has escaped the braces of `{path}`, and does so again on saving.
pub fn shown_url(link: &Link) -> String {
    if link.forward_path { link.url.replace("%7Bpath%7D", "{path}") } else { link.url.clone() }
}

/// What the hidden twin of a list of rows holds.
pub fn as_twin<T: Serialize>(list: &[T]) -> String {
    serde_json::to_string(list).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input(fields: &[(&str, &str)]) -> LinkInput {
        LinkForm(fields.iter().map(|&(name, value)| (name.into(), value.into())).collect()).input().unwrap()
    }

    #[test]
    fn an_untouched_field_is_left_out_and_an_emptied_one_is_cleared() {
        let time = "2031-05-01T23:59";
        let made = input(&[("expires_at", time), ("was_expires_at", time), ("alias", ""), ("was_title", "Old")]);
        assert_eq!((made.expires_at, made.alias, made.title), (None, None, Some(None)));
    }

    #[test]
    fn typing_the_placeholder_turns_forwarding_on_and_leaving_it_does_not() {
        let url = ("url", "https://example.com/{path}");
        assert_eq!(input(&[url, ("was_url", "https://example.com/")]).forward_path, Some(Some(true)));
        assert_eq!(input(&[url, ("was_url", url.1), ("was_forward_path", "on")]).forward_path, Some(Some(false)));
    }

    #[test]
    fn rows_keep_their_order_and_blank_ones_are_dropped() {
        let made = input(&[("split_10_url", "b"), ("split_2_url", "a"), ("split_3_url", ""), ("rule_0_url", "")]);
        let urls: Vec<_> = made.split.flatten().unwrap().into_iter().map(|target| target.url).collect();
        assert_eq!((urls, made.rules), (vec!["a".to_owned(), "b".to_owned()], Some(Some(Vec::new()))));
    }
}
