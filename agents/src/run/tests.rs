//! Whole runs, driven by hand.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use admiralty_core::retrieval::{Hit, Query, Retriever};
use admiralty_core::{BlobStore, ContentHash, Document, MemoryBlobs, PortError, Report, RunKey};
use async_trait::async_trait;

use crate::context::ports::Ports;
use crate::context::run::RunContext;
use crate::plan::rules::plan_by_rule;
use crate::run::advance::{Advance, EndedStage, advance};
use crate::run::checkpoint::load;
use crate::run::course::StageName;
use crate::run::state::STATE_VERSION;
use crate::testing::today;

const ANSWER: &str = "The Orm lock opened in 1931.";

#[derive(Default)]
struct Web(std::sync::Mutex<Vec<Query>>);

#[async_trait]
impl Retriever for Web {
    fn name(&self) -> &str {
        "web"
    }

    async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError> {
        self.0.lock().unwrap().push(query.clone());
        Ok(vec![
            Document::new("https://www.reuters.com/orm", ANSWER).into(),
        ])
    }
}

#[derive(Default)]
struct CountedBlobs(MemoryBlobs, AtomicUsize);

#[async_trait]
impl BlobStore for CountedBlobs {
    async fn put(&self, bytes: Vec<u8>) -> Result<ContentHash, PortError> {
        self.0.put(bytes).await
    }

    async fn get(&self, hash: ContentHash) -> Result<Option<Vec<u8>>, PortError> {
        self.1.fetch_add(1, Ordering::Relaxed);
        self.0.get(hash).await
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Handover {
    Never,
    /// Each stage ends in a new process.
    Always,
    /// This stage was laid out by another release.
    FromAnotherRelease(usize),
}

struct Driven {
    report: Report,
    queries: Vec<Query>,
    /// For each stage, how many blobs were read to end it, beyond its own outcomes.
    reads: Vec<usize>,
}

async fn of_another_release(blobs: &dyn BlobStore, hash: ContentHash) -> ContentHash {
    let mut record: serde_json::Value = load(blobs, hash).await.unwrap();
    record["version"] = (STATE_VERSION + 1).into();
    record["schedule"]["reviews"] = "in some other form".into();
    blobs.save(&record).await.unwrap().hash()
}

async fn drive(handover: Handover) -> Driven {
    let (web, counted) = (Arc::new(Web::default()), Arc::new(CountedBlobs::default()));
    let blobs: &dyn BlobStore = &*counted;
    let process = || {
        let mut ports = Ports::default();
        ports.retrievers.push(web.clone());
        ports.blobs = counted.clone();
        ports
    };
    let mut ports = process();
    let mut plan = plan_by_rule(
        "When did the Orm lock open?",
        &Default::default(),
        &ports,
        today(),
    )
    .unwrap();
    let (mut stage, mut checkpoint, mut outcomes, mut reads) =
        (StageName::Approved, None, Vec::new(), Vec::new());
    loop {
        if handover == Handover::Always {
            ports = process();
        }
        let ended = EndedStage {
            key: RunKey::Passing(ContentHash::of("run")),
            stage,
            checkpoint,
            outcomes: &outcomes,
            usage: &[],
            is_hurried: false,
            is_out_of_time: false,
        };
        counted.1.store(0, Ordering::Relaxed);
        let next = advance(&ports, plan, today(), ended).await.unwrap();
        reads.push(counted.1.load(Ordering::Relaxed) - outcomes.len());
        let mut next = match next {
            Advance::Next(next) => next,
            Advance::Finished(report) => {
                let (report, queries) = (
                    blobs.load(report).await.unwrap(),
                    web.0.lock().unwrap().clone(),
                );
                return Driven {
                    report,
                    queries,
                    reads,
                };
            }
            down => panic!("{down:?}"),
        };
        if handover == Handover::FromAnotherRelease(reads.len()) {
            next.checkpoint = of_another_release(blobs, next.checkpoint).await;
            for task in &mut next.tasks {
                task.task = of_another_release(blobs, task.task).await;
            }
        }
        (stage, checkpoint, plan) = (
            next.stage,
            Some(next.checkpoint),
            blobs.load(next.plan).await.unwrap(),
        );
        let run = RunContext::new(&ports, &plan, today()).unwrap();
        outcomes.clear();
        for task in next.tasks {
            outcomes.push(stage.perform(&run, task.task, false).await.unwrap());
        }
    }
}

#[tokio::test]
async fn one_process_reads_no_result_twice_and_another_comes_to_the_same_report() {
    let (kept, replayed) = (drive(Handover::Never).await, drive(Handover::Always).await);
    assert_eq!(kept.report, replayed.report);
    assert_eq!(kept.report.summary()[0].text, ANSWER);
    assert!(
        kept.reads.iter().all(|&reads| reads < 6),
        "{:?}",
        kept.reads
    );
    assert!(replayed.reads.last() > Some(&kept.queries.len()));
}

#[tokio::test]
async fn a_run_that_another_release_left_at_any_stage_ends_without_repeating_a_search() {
    let whole = drive(Handover::Never).await;
    for stage in 1..whole.reads.len() {
        let Driven {
            report, queries, ..
        } = drive(Handover::FromAnotherRelease(stage)).await;
        assert_eq!(report.summary()[0].text, ANSWER, "at stage {stage}");
        assert_eq!(queries, whole.queries, "at stage {stage}");
    }
}
