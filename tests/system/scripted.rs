//! A small invented web, and a judge that goes by the letter.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use admiralty_core::{Document, Length, Options, PortError, Stance};
use admiralty_evidence::text::{differ_in_fact, sentences};
use admiralty_evidence::{Judge, Passage, VerbatimJudge, Verdict, closeness};
use admiralty_pipeline::{Engine, Hit, Ports, Query, Retriever};
use async_trait::async_trait;

pub(crate) const QUESTION: &str = "When did the Otter Point ferry begin running?";
pub(crate) const BEGAN: &str = "The Otter Point ferry began running in 1962.";
pub(crate) const DISPUTED: &str = "The Otter Point ferry began running in 1971.";

const FILLERS: [&str; 4] = [
    "Gulls follow the boats across the sound, and nest on the old pier in spring when the herring come in.",
    "Tickets are sold at a kiosk by the slipway, which also hires out bicycles and keeps a book of tides.",
    "A storm took the roof off the waiting room one winter, so passengers now shelter in the lifeboat shed.",
    "Cattle once swam the narrows at slack water, roped nose to tail behind a rowing boat from the farm.",
];

/// A page that says `statement` among words of its own. Pages with equal `filler` are near copies.
pub(crate) fn page(url: &str, statement: &str, filler: usize) -> Document {
    Document::new(url, format!("{statement} {}", FILLERS[filler]))
}

/// Gives its pages, in order, for any query.
#[derive(Default)]
pub(crate) struct Web {
    pub pages: Vec<Document>,
    pub is_local: bool,
    pub is_down: AtomicBool,
    pub calls: AtomicUsize,
}

impl Web {
    pub(crate) fn of(pages: impl Into<Vec<Document>>) -> Arc<Self> {
        Arc::new(Self {
            pages: pages.into(),
            ..Self::default()
        })
    }

    pub(crate) fn with_a_dispute() -> Arc<Self> {
        Self::of([
            page("https://www.nature.com/articles/a", BEGAN, 0),
            page("https://www.reuters.com/b", BEGAN, 1),
            page("https://www.bbc.co.uk/news/c", DISPUTED, 2),
            page(
                "https://www.ft.com/content/d",
                "The Otter Point ferry first ran daily after a new slipway was built.",
                3,
            ),
        ])
    }

    pub(crate) fn calls(&self) -> usize {
        self.calls.load(Ordering::SeqCst)
    }
}

#[async_trait]
impl Retriever for Web {
    fn name(&self) -> &str {
        if self.is_local { "files" } else { "web" }
    }

    fn is_local(&self) -> bool {
        self.is_local
    }

    async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError> {
        self.calls.fetch_add(1, Ordering::SeqCst);
        if self.is_down.load(Ordering::SeqCst) {
            return Err(PortError::transient("503"));
        }
        Ok(self
            .pages
            .iter()
            .take(query.limit)
            .cloned()
            .map(Hit::from)
            .collect())
    }
}

/// The claim's own words support it, and those words with a fact changed contradict it.
struct LetterJudge;

#[async_trait]
impl Judge for LetterJudge {
    async fn judge(
        &self,
        claim: &str,
        passages: &[Passage<'_>],
    ) -> Result<Vec<Verdict>, PortError> {
        let verdicts = VerbatimJudge
            .judge(claim, passages)
            .await?
            .into_iter()
            .zip(passages);
        let rule = |(verbatim, passage): (Verdict, &Passage<'_>)| {
            let is_altered = |sentence: &str| {
                closeness(claim, sentence) > 0.75 && differ_in_fact(claim, sentence)
            };
            let altered = sentences(passage.text)
                .into_iter()
                .find(|range| is_altered(&passage.text[range.clone()]));
            altered.map_or(verbatim, |range| {
                Verdict::new(Stance::Contradicts, 1.0, passage.text, [range])
            })
        };
        Ok(verdicts.map(rule).collect())
    }
}

pub(crate) fn ports(web: &Arc<Web>) -> Ports {
    let mut ports = Ports::default();
    ports.retrievers.push(web.clone());
    ports.judge = Arc::new(LetterJudge);
    ports
}

pub(crate) fn engine(ports: Ports) -> Engine {
    Engine::new(ports).with_time("2026-06-01T12:00:00Z".parse().unwrap())
}

pub(crate) fn short() -> Options {
    let mut options = Options::default();
    options.length = Length::Short;
    options
}
