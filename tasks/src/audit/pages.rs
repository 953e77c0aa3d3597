//! The pages and files that a report cites, each read once however its address is spelt.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use admiralty_agents::Cited;
use admiralty_core::{Document, PortError, Tier};
use admiralty_retrieval::FetchError;
use futures::{StreamExt, stream};

use super::{Auditor, Standing};

const CALLS_AT_ONCE: usize = 16;

/// Why a page is no evidence: as a verdict, and in words.
type Fault = (Standing, String);

pub(super) struct Pages<'a> {
    auditor: &'a Auditor,
    /// By address.
    pages: BTreeMap<String, (Tier, Result<Cited, Fault>)>,
}

impl<'a> Pages<'a> {
    pub(super) async fn read(auditor: &'a Auditor, urls: Vec<&String>) -> Result<Self, PortError> {
        let saved: BTreeMap<_, _> = auditor
            .saved
            .iter()
            .rev()
            .map(|page| (auditor.address(&page.url), page))
            .collect();
        let mut seen = BTreeSet::new();
        let (mut found, mut wanted) = (Vec::new(), Vec::new());
        for url in urls
            .into_iter()
            .filter(|url| seen.insert(auditor.address(url)))
        {
            let by_file = || {
                auditor
                    .saved
                    .iter()
                    .filter(|page| is_local(url) && is_file_of(url, page))
                    .max_by_key(|page| page.file.as_ref().map(String::len))
            };
            match saved.get(&auditor.address(url)).copied().or_else(by_file) {
                Some(page) => found.push((url.clone(), Ok(page.clone()))),
                None if is_local(url) && !saved.is_empty() => found.push((
                    url.clone(),
                    Err(FetchError::Gone("there is no such document".to_owned())),
                )),
                None if is_local(url) || auditor.fetcher.is_none() => {}
                None => wanted.push(url.clone()),
            }
        }
        if let Some(fetcher) = &auditor.fetcher {
            let batches = wanted.chunks(fetcher.batch().max(1));
            let calls =
                Vec::from_iter(batches.map(|batch| async move {
                    batch.iter().cloned().zip(fetcher.fetch(batch).await)
                }));
            let results: Vec<_> = stream::iter(calls)
                .buffer_unordered(CALLS_AT_ONCE)
                .collect()
                .await;
            found.extend(results.into_iter().flatten());
        }
        let dois = Vec::from_iter(found.iter().filter_map(|(url, page)| doi_of(url, page)));
        let retracted = match &auditor.retractions {
            Some(index) if !dois.is_empty() => index.retracted(&dois).await?,
            _ => Vec::new(),
        };
        let entry = |(url, page): (String, Result<Document, FetchError>)| {
            let is_retracted = doi_of(&url, &page).is_some_and(|doi| retracted.contains(&doi));
            let tier = page.as_ref().map_or(auditor.tier(&url), |page| {
                page.tier.unwrap_or(auditor.tier(&page.url))
            });
            let page = match page {
                _ if is_retracted => Err((
                    Standing::Retracted,
                    "the paper has been retracted".to_owned(),
                )),
                Ok(page) => Ok(Cited::whole(page)),
                Err(error @ FetchError::Gone(_)) => Err((Standing::DeadLink, error.to_string())),
                Err(error) => Err((Standing::Unreadable, error.to_string())),
            };
            (auditor.address(&url), (tier, page))
        };
        let passages = auditor.passages.iter().map(|(url, passage)| match passage {
            Some((tier, cited)) => (url.clone(), (*tier, Ok(cited.clone()))),
            None => (
                url.clone(),
                (
                    Tier::Four,
                    Err((Standing::DeadLink, "no search gave this id".to_owned())),
                ),
            ),
        });
        Ok(Self {
            auditor,
            pages: found.into_iter().map(entry).chain(passages).collect(),
        })
    }

    pub(super) fn page(&self, url: &str) -> Result<&Cited, Fault> {
        match self.pages.get(&self.auditor.address(url)) {
            Some((_, page)) => page.as_ref().map_err(Clone::clone),
            None => Err((
                Standing::Unreadable,
                "no saved page has this address, and it was not fetched".to_owned(),
            )),
        }
    }

    /// As a run would grade it.
    pub(super) fn tier(&self, url: &str) -> Tier {
        let read = self.pages.get(&self.auditor.address(url));
        read.map_or_else(|| self.auditor.tier(url), |(tier, _)| *tier)
    }
}

impl Auditor {
    fn address(&self, url: &str) -> String {
        let grading = self.registry.grade(url).ok().filter(|_| !is_local(url));
        grading.map_or_else(
            || url.to_owned(),
            |grading| grading.canonical().punycode().to_owned(),
        )
    }

    fn tier(&self, url: &str) -> Tier {
        match is_local(url) {
            true => Tier::Two,
            false => self
                .registry
                .grade(url)
                .map_or(Tier::Four, |grading| grading.tier()),
        }
    }
}

fn doi_of(url: &str, page: &Result<Document, FetchError>) -> Option<String> {
    let stated = page.as_ref().ok().and_then(|page| page.doi.as_deref());
    stated
        .or_else(|| Some(url.split_once("doi.org/")?.1))
        .map(str::to_lowercase)
}

fn is_local(url: &str) -> bool {
    !url.contains("://")
}

/// The file that a citation names, if it names one: `notes/a.md` for `corpus:notes/a.md#top`.
pub fn cited_file(url: &str) -> Option<&Path> {
    let path = url.strip_prefix(Document::LOCAL_SCHEME).unwrap_or(url);
    is_local(url).then(|| Path::new(path.split('#').next().unwrap_or(path)))
}

/// Whether `url` names the file that `page` was read from. The two paths may start in different folders.
pub fn is_file_of(url: &str, page: &Document) -> bool {
    let names = |path: &Path| {
        Vec::from_iter(
            path.components()
                .filter(|it| matches!(it, Component::Normal(_)))
                .map(|it| it.as_os_str().to_owned()),
        )
    };
    let Some((cited, own)) = cited_file(url).zip(page.file.as_deref().map(Path::new)) else {
        return false;
    };
    let is_one_record = url.contains("#L") || page.url.contains("#L");
    let (cited, own) = (names(cited), names(own));
    !is_one_record && !cited.is_empty() && (cited.ends_with(&own) || own.ends_with(&cited))
}
