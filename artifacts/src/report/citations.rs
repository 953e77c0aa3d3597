//! The lines that tie words to sources. [`Mark`] gives the shape that each must keep.

use std::collections::BTreeSet;

use admiralty_core::{Claim, Flag, SourceId};

use super::words::fill;
use super::{HEADING_CHARS, Page};
use crate::mark::{Mark, grade_sign, rating};
use crate::text::{address, escape, joined, shorten};

pub(super) fn references<'a>(ids: impl IntoIterator<Item = &'a SourceId>) -> String {
    let mut numbers: Vec<_> = ids.into_iter().map(|id| id.number()).collect();
    numbers.sort_unstable();
    numbers
        .iter()
        .map(|number| format!("[^{number}]"))
        .collect()
}

fn name(text: &str) -> String {
    escape(&shorten(text, HEADING_CHARS))
}

impl Page<'_> {
    /// With its grade in full.
    pub(super) fn claim_line(&self, claim: &Claim) -> String {
        self.line(claim, true)
    }

    /// For running text: a sound claim with its grade as a short mark.
    pub(super) fn short_line(&self, claim: &Claim) -> String {
        self.line(claim, claim.credibility.needs_verification())
    }

    fn line(&self, claim: &Claim, is_full: bool) -> String {
        let (words, counts) = (self.words, self.report.counts(claim));
        let (label, gloss) = (claim.credibility.label(), words.label(claim.credibility));
        let is_uncounted = |id: &SourceId| {
            self.report
                .sources
                .get(id)
                .is_some_and(|source| !source.tier.is_trusted())
        };
        let uncounted = claim.cited().filter(is_uncounted).count();
        let supporters = claim
            .supporting
            .iter()
            .filter_map(|id| self.report.sources.get(id));
        let rests_on = |flag| {
            !claim.supporting.is_empty()
                && supporters
                    .clone()
                    .all(|source| source.flags.contains(&flag))
        };
        let flags = [Flag::AbstractOnly, Flag::Preprint].map(rests_on);
        let speakers: BTreeSet<_> = supporters
            .filter_map(|source| source.first_party.as_deref())
            .collect();
        let remarks = [
            (is_full && gloss != label).then(|| gloss.to_owned()),
            (is_full || !claim.contradicting.is_empty()).then(|| {
                fill(words.counts, &[&counts.support(), &counts.against()])
                    + &references(&claim.contradicting)
            }),
            self.pages_of(claim),
            claim
                .quotes
                .iter()
                .any(|quote| quote.ocr)
                .then(|| words.ocr.to_owned()),
            (!speakers.is_empty()).then(|| {
                fill(
                    words.own_statement,
                    &[&joined(speakers.into_iter().map(name), ", ")],
                )
            }),
            flags[0].then(|| words.flags[0].to_owned()),
            flags[1].then(|| words.flags[1].to_owned()),
            (uncounted > 0).then(|| fill(words.uncounted, &[&uncounted])),
            (!claim.echoes.is_empty()).then(|| fill(words.echoes, &[&references(&claim.echoes)])),
        ];
        let (text, support) = (escape(&claim.text), references(&claim.supporting));
        let remarks = joined(remarks.iter().flatten(), words.semicolon);
        let (sign, mark) = (grade_sign(claim.credibility), Mark::Claim(claim.id));
        match is_full {
            true => format!("{text}{support} **{label}** ({remarks}) {mark}"),
            false if remarks.is_empty() => format!("{text}{support}{sign} {mark}"),
            false => format!("{text}{support}{sign} ({remarks}) {mark}"),
        }
    }

    /// The page of the best quote of each source in its support, in the order of their footnotes.
    pub(super) fn pages_of(&self, claim: &Claim) -> Option<String> {
        let sources: BTreeSet<_> = claim.supporting.iter().collect();
        let page = |&id: &&SourceId| {
            let best = claim.quotes.iter().find(|quote| quote.source == *id)?;
            let page = fill(self.words.pages, &[&best.page?]);
            Some(if sources.len() > 1 {
                format!("{id} {page}")
            } else {
                page
            })
        };
        Some(joined(sources.iter().filter_map(page), ", ")).filter(|pages| !pages.is_empty())
    }

    pub(super) fn quote_line(&self, source: SourceId, quote: &str, mark: Mark) -> String {
        format!(
            "“{}”{} — {} {mark}",
            escape(quote),
            references([&source]),
            self.speaker(source)
        )
    }

    /// Who says it and when, as far as is known.
    pub(super) fn speaker(&self, id: SourceId) -> String {
        let Some(source) = self.report.sources.get(&id) else {
            return id.to_string();
        };
        let who = source
            .publisher
            .as_ref()
            .or(source.issuer.as_ref())
            .or(source.title.as_ref())
            .unwrap_or(&source.url);
        joined(
            [
                Some(name(who)),
                source.published.map(|date| date.to_string()),
            ]
            .iter()
            .flatten(),
            ", ",
        )
    }

    /// For a source that is listed and not cited: which one it repeats, or that it is only a signal.
    fn why_uncounted(&self, id: SourceId) -> Option<String> {
        let (claims, sources) = (&self.report.claims, &self.report.sources);
        if claims
            .iter()
            .any(|claim| claim.cited().any(|cited| cited == id))
        {
            return None;
        }
        let Some(claim) = claims.iter().find(|claim| claim.echoes.contains(&id)) else {
            return Some(self.words.only_a_signal.to_owned());
        };
        let origin = |id| sources.get(id).map(|source| &source.origin);
        let repeated = claim
            .supporting
            .iter()
            .find(|other| origin(other) == origin(&id))
            .or(claim.supporting.first())?;
        Some(fill(self.words.repeats, &[&repeated.number()]))
    }

    pub(super) fn footnotes(&self) -> String {
        let notes = self.report.sources.iter().map(|(id, source)| {
            let names = [&source.title, &source.author, &source.publisher]
                .into_iter()
                .flatten();
            let mut parts: Vec<_> = names
                .map(|text| name(text))
                .filter(|text| !text.is_empty())
                .collect();
            parts.dedup();
            parts.extend(source.published.map(|date| date.to_string()));
            let flags = [Flag::AbstractOnly, Flag::Preprint]
                .into_iter()
                .zip(self.words.flags);
            parts.extend(
                flags
                    .filter(|(flag, _)| source.flags.contains(flag))
                    .map(|(_, words)| words.to_owned()),
            );
            let quotes = self.report.claims.iter().flat_map(|claim| &claim.quotes);
            let pages: BTreeSet<_> = quotes
                .filter(|quote| quote.source == *id)
                .filter_map(|quote| quote.page)
                .collect();
            parts.extend(
                (!pages.is_empty()).then(|| fill(self.words.pages, &[&joined(&pages, ", ")])),
            );
            parts.extend(self.why_uncounted(*id));
            parts.extend([
                address(&source.url),
                rating(source.tier, source.reliability),
            ]);
            format!("{}: {}", references([id]), parts.join(" · "))
        });
        joined(notes, "\n")
    }
}
