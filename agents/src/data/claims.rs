//! The claims of a run, each with its latest check.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use admiralty_core::{Caveat, Credibility, Source, Stance};
use serde::{Deserialize, Serialize};

use crate::data::check::Check;
use crate::data::draft::Draft;
use crate::data::ids::ClaimKey;

/// Where a claim comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Origin {
    Draft(Box<Draft>),
    /// A person asked to have it checked.
    Given(String),
    /// The question takes it for granted.
    Premise(String),
    Earlier(Box<Earlier>),
}

/// A claim of the report that is followed up.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Earlier {
    pub text: String,
    pub was: Credibility,
    pub had_support: bool,
    /// Its best source, as that now reads.
    pub source: Option<Source>,
}

impl Origin {
    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Draft(draft) => &draft.text,
            Self::Given(text) | Self::Premise(text) => text,
            Self::Earlier(claim) => &claim.text,
        }
    }

    /// The source that the claim is taken from.
    pub(crate) fn source(&self) -> Option<&Source> {
        match self {
            Self::Draft(draft) => Some(&draft.source),
            Self::Given(_) | Self::Premise(_) => None,
            Self::Earlier(claim) => claim.source.as_ref(),
        }
    }

    pub(crate) fn draft(&self) -> Option<&Draft> {
        match self {
            Self::Draft(draft) => Some(draft),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CheckedClaim {
    pub key: ClaimKey,
    pub origin: Origin,
    pub check: Check,
    is_deleted: bool,
}

impl CheckedClaim {
    pub(crate) fn draft(&self) -> Option<&Draft> {
        self.origin.draft()
    }

    /// Whether it is put forward for the report, and not only checked on the side.
    fn is_proposed(&self) -> bool {
        matches!(self.origin, Origin::Draft(_) | Origin::Given(_))
    }

    fn has_trusted_support(&self) -> bool {
        let mut counted = self.check.counted().into_iter();
        counted.any(|it| it.stance == Some(Stance::Supports) && it.source.tier.is_trusted())
    }
}

/// Every change touches only the claim that it names.
#[derive(Debug, Default)]
pub(crate) struct Claims {
    all: BTreeMap<ClaimKey, CheckedClaim>,
    admitted: usize,
    /// The proposed claims, so that words that come up again are not made a second claim.
    by_wording: HashMap<String, ClaimKey>,
    /// Each claim that has changed since [`Self::mark`], as it was then. None if it is newer.
    since_mark: Option<BTreeMap<ClaimKey, Option<CheckedClaim>>>,
    /// The DOIs that have been asked about, and those that are retracted.
    pub vetted: BTreeSet<String>,
    retracted: BTreeSet<String>,
    /// The retracted papers that were set aside.
    pub caveats: BTreeSet<Caveat>,
}

impl Claims {
    pub(crate) fn get(&self, key: ClaimKey) -> Option<&CheckedClaim> {
        self.all.get(&key)
    }

    pub(crate) fn worded(&self, text: &str) -> Option<&CheckedClaim> {
        self.get(*self.by_wording.get(text)?)
    }

    /// Premises and earlier claims too, in the order of their first checks.
    pub(crate) fn all(&self) -> impl Iterator<Item = &CheckedClaim> + Clone {
        self.all.values()
    }

    /// Those put forward for the report, whatever review has made of them.
    pub(crate) fn proposed(&self) -> impl Iterator<Item = &CheckedClaim> + Clone {
        self.all().filter(|claim| claim.is_proposed())
    }

    pub(crate) fn premises(&self) -> impl Iterator<Item = &CheckedClaim> + Clone {
        self.all()
            .filter(|claim| matches!(claim.origin, Origin::Premise(_)))
    }

    /// Those that review has neither deleted nor replaced. A rewording that finds no Tier 1/2
    /// support replaces nothing.
    pub(crate) fn standing(&self) -> impl Iterator<Item = &CheckedClaim> {
        let replaces = |claim: &CheckedClaim| claim.draft()?.replaces;
        let holding = self
            .proposed()
            .filter(move |claim| replaces(claim).is_some() && claim.has_trusted_support());
        let replaced: BTreeSet<_> = holding.filter_map(replaces).collect();
        self.proposed().filter(move |claim| {
            !claim.is_deleted
                && !replaced.contains(&claim.key)
                && (replaces(claim).is_none() || claim.has_trusted_support())
        })
    }

    /// Takes in a claim with its first check.
    pub(crate) fn admit(&mut self, origin: Origin, check: Check) -> ClaimKey {
        let key = ClaimKey(self.admitted);
        self.admitted += 1;
        let claim = CheckedClaim {
            key,
            origin,
            check,
            is_deleted: false,
        };
        if claim.is_proposed() {
            self.by_wording
                .entry(claim.check.claim.clone())
                .or_insert(key);
        }
        if let Some(changed) = &mut self.since_mark {
            changed.insert(key, None);
        }
        self.all.insert(key, claim);
        self.set_aside_retracted(key);
        key
    }

    /// Changes what the sources are known to say of a claim.
    pub(crate) fn update(&mut self, key: ClaimKey, change: impl FnOnce(&mut Check)) {
        self.change(key, |claim| change(&mut claim.check));
    }

    pub(crate) fn set_deleted(&mut self, key: ClaimKey, is_deleted: bool) {
        self.change(key, |claim| claim.is_deleted = is_deleted);
    }

    fn change(&mut self, key: ClaimKey, change: impl FnOnce(&mut CheckedClaim)) {
        let Some(claim) = self.all.get_mut(&key) else {
            return;
        };
        if let Some(changed) = &mut self.since_mark {
            changed.entry(key).or_insert_with(|| Some(claim.clone()));
        }
        change(claim);
        self.set_aside_retracted(key);
    }

    /// Sets the point that [`Self::revert`] goes back to.
    pub(crate) fn mark(&mut self) {
        self.since_mark = Some(BTreeMap::new());
    }

    pub(crate) fn revert(&mut self) {
        for (key, earlier) in self.since_mark.take().unwrap_or_default() {
            if let Some(earlier) = earlier {
                self.all.insert(key, earlier);
                self.set_aside_retracted(key);
            } else if let Some(claim) = self.all.remove(&key)
                && self.by_wording.get(&claim.check.claim) == Some(&key)
            {
                self.by_wording.remove(&claim.check.claim);
            }
        }
    }

    pub(crate) fn retract(&mut self, dois: Vec<String>) {
        if !dois.is_empty() {
            self.retracted.extend(dois);
            for key in Vec::from_iter(self.all.keys().copied()) {
                self.set_aside_retracted(key);
            }
        }
    }

    /// A retracted paper is heard on neither side, and a claim that only it made goes with it.
    fn set_aside_retracted(&mut self, key: ClaimKey) {
        let Some(claim) = self.all.get_mut(&key) else {
            return;
        };
        let is_retracted = |source: &Source| {
            source
                .doi
                .as_ref()
                .is_some_and(|doi| self.retracted.contains(doi))
        };
        for judgement in &mut claim.check.judgements {
            if judgement.stance.is_some() && is_retracted(&judgement.source) {
                (judgement.stance, judgement.is_settled) = (None, true);
                let url = judgement.source.url.clone();
                self.caveats.insert(Caveat::Retracted { url });
            }
        }
        let mut stances = claim
            .check
            .judgements
            .iter()
            .map(|judgement| judgement.stance);
        claim.is_deleted |= claim
            .draft()
            .is_some_and(|draft| is_retracted(&draft.source))
            && !stances.any(|stance| stance == Some(Stance::Supports));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{draft, source, supported};

    fn standing(claims: &Claims) -> Vec<&str> {
        claims.standing().map(|claim| &*claim.check.claim).collect()
    }

    fn admit(claims: &mut Claims, draft: Draft) -> ClaimKey {
        let check = supported(&draft.text, &draft.source);
        claims.admit(Origin::Draft(draft.into()), check)
    }

    #[test]
    fn patches_are_undone_and_no_key_is_given_twice() {
        let (mut claims, page) = (Claims::default(), source("a", "It opened."));
        let opened = admit(&mut claims, draft("It opened.", &page));
        let closed = admit(&mut claims, draft("It closed.", &page));
        claims.mark();
        claims.set_deleted(closed, true);
        let mut reworded = draft("It was opened.", &page);
        reworded.replaces = Some(opened);
        let reworded = admit(&mut claims, reworded);
        assert_eq!(standing(&claims), ["It was opened."]);

        claims.revert();
        assert_eq!(standing(&claims), ["It opened.", "It closed."]);
        assert!(claims.worded("It was opened.").is_none());
        assert_ne!(admit(&mut claims, draft("It sank.", &page)), reworded);
    }

    #[test]
    fn a_claim_goes_with_the_retracted_paper_that_made_it_whenever_it_is_checked() {
        let (mut claims, mut paper) = (Claims::default(), source("a", "It works."));
        paper.doi = Some("10.1/a".to_owned());
        admit(&mut claims, draft("It works.", &paper));
        claims.retract(vec!["10.1/a".to_owned()]);
        admit(&mut claims, draft("It is safe.", &paper));
        assert_eq!((standing(&claims).len(), claims.caveats.len()), (0, 1));
    }
}
