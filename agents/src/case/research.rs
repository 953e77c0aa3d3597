//! The tasks that find sources and draft from them, and the rounds that they come in.

use admiralty_core::{Budget, Cost, Kind, PortError, Role, Source, SubQuestion, SubQuestionId};
use admiralty_retrieval::{Method, Retriever, Topic};

use super::{Case, Need, Product, Task, Work};
use crate::follow_up::inherit;
use crate::gathered::matches_in;
use crate::review::gates::{review, widen};
use crate::searches::known_to;
use crate::{Errand, Lead, Outage, aim, choose_leads, chosen_pages, waves};

/// So many findings of other researchers' are shown to a model, so that it need not repeat them.
const RECALLED_FINDINGS: usize = 3;

/// Under a limit on cost pages are read so few at a time, so that some fit where all would not.
const CHEAP_BATCH: usize = 5;

impl Case<'_> {
    /// What is done before any search is paid for: the models are tried, and own sites looked up.
    pub fn preparations(&self) -> Vec<Task> {
        let has_models = Role::ALL
            .iter()
            .any(|&role| self.ports.language_models.serves(role, false));
        let probe =
            has_models.then(|| Task::new("models", Need::AtLeast(Budget::NONE), Work::Probe));
        let look_ups = self.plan.subjects.len() * self.ports.directories.len();
        let identify = (look_ups > 0).then(|| {
            Task::new(
                "directories",
                Need::calls(look_ups, Cost::FREE),
                Work::Identify,
            )
        });
        probe.into_iter().chain(identify).collect()
    }

    /// The ranked tables that the retrievers have for the question.
    pub fn surveys(&self) -> Vec<Task> {
        let topic = Topic::new(
            &self.plan.question,
            Kind::Factual,
            self.plan.options.profile.unwrap_or_default(),
        );
        let ranking = self
            .ports
            .retrievers
            .iter()
            .filter(|retriever| retriever.ranks(&topic));
        ranking
            .map(|retriever| {
                Task::new(
                    retriever.name(),
                    Need::calls(1, retriever.cost(&Method::Search)),
                    Work::Survey,
                )
            })
            .collect()
    }

    /// Starts the next wave, in which each search goes to every retriever that offers it.
    pub async fn searches(&mut self) -> Result<Vec<Task>, PortError> {
        if self.dossier.rounds == 0 {
            self.begin_round(self.waves(&self.plan.sub_questions));
            let chosen = chosen_pages(&self.desk()?);
            self.add(Product::Found(chosen)).await?;
        }
        let errands = self.dossier.waves.pop_front().unwrap_or_default();
        let desk = self.desk()?;
        let of_part = |part: &SubQuestion| {
            Vec::from_iter(
                errands
                    .iter()
                    .filter(|errand| errand.sub_question == part.id),
            )
        };
        let errands = self.plan.sub_questions.iter().flat_map(of_part);
        let searches: Vec<_> = errands
            .flat_map(|errand| aim(&desk, errand, &self.gathered.drafts))
            .collect();
        self.dossier.wave_start = self.gathered.searches.len();
        self.dossier.visiting = searches.iter().map(|search| search.sub_question).collect();
        self.dossier.visiting.dedup();
        let desk = self.desk()?;
        let tasks = searches.iter().flat_map(|search| {
            let retrievers = desk.retrievers_for(search).into_iter();
            let need = |retriever: &dyn Retriever| {
                if retriever.is_local() {
                    Need::Nothing
                } else {
                    Need::calls(1, retriever.cost(&search.method))
                }
            };
            retrievers.map(move |retriever| {
                Task::new(
                    retriever.name(),
                    need(retriever),
                    Work::Search(search.clone()),
                )
            })
        });
        Ok(tasks.collect())
    }

    /// The pages that this wave's searches make worth reading.
    pub fn reads(&self) -> Result<Vec<Task>, PortError> {
        let batches = choose_leads(&self.desk()?, &self.gathered, self.dossier.wave_start);
        let most = if self.plan.options.max_cost.is_some() {
            CHEAP_BATCH
        } else {
            usize::MAX
        };
        let batches = batches
            .iter()
            .flat_map(|batch| batch.chunks(most))
            .map(<[_]>::to_vec);
        let task = |leads: Vec<Lead>| {
            let fetcher = self.ports.fetchers.first()?;
            // To fetch a page from its own site is no call to a service.
            let cost = fetcher.cost(leads.len());
            Some(Task::new(
                fetcher.name(),
                Need::calls(usize::from(cost != Cost::FREE), cost),
                Work::Read(leads),
            ))
        };
        Ok(batches.filter_map(task).collect())
    }

    /// Takes over the sources and claims of the run that is followed up, once the first pages are read.
    pub async fn inherit(&mut self) -> Result<(), PortError> {
        let Some(earlier) = self
            .plan
            .earlier
            .filter(|_| self.gathered.earlier.is_none())
        else {
            return Ok(());
        };
        let earlier = self.ports.blobs.load(earlier).await?;
        let (found, claims) = inherit(&self.desk()?, &earlier, &self.gathered);
        self.add(Product::Inherited(found, claims)).await
    }

    /// Why there is no source, if that is because nothing could be reached.
    pub fn outage(&self) -> Option<Outage> {
        Outage::of(&self.gathered)
    }

    /// This wave's sources for a model to rank, if the plan asks for that.
    pub fn rankings(&self) -> Result<Vec<Task>, PortError> {
        if !self.plan.options.rerank_by_model || !self.desk()?.has_model(Role::Researcher) {
            return Ok(Vec::new());
        }
        let task = |(id, sources)| self.task_for(Role::Researcher, Work::Rank(id, sources));
        Ok(self.sources_to_draft()?.into_iter().map(task).collect())
    }

    /// This wave's sub-questions that have something to draft from.
    pub async fn drafts(&self) -> Result<Vec<Task>, PortError> {
        let need = self.need_of(Role::Researcher);
        let service = if need == Need::Nothing {
            "reranker"
        } else {
            Role::Researcher.as_str()
        };
        let recalls = need != Need::Nothing && !self.gathered.findings.is_empty();
        if recalls {
            self.remember(&[]).await?;
        }
        let mut tasks = Vec::new();
        for (id, sources) in if self.ranked.is_empty() {
            self.sources_to_draft()?
        } else {
            self.ranked.clone()
        } {
            let Some(part) = self.plan.sub_question(id) else {
                continue;
            };
            let known: Vec<_> = part
                .depends_on
                .iter()
                .flat_map(|&parent| known_to(&[parent], &self.gathered.drafts))
                .cloned()
                .collect();
            let recalled = if recalls {
                self.recall(&part.text, RECALLED_FINDINGS).await?
            } else {
                Vec::new()
            };
            let recalled = recalled
                .into_iter()
                .filter(|finding| !known.contains(finding))
                .cloned()
                .collect();
            let searches = self.gathered.searches[self.dossier.round_start.0..].iter();
            let searches = searches.filter(|found| {
                found
                    .sub_question
                    .is_none_or(|other| other == id || part.depends_on.contains(&other))
            });
            let matches = matches_in(searches, &sources);
            tasks.push(Task::new(
                service,
                need,
                Work::Draft {
                    id,
                    sources,
                    known,
                    recalled,
                    matches,
                },
            ));
        }
        Ok(tasks)
    }

    /// Whether this round has another wave.
    pub fn has_wave(&self) -> bool {
        !self.dossier.waves.is_empty()
    }

    /// Begins another round if a failed gate asks for one and the plan allows it: first by
    /// searching again, and then, once, by widening.
    pub async fn mend_gates(&mut self) -> Result<bool, PortError> {
        if self.dossier.is_widened || self.is_cut_short() || self.ports.retrievers.is_empty() {
            return Ok(false);
        }
        let report = self.draft_report().await?;
        let again = review(&report, &self.dossier.requeries);
        if !again.is_empty() {
            self.dossier.requeries.extend(again.clone());
            self.begin_round(vec![again]);
        } else if let Some(wider) = widen(&report) {
            self.begin_round(self.waves(&wider.sub_questions[self.plan.sub_questions.len()..]));
            (self.plan, self.dossier.is_widened) = (wider, true);
        }
        Ok(self.has_wave())
    }

    /// A model can use a parent's findings for any sub-question; the rules only for a factual one.
    fn waves(&self, parts: &[SubQuestion]) -> Vec<Vec<Errand>> {
        waves(
            parts,
            self.ports.language_models.serves(Role::Researcher, false),
        )
    }

    pub(super) fn begin_round(&mut self, waves: Vec<Vec<Errand>>) {
        self.dossier.rounds += 1;
        self.dossier.waves = waves.into();
        self.dossier.round_start = (self.gathered.searches.len(), self.gathered.drafts.len());
    }

    fn sources_to_draft(&self) -> Result<Vec<(SubQuestionId, Vec<Source>)>, PortError> {
        let (desk, searches) = (self.desk()?, &self.gathered.searches);
        let (latest, recent) = (
            &searches[self.dossier.wave_start..],
            &searches[self.dossier.round_start.0..],
        );
        let sources = self
            .dossier
            .visiting
            .iter()
            .map(|&id| (id, self.gathered.to_draft(&desk, id, latest, recent)));
        Ok(sources.filter(|(_, sources)| !sources.is_empty()).collect())
    }
}
