//! Grades the checked claims and arranges them into a report. It words nothing itself.

use std::collections::{BTreeMap, BTreeSet};

use admiralty_core::{
    Claim, ClaimId, Plan, PortError, Report, Signal, SourceId, Stance, SubQuestionId,
};

use admiralty_evidence::Verdict;

use crate::context::run::RunContext;
use crate::data::check::{Check, Judgement};
use crate::data::claims::{CheckedClaim, Claims, Origin};
use crate::data::draft::{Bearing, Draft};
use crate::data::ids::{ClaimKey, source_key};
use crate::data::manuscript::Manuscript;
use crate::extract::select::signals;
use crate::language::repeats::{adds_an_amount, adds_facts, without_lead_in};
use crate::language::terms::Terms;
use crate::plan::rules::answering;
use crate::report::citations::Bibliography;
use crate::report::exhibits::{comparison, mark_series};
use crate::report::narrate::narrate;
use crate::report::summary::{summarise, unanswered};
use crate::verify::premises::is_correction;

/// What puts a false premise right comes before any other answer, and the premise itself after all.
const CORRECTION_MERIT: f32 = 100.0;
/// A claim that is evidence for a better one repeats it, if the better one has this share of its words.
const PARAPHRASED_WORDS: f32 = 0.6;

/// A report, with what ties its claims to the run's.
pub(crate) struct Assembled {
    pub report: Report,
    /// One for each of the report's claims.
    keys: Vec<ClaimKey>,
    /// The claims whose wording may hold text that must stay on this machine.
    secret: BTreeSet<ClaimId>,
}

impl Assembled {
    pub(crate) fn claims(&self) -> impl Iterator<Item = (ClaimKey, &Claim)> {
        self.keys.iter().copied().zip(&self.report.claims)
    }

    pub(crate) fn claim(&self, key: ClaimKey) -> Option<&Claim> {
        self.claims()
            .find_map(|(own, claim)| (own == key).then_some(claim))
    }

    pub(crate) fn is_secret(&self, claim: &Claim) -> bool {
        self.secret.contains(&claim.id)
    }
}

/// Works out origins, grades, the summary and the gates.
///
/// # Errors
///
/// If the blob store fails.
pub(crate) async fn assemble(
    run: &RunContext<'_>,
    claims: &Claims,
    drafts: &[Draft],
    manuscript: Option<&Manuscript>,
) -> Result<Assembled, PortError> {
    let plan = run.plan;
    let claims = match manuscript {
        Some(manuscript) => as_written(plan, claims, manuscript),
        None => without_paraphrases(plan, claims),
    };
    let signals = signals(plan, drafts);
    let sided = claims
        .iter()
        .flat_map(|claim| claim.judgements.iter().copied());
    let mentioned: Vec<_> = sided
        .map(|judgement| (&judgement.source, &judgement.quotes[..]))
        .chain(signals.iter().map(|draft| (&draft.source, &[][..])))
        .collect();
    let bibliography = Bibliography::new(run, mentioned).await?;

    let mut report = Report::new(plan.clone(), run.today);
    let mut used: BTreeMap<SourceId, BTreeSet<SubQuestionId>> = BTreeMap::new();
    for (at, entry) in claims.iter().enumerate() {
        let mut claim = Claim::new(
            ClaimId::new(at + 1),
            &entry.checked.claim,
            entry.sub_question,
        );
        bibliography.tally(&mut claim, &entry.judgements);
        claim.working = entry.judgements.iter().find_map(|it| it.working.clone());
        for id in claim.cited().chain(claim.echoes.iter().copied()) {
            used.entry(id).or_default().insert(claim.sub_question);
        }
        report
            .false_premises
            .extend(entry.is_premise.then_some(claim.id));
        report
            .related
            .extend((entry.bearing == Bearing::Related).then_some(claim.id));
        report
            .superseded
            .extend((entry.bearing == Bearing::Superseded).then_some(claim.id));
        report.claims.push(claim);
    }
    for (draft, entry) in signals
        .iter()
        .filter_map(|draft| Some((draft, bibliography.entry(&draft.source)?)))
    {
        used.entry(entry.id).or_default().insert(draft.sub_question);
        report.signals.push(Signal::new(entry.id, &draft.quote));
    }
    report.sources = bibliography.into_sources();
    report.sources.retain(|id, source| {
        source.sub_questions = used.remove(id).into_iter().flatten().collect();
        !source.sub_questions.is_empty()
    });

    let grades: Vec<_> = report
        .claims
        .iter()
        .map(|claim| report.grade(claim).credibility())
        .collect();
    for (claim, credibility) in report.claims.iter_mut().zip(grades) {
        claim.credibility = credibility;
    }
    if let Some(manuscript) = manuscript {
        let ids = || {
            claims
                .iter()
                .zip(1..)
                .map(|(claim, number)| (claim, ClaimId::new(number)))
        };
        let corrections = ids()
            .filter(|(claim, _)| claim.merit >= CORRECTION_MERIT)
            .map(|(_, id)| id);
        narrate(
            run,
            &mut report,
            manuscript,
            &ids().map(|(claim, id)| (claim.key, id)).collect(),
            corrections.collect(),
        );
    } else {
        summarise(
            &mut report,
            &Vec::from_iter(
                claims
                    .iter()
                    .map(|claim| (claim.merit, claim.bearing == Bearing::Answer)),
            ),
        );
        report.unanswered = unanswered(&report, drafts);
        report.narrative.extend(comparison(&report));
    }
    mark_series(&mut report);
    let drafted = report
        .claims
        .iter()
        .zip(&claims)
        .filter(|(_, entry)| entry.draft.is_some_and(|draft| draft.is_secret));
    let secret = drafted.map(|(claim, _)| claim.id).collect();
    report.gates = report.measure_gates();
    let keys = claims.iter().map(|claim| claim.key).collect();
    Ok(Assembled {
        report,
        keys,
        secret,
    })
}

struct Listed<'a> {
    key: ClaimKey,
    checked: &'a Check,
    /// Those that count.
    judgements: Vec<&'a Judgement>,
    draft: Option<&'a Draft>,
    sub_question: SubQuestionId,
    merit: f32,
    bearing: Bearing,
    is_premise: bool,
}

/// The claims that may be shown, and the premises that are refuted.
fn candidates<'a>(plan: &Plan, claims: &'a Claims) -> Vec<Listed<'a>> {
    let first = answering(plan)
        .next()
        .map_or(SubQuestionId::new(1), |part| part.id);
    let candidate = |claim: &'a CheckedClaim| {
        let (draft, checked) = (claim.draft(), &claim.check);
        let (sub_question, merit) = match draft {
            Some(draft) if is_correction(claims, draft) => (first, CORRECTION_MERIT),
            Some(draft) => (draft.sub_question, draft.merit),
            None => (first, -CORRECTION_MERIT),
        };
        let bearing = match draft {
            Some(draft) if !is_correction(claims, draft) => draft.bearing,
            _ => Bearing::Answer,
        };
        Listed {
            bearing: if bearing == Bearing::Unread && checked.is_superseded() {
                Bearing::Superseded
            } else {
                bearing
            },
            key: claim.key,
            checked,
            judgements: checked.counted(),
            draft,
            sub_question,
            merit,
            is_premise: matches!(claim.origin, Origin::Premise(_)),
        }
    };
    let refuted = claims
        .premises()
        .filter(|premise| premise.check.refutation().is_some());
    let mut candidates = Vec::from_iter(
        claims
            .standing()
            .map(candidate)
            .filter(|claim| claim.may_stand(plan)),
    );
    candidates.extend(refuted.map(candidate));
    candidates
}

/// The claims in the manuscript's order. One whose sentence has gone stays only to show its dispute.
fn as_written<'a>(plan: &Plan, claims: &'a Claims, manuscript: &Manuscript) -> Vec<Listed<'a>> {
    let order = Vec::from_iter(manuscript.current().flat_map(|(_, line)| line.claims()));
    let place = |claim: &Listed<'_>| order.iter().position(|&&key| key == claim.key);
    let mut listed = candidates(plan, claims);
    listed.retain(|claim| {
        place(claim).is_some()
            || claim.is_premise
            || claim.merit >= CORRECTION_MERIT
            || claim.checked.objection().is_some()
    });
    listed.sort_by_key(|claim| place(claim).unwrap_or(usize::MAX));
    listed
}

/// The claims by sub-question and then by merit, with related facts last, less those that only reword a better one.
fn without_paraphrases<'a>(plan: &Plan, claims: &'a Claims) -> Vec<Listed<'a>> {
    let mut candidates = candidates(plan, claims);
    let place = |candidate: &Listed<'_>| {
        plan.sub_questions
            .iter()
            .position(|part| part.id == candidate.sub_question)
    };
    let order = |candidate: &Listed<'_>| (candidate.bearing == Bearing::Related, place(candidate));
    candidates.sort_by(|a, b| order(a).cmp(&order(b)).then(b.merit.total_cmp(&a.merit)));
    let mut kept: Vec<Listed<'_>> = Vec::new();
    for candidate in candidates {
        match kept.iter_mut().find(|better| candidate.rewords(better)) {
            Some(better) => better.adopt_support_of(&candidate),
            None => kept.push(candidate),
        }
    }
    kept
}

impl Listed<'_> {
    /// What supports a wording that implies this one supports this one, so the grade does not hang on which is shown.
    fn adopt_support_of(&mut self, other: &Self) {
        if !other.is_evidence_for(self) {
            return;
        }
        let is_new = |it: &&&Judgement| {
            self.checked
                .judgement_of(&it.source)
                .is_none_or(|own| own.stance != Some(Stance::Contradicts))
                && self
                    .judgements
                    .iter()
                    .all(|own| source_key(&own.source) != source_key(&it.source))
        };
        let sure = other
            .judgements
            .iter()
            .filter(|it| it.stance == Some(Stance::Supports) && it.confidence >= Verdict::SURE);
        let adopted = Vec::from_iter(sure.filter(is_new).copied());
        self.judgements.extend(adopted);
    }

    /// A model's wording needs some support to be shown at all, and under critical rigor every
    /// draft needs it from Tier 1/2.
    fn may_stand(&self, plan: &Plan) -> bool {
        let mut support = self
            .judgements
            .iter()
            .filter(|judgement| judgement.stance == Some(Stance::Supports));
        match self.draft {
            Some(_) if plan.options.is_critical() => {
                support.any(|judgement| judgement.source.tier.is_trusted())
            }
            Some(draft) if draft.is_by_model => support.next().is_some(),
            _ => true,
        }
    }

    /// A disputed claim is never dropped, as its dispute would go with it.
    fn rewords(&self, other: &Self) -> bool {
        let is_disputed = self
            .judgements
            .iter()
            .any(|judgement| judgement.stance == Some(Stance::Contradicts));
        let [ours, theirs] = [self, other].map(|it| without_lead_in(&it.checked.claim));
        let is_close = Terms::of(ours).share_in(&Terms::of(theirs)) >= PARAPHRASED_WORDS
            && !adds_an_amount(ours, theirs);
        let adds_no_fact = !adds_facts(ours, theirs);
        let is_paraphrase = is_close && self.source_supports(other) && other.source_supports(self);
        let is_implied =
            other.is_evidence_for(self) && self.judgements.len() <= other.judgements.len() + 1;
        !is_disputed
            && (is_paraphrase || (adds_no_fact && (self.is_evidence_for(other) || is_implied)))
    }

    /// Whether this very statement is quoted in support of `other`.
    fn is_evidence_for(&self, other: &Self) -> bool {
        let support = || {
            other
                .judgements
                .iter()
                .filter(|judgement| judgement.stance == Some(Stance::Supports))
        };
        self.draft
            .is_some_and(|draft| support().any(|judgement| judgement.quote.contains(&draft.quote)))
    }

    fn source_supports(&self, other: &Self) -> bool {
        self.draft.is_some_and(|draft| {
            let mut judgements = other.judgements.iter();
            judgements.any(|judgement| {
                judgement.stance == Some(Stance::Supports)
                    && source_key(&judgement.source) == source_key(&draft.source)
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use admiralty_core::Status;

    use super::*;
    use crate::context::ports::Ports;
    use crate::testing::{draft, judged, plan_asking, stored, supported, today};

    #[tokio::test]
    async fn an_answer_leads_the_summary_until_a_source_denies_it() {
        let (ports, plan) = (
            Ports::default(),
            plan_asking("What did the Orm bridge cost?"),
        );
        let run = RunContext::new(&ports, &plan, today()).unwrap();
        let (ours, theirs) = (
            "The Orm bridge cost 40 million.",
            "Auditors put the bill at 55 million.",
        );
        let (own, rival) = (
            stored(&ports, "a", ours).await,
            stored(&ports, "b", theirs).await,
        );
        let mut claims = Claims::default();
        let key = claims.admit(
            Origin::Draft(draft(ours, &own).into()),
            supported(ours, &own),
        );

        let report = assemble(&run, &claims, &[], None).await.unwrap().report;
        assert_eq!(
            (report.status(), &*report.summary()[0].text),
            (Status::Answered, ours)
        );

        claims.update(key, |check| {
            check.set(judged(Stance::Contradicts, theirs, &rival))
        });
        let report = assemble(&run, &claims, &[], None).await.unwrap().report;
        assert_eq!(
            (report.status(), report.summary().len()),
            (Status::Contested, 0)
        );
    }
}
