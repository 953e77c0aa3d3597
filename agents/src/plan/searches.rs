//! Which searches are made for a sub-question, and in what order.

use std::collections::BTreeMap;

use admiralty_core::retrieval::Method;
use admiralty_core::{Kind, Profile, Strategy, SubQuestion, SubQuestionId, Tier};
use admiralty_evidence::text::Facts;

use crate::context::run::RunContext;
use crate::data::draft::Draft;
use crate::data::search::{Search, Visit, VisitKind};
use crate::depth::Depth;
use crate::language::options::profile_of;
use crate::language::phrasebook::Phrasebook;
use crate::language::terms::Terms;

/// Search services do badly on longer lists of hosts.
const HOSTS_PER_SEARCH: usize = 20;

/// Puts the visits for `parts` in waves, each of which needs only the findings of earlier ones.
///
/// A factual sub-question waits for its parents.
pub(crate) fn waves(parts: &[SubQuestion]) -> Vec<Vec<Visit>> {
    let follow_ups = |part: &SubQuestion| usize::from(part.strategy == Strategy::Multi);
    let is_informed =
        |part: &SubQuestion| part.kind == Kind::Factual && !part.depends_on.is_empty();
    let mut first_wave: BTreeMap<SubQuestionId, usize> = BTreeMap::new();
    // No chain of dependencies is longer than the plan.
    for part in parts.iter().cycle().take(parts.len() * parts.len()) {
        let parents = parts
            .iter()
            .filter(|other| part.depends_on.contains(&other.id));
        let after = |parent: &SubQuestion| {
            first_wave.get(&parent.id).unwrap_or(&0)
                + usize::from(is_informed(part)) * (1 + follow_ups(parent))
        };
        let wave = parents.map(after).max().unwrap_or(0);
        first_wave.insert(part.id, wave);
    }
    let mut waves: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for part in parts {
        let wave = first_wave.get(&part.id).copied().unwrap_or(0);
        let visit = |kind| Visit {
            sub_question: part.id,
            kind,
        };
        let kind = if is_informed(part) {
            VisitKind::Informed
        } else {
            VisitKind::Planned
        };
        waves.entry(wave).or_default().push(visit(kind));
        if follow_ups(part) > 0 {
            waves
                .entry(wave + 1)
                .or_default()
                .push(visit(VisitKind::FollowUp));
        }
    }
    waves.into_values().collect()
}

/// The searches of a visit: every query on the whole web, and the first on the trusted hosts too.
///
/// `drafts` are the run's findings so far. A follow-up to none makes no search.
pub(crate) fn searches_for(run: &RunContext<'_>, visit: &Visit, drafts: &[Draft]) -> Vec<Search> {
    let Some(part) = run.plan.sub_question(visit.sub_question) else {
        return Vec::new();
    };
    let informed = || {
        let mut known = best_findings(
            &[&part.depends_on[..], &[part.id]].concat(),
            drafts,
            &run.depth,
        );
        known.retain(|draft| !draft.is_secret);
        let learnt = new_names(part, known, &run.depth);
        let query = part.queries.first().filter(|_| !learnt.is_empty());
        Vec::from_iter(query.map(|query| format!("{learnt} {query}")))
    };
    let (queries, on_reserve) = match &visit.kind {
        VisitKind::Planned => (part.queries.clone(), false),
        VisitKind::Informed => ([informed(), part.queries.clone()].concat(), false),
        VisitKind::FollowUp => (informed(), false),
        VisitKind::Again { query, on_reserve } => (vec![query.clone()], *on_reserve),
    };
    let mut searches: Vec<_> = queries
        .into_iter()
        .enumerate()
        .map(|(at, query)| Search {
            is_repeat: at > 0
                || matches!(visit.kind, VisitKind::FollowUp | VisitKind::Again { .. }),
            ..Search::new(part, query, &run.depth)
        })
        .collect();
    let Some(first) = searches.first().cloned() else {
        return searches;
    };
    searches.extend(on_trusted_hosts(run, part, &first, on_reserve));
    if matches!(visit.kind, VisitKind::Planned | VisitKind::Informed) {
        let sites =
            chosen_sites(run).filter(|site| part.kind == Kind::Factual && !site.starts_with('.'));
        searches.extend(
            sites
                .take(run.depth.plan.mapped_sites)
                .map(|site| first.by(Method::Map(site.clone()))),
        );
        searches.extend(part.research.map(|depth| Search {
            query: part.text.clone(),
            ..first.by(Method::Research(depth))
        }));
    }
    searches
}

/// `search` on the hosts that best fit `part`, or on those that come next.
pub(crate) fn on_trusted_hosts(
    run: &RunContext<'_>,
    part: &SubQuestion,
    search: &Search,
    on_reserve: bool,
) -> Option<Search> {
    let leaning = match profile_of(&part.text, Phrasebook::for_text(&part.text)) {
        _ if part.kind == Kind::Recency => Profile::CurrentAffairs,
        Profile::Mixed => run.plan.options.profile.unwrap_or_default(),
        own => own,
    };
    let fitting = run.ports.registry.allow_list(leaning);
    let mut listed: Vec<_> = run.plan.allow.iter().collect();
    listed.sort_by_key(|host| !fitting.contains(host));
    let mut hosts: Vec<String> = Vec::new();
    for host in chosen_sites(run).chain(listed) {
        if !hosts.contains(host) && !run.filter.block_list().contains(host) {
            hosts.push(host.clone());
        }
    }
    let mut lists = hosts.chunks(HOSTS_PER_SEARCH);
    let best = lists.next()?;
    let list = lists.next().filter(|_| on_reserve).unwrap_or(best);
    Some(search.by(Method::Within(list.to_vec())))
}

fn chosen_sites<'a>(run: &RunContext<'a>) -> impl Iterator<Item = &'a String> {
    let options = &run.plan.options;
    let own = options.first_parties.iter().map(|party| &party.site);
    options.domains.iter().chain(own)
}

/// The best of what has been drafted for these sub-questions.
pub(crate) fn best_findings<'a>(
    parts: &[SubQuestionId],
    drafts: &'a [Draft],
    depth: &Depth,
) -> Vec<&'a Draft> {
    let is_finding = |draft: &&Draft| {
        parts.contains(&draft.sub_question)
            && draft.is_to_the_point
            && draft.source.tier != Tier::Four
    };
    let mut best: Vec<_> = drafts.iter().filter(is_finding).collect();
    best.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    best.truncate(depth.plan.findings_followed);
    best
}

/// The names in `findings` that the sub-question's queries lack.
pub(crate) fn new_names<'a>(
    part: &SubQuestion,
    findings: impl IntoIterator<Item = &'a Draft>,
    depth: &Depth,
) -> String {
    let asked = Terms::of(&part.queries.join(" "));
    let mut names: Vec<&str> = Vec::new();
    for draft in findings {
        for name in Facts::of(&draft.text).names() {
            let name = &draft.text[name.range()];
            if Terms::of(name).share_in(&asked) < 1.0 && !names.contains(&name) {
                names.push(name);
            }
        }
    }
    names.truncate(depth.plan.names_followed);
    names.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sub_question_waits_only_if_its_queries_need_findings() {
        let part = |number, kind, strategy, parents: &[usize]| {
            let mut part = SubQuestion::new(SubQuestionId::new(number), kind, "Why?");
            part.strategy = strategy;
            part.depends_on = parents.iter().copied().map(SubQuestionId::new).collect();
            part
        };
        let parts = [
            part(4, Kind::Contextual, Strategy::Single, &[3]),
            part(1, Kind::Factual, Strategy::Multi, &[]),
            part(2, Kind::Recency, Strategy::Single, &[1]),
            part(3, Kind::Factual, Strategy::Single, &[1]),
        ];
        let numbered = |wave: Vec<Visit>| {
            Vec::from_iter(
                wave.into_iter()
                    .map(|visit| (visit.sub_question.number(), visit.kind)),
            )
        };
        assert_eq!(
            Vec::from_iter(waves(&parts).into_iter().map(numbered)),
            [
                vec![(1, VisitKind::Planned), (2, VisitKind::Planned)],
                vec![(1, VisitKind::FollowUp)],
                vec![(4, VisitKind::Planned), (3, VisitKind::Informed)],
            ]
        );
    }
}
