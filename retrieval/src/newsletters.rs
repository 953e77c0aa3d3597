//! The user's newsletter briefs, as pointers to pages.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use admiralty_core::{Caveat, Cost, Document, Limits, PartialDate, PortError, blocking, weigh};
use async_trait::async_trait;
use chrono::NaiveDate;
use serde::Deserialize;
use tantivy::directory::RamDirectory;
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::TokenizerManager;
use tantivy::{Index, doc};
use url::Url;
use walkdir::WalkDir;

use crate::corpus::bm25::Bm25;
use crate::corpus::terms::{QueryTerms, analyzer};
use crate::{Hit, Method, Query, Retriever, json_lines};

/// Of BM25 and of recency.
const WEIGHTS: [f64; 2] = [0.7, 0.3];
/// The age at which a brief has half its recency.
const HALF_DAYS: f64 = 30.0;
const ANALYZER: &str = "terms";
const WRITER_BYTES: usize = 15_000_000;

/// A folder of JSON Lines briefs. It gives only [leads](Hit::lead), so a brief is never quoted.
#[derive(Clone)]
pub struct Newsletters {
    /// In the order of the index's documents.
    briefs: Arc<[Brief]>,
    bm25: Arc<Bm25>,
    terms: QueryTerms,
    today: NaiveDate,
    caveats: Vec<Caveat>,
}

/// Why a folder of briefs could not be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NewslettersError {
    /// It is missing, or cannot be listed.
    #[error("the newsletter folder {} cannot be read: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    /// No file in it is JSON Lines by its name.
    #[error("the newsletter folder {} holds no .jsonl file", .0.display())]
    NoFiles(PathBuf),
    /// It holds more briefs than this, which is [`Limits::corpus_documents`].
    #[error("there are more newsletter briefs than the limit of {0} (corpus_documents)")]
    TooMany(u64),
    /// The briefs could not be indexed.
    #[error("the newsletter briefs cannot be indexed: {0}")]
    Index(String),
}

#[derive(Deserialize)]
struct Brief {
    date: PartialDate,
    url: String,
    source: Option<String>,
    bucket: Option<String>,
    kind: Option<String>,
    headline: Option<String>,
    why: Option<String>,
    tool_name: Option<String>,
    one_liner: Option<String>,
    repo_url: Option<String>,
}

impl Brief {
    fn checked(mut self) -> Result<Self, String> {
        self.url = self.url.trim().to_owned();
        match Url::parse(&self.url) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(self),
            _ => Err("its url does not start with http:// or https://".to_owned()),
        }
    }

    fn words(&self) -> String {
        let fields = [
            &self.headline,
            &self.why,
            &self.tool_name,
            &self.one_liner,
            &self.repo_url,
            &self.bucket,
            &self.kind,
            &self.source,
        ];
        Vec::from_iter(fields.into_iter().filter_map(Option::as_deref)).join("\n")
    }

    /// Neither the brief's words nor its date are the page's, so the lead has none of them.
    fn lead(&self) -> Hit {
        let source = self
            .source
            .as_deref()
            .map(str::trim)
            .filter(|source| !source.is_empty());
        let source = source.map_or_else(String::new, |source| format!(" ({source})"));
        let mut hit = Hit::lead(Document::new(&self.url, ""));
        hit.note = Some(format!(
            "found through a newsletter brief of {}{source}",
            self.date
        ));
        hit
    }
}

impl Newsletters {
    /// Reads every `.jsonl` file under `dir`, and blocks while it does. Ages count back from `today`.
    ///
    /// # Errors
    ///
    /// If `dir` cannot be read, or has no such file or too many briefs. A bad line or file is only
    /// a [caveat](Retriever::caveats).
    pub fn open(dir: &Path, limits: &Limits, today: NaiveDate) -> Result<Self, NewslettersError> {
        let (mut briefs, mut caveats) = (Vec::new(), Vec::new());
        let mut skip = |name, cause| caveats.push(Caveat::Skipped { name, cause });
        let name_of = |path: &Path| {
            path.strip_prefix(dir.parent().unwrap_or(dir))
                .unwrap_or(path)
                .display()
                .to_string()
        };
        let mut files = Vec::new();
        for entry in WalkDir::new(dir).sort_by_file_name() {
            match entry {
                Ok(entry)
                    if entry
                        .path()
                        .extension()
                        .is_some_and(|it| it.eq_ignore_ascii_case("jsonl")) =>
                {
                    files.push(entry.into_path())
                }
                Ok(_) => {}
                Err(error) => {
                    let (depth, name) = (error.depth(), name_of(error.path().unwrap_or(dir)));
                    let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                    if depth == 0 {
                        return Err(NewslettersError::Unreadable(dir.to_owned(), cause));
                    }
                    skip(name, cause.to_string());
                }
            }
        }
        if files.is_empty() {
            return Err(NewslettersError::NoFiles(dir.to_owned()));
        }
        for file in files {
            let lines = json_lines::<Brief>(&file, limits)
                .map_err(|error| skip(name_of(&file), error.to_string()));
            for line in lines.into_iter().flatten() {
                match line
                    .value
                    .map_err(|error| error.to_string())
                    .and_then(Brief::checked)
                {
                    Ok(_) if briefs.len() as u64 >= limits.corpus_documents => {
                        return Err(NewslettersError::TooMany(limits.corpus_documents));
                    }
                    Ok(brief) => briefs.push(brief),
                    Err(cause) => skip(format!("{}#L{}", name_of(&file), line.number), cause),
                }
            }
        }
        let bm25 = index(&briefs).map_err(|error| NewslettersError::Index(error.to_string()))?;
        Ok(Self {
            briefs: briefs.into(),
            bm25: Arc::new(bm25),
            terms: QueryTerms::new(),
            today,
            caveats,
        })
    }

    fn leads(&self, query: &Query) -> Result<Vec<Hit>, PortError> {
        let mut matches = Vec::new();
        let scored = self
            .bm25
            .score(&self.terms.of(&query.text), |address, score| {
                matches.extend(
                    self.briefs
                        .get(address.doc_id as usize)
                        .map(|brief| (brief, score)),
                );
                0.0
            });
        scored.map_err(PortError::permanent)?;
        // A page is no younger than the brief that points to it.
        matches.retain(|(brief, _)| !query.since.is_some_and(|since| brief.date.is_before(since)));
        let values = matches.iter().map(|&(brief, score)| {
            let days = (self.today - brief.date.earliest()).num_days().max(0) as f64;
            [Some(f64::from(score)), Some(1.0 / (1.0 + days / HALF_DAYS))]
        });
        let (_, scores) = weigh(&WEIGHTS, &Vec::from_iter(values));
        let mut ranked = Vec::from_iter(scores.into_iter().zip(matches));
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = HashSet::new();
        let briefs = ranked.into_iter().map(|(_, (brief, _))| brief);
        Ok(briefs
            .filter(|brief| seen.insert(&brief.url))
            .take(query.limit)
            .map(Brief::lead)
            .collect())
    }
}

/// One segment, so that a document's number is its brief's.
fn index(briefs: &[Brief]) -> tantivy::Result<Bm25> {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer(ANALYZER)
        .set_index_option(IndexRecordOption::WithFreqs);
    let mut schema = Schema::builder();
    let field = schema.add_text_field(
        "words",
        TextOptions::default().set_indexing_options(indexing),
    );
    let tokenizers = TokenizerManager::new();
    tokenizers.register(ANALYZER, analyzer());
    let index = Index::builder()
        .schema(schema.build())
        .tokenizers(tokenizers);
    let mut writer = index.single_segment_index_writer(RamDirectory::create(), WRITER_BYTES)?;
    for brief in briefs {
        writer.add_document(doc!(field => brief.words()))?;
    }
    Bm25::new(writer.finalize()?.reader()?.searcher(), field)
}

impl fmt::Debug for Newsletters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} newsletter briefs", self.briefs.len())
    }
}

#[async_trait]
impl Retriever for Newsletters {
    fn name(&self) -> &str {
        "newsletters"
    }

    fn caveats(&self) -> Vec<Caveat> {
        self.caveats.clone()
    }

    fn cost(&self, _method: &Method) -> Cost {
        Cost::FREE
    }

    async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError> {
        let (this, query) = (self.clone(), query.clone());
        blocking(move || this.leads(&query)).await
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Standing;

    fn brief(date: &str, page: &str, headline: &str) -> String {
        json!({"date": date, "bucket": "ai", "kind": "news", "source": "Weekly", "url": format!("https://example.org/{page}"), "headline": headline}).to_string()
    }

    fn open(dir: &Path) -> Result<Newsletters, NewslettersError> {
        Newsletters::open(
            dir,
            &Limits::default(),
            NaiveDate::from_ymd_opt(2026, 6, 1).unwrap(),
        )
    }

    fn holding(lines: &[String]) -> Newsletters {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(
            dir.path().join("May.JSONL"),
            format!("\u{feff}{}", lines.join("\r\n")),
        )
        .unwrap();
        open(dir.path()).unwrap()
    }

    async fn pages(newsletters: &Newsletters, query: &Query) -> Vec<String> {
        let hits = newsletters.search(query).await.unwrap();
        hits.iter()
            .map(|hit| hit.document.url.replace("https://example.org/", ""))
            .collect()
    }

    #[tokio::test]
    async fn words_outweigh_recency_which_settles_ties() {
        let newsletters = holding(&[
            brief("2026-06-01", "new-and-weak", "Wind turbines grow"),
            brief("2024-01-01", "old", "Tidal turbines grow"),
            brief("2026-05-01", "new", "Tidal turbines grow"),
            brief("2025-05-01", "new", "Tidal turbines grow"),
            brief("2026-06-01", "unrelated", "Bread prices fall"),
        ]);
        let mut query = Query::new("What of the tidal turbine?", 10);
        assert_eq!(
            pages(&newsletters, &query).await,
            ["new", "old", "new-and-weak"]
        );
        query.since = Some("2026".parse().unwrap());
        assert_eq!(pages(&newsletters, &query).await, ["new", "new-and-weak"]);
        query.limit = 1;
        assert_eq!(pages(&newsletters, &query).await, ["new"]);
    }

    #[tokio::test]
    async fn a_lead_holds_nothing_of_its_brief() {
        let newsletters = holding(&[brief("2026-05-01T08:00:00Z", "a", "Tidal")]);
        let hit = newsletters
            .search(&Query::new("tidal", 5))
            .await
            .unwrap()
            .remove(0);
        assert_eq!(
            (hit.standing, hit.document),
            (Standing::Lead, Document::new("https://example.org/a", ""))
        );
        assert_eq!(
            hit.note.unwrap(),
            "found through a newsletter brief of 2026-05-01 (Weekly)"
        );
    }

    #[tokio::test]
    async fn bad_lines_are_named_and_cost_only_themselves() {
        let good = brief("2026-05-01", "a", "Tidal");
        let newsletters = holding(&[
            "{".into(),
            String::new(),
            brief("soon", "b", "Tidal"),
            good.replace("https", "ftp"),
            good,
        ]);
        assert_eq!(pages(&newsletters, &Query::new("tidal", 5)).await, ["a"]);
        let caveats = newsletters.caveats();
        assert_eq!(caveats.len(), 3);
        for (caveat, line) in caveats.iter().zip(["JSONL#L1", "JSONL#L3", "JSONL#L4"]) {
            assert!(
                matches!(caveat, Caveat::Skipped { name, .. } if name.ends_with(line)),
                "{caveat:?}"
            );
        }
        assert!(
            pages(&holding(&[]), &Query::new("tidal", 5))
                .await
                .is_empty()
        );
    }

    #[test]
    fn a_wrong_folder_is_an_error() {
        let dir = tempfile::tempdir().unwrap();
        assert!(matches!(
            open(dir.path()),
            Err(NewslettersError::NoFiles(_))
        ));
        assert!(matches!(
            open(&dir.path().join("absent")),
            Err(NewslettersError::Unreadable(..))
        ));
    }
}
