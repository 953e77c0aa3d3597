use std::sync::Mutex;

use tempfile::TempDir;
use wiremock::matchers::{header, path};
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::*;

const CONTENT: &[u8] = b"0123456789";
const SHA256: &str = "84d89877f0d4041efb6bf91a16f0248f2fd573e6af05c19f96bedb9f882f7882";
const FILE_URL: &str = "/owner/tiny/resolve/c0ffee/weights";
const SNAPSHOT: Snapshot = Snapshot {
    repository: "owner/tiny",
    revision: "c0ffee",
    files: &[PinnedFile {
        name: "weights",
        bytes: 10,
        sha256: SHA256,
        git_id: None,
    }],
};

struct HubFixture {
    home: TempDir,
    server: MockServer,
    hub: Hub,
}

impl HubFixture {
    async fn new() -> Self {
        let (home, server) = (TempDir::new().unwrap(), MockServer::start().await);
        let hub = Hub::new(&home).with_endpoint(format!("{}/", server.uri()));
        Self { home, server, hub }
    }

    async fn serving(reply: ResponseTemplate) -> Self {
        let scene = Self::new().await;
        scene.serve(reply).await;
        scene
    }

    async fn serve(&self, reply: ResponseTemplate) {
        Mock::given(path(FILE_URL))
            .respond_with(reply)
            .mount(&self.server)
            .await;
    }

    /// Leaves the first four bytes on disk, and offers the rest to a request that asks for them.
    async fn interrupted_after(start: &[u8; 4]) -> Self {
        let scene = Self::new().await;
        scene.put(&scene.partial(), start);
        let rest = ResponseTemplate::new(206).set_body_bytes(&CONTENT[4..]);
        Mock::given(header("range", "bytes=4-"))
            .respond_with(rest)
            .mount(&scene.server)
            .await;
        scene
    }

    fn blob(&self) -> PathBuf {
        self.home
            .path()
            .join("hub/models--owner--tiny/blobs")
            .join(SHA256)
    }

    fn partial(&self) -> PathBuf {
        self.blob().with_extension("incomplete")
    }

    fn put(&self, path: &Path, content: &[u8]) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    async fn fetch(&self) -> Result<PathBuf> {
        self.hub.fetch_snapshot(&SNAPSHOT, &|_| {}).await
    }

    async fn assert_fetches_with(&self, requests: usize) {
        let folder = self.fetch().await.unwrap();
        assert_eq!(
            folder,
            self.home
                .path()
                .join("hub/models--owner--tiny/snapshots/c0ffee")
        );
        assert_eq!(fs::read(folder.join("weights")).unwrap(), CONTENT);
        assert!(!self.partial().exists());
        assert_eq!(
            self.server.received_requests().await.unwrap().len(),
            requests
        );
    }
}

fn whole_file() -> ResponseTemplate {
    ResponseTemplate::new(200).set_body_bytes(CONTENT)
}

#[tokio::test]
async fn a_model_is_requested_once_and_then_works_offline() {
    let mut scene = HubFixture::serving(whole_file()).await;
    scene.assert_fetches_with(1).await;
    scene.assert_fetches_with(1).await;
    scene.hub = scene.hub.with_offline(true);
    scene.assert_fetches_with(1).await;
}

#[tokio::test]
async fn progress_ends_at_the_total_and_is_silent_once_cached() {
    let scene = HubFixture::interrupted_after(b"0123").await;
    for expected in [Some(10), None] {
        let last = Mutex::new(None);
        let report = |bytes| *last.lock().unwrap() = Some(bytes);
        scene.hub.fetch_snapshot(&SNAPSHOT, &report).await.unwrap();
        assert_eq!(last.into_inner().unwrap(), expected);
    }
}

#[tokio::test]
async fn two_fetches_at_once_download_once() {
    let scene = HubFixture::serving(whole_file().set_delay(Duration::from_millis(50))).await;
    tokio::join!(scene.assert_fetches_with(1), scene.assert_fetches_with(1));
}

#[tokio::test]
async fn an_interrupted_download_resumes() {
    HubFixture::interrupted_after(b"0123")
        .await
        .assert_fetches_with(1)
        .await;
}

#[tokio::test]
async fn a_damaged_partial_download_starts_afresh() {
    let scene = HubFixture::interrupted_after(b"xxxx").await;
    scene.serve(whole_file()).await;
    scene.assert_fetches_with(2).await;
}

#[tokio::test]
async fn a_server_may_ignore_the_range() {
    let scene = HubFixture::serving(whole_file()).await;
    scene.put(&scene.partial(), b"0123");
    scene.assert_fetches_with(1).await;
}

#[tokio::test]
async fn bytes_already_on_disk_are_not_requested() {
    for place in [HubFixture::blob, HubFixture::partial] {
        let scene = HubFixture::new().await;
        scene.put(&place(&scene), CONTENT);
        scene.assert_fetches_with(0).await;
    }
}

#[tokio::test]
async fn a_cached_file_that_was_cut_short_is_replaced() {
    let scene = HubFixture::serving(whole_file()).await;
    fs::write(scene.fetch().await.unwrap().join("weights"), b"01").unwrap();
    scene.assert_fetches_with(2).await;
}

#[tokio::test]
async fn wrong_content_is_refused_and_not_kept() {
    for content in ["9876543210", "01234", "0123456789 and more", ""] {
        let scene = HubFixture::serving(ResponseTemplate::new(200).set_body_string(content)).await;
        assert!(
            matches!(scene.fetch().await, Err(Error::Checksum { .. })),
            "{content}"
        );
        assert!(!scene.blob().exists() && !scene.partial().exists());
    }
}

#[tokio::test]
async fn a_refusal_gives_the_address_and_the_status() {
    let scene = HubFixture::serving(ResponseTemplate::new(503)).await;
    let message = scene.fetch().await.unwrap_err().to_string();
    assert!(
        message.contains(FILE_URL) && message.contains("503"),
        "{message}"
    );
}

#[tokio::test]
async fn a_stalled_server_is_given_up() {
    let mut scene = HubFixture::serving(whole_file().set_delay(Duration::from_secs(600))).await;
    scene.hub = scene.hub.with_stall_timeout(Duration::from_millis(50));
    let message = scene.fetch().await.unwrap_err().to_string();
    assert!(message.contains("stopped answering"), "{message}");
}

#[tokio::test]
async fn a_dropped_fetch_releases_its_lock() {
    let scene = HubFixture::serving(whole_file().set_delay(Duration::from_secs(600))).await;
    assert!(
        tokio::time::timeout(Duration::from_millis(50), scene.fetch())
            .await
            .is_err()
    );
    scene.server.reset().await;
    scene.serve(whole_file()).await;
    assert_eq!(
        fs::read(scene.fetch().await.unwrap().join("weights")).unwrap(),
        CONTENT
    );
}

#[tokio::test]
async fn an_unusable_cache_folder_is_named() {
    let scene = HubFixture::new().await;
    let obstacle = scene.home.path().join("hub");
    scene.put(&obstacle, b"");
    assert!(
        matches!(scene.fetch().await, Err(Error::Io { path, .. }) if path.starts_with(&obstacle))
    );
}
