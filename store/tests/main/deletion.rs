//! What deleting a run frees, and what it must not.

use admiralty_core::{BlobStore, ContentHash, FindingStore, RunId, RunStore};
use admiralty_store::Store;
use tempfile::{TempDir, tempdir};

use crate::findings::scope;
use crate::{record, stored};

fn list(texts: &[&str]) -> String {
    serde_json::to_string(&Vec::from_iter(texts.iter().map(ContentHash::of))).unwrap()
}

/// A finished run whose checkpoint leads, through another blob, to these snapshots.
async fn run_over(store: &Store, snapshots: &[&str]) -> RunId {
    let id = store.create(record("out")).await.unwrap();
    let (dossier, report) = (list(snapshots), format!("\"report {id}\""));
    for text in [snapshots, &[&dossier, &report]].concat() {
        store.put(text.into()).await.unwrap();
    }
    store
        .checkpoint(id, list(&[&dossier]).into())
        .await
        .unwrap();
    store.finish(id, stored(&report)).await.unwrap();
    id
}

async fn has(store: &Store, text: &str) -> bool {
    store.get(ContentHash::of(text)).await.unwrap().is_some()
}

fn is_on_disk(home: &TempDir, bytes: &[u8]) -> bool {
    std::fs::read_dir(home).unwrap().any(|file| {
        let content = std::fs::read(file.unwrap().path()).unwrap_or_default();
        content.windows(bytes.len()).any(|window| window == bytes)
    })
}

#[tokio::test]
async fn what_only_the_run_reaches_leaves_the_disk() {
    let home = tempdir().unwrap();
    let store = Store::open(&home).unwrap();
    let private = "a private page ".repeat(1000);
    let first = run_over(&store, &[&private, "shared"]).await;
    let second = run_over(&store, &["shared"]).await;
    store.create(record("abandoned")).await.unwrap();
    let (ours, theirs) = (scope(first.number(), "a"), scope(second.number(), "a"));
    store
        .add(&ours, "a private finding", &[0.6, 0.8])
        .await
        .unwrap();
    store.cite(ours.run, &["a private finding"]).await.unwrap();
    store.add(&theirs, "another", &[1.0, 0.0]).await.unwrap();
    let vector = [0.6_f32, 0.8].map(f32::to_ne_bytes).concat();
    let traces = || [&b"a private"[..], b"report 1", &vector].map(|bytes| is_on_disk(&home, bytes));
    assert_eq!(traces(), [true; 3]);

    assert!(store.delete(first).await.unwrap() > Some(15_000));
    assert_eq!(traces(), [false; 3]);
    assert_eq!(store.find(first).await, Ok(None));
    assert_eq!(store.checkpoints(first).await, Ok(vec![]));
    assert_eq!(store.delete(first).await, Ok(None));
    assert_eq!(
        store.nearest(&theirs, &[1.0, 0.0], 9).await.unwrap().len(),
        1
    );
    assert!(has(&store, "shared").await);
    store.delete(second).await.unwrap();
    assert!(!has(&store, "shared").await);
}

#[tokio::test]
async fn a_page_that_names_a_blob_does_not_doom_it() {
    let home = tempdir().unwrap();
    let store = Store::open(&home).unwrap();
    store.put("bystander".into()).await.unwrap();
    let page = format!("See {}.", list(&["bystander"]));
    store
        .delete(run_over(&store, &[&page]).await)
        .await
        .unwrap();
    assert!(!has(&store, &page).await);
    assert!(has(&store, "bystander").await);
}

#[tokio::test]
async fn what_another_writer_has_put_waits_for_its_run() {
    let home = tempdir().unwrap();
    let [store, running, starting] = [(); 3].map(|()| Store::open(&home).unwrap());
    let old = run_over(&store, &["in flight", "next plan", "stale"]).await;
    let live = running.create(record("live")).await.unwrap();
    running.put("in flight".into()).await.unwrap();
    running
        .checkpoint(live, "another step".into())
        .await
        .unwrap();
    starting.put("next plan".into()).await.unwrap();

    store.delete(old).await.unwrap();
    assert!(has(&store, "in flight").await && has(&store, "next plan").await);
    assert!(!has(&store, "stale").await);
    store.delete(live).await.unwrap();
    assert!(!has(&store, "in flight").await);
}
