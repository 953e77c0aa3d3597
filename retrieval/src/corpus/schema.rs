//! What the index holds for each passage. A document is stored whole with its first.

use admiralty_core::snapshot::Snapshot;
use admiralty_core::{Document, PartialDate};
use chrono::Datelike;
use tantivy::columnar::Column;
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value,
};
use tantivy::{
    DocAddress, DocId, Searcher, SegmentReader, TantivyDocument, TantivyError, Term, doc,
};

use super::script::Script;

pub(super) const ANALYZER: &str = "terms";

/// A word in a title counts as this many in the text.
const TITLE_WEIGHT: usize = 2;

/// A title or heading is indexed with every passage under it, so a longer one is cut.
const CONTEXT_BYTES: usize = 400;

/// Stands for the last day of an undated document, and the script of one without words.
const UNKNOWN: u64 = u64::MAX;

#[derive(Clone, Copy)]
pub(super) struct Fields {
    pub(super) terms: Field,
    /// The number that the manifest gives the document's file.
    pub(super) file: Field,
    line: Field,
    /// The first byte of the passage.
    start: Field,
    /// The file and line, on a document's first passage only.
    key: Field,
    last_day: Field,
    script: Field,
    json: Field,
}

impl Fields {
    pub(super) fn with_schema() -> (Self, Schema) {
        let counted = TextFieldIndexing::default()
            .set_tokenizer(ANALYZER)
            .set_index_option(IndexRecordOption::WithFreqs);
        let mut schema = Schema::builder();
        let fields = Self {
            terms: schema.add_text_field(
                "terms",
                TextOptions::default().set_indexing_options(counted),
            ),
            file: schema.add_u64_field("file", INDEXED | FAST),
            line: schema.add_u64_field("line", FAST),
            start: schema.add_u64_field("start", FAST),
            key: schema.add_bytes_field("key", INDEXED),
            last_day: schema.add_u64_field("last_day", FAST),
            script: schema.add_u64_field("script", FAST),
            json: schema.add_bytes_field("json", STORED),
        };
        (fields, schema.build())
    }

    /// One entry for each passage of `document`, which is on this `line` of `file`.
    pub(super) fn entries(
        self,
        (file, line): (u64, u64),
        script: Option<Script>,
        mut document: Document,
    ) -> tantivy::Result<impl ExactSizeIterator<Item = TantivyDocument>> {
        let mut json = Some(serde_json::to_vec(&document)?);
        let snapshot = Snapshot::take_from(&mut document);
        Ok((0..snapshot.passages().len()).map(move |number| {
            let passage = &snapshot.passages()[number];
            let mut entry = doc!(
                self.file => file,
                self.line => line,
                self.start => passage.start as u64,
                self.last_day => document.published.map_or(UNKNOWN, |date| day_number(date.latest())),
                self.script => script.map_or(UNKNOWN, |script| script as u64),
            );
            if let Some(json) = json.take() {
                entry.add_bytes(self.key, &key(file, line));
                entry.add_bytes(self.json, &json);
            }
            let title = document.title.iter().cycle().take(TITLE_WEIGHT);
            let about = title.chain(&document.issuer).map(String::as_str);
            for text in about.chain(snapshot.context(passage)) {
                entry.add_text(self.terms, &text[..text.floor_char_boundary(CONTEXT_BYTES)]);
            }
            entry.add_text(self.terms, &snapshot.text()[passage.clone()]);
            entry
        }))
    }

    /// What only the first passage of the document on this `line` of `file` has.
    pub(super) fn key(self, file: u64, line: u64) -> Term {
        Term::from_field_bytes(self.key, &key(file, line))
    }

    pub(super) fn document(
        self,
        searcher: &Searcher,
        address: DocAddress,
    ) -> tantivy::Result<Document> {
        let entry: TantivyDocument = searcher.doc(address)?;
        let json = entry
            .get_first(self.json)
            .and_then(|value| value.as_bytes());
        Ok(serde_json::from_slice(json.ok_or_else(|| {
            TantivyError::FieldNotFound("json".to_owned())
        })?)?)
    }
}

fn key(file: u64, line: u64) -> Vec<u8> {
    [file.to_be_bytes(), line.to_be_bytes()].concat()
}

fn day_number(day: chrono::NaiveDate) -> u64 {
    day.num_days_from_ce().unsigned_abs().into()
}

/// What can be known of a segment's passages without loading them.
pub(super) struct Columns {
    file: Column,
    line: Column,
    start: Column,
    last_day: Column,
    script: Column,
}

impl Columns {
    pub(super) fn of(segment: &SegmentReader) -> tantivy::Result<Self> {
        let column = |name| segment.fast_fields().u64(name);
        Ok(Self {
            file: column("file")?,
            line: column("line")?,
            start: column("start")?,
            last_day: column("last_day")?,
            script: column("script")?,
        })
    }

    pub(super) fn file_and_line(&self, doc: DocId) -> (u64, u64) {
        (
            self.file.first(doc).unwrap_or(UNKNOWN),
            self.line.first(doc).unwrap_or(UNKNOWN),
        )
    }

    pub(super) fn start(&self, doc: DocId) -> usize {
        self.start.first(doc).unwrap_or(0) as usize
    }

    pub(super) fn is_before(&self, doc: DocId, since: PartialDate) -> bool {
        self.last_day
            .first(doc)
            .is_some_and(|day| day < day_number(since.earliest()))
    }

    pub(super) fn is_in_another_script(&self, doc: DocId, script: Script) -> bool {
        self.script
            .first(doc)
            .is_some_and(|own| own != UNKNOWN && own != script as u64)
    }
}
