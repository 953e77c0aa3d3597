//! Every limit on how much a run searches, reads, checks and writes.
//!
//! Thresholds and weights, which decide what is good and not how much of it is wanted, stay beside
//! the code that uses them. The number of sub-questions and of rounds is part of [`Length`].

use admiralty_core::{Kind, Length, Strategy, SubQuestion};

/// The limits for one length of report.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Depth {
    pub plan: PlanDepth,
    pub gather: GatherDepth,
    pub extract: ExtractDepth,
    pub research: ResearchDepth,
    pub write: WriteDepth,
    pub verify: VerifyDepth,
    pub report: ReportDepth,
    pub review: ReviewDepth,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct PlanDepth {
    /// What is kept of a model's plan: for each sub-question, and in all.
    pub queries: usize,
    pub premises: usize,
    /// The user's own choice of sites that are mapped for a factual sub-question.
    pub mapped_sites: usize,
    /// The best findings, and the names in them, that a later query takes up.
    pub findings_followed: usize,
    pub names_followed: usize,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct GatherDepth {
    results: usize,
    /// No search of local files goes on past this many results.
    pub deepest_search: usize,
    pages: usize,
    /// How many of a visit's pages may be in Tier 3, and in Tier 4, which only gives signals.
    pub tier_three_pages: usize,
    pub tier_four_pages: usize,
    /// A publisher's later pages wait behind every other's, since together they are one origin.
    pub pages_per_publisher: usize,
    /// The rows of a reading list or a table of tools.
    pub ranked_rows: usize,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct ExtractDepth {
    /// The documents read for a sub-question, and the statements that the reranker sees.
    pub candidates: usize,
    /// The same for one that narrows another.
    pub narrow_candidates: usize,
    /// The passages read in each long document.
    pub passages: usize,
    /// The documents whose statements the reranker or a model sees, and how many may be below Tier 2.
    pub documents: usize,
    pub weak_documents: usize,
    /// No document gives more, unless the others have too few to fill the list.
    pub statements_per_document: usize,
    /// The documents from which a sub-question's drafts may come.
    pub documents_drafted: usize,
    /// The passages that the reader sees for a sub-question, and their bytes in all.
    pub passages_read: usize,
    pub bytes_read: usize,
    /// Where no answer is plain: the whole passages that are reranked, and the best of them that are read.
    pub passages_reranked: usize,
    pub passages_read_again: usize,
    /// The passages that a chain may have, the results of each hop's search, the chains that are
    /// ranked at each hop, and those that are kept.
    pub chain_length: usize,
    pub hop_results: usize,
    pub chains_ranked: usize,
    pub chains: usize,
    /// The passages that are ranked for an open question, and the findings that it gets.
    pub survey_passages: usize,
    pub survey_findings: usize,
    /// The answers that one part of a question gets, and the related facts of a whole report.
    pub answers: usize,
    pub related: usize,
    /// Each visit's best drafts that go into memory, beside those that become claims.
    pub remembered_drafts: usize,
    /// The claims that one round adds for a factual sub-question, and for any other.
    claims: (usize, usize),
}

/// A model whose context is too small for these gets less.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ResearchDepth {
    pub researchers: usize,
    pub turns: usize,
    /// What one turn may ask for, and the tokens of results that it is shown.
    pub searches: usize,
    pub readings: usize,
    pub result_tokens: usize,
    /// For one search: the sources looked into, the passages ranked in each, and the unread pages listed.
    pub sources: usize,
    pub passages: usize,
    pub leads: usize,
    /// The passages that all the researchers may keep between them.
    pub kept: usize,
    /// Those kept for each sub-question when no model chooses.
    pub kept_by_rule: usize,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct WriteDepth {
    /// The tokens of passages that the writer sees, at first and when it revises.
    pub passage_tokens: usize,
    pub revision_tokens: usize,
    /// The length asked for, unless the user's instructions say otherwise.
    pub words: usize,
    /// The most sentences and cells that are checked.
    pub lines: usize,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct VerifyDepth {
    /// An origin's other sources are judged too, since one may be a copy with the fact changed.
    pub sources_per_origin: usize,
    /// More pages are kept than can be judged, since many may turn out to be copies of one.
    pub near_pages_per_origin: usize,
    /// The passages of a long source that are read for one claim.
    pub passages_per_source: usize,
    /// Sources that agree with a claim are always closer to it, so places are kept for those that seem not to.
    pub places_for_dissent: usize,
    /// A claim's unsure neutral verdicts that go to the second judge, and how much it sees of each source.
    pub neutral_doubts: usize,
    pub tokens_for_second_judge: usize,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct ReportDepth {
    pub signals: usize,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct ReviewDepth {
    /// The conflicts that a model may propose, and those that one round searches again for.
    pub proposed_conflicts: usize,
    pub conflicts_per_round: usize,
    pub rubric_points: usize,
    pub gaps_per_round: usize,
    /// How often the draft is scored, and how often the blue team may patch it.
    pub scorings: usize,
    pub defences: usize,
    /// The flaws that a model may report at once, and the findings that are recalled for each.
    pub flaws: usize,
    pub recalled_findings: usize,
    /// The sub-questions that may stand in for those that failed.
    pub replacements: usize,
}

impl Depth {
    pub(crate) fn of(length: Length) -> Self {
        let by_length = |short, standard, exhaustive| match length {
            Length::Short => short,
            Length::Exhaustive => exhaustive,
            _ => standard,
        };
        Self {
            plan: PlanDepth {
                queries: 3,
                premises: 3,
                mapped_sites: 3,
                findings_followed: 2,
                names_followed: 3,
            },
            gather: GatherDepth {
                results: 10,
                deepest_search: 200,
                pages: 10,
                tier_three_pages: 3,
                tier_four_pages: 2,
                pages_per_publisher: 3,
                ranked_rows: 10,
            },
            extract: ExtractDepth {
                candidates: 40,
                narrow_candidates: 12,
                passages: 48,
                documents: 10,
                weak_documents: 4,
                statements_per_document: 6,
                documents_drafted: 7,
                passages_read: 10,
                bytes_read: 5_000,
                passages_reranked: 32,
                passages_read_again: 4,
                chain_length: 3,
                hop_results: 12,
                chains_ranked: 8,
                chains: 2,
                survey_passages: by_length(16, 26, 40),
                survey_findings: by_length(6, 12, 24),
                answers: 5,
                related: by_length(2, 4, 12),
                remembered_drafts: 10,
                claims: (by_length(7, 9, 9), by_length(2, 4, 4)),
            },
            research: ResearchDepth {
                researchers: by_length(2, 4, 8),
                turns: by_length(3, 4, 5),
                searches: 3,
                readings: 8,
                result_tokens: by_length(3_300, 6_500, 9_000),
                sources: 7,
                passages: 4,
                leads: 4,
                kept: by_length(52, 140, 320),
                kept_by_rule: by_length(6, 8, 10),
            },
            write: WriteDepth {
                passage_tokens: by_length(15_000, 42_000, 90_000),
                revision_tokens: by_length(4_500, 16_000, 30_000),
                words: by_length(750, 1_400, 3_000),
                lines: by_length(200, 400, 800),
            },
            verify: VerifyDepth {
                sources_per_origin: 3,
                near_pages_per_origin: 6,
                passages_per_source: 6,
                places_for_dissent: 3,
                neutral_doubts: 2,
                tokens_for_second_judge: 200,
            },
            report: ReportDepth { signals: 3 },
            review: ReviewDepth {
                proposed_conflicts: 10,
                conflicts_per_round: 2,
                rubric_points: 8,
                gaps_per_round: 3,
                scorings: 3,
                defences: 3,
                flaws: 6,
                recalled_findings: 8,
                replacements: 4,
            },
        }
    }
}

/// The passages of a long source that are read for a sentence that cites all of it.
pub(crate) const CITED_PASSAGES: usize = 10;

/// The most names of a question whose own sites are looked up, at any length.
pub(crate) const MOST_SUBJECTS: usize = 6;

impl GatherDepth {
    /// The results that one search asks for.
    pub(crate) fn results(&self, part: &SubQuestion) -> usize {
        self.results
            * if part.strategy == Strategy::Broad {
                3
            } else {
                1
            }
    }

    /// The new pages that one visit to a sub-question reads.
    pub(crate) fn pages(&self, part: &SubQuestion) -> usize {
        self.pages
            * if part.strategy == Strategy::Broad {
                2
            } else {
                1
            }
    }
}

impl ExtractDepth {
    /// The most claims that one round adds for a sub-question.
    pub(crate) fn claims(&self, part: &SubQuestion) -> usize {
        if part.kind == Kind::Factual {
            self.claims.0
        } else {
            self.claims.1
        }
    }
}
