//! What the approver should know: what a plan will use and cost, and what it cannot do.

use admiralty_core::{Briefing, Plan};

use crate::text::{escape, joined};

const TOOLING: &str = "Tools will be suggested: key words of the question go to GitHub, the MCP Registry, skills.sh and Smithery. Nothing is installed.";

pub(super) fn render(plan: &Plan) -> String {
    let briefing = &plan.briefing;
    let topics = [
        (
            "Check before approving",
            [warnings(briefing), unprobed(plan), unpriced(plan)].concat(),
        ),
        ("Sources available", services(briefing)),
        (
            "After the report",
            Vec::from_iter(plan.options.suggest_tooling.then(|| TOOLING.to_owned())),
        ),
        ("Sources not used", unused(briefing)),
        ("Out of reach", out_of_reach(briefing)),
        ("Models and downloads", models(briefing)),
        ("Estimate", estimate(briefing)),
        ("Stop conditions", stop_conditions(plan)),
    ];
    let blocks = topics.iter().filter(|(_, points)| !points.is_empty());
    let blocks =
        blocks.map(|(title, points)| format!("> **{title}**\n> - {}", points.join("\n> - ")));
    blocks.collect::<Vec<_>>().join("\n>\n")
}

fn warnings(briefing: &Briefing) -> Vec<String> {
    let weak = briefing.weak_domains.iter().map(|(host, tier)| {
        format!(
            "{} is Tier {tier}, below Tier 2: nothing that it says will change a grade.",
            escape(host)
        )
    });
    let doubts = briefing.doubts.iter().map(|(premise, why)| {
        format!(
            "The planner doubts the premise “{}”: {}",
            escape(premise),
            escape(why)
        )
    });
    let excluded = briefing.excluded_domains.iter();
    doubts
        .chain(weak)
        .chain(excluded.map(|host| {
            format!(
                "{} is in both Domains and Exclude, and stays excluded.",
                escape(host)
            )
        }))
        .collect()
}

fn unprobed(plan: &Plan) -> Vec<String> {
    let is_shown = |premise: &&String| {
        plan.options.is_critical()
            && plan
                .briefing
                .doubts
                .iter()
                .all(|(doubted, _)| doubted != *premise)
    };
    let premises = plan.premises.iter().filter(is_shown);
    premises
        .map(|premise| {
            format!(
                "The question takes for granted that “{}” The run will check that.",
                escape(premise)
            )
        })
        .collect()
}

fn unpriced(plan: &Plan) -> Vec<String> {
    let is_blind = plan.options.max_cost.is_some() && !plan.briefing.cost.is_known();
    Vec::from_iter(is_blind.then(|| "Some prices are unknown, and Max cost cannot count them: configure them, or set Max calls.".to_owned()))
}

fn services(briefing: &Briefing) -> Vec<String> {
    let describe = |service: &admiralty_core::Service| {
        let place = if service.local {
            "searched on this machine"
        } else {
            "queries are sent to it"
        };
        format!("{}: {place}.", escape(&service.name))
    };
    let mut points: Vec<_> = briefing.services.iter().map(describe).collect();
    let named = |names: &[String], between| joined(names.iter().map(|name| escape(name)), between);
    if !briefing.directories.is_empty() {
        points.push(format!(
            "{}: each Subject is looked up there.",
            named(&briefing.directories, ", ")
        ));
    }
    points.extend(briefing.retractions.iter().map(|index| {
        format!(
            "{}: cited DOIs are sent there, to be checked for retraction.",
            escape(index)
        )
    }));
    if !briefing.fetchers.is_empty() {
        points.push(format!(
            "Pages are read by {}.",
            named(&briefing.fetchers, ", then by ")
        ));
    }
    or_else(points, "None is set up.")
}

fn unused(briefing: &Briefing) -> Vec<String> {
    let unused = briefing.unused.iter();
    unused
        .map(|(name, why)| format!("{}: {}.", escape(name), escape(why)))
        .collect()
}

fn out_of_reach(briefing: &Briefing) -> Vec<String> {
    let mut gaps = vec![if briefing.services.iter().all(|service| service.local) {
        "The web. Only the documents and pages given are searched, so whatever they leave out will be missed."
    } else {
        "Pages behind a paywall or a login, and whatever the services above have not indexed."
    }];
    if briefing.services.iter().all(|service| !service.local) {
        gaps.push("Your own documents, as no corpus is given.");
    }
    gaps.push(match briefing.model_calls {
        0 => "Conclusions that no source states. Without a language model, claims are quoted and not translated.",
        _ => "Facts that no source states. A model's conclusions are marked as inference.",
    });
    gaps.into_iter().map(str::to_owned).collect()
}

fn models(briefing: &Briefing) -> Vec<String> {
    let models = briefing.models.iter().map(|model| {
        let state = match model.download_bytes.div_ceil(1_000_000) {
            0 => "nothing to download".to_owned(),
            megabytes => format!("{megabytes} MB to download, once"),
        };
        format!(
            "{}: {} ({state}).",
            escape(&model.role),
            escape(&model.name)
        )
    });
    or_else(models.collect(), "None.")
}

fn estimate(briefing: &Briefing) -> Vec<String> {
    vec![
        format!(
            "Searches: at most {}, later rounds included.",
            briefing.searches
        ),
        format!("Pages fetched: at most about {}.", briefing.pages),
        match briefing.model_tokens {
            Some(tokens) => format!(
                "Calls to language models: about {}, which read about {} thousand tokens.",
                briefing.model_calls,
                tokens.div_ceil(1_000)
            ),
            None => format!("Calls to language models: about {}.", briefing.model_calls),
        },
        format!("Passages judged: about {}.", briefing.judgements),
        format!(
            "Minutes: about {}, downloads aside.",
            briefing.minutes.max(1)
        ),
        format!(
            "Cost at list prices: {}, if every search is made.",
            briefing.cost
        ),
    ]
}

fn stop_conditions(plan: &Plan) -> Vec<String> {
    let length = plan.options.length;
    let floor = plan
        .options
        .thresholds
        .source_count
        .unwrap_or(length.source_floor());
    let widening = match length.widening() {
        0 => String::new(),
        most => {
            format!(" If sources are still short, one more round adds up to {most} sub-questions.")
        }
    };
    vec![
        format!("Every gate passes, with {floor} or more sources cited; or"),
        format!(
            "the repeat searches are used up: {} for each sub-question, and {} in all.{widening}",
            length.requeries_per_sub_question(),
            length.requeries_per_run()
        ),
        format!(
            "Recovery and review may search {} more times, for failed sub-questions, conflicts and gaps, and add sub-questions for them.",
            length.review_visits()
        ),
        "A failed gate never aborts the run, and nothing is padded: the report says what is short."
            .to_owned(),
    ]
}

fn or_else(points: Vec<String>, otherwise: &str) -> Vec<String> {
    if points.is_empty() {
        vec![otherwise.to_owned()]
    } else {
        points
    }
}
