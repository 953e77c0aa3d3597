//! The drafter: reads a sub-question's sources, and quotes the statements that answer it.

mod answers;
mod cells;
mod clauses;
mod context;
mod question;
mod shortlist;
mod statements;

use std::ops::Range;

use admiralty_core::{Kind, PortError, Role, Source, Spending, SubQuestion, SubQuestionId};
use serde::{Deserialize, Serialize};

use crate::searcher::key;
use crate::searches::new_names;
use crate::source_text::{Matches, SourceText};
use crate::terms::Terms;
use crate::{Desk, asked};
use answers::{Answer, rank};
pub(crate) use cells::cell_saying;
pub(crate) use context::without_lead_in;
use question::Question;
use shortlist::{Lead, Reading, shortlist};

/// The documents read for a sub-question, and the statements of theirs that the reranker sees.
const FULL_SEARCH: (usize, usize) = (40, 40);
/// The same for one that narrows another.
const NARROW_SEARCH: (usize, usize) = (12, 12);
/// The passages read in each long document.
const PASSAGES_READ: usize = 48;
/// A lead less fresh than this is no answer to what is new.
const RECENT: f32 = 0.5;
/// The documents from which a sub-question's drafts may come.
const DOCUMENTS_OUT: usize = 7;

/// A statement quoted from a source, proposed as a claim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Draft {
    pub(crate) text: String,
    pub(crate) sub_question: SubQuestionId,
    pub(crate) source: Source,
    /// The statement exactly as the source has it.
    pub(crate) quote: String,
    /// The first byte of `quote` in the source, if that is known.
    #[serde(default)]
    pub(crate) at: Option<usize>,
    /// The reranker's score, from 0 to 1.
    pub(crate) relevance: f32,
    /// Whether it speaks to what is asked of the question's subject, and not only of the subject.
    pub(crate) is_to_the_point: bool,
    /// How well it answers, in the units of the reranker's log-odds.
    pub(crate) merit: f32,
    /// Whether a language model worded it.
    pub(crate) is_by_model: bool,
    /// Whether its wording must stay on this machine.
    pub(crate) is_secret: bool,
    /// The claim that it stands in for, if it finds Tier 1/2 support.
    pub(crate) replaces: Option<String>,
}

/// The drafts for one sub-question, the best first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Drafted {
    pub drafts: Vec<Draft>,
    /// How many of a model's claims failed a check.
    pub rejected: usize,
    pub spending: Spending,
}

impl Draft {
    /// A draft that is taken to answer, with no merit yet.
    pub(crate) fn new(
        text: String,
        sub_question: SubQuestionId,
        source: &Source,
        quote: &str,
    ) -> Self {
        Self {
            text,
            sub_question,
            source: source.clone(),
            quote: quote.to_owned(),
            at: None,
            relevance: 1.0,
            is_to_the_point: true,
            merit: 0.0,
            is_by_model: false,
            is_secret: false,
            replaces: None,
        }
    }

    /// The claim's wording.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Where its quote stands in its source's text.
    pub(crate) fn place(&self, text: &SourceText) -> Option<Range<usize>> {
        let at = self.at.filter(|&at| {
            text.all()
                .get(at..)
                .is_some_and(|rest| rest.starts_with(&self.quote))
        });
        let start = at.or_else(|| text.all().find(&self.quote))?;
        Some(start..start + self.quote.len())
    }

    /// Where it was found.
    pub(crate) fn source(&self) -> &Source {
        &self.source
    }
}

/// Drafts from `sources`, which come best first: by rule, and then by the researcher's model if
/// there is one. `known` is what the sub-question's parents found, and `recalled` what other researchers have.
pub(crate) async fn draft(
    desk: &Desk<'_>,
    id: SubQuestionId,
    sources: &[Source],
    matches: &Matches,
    known: &[Draft],
    recalled: &[Draft],
) -> Result<Drafted, PortError> {
    let part = desk
        .plan
        .sub_question(id)
        .ok_or_else(|| PortError::Permanent(format!("the plan has no {id}")))?;
    let drafts = by_rule(desk, part, sources, matches, known).await?;
    if desk.has_model(Role::Researcher) {
        return asked::draft(
            desk,
            part,
            sources,
            matches,
            &[known, recalled].concat(),
            drafts,
        )
        .await;
    }
    Ok(Drafted {
        drafts,
        ..Drafted::default()
    })
}

/// A sub-question that is not factual and depends on another narrows that one: its drafts must
/// bear on the other's question, and hold a word of its own focus.
async fn by_rule(
    desk: &Desk<'_>,
    part: &SubQuestion,
    sources: &[Source],
    matches: &Matches,
    known: &[Draft],
) -> Result<Vec<Draft>, PortError> {
    let narrowed = part
        .depends_on
        .first()
        .and_then(|&id| desk.plan.sub_question(id))
        .filter(|_| part.kind != Kind::Factual);
    let asked = &match narrowed {
        Some(parent) => parent.text.clone(),
        None => format!("{} {}", new_names(part, known), part.text)
            .trim()
            .to_owned(),
    };
    let focus = narrowed.map(|_| Terms::of(&part.focus));

    let (most_read, most) = if narrowed.is_some() {
        NARROW_SEARCH
    } else {
        FULL_SEARCH
    };
    let mut readings = Vec::new();
    // Weak sources have room of their own, so that a crowd of them hides no other.
    let mut room = [most_read / 2, most_read];
    for source in sources {
        let room = &mut room[usize::from(source.tier.is_trusted())];
        let Some(left) = room.checked_sub(1) else {
            continue;
        };
        *room = left;
        let text = desk.ports.text(source).await?;
        let stretches = text.stretches(asked, matches.of(source), PASSAGES_READ);
        readings.push(Reading {
            source,
            text,
            stretches,
        });
    }
    let question = Question::new(asked, part.kind, desk.today);
    let mut leads = shortlist(&question, focus.as_ref(), &readings, most);
    leads.retain(|lead| part.kind != Kind::Recency || lead.freshness >= RECENT);
    leads.retain(|lead| desk.may_speak_on(lead.reading.source, &lead.statement.text, true));
    let passages: Vec<_> = leads.iter().map(Lead::passage).collect();
    let texts: Vec<_> = passages.iter().map(String::as_str).collect();
    let scores = desk.ports.reranker.rerank(asked, &texts).await?;

    let ranked = rank(&question, leads.into_iter().zip(scores)).into_iter();
    let mut drafts = ranked
        .map(
            |Answer {
                 lead,
                 relevance,
                 merit,
                 ..
             }| Draft {
                is_to_the_point: lead.is_to_the_point,
                is_secret: desk.is_secret(lead.reading.source),
                relevance,
                merit,
                at: Some(lead.statement.bytes.start),
                ..Draft::new(
                    lead.context.claim(&lead.statement, &lead.facts),
                    part.id,
                    lead.reading.source,
                    &lead.reading.text.all()[lead.statement.bytes.clone()],
                )
            },
        )
        .collect();
    keep_best_documents(&mut drafts);
    Ok(drafts)
}

fn keep_best_documents(drafts: &mut Vec<Draft>) {
    let mut best: Vec<Source> = Vec::new();
    drafts.retain(|draft| {
        let is_known = best.iter().any(|source| key(source) == key(&draft.source));
        let has_room = best.len() < DOCUMENTS_OUT;
        if !is_known && has_room {
            best.push(draft.source.clone());
        }
        is_known || has_room
    });
}
