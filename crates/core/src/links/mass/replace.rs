//! Find and replace in links' addresses.

use duan_model::link_list::LinkQuery;
use duan_model::mass_edit::{MassOutcome, ReplacedUrl, Replacement};
use duan_model::page::encoded;
use duan_model::text::replacing as text;
use duan_model::{Error, ErrorCode, LinkId, Result, Text};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::types::Json;

use super::{MassAction, matching, run};
use crate::db::entities::link;
use crate::links::{LinkStore, cards, destination, parts, row, update};
use crate::scope::Scope;

/// What no stored address holds as it is, besides all beyond ASCII.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ');
const MOST_CHARS: usize = 2000;
const MOST_GROWTH_MIB: usize = 16;
/// Of the links that were refused, and of those that changed.
const EXAMPLES: usize = 20;
const EXAMPLE_BYTES: usize = 500;

/// A link's `addresses` before and after.
#[derive(Serialize, Deserialize)]
pub(super) struct Aftermath {
    pub was: Vec<String>,
    pub became: Vec<String>,
}

pub(super) fn addresses(link: &link::Model) -> Vec<String> {
    row::urls(link).into_iter().map(str::to_owned).collect()
}

/// The link with `wanted` for its `addresses`, through the checks of any edit.
pub(super) fn repointed(
    store: &LinkStore,
    scope: &Scope,
    before: &link::Model,
    wanted: &[String],
) -> Result<link::Model> {
    let mut link = before.clone();
    let routes = [&mut link.rules, &mut link.split].into_iter().flatten().filter_map(Value::as_array_mut).flatten();
    let image = link.preview.as_mut().and_then(|card| card.get_mut("image"));
    let in_json = routes.filter_map(|route| route.get_mut("url")).chain(image);
    let in_json = in_json.filter_map(|url| if let Value::String(url) = url { Some(url) } else { None });
    for (url, wanted) in [&mut link.url].into_iter().chain(&mut link.fallback_url).chain(in_json).zip(wanted) {
        if url != wanted {
            *url = destination(store, wanted)?.into();
        }
    }
    cards::check_image(link.preview.as_ref().and_then(|card| card["image"].as_str()))?;
    update::answer_for(store, scope, before, &mut link)?;
    Ok(link)
}

/// Checks the replacement, and gives it as it applies to stored addresses, with the links that it applies to and the
/// bytes that it adds to them.
async fn prepare(
    store: &LinkStore,
    scope: &Scope,
    Replacement { find, replace }: Replacement,
    query: &LinkQuery,
) -> Result<(Replacement, Vec<LinkId>, usize)> {
    scope.editor()?;
    if !(1..=MOST_CHARS).contains(&find.trim().chars().count()) {
        return Err(Error::invalid("find", text::bad_find(MOST_CHARS)));
    }
    if replace.chars().count() > MOST_CHARS {
        return Err(Error::invalid("replace", text::bad_replace(MOST_CHARS)));
    }
    // Pages show `短` where an address has its escapes.
    let (typed, mut replace) = (find.trim(), replace.trim().to_owned());
    let mut find = utf8_percent_encode(typed, ESCAPED).to_string();
    let mut ids = matching(store, scope, query, Some(&find)).await?;
    // As the value of a parameter, such as a campaign's name, `&` and `%` are escaped too.
    if ids.is_empty() && encoded(typed) != find {
        (find, replace) = (encoded(typed), encoded(&replace));
        ids = matching(store, scope, query, Some(&find)).await?;
    }
    let found = sqlx::query_scalar::<_, i64>(
        "SELECT coalesce(sum(length(address) - length(replace(address, $2, ''))), 0)::bigint / length($2)
         FROM links l, unnest(link_urls(l)) address WHERE id = ANY ($1)",
    );
    let found = found.bind(&ids).bind(&find).persistent(false);
    let times = store.turns.costly(scope, async { Ok(found.fetch_one(&store.db.pool()).await?) }).await?;
    let growth = times as usize * utf8_percent_encode(&replace, ESCAPED).to_string().len().saturating_sub(find.len());
    if growth > MOST_GROWTH_MIB << 20 {
        return Err(ErrorCode::InvalidRequest.because(text::grows_too_much(MOST_GROWTH_MIB)).at("replace"));
    }
    Ok((Replacement { find, replace }, ids, growth))
}

pub async fn replace(store: &LinkStore, scope: &Scope, typed: Replacement, query: &LinkQuery) -> Result<MassOutcome> {
    let label = text::replacing(typed.find.trim().chars().take(100).collect::<String>());
    let (replacement, ids, growth) = prepare(store, scope, typed, query).await?;
    let mut outcome = run(store, scope, MassAction::Replace(replacement.clone()), &ids, growth, label).await?;
    let first = sqlx::query_as::<_, (LinkId, Json<Text>)>(
        "SELECT link_id, detail FROM mass_edit_links WHERE edit_id = $1 AND state = 'refused' ORDER BY link_id DESC LIMIT $2",
    );
    for (id, Json(refusal)) in first.bind(outcome.id).bind(EXAMPLES as i64).fetch_all(&store.db.pool()).await? {
        let refused = row::fetch(&store.db.orm(), &[id]).await?.pop();
        outcome.examples.extend(refused.map(|counted| example(store, &replacement, &counted.link, Some(refusal))));
    }
    Ok(outcome)
}

/// Says what `replace` would do.
pub async fn rehearse_replacement(
    store: &LinkStore,
    scope: &Scope,
    typed: Replacement,
    query: &LinkQuery,
) -> Result<MassOutcome> {
    let (replacement, ids, _) = prepare(store, scope, typed, query).await?;
    let mut outcome = MassOutcome { matched: ids.len() as i64, ..MassOutcome::default() };
    let mut changing = Vec::new();
    let mut unread = ids.as_slice();
    while !unread.is_empty() {
        let rehearse_part = async {
            let part = parts::first_part(&store.db.orm(), &unread[..unread.len().min(parts::CANDIDATES)]).await?;
            for link in row::fetch(&store.db.orm(), part).await?.into_iter().map(|counted| counted.link) {
                let was = addresses(&link);
                let (count, examples, refusal) = match repointed(store, scope, &link, &replaced(&was, &replacement)) {
                    Ok(after) if addresses(&after) == was => continue,
                    Ok(_) => (&mut outcome.changed, &mut changing, None),
                    Err(refusal) => (&mut outcome.refused, &mut outcome.examples, Some(*refusal.detail)),
                };
                *count += 1;
                if examples.len() < EXAMPLES {
                    examples.push(example(store, &replacement, &link, refusal));
                }
                tokio::task::coop::consume_budget().await;
            }
            Ok(part.len())
        };
        let taken = store.turns.costly(scope, rehearse_part).await?;
        unread = &unread[taken..];
    }
    outcome.examples.extend(changing);
    Ok(outcome)
}

pub(super) fn replaced(addresses: &[String], Replacement { find, replace }: &Replacement) -> Vec<String> {
    addresses.iter().map(|address| address.replace(find, replace)).collect()
}

fn example(store: &LinkStore, replacement: &Replacement, link: &link::Model, refusal: Option<Text>) -> ReplacedUrl {
    let old = row::urls(link).into_iter().find(|url| url.contains(&replacement.find)).unwrap_or(&link.url);
    let cut = |url: &str| url[..url.floor_char_boundary(EXAMPLE_BYTES)].to_owned();
    ReplacedUrl {
        id: link.id,
        short_url: store.edge.domains.short_url(link.domain_id, &link.code),
        old: cut(old),
        new: cut(&old.replace(&replacement.find, &replacement.replace)),
        refusal,
    }
}
