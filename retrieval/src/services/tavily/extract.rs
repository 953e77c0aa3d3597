//! Reads pages through Tavily.

use admiralty_core::internal::one_line;
use admiralty_core::{Cost, Document, PortError, blocking};
use admiralty_tier_registry::CanonicalUrl;
use async_trait::async_trait;
use futures::future::join_all;
use serde::Deserialize;
use serde_json::json;

use super::{Tavily, VISITING, VISITING_SECONDS, credits};
use crate::services::client::sound_items;
use crate::{FetchError, Fetcher};

const BATCH: usize = 20;
const CREDITS_PER_PAGE: f64 = 2.0 / 5.0;

#[derive(Deserialize)]
struct Extracted {
    #[serde(deserialize_with = "sound_items")]
    results: Vec<Outcome>,
    #[serde(default, deserialize_with = "sound_items")]
    failed_results: Vec<Outcome>,
}

#[derive(Deserialize)]
struct Outcome {
    url: String,
    title: Option<String>,
    raw_content: Option<String>,
    error: Option<String>,
}

#[async_trait]
impl Fetcher for Tavily {
    fn name(&self) -> &str {
        "tavily_extract"
    }

    fn batch(&self) -> usize {
        BATCH
    }

    fn cost(&self, pages: usize) -> Cost {
        credits(pages as f64 * CREDITS_PER_PAGE)
    }

    async fn fetch(&self, urls: &[String]) -> Vec<Result<Document, FetchError>> {
        let batches = urls.chunks(BATCH).map(|batch| async move {
            let failed = |error: PortError| vec![Err(error.into()); batch.len()];
            self.extract(batch).await.unwrap_or_else(failed)
        });
        join_all(Vec::from_iter(batches)).await.concat()
    }
}

impl Tavily {
    async fn extract(
        &self,
        urls: &[String],
    ) -> Result<Vec<Result<Document, FetchError>>, PortError> {
        let request = self.client.request(&["extract"]).posting(json!({
            "urls": urls,
            "extract_depth": "advanced",
            "format": "markdown",
            "timeout": VISITING_SECONDS,
        }));
        let extracted: Extracted = self.client.call(request.slower(VISITING)).await?;
        let urls = urls.to_vec();
        blocking(move || Ok(extracted.matched(&urls).into_iter().map(page).collect())).await
    }
}

impl Extracted {
    /// The outcome for each of `urls`. They come in any order, and their URLs may be spelt anew.
    fn matched(&self, urls: &[String]) -> Vec<Option<&Outcome>> {
        let outcomes = || self.results.iter().chain(&self.failed_results);
        let canonical = |url: &str| url.parse::<CanonicalUrl>().ok();
        let find = |url: &String| {
            outcomes().find(|it| it.url == *url).or_else(|| {
                let page = canonical(url)?;
                outcomes().find(|it| canonical(&it.url).as_ref() == Some(&page))
            })
        };
        let mut matched: Vec<_> = urls.iter().map(find).collect();
        // If one of each is left over, that page was redirected. Its text keeps the new address.
        let is_spare = |it: &&Outcome| matched.iter().flatten().all(|taken| taken.url != it.url);
        let spare: Vec<_> = outcomes().filter(is_spare).collect();
        let mut unmatched: Vec<_> = matched.iter_mut().filter(|it| it.is_none()).collect();
        if let ([place], [outcome]) = (&mut unmatched[..], &spare[..]) {
            **place = Some(outcome);
        }
        matched
    }
}

fn page(outcome: Option<&Outcome>) -> Result<Document, FetchError> {
    let unread = |why: &str| FetchError::Unreachable(format!("tavily could not read it: {why}"));
    let outcome = outcome.ok_or_else(|| unread("no result came for it"))?;
    let Some(markdown) = &outcome.raw_content else {
        let why = outcome.error.as_deref().unwrap_or("no text came");
        return Err(unread(&one_line(why)));
    };
    let mut document = admiralty_read::extracted(markdown, &outcome.url)?;
    let title = outcome
        .title
        .clone()
        .filter(|title| !title.trim().is_empty());
    document.title = title.or(document.title);
    Ok(document)
}
