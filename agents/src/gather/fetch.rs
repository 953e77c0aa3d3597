//! Chooses which leads are worth fetching, fetches them, and grades where they end.

use std::collections::{BTreeMap, BTreeSet};

use admiralty_core::internal::{USUAL_DAMPING, fuse};
use admiralty_core::retrieval::{FetchError, Fetcher};
use admiralty_core::snapshot::Snapshot;
use admiralty_core::{Caveat, Document, Kind, PortError, Source, Strategy, SubQuestion, Tier};
use futures::future::join_all;

use crate::context::run::RunContext;
use crate::data::search::{Lead, Pages, SearchResults};
use crate::data::search_log::SearchLog;
use crate::gather::grade::admit;
use crate::gather::search::service_failure;
use crate::language::terms::{Terms, scripts_differ};

/// The leads that are worth fetching, in batches of one call each: the user's, and those of the
/// searches from `first` on. None has been tried before, and none is there twice.
pub(crate) fn choose_leads(run: &RunContext<'_>, log: &SearchLog, first: usize) -> Vec<Vec<Lead>> {
    let Some(fetcher) = run.ports.fetchers.first() else {
        return Vec::new();
    };
    let whole = log.searches().iter().flat_map(|found| &found.sources);
    let tried = log.fetches().iter().flat_map(|pages| pages.read.keys());
    let mut taken: BTreeSet<&String> = tried
        .chain(whole.map(|source| &source.url_canonical))
        .collect();
    let mut chosen = Vec::new();
    for part in &run.plan.sub_questions {
        let own = (0..).zip(log.searches()).filter(|(at, found)| {
            found
                .sub_question
                .is_none_or(|id| id == part.id && *at >= first)
        });
        let mut leads = fuse(own.map(|(_, found)| &found.leads), USUAL_DAMPING, |&lead| {
            &lead.source.url_canonical
        });
        leads.retain(|lead| !taken.contains(&lead.source.url_canonical));
        let best = best(run, part, leads);
        taken.extend(best.iter().map(|lead| &lead.source.url_canonical));
        chosen.extend(best.into_iter().cloned());
    }
    chosen
        .chunks(fetcher.batch().max(1))
        .map(<[_]>::to_vec)
        .collect()
}

fn best<'a>(run: &RunContext<'_>, part: &SubQuestion, leads: Vec<&'a Lead>) -> Vec<&'a Lead> {
    let is_broad = part.strategy == Strategy::Broad;
    let focus = Terms::of(&format!("{} {}", part.focus, run.plan.question));
    let is_off_focus = |lead: &Lead| {
        let gist = Terms::of(&lead.gist);
        let has_words = gist.iter().next().is_some() && !scripts_differ(&part.focus, &lead.gist);
        is_broad && has_words && focus.share_in(&gist) == 0.0
    };
    let (mut best, others): (Vec<_>, Vec<_>) = leads.into_iter().partition(|lead| lead.is_chosen);
    let mut publishers = BTreeMap::new();
    let mut others: Vec<_> = others
        .into_iter()
        .map(|lead| {
            let siblings = publishers.entry(&lead.source.publisher).or_insert(0);
            *siblings += 1;
            (
                (
                    is_off_focus(lead),
                    *siblings > run.depth.gather.pages_per_publisher,
                ),
                lead,
            )
        })
        .collect();
    others.sort_by_key(|&(can_wait, _)| can_wait);
    let of_tier = |wanted: fn(Tier) -> bool| {
        let leads = others.iter().map(|&(_, lead)| lead);
        leads.filter(move |lead| wanted(lead.source.tier))
    };
    let signals = run.depth.gather.tier_four_pages * usize::from(part.kind == Kind::Factual);
    let sound = of_tier(Tier::is_trusted)
        .chain(of_tier(|tier| tier == Tier::Three).take(run.depth.gather.tier_three_pages));
    best.extend(sound.take(run.depth.gather.pages(part)));
    best.extend(of_tier(|tier| tier == Tier::Four).take(signals));
    best
}

/// Fetches `leads` with the first fetcher, and with each next one those that it failed on. A page
/// that cannot be read is a caveat, not an error.
///
/// # Errors
///
/// If the blob store fails.
pub(crate) async fn fetch_leads(run: &RunContext<'_>, leads: &[Lead]) -> Result<Pages, PortError> {
    let mut pages = Pages::default();
    let mut waiting: Vec<_> = leads.iter().collect();
    let mut fetchers = run.ports.fetchers.iter().peekable();
    while let Some(fetcher) = fetchers.next() {
        let next = fetchers.peek();
        for (lead, result) in fetch(&**fetcher, std::mem::take(&mut waiting)).await {
            pages.was_answered |= !matches!(
                result,
                Err(FetchError::Service(_) | FetchError::Unreachable(_))
            );
            let source = match (result, next) {
                (Ok(document), _) => {
                    pages.cost += fetcher.cost(1);
                    admit_page(run, lead, document, fetcher.name(), &mut pages.caveats).await?
                }
                (Err(FetchError::Service(error)), Some(next)) => {
                    pages.caveats.extend([
                        service_failure(&error).unwrap_or_else(|| Caveat::Skipped {
                            name: format!("a call to {}", fetcher.name()),
                            cause: error.to_string(),
                        }),
                        Caveat::FellBack {
                            from: fetcher.name().to_owned(),
                            to: next.name().to_owned(),
                        },
                    ]);
                    waiting.push(lead);
                    continue;
                }
                // What a site keeps from one reader is not sought by another way.
                (Err(error), None)
                | (Err(error @ (FetchError::Walled(_) | FetchError::Forbidden(_))), _) => {
                    pages.caveats.push(Caveat::Unread {
                        url: lead.source.url.clone(),
                        cause: error.to_string(),
                    });
                    None
                }
                (Err(_), Some(_)) => {
                    waiting.push(lead);
                    continue;
                }
            };
            pages.read.insert(lead.source.url_canonical.clone(), source);
        }
    }
    Ok(pages)
}

async fn fetch<'a>(
    fetcher: &dyn Fetcher,
    leads: Vec<&'a Lead>,
) -> Vec<(&'a Lead, Result<Document, FetchError>)> {
    let urls: Vec<_> = leads.iter().map(|lead| lead.source.url.clone()).collect();
    let calls = urls.chunks(fetcher.batch().max(1)).map(|batch| async move {
        let mut results = fetcher.fetch(batch).await;
        results.resize(
            batch.len(),
            Err(FetchError::Unreachable("no result came for it".to_owned())),
        );
        results
    });
    let results = join_all(calls.collect::<Vec<_>>()).await;
    leads
        .into_iter()
        .zip(results.into_iter().flatten())
        .collect()
}

/// Grades the page again, by the address that it ended on and its own date.
async fn admit_page(
    run: &RunContext<'_>,
    lead: &Lead,
    mut document: Document,
    fetcher: &str,
    caveats: &mut Vec<Caveat>,
) -> Result<Option<Source>, PortError> {
    let led = &lead.source;
    document.title = document.title.or_else(|| led.title.clone());
    document.author = document.author.or_else(|| led.author.clone());
    document.published = document.published.or(led.published);
    document.doi = document.doi.or_else(|| led.doi.clone());
    let Some(mut source) = admit(run, &document, false, caveats) else {
        caveats.extend(lead.is_chosen.then(|| not_admitted(&led.url)));
        return Ok(None);
    };
    source.retrieval_tool = if lead.is_chosen {
        fetcher
    } else {
        &led.retrieval_tool
    }
    .to_owned();
    source.retrieval_query.clone_from(&led.retrieval_query);
    source.tavily_score = led.tavily_score;
    source.notes.extend(lead.note.clone());
    if source.url_canonical != led.url_canonical {
        source.notes.push(format!("reached from {}", led.url));
    }
    source.notes.push(format!("read by {fetcher}"));
    caveats.extend(document.omission_caveats(&source.url));
    let snapshot = Snapshot::take_from(&mut document);
    source.structure = snapshot.hashes().structure;
    run.ports.save_text(snapshot.into()).await?;
    Ok(Some(source))
}

/// The pages that the user chose, as if a search had found them.
pub(crate) fn chosen_pages(run: &RunContext<'_>) -> SearchResults {
    let mut found = SearchResults::default();
    for url in &run.plan.options.urls {
        match admit(run, &Document::new(url, ""), false, &mut found.caveats) {
            Some(source) => found.leads.push(Lead {
                source,
                gist: String::new(),
                note: Some("chosen by the user".to_owned()),
                is_chosen: true,
            }),
            None => found.caveats.push(not_admitted(url)),
        }
    }
    found
}

fn not_admitted(url: &str) -> Caveat {
    Caveat::Skipped {
        name: url.to_owned(),
        cause: "the plan does not admit it: see its Block, Exclude and Since".to_owned(),
    }
}
