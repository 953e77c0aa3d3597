use std::collections::{BTreeMap, BTreeSet};

use admiralty::{Cascade, Counts, Evidence, Grade};
use admiralty_gates::{Inputs, Outcome};
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::narrative::Block;
use crate::{
    Caveat, Ceiling, Change, Claim, ClaimId, Cost, FlawKind, ModelCalls, ModelUse, Plan, Prose,
    Ranking, Revision, Signal, Source, SourceId, Stance, SubQuestionId,
};

/// Everything that a run found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The plan that ran.
    pub plan: Plan,
    /// The day on which it began.
    pub date: NaiveDate,
    /// The sources that a claim or a signal refers to.
    pub sources: BTreeMap<SourceId, Source>,
    /// Every claim drafted, by sub-question and then best first.
    pub claims: Vec<Claim>,
    /// For each part of the question, the claim that best answers it, however it was graded.
    pub best_answers: Vec<ClaimId>,
    /// The parts of the question that no claim answers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unanswered: Vec<SubQuestionId>,
    /// The claims that are on the subject, and answer no part of the question.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<ClaimId>,
    /// The claims whose figure a later report has updated.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub superseded: Vec<ClaimId>,
    /// The claims that are premises of the question, and that the sources contradict.
    #[serde(default)]
    pub false_premises: Vec<ClaimId>,
    /// The body, if a language model wrote it. Otherwise the claims are listed by sub-question.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub narrative: Vec<Block>,
    /// Paragraphs made of the claims, as reports of release 0.1 have them. A run now fills `narrative`.
    #[serde(default)]
    pub prose: Vec<Prose>,
    /// What recovery and the review loops did, in order.
    #[serde(default)]
    pub revisions: Vec<Revision>,
    /// The flaws that came back after they were mended, each with the claim or sub-question that has it.
    #[serde(default)]
    pub limitations: Vec<(FlawKind, String)>,
    /// How it differs from the run that it follows up, if there is one.
    #[serde(default)]
    pub changes: Option<Vec<Change>>,
    /// Reading lists and tables of tools.
    #[serde(default)]
    pub rankings: Vec<Ranking>,
    /// What Tier 4 sources say.
    pub signals: Vec<Signal>,
    /// How each quality gate came out.
    pub gates: Vec<Outcome>,
    /// What was lost or set aside on the way.
    pub caveats: Vec<Caveat>,
    /// What the run used.
    pub metrics: Metrics,
}

impl Report {
    /// A report that has found nothing yet.
    pub fn new(plan: Plan, date: NaiveDate) -> Self {
        Self {
            plan,
            date,
            sources: BTreeMap::new(),
            claims: Vec::new(),
            best_answers: Vec::new(),
            unanswered: Vec::new(),
            related: Vec::new(),
            superseded: Vec::new(),
            false_premises: Vec::new(),
            narrative: Vec::new(),
            prose: Vec::new(),
            revisions: Vec::new(),
            limitations: Vec::new(),
            changes: None,
            rankings: Vec::new(),
            signals: Vec::new(),
            gates: Vec::new(),
            caveats: Vec::new(),
            metrics: Metrics::default(),
        }
    }

    /// The claims that `best_answers` names.
    pub fn answers(&self) -> impl Iterator<Item = &Claim> {
        let claims = self.claims.iter();
        claims.filter(|claim| self.best_answers.contains(&claim.id))
    }

    /// Whether `claim` is only related to the question, or has been superseded.
    pub fn is_aside(&self, claim: &Claim) -> bool {
        self.related.contains(&claim.id) || self.superseded.contains(&claim.id)
    }

    /// Whether the question was answered. Of its parts, the least settled decides.
    pub fn status(&self) -> Status {
        [Status::Contested, Status::Unverified, Status::Answered]
            .into_iter()
            .find(|&status| self.answers().any(|claim| Status::of(claim) == status))
            .unwrap_or(Status::NothingFound)
    }

    /// The limit that cut the run short, if one did.
    pub fn cut_short_by(&self) -> Option<Ceiling> {
        self.caveats.iter().find_map(Caveat::ceiling)
    }

    /// Whether a gate failed, or a claim has no Tier 1/2 support.
    pub fn falls_short(&self) -> bool {
        self.gates.iter().any(|gate| gate.remedy().is_some())
            || self
                .claims
                .iter()
                .any(|claim| self.counts(claim).support() == 0)
    }

    /// The claims of the executive summary, in order.
    pub fn summary(&self) -> Vec<&Claim> {
        let mut ranked: Vec<_> = self
            .claims
            .iter()
            .filter(|claim| claim.summary_rank.is_some())
            .collect();
        ranked.sort_by_key(|claim| claim.summary_rank);
        ranked
    }

    /// The sources counted for or against some claim: neither echoes nor signals.
    pub fn cited(&self) -> impl Iterator<Item = &Source> {
        let ids: BTreeSet<_> = self.claims.iter().flat_map(Claim::cited).collect();
        ids.into_iter().filter_map(|id| self.sources.get(&id))
    }

    /// Counts the Tier 1/2 origins on each side of `claim`.
    pub fn counts(&self, claim: &Claim) -> Counts {
        let sides = [
            (&claim.supporting, Stance::Supports),
            (&claim.contradicting, Stance::Contradicts),
        ];
        Counts::from_evidence(sides.into_iter().flat_map(|(ids, stance)| {
            let sources = ids.iter().filter_map(|id| self.sources.get(id));
            sources.map(move |source| Evidence::new(&source.origin, source.tier, stance))
        }))
    }

    /// Works out the grade that `claim` has earned, with the rule that gives it.
    pub fn grade(&self, claim: &Claim) -> Grade {
        Cascade::new(self.plan.options.min_corroboration).grade(self.counts(claim))
    }

    /// Works out the gates from the claims and sources.
    pub fn measure_gates(&self) -> Vec<Outcome> {
        let options = &self.plan.options;
        let cascade = Cascade::new(options.min_corroboration);
        let is_grounded = |claim: &Claim| {
            claim
                .quotes
                .iter()
                .any(|quote| quote.stance == Stance::Supports)
        };
        let covered: BTreeSet<_> = self
            .cited()
            .filter(|source| source.tier.is_trusted())
            .flat_map(|source| &source.sub_questions)
            .collect();

        let mut inputs = Inputs::new(self.date);
        inputs.grounded_claims = self.claims.iter().map(is_grounded).collect();
        inputs.corroborated_claims = self
            .claims
            .iter()
            .map(|claim| cascade.is_corroborated(self.counts(claim)))
            .collect();
        inputs.trusted_sources = self
            .cited()
            .map(|source| source.tier.is_trusted())
            .collect();
        inputs.covered_sub_questions = self
            .plan
            .sub_questions
            .iter()
            .map(|part| covered.contains(&part.id))
            .collect();
        inputs.dates = self.cited().map(|source| source.published).collect();
        inputs.since = options.since;
        inputs.source_floor = options.length.source_floor();
        options.thresholds.evaluate(&inputs)
    }
}

/// Whether a run answered its question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The best answer has a grade from 1 to 3.
    Answered,
    /// Sources disagree on the best answer, and it needs verification.
    Contested,
    /// No Tier 1/2 source supports the best answer.
    Unverified,
    /// No source answers the question.
    NothingFound,
}

impl Status {
    /// How a question stands if `answer` is its best answer.
    pub fn of(answer: &Claim) -> Self {
        match answer.credibility.needs_verification() {
            false => Self::Answered,
            true if answer.contradicting.is_empty() => Self::Unverified,
            true => Self::Contested,
        }
    }
}

/// What a run used.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Metrics {
    /// Distinct documents that were graded.
    pub considered_sources: usize,
    /// Searches for sub-questions, by the retriever's name.
    pub searches: BTreeMap<String, usize>,
    /// Pages that were fetched and read.
    pub pages_read: usize,
    /// Pages that gave no text.
    pub pages_unread: usize,
    /// What became of the corpus's files, if there is one.
    pub files: Option<FileCounts>,
    /// What the calls cost.
    pub cost: Cost,
    /// Pairs of a claim and a source that the judge read.
    pub judgements: usize,
    /// Searches for a sub-question that a failed gate called for.
    pub requeries: usize,
    /// The models that ran.
    pub models: Vec<ModelUse>,
    /// The calls to language models.
    pub model_calls: Vec<ModelCalls>,
    /// Claims, sentences and cells of a language model's that failed a check and were left out.
    pub rejected: usize,
    /// How many DOIs were sent to be checked for retraction. None if there was no such check.
    pub dois_checked: Option<usize>,
    /// The version of the ratings overlay, if one was used.
    pub overlay_version: Option<String>,
}

/// What became of the files of a corpus.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FileCounts {
    /// Those that can be searched.
    pub indexed: usize,
    /// Those that were skipped.
    pub unreadable: usize,
    /// Those that a search brought up.
    pub read: usize,
    /// Those that a claim cites.
    pub cited: usize,
}
