//! The comments that tell `verify` what a line of the report is, whatever its language.

use std::fmt;

use admiralty_core::{ClaimId, Credibility, Reliability, SubQuestionId, Tier};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    /// `## Heading`
    Section(Section),
    /// `- Text[^for] **LABEL** (count for, count against, [^against] and [^echoes])`, which has no
    /// list marker in a paragraph. From format 2, a sound claim may be `- Text[^for]③ (remarks)`.
    Claim(ClaimId),
    /// `- Words “quote”[^source] words`, where the quote is in the evidence.
    Quote,
    /// The same, where the quote is from a Tier 4 source.
    Signal,
    /// `*Words* text *(words C001, C002)*`
    Inference,
    /// `| subject | text[^for] *(C001, words)* | words` and a closing `|` after the mark.
    Row,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    Changes,
    Summary,
    Findings(SubQuestionId),
    /// One that a language model wrote, other than its first.
    Written,
    Related,
    Contradictions,
    NeedsVerification,
    Signals,
    Rankings,
    Limitations,
    Methodology,
    Sources,
}

const NAMES: [(Mark, &str); 15] = [
    (Mark::Section(Section::Written), "written"),
    (Mark::Section(Section::Related), "related"),
    (Mark::Section(Section::Rankings), "rankings"),
    (Mark::Section(Section::Changes), "changes"),
    (Mark::Section(Section::Limitations), "limitations"),
    (Mark::Section(Section::Summary), "summary"),
    (Mark::Section(Section::Contradictions), "contradictions"),
    (
        Mark::Section(Section::NeedsVerification),
        "needs-verification",
    ),
    (Mark::Section(Section::Signals), "signals"),
    (Mark::Section(Section::Methodology), "methodology"),
    (Mark::Section(Section::Sources), "sources"),
    (Mark::Quote, "quote"),
    (Mark::Signal, "signal"),
    (Mark::Inference, "inference"),
    (Mark::Row, "row"),
];

impl Mark {
    /// Parts a line from the mark that ends it.
    pub(crate) fn split(line: &str) -> Option<(&str, Self)> {
        let line = line.strip_suffix(" |").unwrap_or(line);
        let (text, name) = line.strip_suffix(" -->")?.rsplit_once(" <!-- ")?;
        let named = NAMES
            .iter()
            .find(|(_, known)| *known == name)
            .map(|&(mark, _)| mark);
        let claim = || name.parse().ok().map(Self::Claim);
        let findings = || {
            name.parse()
                .ok()
                .map(|id| Self::Section(Section::Findings(id)))
        };
        Some((text, named.or_else(claim).or_else(findings)?))
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name: &dyn fmt::Display = match self {
            Self::Claim(id) => id,
            Self::Section(Section::Findings(id)) => id,
            _ => NAMES
                .iter()
                .find(|(mark, _)| mark == self)
                .map_or(&"", |(_, name)| name),
        };
        write!(f, "<!-- {name} -->")
    }
}

/// Follows each sentence and cell of a written body, in format 2: `Text[^for]③ (pages) <!-- says C001 C002 -->`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SentenceMark {
    /// Whether it only rests on its claims, and does not make them.
    pub(crate) is_judgement: bool,
    pub(crate) claims: Vec<ClaimId>,
}

/// Stands after a judgement, where a fact has its grade.
pub(crate) const JUDGEMENT_SIGN: char = '◇';

/// A grade as a short mark.
pub(crate) fn grade_sign(grade: Credibility) -> char {
    ['①', '②', '③', '④', '⑤', '⑥'][usize::from(grade.number()) - 1]
}

/// The grades that a short mark may stand for.
pub(crate) const SOUND: [Credibility; 3] = [
    Credibility::Confirmed,
    Credibility::ProbablyTrue,
    Credibility::PossiblyTrue,
];

impl SentenceMark {
    /// Reads a comment, with or without its opening and its end.
    pub(crate) fn parse(comment: &str) -> Option<Self> {
        let mut words = comment
            .trim_start_matches("<!--")
            .trim_end_matches("-->")
            .split_whitespace();
        let is_judgement = match words.next()? {
            "says" => false,
            "judgement" => true,
            _ => return None,
        };
        Some(Self {
            is_judgement,
            claims: words.map(|id| id.parse().ok()).collect::<Option<_>>()?,
        })
    }
}

impl fmt::Display for SentenceMark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_judgement {
            "<!-- judgement"
        } else {
            "<!-- says"
        })?;
        self.claims.iter().try_for_each(|id| write!(f, " {id}"))?;
        f.write_str(" -->")
    }
}

/// What ends a footnote's definition, in every language.
pub(crate) fn rating(tier: Tier, reliability: Reliability) -> String {
    format!("Tier {tier}, Admiralty {reliability}")
}
