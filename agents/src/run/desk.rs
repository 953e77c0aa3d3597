//! Searching and reading by passage ids, for an agent that does its own research.

use admiralty_core::{PortError, Tier};
use serde::Serialize;

use crate::context::ports::Ports;
use crate::context::run::RunContext;
use crate::data::passage_id::{PassageId, numbered};
use crate::data::search_log::SearchLog;
use crate::research::requests::{Found, glimpse, outline};
use crate::research::shelf::{Shelf, ShownSource};
use crate::run::inquiry::Lookup;
use crate::verify::checker::Cited;

/// So many of a search's passages are shown whole, and so many in all.
const WHOLE_PASSAGES: usize = 4;
const SHOWN_PASSAGES: usize = 14;
/// The most passages that one reading gives.
const READ_PASSAGES: usize = 60;

/// The sources that one agent has met. Each keeps its number.
#[derive(Debug, Default)]
pub struct Desk(SearchLog);

/// What an agent is shown.
#[derive(Debug, Serialize)]
pub struct Shown {
    sources: Vec<ShownSource>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outline: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

impl Desk {
    /// Takes in what a search for `query` found, and gives its best passages.
    pub async fn show(
        &mut self,
        run: &RunContext<'_>,
        query: &str,
        lookup: &Lookup,
    ) -> Result<Shown, PortError> {
        let (log, count) = (&mut self.0, lookup.log().searches().len());
        lookup
            .log()
            .searches()
            .iter()
            .for_each(|results| log.add_search(results.clone()));
        lookup
            .log()
            .fetches()
            .iter()
            .for_each(|pages| log.add_pages(pages.clone()));
        let searches = Vec::from_iter(&log.searches()[log.searches().len() - count..]);
        let found = Found::of(query, &searches, log, &run.depth.research);
        let shelf = Shelf::of(&log.met, found.sources.clone());
        let shelf = shelf.open(run.ports).await?;
        let passages = found
            .passages(&shelf, &*run.ports.reranker, &run.depth.research)
            .await?;
        let shown = (0..SHOWN_PASSAGES).zip(passages).map(|(rank, passage)| {
            if rank < WHOLE_PASSAGES {
                passage
            } else {
                glimpse(passage, query)
            }
        });
        Ok(Shown {
            sources: shelf.by_source(shown.collect(), []),
            outline: Vec::new(),
            warnings: lookup.caveats().iter().map(ToString::to_string).collect(),
        })
    }

    /// The outline of each source in `ids`, and each passage whole.
    pub async fn read(&self, ports: &Ports, ids: &[String]) -> Result<Shown, PortError> {
        let sources = Vec::from_iter(ids.iter().filter_map(|id| numbered('S', id)));
        let mut wanted = PassageId::all_in(&ids.join(" "));
        let unread = ids
            .iter()
            .filter(|id| numbered('S', id).is_none() && PassageId::all_in(id).is_empty());
        let mut warnings = Vec::from_iter(
            unread.map(|id| format!("{id} is not an id like S3, S3.12 or S3.12-15")),
        );
        warnings.extend(
            wanted
                .get(READ_PASSAGES)
                .map(|id| format!("one call gives {READ_PASSAGES} passages: go on from {id}")),
        );
        wanted.truncate(READ_PASSAGES);
        let shelf = Shelf::of(
            &self.0.met,
            sources
                .iter()
                .copied()
                .chain(wanted.iter().map(|id| id.source)),
        );
        let shelf = shelf.open(ports).await?;
        warnings.extend(
            wanted
                .iter()
                .filter(|&&id| shelf.bytes(id).is_none())
                .map(|id| format!("there is no {id}")),
        );
        let passages = wanted.iter().filter_map(|&id| shelf.passage(id)).collect();
        Ok(Shown {
            outline: sources
                .iter()
                .flat_map(|&number| outline(&shelf, number))
                .collect(),
            sources: shelf.by_source(passages, sources),
            warnings,
        })
    }

    /// Each passage that `mark` names, by its id, with its tier. None stands for one that does not exist.
    pub async fn cited(
        &self,
        ports: &Ports,
        mark: &str,
    ) -> Result<Vec<(String, Option<(Tier, Cited)>)>, PortError> {
        let ids = PassageId::all_in(mark);
        let shelf = Shelf::of(&self.0.met, ids.iter().map(|id| id.source));
        let shelf = shelf.open(ports).await?;
        let cited = |id: PassageId| {
            let (source, text) = shelf.get(id.source)?;
            Some((
                source.tier,
                Cited {
                    source: source.clone(),
                    text: text.clone(),
                    passages: vec![shelf.bytes(id)?],
                },
            ))
        };
        Ok(ids
            .into_iter()
            .map(|id| (id.to_string(), cited(id)))
            .collect())
    }
}
