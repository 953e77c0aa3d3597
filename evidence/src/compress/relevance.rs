//! Scores passages by words and by meaning, and drops those under the budget's quantile.

use std::collections::HashSet;
use std::ops::Range;

use admiralty_core::Embedder;

use super::Candidate;
use super::outline::Outline;

/// The most passages that one call embeds.
pub(super) const MAX_EMBEDDED: usize = 64;
/// The passages above the quantile hold this many budgets of tokens.
const BUDGETS_KEPT: usize = 3;
/// Meaning's share of a passage's score. Words have the rest.
const MEANING: f32 = 0.5;
/// The passage's share of a sentence's score. The sentence's own words have the rest.
const CONTEXT: f32 = 0.6;

/// The sentences of the passages above the quantile, each wording once, scored from 0 to 1.
pub(super) async fn candidates(
    embedder: Option<&dyn Embedder>,
    query: &str,
    outline: &Outline<'_>,
    budget: usize,
) -> Vec<Candidate> {
    let wanted = outline.terms_of(query);
    let by_words = |run: &Range<usize>| word_score(outline, &wanted, run);
    let mut scores: Vec<_> = outline.passages.iter().map(by_words).collect();
    if let Some(embedder) = embedder {
        let shortlist = shortlist(outline, &scores);
        if let Some(cosines) = cosines(embedder, query, outline, &shortlist).await {
            scores.iter_mut().for_each(|score| *score *= 1.0 - MEANING);
            for (passage, cosine) in shortlist.into_iter().zip(cosines) {
                scores[passage] += MEANING * cosine.max(0.0);
            }
        }
    }

    // A text that alone could fill the budget twice over leaves the rest of the room to the others.
    let mut room = budget.saturating_mul(BUDGETS_KEPT);
    let mut room_of_text = vec![room - budget; outline.texts.len()];
    let (mut seen, mut kept) = (HashSet::new(), Vec::new());
    for passage in best_first(outline, &scores).0 {
        let run = &outline.passages[passage];
        let own_room = &mut room_of_text[outline.text_of(run)];
        if room == 0 || *own_room == 0 {
            continue;
        }
        for sentence in run.clone() {
            if seen.insert((
                outline.text_of(run),
                outline.wording(&outline.statement(sentence)),
            )) {
                let tokens = outline.sentences[sentence].tokens;
                (room, *own_room) = (room.saturating_sub(tokens), own_room.saturating_sub(tokens));
                let own = by_words(&(sentence..sentence + 1));
                let score = CONTEXT * scores[passage] + (1.0 - CONTEXT) * own;
                kept.push(Candidate { sentence, score });
            }
        }
    }
    kept
}

/// The share of the query's terms in a run of sentences, rare terms counting for more.
fn word_score(outline: &Outline<'_>, wanted: &[usize], run: &Range<usize>) -> f32 {
    let sentences = &outline.sentences[run.clone()];
    let (mut held, mut all) = (0.0, f32::MIN_POSITIVE);
    for term in wanted {
        all += outline.rarity[*term];
        if (sentences.iter()).any(|sentence| sentence.terms.binary_search(term).is_ok()) {
            held += outline.rarity[*term];
        }
    }
    held / all
}

/// The passages from best to worst, and each one's rank within its text. Ties go to the texts in turn.
fn best_first(outline: &Outline<'_>, scores: &[f32]) -> (Vec<usize>, Vec<usize>) {
    let better = |a: &usize, b: &usize| scores[*b].total_cmp(&scores[*a]);
    let mut order: Vec<_> = (0..scores.len()).collect();
    order.sort_by(better);
    let (mut ranks, mut counts) = (vec![0; scores.len()], vec![0; outline.texts.len()]);
    for &passage in &order {
        let count = &mut counts[outline.text_of(&outline.passages[passage])];
        ranks[passage] = *count;
        *count += 1;
    }
    order.sort_by(|a, b| better(a, b).then(ranks[*a].cmp(&ranks[*b])));
    (order, ranks)
}

/// The passages worth embedding: half are the best of all, and the rest the best of each text in
/// turn, since a text in another language may share no word with the query.
fn shortlist(outline: &Outline<'_>, scores: &[f32]) -> Vec<usize> {
    let (mut order, ranks) = best_first(outline, scores);
    if let Some(rest) = order.get_mut(MAX_EMBEDDED / 2..) {
        rest.sort_by_key(|&passage| ranks[passage]);
    }
    order.truncate(MAX_EMBEDDED);
    order
}

/// Each passage's cosine with the query, unless the embedder fails or its reply makes no sense.
async fn cosines(
    embedder: &dyn Embedder,
    query: &str,
    outline: &Outline<'_>,
    passages: &[usize],
) -> Option<Vec<f32>> {
    let mut texts = vec![query];
    texts.extend((passages.iter()).map(|&passage| outline.wording(&outline.passages[passage])));
    let vectors = embedder.embed(&texts).await.ok()?;
    let (query, vectors) = vectors.split_first()?;
    let cosine = |vector: &Vec<f32>| {
        let cosine: f32 = query.iter().zip(vector).map(|(a, b)| a * b).sum();
        (vector.len() == query.len() && cosine.is_finite()).then_some(cosine)
    };
    let cosines: Vec<_> = vectors.iter().map(cosine).collect::<Option<_>>()?;
    (cosines.len() == passages.len()).then_some(cosines)
}
