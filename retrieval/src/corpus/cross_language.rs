//! Finds, by meaning, the documents that a query's words cannot match.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use admiralty_core::{Caveat, ContentHash, Embedder, PortError, blocking};
use tantivy::DocAddress;

use super::index::Index;
use super::passages::{Passage, foreign_passages};
use super::script::Script;
use super::top::{Ranked, Top};
use super::vector_cache::VectorCache;
use crate::Query;

/// The least cosine at which a passage is taken to be on the query's subject.
const SIMILARITY_FLOOR: f32 = 0.45;

/// How many passages are embedded and saved at a time.
const BATCH: usize = 64;

/// A vector for each passage, beside its document and its first byte.
type Vectors = Arc<[(DocAddress, usize, Vec<f32>)]>;

pub(super) struct CrossLanguage {
    embedder: Arc<dyn Embedder>,
    cache: VectorCache,
    /// By the script of the query. Held while embedding, so that searches do not repeat the work.
    vectors: tokio::sync::Mutex<BTreeMap<Script, Vectors>>,
    caveats: Mutex<BTreeSet<Caveat>>,
}

impl CrossLanguage {
    pub(super) fn new(embedder: Arc<dyn Embedder>, index_folder: &Path) -> Self {
        let cache = VectorCache::new(index_folder, embedder.name());
        Self {
            embedder,
            cache,
            vectors: Default::default(),
            caveats: Default::default(),
        }
    }

    pub(super) fn caveats(&self) -> BTreeSet<Caveat> {
        self.caveats
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    fn note(&self, caveat: Caveat) {
        self.caveats
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(caveat);
    }

    /// The closest documents in other scripts, best first. A failure gives a caveat and none.
    pub(super) async fn search(
        &self,
        index: &Arc<Index>,
        query: &Query,
        passage_limit: usize,
    ) -> Vec<Ranked> {
        let Some(script) = index.script_to_cross_from(&query.text) else {
            return Vec::new();
        };
        self.closest(index, query, script, passage_limit)
            .await
            .unwrap_or_else(|error| {
                self.note(Caveat::ModelUnavailable {
                    role: "embedding".to_owned(),
                    cause: error.to_string(),
                });
                Vec::new()
            })
    }

    async fn closest(
        &self,
        index: &Arc<Index>,
        query: &Query,
        script: Script,
        passage_limit: usize,
    ) -> Result<Vec<Ranked>, PortError> {
        let vectors = self.vectors_for(index, script, passage_limit).await?;
        if vectors.is_empty() {
            return Ok(Vec::new());
        }
        let asked = self.embed(&[&query.text]).await?.concat();
        let (index, limit, since) = (Arc::clone(index), query.limit, query.since);
        blocking(move || {
            let mut top = Top::new(limit);
            for (document, start, vector) in vectors.iter() {
                if vector.len() != asked.len() {
                    return Err(PortError::permanent("it gave vectors of different lengths"));
                }
                let cosine: f32 = vector.iter().zip(&asked).map(|(a, b)| a * b).sum();
                if cosine >= SIMILARITY_FLOOR {
                    index.offer_at(&mut top, *document, *start, cosine, since);
                }
            }
            Ok(top.into_ranking())
        })
        .await
    }

    async fn vectors_for(
        &self,
        index: &Arc<Index>,
        script: Script,
        limit: usize,
    ) -> Result<Vectors, PortError> {
        let mut known = self.vectors.lock().await;
        if let Some(vectors) = known.get(&script) {
            return Ok(Arc::clone(vectors));
        }
        let outcome = self.embed_passages(index, script, limit).await;
        // Only a failure that may pass is worth another try at the next search.
        if !matches!(outcome, Err(PortError::Transient(_))) {
            known.insert(script, outcome.clone().unwrap_or_default());
        }
        outcome
    }

    async fn embed_passages(
        &self,
        index: &Arc<Index>,
        script: Script,
        limit: usize,
    ) -> Result<Vectors, PortError> {
        let (index, cache) = (Arc::clone(index), self.cache.clone());
        let (passages, whole, mut vectors) = blocking(move || {
            let (passages, whole) =
                foreign_passages(&index, script, limit).map_err(PortError::permanent)?;
            let passages = Vec::from_iter(
                passages
                    .into_iter()
                    .map(|passage| (ContentHash::of(&passage.text), passage)),
            );
            let vectors = cache.load(&passages.iter().map(|(hash, _)| *hash).collect());
            Ok((passages, whole, vectors))
        })
        .await?;
        if !whole {
            self.note(Caveat::Skipped {
                name: "part of the corpus in searches across languages".to_owned(),
                cause: format!("only the limit of {limit} passages is embedded, from the starts of the documents"),
            });
        }

        let mut seen = HashSet::new();
        let missing = Vec::from_iter(
            passages
                .iter()
                .filter(|(hash, _)| !vectors.contains_key(hash) && seen.insert(*hash)),
        );
        for batch in missing.chunks(BATCH) {
            vectors.extend(self.embed_and_save(batch).await?);
        }
        Ok(passages
            .iter()
            .filter_map(|(hash, passage)| {
                Some((passage.document, passage.start, vectors.get(hash)?.clone()))
            })
            .collect())
    }

    async fn embed_and_save(
        &self,
        batch: &[&(ContentHash, Passage)],
    ) -> Result<Vec<(ContentHash, Vec<f32>)>, PortError> {
        let (hashes, texts): (Vec<_>, Vec<_>) = batch
            .iter()
            .map(|(hash, passage)| (*hash, passage.text.as_str()))
            .unzip();
        let embedded = Vec::from_iter(hashes.into_iter().zip(self.embed(&texts).await?));
        let cache = self.cache.clone();
        blocking(move || {
            // A full disk costs the next run time, and this one nothing.
            cache.save(&embedded).ok();
            Ok(embedded)
        })
        .await
    }

    async fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, PortError> {
        let vectors = self.embedder.embed(texts).await?;
        if vectors.len() != texts.len() {
            return Err(PortError::Permanent(format!(
                "it gave {} vectors for {} texts",
                vectors.len(),
                texts.len()
            )));
        }
        Ok(vectors)
    }
}
