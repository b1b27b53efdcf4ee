//! Decides what becomes of each row of a batch, given who holds its codes. Nothing here reads or writes.
//!
//! The last word on whether a code is free is the schema's, when the batch is committed.

use duan_edge::CodeKey;
use duan_model::text::imports as text;
use duan_model::{DomainId, Error, ErrorCode, LinkId, Result};
use foldhash::{HashMap, HashSet};

use super::codes::Claim;
use super::likeness::Likeness;
use super::parse::ParsedRow;
use crate::links::{Holder, UrlDigest};

/// Where a row's link answers.
#[derive(Clone, Default, PartialEq)]
pub struct Place {
    pub domain_id: DomainId,
    pub code: String,
}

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
    Extended(LinkId, Vec<Claim>),
    Unchanged(Place),
    /// Has no code, and is like the new link at this index of the batch.
    Repeats(usize),
}

/// How many more links may be made, and the error for the one after.
pub struct Headroom {
    pub links: i64,
    /// Each code counts as a link, since a row can bring many.
    pub counts_codes: bool,
    pub refusal: Error,
}

impl Headroom {
    fn cost(&self, verdict: &Verdict) -> i64 {
        match verdict {
            Verdict::New(claims) | Verdict::Extended(_, claims) if self.counts_codes => claims.len().max(1) as i64,
            Verdict::New(_) => 1,
            _ => 0,
        }
    }
}

impl ParsedRow {
    pub fn place(&self) -> Place {
        Place { domain_id: self.link.domain_id, code: self.link.code.clone() }
    }
}

impl Known {
    fn holders(&self, claim: &Claim) -> &[Holder] {
        self.codes.get(&claim.key).map_or(&[], Vec::as_slice)
    }

    pub fn hold(&mut self, claim: &Claim, any_case: bool, link_id: LinkId, url: &UrlDigest) {
        let holder =
            Holder { code: claim.code.clone(), any_case, in_the_way: false, link: Some((link_id, url.clone())) };
        self.codes.entry(claim.key.clone()).or_default().push(holder);
    }

    /// The workspace's links with a code that one of `parsed_rows` spells in another letter case.
    pub fn namesakes(&self, parsed_rows: &[ParsedRow]) -> Vec<LinkId> {
        let mut ids = HashSet::default();
        let claims = parsed_rows.iter().flat_map(|parsed| &parsed.claims);
        for claim in claims.filter(|claim| self.exact_link(claim).is_none()) {
            ids.extend(self.holders(claim).iter().filter_map(|holder| holder.link.as_ref().map(|(id, _)| *id)));
        }
        ids.into_iter().collect()
    }

    fn exact_link(&self, claim: &Claim) -> Option<&(LinkId, UrlDigest)> {
        self.holders(claim).iter().filter(|holder| holder.code == claim.code).find_map(|holder| holder.link.as_ref())
    }

    pub fn may_generate(&self, claim: &Claim) -> bool {
        self.holders(claim).iter().all(|holder| !holder.any_case && holder.code != claim.code)
    }

    /// The workspace's link to `url` that has exactly this code; none if the code is theirs to take.
    fn link_at(&self, claim: &Claim, url: &UrlDigest, blocked: &HashSet<LinkId>) -> Result<Option<LinkId>> {
        let holders = self.holders(claim);
        let is_blocked = |holder: &Holder| holder.link.as_ref().is_some_and(|(id, _)| blocked.contains(id));
        let reason = match self.exact_link(claim) {
            Some((id, destination)) if destination == url => return Ok(Some(*id)),
            Some(_) => text::code_leads_elsewhere(&claim.code),
            None if holders.iter().any(|holder| holder.in_the_way) => text::code_is_anothers(&claim.code),
            None if holders.iter().any(is_blocked) => text::code_is_blocked(&claim.code),
            None => return Ok(None),
        };
        Err(ErrorCode::AliasTaken.because(reason))
    }

    /// A verdict for each row, given which of the `namesakes` are blocked. Each row sees what the rows before it took,
    /// as `self` does afterwards.
    pub fn plan(
        &mut self,
        parsed_rows: &[ParsedRow],
        blocked: &HashSet<LinkId>,
        headrooms: &mut [Headroom],
    ) -> Vec<Result<Verdict>> {
        let mut new_alike = HashMap::default();
        let decide = |(index, parsed): (usize, &ParsedRow)| {
            let verdict = match &parsed.likeness {
                Some(likeness) if parsed.claims.is_empty() => Ok(self.by_likeness(likeness, &new_alike)),
                _ => self.by_code(parsed, blocked),
            };
            let verdict = match (verdict, &parsed.refusal) {
                (Ok(unchanged @ Verdict::Unchanged(_)), _) => unchanged,
                (_, Some(refusal)) => return Err(refusal.clone()),
                (verdict, None) => verdict?,
            };
            if let Some(full) = headrooms.iter().find(|headroom| headroom.cost(&verdict) > headroom.links.max(0)) {
                return Err(full.refusal.clone());
            }
            for headroom in headrooms.iter_mut() {
                headroom.links -= headroom.cost(&verdict);
            }
            let (link_id, claims) = verdict.claims(parsed);
            for claim in claims {
                self.hold(claim, true, link_id, &parsed.url_digest);
            }
            if let (Verdict::New(_), Some(likeness)) = (&verdict, &parsed.likeness) {
                new_alike.entry(likeness.clone()).or_insert(index);
            }
            Ok(verdict)
        };
        parsed_rows.iter().enumerate().map(decide).collect()
    }

    fn by_likeness(&self, likeness: &Likeness, new_alike: &HashMap<Likeness, usize>) -> Verdict {
        match (self.alike.get(likeness), new_alike.get(likeness)) {
            (Some(place), _) => Verdict::Unchanged(place.clone()),
            (None, Some(&index)) => Verdict::Repeats(index),
            (None, None) => Verdict::New(Vec::new()),
        }
    }

    /// Every code of the row must lead to its URL afterwards, or none is taken.
    fn by_code(&self, parsed: &ParsedRow, blocked: &HashSet<LinkId>) -> Result<Verdict> {
        let mut shown_link = None;
        let mut missing = Vec::new();
        for (index, claim) in parsed.claims.iter().enumerate() {
            match self.link_at(claim, &parsed.url_digest, blocked)? {
                Some(id) if index == 0 => shown_link = Some(id),
                Some(_) => {}
                None => missing.push(claim.clone()),
            }
        }
        Ok(match shown_link {
            None => Verdict::New(missing),
            Some(_) if missing.is_empty() => Verdict::Unchanged(parsed.place()),
            Some(id) => Verdict::Extended(id, missing),
        })
    }
}

impl Verdict {
    /// The codes to write, and the id of the link that gets them.
    pub fn claims(&self, parsed: &ParsedRow) -> (LinkId, &[Claim]) {
        match self {
            Self::New(claims) => (parsed.link.id, claims),
            Self::Extended(id, claims) => (*id, claims),
            Self::Unchanged(_) | Self::Repeats(_) => (parsed.link.id, &[]),
        }
    }
}
