//! The stages that find sources.

use admiralty_core::retrieval::{Method, Retriever, Topic};
use admiralty_core::{
    Budget, Caveat, Cost, Kind, Plan, PortError, Ranking, Role, Spending, SubQuestion,
};
use async_trait::async_trait;
use serde::{Deserialize, Serialize};

use crate::context::run::RunContext;
use crate::data::knowledge::Knowledge;
use crate::data::search::{Lead, Pages, Search, SearchResults, Visit, VisitKind};
use crate::depth::Depth;
use crate::gather::fetch::{choose_leads, chosen_pages, fetch_leads};
use crate::gather::follow_up::inherit;
use crate::gather::own_sites::find_own_sites;
use crate::gather::search::{search, survey};
use crate::plan::rules::{answering, resolve_follow_up};
use crate::plan::searches::{searches_for, waves};
use crate::run::budget::Need;
use crate::run::stage::{Stage, Task, free};
use crate::run::state::{Note, RunState, Writing};

/// Under a limit on cost pages are read so few at a time, so that some fit where all would not.
const CHEAP_BATCH: usize = 5;

/// Before any search is paid for, the language models are tried and the subjects' own sites looked up.
pub(crate) struct Prepare;

#[derive(Serialize, Deserialize)]
pub(crate) enum Preparation {
    TryModels,
    FindOwnSites,
}

#[async_trait]
impl Stage for Prepare {
    type Job = Preparation;
    /// The plan with its own sites, and the look-ups that failed.
    type Output = Option<(Plan, Vec<Caveat>)>;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        if let Some(earlier) = state.plan.earlier {
            let earlier = state.ports.blobs.load(earlier).await?;
            // The earlier run may have followed up another, and then only its parts name the subject.
            let asked = answering(&earlier.plan)
                .next()
                .map_or(&earlier.plan.question, |part| &part.text);
            resolve_follow_up(&mut state.plan, asked);
        }
        let mut tasks = Vec::new();
        if Role::ALL
            .iter()
            .any(|&role| state.ports.language_models.serves(role, false))
        {
            tasks.push(Task::new(
                "models",
                Need::AtLeast(Budget::NONE),
                Preparation::TryModels,
            ));
        }
        let look_ups = state.plan.subjects.len() * state.ports.directories.len();
        if look_ups > 0 {
            tasks.push(Task::new(
                "directories",
                Need::calls(look_ups, Cost::FREE),
                Preparation::FindOwnSites,
            ));
        }
        Ok(tasks)
    }

    async fn perform(
        job: Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        match job {
            Preparation::TryModels => Ok((None, run.ports.language_models.probe().await?)),
            Preparation::FindOwnSites => free(Some(find_own_sites(run).await)),
        }
    }

    fn steer(output: &Self::Output, state: &mut RunState<'_>) {
        if let Some((plan, _)) = output {
            state.plan.clone_from(plan);
        }
    }

    fn learn(output: Self::Output, knowledge: &mut Knowledge, _: &Depth) {
        knowledge
            .account
            .caveats
            .extend(output.into_iter().flat_map(|(_, caveats)| caveats));
    }
}

/// Starts the next wave, in which each search goes to every retriever that offers it.
pub(crate) struct SendSearches;

#[async_trait]
impl Stage for SendSearches {
    /// With the retriever's name.
    type Job = (String, Search);
    type Output = SearchResults;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        if state.schedule.rounds.begun == 0 {
            state.begin_round(first_visits(&state.context()?, &state.plan.sub_questions));
            let chosen = chosen_pages(&state.context()?);
            state.note(Note::Sources(chosen));
        }
        let wave = state.schedule.rounds.waves.pop_front().unwrap_or_default();
        let run = state.context()?;
        // A model that has read a confidential document may put its words in a query.
        let stays_local = run.holds_secrets()
            && !state.schedule.team.is_empty()
            && !matches!(state.schedule.writing, Writing::Abandoned);
        let (mut tasks, mut visiting) = (Vec::new(), Vec::new());
        for part in &run.plan.sub_questions {
            let visits = wave.iter().filter(|visit| visit.sub_question == part.id);
            let searches = Vec::from_iter(
                visits.flat_map(|visit| searches_for(&run, visit, &state.knowledge.drafts)),
            );
            visiting.extend((!searches.is_empty()).then_some(part.id));
            for search in &searches {
                let retrievers = run
                    .retrievers_for(search)
                    .into_iter()
                    .filter(|it| it.is_local() || !stays_local);
                tasks.extend(retrievers.map(|retriever| search_task(retriever, search)));
            }
        }
        let rounds = &mut state.schedule.rounds;
        (rounds.wave_start, rounds.visiting) = (state.knowledge.sources.searches().len(), visiting);
        Ok(tasks)
    }

    async fn perform(
        (name, query): Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        free(search(run, run.ports.retriever(&name)?, &query).await?)
    }

    fn learn(results: Self::Output, knowledge: &mut Knowledge, _: &Depth) {
        knowledge.sources.add_search(results);
    }
}

/// Researchers follow up for themselves, so with them every planned search is made at once.
fn first_visits(run: &RunContext<'_>, parts: &[SubQuestion]) -> Vec<Vec<Visit>> {
    let planned = |part: &SubQuestion| Visit {
        sub_question: part.id,
        kind: VisitKind::Planned,
    };
    if run.keeps_passages() {
        vec![parts.iter().map(planned).collect()]
    } else {
        waves(parts)
    }
}

fn search_task(retriever: &dyn Retriever, search: &Search) -> Task<(String, Search)> {
    let name = retriever.name();
    let service = match search.method {
        Method::Research(_) => format!("{name}-research"),
        _ => name.to_owned(),
    };
    let need = if retriever.is_local() {
        Need::Nothing
    } else {
        Need::calls(1, retriever.cost(&search.method))
    };
    Task::new(service, need, (name.to_owned(), search.clone()))
        .about(search.sub_question)
        .showing(std::iter::once(&*search.query))
}

/// Fetches the pages that this wave's searches make worth reading.
pub(crate) struct FetchPages;

#[async_trait]
impl Stage for FetchPages {
    type Job = Vec<Lead>;
    type Output = Pages;

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        let Some(fetcher) = state.ports.fetchers.first() else {
            return Ok(Vec::new());
        };
        let batches = choose_leads(
            &state.context()?,
            &state.knowledge.sources,
            state.schedule.rounds.wave_start,
        );
        let most = state
            .plan
            .options
            .max_cost
            .map_or(usize::MAX, |_| CHEAP_BATCH);
        let task = |leads: &[Lead]| {
            // To fetch a page from its own site is no call to a service.
            let cost = fetcher.cost(leads.len());
            Task::new(
                fetcher.name(),
                Need::calls(usize::from(cost != Cost::FREE), cost),
                leads.to_vec(),
            )
            .showing(leads.iter().map(|lead| &*lead.source.url))
        };
        Ok(batches
            .iter()
            .flat_map(|batch| batch.chunks(most))
            .map(task)
            .collect())
    }

    async fn perform(
        leads: Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        free(fetch_leads(run, &leads).await?)
    }

    fn learn(pages: Self::Output, knowledge: &mut Knowledge, _: &Depth) {
        knowledge.sources.add_pages(pages);
    }
}

/// Takes over the sources and claims of the run that is followed up, once the first pages are read.
pub(crate) struct Inherit;

#[async_trait]
impl Stage for Inherit {
    type Job = ();
    type Output = ();

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<()>>, PortError> {
        if let Some(earlier) = state
            .plan
            .earlier
            .filter(|_| state.knowledge.earlier.is_none())
        {
            let earlier = state.ports.blobs.load(earlier).await?;
            let (sources, claims) = inherit(
                &state.context()?,
                &earlier,
                &state.knowledge.sources.sources(),
            );
            state.note(Note::Sources(sources));
            state.note(Note::EarlierClaims(claims));
        }
        Ok(Vec::new())
    }
}

/// Asks the retrievers for their ranked tables on the question.
pub(crate) struct Survey;

#[async_trait]
impl Stage for Survey {
    /// The retriever's name.
    type Job = String;
    type Output = (Vec<Ranking>, Vec<Caveat>);

    async fn lay_out(state: &mut RunState<'_>) -> Result<Vec<Task<Self::Job>>, PortError> {
        let topic = Topic::new(
            &state.plan.question,
            Kind::Factual,
            state.plan.options.profile.unwrap_or_default(),
        );
        let ranking = state
            .ports
            .retrievers
            .iter()
            .filter(|retriever| retriever.ranks(&topic));
        let tasks = ranking.map(|retriever| {
            Task::new(
                retriever.name(),
                Need::calls(1, retriever.cost(&Method::Search)),
                retriever.name().to_owned(),
            )
        });
        Ok(tasks.collect())
    }

    async fn perform(
        name: Self::Job,
        run: &RunContext<'_>,
    ) -> Result<(Self::Output, Spending), PortError> {
        free(survey(run, run.ports.retriever(&name)?).await)
    }

    fn learn((rankings, caveats): Self::Output, knowledge: &mut Knowledge, _: &Depth) {
        knowledge.rankings.extend(rankings);
        knowledge.account.caveats.extend(caveats);
    }
}
