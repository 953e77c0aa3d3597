//! Checks anyone's cited report against the pages that it cites.

mod markdown;
mod pages;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use admiralty_agents::{CheckedPart, Cited, check_wording};
use admiralty_core::retrieval::Retractions;
use admiralty_core::{Document, PortError, Stance, Tier};
use admiralty_evidence::Judge;
use admiralty_gates::Share;
use admiralty_retrieval::Fetcher;
use admiralty_tier_registry::Registry;
use futures::{StreamExt, TryStreamExt, stream};
use serde::Serialize;

use crate::{Statement, TaskError};
use pages::Pages;
pub use pages::{cited_file, is_file_of};

/// One sentence is prepared while the judge works on another.
const SENTENCES_AT_ONCE: usize = 3;

/// What a source, or all of a sentence's, make of it. The best comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Standing {
    /// It asserts all of the sentence.
    Supported,
    /// It asserts some of the sentence's claims.
    PartlySupported,
    /// It rules it out.
    Contradicted,
    /// It could not be read, so it may yet support it.
    Unreadable,
    /// It does not say so.
    NotFound,
    /// It is not there.
    DeadLink,
    /// It is a paper that has been retracted.
    Retracted,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Supported => "supported",
            Self::PartlySupported => "partly supported",
            Self::Contradicted => "contradicted",
            Self::Unreadable => "unreadable",
            Self::NotFound => "not found in the source",
            Self::DeadLink => "dead link",
            Self::Retracted => "retracted",
        })
    }
}

/// A sentence that cites something, and how it stands.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AuditedSentence {
    /// Its words.
    pub claim: String,
    /// What its sources make of it together.
    pub verdict: Standing,
    /// What it cites.
    pub urls: Vec<String>,
    /// What each makes of it.
    pub citations: Vec<AuditedCitation>,
    /// The claims that it makes, if they were checked.
    pub parts: Vec<AuditedPart>,
}

/// One of the claims that a sentence makes.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AuditedPart {
    /// Its words, with its subject.
    pub claim: String,
    /// Supported, contradicted or not found.
    pub verdict: Standing,
    /// The words that show it or, if it was not found, the nearest.
    pub quote: Option<String>,
    /// The calculation behind its figures.
    pub working: Option<String>,
}

/// One of a sentence's sources.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AuditedCitation {
    /// As cited.
    pub url: String,
    /// The tier of the address that it ended on.
    pub domain_tier: Tier,
    /// What it makes of the sentence.
    pub verdict: Standing,
    /// The words that show it.
    pub quotes: Vec<String>,
    /// Why it could not be read.
    pub error: Option<String>,
}

/// What an audit found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// Every sentence that cites something, in order.
    pub sentences: Vec<AuditedSentence>,
    /// The sentences that state a fact and cite nothing.
    pub uncited: Vec<String>,
}

impl Audit {
    /// The supported sentences, among those whose pages could be read.
    pub fn supported(&self) -> Share {
        let read = self.sentences.iter().filter(|sentence| {
            !matches!(sentence.verdict, Standing::Unreadable | Standing::DeadLink)
        });
        read.map(|sentence| sentence.verdict == Standing::Supported)
            .collect()
    }

    /// The sentences that state a fact or cite something, and were not checked: they cite nothing that could be read.
    pub fn unchecked(&self) -> usize {
        self.sentences.len() - self.supported().total() + self.uncited.len()
    }

    /// Whether a sentence lacks full support from pages that were read, or cites a dead link or a retracted paper.
    pub fn has_fault(&self) -> bool {
        self.sentences.iter().any(|sentence| {
            !matches!(sentence.verdict, Standing::Supported | Standing::Unreadable)
                || sentence
                    .citations
                    .iter()
                    .any(|cited| matches!(cited.verdict, Standing::DeadLink | Standing::Retracted))
        })
    }
}

/// Reads each cited page once, and has a judge read it for each sentence that cites it.
#[derive(Clone)]
pub struct Auditor {
    judge: Arc<dyn Judge>,
    registry: Registry,
    saved: Vec<Document>,
    /// Single passages, by the addresses that stand for their ids. None for an id that names nothing.
    passages: BTreeMap<String, Option<(Tier, Cited)>>,
    fetcher: Option<Arc<dyn Fetcher>>,
    retractions: Option<Arc<dyn Retractions>>,
}

impl Auditor {
    /// One that has no page yet, and fetches none.
    pub fn new(judge: Arc<dyn Judge>, registry: Registry) -> Self {
        Self {
            judge,
            registry,
            saved: Vec::new(),
            passages: BTreeMap::new(),
            fetcher: None,
            retractions: None,
        }
    }

    /// Takes these for the pages at their URLs, and for the files that they were read from.
    #[must_use]
    pub fn with_pages(self, saved: Vec<Document>) -> Self {
        Self { saved, ..self }
    }

    pub(crate) fn with_passages(self, passages: BTreeMap<String, Option<(Tier, Cited)>>) -> Self {
        Self { passages, ..self }
    }

    /// Fetches the other pages.
    #[must_use]
    pub fn with_fetcher(self, fetcher: Arc<dyn Fetcher>) -> Self {
        Self {
            fetcher: Some(fetcher),
            ..self
        }
    }

    /// Asks `index` about each cited paper. A retracted one supports nothing.
    #[must_use]
    pub fn with_retractions(self, index: Arc<dyn Retractions>) -> Self {
        Self {
            retractions: Some(index),
            ..self
        }
    }

    /// Audits a report's [statements](crate::statements).
    ///
    /// # Errors
    ///
    /// If no sentence cites anything, or the judge or the retraction index fails.
    pub async fn audit(&self, statements: &[Statement]) -> Result<Audit, TaskError> {
        let sentences = statements
            .iter()
            .filter_map(|statement| Some((statement.claim.as_deref()?, statement)));
        let (uncited, cited): (Vec<_>, Vec<_>) =
            sentences.partition(|(_, statement)| !statement.cites());
        if cited.iter().all(|(_, statement)| statement.urls.is_empty()) {
            return Err(TaskError::NoCitations {
                references: statements
                    .iter()
                    .filter(|statement| !statement.urls.is_empty())
                    .count(),
            });
        }
        let pages = Pages::read(
            self,
            cited
                .iter()
                .flat_map(|(_, statement)| &statement.urls)
                .collect(),
        )
        .await?;
        let audited: Vec<_> = cited
            .iter()
            .map(|(claim, statement)| self.sentence(claim, statement, &pages))
            .collect();
        Ok(Audit {
            sentences: stream::iter(audited)
                .buffered(SENTENCES_AT_ONCE)
                .try_collect()
                .await?,
            uncited: uncited
                .into_iter()
                .filter(|(_, statement)| statement.is_factual)
                .map(|(claim, _)| claim.to_owned())
                .collect(),
        })
    }

    async fn sentence(
        &self,
        claim: &str,
        statement: &Statement,
        pages: &Pages<'_>,
    ) -> Result<AuditedSentence, PortError> {
        let read = Vec::from_iter(
            statement
                .urls
                .iter()
                .filter_map(|url| pages.page(url).ok().cloned()),
        );
        let mut parts = Vec::new();
        for wording in statement.wordings.iter().filter(|_| !read.is_empty()) {
            parts.extend(check_wording(&*self.judge, &wording.without_asides(), &read).await?);
        }
        let mut numbers = 0..;
        let cite = |url: &String| {
            let (verdict, quotes, error) = match pages.page(url) {
                Ok(page) => {
                    let (verdict, quotes) = standing_of(numbers.next(), page, &parts);
                    (verdict, quotes, None)
                }
                Err((verdict, error)) => (verdict, Vec::new(), Some(error)),
            };
            AuditedCitation {
                url: url.clone(),
                domain_tier: pages.tier(url),
                verdict,
                quotes,
                error,
            }
        };
        let mut citations = Vec::from_iter(statement.urls.iter().map(cite));
        citations.extend(statement.unlisted.iter().map(|mark| AuditedCitation {
            url: mark.clone(),
            domain_tier: Tier::Four,
            verdict: Standing::DeadLink,
            quotes: Vec::new(),
            error: Some("the list of references has no such entry".to_owned()),
        }));
        let has = |standing| citations.iter().any(|cited| cited.verdict == standing);
        let verdict = match standing(parts.iter().map(|part| part.stance)) {
            _ if parts.is_empty() => citations
                .iter()
                .map(|cited| cited.verdict)
                .min()
                .unwrap_or(Standing::NotFound),
            Standing::PartlySupported | Standing::NotFound if has(Standing::Unreadable) => {
                Standing::Unreadable
            }
            verdict => verdict,
        };
        Ok(AuditedSentence {
            claim: claim.to_owned(),
            verdict,
            urls: statement.urls.clone(),
            citations,
            parts: parts.into_iter().map(|part| audited(part, &read)).collect(),
        })
    }
}

/// How a sentence stands whose claims have these `stances`.
fn standing(stances: impl Iterator<Item = Option<Stance>>) -> Standing {
    let stances = Vec::from_iter(stances);
    match stances
        .iter()
        .filter(|&&stance| stance == Some(Stance::Supports))
        .count()
    {
        _ if stances.contains(&Some(Stance::Contradicts)) => Standing::Contradicted,
        0 => Standing::NotFound,
        count if count < stances.len() => Standing::PartlySupported,
        _ => Standing::Supported,
    }
}

/// What `page`, which has this `number` among those read, makes of a sentence, and its quotes.
fn standing_of(
    number: Option<usize>,
    page: &Cited,
    parts: &[CheckedPart],
) -> (Standing, Vec<String>) {
    let own = Vec::from_iter(
        parts
            .iter()
            .map(|part| part.evidence.iter().find(|it| Some(it.cited) == number)),
    );
    let mut quotes = Vec::new();
    for bytes in own.iter().flatten().flat_map(|it| &it.quotes) {
        quotes.extend(
            Some(page.text()[bytes.clone()].to_owned()).filter(|quote| !quotes.contains(quote)),
        );
    }
    (
        standing(own.iter().map(|it| it.map(|it| it.stance))),
        quotes,
    )
}

fn audited(part: CheckedPart, read: &[Cited]) -> AuditedPart {
    let best = part
        .evidence
        .iter()
        .find(|it| Some(it.stance) == part.stance);
    let place = best
        .and_then(|it| Some((it.cited, it.quotes.first()?.clone())))
        .or(part.nearest);
    AuditedPart {
        verdict: standing(std::iter::once(part.stance)),
        quote: place.map(|(at, bytes)| read[at].text()[bytes].to_owned()),
        claim: part.claim,
        working: part.working,
    }
}

impl fmt::Debug for Auditor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Auditor").finish_non_exhaustive()
    }
}
