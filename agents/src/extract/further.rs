//! The searches for a chain's next link. They cost nothing, since only local documents are searched.

use admiralty_core::retrieval::Query;
use admiralty_core::{PortError, Source};

use crate::context::run::RunContext;
use crate::data::ids::source_key;
use crate::data::source_text::Matches;
use crate::extract::passage::SourcePassages;
use crate::gather::search::search_while;

/// What further searches have found, the best of the first search first.
#[derive(Default)]
pub(super) struct Further {
    pub sources: Vec<Source>,
    matches: Matches,
}

impl Further {
    pub(super) async fn search(
        &mut self,
        run: &RunContext<'_>,
        words: &str,
        most: usize,
    ) -> Result<(), PortError> {
        for retriever in run.ports.retrievers.iter().filter(|it| it.is_local()) {
            let found =
                search_while(run, &**retriever, Query::new(words, most), |_, _| false).await?;
            for source in found.sources {
                self.matches.add(&source, found.matches.of(&source));
                if self
                    .sources
                    .iter()
                    .all(|known| source_key(known) != source_key(&source))
                {
                    self.sources.push(source);
                }
            }
        }
        Ok(())
    }

    /// The texts of those that are not `known`, less the reports of firms that `known` leaves out.
    pub(super) async fn load(
        &self,
        run: &RunContext<'_>,
        asked: &str,
        known: &[SourcePassages<'_>],
    ) -> Result<Vec<SourcePassages<'_>>, PortError> {
        let mut loaded = Vec::new();
        for source in &self.sources {
            let is_known = known
                .iter()
                .any(|it| source_key(it.source) == source_key(source));
            if !is_known
                && (source.issuer.is_none()
                    || known.iter().any(|it| it.source.issuer == source.issuer))
            {
                loaded.push(SourcePassages::load(run, source, asked, &self.matches).await?);
            }
        }
        Ok(loaded)
    }
}
