//! The report's headings and fixed phrases, one table a language.

mod de;
mod en;
mod es;
mod fr;
mod ja;
mod notices;
mod zh;

use std::fmt::{Display, Write};

use admiralty_core::{Credibility, Language};
use admiralty_gates::{Gate, Status};

use notices::Notices;

const GATES: [Gate; 6] = [
    Gate::Groundedness,
    Gate::SourceQuality,
    Gate::Coverage,
    Gate::Corroboration,
    Gate::Freshness,
    Gate::SourceCount,
];

/// Each phrase is Markdown. Its comment names what [`fill`] puts for `{0}`, `{1}` and so on.
#[derive(Debug)]
pub(crate) struct Words {
    pub(super) summary: &'static str,
    pub(super) changes: &'static str,
    /// The headings of new claims, changed grades and lost support.
    pub(super) kinds_of_change: [&'static str; 3],
    pub(super) limitations: &'static str,
    /// The kind of flaw, and what has it.
    pub(super) recurring_flaw: &'static str,
    pub(super) review: &'static str,
    /// The end of a flag's name.
    pub(super) partial: &'static str,
    pub(super) nothing_yet: &'static str,
    pub(super) rankings: &'static str,
    pub(super) on_rankings: &'static str,
    pub(super) tracks: [&'static str; 3],
    pub(super) score: &'static str,
    pub(super) flags: [&'static str; 2],
    pub(super) retractions_checked: &'static str,
    pub(super) retractions_unchecked: &'static str,
    pub(super) contradictions: &'static str,
    pub(super) needs_verification: &'static str,
    pub(super) signals: &'static str,
    pub(super) methodology: &'static str,
    pub(super) sources: &'static str,
    pub(super) gates: &'static str,
    pub(super) shortfalls: &'static str,
    pub(super) caveats: &'static str,
    pub(super) run: &'static str,
    pub(super) none_found: &'static str,
    pub(super) none: &'static str,
    pub(super) semicolon: &'static str,
    pub(super) and: &'static str,
    /// The date, the length, sources cited, sources considered, the Tier 1/2 share, the median date.
    pub(super) byline: &'static str,
    /// The signs of grades 1 to 3.
    pub(super) legend: &'static str,
    pub(super) judgement: &'static str,
    pub(super) tiers: &'static str,
    pub(super) one_source: &'static str,
    /// The number of the source that is repeated.
    pub(super) repeats: &'static str,
    pub(super) only_a_signal: &'static str,
    /// The heads of a comparison's two columns.
    pub(super) comparison: [&'static str; 2],
    /// The result of a gate that the user's documents are too few for, and what that means.
    pub(super) out_of_reach: [&'static str; 2],
    /// None for English, in which they print themselves.
    pub(super) notices: Option<Notices>,
    pub(super) judge_unavailable: &'static str,
    pub(super) contested: &'static str,
    pub(super) unverified: &'static str,
    pub(super) disputed: &'static str,
    pub(super) nothing_found: &'static str,
    pub(super) nothing_reached: &'static str,
    pub(super) incomplete: &'static str,
    pub(super) pages_unread: &'static str,
    pub(super) only_signals: &'static str,
    pub(super) on_signals: &'static str,
    pub(super) related: &'static str,
    pub(super) on_related: &'static str,
    pub(super) superseded: &'static str,
    pub(super) no_answer_to: &'static str,
    pub(super) parts: &'static str,
    /// Of a part of the question: answered, contested, unverified, unanswered.
    pub(super) outcomes: [&'static str; 4],
    /// Grades 1 to 6, shown beside the English label. No digits.
    pub(super) labels: [&'static str; 6],
    /// Origins for and against, in that order and with no other digits.
    pub(super) counts: &'static str,
    /// How many sources.
    pub(super) uncounted: &'static str,
    /// The first party's name.
    pub(super) own_statement: &'static str,
    /// The numbers of the pages quoted.
    pub(super) pages: &'static str,
    /// Said of a claim whose quote was recognised from a picture.
    pub(super) ocr: &'static str,
    /// The footnotes.
    pub(super) echoes: &'static str,
    /// A quote.
    pub(super) for_it: &'static str,
    /// Who says it.
    pub(super) for_verbatim: &'static str,
    /// A quote.
    pub(super) against_it: &'static str,
    pub(super) why_contested: &'static str,
    pub(super) why_denied: &'static str,
    pub(super) why_weak_sources: &'static str,
    pub(super) why_unsupported: &'static str,
    /// What it takes, and the label that it would give.
    pub(super) to_settle: &'static str,
    pub(super) one_more_source: &'static str,
    /// Two or more.
    pub(super) more_sources: &'static str,
    /// How many.
    pub(super) resolve: &'static str,
    /// The origins that confirm a claim.
    pub(super) how_to_read: &'static str,
    pub(super) gate_columns: [&'static str; 6],
    /// In the order of [`GATES`].
    pub(super) gate_names: [&'static str; 6],
    /// What each means for the reader when it fails, in the order of [`GATES`].
    pub(super) meanings: [&'static str; 6],
    pub(super) passed: &'static str,
    pub(super) failed: &'static str,
    pub(super) not_measurable: &'static str,
    /// The median, dated sources, undated sources.
    pub(super) median: &'static str,
    /// Sources cited, the floor, sources considered.
    pub(super) few_sources: &'static str,
    /// Sub-questions planned, and the least that the length aims at.
    pub(super) few_sub_questions: &'static str,
    /// How many.
    pub(super) more_caveats: &'static str,
    pub(super) question: &'static str,
    pub(super) profile: &'static str,
    pub(super) since: &'static str,
    pub(super) overlay: &'static str,
    pub(super) models: &'static str,
    /// Searches by service, repeat searches, passages judged.
    pub(super) calls: &'static str,
    /// Pages read, and pages that gave no text.
    pub(super) fetched: &'static str,
    /// Files indexed, unreadable, read and cited.
    pub(super) files: &'static str,
    /// The amount.
    pub(super) cost: &'static str,
    /// The premise, in quotation marks.
    pub(super) false_premise: &'static str,
    pub(super) none_confirmed: &'static str,
    pub(super) inference: &'static str,
    /// The ids of claims.
    pub(super) rests_on: &'static str,
    pub(super) not_found: &'static str,
    pub(super) critical: &'static str,
    pub(super) confidential: &'static str,
    /// How much failed a check.
    pub(super) language_models: &'static str,
    pub(super) models_failed: &'static str,
    /// The model, its role, calls, tokens in, tokens out, the cost.
    pub(super) model_calls: &'static str,
    pub(super) no_language_model: &'static str,
}

impl Words {
    pub(crate) fn of(language: Option<Language>) -> &'static Self {
        match language {
            Some(Language::Chinese) => &zh::WORDS,
            Some(Language::French) => &fr::WORDS,
            Some(Language::German) => &de::WORDS,
            Some(Language::Spanish) => &es::WORDS,
            Some(Language::Japanese) => &ja::WORDS,
            _ => &en::WORDS,
        }
    }

    pub(crate) fn label(&self, credibility: Credibility) -> &'static str {
        self.labels[usize::from(credibility.number()) - 1]
    }

    /// A gate's name and what its failure means.
    pub(crate) fn gate(&self, gate: Gate) -> (String, String) {
        match GATES.iter().position(|&known| known == gate) {
            Some(at) => (self.gate_names[at].to_owned(), self.meanings[at].to_owned()),
            None => (gate.to_string(), gate.remedy().to_string()),
        }
    }

    pub(crate) fn status(&self, status: Status) -> &'static str {
        match status {
            Status::Passed => self.passed,
            Status::Failed => self.failed,
            Status::NotMeasurable => self.not_measurable,
        }
    }
}

/// Fills a phrase in one pass, so that braces in a value stay as they are.
pub(super) fn fill(phrase: &str, values: &[&dyn Display]) -> String {
    let mut pieces = phrase.split(['{', '}']);
    let mut filled = String::new();
    while let Some(literal) = pieces.next() {
        filled.push_str(literal);
        if let Some(value) = pieces
            .next()
            .and_then(|index| values.get(index.parse::<usize>().ok()?))
        {
            let _ = write!(filled, "{value}");
        }
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_its_own_table_with_the_same_blanks() {
        let blanks = |words: &Words| {
            let table = format!("{words:#?}");
            let in_line = |line: &str| {
                (0..9)
                    .filter(|n| line.contains(&format!("{{{n}}}")))
                    .collect::<Vec<_>>()
            };
            table.lines().map(in_line).collect::<Vec<_>>()
        };
        for &language in Language::ALL {
            let words = Words::of(Some(language));
            // English has no table of notices, since they are made in English.
            let like = if words.notices.is_some() {
                &fr::WORDS
            } else {
                &en::WORDS
            };
            assert_eq!(blanks(words), blanks(like), "{language}");
            assert_eq!(words.notices.is_none(), language == Language::English);
            assert_eq!(
                blanks(&Words {
                    notices: None,
                    ..*words
                }),
                blanks(&en::WORDS),
                "{language}"
            );
            assert_eq!(
                words.summary == en::WORDS.summary,
                language == Language::English
            );
        }
    }

    #[test]
    fn a_value_is_never_read_as_a_blank() {
        assert_eq!(fill("{1}, {0}.", &[&"{1}", &2]), "2, {1}.");
    }
}
