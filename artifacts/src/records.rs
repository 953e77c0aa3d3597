//! The entries of the two JSON files.
//!
//! The fields that the hashbulla/deep-research skill also writes come first. Ours are optional
//! here so that both formats are read by one type.

use admiralty_core::internal::exhibits::{Point, TableExcerpt};
use admiralty_core::{
    Claim, ClaimId, ContentHash, Credibility, Flag, MAX_QUOTE_CHARS, PartialDate, Quote,
    Reliability, Report, Source, SourceId, Stance, SubQuestionId, Tier,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::schema as shape;

/// The `section` of a claim of grade 4 to 6, in every language.
pub(crate) const NEEDS_VERIFICATION: &str = "Needs Verification";
/// The `section` of a sound claim that answers no part of the question, in every language.
pub(crate) const RELATED: &str = "Related facts";
/// The `section` of a claim with a `summary_rank`, in every language.
pub(crate) const SUMMARY: &str = "Executive summary";
/// The section of a written claim that stands under no heading of its own.
pub(crate) const FINDINGS: &str = "Findings";

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Source")]
pub(crate) struct SourceRecord {
    /// Its id in this run. Footnote `[^7]` of the report is `S007`.
    #[schemars(with = "shape::SourceId")]
    pub(crate) id: SourceId,
    /// As given, or `corpus:<relative path>`, with `#L<line>` for a JSON Lines record.
    pub(crate) url: String,
    /// The canonical form, without the scheme.
    url_canonical: Option<String>,
    /// The same, with the host in ASCII.
    url_punycode: Option<String>,
    pub(crate) title: Option<String>,
    pub(crate) publisher: Option<String>,
    pub(crate) author: Option<String>,
    #[schemars(with = "Option<shape::PartialDate>")]
    pub(crate) published_date: Option<PartialDate>,
    #[schemars(with = "shape::PartialDate")]
    pub(crate) accessed_date: PartialDate,
    #[schemars(with = "shape::Tier")]
    pub(crate) domain_tier: Tier,
    #[schemars(with = "shape::Reliability")]
    pub(crate) admiralty_reliability: Reliability,
    /// Null unless Tavily gave one.
    tavily_score: Option<f64>,
    /// What found it.
    retrieval_tool: Option<String>,
    retrieval_query: Option<String>,
    #[schemars(with = "Vec<shape::SubQuestionId>")]
    pub(crate) sub_questions: Vec<SubQuestionId>,
    /// Whether it is first-hand. Never below Tier 2.
    pub(crate) primary_source: bool,
    notes: Option<String>,
    /// Sources with the same origin count once.
    pub(crate) origin: Option<String>,
    /// The hash of its text, under which the store keeps it.
    #[schemars(with = "Option<shape::ContentHash>")]
    pub(crate) snapshot_sha256: Option<ContentHash>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) doi: Option<String>,
    /// The subject whose own site it is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    first_party: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) venue: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<shape::Flag>")]
    flags: Vec<Flag>,
}

impl SourceRecord {
    pub(crate) fn new(id: SourceId, source: &Source) -> Self {
        let source = source.clone();
        Self {
            id,
            url: source.url,
            url_canonical: Some(source.url_canonical),
            url_punycode: Some(source.url_punycode),
            title: source.title,
            publisher: source.publisher.or(source.issuer),
            author: source.author,
            published_date: source.published,
            accessed_date: source.accessed.into(),
            domain_tier: source.tier,
            admiralty_reliability: source.reliability,
            tavily_score: source.tavily_score,
            retrieval_tool: Some(source.retrieval_tool),
            retrieval_query: Some(source.retrieval_query),
            sub_questions: source.sub_questions,
            primary_source: source.primary,
            notes: Some(source.notes.join("; ")),
            origin: Some(source.origin),
            snapshot_sha256: Some(source.snapshot),
            doi: source.doi,
            first_party: source.first_party,
            venue: source.venue,
            flags: source.flags,
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Claim")]
pub(crate) struct ClaimRecord {
    #[schemars(with = "shape::ClaimId")]
    pub(crate) claim_id: ClaimId,
    #[schemars(length(max = MAX_QUOTE_CHARS))]
    pub(crate) claim_text: String,
    /// `Executive summary`, `Related facts` or `Needs Verification`, in any language; else its section's heading.
    pub(crate) section: String,
    /// The best source of each origin in support.
    #[schemars(with = "Vec<shape::SourceId>")]
    pub(crate) supporting_source_ids: Vec<SourceId>,
    /// The best source of each origin against.
    #[schemars(with = "Vec<shape::SourceId>")]
    pub(crate) contradicting_source_ids: Vec<SourceId>,
    #[schemars(with = "shape::Credibility")]
    pub(crate) admiralty_credibility: Credibility,
    pub(crate) label: String,
    /// The number of supporting ids.
    pub(crate) corroboration_count: usize,
    /// How many of them are Tier 1 or 2.
    pub(crate) independent_tier12_count: u32,
    pub(crate) primary_source_present: bool,
    /// The best quote.
    pub(crate) anchor: Option<Anchor>,
    notes: Option<String>,
    #[schemars(with = "Option<shape::SubQuestionId>")]
    pub(crate) sub_question: Option<SubQuestionId>,
    #[schemars(range(min = 1, max = 5))]
    pub(crate) summary_rank: Option<u8>,
    /// Sources not counted, because their origin already is.
    #[serde(default)]
    #[schemars(with = "Vec<shape::SourceId>")]
    pub(crate) echo_source_ids: Vec<SourceId>,
    /// At least one for each id on either side.
    #[serde(default)]
    pub(crate) quotes: Vec<QuoteRecord>,
    /// The sentence or cell that makes the claim, if a language model wrote the report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) sentence: Option<String>,
    /// Its place in a chart, if it is one of three or more dated values of one quantity: `series`, `date`, `value` and `label`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    pub(crate) point: Option<Point>,
}

impl ClaimRecord {
    pub(crate) fn new(
        report: &Report,
        claim: &Claim,
        section: &str,
        sentence: Option<&str>,
    ) -> Self {
        let grade = report.grade(claim);
        let best = claim.quotes.iter().min_by_key(|quote| quote.stance);
        let mut supporters = claim
            .supporting
            .iter()
            .filter_map(|id| report.sources.get(id));
        Self {
            claim_id: claim.id,
            claim_text: claim.text.clone(),
            section: section.to_owned(),
            supporting_source_ids: claim.supporting.clone(),
            contradicting_source_ids: claim.contradicting.clone(),
            admiralty_credibility: claim.credibility,
            label: claim.credibility.label().to_owned(),
            corroboration_count: claim.supporting.len(),
            independent_tier12_count: grade.counts().support(),
            primary_source_present: supporters.any(|source| source.primary),
            anchor: best.map(|quote| Anchor {
                anchor_type: "verbatim_quote".to_owned(),
                quote: Some(quote.text.clone()),
            }),
            notes: Some(match &claim.working {
                Some(working) => format!("{}; worked out: {working}", grade.rule()),
                None => grade.rule().to_string(),
            }),
            sub_question: Some(claim.sub_question),
            summary_rank: claim.summary_rank,
            echo_source_ids: claim.echoes.clone(),
            quotes: claim.quotes.iter().map(QuoteRecord::new).collect(),
            sentence: sentence.map(str::to_owned),
            point: claim.point.clone(),
        }
    }

    pub(crate) fn sides(&self) -> [(Stance, &[SourceId]); 2] {
        [
            (Stance::Supports, &self.supporting_source_ids),
            (Stance::Contradicts, &self.contradicting_source_ids),
        ]
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Anchor {
    anchor_type: String,
    #[schemars(length(max = MAX_QUOTE_CHARS))]
    pub(crate) quote: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Quote")]
pub(crate) struct QuoteRecord {
    #[schemars(with = "shape::SourceId")]
    pub(crate) source_id: SourceId,
    #[schemars(with = "shape::Stance")]
    pub(crate) stance: Stance,
    #[schemars(length(max = MAX_QUOTE_CHARS))]
    pub(crate) quote: String,
    /// `[start, end)` in Unicode scalar values of the snapshot.
    pub(crate) char_range: [usize; 2],
    confidence: Option<f64>,
    /// The page or slide on which it starts, from 1, if its source has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) page: Option<usize>,
    /// Whether it was recognised from a picture of the page, and so may hold misread characters.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    ocr: bool,
    /// The table around it, if it stands in one: `caption`, `rows` with the headers first, and the `marked` cells as row and column.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    pub(crate) table: Option<TableExcerpt>,
}

impl QuoteRecord {
    fn new(quote: &Quote) -> Self {
        Self {
            source_id: quote.source,
            stance: quote.stance,
            quote: quote.text.clone(),
            char_range: [quote.chars.start, quote.chars.end],
            confidence: Some((f64::from(quote.confidence) * 1e3).round() / 1e3),
            page: quote.page,
            ocr: quote.ocr,
            table: quote.table.clone(),
        }
    }
}
