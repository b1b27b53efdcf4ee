//! Decides what becomes of each row of a batch, given who holds its codes. Nothing here reads or writes.

use foldhash::HashMap;

use super::draft::{Claim, Draft};
use crate::model::text::transfer as text;
use crate::model::{Error, ErrorCode, Result};
use crate::server::feed::CodeKey;

/// A code that is or was in use.
#[derive(Clone, PartialEq)]
pub struct Holder {
    pub code: String,
    pub any_case: bool,
    /// Whether it is the importing user's.
    pub mine: bool,
    /// The id and URL of the user's link. None once that is deleted, and for other users' codes.
    pub link: Option<(i64, String)>,
}

/// Where a row's link answers.
#[derive(Clone, Default, PartialEq)]
pub struct Place {
    pub domain_id: i32,
    pub code: String,
}

/// A URL and a title, by which a row with no code is known.
pub type Likeness = (String, Option<String>);

/// What the database holds that bears on a batch.
#[derive(Clone, Default, PartialEq)]
pub struct Known {
    pub codes: HashMap<CodeKey, Vec<Holder>>,
    pub alike: HashMap<Likeness, Place>,
}

pub enum Verdict {
    /// A new link with these codes. With none, it is still to get one.
    New(Vec<Claim>),
    /// The link with this id is there, and lacks these codes.
    Extended(i64, Vec<Claim>),
    Unchanged(Place),
    /// Has no code, and is like the new link at this index of the batch.
    Repeats(usize),
}

/// How many more links may be made, and the error for the one after.
pub struct Room {
    pub links: i64,
    /// Each code counts as a link, since a row can bring many.
    pub counts_codes: bool,
    pub refusal: Error,
}

impl Room {
    fn cost(&self, verdict: &Verdict) -> i64 {
        match verdict {
            Verdict::New(claims) | Verdict::Extended(_, claims) if self.counts_codes => claims.len().max(1) as i64,
            Verdict::New(_) => 1,
            _ => 0,
        }
    }
}

impl Draft {
    pub fn likeness(&self) -> Likeness {
        (self.link.url.clone(), self.link.title.clone())
    }

    pub fn place(&self) -> Place {
        Place { domain_id: self.link.domain_id, code: self.link.code.clone() }
    }
}

impl Known {
    fn holders(&self, claim: &Claim) -> &[Holder] {
        self.codes.get(&claim.key).map_or(&[], Vec::as_slice)
    }

    pub fn hold(&mut self, claim: &Claim, any_case: bool, link_id: i64, url: &str) {
        let holder = Holder { code: claim.code.clone(), any_case, mine: true, link: Some((link_id, url.to_owned())) };
        self.codes.entry(claim.key.clone()).or_default().push(holder);
    }

    pub fn may_generate(&self, claim: &Claim) -> bool {
        self.holders(claim).iter().all(|holder| !holder.any_case && holder.code != claim.code)
    }

    /// The user's link to `url` that has exactly this code; none if the code is theirs to take.
    fn link_at(&self, claim: &Claim, url: &str) -> Result<Option<i64>> {
        let holders = self.holders(claim);
        match holders.iter().filter(|holder| holder.code == claim.code).find_map(|holder| holder.link.as_ref()) {
            Some((id, destination)) if destination == url => Ok(Some(*id)),
            Some(_) => Err(ErrorCode::AliasTaken.because(text::code_leads_elsewhere(&claim.code))),
            None if holders.iter().all(|holder| holder.mine) => Ok(None),
            None => Err(ErrorCode::AliasTaken.because(text::code_is_anothers(&claim.code))),
        }
    }

    /// A verdict for each draft. Each row sees what the rows before it took, as `self` does afterwards.
    pub fn plan(&mut self, drafts: &[Draft], rooms: &mut [Room]) -> Vec<Result<Verdict>> {
        let some_lack_codes = drafts.iter().any(|draft| draft.claims.is_empty());
        let mut new_alike = HashMap::default();
        let decide = |(index, draft): (usize, &Draft)| {
            let verdict =
                if draft.claims.is_empty() { self.by_likeness(draft, &new_alike) } else { self.by_code(draft)? };
            if let Some(full) = rooms.iter().find(|room| room.cost(&verdict) > room.links.max(0)) {
                return Err(full.refusal.clone());
            }
            rooms.iter_mut().for_each(|room| room.links -= room.cost(&verdict));
            let (link_id, claims) = verdict.claims(draft);
            claims.iter().for_each(|claim| self.hold(claim, true, link_id, &draft.link.url));
            if some_lack_codes && matches!(verdict, Verdict::New(_)) {
                new_alike.entry(draft.likeness()).or_insert(index);
            }
            Ok(verdict)
        };
        drafts.iter().enumerate().map(decide).collect()
    }

    fn by_likeness(&self, draft: &Draft, new_alike: &HashMap<Likeness, usize>) -> Verdict {
        let likeness = draft.likeness();
        match (self.alike.get(&likeness), new_alike.get(&likeness)) {
            (Some(place), _) => Verdict::Unchanged(place.clone()),
            (None, Some(&index)) => Verdict::Repeats(index),
            (None, None) => Verdict::New(Vec::new()),
        }
    }

    /// Every code of the row must lead to its URL afterwards, or none is taken.
    fn by_code(&self, draft: &Draft) -> Result<Verdict> {
        let links =
            draft.claims.iter().map(|claim| self.link_at(claim, &draft.link.url)).collect::<Result<Vec<_>>>()?;
        let missing = draft.claims.iter().zip(&links).filter(|pair| pair.1.is_none()).map(|pair| pair.0.clone());
        Ok(match (links[0], missing.collect::<Vec<_>>()) {
            (None, missing) => Verdict::New(missing),
            (Some(_), missing) if missing.is_empty() => Verdict::Unchanged(draft.place()),
            (Some(id), missing) => Verdict::Extended(id, missing),
        })
    }
}

impl Verdict {
    /// The codes to write, and the id of the link that gets them.
    pub fn claims(&self, draft: &Draft) -> (i64, &[Claim]) {
        match self {
            Self::New(claims) => (draft.link.id, claims),
            Self::Extended(id, claims) => (*id, claims),
            Self::Unchanged(_) | Self::Repeats(_) => (draft.link.id, &[]),
        }
    }
}
