//! The reader: chooses which leads are worth fetching, fetches them, and grades where they end.

use std::collections::{BTreeMap, BTreeSet};

use admiralty_core::internal::{USUAL_DAMPING, fuse};
use admiralty_core::snapshot::Snapshot;
use admiralty_core::{
    Caveat, Cost, Document, Kind, PortError, Source, Strategy, SubQuestion, Tier,
};
use admiralty_retrieval::{FetchError, Fetcher};
use futures::future::join_all;
use serde::{Deserialize, Serialize};

use crate::searcher::service_failure;
use crate::terms::{Terms, scripts_differ};
use crate::{Desk, Found, Gathered};

/// The new pages that one visit to a sub-question reads. A broad one reads twice as many.
const PAGES_PER_VISIT: usize = 10;
/// How many of them may be in Tier 3, and in Tier 4, which only gives signals.
const TIER_THREE_PAGES: usize = 3;
const TIER_FOUR_PAGES: usize = 2;
/// A publisher's later pages wait behind every other's, since together they are one origin.
const PAGES_PER_PUBLISHER: usize = 3;

/// A page that a search pointed to. Nothing in it can be quoted until it is read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lead {
    /// As graded by its address and what the search said of it.
    pub(crate) source: Source,
    /// Its title and snippet.
    pub(crate) gist: String,
    /// How it was found, if there is more to say than the query.
    pub(crate) note: Option<String>,
    /// Whether the user chose it.
    pub(crate) is_chosen: bool,
}

/// What came of fetching some leads.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pages {
    /// Each lead's canonical URL, with the source that it led to, if one that may be cited.
    pub(crate) read: BTreeMap<String, Option<Source>>,
    pub(crate) caveats: Vec<Caveat>,
    pub(crate) cost: Cost,
    /// Whether some site or service answered, if only to refuse.
    pub(crate) was_answered: bool,
}

/// The leads that are worth fetching, in batches of one call each: the user's, and those of the
/// searches from `first` on. None has been tried before, and none is there twice.
pub(crate) fn choose_leads(desk: &Desk<'_>, gathered: &Gathered, first: usize) -> Vec<Vec<Lead>> {
    let Some(fetcher) = desk.ports.fetchers.first() else {
        return Vec::new();
    };
    let whole = gathered.searches.iter().flat_map(|found| &found.sources);
    let tried = gathered.pages.iter().flat_map(|pages| pages.read.keys());
    let mut taken: BTreeSet<&String> = tried
        .chain(whole.map(|source| &source.url_canonical))
        .collect();
    let mut chosen = Vec::new();
    for part in &desk.plan.sub_questions {
        let own = (0..).zip(&gathered.searches).filter(|(at, found)| {
            found
                .sub_question
                .is_none_or(|id| id == part.id && *at >= first)
        });
        let mut leads = fuse(own.map(|(_, found)| &found.leads), USUAL_DAMPING, |&lead| {
            &lead.source.url_canonical
        });
        leads.retain(|lead| !taken.contains(&lead.source.url_canonical));
        let best = best(desk, part, leads);
        taken.extend(best.iter().map(|lead| &lead.source.url_canonical));
        chosen.extend(best.into_iter().cloned());
    }
    chosen
        .chunks(fetcher.batch().max(1))
        .map(<[_]>::to_vec)
        .collect()
}

pub(crate) fn pages_per_visit(part: &SubQuestion) -> usize {
    PAGES_PER_VISIT << usize::from(part.strategy == Strategy::Broad)
}

fn best<'a>(desk: &Desk<'_>, part: &SubQuestion, leads: Vec<&'a Lead>) -> Vec<&'a Lead> {
    let is_broad = part.strategy == Strategy::Broad;
    let focus = Terms::of(&format!("{} {}", part.focus, desk.plan.question));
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
            ((is_off_focus(lead), *siblings > PAGES_PER_PUBLISHER), lead)
        })
        .collect();
    others.sort_by_key(|&(can_wait, _)| can_wait);
    let of_tier = |wanted: fn(Tier) -> bool| {
        let leads = others.iter().map(|&(_, lead)| lead);
        leads.filter(move |lead| wanted(lead.source.tier))
    };
    let signals = TIER_FOUR_PAGES * usize::from(part.kind == Kind::Factual);
    let sound =
        of_tier(Tier::is_trusted).chain(of_tier(|tier| tier == Tier::Three).take(TIER_THREE_PAGES));
    best.extend(sound.take(pages_per_visit(part)));
    best.extend(of_tier(|tier| tier == Tier::Four).take(signals));
    best
}

/// Fetches `leads` with the first fetcher, and with each next one those that it failed on. A page
/// that cannot be read is a caveat, not an error.
///
/// # Errors
///
/// If the blob store fails.
pub(crate) async fn read(desk: &Desk<'_>, leads: &[Lead]) -> Result<Pages, PortError> {
    let mut pages = Pages::default();
    let mut waiting: Vec<_> = leads.iter().collect();
    let mut fetchers = desk.ports.fetchers.iter().peekable();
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
                    admit(desk, lead, document, fetcher.name(), &mut pages.caveats).await?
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
async fn admit(
    desk: &Desk<'_>,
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
    let Some(mut source) = desk.admit(&document, false, caveats) else {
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
    desk.ports.save_text(snapshot.into()).await?;
    Ok(Some(source))
}

/// The pages that the user chose, as if a search had found them.
pub(crate) fn chosen_pages(desk: &Desk<'_>) -> Found {
    let mut found = Found::default();
    for url in &desk.plan.options.urls {
        match desk.admit(&Document::new(url, ""), false, &mut found.caveats) {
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
