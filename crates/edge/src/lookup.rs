//! Which link a path means.
//!
//! Memory may hold only some links, so a code that it lacks may still exist. A link that forwards paths therefore knows
//! the codes under it, and `/jira/ABC-1` is answered with no question about `jira/ABC-1`.

use duan_model::DomainId;
use duan_model::code::{QR_CODE_PATH, fold};
use futures::future::try_join_all;

use crate::path::{code_in, codes_with_rest, shorter_codes};
use crate::{CachedLink, CodeKey, Memory, Wish};

/// A link, and what the path asks of it.
pub struct Meant<'a> {
    pub link: CachedLink<'static>,
    pub wish: Wish,
    /// What follows the code and a slash, for a link that forwards it.
    pub rest: &'a str,
}

/// `look_up` gives the link that answers at a code, from memory or from elsewhere.
pub async fn meant<'a, E, F>(
    memory: &Memory,
    domain_id: DomainId,
    path: &'a str,
    look_up: impl Fn(String) -> F,
) -> Result<Option<Meant<'a>>, E>
where
    F: Future<Output = Result<Option<CachedLink<'static>>, E>>,
{
    let (whole, is_preview) = code_in(path);
    let readings = codes_with_rest(path);
    let mut whole = whole.into_owned();
    if let Some(before) = path.strip_suffix(QR_CODE_PATH).filter(|before| !before.is_empty()) {
        let (code, _is_preview) = code_in(before);
        let code = code.into_owned();
        let link = if may_exist(memory, domain_id, &readings, &code) { look_up(code).await? } else { None };
        if let Some(link) = link.filter(|link| !link.options().forward_path) {
            return Ok(Some(Meant { link, wish: Wish::QrCode, rest: "" }));
        }
        whole.clear();
    }
    if may_exist(memory, domain_id, &readings, &whole)
        && let Some(link) = look_up(whole.clone()).await?
    {
        // What was trimmed off as swept-up punctuation may be a rest.
        let trimmed = readings.iter().find(|(code, _)| *code == whole && link.options().forward_path);
        return Ok(Some(Meant { wish: Wish::of_path(is_preview), rest: trimmed.map_or("", |(_, rest)| rest), link }));
    }

    let mut readings: Vec<_> =
        readings.iter().filter(|(code, _)| may_exist(memory, domain_id, &readings, code)).collect();
    let forwards = |code: &str| memory.find(domain_id, code, |link| link.options().forward_path) == Some(true);
    if let Some(last_needed) = readings.iter().position(|(code, _)| forwards(code)) {
        readings.truncate(last_needed + 1);
    }
    let links = try_join_all(readings.iter().map(|(code, _)| look_up(code.clone()))).await?;
    let mut retired = None;
    for (link, (_, rest)) in links.into_iter().zip(&readings) {
        match link {
            Some(link) if link.options().forward_path => return Ok(Some(Meant { link, wish: Wish::Follow, rest })),
            // It may have forwarded paths.
            Some(link) if link.is_deleted() => retired = Some(Meant { link, wish: Wish::Follow, rest: "" }),
            _ => {}
        }
    }
    // The longest code in the text decides, even if that is blocked or retired.
    for (code, is_preview) in shorter_codes(path) {
        if let Some(link) = look_up(code).await? {
            return Ok(Some(Meant { link, wish: Wish::of_path(is_preview), rest: "" }));
        }
    }
    Ok(retired)
}

/// False if a link above `code`, at one of the `readings`, knows that there is no such code.
fn may_exist(memory: &Memory, domain_id: DomainId, readings: &[(String, &str)], code: &str) -> bool {
    let folded = fold(code);
    let rules_out = |(above, _): &(String, &str)| {
        let is_under = folded.strip_prefix(&*fold(above)).is_some_and(|rest| rest.starts_with('/'));
        let lacks = |link: &CachedLink<'_>| {
            let longer = link.options().longer_codes.as_ref();
            longer.is_some_and(|longer| longer.binary_search_by(|known| known.as_str().cmp(&folded)).is_err())
        };
        is_under && memory.find(domain_id, above, lacks) == Some(true)
    };
    !code.is_empty() && !readings.iter().any(rules_out)
}

/// `keys` and the codes above them, which must be read again with them since each may know the codes under it.
pub fn with_codes_above(keys: &[CodeKey]) -> Vec<CodeKey> {
    let mut above = Vec::new();
    for (domain_id, folded) in keys {
        above.extend(folded.match_indices('/').map(|(at, _)| (*domain_id, folded[..at].to_owned())));
    }
    above.sort_unstable();
    above.dedup();
    [keys, &above].concat()
}
