//! Turns the judge's judgements on one claim into its two sides, one source for each origin.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use admiralty_core::{Claim, PortError, Quote, Source, SourceId, Stance};
use admiralty_evidence::origins::{self, Work};

use crate::context::run::RunContext;
use crate::data::check::Judgement;
use crate::data::ids::{SourceKey, source_key};
use crate::data::source_text::SourceText;
use crate::language::terms::Terms;
use crate::report::exhibits::table_around;

/// Two sources do not write a sentence of this many content words alike by chance.
const COPIED_SENTENCE_TERMS: usize = 14;
/// So much of a long text's opening is compared, to see whether it repeats another.
const OPENING_BYTES: usize = 30_000;
/// Words that credit a point to the name that follows, or that comes before.
const CREDITS: [(&str, &str); 6] = [
    ("according to ", ""),
    ("according to the ", ""),
    ("reported by ", ""),
    ("", " reported"),
    ("", " reports"),
    ("据", ""),
];

/// The sources that a report may refer to, each with its origin and its text.
pub(crate) struct Bibliography<'a> {
    entries: BTreeMap<SourceKey<'a>, Entry>,
}

pub(crate) struct Entry {
    pub id: SourceId,
    pub source: Source,
    text: Arc<SourceText>,
    is_repeat: bool,
}

impl<'a> Bibliography<'a> {
    /// Numbers `sources` in order of first mention, and works out their origins together. Each
    /// comes with the places that are quoted from it.
    pub(crate) async fn new(
        run: &RunContext<'_>,
        sources: Vec<(&'a Source, &[Range<usize>])>,
    ) -> Result<Self, PortError> {
        let mut entries = BTreeMap::new();
        let mut quoted = BTreeMap::<_, Vec<_>>::new();
        for (source, quotes) in sources {
            quoted
                .entry(source_key(source))
                .or_default()
                .extend(quotes.iter().map(|bytes| bytes.start));
            if !entries.contains_key(&source_key(source)) {
                let text = run.ports.text(source).await?;
                let id = SourceId::new(entries.len() + 1);
                entries.insert(
                    source_key(source),
                    Entry {
                        id,
                        source: source.clone(),
                        text,
                        is_repeat: false,
                    },
                );
            }
        }
        let compared = |(entry, quoted): (&Entry, &Vec<usize>)| {
            let text = &entry.text;
            let opening = 0..text.all().floor_char_boundary(OPENING_BYTES);
            let later = quoted.iter().filter(|&&at| at >= opening.end);
            let later =
                later.map(|&at| text.snapshot.passages()[text.snapshot.passage_at(at)].clone());
            text.joined([opening.clone()].into_iter().chain(later).collect())
                .text
        };
        let texts = Vec::from_iter(entries.values().zip(quoted.values()).map(compared));
        let works = entries.values().zip(&texts);
        let works = Vec::from_iter(works.map(|(entry, text)| Work::new(&entry.source, text)));
        let origins = origins::assign(&run.ports.registry, &works);
        for (entry, origin) in entries.values_mut().zip(origins) {
            entry.is_repeat = origin.reason().is_repeat();
            entry.source.primary &= !entry.is_repeat;
            entry.source.origin = origin.key().to_owned();
            entry
                .source
                .notes
                .push(format!("origin: {}", origin.reason()));
        }
        Ok(Self { entries })
    }

    pub(crate) fn entry(&self, source: &'a Source) -> Option<&Entry> {
        self.entries.get(&source_key(source))
    }

    pub(crate) fn into_sources(self) -> BTreeMap<SourceId, Source> {
        self.entries
            .into_values()
            .map(|entry| (entry.id, entry.source))
            .collect()
    }

    /// Fills in the evidence of `claim`.
    pub(crate) fn tally(&self, claim: &mut Claim, judgements: &[&'a Judgement]) {
        for stance in [Stance::Supports, Stance::Contradicts] {
            let mut side: Vec<_> = judgements
                .iter()
                .filter(|judgement| judgement.stance == Some(stance))
                .filter_map(|judgement| {
                    let entry = self.entry(&judgement.source)?;
                    let cut = |bytes: &Range<usize>| {
                        let mut quote = Quote::cut(
                            entry.id,
                            entry.text.all(),
                            bytes.clone(),
                            stance,
                            judgement.confidence,
                        )?;
                        quote.page = entry.source.page_of(bytes.start);
                        quote.table = table_around(&entry.text.snapshot, bytes, &claim.text);
                        let scanned = &entry.text.snapshot.structure().ocr_pages;
                        quote.ocr = quote.page.is_some_and(|page| scanned.contains(&page));
                        Some(quote)
                    };
                    let quotes: Vec<_> = judgement.quotes.iter().filter_map(cut).collect();
                    (!quotes.is_empty()).then_some(Citation {
                        entry,
                        quotes,
                        confidence: judgement.confidence,
                        is_cited: judgement.is_cited,
                    })
                })
                .collect();
            side.sort_by(|a, b| {
                a.standing()
                    .cmp(&b.standing())
                    .then(b.confidence.total_cmp(&a.confidence))
            });
            // Whoever is cited for the point is counted before those who cite them.
            let (citing, own): (Vec<_>, Vec<_>) = side
                .iter()
                .partition(|citation| side.iter().any(|other| citation.credits(other)));
            let (mut counted, mut echoes): (Vec<&Citation<'_>>, Vec<_>) = Default::default();
            for citation in own.into_iter().chain(citing) {
                if counted.iter().any(|other| citation.echoes(other)) {
                    echoes.push(citation.entry.id);
                } else {
                    counted.push(citation);
                }
            }
            let ids = counted.iter().map(|citation| citation.entry.id).collect();
            counted.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
            claim.quotes.extend(
                counted
                    .iter()
                    .flat_map(|citation| citation.quotes.iter().cloned()),
            );
            if stance == Stance::Supports {
                (claim.supporting, claim.echoes) = (ids, echoes);
            } else {
                claim.contradicting = ids;
            }
        }
    }
}

/// One source's part on one side of a claim.
struct Citation<'a> {
    entry: &'a Entry,
    /// Never empty.
    quotes: Vec<Quote>,
    confidence: f32,
    /// Whether the claim was written from it.
    is_cited: bool,
}

impl Citation<'_> {
    fn standing(&self) -> impl Ord + use<> {
        (self.entry.source.tier, !self.is_cited, self.entry.is_repeat)
    }

    /// Whether this adds no origin beside `other`.
    fn echoes(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.quotes[0].text, &other.quotes[0].text);
        let is_copied = ours == theirs && Terms::of(ours).iter().count() >= COPIED_SENTENCE_TERMS;
        self.entry.source.origin == other.entry.source.origin || is_copied || self.credits(other)
    }

    /// Whether this only passes on what the publisher of `other` says. A weaker source cannot
    /// take the place of a stronger one.
    fn credits(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.entry.source, &other.entry.source);
        let Some(publisher) = theirs
            .publisher
            .as_ref()
            .filter(|_| ours.origin != theirs.origin && theirs.tier <= ours.tier)
        else {
            return false;
        };
        let (quote, name) = (self.quotes[0].text.to_lowercase(), publisher.to_lowercase());
        let name = name.strip_prefix("the ").unwrap_or(&name);
        CREDITS
            .iter()
            .any(|(before, after)| quote.contains(&format!("{before}{name}{after}")))
    }
}
