//! What a run has gathered so far, and what it has used and lost on the way.

use std::collections::BTreeSet;

use admiralty_core::internal::{USUAL_DAMPING, fuse};
use admiralty_core::{
    Budget, Caveat, Claim, FileCounts, ModelUse, PortError, Ranking, Report, Source, Spending,
    Stance, SubQuestionId,
};
use futures::future::try_join_all;

use crate::asked::Written;
use crate::follow_up::Earlier;
use crate::ports::sorted_once;
use crate::searcher::key;
use crate::searches::{Errand, Visit};
use crate::source_text::{FoundPassage, Matches};
use crate::{
    Checked, Desk, Draft, Found, Pages, aim, check, choose_leads, chosen_pages, nearest, read,
    search,
};

type Entry = (Option<Draft>, Checked);

/// Everything that a run has gathered so far.
#[derive(Debug, Clone, Default)]
pub struct Gathered {
    /// The searches made for sub-questions.
    pub(crate) searches: Vec<Found>,
    /// The pages that they led to.
    pub(crate) pages: Vec<Pages>,
    /// Every draft, chosen or not.
    pub(crate) drafts: Vec<Draft>,
    /// The chosen drafts with their checks. A claim that a person gave has no draft.
    pub(crate) claims: Vec<Entry>,
    pub(crate) premises: Vec<Checked>,
    /// The drafts that go into memory, in that order.
    pub(crate) findings: Vec<Draft>,
    /// The claims that the blue team has taken out.
    pub(crate) deleted: Vec<String>,
    /// `claims` and `deleted` as they were before its last patches.
    pub(crate) unpatched: Option<(Vec<Entry>, Vec<String>)>,
    /// The claims of the run that is followed up, with their checks in this one.
    pub(crate) earlier: Option<Vec<(Earlier, Option<Checked>)>>,
    /// The DOIs that have been asked about, and those that are retracted.
    pub(crate) vetted: BTreeSet<String>,
    pub(crate) retracted: BTreeSet<String>,
    pub(crate) rankings: Vec<Ranking>,
    /// What counts against the plan's limits.
    pub(crate) spent: Budget,
    pub(crate) written: Vec<Written>,
    /// How much of what language models wrote has failed a check.
    pub(crate) rejected: usize,
    pub(crate) spending: Spending,
    /// The local models that the ports used.
    pub(crate) models: Vec<ModelUse>,
    /// What the ports had to skip or do without.
    pub(crate) caveats: Vec<Caveat>,
    pub(crate) files: Option<FileCounts>,
}

impl Gathered {
    /// Searches for the plan's first sub-question, asking each retriever for `limit` results, and
    /// reads the best pages. It serves the jobs that are smaller than a run. `caveats` are those so far.
    ///
    /// # Errors
    ///
    /// If the blob store fails.
    pub async fn at_once(
        desk: &Desk<'_>,
        limit: usize,
        caveats: Vec<Caveat>,
    ) -> Result<Self, PortError> {
        let first = desk.plan.sub_questions.first();
        let errand = first.map(|part| Errand {
            sub_question: part.id,
            visit: Visit::Planned,
        });
        let mut searches: Vec<_> = errand
            .iter()
            .flat_map(|errand| aim(desk, errand, &[]))
            .collect();
        searches.iter_mut().for_each(|search| search.limit = limit);
        let mut calls = Vec::new();
        for one in &searches {
            calls.extend(
                desk.retrievers_for(one)
                    .into_iter()
                    .map(|retriever| search(desk, retriever, one)),
            );
        }
        let mut gathered = Self {
            searches: try_join_all(calls).await?,
            caveats,
            ..Self::default()
        };
        gathered.searches.insert(0, chosen_pages(desk));
        let batches = choose_leads(desk, &gathered, 0);
        let reads: Vec<_> = batches.iter().map(|leads| read(desk, leads)).collect();
        gathered.pages = try_join_all(reads).await?;
        Ok(gathered)
    }

    /// Checks a claim that a person gave against all this, and against every local retriever.
    ///
    /// # Errors
    ///
    /// If the judge or the blob store fails.
    pub async fn check(&mut self, desk: &Desk<'_>, claim: &str) -> Result<(), PortError> {
        let near = nearest(desk, self, &[claim]).await?.concat();
        self.claims
            .push((None, check(desk, claim, None, &near, None).await?));
        let dois = self.unvetted(desk);
        if !dois.is_empty() {
            self.take_vetted(crate::retractions::vet(desk, dois).await);
        }
        Ok(())
    }

    /// The claims that review has neither deleted nor replaced. A rewording that finds no Tier 1/2
    /// support replaces nothing.
    pub(crate) fn standing(&self) -> impl Iterator<Item = &Entry> {
        let holds = |checked: &Checked| {
            checked.counted().iter().any(|finding| {
                finding.stance == Some(Stance::Supports) && finding.source.tier.is_trusted()
            })
        };
        let replaced = move |(draft, checked): &'_ Entry| {
            Some((draft.as_ref()?.replaces.clone()?, holds(checked)))
        };
        let gone: Vec<_> = self
            .claims
            .iter()
            .filter_map(replaced)
            .filter_map(|(text, holds)| holds.then_some(text))
            .chain(self.deleted.clone())
            .collect();
        self.claims.iter().filter(move |entry| {
            !gone.contains(&entry.1.claim) && replaced(entry).is_none_or(|(_, holds)| holds)
        })
    }

    /// Every source, best first.
    pub fn all_sources(&self) -> Vec<&Source> {
        self.sources(&self.searches)
    }

    /// The passages of `source` that are closest to `query`, the best first. Of a text that is
    /// short there is one.
    ///
    /// # Errors
    ///
    /// If the blob store fails.
    pub async fn passages(
        &self,
        desk: &Desk<'_>,
        source: &Source,
        query: &str,
        most: usize,
    ) -> Result<Vec<FoundPassage>, PortError> {
        let (text, matches) = (
            desk.ports.text(source).await?,
            matches_in(&self.searches, [source]),
        );
        let most = if text.snapshot.is_long() { most } else { 1 };
        let passages = text
            .best_passages(query, matches.of(source), most)
            .into_iter();
        let show = |bytes| FoundPassage {
            context: text
                .snapshot
                .context(&bytes)
                .into_iter()
                .map(str::to_owned)
                .collect(),
            page: source.page_of(bytes.start),
            text: text.all()[bytes].trim().to_owned(),
        };
        Ok(passages.map(show).collect())
    }

    /// Whether the wording of `claim` may hold text that must stay on this machine.
    pub(crate) fn is_secret(&self, claim: &Claim) -> bool {
        let mut drafts = self.claims.iter().filter_map(|(draft, _)| draft.as_ref());
        let mut wordings = self
            .written
            .iter()
            .filter(|written| written.is_secret)
            .flat_map(|written| &written.wordings);
        drafts.any(|draft| draft.is_secret && draft.text == claim.text)
            || wordings.any(|(id, _)| *id == claim.id)
    }

    /// The sources of `searches`, with the pages that their leads led to, as one list without
    /// duplicates, best first.
    pub(crate) fn sources<'a>(
        &'a self,
        searches: impl IntoIterator<Item = &'a Found>,
    ) -> Vec<&'a Source> {
        let page = |url| {
            self.pages
                .iter()
                .find_map(|pages| pages.read.get(url))?
                .as_ref()
        };
        let lists = searches.into_iter().map(|found| {
            let pages = found
                .leads
                .iter()
                .filter_map(move |lead| page(&lead.source.url_canonical));
            found.sources.iter().chain(pages)
        });
        fuse(lists, USUAL_DAMPING, |&source| key(source))
    }

    /// What a sub-question drafts from: its own share of `latest`, and its parents' of `recent`,
    /// less the sources that it has drafted from before.
    pub(crate) fn to_draft(
        &self,
        desk: &Desk<'_>,
        id: SubQuestionId,
        latest: &[Found],
        recent: &[Found],
    ) -> Vec<Source> {
        let parents = desk
            .plan
            .sub_question(id)
            .map_or(&[][..], |part| &part.depends_on);
        let is_shared = |found: &&Found| {
            found
                .sub_question
                .is_none_or(|other| parents.contains(&other))
        };
        let own = latest.iter().filter(|found| found.sub_question == Some(id));
        let drafts = self.drafts.iter().filter(|draft| draft.sub_question == id);
        let drafted: BTreeSet<_> = drafts.map(|draft| draft.source.snapshot).collect();
        let sources = self
            .sources(own.chain(recent.iter().filter(is_shared)))
            .into_iter();
        sources
            .filter(|source| !drafted.contains(&source.snapshot))
            .cloned()
            .collect()
    }

    /// Everything that was lost or set aside, each once.
    pub fn all_caveats(&self) -> Vec<Caveat> {
        let searched = self.all_searches().flat_map(|found| &found.caveats);
        let fetched = self.pages.iter().flat_map(|pages| &pages.caveats);
        sorted_once(
            searched
                .chain(fetched)
                .chain(&self.caveats)
                .chain(&self.spending.caveats)
                .cloned()
                .collect(),
        )
    }

    fn all_searches(&self) -> impl Iterator<Item = &Found> {
        let for_claims = self
            .claims
            .iter()
            .flat_map(|(_, checked)| &checked.searches);
        self.searches.iter().chain(for_claims)
    }

    /// Records what the run used and what it lost.
    pub(crate) fn account(&self, report: &mut Report, desk: &Desk<'_>) {
        let read: Vec<_> = self
            .pages
            .iter()
            .flat_map(|pages| pages.read.values().flatten())
            .collect();
        let whole = || self.all_searches().flat_map(|found| &found.sources);
        let files = self.files.map(|mut files| {
            (files.read, files.cited) = (count_files(whole()), count_files(report.cited()));
            files
        });
        let mut spending = desk.plan.planning.clone();
        spending += self.spending.clone();
        report.caveats = sorted_once([self.all_caveats(), spending.caveats.clone()].concat());
        let metrics = &mut report.metrics;
        for service in self
            .searches
            .iter()
            .filter_map(|found| found.service.clone())
        {
            *metrics.searches.entry(service).or_default() += 1;
        }
        let considered: BTreeSet<_> = whole().chain(read.iter().copied()).map(key).collect();
        let unread = report
            .caveats
            .iter()
            .filter(|caveat| matches!(caveat, Caveat::Unread { .. }));
        metrics.considered_sources = considered.len();
        (metrics.pages_read, metrics.pages_unread) = (read.len(), unread.count());
        metrics.files = files;
        metrics.dois_checked = desk.ports.retractions.as_ref().map(|_| self.vetted.len());
        let searching = self.all_searches().map(|found| found.cost);
        metrics.cost = searching
            .chain(self.pages.iter().map(|pages| pages.cost))
            .sum();
        metrics.judgements = self
            .claims
            .iter()
            .map(|(_, checked)| checked.findings.len())
            .sum();
        metrics.cost += spending.cost();
        (metrics.model_calls, metrics.rejected) = (spending.models, self.rejected);
        metrics.overlay_version = desk.ports.registry.overlay_version().map(str::to_owned);
        metrics.models = sorted_once(self.models.clone());
    }
}

/// The passages that `searches` matched in `sources`. The searches take turns, each giving its best.
pub(crate) fn matches_in<'a>(
    searches: impl IntoIterator<Item = &'a Found> + Clone,
    sources: impl IntoIterator<Item = &'a Source>,
) -> Matches {
    let mut matches = Matches::default();
    for source in sources {
        let lists = searches
            .clone()
            .into_iter()
            .map(|found| found.matches.of(source).iter().copied());
        matches.add(source, &fuse(lists, USUAL_DAMPING, |&start| start));
    }
    matches
}

fn count_files<'a>(sources: impl Iterator<Item = &'a Source>) -> usize {
    sources
        .filter_map(|source| source.file.as_ref())
        .collect::<BTreeSet<_>>()
        .len()
}
