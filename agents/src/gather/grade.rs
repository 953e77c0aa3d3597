//! Grades each document that turns up, and keeps out those that may not be cited.

use admiralty_core::{Caveat, Document, Flag, Reliability, Source, Tier};
use admiralty_gates::{Currency, currency};
use admiralty_tier_registry::{Category, Grading, WorkId};

use crate::context::run::RunContext;

const PREPRINT_SERVERS: [&str; 7] = [
    "arxiv.org",
    "biorxiv.org",
    "medrxiv.org",
    "ssrn.com",
    "chemrxiv.org",
    "researchsquare.com",
    "preprints.org",
];

/// Whether a source of an earlier run's is within this plan's dates and lists.
pub(crate) fn still_admits(run: &RunContext<'_>, source: &Source) -> bool {
    let is_listed = source.local
        || run
            .ports
            .registry
            .grade(&source.url)
            .is_ok_and(|grading| run.filter.admits(&grading));
    is_listed && currency(source.published, run.plan.options.since, run.today) != Currency::TooOld
}

/// Grades a document, whenever it turns up. One that may not be cited gives no source.
pub(crate) fn admit(
    run: &RunContext<'_>,
    document: &Document,
    is_local: bool,
    caveats: &mut Vec<Caveat>,
) -> Option<Source> {
    if document.flags.contains(&Flag::Retracted)
        || document.title.as_deref().is_some_and(is_marked_retracted)
    {
        caveats.push(Caveat::Retracted {
            url: document.url.clone(),
        });
        return None;
    }
    let mut source = grade(run, document, is_local, caveats)?;
    source.doi = doi_of(run, &source).or(source.doi);
    let host = source.url_punycode.split('/').next().unwrap_or_default();
    let is_preprint = source.venue.is_none()
        && PREPRINT_SERVERS
            .iter()
            .any(|server| host == *server || host.ends_with(&format!(".{server}")));
    source
        .flags
        .extend((is_preprint && !source.flags.contains(&Flag::Preprint)).then_some(Flag::Preprint));
    Some(source)
}

fn grade(
    run: &RunContext<'_>,
    document: &Document,
    is_local: bool,
    caveats: &mut Vec<Caveat>,
) -> Option<Source> {
    if currency(document.published, run.plan.options.since, run.today) == Currency::TooOld {
        return None;
    }
    let given_tier = document.tier.filter(|_| is_local);
    let mut source = Source::new(document, given_tier.unwrap_or(Tier::Two), run.today);
    source.local = is_local;
    let grading = match run.ports.registry.grade(&document.url) {
        Ok(grading) if source.has_url() => grading,
        _ if is_local => return Some(off_the_web(source, given_tier, caveats)),
        failed => {
            let cause = failed
                .err()
                .map_or("it has no URL".to_owned(), |error| error.to_string());
            caveats.push(Caveat::Skipped {
                name: document.url.clone(),
                cause,
            });
            return None;
        }
    };
    if let Some(original) = grading.lookalike_of() {
        caveats.push(Caveat::Skipped {
            name: document.url.clone(),
            cause: format!("its host imitates {original}"),
        });
        return None;
    }
    if !is_local && !run.filter.admits(&grading) {
        return None;
    }
    let mut source = graded(source, &grading, given_tier);
    let may_be_raised = given_tier.is_none() && !source.tier.is_trusted();
    match run
        .own_sites
        .iter()
        .find(|site| may_be_raised && site.holds(&grading))
    {
        Some(site) => site.raise(&mut source),
        None if is_local && given_tier.is_none() && !grading.known() => {
            caveats.push(Caveat::UnknownHost {
                host: grading.canonical().host().to_owned(),
            });
        }
        None => {}
    }
    Some(source)
}

/// The DOI that a source states, or else that its address holds.
fn doi_of(run: &RunContext<'_>, source: &Source) -> Option<String> {
    let stated = source
        .doi
        .as_ref()
        .map(|doi| format!("https://doi.org/{doi}"));
    stated.iter().chain([&source.url]).find_map(|url| {
        match run.ports.registry.grade(url).ok()?.canonical().work_id()? {
            WorkId::Doi(doi) => Some(doi.to_lowercase()),
            _ => None,
        }
    })
}

/// Whether a title bears the mark that publishers put on a retracted paper.
fn is_marked_retracted(title: &str) -> bool {
    let title = title.trim_start_matches(['[', ' ']).to_lowercase();
    [
        "retracted:",
        "retracted article",
        "retracted]",
        "withdrawn:",
    ]
    .iter()
    .any(|mark| title.starts_with(mark))
}

/// A local document with no URL, or with one such as `file:///` that names no host.
fn off_the_web(mut source: Source, given_tier: Option<Tier>, caveats: &mut Vec<Caveat>) -> Source {
    let why = match given_tier {
        Some(_) => "as the user set it",
        None if source.has_url() => {
            caveats.push(Caveat::UnknownHost {
                host: source.url.clone(),
            });
            (source.tier, source.reliability) = (Tier::Four, Reliability::F);
            "as its URL names no known host"
        }
        None => "as a local document with no URL",
    };
    source
        .notes
        .push(format!("Tier {} {why}", source.tier.number()));
    source.primary = source.tier == Tier::One;
    source
}

fn graded(mut source: Source, grading: &Grading, given_tier: Option<Tier>) -> Source {
    source.url_canonical = grading.canonical().unicode().to_owned();
    source.url_punycode = grading.canonical().punycode().to_owned();
    source.publisher = Some(grading.publisher().to_owned());
    if let Some(tier) = given_tier {
        source
            .notes
            .push(format!("Tier {} as the user set it", tier.number()));
    } else {
        (source.tier, source.reliability) = (grading.tier(), grading.reliability());
        source.notes.push(grading.to_string());
    }
    let speaks_for_itself = matches!(
        grading.category(),
        Some(Category::Lab | Category::Documentation)
    );
    source.primary = source.tier == Tier::One || (source.tier.is_trusted() && speaks_for_itself);
    source
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::context::ports::Ports;
    use crate::testing::{plan_asking, today};

    #[test]
    fn what_may_not_be_cited_gives_no_source() {
        let (ports, mut plan) = (Ports::default(), plan_asking("Did it open?"));
        plan.options.since = "2030".parse().ok();
        let run = RunContext::new(&ports, &plan, today()).unwrap();
        let page = || Document::new("https://www.reuters.com/a", "It opened.");
        let (mut old, mut retracted) = (page(), page());
        old.published = "2029-05-01".parse().ok();
        retracted.flags.push(Flag::Retracted);

        let mut caveats = Vec::new();
        let tiers = [page(), old, retracted]
            .map(|page| Some(admit(&run, &page, false, &mut caveats)?.tier));
        assert_eq!(tiers, [Some(Tier::Two), None, None]);
        assert!(matches!(caveats[..], [Caveat::Retracted { .. }]));
    }
}
