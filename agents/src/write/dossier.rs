//! The passages that the writer is shown.

use admiralty_core::{Tier, estimate_tokens};
use admiralty_evidence::compress;
use serde::{Deserialize, Serialize};

use crate::context::run::RunContext;
use crate::data::passage_id::PassageId;
use crate::data::search_log::SearchLog;
use crate::research::shelf::{OpenShelf, Shelf, ShownPassage, ShownSource};

/// What a passage costs beside its words and headings, and what a source's particulars cost.
const PASSAGE_TOKENS: usize = 14;
const SOURCE_TOKENS: usize = 45;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Dossier {
    pub shelf: Shelf,
    /// The most needed first.
    pub passages: Vec<PassageId>,
}

impl Dossier {
    /// Tier 4 is never support, so it is left out.
    pub(crate) fn new(log: &SearchLog, ids: impl IntoIterator<Item = PassageId>) -> Self {
        let mut passages = Vec::new();
        for id in ids.into_iter().filter(|id| {
            log.met
                .get(id.source)
                .is_some_and(|source| source.tier != Tier::Four)
        }) {
            passages.extend((!passages.contains(&id)).then_some(id));
        }
        Self {
            shelf: Shelf::of(&log.met, passages.iter().map(|id| id.source)),
            passages,
        }
    }

    pub(crate) fn tokens(&self, shelf: &OpenShelf<'_>) -> usize {
        self.passages
            .iter()
            .filter_map(|&id| shelf.passage(id))
            .map(|it| estimate_tokens(&it.text) + overhead(&it))
            .sum()
    }

    /// As many whole passages as fit in `room` tokens, the most needed first.
    pub(crate) fn first_that_fit(&self, shelf: &OpenShelf<'_>, room: usize) -> Vec<ShownSource> {
        shelf.by_source(
            self.within(shelf, room, |passage| estimate_tokens(&passage.text))
                .0,
            [],
        )
    }

    /// Every passage whole if all fit in `room` tokens, and else cut down to what bears on `query`.
    pub(crate) async fn shown(
        &self,
        run: &RunContext<'_>,
        shelf: &OpenShelf<'_>,
        query: &str,
        room: usize,
    ) -> Vec<ShownSource> {
        let (mut passages, labels) = self.within(shelf, room / 3, |_| 0);
        let texts = Vec::from_iter(passages.iter().map(|it| it.text.clone()));
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        let excerpts = compress(run.ports.embedder.as_deref(), query, &texts, room - labels).await;
        for (at, passage) in passages.iter_mut().enumerate() {
            let own = excerpts
                .iter()
                .filter(|it| it.text == at)
                .map(|it| &texts[at][it.bytes.clone()]);
            passage.text = Vec::from_iter(own).join(" … ");
        }
        passages.retain(|passage| !passage.text.is_empty());
        shelf.by_source(passages, [])
    }

    /// The first passages that fit in `room`, if each costs its labels and `price`, and what they cost in all.
    fn within(
        &self,
        shelf: &OpenShelf<'_>,
        room: usize,
        price: impl Fn(&ShownPassage) -> usize,
    ) -> (Vec<ShownPassage>, usize) {
        let (mut passages, mut spent) = (Vec::<ShownPassage>::new(), 0);
        for passage in self.passages.iter().filter_map(|&id| shelf.passage(id)) {
            let is_first = passages
                .iter()
                .all(|other| other.id.source != passage.id.source);
            let cost = price(&passage) + overhead(&passage) + SOURCE_TOKENS * usize::from(is_first);
            if spent + cost <= room {
                spent += cost;
                passages.push(passage);
            }
        }
        (passages, spent)
    }
}

fn overhead(passage: &ShownPassage) -> usize {
    estimate_tokens(&passage.under) + PASSAGE_TOKENS
}
