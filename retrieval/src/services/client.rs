//! The JSON client that every service shares.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use admiralty_core::internal::{SHORTEST_KEY, http, one_line};
use admiralty_core::{Manners, PortError, Secret};
use reqwest::header::{ACCEPT, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::redirect::Policy;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use url::Url;

pub(super) use super::pace::MINUTE;
use super::{Endpoint, pace, user_agent};

/// After decompression. Twenty long pages fit.
pub(super) const MAX_REPLY_BYTES: usize = 32 << 20;
const MAX_REDIRECTS: usize = 3;
/// Where services put the words of an error, the most telling first.
const MESSAGES: [&str; 8] = [
    "/detail/error",
    "/detail/0/msg",
    "/error/detail",
    "/error/info",
    "/errors/0/detail",
    "/detail",
    "/message",
    "/error",
];

/// What sets one service apart.
#[derive(Clone, Copy)]
pub(super) struct Service {
    pub(super) name: &'static str,
    /// The name of the allowance that its calls draw on, if that is not its own at this address.
    pub(super) allowance: Option<&'static str>,
    /// Empty if the user must give it.
    pub(super) base_url: &'static str,
    pub(super) key: Key,
    pub(super) timeout: Duration,
    pub(super) at_once: usize,
    pub(super) calls_per_minute: u32,
    /// The stretch over which the service counts calls. Its whole share may go in one burst.
    pub(super) window: Duration,
    /// The failure that a reply stands for, where its status alone would mislead.
    pub(super) diagnose: fn(&Reply) -> Option<PortError>,
}

impl Service {
    pub(super) const fn new(name: &'static str, base_url: &'static str) -> Self {
        Self {
            name,
            base_url,
            allowance: None,
            key: Key::Unused,
            timeout: Duration::from_secs(20),
            at_once: 4,
            calls_per_minute: 60,
            window: MINUTE,
            diagnose: |_| None,
        }
    }
}

/// Whether a service takes a key, and how.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Unused,
    OptionalBearer,
    Bearer,
    Header(&'static str),
}

/// A whole reply, without the key.
pub(super) struct Reply {
    service: &'static str,
    pub(super) status: u16,
    headers: HeaderMap,
    /// Null if it is not JSON.
    pub(super) body: Value,
    /// Empty if it is JSON.
    pub(super) text: String,
}

impl Reply {
    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub(super) fn text_at(&self, pointer: &str) -> Option<&str> {
        self.body.pointer(pointer)?.as_str()
    }

    /// The service, what `happened`, and the service's own words for it.
    pub(super) fn cause(&self, happened: &str) -> String {
        let said = MESSAGES.iter().find_map(|pointer| self.text_at(pointer));
        let said = said.map_or_else(String::new, |said| format!(": {}", one_line(said)));
        format!("{} {happened} (HTTP {}){said}", self.service, self.status)
    }

    /// The failure that `status` usually means.
    pub(super) fn failure_as(&self, status: u16) -> PortError {
        let happened = match status {
            300..=399 => "redirects elsewhere, which is not followed: check its base URL",
            401 => "refused the API key",
            402 => "says that the quota is spent",
            403 => "refused access",
            429 => "wants fewer requests",
            _ => "failed",
        };
        let retry_after = self.header(RETRY_AFTER.as_str());
        PortError::from_status(status, retry_after, self.cause(happened))
    }

    pub(super) fn read<T: DeserializeOwned>(self) -> Result<T, PortError> {
        if !(200..300).contains(&self.status) {
            return Err(self.failure_as(self.status));
        }
        let rubbish = PortError::Transient(self.cause("sent a reply that cannot be read"));
        // Serde would also take an array for a struct.
        let object = Some(self.body).filter(Value::is_object);
        object
            .and_then(|body| T::deserialize(body).ok())
            .ok_or(rubbish)
    }
}

/// One request, which can be sent again.
#[derive(Debug)]
pub(super) struct Request {
    url: Url,
    body: Option<Value>,
    accept: &'static str,
    timeout: Duration,
}

impl Request {
    pub(super) fn with(mut self, name: &str, value: impl ToString) -> Self {
        let value = value.to_string();
        self.url.query_pairs_mut().append_pair(name, &value);
        self
    }

    /// Sends it to another of the service's hosts, if `host` is a valid one.
    pub(super) fn on_host(mut self, host: &str) -> Self {
        self.url.set_host(Some(host)).ok();
        self
    }

    /// Asks for another format than JSON.
    pub(super) fn accepting(self, accept: &'static str) -> Self {
        Self { accept, ..self }
    }

    pub(super) fn posting(self, body: impl Serialize) -> Self {
        let body = serde_json::to_value(body).ok();
        Self { body, ..self }
    }

    /// For work that takes `times` as long as the service's usual.
    pub(super) fn slower(self, times: u32) -> Self {
        let timeout = self.timeout.saturating_mul(times);
        Self { timeout, ..self }
    }
}

pub(super) struct Client {
    service: Service,
    base: Url,
    key: Option<Secret>,
    headers: HeaderMap,
    user_agent: String,
    manners: Arc<Manners>,
    /// Built on first use, since that reads the system's certificates.
    http: OnceLock<Result<reqwest::Client, PortError>>,
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origin = self.base.origin().ascii_serialization();
        write!(f, "{} at {origin}", self.service.name)
    }
}

impl Client {
    pub(super) fn new(mut service: Service, endpoint: &Endpoint) -> Result<Self, PortError> {
        let needs = |what: &str| PortError::Refused(format!("{} needs {what}", service.name));
        let given = endpoint.base_url.as_deref().map(str::trim);
        let base = Url::parse(
            given
                .filter(|url| !url.is_empty())
                .unwrap_or(service.base_url),
        )
        .ok()
        .filter(is_web)
        .ok_or_else(|| needs("a base URL that starts with http:// or https://"))?;

        let key = endpoint.key.clone().filter(|key| !key.expose().is_empty());
        let header = match (service.key, &key) {
            (Key::Unused, _) | (Key::OptionalBearer, None) => None,
            (_, None) => return Err(needs("an API key")),
            (Key::Header(name), Some(key)) => Some((name, key.expose().to_owned())),
            (_, Some(key)) => Some(("authorization", format!("Bearer {}", key.expose()))),
        };
        let mut headers = HeaderMap::new();
        let mut manners = pace::paced(
            service.at_once,
            endpoint
                .calls_per_minute
                .unwrap_or(service.calls_per_minute),
            service.window,
        );
        if let Some((name, value)) = header {
            let mut value = HeaderValue::from_str(&value)
                .map_err(|_| needs("an API key without line ends or control characters"))?;
            value.set_sensitive(true);
            headers.insert(name, value);
            manners = manners.slow_start();
        }

        let own = format!("{} {}", service.name, service.base_url);
        let manners = pace::shared(service.allowance.unwrap_or(&own), endpoint, || manners);
        service.timeout = endpoint.timeout.unwrap_or(service.timeout);
        Ok(Self {
            service,
            base,
            key,
            headers,
            user_agent: user_agent(endpoint.contact.as_deref()),
            manners,
            http: OnceLock::new(),
        })
    }

    pub(super) fn name(&self) -> &'static str {
        self.service.name
    }

    /// Whether so many requests could go now, without waiting for the pace.
    pub(super) fn has_room_for(&self, requests: usize) -> bool {
        self.manners.has_room_for(requests)
    }

    /// A GET of `path` under the base URL, which may already end with the start of it.
    pub(super) fn request(&self, path: &[&str]) -> Request {
        let base: Vec<_> = self.base.path().split_terminator('/').collect();
        let shared = (0..=path.len()).rfind(|&count| base.ends_with(&path[..count]));
        let mut url = self.base.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(&path[shared.unwrap_or(0)..]);
        }
        Request {
            url,
            body: None,
            accept: "application/json",
            timeout: self.service.timeout,
        }
    }

    /// Sends `request` in its turn, and again if its failure may pass.
    pub(super) async fn call<T: DeserializeOwned>(&self, request: Request) -> Result<T, PortError> {
        let attempt = || async { self.send(&request).await?.read() };
        self.manners.call(attempt).await
    }

    /// As [`call`](Self::call), for what may not exist.
    pub(super) async fn find<T: DeserializeOwned>(
        &self,
        request: Request,
    ) -> Result<Option<T>, PortError> {
        let attempt = || async {
            match self.send(&request).await? {
                Reply { status: 404, .. } => Ok(None),
                reply => reply.read().map(Some),
            }
        };
        self.manners.call(attempt).await
    }

    /// As [`call`](Self::call), for a reply that `read` makes sense of, whatever its status or format.
    pub(super) async fn call_with<T>(
        &self,
        request: Request,
        read: impl Fn(Reply) -> Result<T, PortError>,
    ) -> Result<T, PortError> {
        self.manners
            .call(|| async { read(self.send(&request).await?) })
            .await
    }

    /// Sends `request` once, without manners.
    pub(super) async fn send(&self, request: &Request) -> Result<Reply, PortError> {
        let http = self.http.get_or_init(|| self.build()).clone()?;
        let builder = match &request.body {
            Some(body) => http.post(request.url.clone()).json(body),
            None => http.get(request.url.clone()),
        };
        let (name, lost) = (self.name(), |error| self.unanswered(error));
        let sent = builder
            .header(ACCEPT, request.accept)
            .timeout(request.timeout)
            .send();
        let mut response = sent.await.map_err(lost)?;
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(lost)? {
            if bytes.len() + chunk.len() > MAX_REPLY_BYTES {
                let limit = MAX_REPLY_BYTES >> 20;
                return Err(PortError::TooLong(format!(
                    "{name} sent a reply of over {limit} MB"
                )));
            }
            bytes.extend_from_slice(&chunk);
        }

        let mut body = serde_json::from_slice(&bytes).unwrap_or(Value::Null);
        let is_failure = !response.status().is_success();
        let key = self.key.as_ref();
        if let Some(key) = key.filter(|key| is_failure || key.expose().len() >= SHORTEST_KEY) {
            scrub(&mut body, key);
        }
        let text = if body.is_null() {
            String::from_utf8_lossy(&bytes).into_owned()
        } else {
            String::new()
        };
        let reply = Reply {
            text,
            service: name,
            status: response.status().as_u16(),
            headers: std::mem::take(response.headers_mut()),
            body,
        };
        (self.service.diagnose)(&reply).map_or(Ok(reply), Err)
    }

    fn build(&self) -> Result<reqwest::Client, PortError> {
        let at_home = Policy::custom(|hop| {
            let home = hop.previous().first().map(Url::origin);
            if home == Some(hop.url().origin()) && hop.previous().len() <= MAX_REDIRECTS {
                hop.follow()
            } else {
                hop.stop()
            }
        });
        http::client_for(&self.base, &self.user_agent)
            .default_headers(self.headers.clone())
            .redirect(at_home)
            .build()
            .map_err(|error| self.unanswered(error))
    }

    fn unanswered(&self, error: reqwest::Error) -> PortError {
        let name = self.name();
        if error.is_timeout() {
            return PortError::Transient(format!("{name} did not answer in time"));
        }
        let cause = http::root_cause(error);
        PortError::Transient(format!("{name} could not be reached: {cause}"))
    }
}

pub(super) fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// Works on parsed JSON, so that no escape hides the key.
fn scrub(value: &mut Value, key: &Secret) {
    match value {
        Value::String(text) => *text = key.scrub(text),
        Value::Array(items) => items.iter_mut().for_each(|item| scrub(item, key)),
        Value::Object(fields) => fields.values_mut().for_each(|field| scrub(field, key)),
        _ => {}
    }
}

/// Reads a list without its malformed items, so that one does not cost the rest.
pub(super) fn sound_items<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    list: D,
) -> Result<Vec<T>, D::Error> {
    let items = Vec::<Value>::deserialize(list)?.into_iter();
    Ok(items.filter_map(|item| T::deserialize(item).ok()).collect())
}
