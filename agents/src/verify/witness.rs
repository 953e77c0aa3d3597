//! The part of a source that the judge reads for one claim, with its context.

use std::ops::Range;
use std::sync::Arc;

use admiralty_core::Source;
use admiralty_evidence::{Passage, Section, Verdict};

use crate::data::source_text::{SourceExcerpt, SourceText};
use crate::extract::scope::number_of;
use crate::language::terms::Terms;

pub(crate) struct Witness<'a> {
    pub source: &'a Source,
    pub text: Arc<SourceText>,
    pub excerpt: SourceExcerpt,
    sections: Vec<Section>,
    /// What others call it, if its file's name says so.
    designation: Option<String>,
}

impl<'a> Witness<'a> {
    pub(crate) fn new(
        source: &'a Source,
        text: Arc<SourceText>,
        stretches: Vec<Range<usize>>,
    ) -> Self {
        let (snapshot, mut sections, mut offset) = (&text.snapshot, Vec::new(), 0);
        let all = &snapshot.structure().headings;
        for stretch in stretches.iter().filter(|_| !all.is_empty()) {
            let first = all.partition_point(|heading| heading.bytes.start < stretch.start);
            let inside = all[first..].iter().map(|heading| heading.bytes.clone());
            let inside = inside.take_while(|bytes| bytes.start < stretch.end);
            for bytes in std::iter::once(stretch.start..stretch.start).chain(inside) {
                sections.push(Section {
                    start: offset + bytes.start - stretch.start,
                    body: offset + bytes.end - stretch.start,
                    headings: Vec::from_iter(
                        snapshot
                            .headings_at(bytes.start)
                            .into_iter()
                            .map(str::to_owned),
                    ),
                });
            }
            offset += stretch.len() + SourceExcerpt::GAP.len();
        }
        Self {
            source,
            excerpt: text.joined(stretches),
            text,
            sections,
            designation: number_of(source),
        }
    }

    pub(crate) fn passage(&self) -> Passage<'_> {
        let mut passage = self.speaking(&self.excerpt.text);
        passage.sections = &self.sections;
        passage
    }

    /// Other words, as if this source had said them.
    pub(crate) fn speaking<'b>(&'b self, words: &'b str) -> Passage<'b> {
        let (source, mut passage) = (self.source, Passage::new(words));
        (passage.title, passage.published) = (source.title.as_deref(), source.published);
        passage.publisher = source
            .issuer
            .as_deref()
            .or(source.publisher.as_deref())
            .or(self.designation.as_deref());
        passage
    }

    /// A verdict on the excerpt, with its quotes placed in the whole text.
    pub(crate) fn in_snapshot(&self, verdict: Verdict) -> Verdict {
        let Some(stance) = verdict.stance() else {
            return verdict;
        };
        let quotes = verdict
            .quotes()
            .iter()
            .filter_map(|bytes| self.excerpt.place(bytes));
        Verdict::new(stance, verdict.confidence(), self.text.all(), quotes)
    }

    /// The same source, less the sections for whose first byte `is_left_out` holds.
    pub(crate) fn without(&self, is_left_out: impl Fn(usize) -> bool) -> Self {
        let headings = &self.text.snapshot.structure().headings;
        let mut kept = Vec::new();
        for stretch in &self.excerpt.stretches {
            let starts = headings.iter().map(|heading| heading.bytes.start);
            let inner = starts.filter(|&at| at > stretch.start && at < stretch.end);
            let cuts = Vec::from_iter(
                [stretch.start]
                    .into_iter()
                    .chain(inner)
                    .chain([stretch.end]),
            );
            kept.extend(
                cuts.windows(2)
                    .map(|cut| cut[0]..cut[1])
                    .filter(|bytes| !is_left_out(bytes.start)),
            );
        }
        Self::new(self.source, self.text.clone(), kept)
    }

    /// The words of the names under which it speaks. A title counts only where nothing else says who wrote it.
    pub(crate) fn voice(&self) -> Terms {
        let source = self.source;
        let address = source
            .url
            .split_once("://")
            .map_or(&*source.url, |(_, rest)| {
                rest.split('/').next().unwrap_or(rest)
            });
        let title = source
            .title
            .as_deref()
            .filter(|_| !source.has_url() && source.author.is_none());
        let names = [
            &source.issuer,
            &source.publisher,
            &source.author,
            &source.file,
            &self.designation,
        ];
        let names = Vec::from_iter(
            names
                .into_iter()
                .flatten()
                .map(String::as_str)
                .chain([address])
                .chain(title),
        );
        Terms::of(&names.join(". "))
    }

    /// Its title and its issuer, and the headings and table caption at this byte.
    pub(crate) fn context_at(&self, byte: usize) -> String {
        let names = [&self.source.title, &self.source.issuer, &self.designation]
            .into_iter()
            .flatten()
            .map(String::as_str);
        Vec::from_iter(names.chain(self.text.snapshot.context(&(byte..byte + 1)))).join(". ")
    }
}
