//! Makes the report's body of a checked manuscript, once its claims are graded.

use std::collections::BTreeMap;

use admiralty_core::narrative::{Block, Statement, StatementKind, opening};
use admiralty_core::{Claim, ClaimId, Credibility, Report};

use crate::context::run::RunContext;
use crate::data::ids::ClaimKey;
use crate::data::manuscript::{Line, Manuscript, Standing};
use crate::language::splitting::with_antecedent;
use crate::report::summary::SUMMARY_CLAIMS;
use crate::write::compose::sub_question_of;

/// The most claims that a judgement is shown to rest on.
const GROUNDS: usize = 6;

/// `ids` gives each claim's id in `report`. `corrections` put a false premise right, and so come first.
pub(super) fn narrate(
    run: &RunContext<'_>,
    report: &mut Report,
    manuscript: &Manuscript,
    ids: &BTreeMap<ClaimKey, ClaimId>,
    corrections: Vec<ClaimId>,
) {
    let claims_of =
        |line: &Line| Vec::from_iter(line.claims().iter().filter_map(|key| ids.get(key).copied()));
    let grade = |id: &ClaimId| {
        report
            .claims
            .iter()
            .find(|claim| claim.id == *id)
            .map_or(Credibility::Unverified, |claim| claim.credibility)
    };
    let is_sound = |line: &Line| {
        !line.claims().is_empty()
            && claims_of(line)
                .iter()
                .filter(|id| !grade(id).needs_verification())
                .count()
                == line.claims().len()
    };
    let facts = Vec::from_iter(
        manuscript
            .current()
            .map(|(_, line)| line)
            .filter(|line| is_sound(line)),
    );
    let grounds = |line: &Line| {
        let sharing = facts
            .iter()
            .filter(|fact| fact.cites.iter().any(|id| line.cites.contains(id)));
        Vec::from_iter(sharing.flat_map(|fact| claims_of(fact)).take(GROUNDS))
    };
    let (mut lost, mut is_after_a_loss) = (0, false);
    let mut statement = |&at: &usize| {
        let line = &manuscript.lines[at];
        let claims = match line.kind {
            StatementKind::Fact => is_sound(line).then(|| claims_of(line)),
            _ if !matches!(line.standing, Standing::Passed(_)) => None,
            StatementKind::Judgement => Some(grounds(line)),
            _ => Some(Vec::new()),
        };
        // Its "It" would point at another sentence than the writer meant.
        let before = line.wording.before.as_deref().filter(|_| is_after_a_loss);
        let text = before.map_or(line.wording.text.clone(), |before| {
            with_antecedent(&line.wording.text, before)
        });
        is_after_a_loss = claims.is_none();
        lost += usize::from(is_after_a_loss);
        Vec::from_iter(claims.map(|claims| Statement::new(text, line.kind, claims)))
    };
    let narrative = without_empty_parts(
        manuscript
            .blocks
            .iter()
            .map(|block| block.flat_map(&mut statement))
            .collect(),
    );

    let is_answered = manuscript.is_answered != Some(false);
    let first_lines = Vec::from_iter(
        opening(&manuscript.blocks)
            .iter()
            .flat_map(Block::sentences)
            .map(|&at| &manuscript.lines[at]),
    );
    let stated = Vec::from_iter(first_lines.iter().flat_map(|line| claims_of(line)));
    let (mut answers, opened) = (
        corrections,
        Vec::from_iter(opening(&narrative).iter().flat_map(Block::sentences)),
    );
    answers.extend(
        stated
            .first()
            .filter(|id| is_answered && grade(id).needs_verification()),
    );
    for kind in [StatementKind::Fact, StatementKind::Judgement]
        .into_iter()
        .filter(|_| is_answered)
    {
        answers.extend(
            opened
                .iter()
                .filter(|it| it.kind == kind)
                .flat_map(|it| it.claims.clone()),
        );
    }
    if answers.is_empty() && is_answered {
        answers.extend(
            facts
                .first()
                .map(|fact| claims_of(fact))
                .unwrap_or_default(),
        );
        answers.extend(report.claims.first().map(|claim| claim.id));
    }
    let least = if report.plan.options.is_critical() {
        Credibility::Confirmed
    } else {
        Credibility::PossiblyTrue
    };
    let mut ranked = Vec::new();
    for &id in answers
        .iter()
        .filter(|id| grade(id).number() <= least.number())
    {
        ranked.extend((!ranked.contains(&id)).then_some(id));
    }
    for (rank, id) in (1..).zip(ranked.into_iter().take(SUMMARY_CLAIMS)) {
        report
            .claims
            .iter_mut()
            .filter(|claim| claim.id == id)
            .for_each(|claim| claim.summary_rank = Some(rank));
    }
    report.best_answers = answers.into_iter().take(1).collect();
    report.unanswered.clone_from(&manuscript.unanswered);
    (report.narrative, report.metrics.rejected) = (narrative, lost);
    list_unverified(run, report, manuscript);
}

/// What failed its check, and is not plainly wrong, goes under Needs Verification with no support.
fn list_unverified(run: &RunContext<'_>, report: &mut Report, manuscript: &Manuscript) {
    for (_, line) in manuscript
        .current()
        .filter(|_| !run.plan.options.is_critical())
    {
        if let Standing::Failed { unverified, .. } = &line.standing {
            for text in unverified {
                report.claims.push(Claim::new(
                    ClaimId::new(report.claims.len() + 1),
                    text,
                    sub_question_of(run, text),
                ));
            }
        }
    }
}

/// Drops what is empty, and then each lead-in and heading that has nothing after it.
fn without_empty_parts(blocks: Vec<Block>) -> Vec<Block> {
    let mut kept: Vec<Block> = Vec::new();
    for mut block in blocks.into_iter().rev() {
        let next = kept.last();
        if let Block::Paragraph(sentences) = &mut block
            && !matches!(
                next,
                Some(Block::Bullets(_) | Block::Steps(_) | Block::Table { .. })
            )
        {
            sentences.pop_if(|last| last.kind == StatementKind::LeadIn);
        }
        if let Block::Bullets(items) | Block::Steps(items) = &mut block {
            items.retain(|item| item.iter().any(|it| it.kind != StatementKind::LeadIn));
        }
        if let Block::Table { columns, rows } = &mut block {
            // The first column holds the rows' labels.
            for at in (1..columns.len()).rev() {
                if rows
                    .iter()
                    .all(|(_, cells)| cells.get(at - 1).is_some_and(Vec::is_empty))
                {
                    columns.remove(at);
                    rows.iter_mut()
                        .for_each(|(_, cells)| drop(cells.remove(at - 1)));
                }
            }
        }
        let is_needed = match (&block, next) {
            (Block::Heading(_) | Block::Subheading(_), None | Some(Block::Heading(_)))
            | (Block::Subheading(_), Some(Block::Subheading(_))) => false,
            (Block::Heading(_) | Block::Subheading(_), _) => true,
            _ => !block.sentences().is_empty(),
        };
        kept.extend(is_needed.then_some(block));
    }
    kept.reverse();
    kept
}
