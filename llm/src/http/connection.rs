//! Where a model's server is, and the one way of posting to it.

use std::sync::OnceLock;
use std::time::Duration;

use admiralty_core::PortError;
use admiralty_core::internal::{self, http};
use reqwest::header::{HeaderMap, HeaderValue};
use serde_json::Value;
use url::{Host, Url};

use super::failure::diagnose;
use super::unreadable;
use crate::{ModelName, ModelSettings, Provider};

const ANTHROPIC_VERSION: &str = "2026-10-21";
const MOST_REPLY_BYTES: usize = 32 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

pub(super) struct Connection {
    pub model: ModelName,
    pub name: String,
    pub settings: ModelSettings,
    base: Url,
    headers: HeaderMap,
    /// Built on first use, since that reads the system's certificates.
    http: OnceLock<Result<reqwest::Client, PortError>>,
}

impl Connection {
    pub(super) fn new(model: &ModelName, settings: ModelSettings) -> Result<Self, PortError> {
        let provider = model.provider();
        let variable = provider.as_str().to_uppercase();
        let needs = |what: String| PortError::Refused(format!("{model} needs {what}"));
        let usual = match provider {
            Provider::OpenAi => "https://api.openai.com/v1",
            Provider::Anthropic => "https://api.anthropic.com",
            Provider::DeepSeek => "https://api.deepseek.com",
            Provider::Ollama => "http://localhost:11434",
            Provider::ClaudeCode => return Err(needs("a program, and has no server".to_owned())),
        };
        let base = Url::parse(settings.base_url.as_deref().unwrap_or(usual))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"));
        let base = base.ok_or_else(|| {
            needs(format!(
                "{variable}_BASE_URL to start with http:// or https://"
            ))
        })?;

        let mut headers = HeaderMap::new();
        let may_be_keyless = provider == Provider::Ollama
            || (provider == Provider::OpenAi && settings.base_url.is_some());
        match settings
            .key
            .as_ref()
            .map(|key| key.expose())
            .filter(|key| !key.is_empty())
        {
            None if may_be_keyless => {}
            None => return Err(needs(format!("{variable}_API_KEY, which is not set"))),
            Some(key) => {
                let (name, value) = match provider {
                    Provider::Anthropic => ("x-api-key", key.to_owned()),
                    _ if is_under(&base, "azure.com") => ("api-key", key.to_owned()),
                    _ => ("authorization", format!("Bearer {key}")),
                };
                let mut value = HeaderValue::try_from(value)
                    .map_err(|_| needs("a key without control characters".to_owned()))?;
                value.set_sensitive(true);
                headers.insert(name, value);
            }
        }
        if provider == Provider::Anthropic {
            headers.insert(
                "anthropic-version",
                HeaderValue::from_static(ANTHROPIC_VERSION),
            );
        }
        Ok(Self {
            model: model.clone(),
            name: model.to_string(),
            settings,
            base,
            headers,
            http: OnceLock::new(),
        })
    }

    pub(super) fn is_under(&self, domain: &str) -> bool {
        is_under(&self.base, domain)
    }

    /// Ollama hands its cloud models on to its own servers.
    pub(super) fn is_ollama_cloud(&self) -> bool {
        self.is_under("ollama.com") || self.model.id().ends_with("cloud")
    }

    /// Whether it runs on the user's own hardware, as far as an address can show.
    pub(super) fn is_local(&self) -> bool {
        match self.model.provider() {
            Provider::Ollama => !self.is_ollama_cloud(),
            Provider::OpenAi => {
                self.is_loopback()
                    || matches!(self.base.host(), Some(Host::Ipv4(address)) if address.is_private())
            }
            _ => false,
        }
    }

    /// A compatible server on this machine may be a gateway to another, so only Ollama is private unasked.
    pub(super) fn is_private(&self) -> bool {
        self.settings.is_private.unwrap_or(
            self.model.provider() == Provider::Ollama && self.is_local() && self.is_loopback(),
        )
    }

    pub(super) fn timeout(&self) -> Duration {
        self.settings.timeout.unwrap_or(Duration::from_mins(10))
    }

    pub(super) fn calls_at_once(&self) -> usize {
        self.settings
            .calls_at_once
            .unwrap_or(if self.is_local() { 1 } else { 4 })
    }

    /// Posts to `path` under the base URL. Any status but success is an error.
    pub(super) async fn post(&self, path: &[&str], json: &Value) -> Result<Body<'_>, PortError> {
        let mut url = self.base.clone();
        // Users give these servers' addresses with and without the version.
        let is_versioned = self.base.path().trim_end_matches('/').ends_with("/v1");
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty();
            if is_versioned
                && matches!(
                    self.model.provider(),
                    Provider::Anthropic | Provider::Ollama
                )
            {
                segments.pop();
            }
            segments.extend(path);
        }
        let http = self.http.get_or_init(|| self.client()).clone()?;
        let response = http
            .post(url)
            .json(json)
            .send()
            .await
            .map_err(|error| self.unreached(error))?;
        let (status, headers) = (response.status(), response.headers().clone());
        let body = Body {
            connection: self,
            response,
            unread: Vec::new(),
            received: 0,
        };
        if status.is_success() {
            return Ok(body);
        }
        // Gemini puts its error in a list.
        let said = match serde_json::from_slice(&body.bytes().await?).unwrap_or_default() {
            Value::Array(errors) => errors.into_iter().next().unwrap_or_default(),
            said => said,
        };
        Err(diagnose(
            &self.model,
            &self.settings,
            status.as_u16(),
            &headers,
            &said,
        ))
    }

    fn is_loopback(&self) -> bool {
        self.base.host_str().is_some_and(internal::is_loopback)
    }

    fn client(&self) -> Result<reqwest::Client, PortError> {
        http::client_for(&self.base, http::PRODUCT)
            .default_headers(self.headers.clone())
            .connect_timeout(CONNECT_TIMEOUT)
            .build()
            .map_err(|error| self.unreached(error))
    }

    fn unreached(&self, error: reqwest::Error) -> PortError {
        let server = self.base.origin().ascii_serialization();
        let cause = http::root_cause(error);
        PortError::Transient(format!(
            "its server at {server} could not be reached: {cause}"
        ))
    }
}

fn is_under(url: &Url, domain: &str) -> bool {
    url.domain()
        .is_some_and(|host| host == domain || host.ends_with(&format!(".{domain}")))
}

/// A reply's body, to be read whole or event by event.
pub(super) struct Body<'a> {
    connection: &'a Connection,
    response: reqwest::Response,
    unread: Vec<u8>,
    received: usize,
}

impl Body<'_> {
    pub(super) async fn json(self) -> Result<Value, PortError> {
        let connection = self.connection;
        object(connection, &self.bytes().await?)
    }

    /// The next object of a stream. Every provider sends one a line, after `data:` or alone.
    pub(super) async fn event(&mut self) -> Result<Option<Value>, PortError> {
        loop {
            let end = match self.unread.iter().position(|&byte| byte == b'\n') {
                Some(at) => at + 1,
                None if self.receive().await? => continue,
                None if self.unread.is_empty() => return Ok(None),
                None => self.unread.len(),
            };
            let line: Vec<_> = self.unread.drain(..end).collect();
            let data = line.strip_prefix(b"data:").unwrap_or(&line).trim_ascii();
            if data.starts_with(b"{") {
                return object(self.connection, data).map(Some);
            }
        }
    }

    async fn bytes(mut self) -> Result<Vec<u8>, PortError> {
        while self.receive().await? {}
        Ok(self.unread)
    }

    async fn receive(&mut self) -> Result<bool, PortError> {
        let Some(chunk) = self
            .response
            .chunk()
            .await
            .map_err(|error| self.connection.unreached(error))?
        else {
            return Ok(false);
        };
        self.received += chunk.len();
        if self.received > MOST_REPLY_BYTES {
            return Err(PortError::Permanent(format!(
                "its reply is over {} MB",
                MOST_REPLY_BYTES >> 20
            )));
        }
        self.unread.extend_from_slice(&chunk);
        Ok(true)
    }
}

/// An error may also come under a status of success.
fn object(connection: &Connection, bytes: &[u8]) -> Result<Value, PortError> {
    match serde_json::from_slice(bytes)
        .ok()
        .filter(Value::is_object)
        .ok_or_else(unreadable)?
    {
        said if said["error"].is_null() => Ok(said),
        said => {
            let status = said["error"]["code"]
                .as_u64()
                .and_then(|code| code.try_into().ok());
            Err(diagnose(
                &connection.model,
                &connection.settings,
                status.unwrap_or(500),
                &HeaderMap::new(),
                &said,
            ))
        }
    }
}
