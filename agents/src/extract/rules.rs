//! Drafts claims without a language model: each is a statement quoted from a source.

use admiralty_core::{Kind, PortError, Source, SubQuestion};

use crate::context::run::RunContext;
use crate::data::draft::{Bearing, Draft};
use crate::data::ids::source_key;
use crate::data::source_text::Matches;
use crate::extract::answering::Answering;
use crate::extract::passage::SourcePassages;
use crate::extract::question::Question;
use crate::extract::ranking::{Answer, rank_answers};
use crate::extract::scope::in_scope;
use crate::extract::shortlist::{Candidate, shortlist};
use crate::language::parts::{Side, all_sides};
use crate::language::question::as_searched;
use crate::language::terms::Terms;
use crate::plan::searches::new_names;

/// A candidate less fresh than this is no answer to what is new.
const RECENT: f32 = 0.5;
/// A later round is read only if its best statement comes this near in merit to an earlier one.
const WORTH_READING: f32 = 2.0;

/// Quotes the statements in `sources` that answer `part`, and then those that are only related to
/// it. `known` is what its parents found, and `best_so_far` the most merit that the rules gave in
/// its own earlier rounds.
///
/// A sub-question that is not factual and depends on another narrows that one: its drafts must
/// bear on the other's question, and hold a word of its own focus.
pub(crate) async fn draft_by_rule(
    run: &RunContext<'_>,
    part: &SubQuestion,
    sources: &[Source],
    matches: &Matches,
    known: &[Draft],
    best_so_far: Option<f32>,
) -> Result<Vec<Draft>, PortError> {
    let parent = part
        .depends_on
        .first()
        .and_then(|&id| run.plan.sub_question(id));
    let narrowed = parent.filter(|_| part.kind != Kind::Factual);
    let sides = all_sides(&run.plan.question);
    let side = sides.iter().find(|side| side.question == part.text);
    let asked = &as_searched(&match (narrowed, side) {
        (Some(parent), _) => parent.text.clone(),
        (_, Some(side)) => side.asked(),
        _ => format!("{} {}", new_names(part, known, &run.depth), part.text)
            .trim()
            .to_owned(),
    });
    let depth = run.depth.extract;
    let most = if narrowed.is_some() {
        depth.narrow_candidates
    } else {
        depth.candidates
    };
    let compared = sides
        .iter()
        .filter(|it| !it.is_dated && side.is_none_or(|own| own.name == it.name));
    let compared = Vec::from_iter(compared.map(|it: &Side| &*it.name));
    let documents = load(
        run,
        asked,
        in_scope(asked, &compared, sources),
        matches,
        most,
    )
    .await?;

    let mut reader = run.ports.reader.as_deref().filter(|_| narrowed.is_none());
    if let Some(own) = reader
        && !own.can_read(asked).await
    {
        reader = None;
    }
    let mut question = Question::new(asked, part.kind, run.today);
    question.has_reader = reader.is_some();
    let focus = narrowed.map(|_| Terms::of(&part.focus));
    let mut candidates = shortlist(&question, focus.as_ref(), &documents, most, &depth);
    candidates.retain(|candidate| part.kind != Kind::Recency || candidate.freshness >= RECENT);
    candidates.retain(|candidate| {
        run.may_speak_on(candidate.document.source, &candidate.statement.text, true)
    });
    let passages = Vec::from_iter(candidates.iter().map(Candidate::passage));
    let scores = run
        .ports
        .reranker
        .rerank(asked, &Vec::from_iter(passages.iter().map(String::as_str)))
        .await?;
    let ranked = rank_answers(&question, candidates.into_iter().zip(scores));

    let bearing = if reader.is_some() || narrowed.is_some() {
        Bearing::Related
    } else {
        Bearing::Unread
    };
    let draft = |Answer {
                     candidate,
                     relevance,
                     merit,
                     ..
                 }: &Answer<'_>| Draft {
        is_to_the_point: candidate.is_to_the_point,
        relevance: *relevance,
        merit: *merit,
        bearing,
        ..candidate
            .document
            .draft(run, part.id, &candidate.statement, &candidate.context)
    };
    let mut drafts = Vec::from_iter(
        ranked
            .iter()
            .filter(|it| !it.candidate.statement.leans)
            .map(draft),
    );
    keep_best_documents(&mut drafts, depth.documents_drafted);
    let best = ranked.first().map_or(f32::MIN, |best| best.merit);
    let Some(reader) =
        reader.filter(|_| best_so_far.is_none_or(|earlier| best >= earlier - WORTH_READING))
    else {
        return Ok(drafts);
    };
    let answering = Answering {
        run,
        reader,
        part: part.id,
        question: &question,
        documents: &documents,
        ranked: &ranked,
        is_first_round: best_so_far.is_none(),
    };
    let answers = match side {
        Some(side) if !side.is_dated => answering.one_side(side).await?,
        _ => answering.answers(&compared).await?,
    };
    Ok([answers, drafts].concat())
}

/// The texts of the first `most` of `sources`. Weak sources have room of their own, so that a crowd
/// of them hides no other.
async fn load<'a>(
    run: &RunContext<'_>,
    asked: &str,
    sources: Vec<&'a Source>,
    matches: &Matches,
    most: usize,
) -> Result<Vec<SourcePassages<'a>>, PortError> {
    let (mut documents, mut room) = (Vec::new(), [most / 2, most]);
    for source in sources {
        let room = &mut room[usize::from(source.tier.is_trusted())];
        if let Some(left) = room.checked_sub(1) {
            *room = left;
            documents.push(SourcePassages::load(run, source, asked, matches).await?);
        }
    }
    Ok(documents)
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
            None,
        )
        .await
        .unwrap();
        assert_eq!(
            (&*drafts[0].text, drafts[0].at),
            ("The Orm bridge cost 40 million crowns.", Some(30))
        );
    }
}
