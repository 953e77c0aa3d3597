//! Drafts claims by rule: each is a statement quoted from a source.

use admiralty_core::{Kind, PortError, Source, SubQuestion};

use crate::context::run::RunContext;
use crate::data::draft::Draft;
use crate::data::ids::source_key;
use crate::data::source_text::Matches;
use crate::extract::question::Question;
use crate::extract::ranking::{Answer, rank_answers};
use crate::extract::shortlist::{Candidate, SourcePassages, shortlist};
use crate::language::terms::Terms;
use crate::plan::searches::new_names;

/// A candidate less fresh than this is no answer to what is new.
const RECENT: f32 = 0.5;

/// Quotes the statements in `sources` that answer `part`. `known` is what its parents found.
///
/// A sub-question that is not factual and depends on another narrows that one: its drafts must
/// bear on the other's question, and hold a word of its own focus.
pub(crate) async fn draft_by_rule(
    run: &RunContext<'_>,
    part: &SubQuestion,
    sources: &[Source],
    matches: &Matches,
    known: &[Draft],
) -> Result<Vec<Draft>, PortError> {
    let narrowed = part
        .depends_on
        .first()
        .and_then(|&id| run.plan.sub_question(id))
        .filter(|_| part.kind != Kind::Factual);
    let asked = &match narrowed {
        Some(parent) => parent.text.clone(),
        None => format!("{} {}", new_names(part, known, &run.depth), part.text)
            .trim()
            .to_owned(),
    };
    let focus = narrowed.map(|_| Terms::of(&part.focus));

    let depth = run.depth.extract;
    let most = if narrowed.is_some() {
        depth.narrow_candidates
    } else {
        depth.candidates
    };
    let mut documents = Vec::new();
    // Weak sources have room of their own, so that a crowd of them hides no other.
    let mut room = [most / 2, most];
    for source in sources {
        let room = &mut room[usize::from(source.tier.is_trusted())];
        let Some(left) = room.checked_sub(1) else {
            continue;
        };
        *room = left;
        let text = run.ports.text(source).await?;
        let stretches = text.stretches(asked, matches.of(source), depth.passages);
        documents.push(SourcePassages {
            source,
            text,
            stretches,
        });
    }
    let question = Question::new(asked, part.kind, run.today);
    let mut candidates = shortlist(&question, focus.as_ref(), &documents, most, &depth);
    candidates.retain(|candidate| part.kind != Kind::Recency || candidate.freshness >= RECENT);
    candidates.retain(|candidate| {
        run.may_speak_on(candidate.document.source, &candidate.statement.text, true)
    });
    let passages: Vec<_> = candidates.iter().map(Candidate::passage).collect();
    let texts: Vec<_> = passages.iter().map(String::as_str).collect();
    let scores = run.ports.reranker.rerank(asked, &texts).await?;

    let ranked = rank_answers(&question, candidates.into_iter().zip(scores)).into_iter();
    let mut drafts = ranked
        .map(
            |Answer {
                 candidate,
                 relevance,
                 merit,
                 ..
             }| Draft {
                is_to_the_point: candidate.is_to_the_point,
                is_secret: run.is_secret(candidate.document.source),
                relevance,
                merit,
                at: Some(candidate.statement.bytes.start),
                ..Draft::new(
                    candidate
                        .context
                        .claim(&candidate.statement, &candidate.facts),
                    part.id,
                    candidate.document.source,
                    &candidate.document.text.all()[candidate.statement.bytes.clone()],
                )
            },
        )
        .collect();
    keep_best_documents(&mut drafts, depth.documents_drafted);
    Ok(drafts)
}

fn keep_best_documents(drafts: &mut Vec<Draft>, most: usize) {
    let mut best: Vec<Source> = Vec::new();
    drafts.retain(|draft| {
        let is_known = best
            .iter()
            .any(|source| source_key(source) == source_key(&draft.source));
        let has_room = best.len() < most;
        if !is_known && has_room {
            best.push(draft.source.clone());
        }
        is_known || has_room
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::context::ports::Ports;
    use crate::testing::{plan_asking, stored, today};

    #[tokio::test]
    async fn the_statement_that_answers_is_the_best_draft() {
        let (ports, plan) = (
            Ports::default(),
            plan_asking("How much did the Orm bridge cost?"),
        );
        let run = RunContext::new(&ports, &plan, today()).unwrap();
        let text = "The Orm bridge opened in May. The Orm bridge cost 40 million crowns.";
        let sources = [stored(&ports, "a", text).await];
        let drafts = draft_by_rule(
            &run,
            &plan.sub_questions[0],
            &sources,
            &Matches::default(),
            &[],
        )
        .await
        .unwrap();
        assert_eq!(
            (&*drafts[0].text, drafts[0].at),
            ("The Orm bridge cost 40 million crowns.", Some(30))
        );
    }
}
