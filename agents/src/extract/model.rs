//! Drafts claims by model, and checks each against its passage.

use std::sync::Arc;

use admiralty_core::{PortError, Role, Source, Spending, Stance, SubQuestion, Tier};
use admiralty_evidence::{Excerpt, Passage, compress};
use admiralty_llm::{Prompt, Task};
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::prompt::{room, to_prompt};
use crate::context::run::RunContext;
use crate::data::draft::{Draft, Drafted};
use crate::data::ids::source_key;
use crate::data::source_text::{Matches, SourceExcerpt, SourceText};
use crate::extract::select::ANSWER_RELEVANCE;
use crate::language::boilerplate::{evidence_in, gives_orders};
use crate::language::faithful::{adds_a_name, adds_a_number, locate, plain};
use crate::language::terms::{Terms, scripts_differ};

const PROMPT: &str = include_str!("../../prompts/researcher.md");
/// What each place in the model's order is worth, and a reranker score of 1, in a draft's merit.
const PLACE_MERIT: f32 = 0.5;
const SCORE_MERIT: f32 = 3.0;

/// Has the researcher's model draft from `sources`. `by_rule` says which are best, and stands for
/// those that the model may not see, or for all if none of its claims passes the checks.
pub(crate) async fn draft_by_model(
    run: &RunContext<'_>,
    part: &SubQuestion,
    sources: &[Source],
    matches: &Matches,
    known: &[Draft],
    by_rule: Vec<Draft>,
) -> Result<(Drafted, Spending), PortError> {
    let is_shown = |source: &Source| {
        source.tier != Tier::Four && run.may_show(Role::Researcher, run.is_secret(source))
    };
    let mut documents: Vec<(&Source, String)> = Vec::new();
    let mut excerpts = Vec::new();
    let trusted_first = [true, false].map(|wanted| {
        sources
            .iter()
            .filter(move |source| source.tier.is_trusted() == wanted)
    });
    let candidates: Vec<_> = by_rule
        .iter()
        .map(|draft| &draft.source)
        .chain(trusted_first.into_iter().flatten())
        .collect();
    for source in candidates {
        let is_new = documents
            .iter()
            .all(|(other, _)| source_key(other) != source_key(source));
        if documents.len() < run.depth.extract.documents && is_new && is_shown(source) {
            let text = run.ports.text(source).await?;
            let excerpt = text.excerpt(
                &part.text,
                matches.of(source),
                run.depth.extract.passages_for_model,
            );
            documents.push((source, evidence_in(&excerpt.text)));
            excerpts.push((text, excerpt));
        }
    }
    if documents.is_empty() {
        return Ok((
            Drafted {
                drafts: by_rule,
                rejected: 0,
            },
            Spending::default(),
        ));
    }
    let known = known
        .iter()
        .filter(|draft| run.may_show(Role::Researcher, draft.is_secret))
        .collect();
    let task = Drafting {
        run,
        part,
        known,
        documents,
        excerpts,
    };
    let answer = run.ports.language_models.ask(&task).await?;
    let (proposed, count) = answer.value.unwrap_or_default();
    let mut drafts = task.judged(proposed).await?;
    let rejected = count - drafts.len();
    let any_survives = !drafts.is_empty();
    drafts.extend(
        by_rule
            .iter()
            .filter(|draft| !any_survives || !is_shown(&draft.source))
            .cloned(),
    );
    Ok((Drafted { drafts, rejected }, answer.spending))
}

struct Drafting<'a> {
    run: &'a RunContext<'a>,
    part: &'a SubQuestion,
    known: Vec<&'a Draft>,
    documents: Vec<(&'a Source, String)>,
    /// Where the text of each document was taken from.
    excerpts: Vec<(Arc<SourceText>, SourceExcerpt)>,
}

impl Drafting<'_> {
    /// The headings, caption and unit that a passage stands under.
    fn context(&self, passage: &Excerpt) -> Vec<&str> {
        let (text, excerpt) = &self.excerpts[passage.text];
        let bytes = excerpt.place(&passage.bytes);
        let mut context = bytes.map_or_else(Vec::new, |bytes| text.snapshot.context(&bytes));
        let title = self.documents[passage.text].0.title.as_deref();
        context.retain(|&words| Some(words) != title && !gives_orders(words));
        context
    }
}

#[derive(Serialize)]
struct Input<'a> {
    question: &'a str,
    asked_in_order_to_answer: &'a str,
    known: Vec<&'a str>,
    most_claims: usize,
    documents: Vec<Shown<'a>>,
}

#[derive(Serialize)]
struct Shown<'a> {
    id: String,
    title: Option<&'a str>,
    publisher: Option<&'a str>,
    published: Option<String>,
    passages: Vec<Numbered<'a>>,
}

#[derive(Serialize)]
struct Numbered<'a> {
    id: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    under: Vec<&'a str>,
    text: &'a str,
}

#[derive(Deserialize, JsonSchema)]
struct Reply {
    #[schemars(length(max = 9))]
    claims: Vec<Cited>,
    #[serde(default)]
    #[schemars(length(max = 10))]
    primary: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Cited {
    passage: String,
    quote: String,
    claim: String,
}

fn label(letter: char, at: usize) -> String {
    format!("{letter}{}", at + 1)
}

#[async_trait]
impl Task for Drafting<'_> {
    type Reply = Reply;
    /// The claims that pass the checks by rule, each with its document, and how many there were.
    type Output = (Vec<(Draft, usize)>, usize);
    type Context = Vec<Excerpt>;

    fn role(&self) -> Role {
        Role::Researcher
    }

    fn is_confidential(&self) -> bool {
        self.documents
            .iter()
            .any(|(source, _)| self.run.is_secret(source))
            || self.known.iter().any(|draft| draft.is_secret)
    }

    fn output_tokens(&self) -> usize {
        200 + 160 * self.run.depth.extract.claims(self.part)
    }

    async fn prompt(&self, budget: usize) -> Result<(Prompt, Vec<Excerpt>), PortError> {
        let shown = self
            .documents
            .iter()
            .enumerate()
            .map(|(at, (source, _))| Shown {
                id: label('D', at),
                title: source.title.as_deref(),
                publisher: source.publisher.as_deref().or(source.issuer.as_deref()),
                published: source.published.map(|date| date.to_string()),
                passages: Vec::new(),
            });
        let mut input = Input {
            question: &self.part.text,
            asked_in_order_to_answer: &self.run.plan.question,
            known: self.known.iter().map(|draft| &*draft.text).collect(),
            most_claims: self.run.depth.extract.claims(self.part),
            documents: shown.collect(),
        };
        let query = [&*self.part.text, &self.part.focus]
            .into_iter()
            .chain(input.known.iter().copied().take(1));
        let query = query.collect::<Vec<_>>().join(" ");
        let texts: Vec<_> = self
            .documents
            .iter()
            .map(|(_, text)| text.as_str())
            .collect();
        let tokens = self
            .run
            .depth
            .extract
            .tokens_for_model(room(budget, PROMPT, &input));
        let excerpts = compress(self.run.ports.embedder.as_deref(), &query, &texts, tokens).await;
        for (at, excerpt) in excerpts.iter().enumerate() {
            let text = &texts[excerpt.text][excerpt.bytes.clone()];
            input.documents[excerpt.text].passages.push(Numbered {
                id: label('P', at),
                under: self.context(excerpt),
                text,
            });
        }
        input
            .documents
            .retain(|document| !document.passages.is_empty());
        Ok((to_prompt(PROMPT, &input), excerpts))
    }

    fn accept(&self, mut reply: Reply, excerpts: &Vec<Excerpt>) -> Result<Self::Output, String> {
        reply
            .claims
            .truncate(2 * self.run.depth.extract.claims(self.part));
        let checked = |cited: &Cited| {
            let is_cited =
                |(at, _): &(usize, _)| label('P', *at).eq_ignore_ascii_case(cited.passage.trim());
            let (_, excerpt) = excerpts.iter().enumerate().find(is_cited)?;
            let (source, whole) = &self.documents[excerpt.text];
            let passage = &whole[excerpt.bytes.clone()];
            let (text, quoted) = (plain(&cited.claim)?, locate(&cited.quote, passage)?);
            let start = excerpt.bytes.start + quoted.start;
            let (quote, place) = (&passage[quoted], start..start + 1);
            let about = [
                source.title.clone(),
                source.publisher.clone(),
                source.published.map(|date| date.to_string()),
            ];
            let about = about
                .iter()
                .chain([&source.issuer])
                .flatten()
                .map(String::as_str);
            let about = Vec::from_iter(about.chain(self.context(excerpt))).join(". ");
            let is_faithful = !adds_a_number(&text, &format!("{about}. {passage}"))
                && !adds_a_name(&text, &format!("{about} {whole}"));
            (is_faithful && self.run.may_speak_on(source, &text, true)).then(|| {
                let mut draft = Draft::new(text, self.part.id, source, quote);
                draft.at = self.excerpts[excerpt.text]
                    .1
                    .place(&place)
                    .map(|bytes| bytes.start);
                draft.source.primary |=
                    source.tier.is_trusted() && reply.primary.contains(&label('D', excerpt.text));
                (draft.is_secret, draft.is_by_model) = (self.is_confidential(), true);
                (draft, excerpt.text)
            })
        };
        Ok((
            reply.claims.iter().filter_map(checked).collect(),
            reply.claims.len(),
        ))
    }
}

impl Drafting<'_> {
    /// The drafts that the judge finds in their sources, and that bear on the question.
    async fn judged(&self, proposed: Vec<(Draft, usize)>) -> Result<Vec<Draft>, PortError> {
        let ports = self.run.ports;
        let mut drafts = Vec::new();
        for (draft, document) in proposed {
            let mut passage = Passage::new(&self.documents[document].1);
            (passage.title, passage.published) =
                (draft.source.title.as_deref(), draft.source.published);
            let verdicts = ports.judge.judge(&draft.text, &[passage]).await?;
            if verdicts
                .first()
                .is_some_and(|verdict| verdict.stance() == Some(Stance::Supports))
            {
                drafts.push(draft);
            }
        }
        let texts: Vec<_> = drafts.iter().map(|draft| &*draft.text).collect();
        let scores = ports.reranker.rerank(&self.part.text, &texts).await?;
        let asked = [&self.run.plan.question, &self.part.text, &self.part.focus]
            .into_iter()
            .chain(&self.part.queries);
        let asked = asked
            .map(String::as_str)
            .chain(self.known.iter().map(|draft| &*draft.text))
            .collect::<Vec<_>>()
            .join(" ");
        let words = Terms::of(&asked);
        let mut kept = Vec::new();
        for (place, (mut draft, score)) in drafts.into_iter().zip(scores).enumerate() {
            let is_related = score >= ANSWER_RELEVANCE
                || scripts_differ(&asked, &draft.text)
                || Terms::of(&draft.text).share_in(&words) > 0.0;
            draft.relevance = score.max(ANSWER_RELEVANCE);
            draft.merit = SCORE_MERIT * (1.0 + score) - PLACE_MERIT * place as f32;
            kept.extend(is_related.then_some(draft));
        }
        Ok(kept)
    }
}
