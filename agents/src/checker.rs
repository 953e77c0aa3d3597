//! The checker: has the judge read the sources nearest to a claim.

use std::ops::Range;

use admiralty_core::{PortError, Source, Stance};
use admiralty_evidence::{Verdict, closeness};
use admiralty_retrieval::Query;
use serde::{Deserialize, Serialize};

use crate::drafter::without_lead_in;
use crate::proof::{Testimony, admissible};
use crate::searcher::{key, search_while};
use crate::witnesses::{SOURCES_PER_ORIGIN, choose};
use crate::{Desk, Found, Near};

/// While the last result is this close to the claim, there may be more that speak to it.
const CROWDED_CLOSENESS: f32 = 0.7;

/// A claim, and what its nearest sources say of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checked {
    pub(crate) claim: String,
    /// Whether the claim is a source's own words.
    is_quoted: bool,
    pub(crate) findings: Vec<Finding>,
    /// The searches of local retrievers for the claim's own words.
    pub(crate) searches: Vec<Found>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub source: Source,
    pub stance: Option<Stance>,
    pub confidence: f32,
    /// The best quote's words.
    pub quote: String,
    /// Byte ranges in the source's snapshot, the best first.
    pub quotes: Vec<Range<usize>>,
    /// Whether the second judge has had it.
    pub is_settled: bool,
}

impl Finding {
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
        }
    }
}

impl Checked {
    /// The findings that take a side and are sure enough to count.
    pub(crate) fn counted(&self) -> Vec<&Finding> {
        let (sided, testimony): (Vec<_>, Vec<_>) = self
            .findings
            .iter()
            .filter_map(|finding| {
                let (confidence, is_trusted) =
                    (finding.confidence, finding.source.tier.is_trusted());
                Some((
                    finding,
                    Testimony {
                        stance: finding.stance?,
                        confidence,
                        is_trusted,
                        quote: &finding.quote,
                    },
                ))
            })
            .unzip();
        let counts = admissible(&self.claim, self.is_quoted, &testimony);
        sided
            .into_iter()
            .zip(counts)
            .filter_map(|(finding, counts)| counts.then_some(finding))
            .collect()
    }
}

/// Judges `claim` against the source that it came from, if any, with its first byte there, and against the nearest other
/// origins in `near` and in every local retriever.
///
/// Pass the result of an `earlier` check of the same claim, and only new sources are judged.
///
/// # Errors
///
/// If the judge or the blob store fails.
pub(crate) async fn check(
    desk: &Desk<'_>,
    claim: &str,
    own: Option<(&Source, Option<usize>)>,
    near: &[Near],
    earlier: Option<Checked>,
) -> Result<Checked, PortError> {
    // The context in brackets is not a part of what a source says.
    let statement = own.map_or(claim, |_| without_lead_in(claim));
    let mut checked = match earlier {
        Some(checked) => checked,
        None => Checked {
            claim: claim.to_owned(),
            is_quoted: own.is_some(),
            findings: Vec::new(),
            searches: search_local(desk, claim).await?,
        },
    };
    let Checked {
        findings, searches, ..
    } = &mut checked;
    let mut witnesses = choose(desk, statement, own, searches, near).await?;
    witnesses.retain(|witness| {
        !findings
            .iter()
            .any(|finding| key(&finding.source) == key(witness.source))
    });

    let cells = Vec::from_iter(
        witnesses
            .iter()
            .map(|witness| witness.cell_saying(statement)),
    );
    let unsettled = witnesses
        .iter()
        .zip(&cells)
        .filter(|(_, cell)| cell.is_none());
    let passages = Vec::from_iter(unsettled.map(|(witness, _)| witness.passage()));
    let mut verdicts = desk
        .ports
        .judge
        .judge(statement, &passages)
        .await?
        .into_iter();
    for (witness, cell) in witnesses.iter().zip(cells) {
        let verdict = cell.or_else(|| Some(witness.in_snapshot(verdicts.next()?)));
        findings.extend(
            verdict.map(|verdict| Finding::new(witness.source, &verdict, witness.text.all())),
        );
    }
    Ok(checked)
}

/// Searches on past a crowd of copies or forum posts, so that it cannot hide a source that counts.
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
        let is_crowded =
            |_: &[Source], last_text: &str| closeness(claim, last_text) >= CROWDED_CLOSENESS;
        searches
            .push(search_while(desk, &**retriever, Query::new(claim, limit), is_crowded).await?);
    }
    Ok(searches)
}
