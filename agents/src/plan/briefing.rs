//! What a plan will use and cost.

use admiralty_core::{Briefing, Caveat, Cost, ModelUse, Role, Service, Strategy, SubQuestion};
use admiralty_tier_registry::DomainNotice;

use crate::context::run::RunContext;
use crate::data::search::{Visit, VisitKind};
use crate::plan::searches::searches_for;

/// A rough rate for the local judge on two cores.
const JUDGEMENTS_PER_MINUTE: usize = 1_000;
/// The same for fetching pages from many hosts.
const PAGES_PER_MINUTE: usize = 150;
/// And for a hosted language model.
const MODEL_CALLS_PER_MINUTE: usize = 20;

pub(super) fn briefing(run: &RunContext<'_>, notices: &[DomainNotice]) -> Briefing {
    let ports = run.ports;
    let mut briefing = Briefing::default();
    let retrievers = ports.retrievers.iter();
    briefing.services = retrievers
        .map(|found| Service::new(found.name(), found.is_local()))
        .collect();
    briefing.fetchers = ports
        .fetchers
        .iter()
        .map(|fetcher| fetcher.name().to_owned())
        .collect();
    for shortfall in &ports.shortfalls {
        if let Caveat::ServiceUnavailable { service, cause } = shortfall {
            briefing.unused.push((service.clone(), cause.clone()));
        }
    }
    briefing.retractions = ports
        .retractions
        .as_ref()
        .map(|index| index.name().to_owned());
    briefing.models = ports.models();
    for &role in Role::ALL {
        let chain = ports.language_models.chain(role);
        briefing.models.extend(
            chain.map(|model| ModelUse::new(format!("language model, as {role}"), model.name())),
        );
    }
    for notice in notices {
        match notice {
            DomainNotice::BelowTierTwo { host, tier } => {
                briefing.weak_domains.push((host.clone(), *tier))
            }
            DomainNotice::Excluded { host } | DomainNotice::Lookalike { host, .. } => {
                briefing.excluded_domains.push(host.clone());
            }
            _ => {}
        }
    }
    estimate(run, &mut briefing);
    briefing
}

/// Fills in the part of a briefing that depends on the sub-questions.
pub(crate) fn estimate(run: &RunContext<'_>, briefing: &mut Briefing) {
    let (plan, ports) = (run.plan, run.ports);
    let directories = ports.directories.iter().filter(|directory| {
        !plan.subjects.is_empty() && directory.fits(plan.options.profile.unwrap_or_default())
    });
    briefing.directories = directories
        .map(|directory| directory.name().to_owned())
        .collect();
    (
        briefing.searches,
        briefing.pages,
        briefing.model_calls,
        briefing.cost,
    ) = (0, 0, 0, Cost::FREE);
    let is_on_the_web = briefing.services.iter().any(|service| !service.local);
    for (part, kind) in most_visits(run) {
        for search in searches_for(
            run,
            &Visit {
                sub_question: part.id,
                kind,
            },
            &[],
        ) {
            for retriever in run.retrievers_for(&search) {
                briefing.searches += 1;
                briefing.cost += retriever.cost(&search.method);
            }
        }
        briefing.pages += run.depth.gather.pages(part) * usize::from(is_on_the_web);
    }
    briefing.pages += plan.options.urls.len();
    briefing.cost += ports
        .fetchers
        .iter()
        .map(|fetcher| fetcher.cost(briefing.pages))
        .sum();
    let claims: usize = plan
        .sub_questions
        .iter()
        .map(|part| run.depth.extract.claims(part))
        .sum();
    briefing.judgements = claims.saturating_mul(plan.options.origins_per_claim.saturating_add(1));
    let (research, write) = (run.depth.research, run.depth.write);
    let turns = research.researchers.min(plan.sub_questions.len()) * research.turns;
    // Researchers often stop early, and seldom fill a prompt.
    let calls = [
        (
            Role::Researcher,
            turns * 3 / 4,
            (research.result_tokens + 500, 300),
        ),
        (
            Role::Writer,
            2,
            (
                (write.passage_tokens + write.revision_tokens) * 2 / 5,
                2 * write.words,
            ),
        ),
        (Role::Reviewer, 1, (3 * write.words, 400)),
        (
            Role::Judge,
            claims << usize::from(plan.options.is_critical()),
            (500, 100),
        ),
    ];
    briefing.model_tokens = None;
    for (role, calls, (input_tokens, output_tokens)) in calls {
        if let Some(model) = ports.language_models.chain(role).next() {
            let input_tokens = calls * input_tokens.min(model.context_tokens() * 2 / 3);
            briefing.model_calls += calls;
            *briefing.model_tokens.get_or_insert(0) += input_tokens;
            briefing.cost += model.cost(input_tokens as u64, (calls * output_tokens) as u64);
        }
    }
    briefing.minutes = briefing.judgements.div_ceil(JUDGEMENTS_PER_MINUTE)
        + briefing.pages / PAGES_PER_MINUTE
        + briefing.model_calls / MODEL_CALLS_PER_MINUTE;
}

/// Every planned visit, and one of a single query for each that later rounds may add.
fn most_visits<'a>(run: &RunContext<'a>) -> Vec<(&'a SubQuestion, VisitKind)> {
    let (length, parts) = (run.plan.options.length, &run.plan.sub_questions);
    let again = |part| {
        (
            part,
            VisitKind::Again {
                query: String::new(),
                on_reserve: false,
            },
        )
    };
    let requeries = length
        .requeries_per_run()
        .min(parts.len() * length.requeries_per_sub_question());
    let followed_up = parts.iter().filter(|part| part.strategy == Strategy::Multi);
    let research = run.depth.research;
    let by_model = research.researchers.min(parts.len()) * (research.turns - 1) * research.searches
        + run.depth.review.gaps_per_round;
    let by_rule = requeries + length.widening() + length.review_visits();
    let later = parts
        .iter()
        .cycle()
        .take(by_rule.max(by_model * usize::from(run.keeps_passages())));
    let planned = parts.iter().map(|part| (part, VisitKind::Planned));
    planned.chain(followed_up.chain(later).map(again)).collect()
}
