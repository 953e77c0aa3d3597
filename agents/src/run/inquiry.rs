//! The jobs that are smaller than a run: one round of searching, and perhaps one claim to check.

use admiralty_core::{Caveat, PortError, Report, Source};
use futures::future::try_join_all;

use crate::context::ports::{Usage, sorted_once};
use crate::context::run::RunContext;
use crate::data::claims::Origin;
use crate::data::knowledge::Knowledge;
use crate::data::search::{Visit, VisitKind};
use crate::data::search_log::{Outage, SearchLog, matches_in};
use crate::gather::fetch::{choose_leads, chosen_pages, fetch_leads};
use crate::gather::search::search;
use crate::plan::searches::searches_for;
use crate::report::assemble::assemble;
use crate::report::metrics::measure;
use crate::verify::check::check_claim;
use crate::verify::evidence::nearest;
use crate::verify::retractions::{unvetted, vet};

/// What one round of searching found.
#[derive(Debug)]
pub struct Lookup(Knowledge);

/// A passage, as `search` shows it.
#[derive(Debug, Clone)]
pub struct FoundPassage {
    /// Its words.
    pub text: String,
    /// Its headings, and its table's caption and unit.
    pub context: Vec<String>,
    /// The page on which it starts, from 1.
    pub page: Option<usize>,
}

impl Lookup {
    /// Searches for the plan's first sub-question, asking each retriever for `limit` results, and
    /// reads the best pages. `caveats` are those so far.
    ///
    /// # Errors
    ///
    /// If the blob store fails.
    pub async fn new(
        run: &RunContext<'_>,
        limit: usize,
        caveats: Vec<Caveat>,
    ) -> Result<Self, PortError> {
        let visit = run.plan.sub_questions.first().map(|part| Visit {
            sub_question: part.id,
            kind: VisitKind::Planned,
        });
        let mut searches =
            Vec::from_iter(visit.iter().flat_map(|visit| searches_for(run, visit, &[])));
        searches.iter_mut().for_each(|search| search.limit = limit);
        let mut calls = Vec::new();
        for one in &searches {
            calls.extend(
                run.retrievers_for(one)
                    .into_iter()
                    .map(|retriever| search(run, retriever, one)),
            );
        }
        let mut knowledge = Knowledge::default();
        knowledge.account.caveats.extend(caveats);
        let log = &mut knowledge.sources;
        log.add_search(chosen_pages(run));
        try_join_all(calls)
            .await?
            .into_iter()
            .for_each(|results| log.add_search(results));
        let batches = choose_leads(run, log, 0);
        let fetches = Vec::from_iter(batches.iter().map(|leads| fetch_leads(run, leads)));
        try_join_all(fetches)
            .await?
            .into_iter()
            .for_each(|pages| log.add_pages(pages));
        Ok(Self(knowledge))
    }

    pub(super) fn log(&self) -> &SearchLog {
        &self.0.sources
    }

    /// Why there is no source, if that is because nothing could be reached.
    pub fn outage(&self) -> Option<Caveat> {
        let (Outage::Searches(cause) | Outage::Pages(cause)) = self.0.sources.outage()?;
        Some(cause)
    }

    /// Every source, best first.
    pub fn sources(&self) -> Vec<&Source> {
        self.0.sources.sources()
    }

    /// Everything that was lost or set aside, each once.
    pub fn caveats(&self) -> Vec<Caveat> {
        sorted_once(
            self.0
                .sources
                .caveats()
                .chain(&self.0.account.caveats)
                .cloned()
                .collect(),
        )
    }

    /// The passages of `source` that are closest to `query`, the best first. Of a text that is
    /// short there is one.
    ///
    /// # Errors
    ///
    /// If the blob store fails.
    pub async fn passages(
        &self,
        run: &RunContext<'_>,
        source: &Source,
        query: &str,
        most: usize,
    ) -> Result<Vec<FoundPassage>, PortError> {
        let (text, matches) = (
            run.ports.text(source).await?,
            matches_in(self.0.sources.searches(), [source]),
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

    /// A report on one claim that a person gave, checked against all this and every local retriever.
    ///
    /// # Errors
    ///
    /// If the judge or the blob store fails.
    pub async fn check(self, run: &RunContext<'_>, claim: &str) -> Result<Report, PortError> {
        let Knowledge {
            sources,
            mut claims,
            mut account,
            ..
        } = self.0;
        let (near, origin) = (
            nearest(run, &sources, &[claim]).await?.concat(),
            Origin::Given(claim.to_owned()),
        );
        let check = check_claim(run, &origin, &near, None).await?;
        claims.admit(origin, check);
        let dois = unvetted(run, &claims);
        if !dois.is_empty() {
            account
                .caveats
                .extend(vet(run, dois).await.apply_to(&mut claims));
        }
        let mut report = assemble(run, &claims, &[], None).await?.report;
        measure(
            run,
            &mut report,
            &sources,
            &claims,
            &account,
            &Usage::default(),
        );
        Ok(report)
    }
}
