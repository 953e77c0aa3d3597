//! How one report fares against its known answer.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use admiralty_core::internal::is_in_cjk_blocks;
use admiralty_core::{Claim, Cost, PortError, Report, SourceId, Stance};
use admiralty_evidence::{Judge, Passage, rivalry};
use serde::{Deserialize, Serialize};

use super::Metric;
use super::dataset::Case;
use crate::Id;

/// One question's results.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Marks {
    /// The question's id.
    pub id: Id,
    /// The first claim of its summary.
    pub answer: Option<String>,
    /// For each metric that applies to it, whether each thing that was counted is a hit.
    pub hits: BTreeMap<Metric, Vec<bool>>,
    /// The metrics for which the judge was asked.
    pub judged: BTreeSet<Metric>,
    /// What its run cost.
    pub cost: Cost,
    /// How long that took.
    pub seconds: f64,
}

impl Marks {
    pub(super) async fn of(
        case: &Case,
        report: &Report,
        took: Duration,
        judge: &dyn Judge,
        metrics: &[Metric],
    ) -> Result<Self, PortError> {
        let answer = report.summary().first().map(|claim| claim.text.clone());
        let mut marks = Self {
            id: case.id.clone(),
            answer,
            hits: BTreeMap::new(),
            judged: BTreeSet::new(),
            cost: report.metrics.cost,
            seconds: took.as_secs_f64(),
        };
        let body = report
            .claims
            .iter()
            .filter(|claim| !claim.credibility.needs_verification())
            .collect();
        let sheet = Sheet {
            case,
            report,
            body,
            judge,
        };
        for &metric in metrics {
            let hits = match sheet.by_key(metric) {
                Some(hits) => hits,
                None => {
                    marks.judged.insert(metric);
                    sheet.by_judge(metric).await?
                }
            };
            marks.hits.insert(metric, hits);
        }
        Ok(marks)
    }
}

struct Sheet<'a> {
    case: &'a Case,
    report: &'a Report,
    /// The claims that are graded 1 to 3.
    body: Vec<&'a Claim>,
    judge: &'a dyn Judge,
}

impl Sheet<'_> {
    /// None if the dataset's key cannot decide it.
    fn by_key(&self, metric: Metric) -> Option<Vec<bool>> {
        let (case, report) = (self.case, self.report);
        let summary = report.summary();
        // A quoted sentence does not say "yes".
        let parts: Vec<_> = case
            .answer
            .iter()
            .filter(|spellings| !matches!(&*words(&spellings[0]), " yes " | " no "))
            .collect();
        let is_in = |claims: &[&Claim], spellings: &[String]| {
            claims.iter().any(|claim| {
                spellings
                    .iter()
                    .any(|spelling| words(&claim.text).contains(&words(spelling)))
            })
        };
        let is_answered_by = |claims: &[&Claim]| {
            !parts.is_empty() && parts.iter().all(|spellings| is_in(claims, spellings))
        };
        let urls = |claim: &Claim| {
            Vec::from_iter(
                claim
                    .supporting
                    .iter()
                    .chain(&claim.echoes)
                    .filter_map(|id| Some(&report.sources.get(id)?.url)),
            )
        };
        Some(match metric {
            Metric::Factuality if case.answer.is_empty() && !case.has_false_premise => {
                vec![summary.is_empty()]
            }
            Metric::Factuality => {
                Vec::from_iter((!parts.is_empty()).then(|| is_answered_by(&summary)))
            }
            Metric::Coverage => parts
                .iter()
                .map(|spellings| is_in(&Vec::from_iter(&report.claims), spellings))
                .collect(),
            Metric::FalsePremises => Vec::from_iter(
                case.has_false_premise
                    .then_some(!report.false_premises.is_empty()),
            ),
            Metric::CitationPrecision if !case.sources.is_empty() => {
                let cited: BTreeSet<_> = report.answers().flat_map(urls).collect();
                cited
                    .into_iter()
                    .map(|url| case.sources.contains(url))
                    .collect()
            }
            Metric::CitationRecall if !case.sources.is_empty() => {
                let cited: BTreeSet<_> = report.claims.iter().flat_map(urls).collect();
                case.sources.iter().map(|url| cited.contains(url)).collect()
            }
            _ => return None,
        })
    }

    async fn by_judge(&self, metric: Metric) -> Result<Vec<bool>, PortError> {
        let mut hits = Vec::new();
        for (at, claim) in self.body.iter().enumerate() {
            match metric {
                Metric::Hallucination => {
                    hits.push(!self.is_borne_out(claim, &claim.supporting).await?)
                }
                Metric::CitationRecall => {
                    hits.push(self.is_borne_out(claim, &claim.supporting).await?)
                }
                Metric::CitationPrecision => {
                    for &source in &claim.supporting {
                        hits.push(self.is_borne_out(claim, &[source]).await?);
                    }
                }
                _ => {
                    let rivals = self.body[..at]
                        .iter()
                        .filter(|other| rivalry(&claim.text, &other.text).is_some());
                    let rivals: Vec<_> = rivals.map(|other| Passage::new(&other.text)).collect();
                    let verdicts = self.judge.judge(&claim.text, &rivals).await?;
                    hits.push(
                        verdicts
                            .iter()
                            .all(|verdict| verdict.stance() != Some(Stance::Contradicts)),
                    );
                }
            }
        }
        Ok(hits)
    }

    /// Whether the words that are quoted from `sources`, and nothing else, support the claim as worded.
    async fn is_borne_out(&self, claim: &Claim, sources: &[SourceId]) -> Result<bool, PortError> {
        let quotes = claim
            .quotes
            .iter()
            .filter(|quote| sources.contains(&quote.source));
        let text = quotes
            .map(|quote| quote.text.as_str())
            .collect::<Vec<_>>()
            .join("\n\n");
        let verdicts = self
            .judge
            .judge(&claim.text, &[Passage::new(&text)])
            .await?;
        Ok(verdicts
            .iter()
            .any(|verdict| verdict.stance() == Some(Stance::Supports)))
    }
}

/// Lower-case words between spaces, so that "12" is not found in "212". A Chinese character is a word.
fn words(text: &str) -> String {
    let mut spaced = String::new();
    for c in text.to_lowercase().chars() {
        match c {
            ',' => {}
            _ if is_in_cjk_blocks(c) => spaced.extend([' ', c, ' ']),
            _ => spaced.push(if c.is_alphanumeric() { c } else { ' ' }),
        }
    }
    format!(
        " {} ",
        spaced.split_whitespace().collect::<Vec<_>>().join(" ")
    )
}
