//! The writer: grades the checked claims and arranges them into a report. It words nothing itself;
//! `asked::writer` does that.

use std::collections::{BTreeMap, BTreeSet};

use admiralty_core::{
    Claim, ClaimId, Credibility, Kind, Plan, PortError, Report, Signal, SourceId, Stance,
    SubQuestionId,
};

use crate::checker::Finding;
use crate::drafter::without_lead_in;
use crate::searcher::key;
use crate::selector::{adds_an_amount, adds_facts, answering, signals};
use crate::tally::Shelf;
use crate::terms::Terms;
use crate::{Checked, Desk, Draft, Gathered};

const SUMMARY_CLAIMS: usize = 5;
/// What confirmation adds to a claim's merit.
const CONFIRMED_MERIT: f32 = 1.0;
/// What puts a false premise right comes before any other answer, and the premise itself after all.
const CORRECTION_MERIT: f32 = 100.0;
/// A claim within this much merit of the best could be the answer too.
const RIVAL_MERIT_GAP: f32 = 3.0;
/// A claim that is evidence for a better one repeats it, if the better one has this share of its words.
const PARAPHRASED_WORDS: f32 = 0.6;

/// Works out origins, grades, the summary and the gates.
///
/// # Errors
///
/// If the blob store fails.
pub async fn assemble(desk: &Desk<'_>, gathered: &Gathered) -> Result<Report, PortError> {
    let plan = desk.plan;
    let claims = without_paraphrases(plan, gathered);
    let signals = signals(plan, &gathered.drafts);
    let sided = claims
        .iter()
        .flat_map(|claim| claim.findings.iter().copied());
    let mentioned: Vec<_> = sided
        .map(|finding| (&finding.source, &finding.quotes[..]))
        .chain(signals.iter().map(|draft| (&draft.source, &[][..])))
        .collect();
    let shelf = Shelf::new(desk, mentioned).await?;

    let mut report = Report::new(plan.clone(), desk.today);
    let mut used: BTreeMap<SourceId, BTreeSet<SubQuestionId>> = BTreeMap::new();
    for (at, entry) in claims.iter().enumerate() {
        let mut claim = Claim::new(
            ClaimId::new(at + 1),
            &entry.checked.claim,
            entry.sub_question,
        );
        shelf.tally(&mut claim, &entry.findings);
        for id in claim.cited().chain(claim.echoes.iter().copied()) {
            used.entry(id).or_default().insert(claim.sub_question);
        }
        report
            .false_premises
            .extend(entry.is_premise.then_some(claim.id));
        report.claims.push(claim);
    }
    for (draft, entry) in signals
        .iter()
        .filter_map(|draft| Some((draft, shelf.entry(&draft.source)?)))
    {
        used.entry(entry.id).or_default().insert(draft.sub_question);
        report.signals.push(Signal::new(entry.id, &draft.quote));
    }
    report.sources = shelf.into_sources();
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
    summarise(&mut report, &claims);
    for written in &gathered.written {
        for (id, text) in &written.wordings {
            report
                .claims
                .iter_mut()
                .filter(|claim| claim.id == *id)
                .for_each(|claim| claim.text.clone_from(text));
        }
        report.prose.push(written.prose.clone());
    }
    report.rankings.clone_from(&gathered.rankings);
    report.gates = report.measure_gates();
    gathered.account(&mut report, desk);
    Ok(report)
}

struct Candidate<'a> {
    checked: &'a Checked,
    /// Those that count.
    findings: Vec<&'a Finding>,
    draft: Option<&'a Draft>,
    sub_question: SubQuestionId,
    merit: f32,
    is_premise: bool,
}

/// The claims by sub-question and then by merit, less those that only reword a better one.
fn without_paraphrases<'a>(plan: &Plan, gathered: &'a Gathered) -> Vec<Candidate<'a>> {
    let first = answering(plan)
        .next()
        .map_or(SubQuestionId::new(1), |part| part.id);
    let candidate = |draft: Option<&'a Draft>, checked: &'a Checked, is_premise| {
        let (sub_question, merit) = match draft {
            Some(draft) if gathered.is_correction(draft) => (first, CORRECTION_MERIT),
            Some(draft) => (draft.sub_question, draft.merit),
            None => (first, -CORRECTION_MERIT),
        };
        Candidate {
            checked,
            findings: checked.counted(),
            draft,
            sub_question,
            merit,
            is_premise,
        }
    };
    let claims = gathered
        .standing()
        .map(|(draft, checked)| candidate(draft.as_ref(), checked, false));
    let refuted = gathered
        .premises
        .iter()
        .filter(|premise| premise.refutation().is_some());
    let mut candidates: Vec<_> = claims.filter(|claim| claim.may_stand(plan)).collect();
    candidates.extend(refuted.map(|premise| candidate(None, premise, true)));
    let place = |candidate: &Candidate<'_>| {
        plan.sub_questions
            .iter()
            .position(|part| part.id == candidate.sub_question)
    };
    candidates.sort_by(|a, b| place(a).cmp(&place(b)).then(b.merit.total_cmp(&a.merit)));
    let mut kept: Vec<Candidate<'_>> = Vec::new();
    for candidate in candidates {
        if !kept.iter().any(|better| candidate.rewords(better)) {
            kept.push(candidate);
        }
    }
    kept
}

impl Candidate<'_> {
    /// A model's wording needs some support to be shown at all, and under critical rigor every
    /// draft needs it from Tier 1/2.
    fn may_stand(&self, plan: &Plan) -> bool {
        let mut support = self
            .findings
            .iter()
            .filter(|finding| finding.stance == Some(Stance::Supports));
        match self.draft {
            Some(_) if plan.options.is_critical() => {
                support.any(|finding| finding.source.tier.is_trusted())
            }
            Some(draft) if draft.is_by_model => support.next().is_some(),
            _ => true,
        }
    }

    /// A disputed claim is never dropped, as its dispute would go with it.
    fn rewords(&self, other: &Self) -> bool {
        let is_disputed = self
            .findings
            .iter()
            .any(|finding| finding.stance == Some(Stance::Contradicts));
        let [ours, theirs] = [self, other].map(|it| without_lead_in(&it.checked.claim));
        let is_close = Terms::of(ours).share_in(&Terms::of(theirs)) >= PARAPHRASED_WORDS
            && !adds_an_amount(ours, theirs);
        let adds_no_fact = !adds_facts(ours, theirs);
        let is_paraphrase = is_close && self.source_supports(other) && other.source_supports(self);
        let is_implied =
            other.is_evidence_for(self) && self.findings.len() <= other.findings.len() + 1;
        !is_disputed
            && (is_paraphrase || (adds_no_fact && (self.is_evidence_for(other) || is_implied)))
    }

    /// Whether this very statement is quoted in support of `other`.
    fn is_evidence_for(&self, other: &Self) -> bool {
        let support = || {
            other
                .findings
                .iter()
                .filter(|finding| finding.stance == Some(Stance::Supports))
        };
        self.draft
            .is_some_and(|draft| support().any(|finding| finding.quote.contains(&draft.quote)))
    }

    fn source_supports(&self, other: &Self) -> bool {
        self.draft.is_some_and(|draft| {
            let mut findings = other.findings.iter();
            findings.any(|finding| {
                finding.stance == Some(Stance::Supports)
                    && key(&finding.source) == key(&draft.source)
            })
        })
    }
}

/// The sub-questions that ask the question take turns, each giving its best sound claim.
fn summarise(report: &mut Report, candidates: &[Candidate<'_>]) {
    let merit = |at: usize| {
        candidates[at].merit
            + CONFIRMED_MERIT * f32::from(report.claims[at].credibility == Credibility::Confirmed)
    };
    let mut turns = Vec::new();
    let mut best_answers = Vec::new();
    // The last hop of a question is the one that answers it.
    let mut parts: Vec<_> = answering(&report.plan).collect();
    parts.sort_by_key(|part| {
        report.false_premises.is_empty()
            && (part.kind != Kind::Factual || part.depends_on.is_empty())
    });
    let is_critical = report.plan.options.is_critical();
    for (place, part) in parts.into_iter().enumerate() {
        let mut own: Vec<_> = (0..candidates.len())
            .filter(|&at| candidates[at].sub_question == part.id)
            .collect();
        own.sort_by(|&a, &b| merit(b).total_cmp(&merit(a)));
        // A Tier 3 source's wording of the answer gives way to a sound or disputed one as good.
        let Some(&first) = own.first() else { continue };
        let is_near = |at: usize| merit(at) >= merit(first) - RIVAL_MERIT_GAP;
        let is_weighty = |at: usize| report.claims[at].credibility != Credibility::Unverified;
        let rivals = own.iter().copied().take_while(|&at| is_near(at));
        let best = rivals.clone().find(|&at| is_weighty(at)).unwrap_or(first);
        best_answers.push(report.claims[best].id);
        // Beside an unsettled answer, a side remark would pass for the answer.
        let is_sound = |at: usize| !report.claims[at].credibility.needs_verification();
        let own = if is_sound(best) {
            own
        } else {
            rivals.collect()
        };
        let sound = own.into_iter().filter(|&at| {
            is_sound(at)
                && (!is_critical || report.claims[at].credibility == Credibility::Confirmed)
        });
        turns.extend(sound.enumerate().map(|(turn, at)| (turn, place, at)));
    }
    turns.sort_unstable();
    report.best_answers = best_answers;
    for (rank, (.., at)) in (1..).zip(turns.into_iter().take(SUMMARY_CLAIMS)) {
        report.claims[at].summary_rank = Some(rank);
    }
}
