//! What the index holds for each document.

use admiralty_core::{Document, PartialDate};
use chrono::Datelike;
use tantivy::columnar::Column;
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value,
};
use tantivy::{DocAddress, DocId, Searcher, SegmentReader, TantivyDocument, TantivyError, doc};

use super::script::Script;

pub(super) const ANALYZER: &str = "terms";

/// A word in a title counts as this many in the text.
const TITLE_WEIGHT: usize = 2;

/// Stands for the last day of an undated document, and the script of one without words.
const UNKNOWN: u64 = u64::MAX;

#[derive(Clone, Copy)]
pub(super) struct Fields {
    pub(super) terms: Field,
    /// The number that the manifest gives the document's file.
    pub(super) file: Field,
    line: Field,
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
            last_day: schema.add_u64_field("last_day", FAST),
            script: schema.add_u64_field("script", FAST),
            json: schema.add_bytes_field("json", STORED),
        };
        (fields, schema.build())
    }

    pub(super) fn entry(
        self,
        file: u64,
        line: u64,
        script: Option<Script>,
        document: &Document,
    ) -> tantivy::Result<TantivyDocument> {
        let mut entry = doc!(
            self.file => file,
            self.line => line,
            self.last_day => document.published.map_or(UNKNOWN, |date| day_number(date.latest())),
            self.script => script.map_or(UNKNOWN, |script| script as u64),
            self.json => serde_json::to_vec(document)?,
        );
        document
            .title
            .iter()
            .cycle()
            .take(TITLE_WEIGHT)
            .for_each(|title| entry.add_text(self.terms, title));
        entry.add_text(self.terms, &document.text);
        Ok(entry)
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

fn day_number(day: chrono::NaiveDate) -> u64 {
    day.num_days_from_ce().unsigned_abs().into()
}

/// What can be known of a segment's documents without loading them.
pub(super) struct Columns {
    file: Column,
    line: Column,
    last_day: Column,
    script: Column,
}

impl Columns {
    pub(super) fn of(segment: &SegmentReader) -> tantivy::Result<Self> {
        let column = |name| segment.fast_fields().u64(name);
        Ok(Self {
            file: column("file")?,
            line: column("line")?,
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
