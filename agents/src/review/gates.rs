//! Turns failed gates into the searches that might mend them.

use admiralty::Cascade;
use admiralty_core::{Kind, Plan, Report, SubQuestion};
use admiralty_gates::Remedy;
use chrono::Datelike;

use crate::data::search::{Visit, VisitKind};
use crate::language::phrasebook::Phrasebook;
use crate::language::question::{subject, topic};
use crate::plan::rules::unused_angles;

/// The visits for another round, the weakest sub-question first. None once the gates pass or
/// the run's allowance is spent.
///
/// `earlier` holds the visits that this function has already asked for in the run.
pub(crate) fn requeries(report: &Report, earlier: &[Visit]) -> Vec<Visit> {
    let length = report.plan.options.length;
    let remedies: Vec<_> = report
        .gates
        .iter()
        .filter_map(|gate| gate.remedy())
        .collect();
    let mut parts: Vec<_> = report.plan.sub_questions.iter().collect();
    parts.sort_by_key(|part| corroborated_claims(report, part));
    let next_search = |part: &SubQuestion| {
        let made: Vec<_> = earlier
            .iter()
            .filter_map(|visit| match &visit.kind {
                VisitKind::Again { query, .. } if visit.sub_question == part.id => Some(query),
                _ => None,
            })
            .collect();
        if made.len() >= length.requeries_per_sub_question() {
            return None;
        }
        let mut queries = remedies
            .iter()
            .flat_map(|&remedy| rewritten(report, part, remedy));
        queries
            .find(|query| !made.contains(&query) && !part.queries.contains(query))
            .map(|query| Visit {
                sub_question: part.id,
                kind: VisitKind::Again {
                    query,
                    on_reserve: remedies.contains(&Remedy::UseReserveList),
                },
            })
    };
    parts
        .into_iter()
        .filter_map(next_search)
        .take(length.requeries_per_run().saturating_sub(earlier.len()))
        .collect()
}

/// The plan with more sub-questions, if the report cites too few sources and its length allows that.
pub(crate) fn widen(report: &Report) -> Option<Plan> {
    let mut plan = report.plan.clone();
    let mut more = unused_angles(&plan.sub_questions, Phrasebook::for_text(&plan.question));
    more.truncate(plan.options.length.widening());
    let is_short = report
        .gates
        .iter()
        .any(|gate| gate.remedy() == Some(Remedy::Widen));
    // With no answer there is nothing to widen on.
    (is_short && !more.is_empty() && !report.claims.is_empty()).then(|| {
        plan.sub_questions.extend(more);
        plan
    })
}

fn corroborated_claims(report: &Report, part: &SubQuestion) -> usize {
    let cascade = Cascade::new(report.plan.options.min_corroboration);
    report
        .claims
        .iter()
        .filter(|claim| {
            claim.sub_question == part.id && cascade.is_corroborated(report.counts(claim))
        })
        .count()
}

/// The queries by which `remedy` could help `part`, the likeliest first.
fn rewritten(report: &Report, part: &SubQuestion, remedy: Remedy) -> Vec<String> {
    let cascade = Cascade::new(report.plan.options.min_corroboration);
    let claims = || {
        report
            .claims
            .iter()
            .filter(|claim| claim.sub_question == part.id)
    };
    let asked = if part.kind == Kind::Factual {
        &part.text
    } else {
        &report.plan.question
    };
    let book = Phrasebook::for_text(asked);
    let (subject, topic) = (subject(asked, book), topic(asked, book));
    let wider = if part.kind == Kind::Factual {
        vec![topic.clone(), subject]
    } else {
        vec![format!("{subject} {}", part.focus)]
    };
    match remedy {
        // A claim's words may be a local document's.
        Remedy::SearchUngrounded | Remedy::SearchUncorroborated
            if report.plan.options.confidential =>
        {
            wider
        }
        Remedy::SearchUngrounded => claims()
            .filter(|claim| claim.supporting.is_empty())
            .map(|claim| claim.text.clone())
            .collect(),
        Remedy::SearchUncorroborated => claims()
            .filter(|claim| !cascade.is_corroborated(report.counts(claim)))
            .map(|claim| claim.text.clone())
            .collect(),
        Remedy::AddRecency if matches!(part.kind, Kind::Factual | Kind::Recency) => {
            vec![format!("{topic} {}", report.date.year())]
        }
        Remedy::AddFollowUp | Remedy::UseReserveList
            if claims().all(|claim| report.counts(claim).support() == 0) =>
        {
            wider
        }
        Remedy::Widen => wider,
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{plan_asking, today};

    #[test]
    fn a_failed_gate_asks_for_new_queries_until_the_allowance_is_spent() {
        let mut report = Report::new(plan_asking("When did the Orm Bridge open?"), today());
        report.gates = report.measure_gates();
        let mut made: Vec<Visit> = Vec::new();
        while let [visit] = &requeries(&report, &made)[..] {
            assert!(!made.contains(visit));
            made.push(visit.clone());
        }
        let allowed = report.plan.options.length.requeries_per_sub_question();
        assert!((1..=allowed).contains(&made.len()));
    }
}
