//! The searcher: sends one query to one retriever, and grades what comes back.

use std::sync::Arc;

use admiralty_core::snapshot::{Hashes, Snapshot};
use admiralty_core::{Caveat, ContentHash, Cost, Plan, PortError, Ranking, Source, SubQuestionId};
use admiralty_evidence::text::language;
use admiralty_retrieval::{Method, PassageHit, Query, Retriever, Standing};
use serde::{Deserialize, Serialize};

use crate::phrasebook::Phrasebook;
use crate::source_text::Matches;
use crate::terms::scripts_differ;
use crate::{Desk, Gathered, Lead, Pages, Search};

/// No search goes on past this many results.
const DEEPEST_SEARCH: usize = 200;
/// A result's Tavily score must exceed this.
const TAVILY_FLOOR: f64 = 0.7;
const RANKED_ROWS: usize = 10;
const GIST_BYTES: usize = 500;

/// What one search gave.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Found {
    /// The retriever's name. None if nothing was searched, as for the pages that the user chose.
    pub(crate) service: Option<String>,
    /// Whom it was for. None if for all.
    pub(crate) sub_question: Option<SubQuestionId>,
    /// The sources that may be cited, best first. Their texts are in the blob store.
    pub(crate) sources: Vec<Source>,
    /// What was set aside, or why the search failed.
    pub(crate) caveats: Vec<Caveat>,
    pub(crate) leads: Vec<Lead>,
    pub(crate) has_failed: bool,
    /// Whether its sources are those of the run that is followed up.
    pub(crate) is_inherited: bool,
    pub(crate) cost: Cost,
    #[serde(default)]
    pub(crate) matches: Matches,
}

/// Why a run has no source, if that is because nothing could be reached.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outage {
    /// Every search failed.
    Searches(Caveat),
    /// No page that they pointed to could be reached.
    Pages(Caveat),
}

impl Outage {
    /// Tells "the services were down" from "nothing was found".
    pub fn of(gathered: &Gathered) -> Option<Self> {
        let (found, pages) = (&gathered.searches, &gathered.pages);
        let is_read = |pages: &Pages| pages.read.values().any(Option::is_some);
        if found
            .iter()
            .any(|found| !found.sources.is_empty() && !found.is_inherited)
            || pages.iter().any(is_read)
        {
            return None;
        }
        let searches: Vec<_> = found
            .iter()
            .filter(|found| found.service.is_some())
            .collect();
        if let Some(first) = searches
            .first()
            .filter(|_| searches.iter().all(|found| found.has_failed))
        {
            return first.caveats.first().cloned().map(Self::Searches);
        }
        let first = pages
            .first()
            .filter(|_| pages.iter().all(|pages| !pages.was_answered))?;
        first.caveats.first().cloned().map(Self::Pages)
    }

    /// The first failure.
    pub fn cause(&self) -> &Caveat {
        match self {
            Self::Searches(cause) | Self::Pages(cause) => cause,
        }
    }
}

/// Sends `search` to `retriever`, and to the standby if that fails. A failure is a caveat, not an error.
///
/// A local retriever costs nothing, so it is asked for more while few results are in Tier 1/2.
///
/// # Errors
///
/// If the blob store fails.
pub(crate) async fn search(
    desk: &Desk<'_>,
    retriever: &dyn Retriever,
    search: &Search,
) -> Result<Found, PortError> {
    let lacks_trust = |sources: &[Source], _: &str| {
        let trusted = sources.iter().filter(|source| source.tier.is_trusted());
        trusted.count() * 3 < search.limit
    };
    let mut query = Query::new(&search.query, search.limit);
    // A few key words seldom show their language.
    let question =
        Some(&desk.plan.question).filter(|question| !scripts_differ(question, &query.text));
    query.language = language(&query.text).or_else(|| language(question?));
    query.method = search.method.clone();
    (query.subjects, query.is_repeat) = (desk.subjects(), search.is_repeat);
    let mut failed = search_while(desk, retriever, query.clone(), lacks_trust).await?;
    failed.sub_question = Some(search.sub_question);
    if !failed.has_failed || retriever.is_local() {
        return Ok(failed);
    }
    let name = retriever.name();
    match (&search.method, &desk.ports.standby) {
        // The sub-question's plain searches are made in any case.
        (Method::Research(_), _) => failed.caveats.push(Caveat::FellBack {
            from: format!("{name} research"),
            to: format!("{name} search"),
        }),
        (Method::Search, Some(standby)) => {
            let mut found = search_while(desk, &**standby, query, lacks_trust).await?;
            failed.caveats.push(Caveat::FellBack {
                from: name.to_owned(),
                to: standby.name().to_owned(),
            });
            found.caveats.splice(..0, failed.caveats);
            found.sub_question = failed.sub_question;
            return Ok(found);
        }
        _ => {}
    }
    Ok(failed)
}

/// Searches a local retriever more deeply while `wants_more` says so of the sources found and the
/// text of the last, or its best passage if it is long.
pub(crate) async fn search_while(
    desk: &Desk<'_>,
    retriever: &dyn Retriever,
    mut query: Query,
    wants_more: impl Fn(&[Source], &str) -> bool,
) -> Result<Found, PortError> {
    query.since = desk.plan.options.since;
    query.exclude = desk.filter.block_list().to_vec();
    loop {
        let mut found = Found {
            service: Some(retriever.name().to_owned()),
            ..Found::default()
        };
        let hits = match retriever.search_passages(&query).await {
            Ok(hits) => hits,
            Err(error) => {
                found.has_failed = true;
                found
                    .caveats
                    .push(
                        service_failure(&error).unwrap_or_else(|| Caveat::SearchFailed {
                            service: retriever.name().to_owned(),
                            cause: error.to_string(),
                        }),
                    );
                return Ok(found);
            }
        };
        found.cost = retriever.cost(&query.method);
        let has_more =
            retriever.is_local() && hits.len() >= query.limit && query.limit < DEEPEST_SEARCH;
        let texts = grade(desk, retriever, &query, hits, &mut found);
        let last = texts
            .last()
            .zip(found.sources.last())
            .map(|(last, source)| {
                let best = found.matches.of(source).first();
                best.map_or(last.text(), |&start| {
                    &last.text()[last.passages()[last.passage_at(start)].clone()]
                })
            });
        if has_more && last.is_some_and(|last| wants_more(&found.sources, last)) {
            query.limit = DEEPEST_SEARCH.min(query.limit * 3);
            continue;
        }
        for text in texts {
            desk.ports.save_text(text).await?;
        }
        return Ok(found);
    }
}

/// Files the hits that may be cited in `found`, and returns the texts of those that are whole.
fn grade(
    desk: &Desk<'_>,
    retriever: &dyn Retriever,
    query: &Query,
    hits: Vec<PassageHit>,
    found: &mut Found,
) -> Vec<Arc<Snapshot>> {
    let (references, results): (Vec<_>, Vec<_>) = hits
        .into_iter()
        .partition(|found| found.hit.standing == Standing::Reference);
    let (mut texts, mut room_for_references) = (Vec::new(), query.limit);
    for PassageHit {
        hit,
        snapshot,
        matches,
    } in results.into_iter().take(query.limit).chain(references)
    {
        let is_reference = hit.standing == Standing::Reference;
        if hit.tavily_score.is_some_and(|score| score <= TAVILY_FLOOR)
            || (is_reference && room_for_references == 0)
        {
            continue;
        }
        let mut caveats = Vec::new();
        let source = desk.admit(&hit.document, retriever.is_local(), &mut caveats);
        // An article links to much that nobody would have read.
        found
            .caveats
            .extend(caveats.into_iter().filter(|_| !is_reference));
        let Some(mut source) = source.filter(|source| !is_reference || source.tier.is_trusted())
        else {
            continue;
        };
        room_for_references -= usize::from(is_reference);
        source.retrieval_tool = hit.tool.unwrap_or_else(|| retriever.name().to_owned());
        source.retrieval_query.clone_from(&query.text);
        source.tavily_score = hit.tavily_score;
        if let Some(tier) = hit.best_tier.filter(|&tier| tier > source.tier) {
            (
                source.tier,
                source.reliability,
                source.primary,
                source.first_party,
            ) = (tier, tier.reliability(), false, None);
            source.notes = vec![format!(
                "Tier {tier}, the best for what {} gives",
                retriever.name()
            )];
        }
        if hit.standing == Standing::Whole {
            source.notes.extend(hit.note);
            Hashes {
                text: source.snapshot,
                structure: source.structure,
            } = snapshot.hashes();
            if snapshot.is_long() {
                found.matches.add(&source, &matches);
            }
            // A corpus names what it left out itself.
            let omissions = hit.document.omission_caveats(&source.url);
            found.caveats.extend(omissions.filter(|_| !source.local));
            found.sources.push(source);
            texts.push(snapshot);
        } else {
            let mut gist = format!(
                "{} {}",
                hit.document.title.unwrap_or_default(),
                snapshot.text()
            );
            gist.truncate(gist.floor_char_boundary(GIST_BYTES));
            found.leads.push(Lead {
                source,
                gist,
                note: hit.note,
                is_chosen: false,
            });
        }
    }
    texts
}

/// A retriever's ranked tables for the run's question, and why there are none if it failed.
pub(crate) async fn survey(
    desk: &Desk<'_>,
    retriever: &dyn Retriever,
) -> (Vec<Ranking>, Vec<Caveat>) {
    let mut query = Query::new(&desk.plan.question, RANKED_ROWS);
    (query.subjects, query.language) = (desk.subjects(), language(&desk.plan.question));
    match retriever.rank(&query).await {
        Ok(rankings) => (
            rankings
                .into_iter()
                .filter(|ranking| !ranking.rows.is_empty())
                .collect(),
            Vec::new(),
        ),
        Err(error) => (
            Vec::new(),
            vec![Caveat::Skipped {
                name: format!("the ranked table of {}", retriever.name()),
                cause: error.to_string(),
            }],
        ),
    }
}

impl Desk<'_> {
    fn subjects(&self) -> Vec<String> {
        let Plan {
            subjects, question, ..
        } = self.plan;
        if subjects.is_empty() {
            crate::planner::subjects(question, Phrasebook::for_text(question))
        } else {
            subjects.clone()
        }
    }
}

/// A bad key or a spent quota is the same caveat whichever call met it, so it is said once.
pub(crate) fn service_failure(error: &PortError) -> Option<Caveat> {
    matches!(error, PortError::Refused(_) | PortError::Spent(_)).then(|| Caveat::ServiceClosed {
        cause: error.to_string(),
    })
}

/// Two texts at one address are both kept, as they may differ in the very fact at issue.
pub(crate) type SourceKey<'a> = (&'a str, ContentHash);

pub(crate) fn key(source: &Source) -> SourceKey<'_> {
    (&source.url_canonical, source.snapshot)
}
