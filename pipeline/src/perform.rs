//! Performs a step: loads its inputs, calls the role that does the work, and stores the result.

use admiralty_agents::{self as agents, Desk, Found, Gathered, Ports, Search};
use admiralty_core::{BlobStore, Plan, PortError, Report, Stored};
use serde::de::DeserializeOwned;

use crate::RunError;
use crate::machine::{Part, Round, SearchSlot};
use crate::step::{Done, Output, Step, Usage, Work};

impl Step {
    /// Does the work through `ports`.
    pub async fn perform(&self, ports: &Ports) -> Result<Done, RunError> {
        let plan = ports.blobs.load(self.plan).await?;
        let output = output(
            &self.work,
            &Desk::new(ports, &plan, self.date)?,
            &plan,
            ports,
        )
        .await?;
        let usage = ports
            .blobs
            .save(&Usage {
                models: ports.models(),
                caveats: ports.caveats(),
            })
            .await?;
        Ok(Done {
            round: self.round,
            slot: self.slot,
            output,
            usage,
        })
    }
}

async fn output(
    work: &Work,
    desk: &Desk<'_>,
    plan: &Plan,
    ports: &Ports,
) -> Result<Output, PortError> {
    let blobs = &*ports.blobs;
    Ok(match work {
        Work::Begin => {
            let searches: Vec<_> = plan
                .sub_questions
                .iter()
                .flat_map(Search::planned)
                .collect();
            Output::NextRound(round(plan, &searches, ports).await?)
        }
        Work::Search { search, service } => {
            let search = blobs.load(*search).await?;
            let retriever = ports
                .retrievers
                .iter()
                .find(|retriever| retriever.name() == service);
            let retriever = retriever.ok_or_else(|| {
                PortError::Permanent(format!("the run searches {service}, which is not set up"))
            })?;
            Output::Found(
                blobs
                    .save(&agents::search(desk, &**retriever, &search.query, search.limit).await?)
                    .await?,
            )
        }
        Work::Draft {
            sub_question,
            found,
            earlier,
        } => {
            let mut sources = agents::merge(&load_all(blobs, found).await?);
            let earlier = load_all(blobs, earlier).await?.concat();
            sources.retain(|source| {
                !earlier
                    .iter()
                    .any(|draft| draft.source().snapshot == source.snapshot)
            });
            Output::Drafted(
                blobs
                    .save(&agents::draft(desk, *sub_question, &sources).await?)
                    .await?,
            )
        }
        Work::Select {
            found,
            drafts,
            kept,
        } => {
            if let Some(cause) = Found::outage(&load_all(blobs, found).await?) {
                return Ok(Output::SourcesDown(cause.clone()));
            }
            let mut selected = Vec::new();
            for draft in agents::select(
                plan,
                &load_all(blobs, drafts).await?.concat(),
                &load_all(blobs, kept).await?,
            ) {
                selected.push(blobs.save(&draft).await?);
            }
            Output::Selected(selected)
        }
        Work::Check {
            draft,
            found,
            earlier,
        } => {
            let (draft, pool) = (
                blobs.load(*draft).await?,
                agents::merge(&load_all(blobs, found).await?),
            );
            let earlier = load_all(blobs, earlier.as_slice()).await?.pop();
            Output::Checked(
                blobs
                    .save(
                        &agents::check(desk, draft.text(), Some(draft.source()), &pool, earlier)
                            .await?,
                    )
                    .await?,
            )
        }
        Work::Assess {
            found,
            drafts,
            claims,
            requeries,
            usage,
            is_widened,
        } => {
            let mut gathered = Gathered::default();
            gathered.searches = load_all(blobs, found).await?;
            gathered.drafts = load_all(blobs, drafts).await?.concat();
            gathered.requeries = requeries.len();
            for &(draft, checked) in claims {
                gathered
                    .claims
                    .push((Some(blobs.load(draft).await?), blobs.load(checked).await?));
            }
            for Usage { models, caveats } in load_all(blobs, usage).await? {
                gathered.models.extend(models);
                gathered.caveats.extend(caveats);
            }
            let report = agents::assemble(desk, &gathered).await?;
            let next = if *is_widened || ports.retrievers.is_empty() {
                None
            } else {
                next_round(&report, &load_all(blobs, requeries).await?, ports).await?
            };
            match next {
                Some(round) => Output::NextRound(round),
                None => Output::Finished(blobs.save(&report).await?),
            }
        }
    })
}

/// Searches again while the gates ask for it and the plan allows it, and then widens.
async fn next_round(
    report: &Report,
    requeries: &[Search],
    ports: &Ports,
) -> Result<Option<Round>, PortError> {
    let again = agents::review(report, requeries);
    if !again.is_empty() {
        return Ok(Some(round(&report.plan, &again, ports).await?));
    }
    let Some(wider) = agents::widen(report) else {
        return Ok(None);
    };
    let added = wider
        .sub_questions
        .iter()
        .skip(report.plan.sub_questions.len());
    let searches: Vec<_> = added.flat_map(Search::planned).collect();
    let widened = Some(ports.blobs.save(&wider).await?);
    Ok(Some(Round {
        widened,
        ..round(&wider, &searches, ports).await?
    }))
}

/// Lays out a round in which every retriever gets each of `searches`.
async fn round(plan: &Plan, searches: &[Search], ports: &Ports) -> Result<Round, PortError> {
    let mut parts = Vec::new();
    for planned in &plan.sub_questions {
        let mut part = Part {
            id: planned.id,
            after: planned.depends_on.clone(),
            searches: Vec::new(),
            drafts: None,
        };
        for search in searches
            .iter()
            .filter(|search| search.sub_question == planned.id)
        {
            let search = ports.blobs.save(search).await?;
            let services = ports
                .retrievers
                .iter()
                .map(|retriever| retriever.name().to_owned());
            part.searches.extend(services.map(|service| SearchSlot {
                search,
                service,
                found: None,
            }));
        }
        parts.extend((!part.searches.is_empty()).then_some(part));
    }
    Ok(Round {
        parts,
        claims: None,
        widened: None,
    })
}

async fn load_all<T: DeserializeOwned>(
    blobs: &dyn BlobStore,
    stored: &[Stored<T>],
) -> Result<Vec<T>, PortError> {
    futures::future::try_join_all(stored.iter().map(|&one| blobs.load(one))).await
}
