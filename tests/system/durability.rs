//! A run gives the same report however its steps are ordered or interrupted.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use admiralty_core::{Caveat, PortError, Report, RunId, RunRecord, RunStore, Status, Stored};
use admiralty_pipeline::{Driver, Engine, Filing, Ports, Run, RunError};
use admiralty_store::Store;
use async_trait::async_trait;
use tempfile::TempDir;

use crate::scripted::*;

/// Performs one ready step at a time, chosen by a seed, and passes everything through JSON.
struct Shuffler(Ports, u64);

#[async_trait]
impl Driver for Shuffler {
    async fn drive(
        &self,
        mut run: Run,
        _: &admiralty_core::Progress,
    ) -> Result<Stored<Report>, RunError> {
        let mut seed = self.1;
        while run.report().is_none() {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let ready = run.ready();
            let step: admiralty_pipeline::Step = serde_json::from_value(serde_json::json!(
                ready[(seed >> 33) as usize % ready.len()]
            ))
            .unwrap();
            let done = step.perform(&self.0).await?;
            run.apply(done.clone());
            run.apply(done);
            let state = serde_json::to_string(&run).unwrap();
            assert!(!state.contains("ferry"), "the state holds text");
            run = serde_json::from_str(&state).unwrap();
        }
        Ok(run.report().unwrap())
    }
}

#[tokio::test]
async fn the_order_of_results_changes_nothing() {
    let ports = ports(&Web::with_a_dispute());
    let engine = engine(ports.clone());
    let approved = engine
        .approve(engine.plan(QUESTION, &short()).await.unwrap())
        .unwrap();
    let expected = engine.run(approved.clone()).await.unwrap();
    assert!(expected.claims.len() > 1 && expected.metrics.requeries > 0);
    for seed in 0..8 {
        assert_eq!(
            engine
                .run_on(&Shuffler(ports.clone(), seed), approved.clone())
                .await
                .unwrap(),
            expected,
            "seed {seed}"
        );
    }
}

/// A store whose disk fills up after some checkpoints.
struct Failing(Store, AtomicUsize);

#[async_trait]
impl RunStore for Failing {
    async fn create(&self, record: RunRecord) -> Result<RunId, PortError> {
        self.0.create(record).await
    }

    async fn find(&self, id: RunId) -> Result<Option<RunRecord>, PortError> {
        self.0.find(id).await
    }

    async fn latest_unfinished(&self) -> Result<Option<RunId>, PortError> {
        self.0.latest_unfinished().await
    }

    async fn checkpoint(&self, id: RunId, result: Vec<u8>) -> Result<(), PortError> {
        if self.1.fetch_sub(1, Ordering::SeqCst) == 0 {
            return Err(PortError::transient("disk full"));
        }
        self.0.checkpoint(id, result).await
    }

    async fn checkpoints(&self, id: RunId) -> Result<Vec<Vec<u8>>, PortError> {
        self.0.checkpoints(id).await
    }

    async fn finish(&self, _: RunId, _: Stored<Report>) -> Result<(), PortError> {
        Err(PortError::transient("disk full"))
    }
}

struct Started {
    engine: Engine,
    store: Store,
    id: RunId,
    out: TempDir,
    _home: TempDir,
}

async fn start(mut ports: Ports) -> Started {
    let (home, out) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let store = Store::open(&home).unwrap();
    ports.blobs = Arc::new(store.clone());
    let engine = engine(ports);
    let approved = engine
        .approve(engine.plan(QUESTION, &short()).await.unwrap())
        .unwrap();
    let id = engine
        .start(&store, approved, Filing::new(out.path()))
        .await
        .unwrap();
    Started {
        engine,
        store,
        id,
        out,
        _home: home,
    }
}

#[tokio::test]
async fn a_run_stopped_at_any_checkpoint_resumes_to_the_same_report() {
    let whole = start(ports(&Web::with_a_dispute())).await;
    let expected = whole.engine.finish(&whole.store, whole.id).await.unwrap();
    let steps = whole.store.checkpoints(whole.id).await.unwrap().len();
    for stop in 0..=steps {
        let Started {
            engine,
            store,
            id,
            out,
            _home,
        } = start(ports(&Web::with_a_dispute())).await;
        assert!(
            engine
                .finish(&Failing(store.clone(), stop.into()), id)
                .await
                .is_err()
        );
        assert_eq!(store.latest_unfinished().await, Ok(Some(id)));

        assert_eq!(
            engine.finish(&store, id).await.unwrap(),
            expected,
            "stopped at {stop}"
        );
        assert_eq!(
            store.checkpoints(id).await.unwrap().len(),
            steps,
            "a finished step was performed again"
        );
        assert_eq!(
            (
                fs::read_dir(&out).unwrap().count(),
                store.latest_unfinished().await
            ),
            (4, Ok(None))
        );
    }
}

#[tokio::test]
async fn an_interrupted_publish_is_completed_without_a_search() {
    let web = Web::with_a_dispute();
    let Started {
        engine,
        store,
        id,
        out,
        _home,
    } = start(ports(&web)).await;
    assert!(
        engine
            .finish(&Failing(store.clone(), usize::MAX.into()), id)
            .await
            .is_err()
    );
    let (report, calls) = (out.path().join("research-report.md"), web.calls());
    let written = fs::read(&report).unwrap();
    fs::remove_file(&report).unwrap();

    engine.finish(&store, id).await.unwrap();
    assert_eq!((fs::read(&report).unwrap(), web.calls()), (written, calls));
}

#[tokio::test]
async fn an_outage_is_an_error_that_can_be_resumed_and_not_an_empty_report() {
    let web = Web::with_a_dispute();
    let Started {
        engine,
        store,
        id,
        out,
        _home,
    } = start(ports(&web)).await;
    web.is_down.store(true, Ordering::SeqCst);
    assert!(matches!(
        engine.finish(&store, id).await,
        Err(RunError::SourcesDown(_))
    ));
    assert!(!out.path().join("research-report.md").exists());

    web.is_down.store(false, Ordering::SeqCst);
    let report = engine.finish(&store, id).await.unwrap();
    assert_eq!(
        (report.status(), report.caveats),
        (Status::Answered, vec![])
    );
}

#[tokio::test]
async fn one_failed_retriever_of_two_is_a_caveat() {
    let mut ports = ports(&Web::with_a_dispute());
    ports.retrievers.push(Arc::new(Web {
        is_local: true,
        is_down: true.into(),
        ..Web::default()
    }));
    let report = engine(ports).research(QUESTION, &short()).await.unwrap();
    assert_eq!(report.status(), Status::Answered);
    assert_eq!(
        report.caveats,
        [Caveat::SearchFailed {
            service: "files".into(),
            cause: "503".into()
        }]
    );
}

/// Notes whether a claim was judged in a stage that also searched.
struct Overlaps(Ports, std::sync::atomic::AtomicBool);

#[async_trait]
impl Driver for Overlaps {
    async fn drive(
        &self,
        mut run: Run,
        _: &admiralty_core::Progress,
    ) -> Result<Stored<Report>, RunError> {
        while run.report().is_none() {
            let ready = run.ready();
            let calls = |service| ready.iter().any(|step| step.service() == Some(service));
            self.1
                .fetch_or(calls("web") && calls("local-judge"), Ordering::SeqCst);
            for step in &ready {
                run.apply(step.perform(&self.0).await?);
            }
        }
        Ok(run.report().unwrap())
    }
}

#[tokio::test]
async fn drafts_are_judged_while_later_searches_are_awaited() {
    let ports = ports(&Web::with_a_dispute());
    let (engine, driver) = (engine(ports.clone()), Overlaps(ports, false.into()));
    let mut plan = engine.plan(QUESTION, &short()).await.unwrap();
    // It now waits for the findings of the first.
    plan.sub_questions[1].kind = admiralty_core::Kind::Factual;
    let approved = engine.approve(plan);
    engine.run_on(&driver, approved.unwrap()).await.unwrap();
    assert!(driver.1.load(Ordering::SeqCst));
}
