//! Fetches pages from the open web, as a polite and cautious client.

mod cache;
mod guard;
mod hosts;
mod redirects;
mod robots;
mod status;
#[cfg(test)]
mod tests;
mod transport;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, thread};

use admiralty_core::{Document, Limits, PortError, blocking};
use admiralty_read::refresh_target;
use async_trait::async_trait;
use futures::future::join_all;
use reqwest::cookie::Jar;
use tokio::sync::Semaphore;
use url::{Position, Url};

use self::cache::Cache;
use self::guard::Guard;
use self::hosts::Hosts;
use self::redirects::RedirectChain;
use self::transport::{Body, Network, Reply, Size, Transport};
use crate::{FetchError, Fetcher, Reader};

/// How an [`HttpFetcher`] behaves.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct FetchSettings {
    /// How long a page may take to arrive, redirects and body included. Waiting for a turn does
    /// not count.
    pub timeout: Duration,
    /// Whether loopback, private and other non-public addresses may be reached.
    pub allow_private_hosts: bool,
    /// Whether a name may resolve into 198.18.0.0/15, as every name does behind a "fake IP" VPN.
    pub allow_fake_ip: bool,
    /// The most requests at once to one host and port.
    pub per_host: usize,
    /// A folder in which to keep the pages that were read.
    pub cache: Option<PathBuf>,
    /// How long a kept page is served in place of a request.
    pub cache_age: Duration,
    /// An email address or URL for the `User-Agent`, at which a site's owner can reach you.
    pub contact: Option<String>,
    /// The largest page and PDF, and the time that a parser may take.
    pub limits: Limits,
}

impl Default for FetchSettings {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(20),
            allow_private_hosts: false,
            allow_fake_ip: false,
            per_host: 2,
            cache: None,
            cache_age: Duration::from_secs(24 * 60 * 60),
            contact: None,
            limits: Limits::default(),
        }
    }
}

/// Reads pages over HTTP: obeys robots.txt, refuses private addresses and circumvents nothing.
///
/// Limits on requests hold for one fetcher, so share it.
///
/// ```no_run
/// use admiralty_retrieval::{FetchSettings, Fetcher, HttpFetcher};
///
/// # async fn example() -> Result<(), admiralty_core::PortError> {
/// let fetcher = HttpFetcher::new(FetchSettings::default())?;
/// for page in fetcher.fetch(&["https://example.org/report".into()]).await {
///     match page {
///         Ok(document) => println!("{}", document.text),
///         Err(cause) => eprintln!("skipped: {cause}"),
///     }
/// }
/// # Ok(())
/// # }
/// ```
pub struct HttpFetcher {
    settings: FetchSettings,
    guard: Guard,
    hosts: Hosts,
    transport: Transport,
    cache: Option<Cache>,
    reader: Arc<Reader>,
    /// Parsers have a time limit, which they would miss if too many shared a core.
    parsers: Semaphore,
}

impl HttpFetcher {
    /// Opens no connection and touches no cache. Fails if `timeout` or `per_host` is zero, or the
    /// system's root certificates cannot be loaded.
    pub fn new(settings: FetchSettings) -> Result<Self, PortError> {
        Self::on(Network::system(), settings)
    }

    fn on(network: Network, settings: FetchSettings) -> Result<Self, PortError> {
        if settings.timeout.is_zero() || settings.per_host == 0 {
            return Err(PortError::permanent(
                "the fetcher's timeout and per_host must both be above zero",
            ));
        }
        let guard = Guard::new(settings.allow_private_hosts, network.lookup)
            .with_fake_ip(settings.allow_fake_ip);
        let cores = thread::available_parallelism().map_or(1, usize::from);
        Ok(Self {
            guard,
            hosts: Hosts::new(settings.per_host),
            transport: Transport::new(guard, network.proxies, settings.contact.as_deref())?,
            cache: Cache::new(&settings),
            reader: Arc::new(Reader::new(&settings.limits)),
            parsers: Semaphore::new(2 * cores),
            settings,
        })
    }

    async fn page(&self, address: &str) -> Result<Document, FetchError> {
        let url = Url::parse(address)
            .map_err(|error| FetchError::Forbidden(format!("it is not a URL: {error}")))?;
        let url = self.guard.admit(url)?;
        let Some(cache) = &self.cache else {
            return self.read(url).await;
        };
        if let Some(document) = cache.get(&url).await {
            return Ok(document);
        }
        let document = self.read(url.clone()).await?;
        cache.put(&url, &document).await;
        Ok(document)
    }

    async fn read(&self, url: Url) -> Result<Document, FetchError> {
        let mut chain = RedirectChain::new(url);
        let body = self.download(&mut chain).await;
        // Where the redirects led explains more than what was found there.
        chain.check_destination()?;
        let body = body?;

        let reader = Arc::clone(&self.reader);
        let url = chain.end().to_string();
        let _turn = self.parsers.acquire().await;
        let read = move || Ok(reader.bytes(body.bytes, body.content_type.as_deref(), &url));
        Ok(blocking(read).await??)
    }

    async fn download(&self, chain: &mut RedirectChain) -> Result<Body, FetchError> {
        let size = Size::Page(self.settings.limits);
        // Publishers pass a reader through a cookie. It lasts for this one page.
        let (mut time_left, cookies) = (self.settings.timeout, Jar::default());
        loop {
            let url = chain.end();
            let delay = self.permission(url).await?;
            match self
                .request(url, (size, &cookies), delay, &mut time_left)
                .await?
            {
                Reply::Body(body) => match refresh_target(&body.bytes)
                    .and_then(|to| url.join(&to).ok())
                    .filter(|next| next[..Position::AfterQuery] != url[..Position::AfterQuery])
                {
                    Some(next) => chain.follow(self.guard.admit(next)?)?,
                    None => return Ok(body),
                },
                Reply::Redirect(next) => chain.follow(self.guard.admit(next)?)?,
                Reply::Status(status) => return Err(status.error()),
            }
        }
    }

    /// One request in its turn, and a second if the first failed in a way that may pass at once.
    async fn request(
        &self,
        url: &Url,
        (size, cookies): (Size, &Jar),
        delay: Duration,
        time_left: &mut Duration,
    ) -> Result<Reply, FetchError> {
        let host = self.hosts.get(url);
        let mut may_retry = true;
        loop {
            let exchange = self.transport.get(url, size, cookies);
            let Some(reply) = host.in_turn(delay, time_left, exchange).await? else {
                return Err(FetchError::Unreachable(format!(
                    "it did not arrive within {:?} (timeout)",
                    self.settings.timeout
                )));
            };
            let pause = match &reply {
                Ok(Reply::Status(status)) => status.retry_after(),
                Err(FetchError::Unreachable(_)) => Some(status::RETRY_PAUSE),
                _ => None,
            };
            match pause {
                Some(pause) if pause > hosts::LONGEST_WAIT => {
                    host.rest(pause, "its site asked for a pause in requests");
                    return reply;
                }
                Some(pause) if may_retry => tokio::time::sleep(pause).await,
                _ => return reply,
            }
            may_retry = false;
        }
    }
}

#[async_trait]
impl Fetcher for HttpFetcher {
    fn name(&self) -> &str {
        "fetch"
    }

    async fn fetch(&self, urls: &[String]) -> Vec<Result<Document, FetchError>> {
        join_all(urls.iter().map(|url| self.page(url))).await
    }
}

impl fmt::Debug for HttpFetcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpFetcher")
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
