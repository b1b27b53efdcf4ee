//! No rule finds the end of every URL, so a writer can move one.
//!
//! A move is written `PLACE:LENGTH:GUESS`, and moves are joined by spaces; the last for a place counts. It names the
//! URL as it was guessed, so it lapses when that part of the text is changed.

use std::collections::BTreeMap;
use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::find::{find_urls, prefix};

pub struct UrlInText<'a> {
    /// Among the URLs of the text.
    place: usize,
    start: usize,
    guess: &'a str,
    /// The most that the URL could be: the text up to the next space or URL.
    longest: &'a str,
    length: usize,
}

/// The URLs in `text`, in order, each with the end that `moves` gives it or else the one that was guessed.
pub fn urls_in<'a>(text: &'a str, moves: &str) -> Vec<UrlInText<'a>> {
    let mut lengths = BTreeMap::new();
    for (place, length, guess) in moves.split_whitespace().filter_map(read_move) {
        lengths.insert((place, guess), length);
    }
    let guesses = find_urls(text);
    let mut urls = Vec::new();
    for (place, range) in guesses.iter().enumerate() {
        let next_start = guesses.get(place + 1).map_or(text.len(), |next| next.start);
        let longest = text[range.start..next_start].split(char::is_whitespace).next().unwrap_or_default();
        let guess = &text[range.clone()];
        let mut url = UrlInText { place, start: range.start, guess, longest, length: guess.len() };
        if let Some(&length) = lengths.get(&(place, guess))
            && url.can_end_at(length)
        {
            url.length = length;
        }
        urls.push(url);
    }
    urls
}

fn read_move(written: &str) -> Option<(usize, usize, &str)> {
    let (place, rest) = written.split_once(':')?;
    let (length, guess) = rest.split_once(':')?;
    Some((place.parse().ok()?, length.parse().ok()?, guess))
}

impl<'a> UrlInText<'a> {
    pub fn as_str(&self) -> &'a str {
        &self.longest[..self.length]
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.length
    }

    /// The text that the URL could take in.
    pub fn following(&self) -> &'a str {
        &self.longest[self.length..]
    }

    /// The move that brought the end to where it is, unless it is where it was guessed.
    pub fn moved(&self) -> Option<String> {
        if self.length == self.guess.len() { None } else { self.move_to(self.length) }
    }

    /// The move that gives up one Latin word or number, or one other character.
    pub fn shorter(&self) -> Option<String> {
        self.move_to(self.length - step(self.as_str().graphemes(true).rev())?)
    }

    /// The move that takes one in.
    pub fn longer(&self) -> Option<String> {
        self.move_to(self.length + step(self.following().graphemes(true))?)
    }

    fn move_to(&self, length: usize) -> Option<String> {
        self.can_end_at(length).then(|| format!("{}:{length}:{}", self.place, self.guess))
    }

    fn can_end_at(&self, length: usize) -> bool {
        self.longest.is_char_boundary(length) && prefix(self.guess).is_some_and(|prefix| length > prefix.len())
    }
}

/// How many bytes one move passes over, at the start of `characters`.
fn step<'a>(mut characters: impl Iterator<Item = &'a str>) -> Option<usize> {
    let is_in_word = |character: &&str| character.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let first = characters.next()?;
    let rest_of_word = if is_in_word(&first) { characters.take_while(is_in_word).count() } else { 0 };
    Some(first.len() + rest_of_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_end_moves_by_a_word_or_a_character_and_never_past_a_space_or_another_url() {
        let text = "看https://a.example/p/123很好https://b.example/ 吧";
        let ends = |next: fn(&UrlInText) -> Option<String>| {
            let (mut moves, mut seen) = (String::new(), Vec::new());
            while let Some(further) = next(&urls_in(text, &moves)[0]) {
                moves = format!("{moves} {further}");
                seen.push(&urls_in(text, &moves)[0].as_str()["https://".len()..]);
            }
            seen
        };
        assert_eq!(ends(|url| url.longer()), ["a.example/p/123很", "a.example/p/123很好"]);
        assert_eq!(ends(|url| url.shorter()), ["a.example/p/", "a.example/p", "a.example/", "a.example", "a.", "a"]);
        assert_eq!(urls_in(text, "")[1].longer(), None);
    }

    #[test]
    fn a_move_that_does_not_fit_the_text_is_passed_over() {
        let url = "https://a.example/短";
        for moves in [format!("0:19:{url}"), format!("0:99:{url}"), format!("0:3:{url}"), "0:18:www.b 1 ::".into()] {
            assert_eq!(urls_in(url, &moves)[0].as_str(), url, "{moves}");
        }
    }
}
