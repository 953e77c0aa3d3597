use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use admiralty_agents::{self as agents, Ports, RunContext};
use admiralty_artifacts::{parse_plan, render_plan};
use admiralty_core::{Caveat, ContentHash, Event, Limits, Options, Plan, Progress, Report, RunKey};
use chrono::{DateTime, Utc};
use futures::Stream;

use crate::driver::InProcess;
use crate::{Driver, Run, RunError};

/// Plans and runs research through a set of ports. Clones share the ports.
#[derive(Debug, Clone)]
pub struct Engine {
    pub(crate) ports: Ports,
    pub(crate) progress: Progress,
    limits: Limits,
    time: Option<DateTime<Utc>>,
}

/// A plan that someone has agreed to. Only this can run.
#[derive(Debug, Clone)]
pub struct Approved {
    pub(crate) plan: Plan,
    pub(crate) markdown: String,
}

impl Approved {
    /// What will run.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }
}

impl Engine {
    /// An engine with the default limits, that reports no progress.
    pub fn new(ports: Ports) -> Self {
        Self {
            ports,
            progress: Progress::default(),
            limits: Limits::default(),
            time: None,
        }
    }

    /// Sets the sizes past which a question or a plan is refused.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Fixes the time, which otherwise is read from the clock when a run is planned and begun.
    #[must_use]
    pub fn with_time(self, time: DateTime<Utc>) -> Self {
        Self {
            time: Some(time),
            ..self
        }
    }

    /// Sends each run's events to `progress`.
    #[must_use]
    pub fn with_progress(self, progress: Progress) -> Self {
        Self { progress, ..self }
    }

    /// Sends each run's events to a stream, which ends when the engine and its clones are dropped.
    pub fn with_events(self) -> (Self, impl Stream<Item = Event> + Send + Unpin + use<>) {
        let (sender, events) = futures::channel::mpsc::unbounded();
        // A watcher that has left does not stop the run.
        (
            self.with_progress(Progress::new(move |event| {
                drop(sender.unbounded_send(event))
            })),
            events,
        )
    }

    /// Plans and runs `question`. Calling it is the approval.
    pub async fn research(&self, question: &str, options: &Options) -> Result<Report, RunError> {
        self.run(self.approve(self.plan(question, options).await?)?)
            .await
    }

    /// Drafts a plan. Nothing is searched, and only the planner's language model is called, if there is one.
    pub async fn plan(&self, question: &str, options: &Options) -> Result<Plan, RunError> {
        self.limits.check_question(question)?;
        let today = self.now().date_naive();
        let by_rule = agents::plan_by_rule(question, options, &self.ports, today)?;
        let patience = options
            .max_time
            .map_or(Duration::MAX, |seconds| Duration::from_secs(seconds) / 4);
        let run = RunContext::new(&self.ports, &by_rule, today)?;
        let plan = tokio::time::timeout(patience, agents::plan_by_model(&run))
            .await
            .unwrap_or_else(|_| {
                let mut plan = by_rule.clone();
                let from =
                    "the planner's model, which took a quarter of the run's time,".to_owned();
                plan.planning.caveats.push(Caveat::FellBack {
                    from,
                    to: "the rules".to_owned(),
                });
                Ok(plan)
            })?;
        plan.planning
            .caveats
            .iter()
            .for_each(|caveat| self.progress.warn(caveat.clone()));
        Ok(plan)
    }

    /// Agrees to `plan`, if it can run.
    pub fn approve(&self, plan: Plan) -> Result<Approved, RunError> {
        plan.validate(&self.limits)?;
        RunContext::new(&self.ports, &plan, self.now().date_naive())?;
        let mut names = BTreeSet::new();
        if let Some(twin) = self
            .ports
            .retrievers
            .iter()
            .find(|retriever| !names.insert(retriever.name()))
        {
            return Err(RunError::SameName(twin.name().to_owned()));
        }
        Ok(Approved {
            markdown: render_plan(&plan),
            plan,
        })
    }

    /// Agrees to a plan's Markdown, which is filed with the report exactly as given.
    pub fn approve_markdown(&self, markdown: String) -> Result<Approved, RunError> {
        let approved = self.approve(parse_plan(&markdown, &self.limits)?)?;
        Ok(Approved {
            markdown,
            ..approved
        })
    }

    /// Runs a plan on the caller's task, with no checkpoints.
    pub async fn run(&self, approved: Approved) -> Result<Report, RunError> {
        self.run_on(
            &InProcess {
                ports: &self.ports,
                checkpoints: None,
            },
            approved,
        )
        .await
    }

    /// Runs a plan on a driver that shares this engine's blob store.
    pub async fn run_on(
        &self,
        driver: &dyn Driver,
        approved: Approved,
    ) -> Result<Report, RunError> {
        static RUNS: AtomicU64 = AtomicU64::new(0);
        let plan = self.ports.blobs.save(&approved.plan).await?;
        let unique = format!(
            "{plan:?} {} {} {}",
            Utc::now(),
            std::process::id(),
            RUNS.fetch_add(1, Ordering::Relaxed)
        );
        let run = Run::new(
            RunKey::Passing(ContentHash::of(unique)),
            plan,
            self.now().date_naive(),
        );
        Ok(self
            .ports
            .blobs
            .load(driver.drive(run, &self.progress).await?)
            .await?)
    }

    pub(crate) fn now(&self) -> DateTime<Utc> {
        self.time.unwrap_or_else(Utc::now)
    }
}
