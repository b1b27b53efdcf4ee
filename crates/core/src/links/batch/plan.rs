//! Decides what becomes of each item of a batch, as if they were sent one after another. It writes nothing.

use duan_edge::CodeKey;
use duan_model::code::fold;
use duan_model::link::{Link, Shortened};
use duan_model::text::links as text;
use duan_model::{DomainId, ErrorCode, Result};
use foldhash::{HashMap, HashSet};
use sea_orm::{ConnectionTrait, DatabaseTransaction};
use serde_json::{Value, json};

use super::Outcomes;
use crate::db::entities::link::{self, WORKSPACE};
use crate::db::sql;
use crate::links::create::{NewLink, set_code, view_new};
use crate::links::insert::new_ids;
use crate::links::reuse::reusable;
use crate::links::{LinkStore, claim, generate, quota};
use crate::scope::Scope;

pub struct PlannedLink {
    pub link: link::Model,
    pub is_alias: bool,
    /// Those that its workspace has retired, which an alias takes too.
    pub other_spellings: Vec<String>,
}

/// What an item comes to, before generated codes are known.
enum ItemFate {
    Existing(Box<Link>),
    /// With its place among the new links.
    New(usize),
    SameAs(usize),
}

pub async fn plan(
    store: &LinkStore,
    txn: &DatabaseTransaction,
    scope: &Scope,
    items: &[Result<NewLink>],
) -> Result<(Outcomes, Vec<PlannedLink>)> {
    let sound: Vec<&NewLink> = items.iter().flatten().collect();
    let mut planner = Planner {
        store,
        txn,
        scope,
        room: quota::room(txn, scope).await?,
        external_ids: external_ids_in_use(txn, scope, &sound).await?,
        aliases: HashSet::default(),
        plain: HashMap::default(),
        made: Vec::new(),
    };
    let existing = reusable(&store.edge, txn, scope, &sound).await?;
    let aliases = sound.iter().filter_map(|new| Some((new.link.domain_id, new.alias.as_ref()?.as_str().to_owned())));
    let mut spellings = free_codes(txn, scope, aliases.collect(), true).await?.into_iter();

    let mut existing = existing.into_iter();
    let mut fates = Vec::new();
    for item in items {
        fates.push(match item {
            Ok(new) => {
                let spellings = new.alias.as_ref().and_then(|_| spellings.next()).flatten();
                planner.judge(new, existing.next().flatten(), spellings).await
            }
            Err(error) => Err(error.clone()),
        });
    }
    planner.generate_codes().await?;
    let mut made: Vec<_> = planner.made.into_iter().map(|(planned, _)| planned).collect();
    for (id, planned) in new_ids(txn, made.len()).await?.into_iter().zip(&mut made) {
        planned.link.id = id;
    }
    let shown = |place: usize| view_new(&store.edge, scope, made[place].link.clone());
    let outcome = |fate| match fate {
        ItemFate::Existing(link) => Shortened { link: *link, created: false },
        ItemFate::New(place) => Shortened { link: shown(place), created: true },
        ItemFate::SameAs(place) => Shortened { link: shown(place), created: false },
    };
    let outcomes = fates.into_iter().map(|fate: Result<ItemFate>| fate.map(outcome)).collect();
    Ok((outcomes, made))
}

struct Planner<'a> {
    store: &'a LinkStore,
    txn: &'a DatabaseTransaction,
    scope: &'a Scope,
    room: Option<i64>,
    external_ids: HashSet<String>,
    aliases: HashSet<CodeKey>,
    /// The new links that may serve a later item, by their URL and their alias.
    plain: HashMap<(&'a str, Option<&'a str>), usize>,
    made: Vec<(PlannedLink, &'a NewLink)>,
}

impl<'a> Planner<'a> {
    /// `spellings` is none if the item's alias is taken.
    async fn judge(
        &mut self,
        new: &'a NewLink,
        existing: Option<Link>,
        spellings: Option<Vec<String>>,
    ) -> Result<ItemFate> {
        let NewLink { link, alias, reuse, .. } = new;
        let alias = alias.as_ref().map(|alias| alias.as_str());
        let likeness = reuse.map(|_| (link.url.as_str(), alias));
        if let Some(link) = existing {
            return Ok(ItemFate::Existing(Box::new(link)));
        }
        if let Some(&place) = likeness.and_then(|likeness| self.plain.get(&likeness)) {
            return Ok(ItemFate::SameAs(place));
        }
        quota::must_fit(self.scope, self.room, self.made.len() + 1)?;
        if link.external_id.as_ref().is_some_and(|id| self.external_ids.contains(id)) {
            return Err(ErrorCode::ExternalIdTaken.because(text::external_id_taken()).at("external_id"));
        }
        let mut planned = PlannedLink { link: link.clone(), is_alias: alias.is_some(), other_spellings: Vec::new() };
        if let Some(alias) = alias {
            match spellings {
                Some(spellings) if self.aliases.insert((link.domain_id, fold(alias).into_owned())) => {
                    planned.other_spellings = spellings;
                }
                _ => return Err(claim::refusal(self.txn, link.domain_id, alias, self.scope.workspace()).await),
            }
            set_code(&mut planned.link, alias);
        }
        self.external_ids.extend(link.external_id.clone());
        self.plain.extend(likeness.map(|likeness| (likeness, self.made.len())));
        self.made.push((planned, new));
        Ok(ItemFate::New(self.made.len() - 1))
    }

    /// Gives each new link that has no alias the first candidate that is free.
    async fn generate_codes(&mut self) -> Result<()> {
        let mut given = HashSet::default();
        let mut lacking: Vec<_> = self.made.iter_mut().filter(|(planned, _)| !planned.is_alias).collect();
        let mut failures = 0;
        while !lacking.is_empty() {
            let mut candidates = Vec::new();
            for (planned, new) in &lacking {
                let code = generate(&self.store.config, self.txn, &new.typed_url, failures).await?;
                candidates.push((planned.link.domain_id, code));
            }
            let free = free_codes(self.txn, self.scope, candidates.clone(), false).await?;
            for (((planned, _), (domain_id, code)), free) in lacking.iter_mut().zip(candidates).zip(free) {
                let is_an_alias = self.aliases.contains(&(domain_id, fold(&code).into_owned()));
                if free.is_some() && !is_an_alias && given.insert((domain_id, code.clone())) {
                    set_code(&mut planned.link, &code);
                }
            }
            lacking.retain(|(planned, _)| planned.link.code.is_empty());
            failures += 1;
        }
        Ok(())
    }
}

/// For each code: none if it is taken, and otherwise its other spellings that are or were in use.
async fn free_codes(
    txn: &DatabaseTransaction,
    scope: &Scope,
    codes: Vec<(DomainId, String)>,
    are_aliases: bool,
) -> Result<Vec<Option<Vec<String>>>> {
    let query = "SELECT CASE WHEN NOT code_is_taken(domain, fold, wanted, $2, $3, NULL) THEN ARRAY(
            SELECT code FROM codes WHERE $2 AND domain_id = domain AND folded = fold AND code <> wanted) END
        FROM ROWS FROM (jsonb_to_recordset($1) AS (domain integer, fold text, wanted text))
            WITH ORDINALITY AS asked (domain, fold, wanted, place)
        ORDER BY place";
    let asked = |(domain, code): (DomainId, String)| json!({"domain": domain, "fold": fold(&code), "wanted": code});
    let asked: Value = codes.into_iter().map(asked).collect();
    let rows = txn.query_all_raw(sql(query, [asked.into(), are_aliases.into(), scope.workspace().into()])).await?;
    rows.iter().map(|row| Ok(row.try_get_by_index(0)?)).collect()
}

async fn external_ids_in_use(txn: &DatabaseTransaction, scope: &Scope, new: &[&NewLink]) -> Result<HashSet<String>> {
    let query = format!("SELECT external_id FROM links l WHERE {WORKSPACE} = $1 AND external_id = ANY ($2)");
    let wanted: Vec<String> = new.iter().filter_map(|new| new.link.external_id.clone()).collect();
    let rows = txn.query_all_raw(sql(&query, [scope.workspace().into(), wanted.into()])).await?;
    rows.iter().map(|row| Ok(row.try_get_by_index(0)?)).collect()
}
