use std::ops::Range;

use admiralty_core::{Caveat, PartialDate, Source, Stance};
use admiralty_evidence::Verdict;
use serde::{Deserialize, Serialize};

use crate::data::counting::{Vote, may_clash, which_count};
use crate::data::ids::source_key;
use crate::data::search::SearchResults;
use crate::language::time::is_update;

/// A claim, and what its nearest sources say of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Check {
    pub(crate) claim: String,
    /// Whether the claim is a source's own words.
    is_quoted: bool,
    /// When the source that it was drafted from said it.
    pub(crate) said_on: Option<PartialDate>,
    pub(crate) judgements: Vec<Judgement>,
    /// The searches of local retrievers for the claim's own words.
    pub(crate) searches: Vec<SearchResults>,
}

/// What the judge made of one source.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Judgement {
    pub source: Source,
    pub stance: Option<Stance>,
    pub confidence: f32,
    /// The best quote's words.
    pub quote: String,
    /// Byte ranges in the source's snapshot, the best first.
    pub quotes: Vec<Range<usize>>,
    /// Whether the second judge has had it.
    pub is_settled: bool,
    /// The calculation behind its support.
    #[serde(default)]
    pub working: Option<String>,
    /// Whether the claim was written from this source.
    #[serde(default)]
    pub is_cited: bool,
}

impl Judgement {
    /// What the judge made of `text`, which is the snapshot of `source` or the start of it.
    pub(crate) fn new(source: &Source, verdict: &Verdict, text: &str) -> Self {
        let best = verdict
            .quotes()
            .first()
            .and_then(|bytes| text.get(bytes.clone()));
        Self {
            source: source.clone(),
            stance: verdict.stance(),
            confidence: verdict.confidence(),
            quote: best.unwrap_or_default().to_owned(),
            quotes: verdict.quotes().to_vec(),
            is_settled: false,
            working: None,
            is_cited: false,
        }
    }
}

impl Check {
    pub(crate) fn new(claim: &str, is_quoted: bool) -> Self {
        Self {
            claim: claim.to_owned(),
            is_quoted,
            said_on: None,
            judgements: Vec::new(),
            searches: Vec::new(),
        }
    }

    pub(crate) fn judgement_of(&self, source: &Source) -> Option<&Judgement> {
        self.judgements
            .iter()
            .find(|judgement| source_key(&judgement.source) == source_key(source))
    }

    /// Puts `judgement` in the place of any other on its source.
    pub(crate) fn set(&mut self, judgement: Judgement) {
        match self
            .judgements
            .iter_mut()
            .find(|known| source_key(&known.source) == source_key(&judgement.source))
        {
            Some(known) => *known = judgement,
            None => self.judgements.push(judgement),
        }
    }

    /// Whether `source` has already taken a side.
    pub(crate) fn has_heard(&self, source: &Source) -> bool {
        self.counted()
            .iter()
            .any(|judgement| source_key(&judgement.source) == source_key(source))
    }

    /// The first Tier 1/2 source against it.
    pub(crate) fn objection(&self) -> Option<&Judgement> {
        let mut counted = self.counted().into_iter();
        counted.find(|judgement| {
            judgement.stance == Some(Stance::Contradicts) && judgement.source.tier.is_trusted()
        })
    }

    /// The surest Tier 1/2 denial of a premise that no such source supports.
    pub(crate) fn refutation(&self) -> Option<&Judgement> {
        let mut trusted = self.counted();
        trusted.retain(|judgement| judgement.source.tier.is_trusted());
        if trusted
            .iter()
            .any(|judgement| judgement.stance == Some(Stance::Supports))
        {
            return None;
        }
        let sure = trusted
            .into_iter()
            .filter(|judgement| judgement.confidence >= Verdict::SURE);
        sure.reduce(|best, next| {
            if next.confidence > best.confidence {
                next
            } else {
                best
            }
        })
    }

    /// Whether `judgement` only gives the claim's figure as it stood on another day.
    fn is_of_another_day(&self, judgement: &Judgement) -> bool {
        let theirs = (&*judgement.quote, judgement.source.published);
        judgement.stance == Some(Stance::Contradicts)
            && is_update([(&self.claim, self.said_on), theirs])
    }

    /// Whether a later Tier 1/2 report has updated its figure.
    pub(crate) fn is_superseded(&self) -> bool {
        let day = |date: Option<PartialDate>| date.map(PartialDate::earliest);
        let mut later = self
            .judgements
            .iter()
            .filter(|it| day(it.source.published) > day(self.said_on));
        later.any(|it| {
            it.source.tier.is_trusted()
                && it.confidence >= Verdict::SURE
                && self.is_of_another_day(it)
        })
    }

    /// Whether `judgement` is a Tier 1/2 contradiction that only a second opinion can make count.
    pub(crate) fn is_possible_conflict(&self, judgement: &Judgement) -> bool {
        // People check claims that they doubt, while what a source has printed is seldom denied.
        judgement.stance == Some(Stance::Contradicts)
            && judgement.confidence < Verdict::SURE
            && judgement.source.tier.is_trusted()
            && !self.is_of_another_day(judgement)
            && (!self.is_quoted || may_clash(&self.claim, &judgement.quote))
    }

    pub(crate) fn possible_conflicts(&self) -> impl Iterator<Item = Caveat> {
        let unsure = self
            .judgements
            .iter()
            .filter(|it| self.is_possible_conflict(it));
        unsure.map(|it| Caveat::PossibleConflict {
            claim: self.claim.clone(),
            url: it.source.url.clone(),
            quote: it.quote.clone(),
        })
    }

    /// The judgements that take a side and are sure enough to count.
    pub(crate) fn counted(&self) -> Vec<&Judgement> {
        let (sided, votes): (Vec<_>, Vec<_>) = self
            .judgements
            .iter()
            .filter(|judgement| !self.is_of_another_day(judgement))
            .filter_map(|judgement| {
                let (confidence, is_trusted) =
                    (judgement.confidence, judgement.source.tier.is_trusted());
                Some((
                    judgement,
                    Vote {
                        stance: judgement.stance?,
                        confidence,
                        is_trusted,
                    },
                ))
            })
            .unzip();
        let counts = which_count(&votes);
        sided
            .into_iter()
            .zip(counts)
            .filter_map(|(judgement, counts)| (counts || judgement.is_cited).then_some(judgement))
            .collect()
    }
}
