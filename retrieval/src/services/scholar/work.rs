//! A paper in all its versions, whichever service described it.

use std::collections::BTreeSet;

use admiralty_core::{Document, Flag, PartialDate};
use admiralty_tier_registry::{CanonicalUrl, Registry, WorkId};
use url::Url;

use crate::Hit;
use crate::services::keywords::folded;

const ARXIV_DOI: &str = "10.48550/arxiv.";
/// A shorter title, such as "Editorial", does not tell works apart.
const TELLING_TITLE_CHARS: usize = 20;
/// How publishers mark a title.
const RETRACTION_MARKS: [&str; 3] = ["retracted:", "retracted article:", "withdrawn:"];

#[derive(Debug, Clone, Default)]
pub(super) struct Work {
    /// Bare and in lower case. That of the published version, if there is one.
    pub(super) doi: Option<String>,
    /// The DOIs of its other versions.
    pub(super) versions: BTreeSet<String>,
    pub(super) arxiv: Option<String>,
    pub(super) openalex: Option<String>,
    pub(super) pmid: Option<String>,
    /// Only if Europe PMC may give out the text.
    pub(super) open_pmcid: Option<String>,
    pub(super) title: Option<String>,
    pub(super) authors: Vec<String>,
    pub(super) published: Option<PartialDate>,
    pub(super) venue: Option<String>,
    /// OpenAlex's id for the journal or conference.
    pub(super) venue_id: Option<String>,
    pub(super) summary: Option<String>,
    /// Where it is published or deposited. Never an index's record, whose tier it has not earned.
    pub(super) pages: Vec<String>,
    pub(super) open_copies: Vec<String>,
    pub(super) citations: Option<u64>,
    pub(super) influential_citations: Option<u64>,
    /// OpenAlex's ids.
    pub(super) references: Vec<String>,
    pub(super) stage: Stage,
    pub(super) is_retracted: bool,
}

/// How far a work is known to have come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    #[default]
    Unknown,
    Preprint,
    Published,
}

impl Work {
    /// Takes a DOI in any spelling. One of arXiv's is only another name for its id.
    pub(super) fn with_doi(mut self, doi: Option<&str>) -> Self {
        self.doi = doi.and_then(bare_doi);
        if let Some(id) = self
            .doi
            .as_deref()
            .and_then(|doi| doi.strip_prefix(ARXIV_DOI))
        {
            (self.arxiv, self.stage) = (Some(id.to_owned()), Stage::Preprint);
            self.doi = None;
        }
        self
    }

    pub(super) fn with_title(mut self, title: Option<String>) -> Self {
        let lower = title.as_deref().unwrap_or_default().to_lowercase();
        self.is_retracted |= RETRACTION_MARKS.iter().any(|mark| lower.starts_with(mark));
        Self { title, ..self }
    }

    pub(super) fn gist(&self) -> String {
        let parts = [&self.title, &self.summary].map(|part| part.as_deref().unwrap_or_default());
        parts.join(" ")
    }

    pub(super) fn shares_an_id(&self, other: &Self) -> bool {
        let same =
            |ours: &Option<String>, theirs: &Option<String>| ours.is_some() && ours == theirs;
        self.dois()
            .any(|ours| other.dois().any(|theirs| ours == theirs))
            || same(&self.arxiv, &other.arxiv)
            || same(&self.openalex, &other.openalex)
            || same(&self.pmid, &other.pmid)
    }

    fn dois(&self) -> impl Iterator<Item = &String> {
        self.doi.iter().chain(&self.versions)
    }

    /// Whether two works of one title are one: they have a first author in common, and are not
    /// both published under DOIs of their own.
    fn is_version_of(&self, other: &Self) -> bool {
        let is_final = |work: &Self| work.stage == Stage::Published && work.doi.is_some();
        let name = |work: &Self| {
            work.authors
                .first()
                .map(|name| folded(name))
                .unwrap_or_default()
        };
        let (ours, theirs) = (name(self), name(other));
        let is_shared = |part: &str| part.len() > 1 && theirs.split(' ').any(|it| it == part);
        !(is_final(self) && is_final(other)) && ours.split(' ').any(is_shared)
    }

    /// Adds what `other` knows. Where they differ, the published version is believed.
    pub(super) fn absorb(&mut self, mut other: Self) {
        let is_same_version = self.doi.is_some() && self.doi == other.doi;
        if is_same_version && [self.stage, other.stage].contains(&Stage::Preprint) {
            // Indexes call a preprint an article far more often than the reverse.
            (self.stage, other.stage) = (Stage::Preprint, Stage::Preprint);
        } else if other.stage == Stage::Published && self.stage == Stage::Preprint {
            std::mem::swap(self, &mut other);
        }
        if (self.stage, other.stage) == (Stage::Published, Stage::Preprint) {
            other.venue = None;
            self.versions.extend(other.doi.take());
        }
        self.stage = self.stage.max(other.stage);
        self.versions
            .extend(other.versions.into_iter().chain(other.doi.clone()));
        for (ours, theirs) in [
            (&mut self.doi, other.doi),
            (&mut self.arxiv, other.arxiv),
            (&mut self.openalex, other.openalex),
            (&mut self.pmid, other.pmid),
            (&mut self.open_pmcid, other.open_pmcid),
            (&mut self.title, other.title),
            (&mut self.venue, other.venue),
            (&mut self.venue_id, other.venue_id),
            (&mut self.summary, other.summary),
        ] {
            *ours = ours.take().or(theirs);
        }
        for (ours, theirs) in [
            (&mut self.authors, other.authors),
            (&mut self.references, other.references),
        ] {
            if ours.is_empty() {
                *ours = theirs;
            }
        }
        for (ours, mut theirs) in [
            (&mut self.pages, other.pages),
            (&mut self.open_copies, other.open_copies),
        ] {
            theirs.retain(|url| !ours.contains(url));
            ours.extend(theirs);
        }
        self.published = self.published.or(other.published);
        self.citations = self.citations.max(other.citations);
        self.influential_citations = self.influential_citations.max(other.influential_citations);
        self.is_retracted |= other.is_retracted;
    }

    /// The first of its own addresses among those that the built-in registry grades best.
    pub(super) fn url(&self) -> Option<String> {
        let doi = self.doi.as_ref().and_then(|doi| {
            let mut url = Url::parse("https://doi.org").ok()?;
            url.path_segments_mut()
                .ok()?
                .pop_if_empty()
                .extend(doi.split('/'));
            Some(url.into())
        });
        let pubmed = self
            .pmid
            .iter()
            .map(|id| format!("https://pubmed.ncbi.nlm.nih.gov/{id}/"));
        let arxiv = self
            .arxiv
            .iter()
            .map(|id| format!("https://arxiv.org/abs/{id}"));
        let pages = self
            .pages
            .iter()
            .filter(|page| arxiv_id(page).is_none())
            .cloned();
        let registry = Registry::builtin();
        let graded = |url: String| Some((registry.grade(&url).ok()?.tier(), url));
        let addresses = doi.into_iter().chain(pages).chain(pubmed).chain(arxiv);
        let best = addresses.filter_map(graded).min_by_key(|&(tier, _)| tier);
        best.map(|(_, url)| url)
    }

    /// The work, with its abstract for a text. None if it has no address.
    pub(super) fn hit(&self) -> Option<Hit> {
        let mut document = Document::new(self.url()?, self.summary.clone().unwrap_or_default());
        document.title.clone_from(&self.title);
        document.author = Some(self.authors.join("; ")).filter(|names| !names.is_empty());
        document.published = self.published;
        document.doi.clone_from(&self.doi);
        document.venue.clone_from(&self.venue);
        document.flags.push(Flag::AbstractOnly);
        document
            .flags
            .extend((self.stage == Stage::Preprint).then_some(Flag::Preprint));
        document
            .flags
            .extend(self.is_retracted.then_some(Flag::Retracted));
        let mut hit = Hit::from(document);
        hit.tool = Some("academic_api".to_owned());
        Some(hit)
    }
}

/// Each work once, in the place of its first version.
pub(super) fn merged(works: Vec<Work>) -> Vec<Work> {
    let mut kept: Vec<(String, Work)> = Vec::new();
    for work in works {
        let title = folded(work.title.as_deref().unwrap_or_default());
        let is_same = |(their_title, other): &(String, Work)| {
            let is_namesake = title.len() >= TELLING_TITLE_CHARS && title == *their_title;
            work.shares_an_id(other) || (is_namesake && work.is_version_of(other))
        };
        let same: Vec<_> = (0..kept.len()).filter(|&at| is_same(&kept[at])).collect();
        let Some((&first, linked)) = same.split_first() else {
            kept.push((title, work));
            continue;
        };
        for &at in linked.iter().rev() {
            let (_, other) = kept.remove(at);
            kept[first].1.absorb(other);
        }
        kept[first].1.absorb(work);
    }
    kept.into_iter().map(|(_, work)| work).collect()
}

/// The first of each list, then the second of each, and so on.
pub(super) fn interleaved<T>(lists: impl IntoIterator<Item = Vec<T>>) -> Vec<T> {
    let mut placed: Vec<_> = lists
        .into_iter()
        .flat_map(|list| list.into_iter().enumerate())
        .collect();
    placed.sort_by_key(|&(place, _)| place);
    placed.into_iter().map(|(_, item)| item).collect()
}

pub(super) fn bare_doi(text: &str) -> Option<String> {
    let doi = text[text.find("10.")?..].split_whitespace().next()?;
    doi.contains('/').then(|| doi.to_lowercase())
}

pub(super) fn arxiv_id(url: &str) -> Option<String> {
    match url.parse::<CanonicalUrl>().ok()?.work_id()? {
        WorkId::Arxiv(id) => Some(id.clone()),
        _ => None,
    }
}

/// `text` on one line, unless it is blank.
pub(super) fn tidy(text: &str) -> Option<String> {
    let words: Vec<_> = text.split_whitespace().collect();
    (!words.is_empty()).then(|| words.join(" "))
}
