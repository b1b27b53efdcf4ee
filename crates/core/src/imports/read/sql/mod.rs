//! Reads the table of links from a dump of a YOURLS database, as mysqldump and phpMyAdmin write it. Nothing is run.

mod tokens;

use std::io::BufRead;
use std::sync::LazyLock;

use chrono_tz::Tz;
use duan_model::Result;
use duan_model::text::imports as text;
use foldhash::HashMap;
use regex::Regex;
use tokens::{Keep, Token, Tokens};

use super::lines::MAX_RECORD_MIB;
use super::{Layout, MAX_NAMED, Row, Survey, invalid_file, listed, shortened};
use crate::imports::formats::Table;

/// For a dump that names no columns.
const USUAL_COLUMNS: [&str; 6] = ["keyword", "url", "title", "timestamp", "ip", "clicks"];
const NEEDED_COLUMNS: [&str; 2] = ["keyword", "url"];
/// What follows the columns in a table's definition.
const CONSTRAINTS: [&str; 7] = ["PRIMARY", "KEY", "INDEX", "UNIQUE", "CONSTRAINT", "FULLTEXT", "FOREIGN"];
/// Tables that may hold links, past this many, are not told apart.
const MAX_TABLES: usize = 100;
/// MySQL's own limit.
const NAME_CHARS: usize = 64;

/// A comment, a warning or a statement comes first, and some line is one that only a dump has.
pub fn begins(start: &str) -> bool {
    static FIRST: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)^\s*(--|#|/\*|(mysqldump|warning):|(create|drop|insert|replace|lock|set|start|begin|use)\b)")
    });
    static TELLING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?imR)^\s*((insert|replace)\s+(\w+\s+)?into\s|(create|drop)\s+table\s|/\*![0-9])"));
    FIRST.is_match(start) && TELLING.is_match(start)
}

/// Both programs write times in UTC unless told not to, and say so at the top.
fn zone(start: &str) -> Option<Tz> {
    static UTC: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?i)\bSET\s+time_zone\s*=\s*['"]\+00:00"#));
    UTC.is_match(start).then_some(Tz::UTC)
}

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// One row that the dump inserts.
struct Insert<'a> {
    table: &'a str,
    /// None unless it is a table of links.
    columns: Option<&'a [String]>,
    /// None for a row that is too long.
    values: Option<Vec<Token>>,
}

/// Finds the table of links, and checks that no statement is broken.
pub fn survey(source: impl BufRead, start: &str) -> Result<Survey> {
    struct LinkTable {
        name: String,
        columns: Vec<String>,
        rows: u64,
    }
    let mut found = Vec::<LinkTable>::new();
    let mut others = Vec::<String>::new();
    let mut not_text = 0_u64;
    let is_finished = inserts(source, &mut |insert| {
        let Some(columns) = insert.columns else {
            if others.len() <= MAX_NAMED && !others.iter().any(|name| name == insert.table) {
                others.push(insert.table.to_owned());
            }
            return Ok(());
        };
        not_text += insert.values.iter().flatten().filter(|value| cell(value).is_none()).count() as u64;
        if let Some(table) = found.iter_mut().find(|table| table.name == insert.table) {
            table.rows += 1;
        } else if found.len() < MAX_TABLES {
            found.push(LinkTable { name: insert.table.to_owned(), columns: columns.to_vec(), rows: 1 });
        }
        Ok(())
    })?;

    // A copy such as `yourls_url_old` would bring deleted links back.
    let chosen = found.iter().find(|table| has_usual_name(&table.name)).or(found.first());
    let chosen = chosen.ok_or_else(|| invalid_file(text::no_links_in_dump()))?;
    let table = Table::recognise(chosen.columns.clone()).ok_or_else(|| invalid_file(text::no_links_in_dump()))?;
    let names = found.iter().map(|table| &table.name).chain(&others);
    let left: Vec<_> = names.filter(|name| **name != chosen.name).map(String::as_str).collect();
    let mut notes = Vec::new();
    if !is_finished {
        notes.push(text::unfinished_dump());
    }
    if not_text > 0 {
        notes.push(text::dump_not_text(not_text));
    }
    if !left.is_empty() {
        notes.push(text::other_tables(&chosen.name, listed(&left)));
    }
    Ok(Survey {
        layout: Layout::Sql(chosen.name.clone()),
        table: Table { zone: zone(start), ..table },
        last_row: chosen.rows,
        notes,
    })
}

pub fn rows(
    source: impl BufRead,
    table: &str,
    columns: &[String],
    each: &mut dyn FnMut(Row) -> Result<()>,
) -> Result<()> {
    let mut number = 0;
    inserts(source, &mut |insert| {
        let Some(own_columns) = insert.columns.filter(|_| insert.table == table) else { return Ok(()) };
        number += 1;
        let mut cells = vec![String::new(); columns.len()];
        let mut lost = None;
        for (name, value) in own_columns.iter().zip(insert.values.iter().flatten()) {
            if let Some(column) = columns.iter().position(|column| column == name) {
                match cell(value) {
                    Some(cell) => cells[column] = cell,
                    None if NEEDED_COLUMNS.contains(&name.as_str()) => lost = Some(text::value_not_text(name)),
                    None => {}
                }
            }
        }
        let fault = match &insert.values {
            None => Some(text::item_too_long(MAX_RECORD_MIB)),
            Some(values) if values.len() != own_columns.len() => Some(text::values_do_not_fit()),
            Some(_) => lost,
        };
        each(Row { number, cells, fault: fault.map(invalid_file) })
    })?;
    Ok(())
}

/// None for a value that is not UTF-8.
fn cell(value: &Token) -> Option<String> {
    // The keyword's collation is binary, which some dumps write in hexadecimal.
    let from_hex = match value {
        Token::Word(_) if value.is("NULL") => return Some(String::new()),
        Token::Word(word) => word.strip_prefix(b"0x").and_then(|digits| hex::decode(digits).ok()),
        _ => None,
    };
    let cell = str::from_utf8(from_hex.as_deref().unwrap_or(value.bytes()));
    cell.ok().map(|cell| cell.trim().to_owned())
}

fn has_usual_name(table: &str) -> bool {
    table.to_ascii_lowercase().ends_with("url")
}

fn name(token: &Token) -> String {
    shortened(&String::from_utf8_lossy(token.bytes()), NAME_CHARS)
}

/// The names in a list of columns, if they are those of a table of links.
fn link_columns(list: Option<Vec<Token>>) -> Option<Vec<String>> {
    let list = list?;
    let columns = list.iter().take_while(|token| !CONSTRAINTS.iter().any(|keyword| token.is(keyword)));
    let columns: Vec<_> = columns.map(|token| name(token).to_ascii_lowercase()).collect();
    NEEDED_COLUMNS.iter().all(|wanted| columns.iter().any(|column| column == wanted)).then_some(columns)
}

/// Gives `each` every row that the dump inserts, into whichever table. Says whether the dump ends all that it began.
fn inserts(source: impl BufRead, each: &mut dyn FnMut(Insert) -> Result<()>) -> Result<bool> {
    let mut is_finished = true;
    let mut tokens = Tokens::new(source);
    let mut defined: HashMap<String, Option<Vec<String>>> = HashMap::default();
    while let Some(first) = tokens.token()? {
        if first.is("LOCK") || first.is("START") {
            is_finished = false;
        } else if first.is("UNLOCK") || first.is("COMMIT") {
            is_finished = true;
        }
        let is_insert = first.is("INSERT") || first.is("REPLACE");
        // Passed over word by word, so that a stray line with no semicolon cannot swallow the insert after it.
        if !is_insert && !first.is("CREATE") {
            continue;
        }
        let (table, after) = table_name(&mut tokens)?;
        let columns = match after {
            Token::Sign(b';') => continue,
            // The function `REPLACE(…)`.
            _ if table.is_empty() => continue,
            Token::Sign(_) => link_columns(tokens.list(Keep::First)?),
            _ => match defined.get(&table) {
                Some(columns) => columns.clone(),
                None => has_usual_name(&table).then(|| USUAL_COLUMNS.map(String::from).to_vec()),
            },
        };
        if is_insert {
            is_finished &= values(&mut tokens, &table, columns.as_deref(), each)?;
        } else {
            if defined.len() < MAX_TABLES && (columns.is_some() || has_usual_name(&table)) {
                defined.insert(table, columns);
            }
            tokens.skip_statement()?;
        }
    }
    Ok(is_finished)
}

/// The last name before a list, `VALUES` or the statement's end, and which of those it was.
fn table_name(tokens: &mut Tokens<impl BufRead>) -> Result<(String, Token)> {
    let mut table = String::new();
    loop {
        match tokens.required()? {
            end @ Token::Sign(b'(' | b';') => return Ok((table, end)),
            end if end.is("VALUES") || end.is("VALUE") => return Ok((table, end)),
            token => table = name(&token),
        }
    }
}

/// Reads the rest of an insert, and says whether it ended before the file did.
fn values(
    tokens: &mut Tokens<impl BufRead>,
    table: &str,
    columns: Option<&[String]>,
    each: &mut dyn FnMut(Insert) -> Result<()>,
) -> Result<bool> {
    let mut needs_row = true;
    loop {
        match tokens.token()? {
            Some(Token::Sign(b'(')) => {
                each(Insert { table, columns, values: tokens.list(Keep::Last)? })?;
                needs_row = false;
            }
            Some(Token::Sign(b',')) => needs_row = true,
            Some(token) if token.is("VALUES") || token.is("VALUE") => {}
            Some(token) if token.is("ON") || columns.is_none() && !matches!(token, Token::Sign(b';')) => {
                return tokens.skip_statement().map(|()| true);
            }
            end @ (None | Some(Token::Sign(b';'))) if !needs_row => return Ok(end.is_some()),
            _ => return Err(tokens.broken()),
        }
    }
}
