//! Follows a name from one passage to another, where no single passage answers.

use std::collections::BTreeMap;

use admiralty_core::PortError;
use admiralty_evidence::AnswerReader;
use admiralty_evidence::text::Facts;

use crate::context::run::RunContext;
use crate::extract::finding::{Finding, SURE_ENOUGH};
use crate::extract::passage::Passage;
use crate::extract::question::Question;
use crate::extract::ranking::log_odds;
use crate::extract::reading::read_one;
use crate::extract::scope::{number_of, subject_of};
use crate::extract::statement::Statement;
use crate::language::phrasebook::{Phrasebook, fits};
use crate::language::terms::Terms;

/// What a link is worth beside covering the whole question: one passage names the other's title, or
/// both only share a name.
const TITLE_LINK: f32 = 0.3;
const NAME_LINK: f32 = 0.1;
/// What it is worth that the linking sentence holds the question's words.
const LINK_ON_TOPIC: f32 = 0.3;
/// What each unit of the reranker's log-odds and of the reader's score is worth.
const RELEVANCE: f32 = 0.02;
const SURENESS: f32 = 0.015;
/// A further passage must cover this much more of the question, unless the answer is in it.
const LEAST_GAIN: f32 = 0.05;
/// The reader is often lost in a question of two steps. A chain that covers this much needs less of it.
const WELL_COVERED: f32 = 0.6;
const SURE_IF_COVERED: f32 = -12.0;
/// If the reader marks only the linking name, what lies past it leads from this score.
const SURE_PAST_A_LINK: f32 = -4.0;
/// A second chain is shown if it is worth at most this much less than the first.
const RIVAL_GAP: f32 = 0.2;
/// The names of a passage that a search follows.
const NAMES_FOLLOWED: usize = 8;

/// The question's terms, the rarer among the documents weighing more. They add up to 1.
struct Weights(BTreeMap<String, f32>);

impl Weights {
    fn new(question: &Question<'_>, texts: &[Terms]) -> Self {
        let weight = |term| {
            (texts.len() as f32 / texts.iter().filter(|it| it.has(term)).count().max(2) as f32)
                .ln_1p()
        };
        let total: f32 = question.terms.iter().map(weight).sum();
        Self(
            question
                .terms
                .iter()
                .map(|term| (term.to_owned(), weight(term) / total))
                .collect(),
        )
    }

    fn covered(&self, texts: &[&Terms]) -> f32 {
        let held = self
            .0
            .iter()
            .filter(|(term, _)| texts.iter().any(|text| text.has(term)));
        held.map(|(_, weight)| weight).sum()
    }

    fn of(&self, text: &str) -> f32 {
        self.covered(&[&Terms::of(text)])
    }
}

/// Passages, each tied to an earlier one.
#[derive(Clone)]
struct Chain {
    /// Places in the pool.
    passages: Vec<usize>,
    /// The statements that tie them, each with its passage.
    links: Vec<(usize, Statement)>,
    coverage: f32,
    /// How much more it covers than its best passage alone.
    gain: f32,
    worth: f32,
}

/// The passages that chains are made of, with their terms.
struct Pool<'a> {
    passages: Vec<Passage<'a>>,
    terms: Vec<Terms>,
    weights: Weights,
    is_nested: bool,
}

/// A query of the names in `passage` and the question's words that it lacks. None if it has no new name.
pub(super) fn next_hop(question: &Question<'_>, passage: &Passage<'_>) -> Option<String> {
    let own = Terms::of(&passage.in_context());
    let lacking = question
        .text
        .split(' ')
        .filter(|word| Terms::of(word).iter().any(|term| !own.has(term)));
    let mut statements = Vec::from_iter(passage.statements().map(|it| it.text));
    statements.sort_by_cached_key(|text| {
        question
            .terms
            .iter()
            .filter(|term| !Terms::of(text).has(term))
            .count()
    });
    let mut names = new_names(
        question,
        &format!(
            "{}. {}",
            subject_of(passage.document.title()),
            statements.join(" ")
        ),
    );
    names.truncate(NAMES_FOLLOWED);
    (!names.is_empty())
        .then(|| format!("{} {}", names.join(" "), Vec::from_iter(lacking).join(" ")))
}

/// The names in `text` that the question lacks, each with a number that follows it.
fn new_names(question: &Question<'_>, text: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for name in Facts::of(text).names() {
        let after = text[name.range().end..]
            .strip_prefix(' ')
            .unwrap_or_default();
        let digits = after
            .find(|c: char| !c.is_ascii_digit())
            .unwrap_or(after.len());
        let name = &text[name.range().start..name.range().end + digits + usize::from(digits > 0)];
        if Terms::of(name).iter().any(|term| !question.terms.has(term))
            && !names.iter().any(|known| known == name)
        {
            names.push(name.to_owned());
        }
    }
    names
}

/// What chains have found.
pub(super) struct Chained<'a> {
    /// For each chain its answer and then its links.
    pub findings: Vec<Finding<'a>>,
    /// The last passage of the best, if that leaves much of the question uncovered.
    pub loose_end: Option<Passage<'a>>,
}

/// Builds chains from the first `starts` of `passages`, and keeps those that answer.
pub(super) async fn chains<'a>(
    run: &RunContext<'_>,
    reader: &dyn AnswerReader,
    question: &Question<'_>,
    passages: Vec<Passage<'a>>,
    starts: usize,
) -> Result<Chained<'a>, PortError> {
    let terms = Vec::from_iter(passages.iter().map(|it| Terms::of(&it.in_context())));
    let pool = Pool {
        weights: Weights::new(question, &terms),
        is_nested: fits(&Phrasebook::for_text(question.text).nested, question.text),
        passages,
        terms,
    };
    let depth = run.depth.extract;
    let mut level = Vec::from_iter((0..starts).map(|at| pool.start(at)));
    let mut all: Vec<Chain> = Vec::new();
    for _ in 1..depth.chain_length {
        let mut longer = Vec::from_iter(
            level
                .iter()
                .flat_map(|chain| pool.extensions(question, chain)),
        );
        longer.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        let mut seen = Vec::new();
        longer.retain(|chain| {
            let mut set = chain.passages.clone();
            set.sort_unstable();
            !seen.contains(&set) && {
                seen.push(set);
                true
            }
        });
        longer.truncate(if all.is_empty() {
            depth.chains_ranked
        } else {
            depth.chains
        });
        level = longer.iter().take(depth.chains).cloned().collect();
        all.extend(longer);
    }
    let gists = Vec::from_iter(all.iter().map(|chain| pool.gist(chain)));
    let scores = run
        .ports
        .reranker
        .rerank(
            question.text,
            &Vec::from_iter(gists.iter().map(String::as_str)),
        )
        .await?;
    all.iter_mut()
        .zip(scores)
        .for_each(|(chain, score)| chain.worth += RELEVANCE * log_odds(score));
    all.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    all.truncate(depth.chains + 1);

    let loose = all
        .first()
        .filter(|best| pool.is_nested && best.coverage < 1.0 - 2.0 * LEAST_GAIN);
    let loose_end = loose.and_then(|best| Some(pool.passages[*best.passages.last()?].clone()));
    let mut answering = Vec::new();
    for chain in &all {
        answering.extend(pool.answer(reader, question, chain).await?);
    }
    answering.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = answering.first().map_or(0.0, |(worth, _)| *worth);
    let kept = answering
        .into_iter()
        .take(depth.chains)
        .filter(|(worth, _)| *worth >= best - RIVAL_GAP);
    Ok(Chained {
        findings: kept.flat_map(|(_, findings)| findings).collect(),
        loose_end,
    })
}

impl<'a> Pool<'a> {
    fn start(&self, at: usize) -> Chain {
        let coverage = self.weights.covered(&[&self.terms[at]]);
        Chain {
            passages: vec![at],
            links: Vec::new(),
            coverage,
            gain: 0.0,
            worth: coverage,
        }
    }

    fn extensions(&self, question: &Question<'_>, chain: &Chain) -> Vec<Chain> {
        let is_new = |&next: &usize| {
            chain
                .passages
                .iter()
                .all(|&at| !self.passages[at].is_in(self.passages[next].document))
        };
        let extended = |next: usize| {
            let passages = [&chain.passages[..], &[next]].concat();
            let coverage = self
                .weights
                .covered(&Vec::from_iter(passages.iter().map(|&at| &self.terms[at])));
            let is_first_hop = chain.links.is_empty();
            if !is_first_hop && (!self.is_nested || coverage < chain.coverage + 2.0 * LEAST_GAIN) {
                return None;
            }
            let links = chain
                .passages
                .iter()
                .filter_map(|&at| self.link(question, at, next));
            let (strength, link) = links.max_by(|a, b| a.0.total_cmp(&b.0))?;
            let alone = passages
                .iter()
                .map(|&at| self.weights.covered(&[&self.terms[at]]))
                .fold(0.0, f32::max);
            // A longer chain is worth more only for what it covers.
            let worth = chain.worth + coverage - chain.coverage
                + if is_first_hop {
                    strength
                } else {
                    strength.min(TITLE_LINK) - TITLE_LINK - 2.0 * LEAST_GAIN
                };
            Some(Chain {
                passages,
                links: [&chain.links[..], &[link]].concat(),
                coverage,
                gain: coverage - alone,
                worth,
            })
        };
        (0..self.passages.len())
            .filter(is_new)
            .filter_map(extended)
            .collect()
    }

    /// How strongly two passages are tied, and the statement that ties them.
    fn link(
        &self,
        question: &Question<'_>,
        one: usize,
        other: usize,
    ) -> Option<(f32, (usize, Statement))> {
        let subject = |at: usize| subject_of(self.passages[at].document.title());
        let is_asked = |at: usize| Terms::of(subject(at)).share_in(&question.terms) >= 1.0;
        let naming = |at: usize, name: &str| {
            let has_name = |text: &str| {
                let ends_word = |(start, _): (usize, &str)| {
                    !text[start + name.len()..].starts_with(char::is_alphanumeric)
                };
                text.match_indices(name).any(ends_word)
            };
            (name.len() > 2 && has_name(self.passages[at].words())).then_some(())?;
            let statement = self.best_of(at, |it| has_name(&it.text))?;
            Some((
                LINK_ON_TOPIC
                    * self
                        .weights
                        .of(&format!("{} {}", subject(at), statement.text)),
                (at, statement),
            ))
        };
        let by_title = |(from, to): (usize, usize)| {
            let number = number_of(self.passages[to].document.source)
                .filter(|_| self.is_nested && self.passages[to].document.number.is_none());
            if let Some((fit, link)) = number.and_then(|number| naming(from, &number)) {
                return Some((TITLE_LINK + fit, link));
            }
            let is_other = Terms::of(subject(to)).share_in(&Terms::of(subject(from))) < 1.0;
            let (fit, link) = naming(from, subject(to)).filter(|_| is_other && !is_asked(to))?;
            Some((TITLE_LINK + fit, link))
        };
        let by_question = || {
            let (ours, theirs) = (Terms::of(subject(one)), Terms::of(subject(other)));
            let are_two = ours.share_in(&theirs) < 1.0 && theirs.share_in(&ours) < 1.0;
            let statement = self.best_of(one, |_| is_asked(one) && is_asked(other) && are_two)?;
            Some((TITLE_LINK + LINK_ON_TOPIC / 2.0, (one, statement)))
        };
        let by_name = || {
            let names = self
                .is_nested
                .then(|| new_names(question, self.passages[one].words()))?;
            let shared = names
                .iter()
                .filter(|name| self.passages[other].in_context().contains(*name));
            // A name that many passages hold ties none of them.
            let is_rare = |name: &&String| {
                self.passages
                    .iter()
                    .filter(|it| it.words().contains(*name))
                    .count()
                    * 2
                    <= self.passages.len().max(4)
            };
            let (fit, link) = shared
                .filter(is_rare)
                .filter_map(|name| naming(one, name))
                .max_by(|a, b| a.0.total_cmp(&b.0))?;
            Some((NAME_LINK + fit, link))
        };
        by_title((one, other))
            .or_else(|| by_title((other, one)))
            .or_else(by_question)
            .or_else(by_name)
    }

    /// The statement of a passage that covers most of the question, among those that are `wanted`.
    fn best_of(&self, at: usize, wanted: impl Fn(&Statement) -> bool) -> Option<Statement> {
        let title = self.passages[at].document.title();
        let covered = |it: &Statement| self.weights.of(&format!("{title} {}", it.text));
        let statements = self.passages[at].statements().filter(wanted);
        statements.reduce(|best, next| {
            if covered(&next) > covered(&best) {
                next
            } else {
                best
            }
        })
    }

    /// What the reranker reads of a chain.
    fn gist(&self, chain: &Chain) -> String {
        let said = |&at: &usize| {
            let link = chain
                .links
                .iter()
                .find(|(own, _)| *own == at)
                .map(|(_, link)| link.clone());
            let statement = link.or_else(|| self.best_of(at, |_| true));
            format!(
                "{}. {}",
                self.passages[at].document.title(),
                statement.map(|it| it.text).unwrap_or_default()
            )
        };
        Vec::from_iter(chain.passages.iter().map(said)).join(" ")
    }

    /// The chain's answer and then its links, with what they are worth. None if it does not answer.
    async fn answer(
        &self,
        reader: &dyn AnswerReader,
        question: &Question<'_>,
        chain: &Chain,
    ) -> Result<Option<(f32, Vec<Finding<'a>>)>, PortError> {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for &at in &chain.passages {
            text += &self.passages[at].in_context();
            starts.push((at, text.len() - self.passages[at].words().len()));
            text.push(' ');
        }
        let Some(span) = read_one(reader, question.text, "", &text).await? else {
            return Ok(None);
        };
        let place = starts.iter().rfind(|(_, start)| *start <= span.bytes.start);
        let answer = place.and_then(|&(at, start)| {
            Some((
                at,
                self.passages[at]
                    .statement_at(&(span.bytes.start - start..span.bytes.end - start))?,
            ))
        });
        let is_past_a_link = answer
            .as_ref()
            .is_some_and(|(at, _)| chain.links.iter().all(|(own, _)| own != at));
        let has_gain = chain.gain >= LEAST_GAIN;
        let is_sure = span.score >= SURE_ENOUGH && (has_gain || is_past_a_link);
        let is_covered = (has_gain || self.is_nested)
            && chain.coverage >= WELL_COVERED
            && span.score >= SURE_IF_COVERED;
        if !is_sure && !is_covered {
            return Ok(None);
        }
        let mut said = Vec::from_iter(answer.into_iter().chain(chain.links.iter().rev().cloned()));
        // The reader may have stopped at the link, so it is also shown what lies past that.
        let is_end = |at: &&usize| chain.links.iter().all(|(own, _)| own != *at);
        if let Some(&end) = chain
            .passages
            .iter()
            .find(is_end)
            .filter(|_| !is_past_a_link)
        {
            let (passage, words) = (&self.passages[end], &text[span.bytes.clone()]);
            let span = read_one(reader, question.text, &passage.context(), passage.words()).await?;
            let is_the_link = subject_of(passage.document.title()) == words;
            let leads = is_the_link
                && span
                    .as_ref()
                    .is_some_and(|span| span.score >= SURE_PAST_A_LINK);
            let statement = span.and_then(|span| Some((end, passage.statement_at(&span.bytes)?)));
            let place = if leads { 0 } else { said.len() };
            said.splice(place..place, statement);
        }
        for &at in chain.passages.iter().rev() {
            if !is_sure || said.iter().all(|(own, _)| *own != at) {
                said.extend(self.best_of(at, |_| true).map(|statement| (at, statement)));
            }
        }
        let findings = said.into_iter().map(|(at, statement)| Finding {
            is_titled: true,
            sureness: span.score,
            ..Finding::new(self.passages[at].document, statement, 0.0)
        });
        Ok(Some((
            chain.worth + SURENESS * span.score.clamp(-10.0, 10.0),
            findings.collect(),
        )))
    }
}
