//! Chooses which sources the judge reads for a claim.

use std::collections::{BTreeMap, BTreeSet};

use admiralty_core::{PortError, Source, Tier};
use admiralty_evidence::origins::{self, Work};
use admiralty_evidence::text::{differ_in_fact, sentences};
use admiralty_evidence::{TextIndex, closeness};
use serde::{Deserialize, Serialize};

use crate::context::run::RunContext;
use crate::data::ids::source_key;
use crate::data::search::SearchResults;
use crate::data::search_log::{SearchLog, matches_in};
use crate::language::repeats::without_lead_in;
use crate::language::terms::{Terms, scripts_differ};
use crate::verify::witness::Witness;

/// A source that shares less of the claim's wording is about something else.
const LEAST_CLOSENESS: f32 = 0.3;
/// Words cannot be compared across scripts, so a source that the claim's own search found in
/// another script is taken to be this close.
const CLOSENESS_ACROSS_SCRIPTS: f32 = 0.5;
const LEAST_DISSENT_CLOSENESS: f32 = 0.6;
const LEAST_HUNTED_CLOSENESS: f32 = 0.4;

/// A page that shares wording with a claim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct NearSource {
    source: Source,
    closeness: f32,
}

impl NearSource {
    /// A source that is to be judged however far it is from the claim.
    pub(crate) fn chosen(source: &Source) -> Self {
        Self {
            source: source.clone(),
            closeness: f32::MAX,
        }
    }
}

/// For each of `claims`, the nearest of all that was retrieved. Each page is read once for all.
///
/// Local documents are left out, since checking a claim searches every one of them.
///
/// # Errors
///
/// If the blob store fails.
pub(crate) async fn nearest(
    run: &RunContext<'_>,
    log: &SearchLog,
    claims: &[&str],
) -> Result<Vec<Vec<NearSource>>, PortError> {
    let local = run
        .ports
        .retrievers
        .iter()
        .filter(|retriever| retriever.is_local());
    let local: Vec<_> = local.map(|retriever| Some(retriever.name())).collect();
    let remote = log
        .searches()
        .iter()
        .filter(|found| !local.contains(&found.service.as_deref()));
    let mut lists = vec![Vec::new(); claims.len()];
    for source in log.sources_of(remote) {
        if source.tier == Tier::Four {
            continue;
        }
        let text = run.ports.text(source).await?;
        let index = |claim| {
            TextIndex::new(
                &text
                    .excerpt(claim, &[], run.depth.verify.passages_per_source)
                    .text,
            )
        };
        let whole = (!text.snapshot.is_long()).then(|| index(""));
        for (claim, list) in claims.iter().zip(&mut lists) {
            let claim = without_lead_in(claim);
            let closeness = match &whole {
                Some(whole) => whole.closeness(claim),
                None => index(claim).closeness(claim),
            };
            list.extend((closeness >= LEAST_CLOSENESS).then_some((closeness, source)));
        }
    }
    let most = run
        .plan
        .options
        .origins_per_claim
        .saturating_mul(run.depth.verify.near_pages_per_origin);
    let best = |mut list: Vec<(f32, &Source)>| {
        list.sort_by(|a, b| {
            b.1.tier
                .is_trusted()
                .cmp(&a.1.tier.is_trusted())
                .then(b.0.total_cmp(&a.0))
        });
        let list = list.into_iter().take(most);
        list.map(|(closeness, source)| NearSource {
            source: source.clone(),
            closeness,
        })
        .collect()
    };
    Ok(lists.into_iter().map(best).collect())
}

pub(crate) struct Evidence<'a> {
    pub witness: Witness<'a>,
    closeness: f32,
}

impl Evidence<'_> {
    /// Whether the claim was drafted from it.
    pub(crate) fn is_own(&self) -> bool {
        self.closeness.is_infinite()
    }

    /// The share of `terms` that its title and excerpt hold.
    pub(crate) fn share_of(&self, terms: &Terms) -> f32 {
        let title = self.witness.source.title.as_deref().unwrap_or_default();
        terms.share_in(&Terms::of(&format!(
            "{title}\n{}",
            self.witness.excerpt.text
        )))
    }

    /// Whether its nearest sentence has another figure, date, name or negation than the claim.
    fn seems_to_dissent(&self, claim: &str) -> bool {
        let (wanted, text) = (Terms::of(claim), &self.witness.excerpt.text);
        let shared = |range: std::ops::Range<usize>| {
            (wanted.share_in(&Terms::of(&text[range.clone()])), range)
        };
        let nearest = sentences(text)
            .into_iter()
            .map(shared)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        nearest.is_some_and(|(_, range)| differ_in_fact(claim, &text[range]))
    }
}

/// The claim's own source, and those of the nearest other origins. Tier 1/2 sources come before
/// Tier 3, and Tier 4 never.
pub(crate) async fn choose_evidence<'a>(
    run: &RunContext<'_>,
    claim: &str,
    own: Option<(&'a Source, Option<usize>)>,
    searches: &'a [SearchResults],
    near: &'a [NearSource],
) -> Result<Vec<Evidence<'a>>, PortError> {
    let (own, own_place) = (own.map(|(source, _)| source), own.and_then(|(_, at)| at));
    let searched = searches.iter().flat_map(|found| &found.sources);
    let candidates = own
        .map(|source| (source, Some(f32::INFINITY)))
        .into_iter()
        .chain(searched.map(|source| (source, None)))
        .chain(near.iter().map(|near| (&near.source, Some(near.closeness))));
    let mut seen = BTreeSet::new();
    let mut pieces = Vec::new();
    for (source, known) in candidates.collect::<Vec<_>>() {
        let is_own = own.map(source_key) == Some(source_key(source));
        let is_heard = source.tier != Tier::Four && run.may_speak_on(source, claim, is_own);
        if !is_heard || !seen.insert(source_key(source)) {
            continue;
        }
        let text = run.ports.text(source).await?;
        let matches = matches_in(searches, [source]);
        let matches = [own_place.filter(|_| is_own).as_slice(), matches.of(source)].concat();
        let excerpt = text.excerpt(claim, &matches, run.depth.verify.passages_per_source);
        let closeness = match known {
            _ if own.is_some_and(|own| is_of_another_issuer(own, source, &excerpt.text)) => {
                continue;
            }
            Some(closeness) => closeness,
            None if scripts_differ(claim, &excerpt.text) => CLOSENESS_ACROSS_SCRIPTS,
            None => closeness(claim, &excerpt.text),
        };
        if closeness >= LEAST_CLOSENESS {
            pieces.push(Evidence {
                witness: Witness::new(source, text, excerpt.stretches),
                closeness,
            });
        }
    }
    let can_wait = |evidence: &Evidence<'_>| {
        !evidence.witness.source.tier.is_trusted() && evidence.closeness.is_finite()
    };
    pieces.sort_by(|a, b| {
        can_wait(a)
            .cmp(&can_wait(b))
            .then(b.closeness.total_cmp(&a.closeness))
    });
    let most_origins = run
        .plan
        .options
        .origins_per_claim
        .saturating_add(usize::from(own.is_some()));
    Ok(spread_over_origins(run, claim, pieces, most_origins))
}

/// One company's report says nothing of another's figures, unless it names that company.
fn is_of_another_issuer(own: &Source, other: &Source, text: &str) -> bool {
    let (Some(ours), Some(theirs)) = (&own.issuer, &other.issuer) else {
        return false;
    };
    // The first word of a name tells companies apart, where the last is "Inc." or "plc".
    let first = admiralty_evidence::text::terms(ours).into_iter().next();
    first.is_some_and(|word| !Terms::of(theirs).has(&word) && !Terms::of(text).has(&word))
}

fn spread_over_origins<'a>(
    run: &RunContext<'_>,
    claim: &str,
    pieces: Vec<Evidence<'a>>,
    most_origins: usize,
) -> Vec<Evidence<'a>> {
    let works: Vec<_> = pieces
        .iter()
        .map(|evidence| Work::new(evidence.witness.source, &evidence.witness.excerpt.text))
        .collect();
    let origins = origins::assign(&run.ports.registry, &works);
    // Critical rigor hunts for dissent: further from the claim's wording, and beyond the usual number of origins.
    let is_hunting = run.plan.options.is_critical();
    let (places, least_closeness) = match is_hunting {
        true => (
            most_origins.max(run.depth.verify.places_for_dissent),
            LEAST_HUNTED_CLOSENESS,
        ),
        false => (run.depth.verify.places_for_dissent, LEAST_DISSENT_CLOSENESS),
    };
    let mut dissenting = BTreeSet::new();
    let mut goes_first = |evidence: &Evidence<'_>, origin| {
        let may_dissent =
            evidence.witness.source.tier.is_trusted() && evidence.closeness >= least_closeness;
        let has_place = dissenting.len() < places && !dissenting.contains(origin);
        evidence.is_own()
            || (may_dissent
                && has_place
                && evidence.seems_to_dissent(claim)
                && dissenting.insert(origin))
    };
    let keys = origins.iter().map(|origin| origin.key());
    let (first, rest): (Vec<_>, Vec<_>) = pieces
        .into_iter()
        .zip(keys)
        .partition(|(evidence, origin)| goes_first(evidence, *origin));

    let most_origins = most_origins.saturating_add(dissenting.len() * usize::from(is_hunting));
    let mut taken: BTreeMap<&str, usize> = BTreeMap::new();
    let mut has_room = |origin| {
        if taken.len() >= most_origins && !taken.contains_key(origin) {
            return false;
        }
        let count = taken.entry(origin).or_default();
        *count += 1;
        *count <= run.depth.verify.sources_per_origin
    };
    first
        .into_iter()
        .chain(rest)
        .filter(|&(_, origin)| has_room(origin))
        .map(|(evidence, _)| evidence)
        .collect()
}
