//! Other ways to ask a sub-question whose searches failed.

use admiralty_core::{Kind, PortError, Role, Spending, Strategy, SubQuestion};
use serde::Serialize;

use crate::context::prompt::{About, ModelQuery};
use crate::context::run::RunContext;
use crate::language::parts::subjects;
use crate::language::phrasebook::Phrasebook;
use crate::language::question::{subject, topic};
use crate::language::terms::Terms;
use crate::review::completeness::Angles;

const PROMPT: &str = include_str!("../../prompts/replanner.md");

/// Ever plainer queries for `part`.
pub(crate) fn plainer_queries(part: &SubQuestion) -> [String; 4] {
    let book = Phrasebook::for_text(&part.text);
    let (topic, subject) = (topic(&part.text, book), subject(&part.text, book));
    let named = Terms::of(&subject);
    let rest: Vec<_> = topic
        .split(' ')
        .filter(|word| Terms::of(word).share_in(&named) == 0.0)
        .collect();
    let last_words = subject
        .split(' ')
        .next_back()
        .into_iter()
        .chain(rest)
        .collect::<Vec<_>>()
        .join(" ");
    [
        topic.clone(),
        subject.clone(),
        subjects(&part.text, book).join(" "),
        last_words,
    ]
}

#[derive(Serialize)]
struct Failed<'a> {
    text: &'a str,
    queries: &'a [String],
}

/// The sub-questions that stand for `failed`: the planner's, or else one broad search for each
/// part of the question, without the angles on it.
pub(crate) async fn replacements(
    run: &RunContext<'_>,
    failed: Vec<SubQuestion>,
) -> Result<(Vec<SubQuestion>, Spending), PortError> {
    let items: Vec<_> = failed
        .iter()
        .map(|part| Failed {
            text: &part.text,
            queries: &part.queries,
        })
        .collect();
    let about = About {
        question: &run.plan.question,
        today: run.today,
        more: (),
    };
    let query = ModelQuery {
        role: Role::Planner,
        prompt: PROMPT,
        is_secret: false,
        about,
        items: &items,
    };
    let answer = query.ask::<Angles>(&run.ports.language_models).await?;
    let has_factual = failed.iter().any(|part| part.kind == Kind::Factual);
    let kind = if has_factual {
        Kind::Factual
    } else {
        Kind::Contextual
    };
    let mut nodes: Vec<_> = answer
        .value
        .into_iter()
        .flat_map(|angles| angles.usable(&run.plan.question))
        .map(|angle| angle.node(kind))
        .collect();
    if nodes.is_empty() {
        let essential = failed.iter().enumerate().filter(|(at, part)| {
            if has_factual {
                part.kind == Kind::Factual
            } else {
                *at == 0
            }
        });
        nodes.extend(essential.filter_map(|(_, part)| {
            let mut node = part.clone();
            node.queries = vec![
                plainer_queries(part)
                    .into_iter()
                    .skip(1)
                    .find(|query| !query.is_empty() && !part.queries.contains(query))?,
            ];
            (node.strategy, node.research) = (Strategy::Broad, None);
            Some(node)
        }));
    }
    nodes.truncate(run.depth.review.replacements);
    Ok((nodes, answer.spending))
}
