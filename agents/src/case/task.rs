//! The tasks that a run is made of. Each calls one role, and at most one paid service.

use admiralty_core::{
    Budget, Caveat, Ceiling, Plan, PortError, Ranking, Source, Spending, SubQuestion, SubQuestionId,
};
use admiralty_llm::Router;
use admiralty_retrieval::Method;
use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::allowance::{Allowance, Need};
use crate::asked::{self, Assignment, Doubt, Ruling, Written};
use crate::follow_up::Earlier;
use crate::retractions::{Vetted, vet};
use crate::review::blue::{Charge, Patched, defend};
use crate::review::completeness::{Point, Scoring, rubric, score};
use crate::review::cross_check::{Compared, Comparison, compare};
use crate::review::red::{Flaw, attack};
use crate::review::{Exhibits, recovery};
use crate::source_text::Matches;
use crate::{Checked, Desk, Draft, Drafted, Found, Lead, Near, Pages, Ports, Search};

/// A piece of work that needs nothing but the ports and the plan.
#[derive(Debug, Serialize, Deserialize)]
pub struct Task {
    service: String,
    pub(super) work: Work,
    pub(super) need: Need,
    pub(super) allowance: Allowance,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Work {
    Probe,
    Identify,
    Search(Search),
    Read(Vec<Lead>),
    Rank(SubQuestionId, Vec<Source>),
    Draft {
        id: SubQuestionId,
        sources: Vec<Source>,
        known: Vec<Draft>,
        recalled: Vec<Draft>,
        #[serde(default)]
        matches: Matches,
    },
    Replan(Vec<SubQuestion>),
    Check {
        subject: Subject,
        near: Vec<Near>,
        earlier: Option<Checked>,
    },
    Settle(Box<Doubt>),
    Vet(Vec<String>),
    Survey,
    Compare(Comparison),
    Rubric,
    Score(Scoring),
    Attack(Vec<Flaw>, Exhibits),
    Defend(Vec<Charge>),
    Write(Assignment),
    Overview(Assignment),
}

/// Whose statement is checked.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Subject {
    Draft(Box<Draft>),
    Premise(String),
    Earlier(Box<Earlier>),
}

impl Subject {
    pub(super) fn claim(&self) -> (&str, Option<&Source>) {
        match self {
            Self::Draft(draft) => (&draft.text, Some(&draft.source)),
            Self::Premise(text) => (text, None),
            Self::Earlier(claim) => (&claim.text, claim.source.as_ref()),
        }
    }
}

/// What came of a [`Task`].
#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub(super) product: Product,
    /// Its calls, other than those to language models.
    pub(super) spent: Budget,
    /// The limit that kept it from calling out.
    pub(super) denied_by: Option<Ceiling>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Product {
    Nothing,
    Probed(Spending),
    Identified(Box<Plan>, Vec<Caveat>),
    Found(Found),
    Read(Pages),
    Inherited(Found, Vec<Earlier>),
    Ranked(SubQuestionId, Vec<Source>, Spending),
    Drafted(Drafted),
    Replanned(Vec<SubQuestion>, Spending),
    Checked(Subject, Checked),
    Settled(Box<Ruling>),
    Vetted(Vetted),
    Surveyed(Vec<Ranking>, Vec<Caveat>),
    Compared(Compared),
    Rubric(Vec<Point>, Spending),
    Scored(Vec<usize>, Spending),
    Attacked(Vec<Flaw>, Spending),
    Patched(Patched),
    Reverted,
    Written(Written),
}

impl Task {
    pub(super) fn new(service: impl ToString, need: Need, work: Work) -> Self {
        Self {
            service: service.to_string(),
            work,
            need,
            allowance: Allowance::Unlimited,
        }
    }

    /// What it calls: a retriever or a fetcher by its name (with `-research` for its research agent), a language model by its role, or
    /// `models`, `directories`, `retractions`, `reranker` or `local-judge`.
    pub fn service(&self) -> String {
        match &self.work {
            Work::Search(Search {
                method: Method::Research(_),
                ..
            }) => format!("{}-research", self.service),
            _ => self.service.clone(),
        }
    }

    /// The sub-question that it is for, if it is for one.
    pub fn sub_question(&self) -> Option<SubQuestionId> {
        match &self.work {
            Work::Search(search) => Some(search.sub_question),
            Work::Rank(id, _) | Work::Draft { id, .. } => Some(*id),
            Work::Check {
                subject: Subject::Draft(draft),
                ..
            } => Some(draft.sub_question),
            Work::Write(assignment) => assignment.sub_question,
            _ => None,
        }
    }

    /// Whether it waits on something outside this process.
    pub fn calls_out(&self) -> bool {
        self.need != Need::Nothing
    }

    /// Does the work. If it `is_hurried`, or has no allowance, it calls nothing outside: a search
    /// is left undone, and the rules stand in for a model.
    ///
    /// # Errors
    ///
    /// If the judge, the reranker or the blob store fails, or a language model refuses its key or
    /// has spent its quota. Any other failure is a caveat in the outcome.
    pub async fn perform(
        self,
        ports: &Ports,
        plan: &Plan,
        today: NaiveDate,
        is_hurried: bool,
    ) -> Result<Outcome, PortError> {
        let (mut ports, mut denied_by) = (ports.clone(), None);
        match if is_hurried {
            Allowance::Denied(Ceiling::Time)
        } else {
            self.allowance
        } {
            Allowance::Unlimited => {}
            // A standby's search would be a second call.
            Allowance::Within(budget) => {
                (ports.language_models, ports.standby) =
                    (ports.language_models.within(budget), None)
            }
            Allowance::Denied(ceiling) => {
                (ports.language_models, denied_by) = (Router::default(), Some(ceiling))
            }
        }
        let spent = match self.need {
            Need::Exactly(_) if denied_by.is_some() => {
                return Ok(Outcome {
                    product: Product::Nothing,
                    spent: Budget::NONE,
                    denied_by,
                });
            }
            Need::Exactly(budget) => budget,
            _ => Budget::NONE,
        };
        let desk = Desk::new(&ports, plan, today).map_err(PortError::permanent)?;
        Ok(Outcome {
            product: self.work.perform(&desk, &self.service).await?,
            spent,
            denied_by,
        })
    }
}

impl Work {
    async fn perform(self, desk: &Desk<'_>, service: &str) -> Result<Product, PortError> {
        let models = &desk.ports.language_models;
        let retriever = || {
            let named = desk
                .ports
                .retrievers
                .iter()
                .find(|retriever| retriever.name() == service);
            named.map(|retriever| &**retriever).ok_or_else(|| {
                PortError::Permanent(format!("the run searches {service}, which is not set up"))
            })
        };
        Ok(match self {
            Self::Probe => Product::Probed(models.probe().await?),
            Self::Identify => {
                let (plan, caveats) = crate::identify(desk).await;
                Product::Identified(plan.into(), caveats)
            }
            Self::Search(search) => {
                Product::Found(crate::search(desk, retriever()?, &search).await?)
            }
            Self::Vet(dois) => Product::Vetted(vet(desk, dois).await),
            Self::Survey => {
                let (rankings, caveats) = crate::searcher::survey(desk, retriever()?).await;
                Product::Surveyed(rankings, caveats)
            }
            Self::Read(leads) => Product::Read(crate::read(desk, &leads).await?),
            Self::Rank(id, sources) => {
                let (sources, spending) = asked::rank(desk, id, sources).await?;
                Product::Ranked(id, sources, spending)
            }
            Self::Draft {
                id,
                sources,
                known,
                recalled,
                matches,
            } => Product::Drafted(
                crate::draft(desk, id, &sources, &matches, &known, &recalled).await?,
            ),
            Self::Replan(failed) => {
                let (nodes, spending) = recovery::replan(desk, failed).await?;
                Product::Replanned(nodes, spending)
            }
            Self::Check {
                subject,
                near,
                earlier,
            } => {
                let (claim, own) = subject.claim();
                let at = match &subject {
                    Subject::Draft(draft) => draft.place(&*desk.ports.text(&draft.source).await?),
                    _ => None,
                };
                let own = own.map(|source| (source, at.map(|bytes| bytes.start)));
                let checked = crate::check(desk, claim, own, &near, earlier).await?;
                Product::Checked(subject, checked)
            }
            Self::Settle(doubt) => Product::Settled(asked::settle(desk, *doubt).await?.into()),
            Self::Compare(comparison) => Product::Compared(compare(desk, comparison).await?),
            Self::Rubric => rubric(desk)
                .await
                .map(|(points, spending)| Product::Rubric(points, spending))?,
            Self::Score(scoring) => score(desk, scoring)
                .await
                .map(|(scores, spending)| Product::Scored(scores, spending))?,
            Self::Attack(flaws, exhibits) => attack(desk, flaws, exhibits)
                .await
                .map(|(flaws, spending)| Product::Attacked(flaws, spending))?,
            Self::Defend(charges) => {
                Product::Patched(defend(models, &desk.plan.question, desk.today, &charges).await?)
            }
            Self::Write(assignment) => Product::Written(asked::write(desk, &assignment).await?),
            Self::Overview(assignment) => {
                Product::Written(asked::write_overview(desk, &assignment).await?)
            }
        })
    }
}
