//! The text of a work: a legal open copy if one can be had, else its abstract.

use std::time::Duration;

use admiralty_core::{Document, Flag};
use tokio::time::timeout;

use super::work::Work;
use super::{Scholar, europe_pmc, unpaywall};
use crate::Hit;
use crate::services::scope::Scope;

/// The longest that a search waits for one copy.
const PATIENCE: Duration = Duration::from_secs(15);
/// How many of the copies that the indexes list are tried.
const TRIES: usize = 2;
/// A shorter text is a landing page that shows the abstract.
const SHORTEST_BYTES: usize = 4000;

impl Scholar {
    /// None if there is nothing to quote, unless the work is retracted, which is worth saying.
    pub(super) async fn read(&self, work: &Work, in_full: bool, scope: &Scope) -> Option<Hit> {
        let mut hit = work.hit()?;
        if work.is_retracted {
            hit.document.text = work.gist();
            return Some(hit);
        }
        if in_full && let Some(copy) = self.full_text(work, scope).await {
            hit.note = Some(format!("read in the open copy at {}", copy.url));
            hit.document
                .flags
                .retain(|&flag| flag != Flag::AbstractOnly);
            let document = &mut hit.document;
            (document.text, document.structure) = (copy.text, copy.structure);
            (document.page_starts, document.omissions) = (copy.page_starts, copy.omissions);
        }
        (!hit.document.text.is_empty()).then_some(hit)
    }

    async fn full_text(&self, work: &Work, scope: &Scope) -> Option<Document> {
        if let Some(id) = &work.open_pmcid {
            let from = format!("https://europepmc.org/article/PMC/{id}");
            if is_allowed(&from, scope)
                && let Some(Some(text)) = self
                    .failures
                    .note(europe_pmc::NAME, self.europe_pmc.full_text(id).await)
                && !text.is_empty()
            {
                return Some(Document::new(from, text));
            }
        }
        self.fetcher.as_ref()?;
        for url in work.open_copies.iter().take(TRIES) {
            if let Some(copy) = self.fetch(url, scope).await {
                return Some(copy);
            }
        }
        let found = self.unpaywall.as_ref()?.open_copy(work.doi.as_ref()?).await;
        self.fetch(&self.failures.note(unpaywall::NAME, found)??, scope)
            .await
    }

    /// A copy that cannot be had is no failure of a service: the abstract's flag tells of it.
    async fn fetch(&self, url: &str, scope: &Scope) -> Option<Document> {
        let fetcher = self.fetcher.as_ref().filter(|_| is_allowed(url, scope))?;
        let ask = async {
            let pages = timeout(PATIENCE, fetcher.fetch(&[url.to_owned()])).await;
            let page = pages.ok().and_then(|pages| pages.into_iter().next()?.ok());
            Ok(page.filter(|page| page.text.len() >= SHORTEST_BYTES))
        };
        let copy = self.fetched.get(url, ask).await.ok()??;
        is_allowed(&copy.url, scope).then_some(copy)
    }
}

fn is_allowed(url: &str, scope: &Scope) -> bool {
    scope
        .wanted([Document::new(url, "").into()])
        .next()
        .is_some()
}
