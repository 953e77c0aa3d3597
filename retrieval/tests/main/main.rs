//! The crate as its users see it.
#![cfg(test)]

mod cross_language;
mod folders;
mod formats;
mod json_lines;
mod quality;
mod ranking;
mod refresh;

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use admiralty_core::{Corpora, Document, Limits};
use admiralty_retrieval::{Corpus, CorpusError, Query, ReadError, Reader, Retriever};
use tempfile::TempDir;

/// A corpus folder and an index root, with the settings to open them by.
struct CorpusFixture {
    home: TempDir,
    corpora: Corpora,
    limits: Limits,
}

impl CorpusFixture {
    fn new(files: &[(&str, &str)]) -> Self {
        let mut fixture = Self {
            home: TempDir::new().unwrap(),
            corpora: Corpora::default(),
            limits: Limits::default(),
        };
        fixture.corpora.paths.push(fixture.path(""));
        fs::create_dir(fixture.path("")).unwrap();
        files
            .iter()
            .for_each(|(name, content)| fixture.write(name, content));
        fixture
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join("files").join(name)
    }

    fn indexes(&self) -> PathBuf {
        self.home.path().join("indexes")
    }

    /// Dates the file long ago, since one that was just written is always read again.
    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000);
        File::options()
            .write(true)
            .open(path)
            .unwrap()
            .set_modified(long_ago)
            .unwrap();
    }

    fn try_open(&self) -> Result<Corpus, CorpusError> {
        Corpus::open(&self.corpora, self.indexes(), &self.limits)
    }

    fn open(&self) -> Corpus {
        self.try_open().unwrap()
    }

    /// Every file under the index root.
    fn index_files(&self) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(self.indexes())
            .sort_by_file_name()
            .into_iter()
            .flatten();
        entries
            .filter(|entry| entry.file_type().is_file())
            .map(walkdir::DirEntry::into_path)
            .collect()
    }
}

fn answer(corpus: &Corpus, query: &Query) -> Vec<Document> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    runtime
        .block_on(corpus.search(query))
        .unwrap()
        .into_iter()
        .map(|hit| hit.document)
        .collect()
}

fn find(corpus: &Corpus, text: &str) -> Vec<Document> {
    answer(corpus, &Query::new(text, 50))
}

/// Their URLs, without `corpus:`.
fn names(documents: Vec<Document>) -> Vec<String> {
    documents
        .iter()
        .map(|document| {
            document
                .url
                .trim_start_matches(Document::LOCAL_SCHEME)
                .to_owned()
        })
        .collect()
}

fn caveats(corpus: &Corpus) -> Vec<String> {
    corpus.caveats().iter().map(ToString::to_string).collect()
}

/// A JSON Lines file of these texts.
fn records(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    texts
        .into_iter()
        .map(|text| serde_json::json!({ "text": text.as_ref() }).to_string() + "\n")
        .collect()
}

/// Reads a file of one document.
fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Document, ReadError> {
    read_with(&Limits::default(), name, content, None)
}

fn read_with(
    limits: &Limits,
    name: &str,
    content: impl AsRef<[u8]>,
    url: Option<&str>,
) -> Result<Document, ReadError> {
    let fixture = CorpusFixture::new(&[]);
    fixture.write(name, content);
    Ok(Reader::new(limits)
        .file(&fixture.path(name), url)?
        .remove(0))
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
