//! Finds what a passage says on a claim, and has the models read it.

use std::ops::Range;

use admiralty_core::{PortError, Stance, blocking};
use admiralty_inference::Model;

use super::pool::{ModelPool, Models};
use super::scoring::Signals;
use super::shortlist::Shortlist;
use super::specifics::{Missing, in_one_notation, is_general, shares_anchors};
use crate::index::distinct_terms;
use crate::judge::{is_mere_mention, word_for_word};
use crate::text::copies::{Change, change};
use crate::text::{Facts, is_english, language};
use crate::{Passage, Verdict};

/// Below this logit from the reranker, a passage is on another subject and the judge model is spared.
const LEAST_RELEVANCE: f32 = -6.0;
/// A claim with no name, date or amount is often retold in quite other words.
const LEAST_GENERAL_RELEVANCE: f32 = -10.0;
/// The like floor for the cosine of a claim and a sentence in another language.
const LEAST_SIMILARITY: f32 = 0.35;
/// How many sentences of a text in another language are embedded.
const MAX_EMBEDDED: usize = 96;
/// The larger model is slow, so it reads only the closest sentences.
const RECONSIDERED_SENTENCES: usize = 2;
const MAX_TITLE_CHARS: usize = 200;
/// A word changed in a near copy is a synonym only if the model puts entailment this far above contradiction.
const SYNONYM_MARGIN: f32 = 1.5;
const NEAR_COPY_CONFIDENCE: f32 = 0.95;

/// How far the reading of a passage got.
#[derive(Debug, Clone)]
pub enum Reading {
    /// A rule gave the verdict.
    Settled(Verdict),
    /// The models read it, and their signals remain to be weighed.
    Open {
        /// What they found.
        signals: Signals,
        /// The sentences that they read, the best first.
        quotes: Vec<Range<usize>>,
    },
}

/// Which models can compare a claim with a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Languages {
    English,
    SameOther,
    Different,
}

/// All that is known before any model runs.
enum Preview {
    Settled(Verdict),
    Open(Shortlist, Languages),
}

pub(super) async fn read(
    pool: &ModelPool,
    claim: &str,
    passage: &Passage<'_>,
    wants_second_opinion: bool,
) -> Result<Reading, PortError> {
    let neutral = |confidence| Ok(Reading::Settled(Verdict::neutral(confidence)));
    let text = passage.text;
    let owned = (claim.to_owned(), text.to_owned());
    let (mut list, languages) = match blocking(move || Ok(preview(&owned.0, &owned.1))).await? {
        Preview::Settled(verdict)
            if verdict.stance() == Some(Stance::Contradicts)
                && verdict
                    .quotes()
                    .iter()
                    .all(|quote| passage.is_heading(quote.start)) =>
        {
            return neutral(1.0);
        }
        Preview::Settled(verdict) => return Ok(Reading::Settled(verdict)),
        Preview::Open(list, languages) => (list, languages),
    };
    let models = Models::for_english(languages == Languages::English);
    if !pool.has(models.judge).await {
        return neutral(0.0);
    }
    if languages == Languages::Different && !match_by_meaning(pool, claim, text, &mut list).await {
        return neutral(0.0);
    }
    let candidates = list.candidates();
    if let Some(copy) = copy_with_another_word(pool, models, claim, text, &list).await? {
        return Ok(Reading::Settled(Verdict::new(
            Stance::Contradicts,
            NEAR_COPY_CONFIDENCE,
            text,
            [copy],
        )));
    }
    let pairs: Vec<_> = candidates
        .iter()
        .map(|&index| (claim, list.words(text, index)))
        .collect();
    let logits = pool.classify(models.reranker, &pairs).await?;
    for (place, &index) in candidates.iter().enumerate() {
        let sentence = &mut list.sentences[index];
        sentence.relevance = Some(
            logits
                .as_ref()
                .map_or(stand_in_relevance(sentence.overlap), |logits| {
                    logits[place][0]
                }),
        );
    }
    let window = list.window(text);
    let Some(&key) = window.first() else {
        return neutral(1.0);
    };
    let evidence = window
        .iter()
        .map(|&index| list.words(text, index))
        .collect::<Vec<_>>()
        .join(" ");
    let relevance = if languages == Languages::Different {
        // The reranker was taught on pairs in one language, and scores translations low.
        relevance_of_cosine(list.sentences[key].overlap)
    } else {
        let logits = pool
            .classify(models.reranker, &[(claim, &evidence)])
            .await?;
        logits.map_or_else(
            || stand_in_relevance(list.coverage(&window)),
            |logits| logits[0][0],
        )
    };
    let (facts, sentence) = (Facts::of(claim), list.words(text, key));
    let is_general = is_general(&facts);
    if relevance
        < if is_general {
            LEAST_GENERAL_RELEVANCE
        } else {
            LEAST_RELEVANCE
        }
    {
        return neutral(1.0);
    }
    let key_bytes = list.sentences[key].range.clone();
    let in_context = |body: String| with_context(claim, passage, key_bytes.start, body);
    let premise = in_context(list.excerpt(text, &window));
    let respelt = |text: &str| {
        if languages == Languages::SameOther {
            text.to_owned()
        } else {
            in_one_notation(text)
        }
    };
    let Some(entailment) = pool
        .entailment(models.judge, &respelt(&premise), &respelt(claim))
        .await?
    else {
        return neutral(0.0);
    };

    let mut in_window = Missing::new(&facts, &Facts::of(&premise));
    let on_page = Missing::new(&facts, &page_facts(passage, &in_window).await?);
    if languages == Languages::Different {
        in_window.forget_names();
    }
    let change = change(claim, sentence);
    let mut signals = Signals {
        entailment,
        second_opinion: None,
        key_coverage: list.coverage(&[key]),
        is_fragment: passage.is_heading(key_bytes.start)
            || list.is_cut_off(text, key)
            || is_bare_field(sentence)
            || list.is_other_field(claim, text, key),
        is_multilingual: languages != Languages::English,
        relevance,
        lacks_number: in_window.has_amount()
            || (in_window.has_date() && on_page.has_date())
            || in_window.has_rival_label(&facts, sentence),
        lacks_name: in_window.has_name(),
        differs_in_negation: facts.is_negated() != Facts::of(sentence).is_negated(),
        is_general,
        has_rival_amount: in_window.has_rival_amount(&facts, sentence),
        is_other_subject: change == Some(Change::Subject)
            || in_window.shows_another_subject(claim, sentence),
        is_compound: claim.contains(['，', '；', ';']) || claim.contains(", "),
    };
    if wants_second_opinion && signals.leans_to_contradiction() {
        let closest =
            in_context(list.in_order(text, &window[..window.len().min(RECONSIDERED_SENTENCES)]));
        signals.second_opinion = pool
            .entailment(Model::LargeEnglishNli, &respelt(&closest), &respelt(claim))
            .await?;
    }
    let quotes = list
        .needed(&window)
        .into_iter()
        .map(|index| list.sentences[index].range.clone())
        .collect();
    Ok(Reading::Open { signals, quotes })
}

/// A sentence and its translation have a cosine near 0.8, and two on different subjects under 0.4.
/// The reranker gives such pairs in one language about 9 and 0.
fn relevance_of_cosine(cosine: f32) -> f32 {
    (24.0 * cosine - 10.0).min(10.0)
}

/// Spreads a share of the claim's terms over the range of the reranker's logits.
fn stand_in_relevance(share: f32) -> f32 {
    16.0 * share - 8.0
}

fn preview(claim: &str, text: &str) -> Preview {
    if let Some(verdict) = word_for_word(claim, text) {
        return Preview::Settled(verdict);
    }
    let mut list = Shortlist::new(claim, text);
    list.set_aside(|range| {
        is_mere_mention(&text[range.clone()], claim) || is_snippet_date(text, range)
    });
    let candidates = list.candidates();
    if let Some(copy) = changed_copy(claim, text, &list, &candidates) {
        return Preview::Settled(Verdict::new(
            Stance::Contradicts,
            NEAR_COPY_CONFIDENCE,
            text,
            [copy],
        ));
    }
    let closest: Vec<_> = candidates
        .iter()
        .map(|&index| list.words(text, index))
        .collect();
    let closest = closest.join(" ");
    let is_english_text = is_english(&closest);
    // A claim whose words an English text shares is English, whatever it looks like.
    let is_english_claim =
        is_english(claim) || (is_english_text && list.coverage(&candidates) > 0.7);
    let languages = match (is_english_claim, is_english_text) {
        (true, true) => Languages::English,
        (false, false) if language(claim) == language(&closest) => Languages::SameOther,
        _ => Languages::Different,
    };
    let is_worth_reading = if languages == Languages::Different {
        let facts = Facts::of(claim);
        for sentence in &mut list.sentences {
            sentence.overlap += f32::from(u8::from(shares_anchors(
                &facts,
                &text[sentence.range.clone()],
            )));
        }
        !list.sentences.is_empty()
            && (!is_english_claim
                || list
                    .sentences
                    .iter()
                    .any(|sentence| sentence.overlap >= 1.0))
    } else {
        list.coverage(&candidates) > 0.0
    };
    if is_worth_reading {
        Preview::Open(list, languages)
    } else {
        Preview::Settled(Verdict::neutral(1.0))
    }
}

/// Search engines put the page's date before a snippet, where it would pass for the date of what the snippet tells.
fn is_snippet_date(text: &str, sentence: Range<usize>) -> bool {
    sentence.start == 0
        && text[sentence.end..]
            .trim_start()
            .starts_with(['.', '…', '·'])
        && Facts::of(&text[sentence.clone()])
            .dates()
            .first()
            .is_some_and(|date| date.range() == sentence)
}

/// The sentence that repeats the claim with one fact changed, unless another may bear the claim out, as a row of a table can.
fn changed_copy(
    claim: &str,
    text: &str,
    list: &Shortlist,
    candidates: &[usize],
) -> Option<Range<usize>> {
    let &copy = candidates.iter().find(|&&index| {
        change(claim, list.words(text, index)) == Some(Change::Fact)
            && !list.is_other_field(claim, text, index)
    })?;
    let ours = Facts::of(claim);
    let has_the_facts = |index: usize| {
        let theirs = Facts::of(list.words(text, index));
        let adds = ours.adds_figure_to(&theirs)
            || ours.adds_date_to(&theirs)
            || ours.adds_name_to(&theirs);
        !adds && ours.is_negated() == theirs.is_negated() && list.sentences[index].overlap > 0.8
    };
    (!candidates
        .iter()
        .any(|&index| index != copy && has_the_facts(index)))
    .then(|| list.sentences[copy].range.clone())
}

/// The closest sentence, if it repeats the claim with one word changed, and that word is no synonym.
async fn copy_with_another_word(
    pool: &ModelPool,
    models: Models,
    claim: &str,
    text: &str,
    list: &Shortlist,
) -> Result<Option<Range<usize>>, PortError> {
    let Some(closest) = list
        .candidates()
        .first()
        .copied()
        .filter(|&index| !list.is_other_field(claim, text, index))
    else {
        return Ok(None);
    };
    let sentence = list.words(text, closest);
    let Some(Change::Word([ours, theirs])) = change(claim, sentence) else {
        return Ok(None);
    };
    let logits = pool
        .entailment(models.judge, &sentence[theirs], &claim[ours])
        .await?;
    let differs =
        logits.is_some_and(|[entails, _, contradicts]| entails - contradicts < SYNONYM_MARGIN);
    Ok(differs.then(|| list.sentences[closest].range.clone()))
}

/// Scores sentences by the embedder in place of shared words. False if it cannot be had or none is close.
async fn match_by_meaning(pool: &ModelPool, claim: &str, text: &str, list: &mut Shortlist) -> bool {
    let chosen = list.best_by(MAX_EMBEDDED, |sentence| Some(sentence.overlap));
    let texts: Vec<_> = chosen
        .iter()
        .map(|&index| list.words(text, index))
        .chain([claim])
        .collect();
    let Ok(mut vectors) = pool.embed(Model::MultilingualEmbedder, &texts).await else {
        return false;
    };
    let wanted = vectors.pop().unwrap_or_default();
    list.sentences
        .iter_mut()
        .for_each(|sentence| sentence.overlap = 0.0);
    for (index, vector) in chosen.into_iter().zip(vectors) {
        let cosine: f32 = vector.iter().zip(&wanted).map(|(a, b)| a * b).sum();
        list.sentences[index].overlap = if cosine < LEAST_SIMILARITY {
            0.0
        } else {
            cosine
        };
    }
    list.sentences.iter().any(|sentence| sentence.overlap > 0.0)
}

/// `body`, after each of the publisher, the title and the headings at byte `at` that supplies a term which it lacks.
fn with_context(claim: &str, passage: &Passage<'_>, at: usize, body: String) -> String {
    let (wanted, mut held) = (distinct_terms(claim), distinct_terms(&body));
    let headings = passage
        .section_at(at)
        .into_iter()
        .flat_map(|section| &section.headings);
    let mut premise = String::new();
    for name in passage
        .title
        .into_iter()
        .chain(passage.publisher)
        .chain(headings.map(String::as_str))
    {
        let terms = distinct_terms(name);
        let helps = terms
            .iter()
            .any(|term| wanted.contains(term) && !held.contains(term));
        if helps && name.chars().count() <= MAX_TITLE_CHARS && !is_mere_mention(name, claim) {
            premise.extend([name.trim_end_matches(['.', ' ']), ". "]);
            held.extend(terms);
        }
    }
    premise + &body
}

/// The facts of the whole page, where a date is often given only once. Read only if the window lacks one.
async fn page_facts(passage: &Passage<'_>, in_window: &Missing<'_>) -> Result<Facts, PortError> {
    if !in_window.has_date() {
        return Ok(Facts::default());
    }
    let published = passage
        .published
        .map(|date| date.to_string())
        .unwrap_or_default();
    let page = format!(
        "{published}\n{}\n{}\n{}",
        passage.title.unwrap_or_default(),
        passage.publisher.unwrap_or_default(),
        passage.text
    );
    blocking(move || Ok(Facts::of(&page))).await
}

/// A line such as "Status: Draft" is about its own document alone.
fn is_bare_field(sentence: &str) -> bool {
    sentence.contains(": ") && !sentence.ends_with('.') && sentence.split(' ').count() < 4
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_told_from_a_statement() {
        assert!(is_bare_field("Version: 3.8"));
        assert!(!is_bare_field("Toll: 4.") && !is_bare_field("Update: the lock is open"));
    }
}
