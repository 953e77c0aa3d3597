use admiralty_agents::{self as agents, Desk, Found, Ports};
use admiralty_core::{Limits, Options, Plan};
use chrono::NaiveDate;

use crate::TaskError;

/// Checks claims and searches for queries, grading sources as a run does.
#[derive(Debug, Clone)]
pub struct Inquiry {
    pub(crate) ports: Ports,
    options: Options,
    limits: Limits,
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

    /// The plan that a run on `words` would have, for its lists and options.
    pub(crate) fn plan(&self, words: &str) -> Result<Plan, TaskError> {
        self.limits.check_question(words)?;
        let mut plan = agents::plan(words, &self.options, &self.ports, self.today)?;
        // In a claim, "since 2020" is a part of what is said and not a wish for newer sources.
        plan.options.since = self.options.since;
        Ok(plan)
    }

    pub(crate) fn desk<'a>(&'a self, plan: &'a Plan) -> Result<Desk<'a>, TaskError> {
        Ok(Desk::new(&self.ports, plan, self.today)?)
    }

    /// Sends `words` to every retriever.
    pub(crate) async fn search_all(
        &self,
        desk: &Desk<'_>,
        words: &str,
        limit: usize,
    ) -> Result<Vec<Found>, TaskError> {
        let searches = self
            .ports
            .retrievers
            .iter()
            .map(|retriever| agents::search(desk, &**retriever, words, limit));
        let found = futures::future::try_join_all(searches.collect::<Vec<_>>()).await?;
        match Found::outage(&found) {
            Some(cause) => Err(TaskError::SourcesDown(cause.clone())),
            None => Ok(found),
        }
    }
}
