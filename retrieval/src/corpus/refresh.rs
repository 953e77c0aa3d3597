//! Keeps the index on disk in step with a corpus's files.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use admiralty_core::{Caveat, ContentHash, Event, Progress};
use serde::{Deserialize, Serialize};
use tantivy::{Index, IndexReader, IndexWriter, ReloadPolicy, Searcher, TantivyError, Term};

use super::files::{CorpusFile, Stamp};
use super::intake::{Rules, take_in};
use super::schema::{ANALYZER, Fields};
use super::script::Script;
use super::terms::analyzer;
use super::upkeep;

const WRITER_THREADS: usize = 4;
const WRITER_BYTES_PER_THREAD: usize = 64_000_000;

/// Progress is reported again after so many passages of one file.
const PASSAGES_BETWEEN_REPORTS: usize = 1_000;

/// How the files that an index lacks are added to it.
#[derive(Debug, Clone, Default)]
pub struct Indexing {
    /// Told of each file.
    pub progress: Progress,
    /// After so long, the rest is left out and named in a caveat.
    pub time: Option<Duration>,
    /// Opens the documents as they were in this version, and adds nothing.
    pub version: Option<ContentHash>,
}

/// What was read from each file. It is the payload of the index's commit, so the two never differ.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    rules: Rules,
    next_number: u64,
    pub(super) files: BTreeMap<String, Entry>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) number: u64,
    /// `None` if the file must be read again next time.
    stamp: Option<Stamp>,
    pub(super) documents: u64,
    /// The bytes of text in the documents that are mostly in each script.
    pub(super) scripts: BTreeMap<Script, u64>,
    pub(super) caveats: Vec<Caveat>,
    /// The time that ran out before its end. With more, it is read again.
    cut_short_after: Option<Duration>,
}

impl Manifest {
    pub(super) fn version(&self) -> ContentHash {
        ContentHash::of(serde_json::to_vec(self).unwrap_or_default())
    }

    fn is_current(&self, entry: &Entry, file: &CorpusFile, rules: Rules) -> bool {
        let same_outcome =
            self.rules == rules || entry.caveats.is_empty() && file.bytes <= rules.file_bytes;
        same_outcome && entry.stamp.is_some() && entry.stamp == file.stamp
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum RefreshError {
    #[error("too many documents")]
    TooLarge,
    #[error("out of time")]
    OutOfTime,
    #[error(transparent)]
    Index(#[from] TantivyError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Brings the index in `folder` up to date, and returns a view of it that later changes leave alone.
pub(super) fn refresh(
    folder: &Path,
    files: &BTreeMap<String, CorpusFile>,
    rules: Rules,
    most_documents: u64,
    indexing: &Indexing,
) -> Result<(Searcher, Manifest), RefreshError> {
    fs::create_dir_all(folder)?;
    // The system lets go of it when its holder dies. Whoever waited here finds the work done.
    let lock = File::create(folder.join("lock"))?;
    lock.lock()?;

    let words = folder.join("words");
    let (index, reader, mut manifest) = open(&words).or_else(|_| create(&words))?;
    let version = manifest.version();
    match indexing.version {
        Some(wanted) if wanted == version => return Ok((reader.searcher(), manifest)),
        // If that version is gone, the files as they are now are all that there is.
        Some(wanted) => {
            if let Ok((_, reader, manifest)) = open(&upkeep::earlier(&words, wanted)) {
                return Ok((reader.searcher(), manifest));
            }
        }
        None => {}
    }
    let is_current = |name: &str, entry: &Entry| {
        let could_go_further = |had| indexing.time.is_none_or(|time| time > had);
        let file = files.get(name);
        file.is_some_and(|file| manifest.is_current(entry, file, rules))
            && !entry.cut_short_after.is_some_and(could_go_further)
    };
    let stale = manifest
        .files
        .iter()
        .filter(|(name, entry)| !is_current(name, entry));
    let stale = Vec::from_iter(stale.map(|(name, _)| name.clone()));
    let stale = Vec::from_iter(stale.iter().filter_map(|name| manifest.files.remove(name)));
    let kept = manifest.files.values().map(|entry| entry.documents).sum();
    let room = most_documents
        .checked_sub(kept)
        .ok_or(RefreshError::TooLarge)?;
    if !stale.is_empty() || manifest.files.len() < files.len() {
        if manifest.next_number > 0 {
            upkeep::keep(&words, version)?;
        }
        manifest.rules = rules;
        update(&index, &mut manifest, &stale, files, room, indexing)?;
        reader.reload()?;
    }
    Ok((reader.searcher(), manifest))
}

fn open(folder: &Path) -> tantivy::Result<(Index, IndexReader, Manifest)> {
    let index = Index::open_in_dir(folder)?;
    upkeep::check(&index, folder)?;
    index.tokenizers().register(ANALYZER, analyzer());
    let manifest = index
        .load_metas()?
        .payload
        .map(|json| serde_json::from_str(&json))
        .transpose()?;
    let reader = index
        .reader_builder()
        .reload_policy(ReloadPolicy::Manual)
        .try_into()?;
    Ok((index, reader, manifest.unwrap_or_default()))
}

/// Starts afresh. A damaged index holds nothing that the files do not.
fn create(folder: &Path) -> tantivy::Result<(Index, IndexReader, Manifest)> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::create_dir(folder)?;
    Index::create_in_dir(folder, Fields::with_schema().1)?;
    open(folder)
}

/// Drops the `stale` files and reads those that the manifest lacks, in one commit.
fn update(
    index: &Index,
    manifest: &mut Manifest,
    stale: &[Entry],
    files: &BTreeMap<String, CorpusFile>,
    room: u64,
    indexing: &Indexing,
) -> Result<(), RefreshError> {
    let (fields, _) = Fields::with_schema();
    let threads = std::thread::available_parallelism()
        .map_or(1, NonZeroUsize::get)
        .min(WRITER_THREADS);
    let mut writer: IndexWriter =
        index.writer_with_num_threads(threads, threads * WRITER_BYTES_PER_THREAD)?;
    // What a crash left behind may bear the names that this commit needs.
    writer.garbage_collect_files().wait()?;
    for entry in stale {
        writer.delete_term(Term::from_field_u64(fields.file, entry.number));
    }
    let new = Vec::from_iter(
        files
            .iter()
            .filter(|(name, _)| !manifest.files.contains_key(*name)),
    );
    let mut batch = Batch {
        writer: &writer,
        fields,
        indexing,
        started: Instant::now(),
        room,
        done: 0,
        total: new.iter().map(|(_, file)| file.bytes).sum(),
    };
    for (name, file) in new {
        let entry = match batch.add(manifest.next_number, name, file, manifest.rules) {
            // Only the thread that failed knows why, such as a full disk.
            Err(RefreshError::Index(error)) => {
                return Err(writer.prepare_commit().err().unwrap_or(error).into());
            }
            entry => entry?,
        };
        manifest.files.insert(name.clone(), entry);
        manifest.next_number += 1;
    }
    let mut commit = writer.prepare_commit()?;
    commit.set_payload(&serde_json::to_string(manifest).map_err(TantivyError::from)?);
    commit.commit()?;
    Ok(writer.wait_merging_threads()?)
}

/// The files that are added in one commit.
struct Batch<'a> {
    writer: &'a IndexWriter,
    fields: Fields,
    indexing: &'a Indexing,
    started: Instant,
    /// How many more documents the corpus may have.
    room: u64,
    /// Bytes of files.
    done: u64,
    total: u64,
}

impl Batch<'_> {
    fn add(
        &mut self,
        number: u64,
        name: &str,
        file: &CorpusFile,
        rules: Rules,
    ) -> Result<Entry, RefreshError> {
        let mut entry = Entry {
            number,
            stamp: file.stamp,
            documents: 0,
            scripts: BTreeMap::new(),
            caveats: Vec::new(),
            cut_short_after: None,
        };
        self.report(name, 0);
        // The first file is always begun, so that there is something to search.
        let begun = if self.done == 0 {
            Ok(())
        } else {
            self.check_time()
        };
        let mut read = 0;
        let taken = begun.and_then(|()| {
            take_in(name, file, rules, |line, document| {
                self.room = self.room.checked_sub(1).ok_or(RefreshError::TooLarge)?;
                entry.documents += 1;
                let (script, bytes) = (Script::of_text(&document.text), document.text.len() as u64);
                if let Some(script) = script {
                    *entry.scripts.entry(script).or_insert(0) += bytes;
                }
                let passages = self.fields.entries((number, line), script, document)?;
                let count = passages.len() as u64;
                for (at, passage) in (1..).zip(passages) {
                    self.writer.add_document(passage)?;
                    if at % PASSAGES_BETWEEN_REPORTS == 0 {
                        self.report(name, file.bytes.min(read + bytes * at as u64 / count));
                        self.check_time()?;
                    }
                }
                read += bytes;
                if entry
                    .documents
                    .is_multiple_of(PASSAGES_BETWEEN_REPORTS as u64)
                {
                    self.report(name, file.bytes.min(read));
                    self.check_time()?;
                }
                Ok(())
            })
        });
        self.done += file.bytes;
        match taken {
            Ok(losses) => {
                entry.stamp = file.stamp.filter(|_| !losses.interrupted);
                entry.caveats = losses.caveats;
            }
            Err(RefreshError::OutOfTime) => {
                let name = name.to_owned();
                let cause = "indexing stopped to stay within --max-time; run once without it to index the rest".to_owned();
                entry.caveats.push(match entry.documents {
                    0 => Caveat::Skipped { name, cause },
                    _ => Caveat::PartlyRead { name, cause },
                });
                entry.cut_short_after = self.indexing.time;
                entry.stamp = file.stamp.filter(|_| entry.documents > 0);
            }
            Err(error) => return Err(error),
        }
        Ok(entry)
    }

    fn report(&self, name: &str, bytes: u64) {
        let event = Event::index(name, self.done + bytes, self.total);
        self.indexing.progress.send(event);
    }

    fn check_time(&self) -> Result<(), RefreshError> {
        match self.indexing.time {
            Some(time) if self.started.elapsed() >= time => Err(RefreshError::OutOfTime),
            _ => Ok(()),
        }
    }
}
