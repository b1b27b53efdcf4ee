//! Reads a `_redirects` file, as Netlify and Cloudflare Pages have: on each line a path, its destination, and options.

use std::collections::HashMap;
use std::io::BufRead;

use duan_model::import::Format;
use duan_model::text::imports as text;
use duan_model::{ErrorCode, Result};

use super::lines::Lines;
use super::{Layout, Row, Survey, excerpt, invalid_file};
use crate::imports::codes::code_in_short_link;
use crate::imports::formats::{Field, Table};
use crate::imports::urls::is_web_address;

/// Named so that the download of rejected rows is read by the same rules.
const COLUMNS: [(&str, Field); 3] =
    [("alias", Field::ShortLink), ("url", Field::Url), ("redirect_options", Field::RedirectOptions)];
/// With 200 the other site's page was shown in place, for which a redirect is the nearest thing.
const STATUSES: [&str; 6] = ["200", "301", "302", "303", "307", "308"];

/// The words of a line, up to its comment.
fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().take_while(|word| !word.starts_with('#'))
}

fn is_place(word: &str) -> bool {
    word.starts_with('/') || is_web_address(word)
}

/// Two URLs alone could be a sheet's columns in either order, so some line must have a path first or a status last.
pub fn begins(start: &str) -> bool {
    let is_rule = |line: &str| match words(line).take(3).collect::<Vec<_>>()[..] {
        [from, ..] if from.ends_with([',', ';']) => false,
        [from, to, ..] if from.starts_with('/') => is_place(to),
        [from, to, status] => is_place(from) && is_place(to) && STATUSES.contains(&status.trim_end_matches('!')),
        _ => false,
    };
    let lines = || start.split(['\n', '\r']);
    lines().find_map(|line| words(line).next()).is_some_and(is_place) && lines().any(is_rule)
}

#[derive(Clone)]
struct LineCells {
    from: String,
    to: String,
    options: String,
}

/// The lines that end in `/*`, by what stands before that.
#[derive(Default)]
pub struct StarLines(HashMap<String, LineCells>);

impl StarLines {
    const MOST: usize = 10_000;
    const LINE_BYTES: usize = 1000;

    fn note(&mut self, line: &str) {
        if let Some(cells) = cells(line).filter(|_| line.len() <= Self::LINE_BYTES && self.0.len() < Self::MOST)
            && let Some(start) = cells.from.strip_suffix("/*")
        {
            self.0.entry(start.to_owned()).or_insert(cells.clone());
        }
    }

    /// `/blog` often stands beside `/blog/*`. They are one code, and one link if they agree on where `/blog` leads.
    fn covering(&self, LineCells { from, to, options }: &LineCells) -> Option<&LineCells> {
        self.0.get(from.trim_end_matches('/')).filter(|star| {
            star.to.replace(":splat", "").trim_end_matches('/') == to.trim_end_matches('/') && star.options == *options
        })
    }
}

fn cells(line: &str) -> Option<LineCells> {
    let mut words = words(line);
    let from = words.next()?;
    let mut others: Vec<_> = words.collect();
    // Conditions on the query stand between the path and the destination.
    let place = others.iter().position(|word| !word.contains('=') || is_place(word));
    let to = place.map_or("", |place| others.remove(place));
    Some(LineCells { from: from.to_owned(), to: to.to_owned(), options: others.join(" ") })
}

pub fn survey(source: impl BufRead) -> Result<Survey> {
    let mut lines = Lines::new(source);
    let (mut last_row, mut stars) = (0, StarLines::default());
    while let Some(line) = lines.line()? {
        last_row += 1;
        stars.note(&line);
    }
    let table = Table::fixed(Format::Redirects, &COLUMNS);
    Ok(Survey { layout: Layout::Redirects(stars), table, last_row, notes: Vec::new() })
}

pub fn rows(source: impl BufRead, stars: &StarLines, each: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
    let mut lines = Lines::new(source);
    let mut number = 0;
    while let Some(line) = lines.line()? {
        number += 1;
        let Some(cells) = cells(&line) else { continue };
        let LineCells { from, to, options } = stars.covering(&cells).cloned().unwrap_or(cells);
        each(Row { number, cells: vec![from, to, options], fault: None })?;
    }
    Ok(())
}

/// A line as a link has it.
pub struct RedirectLine {
    pub from: String,
    pub to: String,
    pub forwards_path: bool,
    pub status: Option<u16>,
    /// It sends many paths to one page.
    pub ignores_path: bool,
}

/// Fails if no link can do what the line does.
pub fn read_line(from: &str, to: &str, options: &str) -> Result<RedirectLine> {
    let under = from.strip_suffix("/*").filter(|start| !code_in_short_link(&format!("{start}/")).is_empty());
    let has_splat = to.contains(":splat");
    // A link can only pass a path on. In a fragment, the destination's server never sees it.
    let under = under.filter(|_| has_splat || !to.contains('#'));
    check(under.unwrap_or(from), to, options)?;
    Ok(RedirectLine {
        from: under.unwrap_or(from).to_owned(),
        to: match under {
            Some(_) if has_splat => to.replace(":splat", "{path}"),
            Some(_) if !to.is_empty() => format!("{to}#{{path}}"),
            _ => to.to_owned(),
        },
        forwards_path: under.is_some(),
        status: options.split_whitespace().find_map(|option| option.trim_end_matches('!').parse().ok()),
        ignores_path: under.is_some() && !has_splat,
    })
}

/// What cannot be put right is told before what can.
fn check(from: &str, to: &str, options: &str) -> Result<()> {
    let others = || options.split_whitespace().filter(|option| !STATUSES.contains(&option.trim_end_matches('!')));
    let is_status = |option: &&str| option.trim_end_matches('!').parse::<u16>().is_ok();
    let query = from.find('?').map(|start| &from[start..]);
    if let Some(status) = others().find(is_status) {
        Err(invalid_file(text::not_a_redirect(excerpt(status))))
    } else if from.contains('*') || from.contains("/:") {
        Err(ErrorCode::InvalidAlias.because(text::many_paths(excerpt(from))))
    } else if code_in_short_link(from).is_empty() && query.is_none() {
        Err(ErrorCode::InvalidAlias.because(text::home_page()))
    } else if let Some(condition) = query.or(others().next()) {
        Err(invalid_file(text::not_a_plain_redirect(excerpt(condition))))
    } else if to.starts_with('/') {
        Err(ErrorCode::InvalidUrl.because(text::path_on_old_site(excerpt(to))))
    } else {
        Ok(())
    }
}
