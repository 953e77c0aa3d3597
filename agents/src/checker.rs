//! The checker: finds the sources nearest to a claim, and has the judge read each.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use admiralty_core::{PortError, Source, Stance, Tier};
use admiralty_evidence::origins::{self, Work};
use admiralty_evidence::{Passage, closeness};
use serde::{Deserialize, Serialize};

use crate::searcher::key;
use crate::terms::scripts_differ;
use crate::{Desk, Found, search};

/// A source that shares less of the claim's wording is about something else.
const LEAST_CLOSENESS: f32 = 0.3;
/// Words cannot be compared across scripts, so a source that the claim's own search found in
/// another script is taken to be this close.
const CLOSENESS_ACROSS_SCRIPTS: f32 = 0.6;
/// An origin's other sources are judged too, since one may be a copy with the fact changed.
const SOURCES_PER_ORIGIN: usize = 3;

/// A claim, and what its nearest sources say of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    pub(crate) claim: String,
    pub(crate) findings: Vec<Finding>,
    /// The searches of local retrievers for the claim's own words.
    pub(crate) searches: Vec<Found>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub source: Source,
    pub stance: Option<Stance>,
    pub confidence: f32,
    /// Byte ranges in the source's snapshot, the best first.
    pub quotes: Vec<Range<usize>>,
}

struct Candidate<'a> {
    source: &'a Source,
    text: String,
    closeness: f32,
}

/// Judges `claim` against the source that it came from, if any, and against the nearest other
/// origins in `pool` and in every local retriever.
///
/// Pass the result of an `earlier` check of the same claim, and only new sources are judged.
///
/// # Errors
///
/// If the judge or the blob store fails.
pub async fn check(
    desk: &Desk<'_>,
    claim: &str,
    own: Option<&Source>,
    pool: &[Source],
    earlier: Option<Checked>,
) -> Result<Checked, PortError> {
    let origin_limit = desk.plan.options.origins_per_claim;
    let is_first_check = earlier.is_none();
    let mut checked = match earlier {
        Some(checked) => checked,
        None => Checked {
            claim: claim.to_owned(),
            findings: Vec::new(),
            searches: search_local(desk, claim).await?,
        },
    };
    // The claim's own search has been through every local document, so only the others need reading.
    let is_searched = |source: &Source| {
        checked
            .searches
            .iter()
            .any(|found| found.service == source.retrieval_tool && found.failure().is_none())
    };
    let pool: Vec<_> = pool.iter().filter(|source| !is_searched(source)).collect();
    if pool.is_empty() && !is_first_check {
        return Ok(checked);
    }
    let Checked {
        claim,
        findings,
        searches,
    } = &mut checked;
    let mut candidates = nearest(desk, claim, own, &pool, searches).await?;
    candidates.truncate(
        origin_limit
            .saturating_add(1)
            .saturating_mul(SOURCES_PER_ORIGIN),
    );
    let mut chosen = spread_over_origins(
        desk,
        candidates,
        origin_limit.saturating_add(usize::from(own.is_some())),
    );
    chosen.retain(|candidate| {
        !findings
            .iter()
            .any(|finding| key(&finding.source) == key(candidate.source))
    });

    let passages: Vec<_> = chosen.iter().map(Candidate::passage).collect();
    let verdicts = desk.ports.judge.judge(claim, &passages).await?;
    findings.extend(
        chosen
            .iter()
            .zip(verdicts)
            .map(|(candidate, verdict)| Finding {
                source: candidate.source.clone(),
                stance: verdict.stance(),
                confidence: verdict.confidence(),
                quotes: verdict.quotes().to_vec(),
            }),
    );
    Ok(checked)
}

async fn search_local(desk: &Desk<'_>, claim: &str) -> Result<Vec<Found>, PortError> {
    let limit = desk
        .plan
        .options
        .origins_per_claim
        .max(1)
        .saturating_mul(SOURCES_PER_ORIGIN);
    let mut searches = Vec::new();
    for retriever in desk
        .ports
        .retrievers
        .iter()
        .filter(|retriever| retriever.is_local())
    {
        searches.push(search(desk, &**retriever, claim, limit).await?);
    }
    Ok(searches)
}

/// The sources that could count, the claim's own first, then those that can change a grade.
async fn nearest<'a>(
    desk: &Desk<'_>,
    claim: &str,
    own: Option<&'a Source>,
    pool: &[&'a Source],
    searches: &'a [Found],
) -> Result<Vec<Candidate<'a>>, PortError> {
    let searched = searches.iter().flat_map(|found| &found.sources);
    let found_for_claim: BTreeSet<_> = searched.clone().map(key).collect();
    let mut seen = BTreeSet::new();
    let mut candidates = Vec::new();
    for source in own.into_iter().chain(searched).chain(pool.iter().copied()) {
        if source.tier == Tier::Four || !seen.insert(key(source)) {
            continue;
        }
        let text = desk.ports.blobs.text(source.snapshot).await?;
        let closeness = if own.map(key) == Some(key(source)) {
            f32::INFINITY
        } else if found_for_claim.contains(&key(source)) && scripts_differ(claim, &text) {
            CLOSENESS_ACROSS_SCRIPTS
        } else {
            closeness(claim, &text)
        };
        if closeness >= LEAST_CLOSENESS {
            candidates.push(Candidate {
                source,
                text,
                closeness,
            });
        }
    }
    let can_wait = |candidate: &Candidate<'_>| {
        !candidate.source.tier.is_trusted() && candidate.closeness.is_finite()
    };
    candidates.sort_by(|a, b| {
        can_wait(a)
            .cmp(&can_wait(b))
            .then(b.closeness.total_cmp(&a.closeness))
    });
    Ok(candidates)
}

fn spread_over_origins<'a>(
    desk: &Desk<'_>,
    candidates: Vec<Candidate<'a>>,
    most_origins: usize,
) -> Vec<Candidate<'a>> {
    let works: Vec<_> = candidates
        .iter()
        .map(|candidate| Work::new(candidate.source, &candidate.text))
        .collect();
    let origins = origins::assign(&desk.ports.registry, &works);
    let mut taken: BTreeMap<&str, usize> = BTreeMap::new();
    let mut has_room = |origin| {
        if taken.len() >= most_origins && !taken.contains_key(origin) {
            return false;
        }
        let count = taken.entry(origin).or_default();
        *count += 1;
        *count <= SOURCES_PER_ORIGIN
    };
    candidates
        .into_iter()
        .zip(&origins)
        .filter(|(_, origin)| has_room(origin.key()))
        .map(|(candidate, _)| candidate)
        .collect()
}

impl Candidate<'_> {
    fn passage(&self) -> Passage<'_> {
        let mut passage = Passage::new(&self.text);
        passage.title = self.source.title.as_deref();
        passage.published = self.source.published;
        passage
    }
}
