//! Spends the budget on the best sentences, sharing it among the texts and passing over repeats.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::outline::Outline;
use super::{Candidate, Excerpt, cost};
use crate::text::{Facts, differ_in_fact};

/// A text's next sentence counts for `1 + CROWDING * share` times less, by its share of the budget so far.
const CROWDING: f32 = 3.0;
/// The share of a statement's terms that an earlier one must hold for it to be a repeat.
const REPEAT_OVERLAP: f32 = 0.8;

pub(super) fn fill(
    outline: &Outline<'_>,
    mut candidates: Vec<Candidate>,
    budget: usize,
) -> Vec<Excerpt> {
    candidates.sort_by(|a, b| (a.score.total_cmp(&b.score)).then(b.sentence.cmp(&a.sentence)));
    let mut queues = vec![Vec::new(); outline.texts.len()];
    for candidate in candidates {
        queues[outline.sentences[candidate.sentence].text].push(candidate);
    }
    queues.retain(|queue| !queue.is_empty());
    let mut spent = vec![0; queues.len()];
    let mut selection = Selection {
        outline,
        room: budget,
        runs: BTreeMap::new(),
        said: Vec::new(),
    };
    loop {
        let worth = |queue: usize| {
            let share = spent[queue] as f32 / budget as f32;
            Some((
                queue,
                queues[queue].last()?.score / (1.0 + CROWDING * share),
            ))
        };
        let offers = (0..queues.len()).rev().filter_map(worth);
        let Some((queue, _)) = offers.max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return selection.excerpts();
        };
        if let Some(candidate) = queues[queue].pop() {
            spent[queue] += selection.take(outline.statement(candidate.sentence));
        }
    }
}

struct Selection<'a> {
    outline: &'a Outline<'a>,
    room: usize,
    /// The end of each run of chosen sentences, by its start. No two runs of one text touch.
    runs: BTreeMap<usize, usize>,
    said: Vec<Statement<'a>>,
}

impl Selection<'_> {
    /// Adds the sentences if they fit and say something new. Returns the tokens spent.
    fn take(&mut self, sentences: Range<usize>) -> usize {
        let outline = self.outline;
        let touching: Vec<_> = (self.runs.range(..=sentences.end).rev())
            .map(|(&start, &end)| start..end)
            .take_while(|run| run.end >= sentences.start)
            .filter(|run| outline.text_of(run) == outline.text_of(&sentences))
            .collect();
        let joined = touching.iter().fold(sentences.clone(), |all, run| {
            all.start.min(run.start)..all.end.max(run.end)
        });
        let paid: usize = touching.iter().map(|run| cost(outline.wording(run))).sum();
        let price = cost(outline.wording(&joined));
        let Some(room) = (self.room + paid).checked_sub(price) else {
            return 0;
        };
        let statement = Statement::new(outline, &sentences);
        if self.said.iter().any(|earlier| statement.repeats(earlier)) {
            return 0;
        }
        for run in touching {
            self.runs.remove(&run.start);
        }
        self.runs.insert(joined.start, joined.end);
        self.said.push(statement);
        self.room = room;
        price.saturating_sub(paid)
    }

    fn excerpts(&self) -> Vec<Excerpt> {
        let excerpt = |(&start, &end)| Excerpt {
            text: self.outline.text_of(&(start..end)),
            bytes: self.outline.bytes(&(start..end)),
        };
        self.runs.iter().map(excerpt).collect()
    }
}

/// A sentence with those that it leans on.
struct Statement<'a> {
    /// The index of its text.
    text: usize,
    wording: &'a str,
    terms: BTreeSet<usize>,
    leans: bool,
}

impl<'a> Statement<'a> {
    fn new(outline: &'a Outline<'a>, sentences: &Range<usize>) -> Self {
        let parts = outline.sentences[sentences.clone()].iter();
        Self {
            text: outline.text_of(sentences),
            wording: outline.wording(sentences),
            terms: parts.flat_map(|part| &part.terms).copied().collect(),
            leans: sentences.len() > 1,
        }
    }

    fn repeats(&self, earlier: &Self) -> bool {
        // Behind a long antecedent, a few new terms may be all that the last sentence says.
        let overlap = if self.leans { 1.0 } else { REPEAT_OVERLAP };
        let shared = self.terms.intersection(&earlier.terms).count();
        // "Status: Final" says something new in each document that has it.
        if self.text != earlier.text || (shared as f32) < overlap * self.terms.len().max(1) as f32 {
            return false;
        }
        let (ours, theirs) = (Facts::of(self.wording), Facts::of(earlier.wording));
        !(ours.adds_figure_to(&theirs)
            || ours.adds_date_to(&theirs)
            || ours.adds_name_to(&theirs)
            || differ_in_fact(self.wording, earlier.wording))
    }
}
