//! Finds the codes that a row names, and the domain of each.

use duan_edge::{CodeKey, Domains};
use duan_model::code::{Alias, fold};
use duan_model::import::Format;
use duan_model::text::imports as text;
use duan_model::{DomainId, ErrorCode, Result};
use percent_encoding::percent_decode_str;

use super::cells::Cells;
use super::formats::Field;
use super::notes::Note;
use super::read::{excerpt, invalid_file};
use super::urls::{is_address, is_host};
use super::values;
use crate::documents::cell_lists;

const MAX_CODES: usize = 1000;
/// The signs of a shortener that keeps its codes in the query.
const LINK_PARAMETERS: [&str; 5] = ["id", "code", "key", "url", "to"];
const SCRIPTS: [&str; 5] = [".php", ".asp", ".aspx", ".jsp", ".cgi"];

#[derive(Clone, PartialEq)]
pub struct Claim {
    pub key: CodeKey,
    pub code: String,
}

impl Claim {
    pub fn new(domain_id: DomainId, code: String) -> Self {
        Self { key: (domain_id, fold(&code).into_owned()), code }
    }

    pub fn domain_id(&self) -> DomainId {
        let (domain_id, _) = self.key;
        domain_id
    }
}

/// The host and the code in `https://host/code`, `host/code`, `/code/` or `code`.
pub fn split_short_link(link: &str) -> (&str, String) {
    let link = link.split_once("://").map_or(link, |(_scheme, rest)| rest).trim_end_matches('/');
    let (host, path) = link.split_once('/').unwrap_or(("", link));
    (host, decoded(path))
}

/// No code holds a `%`, so one that seems to was escaped.
fn decoded(code: &str) -> String {
    percent_decode_str(code).decode_utf8().map_or_else(|_| code.into(), Into::into)
}

/// As `split_short_link`, for a URL as it was shared. It may have a query, or no code: a home page has none, and in
/// `go.php?id=7` the path is not what tells the links apart.
pub fn in_short_link(cell: &str) -> (&str, String) {
    let (address, query) = cell.split_once(['?', '#']).filter(|_| cell.contains('/')).unwrap_or((cell, ""));
    let (host, code) = split_short_link(address);
    let is_home_page = host.is_empty() && !address.starts_with('/') && (address.contains("://") || is_host(&code));
    let names_link = |pair: &str| pair.split_once('=').is_some_and(|(name, _)| LINK_PARAMETERS.contains(&name));
    let is_script = !query.is_empty() && SCRIPTS.iter().any(|ending| code.ends_with(ending));
    if is_home_page || is_script || query.split('&').any(names_link) {
        return (host, String::new());
    }
    let starts_with_host =
        address.contains("://") || is_host(host) || ["", "go", "localhost"].contains(&host) || host.contains(':');
    if starts_with_host { (host, code) } else { ("", decoded(address)) }
}

/// Empty if the URL has none.
pub fn code_in_short_link(cell: &str) -> String {
    let (_host, code) = in_short_link(cell);
    code
}

/// People put whole short URLs in their own column of codes, but `docs/setup` and `v1.2/notes` name no host.
fn in_code(cell: &str, format: Format) -> (&str, String) {
    let is_short_link = format == Format::List && cell.contains('/') && (cell.contains("://") || is_address(cell));
    if is_short_link { in_short_link(cell) } else { ("", decoded(cell.trim_matches('/'))) }
}

/// The cells in which the row names a code, without those that only fill their column.
fn cells_with_codes<'a>(cells: &mut Cells<'a>) -> Result<Vec<(Field, &'a str)>> {
    let is_list = cells.table.format == Format::List;
    let is_filler = |field: Field, cell: &str| {
        values::is_placeholder(cell) || values::is_error(cell) || field == Field::SeemingLink && !cell.contains('/')
    };
    let names_code = |&(_, field, cell): &(usize, Field, &str)| match field {
        Field::Code => !is_list || !is_filler(field, cell),
        _ => !is_filler(field, cell) && !code_in_short_link(cell).is_empty(),
    };
    let all = cells.filled().filter(|(_, field, _)| field.names_a_code() && *field != Field::Address);
    let (mut kept, others): (Vec<_>, Vec<_>) = all.partition(names_code);
    for (column, field, cell) in others {
        if !kept.is_empty() {
            if !values::is_blank_mark(cell) {
                cells.note(Note::LeftOut(column));
            }
        } else if values::is_error(cell) || !is_filler(field, cell) {
            // There may be a code in print, which a new one would not replace.
            let problem = text::in_column(cells.table.name_of(column), excerpt(cell), text::no_code_in_cell());
            return Err(ErrorCode::InvalidAlias.because(problem));
        } else if field == Field::Code && !values::is_blank_mark(cell) {
            // With no other to choose from, `none` may well be the code.
            kept.push((column, field, cell));
        } else {
            cells.note(Note::LeftOut(column));
        }
    }
    Ok(kept.into_iter().map(|(_, field, cell)| (field, cell)).collect())
}

/// The domain of the row's link, and its codes, with the one to show first. A row of a list may have none.
pub fn claims(domains: &Domains, cells: &mut Cells) -> Result<(DomainId, Vec<Claim>)> {
    let format = cells.table.format;
    let with_codes = cells_with_codes(cells)?;
    let all = |wanted: Field| with_codes.iter().filter(move |(field, _)| *field == wanted).map(|&(_, cell)| cell);
    let mut named: Vec<(&str, String)> = Vec::new();
    for (host, code) in all(Field::Code).map(|cell| in_code(cell, format)) {
        if !named.iter().any(|(_, earlier)| fold(earlier) == fold(&code)) {
            named.push((host, code));
        }
    }
    let address = cells.all(Field::Address).next().map(in_short_link);
    let short_links = [Field::CustomLink, Field::ShortLink, Field::SeemingLink].into_iter().flat_map(all);
    let short_links: Vec<_> = short_links.map(in_short_link).collect();

    // A link on the old server's default domain names no domain, but its short URL tells which that was.
    let (link_host, default_host) = match cells.value(Field::Domain) {
        None | Some((_, "DEFAULT")) => {
            let host = address.iter().chain(&short_links).next().map_or("", |(host, _)| *host);
            (host, host)
        }
        Some((_, host)) => (host, ""),
    };
    for (host, path) in short_links {
        // A shortener in a folder puts that before the code.
        let repeats_code = named.iter().any(|(_, code)| path.ends_with(&format!("/{code}")));
        if !repeats_code {
            named.push((host, path));
        }
    }
    if named.is_empty() {
        named.extend(address);
    }
    if named.iter().any(|(_, code)| code.is_empty()) || named.is_empty() && format != Format::List {
        return Err(ErrorCode::InvalidAlias.because(text::no_code()));
    }

    let old_codes = cell_lists::list(cells.text(Field::OldCodes), &['|']);
    if old_codes.len() >= MAX_CODES {
        return Err(invalid_file(text::too_many_codes(MAX_CODES)));
    }
    let own = named.into_iter().map(|found| (found, link_host));
    let old = old_codes.iter().map(|code| (split_short_link(code), default_host));
    let mut claims = Vec::new();
    for ((host, code), usual_host) in own.chain(old) {
        let domain_id = domain(domains, cells, if host.is_empty() { usual_host } else { host });
        let claim = Claim::new(domain_id, Alias::imported(&code)?.into());
        if !claims.contains(&claim) {
            claims.push(claim);
        }
    }
    let domain_id = claims.first().map_or_else(|| domain(domains, cells, link_host), Claim::domain_id);
    Ok((domain_id, claims))
}

fn domain(domains: &Domains, cells: &mut Cells, host: &str) -> DomainId {
    domains.named(host).unwrap_or_else(|_| {
        cells.note(Note::MovedDomain(excerpt(&host.to_lowercase())));
        DomainId::DEFAULT
    })
}
