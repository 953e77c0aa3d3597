use admiralty_agents::{self as agents, Lookup, Ports, RunContext};
use admiralty_core::{Caveat, Kind, Limits, Options, Plan, SubQuestion, SubQuestionId};
use chrono::NaiveDate;

use crate::TaskError;

/// Checks claims and searches for queries, grading sources as a run does.
#[derive(Debug, Clone)]
pub struct Inquiry {
    pub(crate) ports: Ports,
    options: Options,
    pub(crate) limits: Limits,
    today: NaiveDate,
}

impl Inquiry {
    /// Sets up for work on the date `today`.
    pub fn new(ports: Ports, options: Options, limits: Limits, today: NaiveDate) -> Self {
        Self {
            ports,
            options,
            limits,
            today,
        }
    }

    /// What its ports have had to skip or do without so far.
    pub fn caveats(&self) -> Vec<Caveat> {
        self.ports.caveats()
    }

    /// A plan that asks `words` and nothing else, with the lists and options that a run would have.
    fn plan(&self, words: &str) -> Result<Plan, TaskError> {
        self.limits.check_question(words)?;
        let mut plan = agents::plan_by_rule(words, &self.options, &self.ports, self.today)?;
        // In a claim, "since 2020" is a part of what is said and not a wish for newer sources.
        plan.options.since = self.options.since;
        plan.sub_questions = vec![SubQuestion::new(
            SubQuestionId::new(1),
            Kind::Factual,
            words,
        )];
        Ok(plan)
    }

    pub(crate) fn context<'a>(&'a self, plan: &'a Plan) -> Result<RunContext<'a>, TaskError> {
        Ok(RunContext::new(&self.ports, plan, self.today)?)
    }

    /// Asks every retriever for `limit` results on `words`, and reads the best pages.
    pub(crate) async fn gather(
        &self,
        words: &str,
        limit: usize,
    ) -> Result<(Plan, Lookup), TaskError> {
        let (plan, caveats) = agents::find_own_sites(&self.context(&self.plan(words)?)?).await;
        let found = Lookup::new(&self.context(&plan)?, limit, caveats).await?;
        match found.outage() {
            Some(cause) => Err(TaskError::SourcesDown(cause)),
            None => Ok((plan, found)),
        }
    }
}
