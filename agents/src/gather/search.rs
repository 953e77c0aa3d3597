//! Sends one query to one retriever, and grades what comes back.

use std::sync::Arc;

use admiralty_core::retrieval::{Method, PassageHit, Query, Retriever, Standing};
use admiralty_core::snapshot::{Hashes, Snapshot};
use admiralty_core::{Caveat, Plan, PortError, Ranking, Source};
use admiralty_evidence::text::language;

use crate::context::run::RunContext;
use crate::data::search::{Lead, Search, SearchResults};
use crate::gather::grade::admit;
use crate::language::parts::subjects;
use crate::language::phrasebook::Phrasebook;
use crate::language::terms::scripts_differ;

/// A result's Tavily score must exceed this, unless it is among the best few.
const TAVILY_FLOOR: f64 = 0.7;
const LEAST_RESULTS: usize = 3;
const GIST_BYTES: usize = 500;

/// Sends `search` to `retriever`, and to the standby if that fails. A failure is a caveat, not an error.
///
/// A local retriever costs nothing, so it is asked for more while few results are in Tier 1/2.
///
/// # Errors
///
/// If the blob store fails.
pub(crate) async fn search(
    run: &RunContext<'_>,
    retriever: &dyn Retriever,
    search: &Search,
) -> Result<SearchResults, PortError> {
    let lacks_trust = |sources: &[Source], _: &str| {
        let trusted = sources.iter().filter(|source| source.tier.is_trusted());
        trusted.count() * 3 < search.limit
    };
    let mut query = Query::new(&search.query, search.limit);
    // A few key words seldom show their language.
    let question =
        Some(&run.plan.question).filter(|question| !scripts_differ(question, &query.text));
    query.language = language(&query.text).or_else(|| language(question?));
    query.method = search.method.clone();
    (query.subjects, query.is_repeat) = (subjects_of(run.plan), search.is_repeat);
    let mut failed = search_while(run, retriever, query.clone(), lacks_trust).await?;
    failed.sub_question = Some(search.sub_question);
    if !failed.has_failed || retriever.is_local() {
        return Ok(failed);
    }
    let name = retriever.name();
    match (&search.method, &run.ports.standby) {
        // The sub-question's plain searches are made in any case.
        (Method::Research(_), _) => failed.caveats.push(Caveat::FellBack {
            from: format!("{name} research"),
            to: format!("{name} search"),
        }),
        (Method::Search, Some(standby)) => {
            let mut found = search_while(run, &**standby, query, lacks_trust).await?;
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
    run: &RunContext<'_>,
    retriever: &dyn Retriever,
    mut query: Query,
    wants_more: impl Fn(&[Source], &str) -> bool,
) -> Result<SearchResults, PortError> {
    query.since = run.plan.options.since;
    query.exclude = run.filter.block_list().to_vec();
    loop {
        let mut found = SearchResults {
            service: Some(retriever.name().to_owned()),
            query: query.text.clone(),
            ..SearchResults::default()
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
        let has_more = retriever.is_local()
            && hits.len() >= query.limit
            && query.limit < run.depth.gather.deepest_search;
        let texts = file_hits(run, retriever, &query, hits, &mut found);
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
            query.limit = run.depth.gather.deepest_search.min(query.limit * 3);
            continue;
        }
        for text in texts {
            run.ports.save_text(text).await?;
        }
        return Ok(found);
    }
}

/// Files the hits that may be cited in `found`, and returns the texts of those that are whole.
fn file_hits(
    run: &RunContext<'_>,
    retriever: &dyn Retriever,
    query: &Query,
    hits: Vec<PassageHit>,
    found: &mut SearchResults,
) -> Vec<Arc<Snapshot>> {
    let (references, results): (Vec<_>, Vec<_>) = hits
        .into_iter()
        .partition(|found| found.hit.standing == Standing::Reference);
    let mut scores = Vec::from_iter(results.iter().filter_map(|found| found.hit.tavily_score));
    scores.sort_by(|a, b| b.total_cmp(a));
    let least = scores
        .iter()
        .take(LEAST_RESULTS)
        .next_back()
        .copied()
        .filter(|&least| least <= TAVILY_FLOOR);
    found.caveats.extend(least.map(|_| Caveat::WeakResults {
        query: query.text.clone(),
    }));
    let is_too_weak = |score: f64| least.map_or(score <= TAVILY_FLOOR, |least| score < least);
    let (mut texts, mut room_for_references) = (Vec::new(), query.limit);
    for PassageHit {
        hit,
        snapshot,
        matches,
    } in results.into_iter().take(query.limit).chain(references)
    {
        let is_reference = hit.standing == Standing::Reference;
        if hit.tavily_score.is_some_and(is_too_weak) || (is_reference && room_for_references == 0) {
            continue;
        }
        let mut caveats = Vec::new();
        let source = admit(run, &hit.document, retriever.is_local(), &mut caveats);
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
    run: &RunContext<'_>,
    retriever: &dyn Retriever,
) -> (Vec<Ranking>, Vec<Caveat>) {
    let mut query = Query::new(&run.plan.question, run.depth.gather.ranked_rows);
    (query.subjects, query.language) = (subjects_of(run.plan), language(&run.plan.question));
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

/// The companies, products and projects that the question names.
fn subjects_of(plan: &Plan) -> Vec<String> {
    if plan.subjects.is_empty() {
        subjects(&plan.question, Phrasebook::for_text(&plan.question))
    } else {
        plan.subjects.clone()
    }
}

/// A bad key or a spent quota is the same caveat whichever call met it, so it is said once.
pub(crate) fn service_failure(error: &PortError) -> Option<Caveat> {
    matches!(error, PortError::Refused(_) | PortError::Spent(_)).then(|| Caveat::ServiceClosed {
        cause: error.to_string(),
    })
}
