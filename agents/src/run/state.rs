//! A run between two of its stages.

use admiralty_core::{
    Budget, Caveat, FlawKind, Plan, PortError, Revision, RunKey, Spending, SubQuestion,
    SubQuestionId,
};
use admiralty_evidence::Memory;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::context::ports::{Ports, Usage};
use crate::context::run::RunContext;
use crate::data::claims::Earlier;
use crate::data::draft::Draft;
use crate::data::ids::ClaimKey;
use crate::data::knowledge::Knowledge;
use crate::data::search::{Pages, SearchResults, Visit, VisitKind};
use crate::depth::Depth;
use crate::report::assemble::{Assembled, assemble};
use crate::report::metrics::measure;
use crate::research::requests::Found;
use crate::research::team::Researcher;
use crate::review::blue::Patch;
use crate::review::completeness::Point;
use crate::review::flaw_history::FlawHistory;
use crate::review::recovery::plainer_queries;
use crate::review::red::Flaw;
use crate::run::rounds::Rounds;
use crate::write::critique::Critique;

/// Raise it when a stage's job or output, or [`Schedule`], changes in a way that older records do
/// not fit. A run that was interrupted under another version then keeps only what it paid for.
pub(crate) const STATE_VERSION: u32 = 2;

pub(crate) struct RunState<'a> {
    pub ports: &'a Ports,
    /// The approved plan, with what the run has added to it.
    pub plan: Plan,
    pub today: NaiveDate,
    pub key: RunKey,
    pub knowledge: Knowledge,
    pub schedule: Schedule,
    /// What the ports have used and done without, in every process so far.
    pub usage: Usage,
    /// What was learnt since the last stage ended, without a task.
    pub notes: Vec<Note>,
}

/// What a run has done, and what it has put off until later.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Schedule {
    #[serde(flatten)]
    pub rounds: Rounds,
    pub revisions: Vec<Revision>,
    pub reviews: Reviews,
    #[serde(default)]
    pub team: Vec<Researcher>,
    #[serde(default)]
    pub writing: Writing,
}

/// How far the writer has come.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) enum Writing {
    #[default]
    NotBegun,
    /// Its sections are written apart, and its opening is still to come.
    LacksOpening,
    Drafted,
    /// The revision is next.
    Reviewed(Critique),
    Revised,
    /// No model wrote anything that holds, so the rules draft.
    Abandoned,
}

/// How far the review loops have come.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reviews {
    /// How many findings memory held at the last cross-check.
    pub compared: Option<usize>,
    pub conflicts: Vec<ClaimKey>,
    pub conflict_rounds: usize,
    pub rubric: Option<Vec<Point>>,
    pub scores: Vec<usize>,
    pub scorings: usize,
    /// The points that have had a sub-question added.
    pub filled: Vec<usize>,
    /// Those that the red team has just found, and then those that the blue team is to answer.
    pub flaws: Vec<Flaw>,
    pub history: FlawHistory,
    pub defences: usize,
    pub patches: Vec<Patch>,
    pub limitations: Vec<(FlawKind, String)>,
}

/// Something that a run learns without a task. Every release reads these: only add to them.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Note {
    Sources(SearchResults),
    Pages(Pages),
    EarlierClaims(Vec<Earlier>),
    Spent(Budget, Spending),
    Caveat(Caveat),
    PatchesUndone,
    /// The researchers kept no passage.
    NothingToWrite,
}

impl Note {
    pub(crate) fn teach(self, knowledge: &mut Knowledge) {
        match self {
            Self::Sources(results) => knowledge.sources.add_search(results),
            Self::Pages(pages) => knowledge.sources.add_pages(pages),
            Self::EarlierClaims(claims) => knowledge.earlier = Some(claims),
            Self::Spent(spent, spending) => knowledge.account.spend(spent, spending),
            Self::Caveat(caveat) => drop(knowledge.account.caveats.insert(caveat)),
            Self::NothingToWrite => knowledge.manuscript.is_answered = Some(false),
            Self::PatchesUndone => knowledge.claims.revert(),
        }
    }
}

impl<'a> RunState<'a> {
    pub(crate) fn context(&self) -> Result<RunContext<'_>, PortError> {
        RunContext::new(self.ports, &self.plan, self.today).map_err(PortError::permanent)
    }

    pub(crate) fn depth(&self) -> Depth {
        Depth::of(self.plan.options.length)
    }

    pub(crate) fn note(&mut self, note: Note) {
        self.notes.push(note.clone());
        note.teach(&mut self.knowledge);
    }

    /// Whether a limit has left work undone. No new round begins after that.
    pub(crate) fn is_cut_short(&self) -> bool {
        let account = &self.knowledge.account;
        let mut caveats = account
            .caveats
            .iter()
            .chain(&account.spending.caveats)
            .chain(&self.usage.caveats);
        caveats.any(|caveat| caveat.ceiling().is_some())
    }

    pub(crate) fn has_wave(&self) -> bool {
        !self.schedule.rounds.waves.is_empty()
    }

    /// Begins a round, unless there is nothing to visit.
    pub(crate) fn begin_round(&mut self, waves: Vec<Vec<Visit>>) {
        if waves.iter().any(|wave| !wave.is_empty()) {
            let rounds = &mut self.schedule.rounds;
            rounds.begun += 1;
            rounds.waves = waves.into();
            rounds.round_start = (
                self.knowledge.sources.searches().len(),
                self.knowledge.drafts.len(),
            );
        }
    }

    /// What the plan's limits still allow, if it has any.
    pub(crate) fn budget_left(&self) -> Option<Budget> {
        let planning = Budget::new(self.plan.planning.calls(), self.plan.planning.cost());
        Some(Budget::of(&self.plan.options)?.less(self.knowledge.account.spent + planning))
    }

    /// Adds to the next wave those of `visits` whose query is new. There is a wave in any case if it `has_leads` to fetch.
    pub(crate) fn visit_next(&mut self, visits: Vec<Visit>, has_leads: bool) {
        let mut wave = self.schedule.rounds.waves.pop_front();
        for visit in visits {
            let is_sent = |query: &String| {
                self.knowledge
                    .sources
                    .searches()
                    .iter()
                    .any(|found| found.query == *query && !found.has_failed)
            };
            let is_repeat = matches!(&visit.kind, VisitKind::Again { query, .. } if is_sent(query));
            if !is_repeat && wave.iter().flatten().all(|other| other.kind != visit.kind) {
                wave.get_or_insert_default().push(visit);
            }
        }
        self.schedule
            .rounds
            .waves
            .extend(wave.or(has_leads.then(Vec::new)));
    }

    /// What the searches for these very words found.
    pub(crate) fn found_by(&self, query: &str) -> Found {
        let log = &self.knowledge.sources;
        let searches = Vec::from_iter(log.searches().iter().filter(|found| found.query == query));
        Found::of(query, &searches, log, &self.depth().research)
    }

    /// How many more visits recovery and review may ask for.
    pub(crate) fn revisits_left(&self) -> usize {
        let allowed = self.plan.options.length.review_visits() * usize::from(!self.is_cut_short());
        allowed.saturating_sub(self.schedule.rounds.revisits.len())
    }

    /// Adds as many of `parts` to the plan as may still be visited, and gives their visits.
    pub(crate) fn add_sub_questions(&mut self, parts: Vec<SubQuestion>) -> Vec<Visit> {
        let last = self
            .plan
            .sub_questions
            .iter()
            .map(|part| part.id.number())
            .max()
            .unwrap_or(0);
        let mut visits = Vec::new();
        for (step, mut part) in (1..).zip(parts).take(self.revisits_left()) {
            part.id = SubQuestionId::new(last.saturating_add(step));
            visits.push(Visit {
                sub_question: part.id,
                kind: VisitKind::Informed,
            });
            self.plan.sub_questions.push(part);
        }
        self.schedule.rounds.revisits.extend(visits.clone());
        visits
    }

    /// A query for `part` that no sub-question has had.
    pub(crate) fn untried_query(&self, part: &SubQuestion) -> Option<String> {
        let planned = self
            .plan
            .sub_questions
            .iter()
            .flat_map(|part| &part.queries);
        let tried = Vec::from_iter(planned.chain(self.schedule.rounds.later_queries()));
        plainer_queries(part)
            .into_iter()
            .find(|query| !query.is_empty() && !tried.contains(&query))
    }

    /// The report as it stands.
    pub(crate) async fn draft_report(&self) -> Result<Assembled, PortError> {
        let (run, knowledge) = (self.context()?, &self.knowledge);
        let manuscript = Some(&knowledge.manuscript).filter(|it| it.is_usable());
        let mut assembled =
            assemble(&run, &knowledge.claims, &knowledge.drafts, manuscript).await?;
        let report = &mut assembled.report;
        report.rankings.clone_from(&knowledge.rankings);
        measure(
            &run,
            report,
            &knowledge.sources,
            &knowledge.claims,
            &knowledge.account,
            &self.usage,
        );
        Ok(assembled)
    }

    pub(crate) fn memory(&self) -> Memory<'a> {
        Memory::new(
            &*self.ports.findings,
            self.ports.embedder.as_deref(),
            self.key,
        )
    }

    /// Brings memory up to date, and says which finding stands for each of `more`. What it holds
    /// follows from the results alone, so another process comes to the same.
    pub(crate) async fn remember(&self, more: &[&str]) -> Result<Vec<String>, PortError> {
        let known = self.knowledge.findings.all();
        let texts = Vec::from_iter(
            known
                .iter()
                .map(|draft| &*draft.text)
                .chain(more.iter().copied()),
        );
        let stand_ins = self.memory().remember(&texts).await?;
        Ok(stand_ins.into_iter().skip(known.len()).collect())
    }

    /// The findings nearest to `query`, once memory is up to date.
    pub(crate) async fn recall(&self, query: &str, most: usize) -> Result<Vec<&Draft>, PortError> {
        let texts = self.memory().recall(query, most).await?;
        let best = |text: &String| self.knowledge.findings.worded(text).first().copied();
        Ok(texts.iter().filter_map(best).collect())
    }
}
