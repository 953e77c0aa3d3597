//! An open index: the documents as they were when the corpus was opened.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use admiralty_core::snapshot::{Cache, Snapshot};
use admiralty_core::{Document, PartialDate};
use tantivy::collector::DocSetCollector;
use tantivy::query::TermQuery;
use tantivy::schema::IndexRecordOption;
use tantivy::{DocAddress, Searcher, TantivyError};

use super::bm25::Bm25;
use super::refresh::Manifest;
use super::schema::{Columns, Fields};
use super::script::Script;
use super::terms::QueryTerms;
use super::top::{Place, Ranked, Top};
use crate::Query;

/// Text gathered from the web in one language has a few menus and adverts in another. They are
/// not worth fetching and loading a model for.
const STRAY_PERCENT: u64 = 1;

pub(super) struct Index {
    searcher: Searcher,
    fields: Fields,
    /// One for each segment.
    columns: Vec<Columns>,
    /// From a file's number to its rank by name.
    file_ranks: HashMap<u64, usize>,
    /// Bytes of text, by their documents' script.
    scripts: BTreeMap<Script, u64>,
    query_terms: QueryTerms,
    bm25: Bm25,
    documents: u64,
    /// Locked while a document is loaded, so that searches made together load it once.
    long_documents: Mutex<Cache<Place, (Document, Arc<Snapshot>)>>,
}

impl Index {
    pub(super) fn new(searcher: Searcher, manifest: &Manifest) -> tantivy::Result<Self> {
        let (fields, _) = Fields::with_schema();
        let mut scripts = BTreeMap::new();
        for (&script, bytes) in manifest.files.values().flat_map(|entry| &entry.scripts) {
            *scripts.entry(script).or_insert(0) += bytes;
        }
        Ok(Self {
            fields,
            columns: searcher
                .segment_readers()
                .iter()
                .map(Columns::of)
                .collect::<Result<_, _>>()?,
            file_ranks: manifest
                .files
                .values()
                .map(|entry| entry.number)
                .zip(0..)
                .collect(),
            scripts,
            documents: manifest.files.values().map(|entry| entry.documents).sum(),
            long_documents: Mutex::default(),
            query_terms: QueryTerms::new(),
            bm25: Bm25::new(searcher.clone(), fields.terms)?,
            searcher,
        })
    }

    /// That of each document's first passage.
    pub(super) fn addresses(&self) -> impl Iterator<Item = DocAddress> {
        let segments = (0..).zip(self.searcher.segment_readers());
        let passages = segments.flat_map(|(segment, reader)| {
            reader
                .doc_ids_alive()
                .map(move |doc| DocAddress::new(segment, doc))
        });
        passages.filter(|&address| self.start(address) == 0)
    }

    pub(super) fn documents(&self) -> u64 {
        self.documents
    }

    /// The document that holds the passage at `address`.
    pub(super) fn document(&self, address: DocAddress) -> tantivy::Result<Document> {
        if self.start(address) == 0 {
            return self.fields.document(&self.searcher, address);
        }
        let (file, line) = self.columns_of(address).file_and_line(address.doc_id);
        let first = TermQuery::new(self.fields.key(file, line), IndexRecordOption::Basic);
        let first = self
            .searcher
            .search(&first, &DocSetCollector)?
            .into_iter()
            .next();
        let lost = || TantivyError::FieldNotFound("key".to_owned());
        self.fields
            .document(&self.searcher, first.ok_or_else(lost)?)
    }

    /// The same, with its text and structure apart from it.
    pub(super) fn snapshot(&self, found: &Ranked) -> tantivy::Result<(Document, Arc<Snapshot>)> {
        let cache = self
            .long_documents
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(kept) = cache.get(&found.place) {
            return Ok(kept);
        }
        let mut document = self.document(found.address)?;
        let snapshot = Arc::new(Snapshot::take_from(&mut document));
        if snapshot.is_long() {
            let kept = (document.clone(), Arc::clone(&snapshot));
            cache.insert(found.place, kept, snapshot.text().len());
        }
        Ok((document, snapshot))
    }

    /// The documents with the passages that share most with the query's words, best first.
    pub(super) fn search(&self, query: &Query) -> tantivy::Result<Vec<Ranked>> {
        let mut top = Top::new(query.limit);
        self.bm25
            .score(&self.query_terms.of(&query.text), |address, score| {
                self.offer_at(&mut top, address, self.start(address), score, query.since);
                top.threshold()
            })?;
        Ok(top.into_ranking())
    }

    /// Lets the passage at byte `start` of a document compete for `top`, unless that is known to be older than `since`.
    pub(super) fn offer_at(
        &self,
        top: &mut Top,
        address: DocAddress,
        start: usize,
        score: f32,
        since: Option<PartialDate>,
    ) {
        if !since.is_some_and(|since| self.columns_of(address).is_before(address.doc_id, since)) {
            top.offer(score, self.place(address), address, start);
        }
    }

    /// The script of `text`, if more than a stray part of the corpus is in others.
    pub(super) fn script_to_cross_from(&self, text: &str) -> Option<Script> {
        let script = Script::of_text(text)?;
        let all: u64 = self.scripts.values().sum();
        let foreign = all - self.scripts.get(&script).unwrap_or(&0);
        (foreign * 100 > all * STRAY_PERCENT).then_some(script)
    }

    /// The documents that are mostly in another script, in the order of their files and lines.
    pub(super) fn in_another_script_than(&self, script: Script) -> Vec<DocAddress> {
        let mut found = Vec::from_iter(self.addresses().filter(|&address| {
            self.columns_of(address)
                .is_in_another_script(address.doc_id, script)
        }));
        found.sort_by_cached_key(|&address| self.place(address));
        found
    }

    fn columns_of(&self, address: DocAddress) -> &Columns {
        &self.columns[address.segment_ord as usize]
    }

    fn start(&self, address: DocAddress) -> usize {
        self.columns_of(address).start(address.doc_id)
    }

    fn place(&self, address: DocAddress) -> Place {
        let (file, line) = self.columns_of(address).file_and_line(address.doc_id);
        Place {
            file: self.file_ranks.get(&file).copied().unwrap_or(usize::MAX),
            line,
        }
    }
}
