//! Checks a written sentence against the sources that it cites. `audit` and the writer share it.

use std::ops::Range;
use std::sync::Arc;

use admiralty_core::snapshot::Snapshot;
use admiralty_core::{Document, MAX_QUOTE_CHARS, PortError, Source, Stance, Tier};
use admiralty_evidence::text::{Facts, is_english, sentences};
use admiralty_evidence::{Judge, Verdict};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::data::counting::may_clash;
use crate::data::source_text::SourceText;
use crate::data::wording::Wording;
use crate::depth::CITED_PASSAGES;
use crate::language::grammar::{has_finite_verb, is_whole_clause};
use crate::language::phrasebook::{Phrasebook, fits};
use crate::language::splitting::{claims_in, with_antecedent};
use crate::language::terms::Terms;
use crate::language::time::has_amount;
use crate::verify::arithmetic::derive;
use crate::verify::hearing::{Put, bears_out, hear, second_opinion};
use crate::verify::rewording::rewordings;
use crate::verify::witness::Witness;

/// A sentence is the nearest only with this share of a claim's words.
const LEAST_NEARNESS: f32 = 0.2;
const PASSAGES_ALONE: usize = 3;

/// A source, or the passages of it that are cited.
#[derive(Clone)]
pub struct Cited {
    pub(crate) source: Source,
    pub(crate) text: Arc<SourceText>,
    /// Empty if all of it is cited.
    pub(crate) passages: Vec<Range<usize>>,
}

/// What the cited sources make of one of a sentence's claims.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckedPart {
    /// The claim, with its subject and its labels.
    pub claim: String,
    /// None if no source takes a side.
    pub stance: Option<Stance>,
    /// Each source that takes a side, and its verdict.
    pub evidence: Vec<Testimony>,
    /// If none does: the number of the source with the closest sentence, and that sentence's bytes.
    pub nearest: Option<(usize, Range<usize>)>,
    /// The calculation behind its figures.
    pub working: Option<String>,
}

/// One source's side on a claim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Testimony {
    /// Its place among the cited sources.
    pub cited: usize,
    /// Its side.
    pub stance: Stance,
    /// How sure the judge is.
    pub confidence: f32,
    /// Bytes of its text, the best first.
    pub quotes: Vec<Range<usize>>,
}

impl Cited {
    /// All of `document`.
    pub fn whole(mut document: Document) -> Self {
        let source = Source::new(&document, Tier::Two, NaiveDate::MIN);
        let text = Arc::new(SourceText::new(Arc::new(Snapshot::take_from(
            &mut document,
        ))));
        Self {
            source,
            text,
            passages: Vec::new(),
        }
    }

    /// The text that quotes are bytes of.
    pub fn text(&self) -> &str {
        self.text.all()
    }

    /// Whether `name` is that of the site that published it.
    pub(crate) fn is_published_by(&self, name: &str) -> bool {
        let voice = Witness::new(&self.source, self.text.clone(), Vec::new()).voice();
        self.source.has_url()
            && self.source.issuer.is_none()
            && Terms::of(name).share_in(&voice) >= 1.0
    }

    /// The few passages that are closest to `query`, if all of a source with many is cited.
    fn best_passages(&self, query: &str) -> Vec<Range<usize>> {
        match self.passages.is_empty() && self.text.snapshot.passages().len() > CITED_PASSAGES {
            true => self.text.best_passages(query, &[], PASSAGES_ALONE),
            false => Vec::new(),
        }
    }

    fn witness(&self, query: &str) -> Witness<'_> {
        let stretches = match self.passages.is_empty() {
            true => self.text.stretches(query, &[], CITED_PASSAGES),
            false => self.passages.clone(),
        };
        Witness::new(&self.source, self.text.clone(), stretches)
    }
}

impl std::fmt::Debug for Cited {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Cited").field(&self.source.url).finish()
    }
}

impl CheckedPart {
    /// Whether a source asserts it.
    pub fn is_supported(&self) -> bool {
        self.stance == Some(Stance::Supports)
    }

    fn is_sure(&self) -> bool {
        self.evidence
            .iter()
            .any(|it| it.stance == Stance::Supports && it.confidence >= Verdict::SURE)
    }
}

/// The claims of `wording`, each with what `cited` make of it. It is supported if they all are.
///
/// # Errors
///
/// If the judge fails.
pub async fn check_wording(
    judge: &dyn Judge,
    wording: &Wording,
    cited: &[Cited],
) -> Result<Vec<CheckedPart>, PortError> {
    let text = wording
        .before
        .as_deref()
        .map_or(wording.text.clone(), |before| {
            with_antecedent(&wording.text, before)
        });
    let whole = check_part(judge, &text, wording, cited).await?;
    let claims = claims_in(&text);
    if claims.len() == 1 || whole.is_sure() {
        return Ok(vec![whole]);
    }
    let mut parts = Vec::new();
    for claim in claims {
        parts.push(check_part(judge, &claim, wording, cited).await?);
    }
    // A part reads worse alone than in its sentence, so only its denial overrules support for the whole.
    let is_denied = parts
        .iter()
        .any(|part| part.stance == Some(Stance::Contradicts));
    let is_borne_out = parts.iter().all(CheckedPart::is_supported);
    let is_whole_better = match whole.stance {
        Some(Stance::Supports) => {
            !is_denied && !is_borne_out && parts.iter().any(CheckedPart::is_supported)
        }
        Some(Stance::Contradicts) => !is_denied && !is_borne_out,
        None => false,
    };
    Ok(if is_whole_better { vec![whole] } else { parts })
}

async fn check_part(
    judge: &dyn Judge,
    words: &str,
    wording: &Wording,
    cited: &[Cited],
) -> Result<CheckedPart, PortError> {
    let claim = wording
        .labels
        .as_ref()
        .filter(|labels| Terms::of(labels).share_in(&Terms::of(words)) < 1.0)
        .map_or(words.to_owned(), |labels| format!("{labels}: {words}"));
    let in_context = wording
        .topic
        .as_ref()
        .map_or(claim.clone(), |topic| format!("{topic}: {claim}"));
    let witnesses = Vec::from_iter(cited.iter().map(|it| it.witness(&in_context)));
    let (mut evidence, mut working) = (Vec::new(), None);
    for (at, witness) in witnesses.iter().enumerate() {
        let statement = if is_of_another_subject(&claim, wording, witness) {
            &in_context
        } else {
            &claim
        };
        let mut heard = hear(
            judge,
            Put {
                in_context: &in_context,
                ..Put::plain(statement)
            },
            witness,
        )
        .await?;
        let is_statement = match wording.labels {
            Some(_) => {
                has_amount(words)
                    && heard.verdict.quotes().first().is_some_and(|quote| {
                        may_clash(&claim, &witness.text.all()[quote.clone()])
                            && Facts::of(words)
                                .adds_figure_to(&Facts::of(&witness.text.all()[quote.clone()]))
                    })
            }
            None => has_finite_verb(words) || !is_english(words),
        };
        if heard.verdict.stance() != Some(Stance::Supports)
            && !(is_statement && heard.verdict.stance().is_some())
        {
            for reworded in rewordings(words, wording, witness) {
                let again = hear(
                    judge,
                    Put {
                        in_context: &in_context,
                        ..Put::plain(&reworded)
                    },
                    witness,
                )
                .await?;
                if again.verdict.stance() == Some(Stance::Supports) {
                    heard = again;
                    break;
                }
            }
        }
        // Among many passages, sentences from the wrong ones can crowd out the right one.
        if heard.verdict.stance().is_none() {
            for passage in cited[at].best_passages(&in_context) {
                let alone = Witness::new(witness.source, witness.text.clone(), vec![passage]);
                let again = hear(
                    judge,
                    Put {
                        in_context: &in_context,
                        ..Put::plain(statement)
                    },
                    &alone,
                )
                .await?;
                if again.verdict.stance() == Some(Stance::Supports) {
                    heard = again;
                    break;
                }
            }
        }
        let (verdict, quotes) = (&heard.verdict, heard.verdict.quotes().to_vec());
        let stance = match verdict.stance() {
            Some(Stance::Supports)
                if heard.working.is_none() && lacks_a_number(&claim, witness, &quotes) =>
            {
                None
            }
            Some(Stance::Supports) if adds_a_cause(words, witness, &quotes) => None,
            // Advice, a bare phrase and most cells are too terse to be denied.
            Some(Stance::Contradicts) if !is_statement => None,
            Some(Stance::Contradicts) if verdict.confidence() < Verdict::SURE => {
                let agrees = second_opinion(judge, statement, witness).await?;
                (agrees == Some(true)).then_some(Stance::Contradicts)
            }
            stance => stance,
        };
        evidence.extend(stance.map(|stance| Testimony {
            cited: at,
            stance,
            confidence: verdict.confidence(),
            quotes,
        }));
        working = working.or(heard.working);
    }
    let has = |evidence: &[Testimony], stance| evidence.iter().any(|it| it.stance == stance);
    if !has(&evidence, Stance::Supports)
        && let [first, _, ..] = &witnesses[..]
        && let Some(derivation) = derive(&claim, &Vec::from_iter(&witnesses))
        && let Some(confidence) = bears_out(judge, &claim, &derivation, first).await?
    {
        let testimony = |(cited, bytes)| Testimony {
            cited,
            stance: Stance::Supports,
            confidence,
            quotes: vec![bytes],
        };
        (evidence, working) = (
            derivation.quotes.into_iter().map(testimony).collect(),
            derivation.working,
        );
    }
    Ok(CheckedPart {
        stance: [Stance::Supports, Stance::Contradicts]
            .into_iter()
            .find(|&stance| has(&evidence, stance)),
        nearest: evidence
            .is_empty()
            .then(|| nearest(&claim, &witnesses))
            .flatten(),
        claim,
        evidence,
        working,
    })
}

/// Whether a claim takes its subject from its heading, and the source never uses that heading's words.
fn is_of_another_subject(claim: &str, wording: &Wording, witness: &Witness<'_>) -> bool {
    let has_name = Facts::of(claim)
        .names()
        .iter()
        .any(|name| name.range().start > 0);
    // "Cost is the main worry" makes a point of its own, and names no subject.
    let is_remark = |topic: &str| {
        is_whole_clause(topic)
            && Facts::of(topic)
                .names()
                .iter()
                .all(|name| name.range().start == 0)
    };
    let page = || {
        Terms::of(&format!(
            "{}\n{}",
            witness.context_at(0),
            witness.excerpt.text
        ))
    };
    wording
        .topic
        .as_ref()
        .filter(|topic| !is_remark(topic))
        .is_some_and(|topic| !has_name && Terms::of(topic).share_in(&page()) == 0.0)
}

/// Two facts that stand side by side do not say that one caused the other.
fn adds_a_cause(claim: &str, witness: &Witness<'_>, quotes: &[Range<usize>]) -> bool {
    let book = Phrasebook::for_text(claim);
    fits(&book.causes, claim)
        && !quotes.iter().any(|bytes| {
            fits(&book.hints_of_cause, &witness.text.all()[bytes.clone()])
                || fits(&book.causes, &witness.text.all()[bytes.clone()])
        })
}

/// Any judge's support is refused if the source nowhere has one of the claim's figures or dates.
fn lacks_a_number(claim: &str, witness: &Witness<'_>, quotes: &[Range<usize>]) -> bool {
    let (ours, all) = (Facts::of(claim), witness.text.all());
    let lacks = |text: &str| {
        let theirs = Facts::of(text);
        let is_held = |figure| {
            theirs
                .figures()
                .iter()
                .any(|other| other.agrees_with(figure))
        };
        ours.adds_date_to(&theirs)
            || (ours.adds_figure_to(&theirs)
                && ours
                    .figures()
                    .iter()
                    .any(|it| !it.is_label() && !is_held(it)))
    };
    let is_in_table = quotes
        .iter()
        .any(|quote| witness.text.snapshot.table_at(quote.start).is_some());
    let published = witness
        .source
        .published
        .map(|date| date.to_string())
        .unwrap_or_default();
    !is_in_table
        && lacks(&Vec::from_iter(quotes.iter().map(|bytes| &all[bytes.clone()])).join("\n\n"))
        && lacks(&format!(
            "{published}\n\n{}\n\n{}",
            witness.context_at(0),
            witness.excerpt.text
        ))
}

fn nearest(claim: &str, witnesses: &[Witness<'_>]) -> Option<(usize, Range<usize>)> {
    let wanted = &Terms::of(claim);
    let all = witnesses.iter().enumerate().flat_map(|(at, witness)| {
        let text = &witness.excerpt.text;
        let quotable = sentences(text)
            .into_iter()
            .filter(|bytes| bytes.len() <= MAX_QUOTE_CHARS);
        quotable.filter_map(move |bytes| {
            Some((
                wanted.share_in(&Terms::of(&text[bytes.clone()])),
                at,
                witness.excerpt.place(&bytes)?,
            ))
        })
    });
    let (share, at, bytes) = all.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    (share >= LEAST_NEARNESS).then_some((at, bytes))
}
