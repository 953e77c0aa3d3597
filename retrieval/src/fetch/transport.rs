//! One HTTP exchange: straight to the site or through the system's proxy, with a bounded body.

use admiralty_core::internal::http::{self, causes, root_cause};
use admiralty_core::{Limits, PortError};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use reqwest::cookie::{CookieStore, Jar};
use reqwest::header::{
    ACCEPT, CONTENT_ENCODING, CONTENT_TYPE, COOKIE, HeaderName, LOCATION, SET_COOKIE,
};
use reqwest::{Client, ClientBuilder, Proxy, Response};
use tokio::sync::OnceCell;
use url::Url;

use super::guard::{self, Guard, Lookup};
use super::status::Status;
use crate::services::user_agent;
use crate::{FetchError, ReadError};

const ACCEPTED: &str = "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8";

/// A PDF's signature lies within so many bytes of its start.
const PDF_HEAD: usize = 1024;

/// What the machine says about reaching other hosts.
pub(super) struct Network {
    pub(super) proxies: Matcher,
    pub(super) lookup: Lookup,
}

impl Network {
    pub(super) fn system() -> Self {
        Self {
            proxies: Matcher::from_system(),
            lookup: guard::system_lookup,
        }
    }
}

/// How much of a body to take, counted after decompression.
#[derive(Clone, Copy)]
pub(super) enum Size {
    /// All of it, and fail if it is past its limit.
    Page(Limits),
    /// So many bytes at most, and ignore the rest.
    First(usize),
}

pub(super) enum Reply {
    Body(Body),
    Redirect(Url),
    Status(Status),
}

pub(super) struct Body {
    pub(super) bytes: Vec<u8>,
    pub(super) content_type: Option<String>,
}

/// Direct and proxied requests have separate clients: the one resolves sites, through the guard,
/// and the other only its proxy, whose address may well be private.
pub(super) struct Transport {
    guard: Guard,
    user_agent: String,
    proxies: Matcher,
    direct: Client,
    http_proxy: OnceCell<Client>,
    https_proxy: OnceCell<Client>,
}

impl Transport {
    pub(super) fn new(
        guard: Guard,
        proxies: Matcher,
        contact: Option<&str>,
    ) -> Result<Self, PortError> {
        let user_agent = user_agent(contact);
        let direct = builder(&user_agent).dns_resolver(guard).build();
        Ok(Self {
            guard,
            user_agent,
            proxies,
            direct: direct.map_err(unusable)?,
            http_proxy: OnceCell::new(),
            https_proxy: OnceCell::new(),
        })
    }

    /// Sends one GET to a URL that the guard has admitted.
    pub(super) async fn get(
        &self,
        url: &Url,
        size: Size,
        cookies: &Jar,
    ) -> Result<Reply, FetchError> {
        let mut request = self.client(url).await?.get(url.clone());
        if let Some(own) = cookies.cookies(url) {
            request = request.header(COOKIE, own);
        }
        let response = request.header(ACCEPT, ACCEPTED).send().await;
        let response = response.map_err(failure)?;
        cookies.set_cookies(&mut response.headers().get_all(SET_COOKIE).iter(), url);
        if let (301..=303 | 307 | 308, Some(location)) =
            (response.status().as_u16(), header(&response, LOCATION))
        {
            return url.join(&location).map(Reply::Redirect).map_err(|error| {
                FetchError::Unreadable(format!("it redirects to what is not a URL: {error}"))
            });
        }
        match Status::unless_content(response.status(), response.headers()) {
            Some(status) => Ok(Reply::Status(status)),
            None => body(response, size).await.map(Reply::Body),
        }
    }

    async fn client(&self, url: &Url) -> Result<&Client, FetchError> {
        let target = url.as_str().parse().map_err(|error| {
            FetchError::Forbidden(format!("its URL cannot be requested: {error}"))
        })?;
        // To a proxy, loopback would mean the proxy's own machine.
        let proxy = self.proxies.intercept(&target);
        let Some(proxy) = proxy.filter(|_| !guard::is_loopback(url)) else {
            return Ok(&self.direct);
        };
        self.guard.admit_to_proxy(url).await?;
        let client = match url.scheme() {
            "https" => &self.https_proxy,
            _ => &self.http_proxy,
        };
        let build = || async { self.through(&proxy) };
        Ok(client.get_or_try_init(build).await?)
    }

    fn through(&self, setting: &Intercept) -> Result<Client, PortError> {
        if !matches!(setting.uri().scheme_str(), Some("http" | "https")) {
            return Err(PortError::Refused(
                "the system's proxy is a SOCKS proxy; set HTTP_PROXY and HTTPS_PROXY to an HTTP one"
                    .into(),
            ));
        }
        let mut proxy = Proxy::all(setting.uri().to_string()).map_err(unusable)?;
        if let Some(credentials) = setting.basic_auth() {
            proxy = proxy.custom_http_auth(credentials.clone());
        }
        let client = builder(&self.user_agent).proxy(proxy).build();
        client.map_err(unusable)
    }
}

fn builder(user_agent: &str) -> ClientBuilder {
    http::client(user_agent).no_proxy()
}

fn header(response: &Response, name: HeaderName) -> Option<String> {
    let value = response.headers().get(name)?;
    Some(String::from_utf8_lossy(value.as_bytes()).into_owned())
}

async fn body(mut response: Response, size: Size) -> Result<Body, FetchError> {
    // The client removes the header when it decompresses.
    let encoding = header(&response, CONTENT_ENCODING).map(|name| name.to_ascii_lowercase());
    if let Some(name @ ("br" | "zstd" | "deflate" | "compress")) = encoding.as_deref() {
        return Err(FetchError::Unreadable(format!(
            "it came compressed with {name}, which was not asked for"
        )));
    }
    let content_type = header(&response, CONTENT_TYPE);
    let announced = response.content_length().unwrap_or(0);
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failure)? {
        bytes.extend_from_slice(&chunk);
        match size {
            Size::First(most) if bytes.len() >= most => {
                bytes.truncate(most);
                break;
            }
            Size::Page(limits) if bytes.len() >= PDF_HEAD => {
                check_size(&bytes, announced, &limits)?;
            }
            _ => {}
        }
    }
    if let Size::Page(limits) = size {
        check_size(&bytes, announced, &limits)?;
    }
    Ok(Body {
        bytes,
        content_type,
    })
}

/// A PDF is known by its signature, since servers often mislabel one.
fn check_size(bytes: &[u8], announced: u64, limits: &Limits) -> Result<(), FetchError> {
    let head = bytes.get(..PDF_HEAD).unwrap_or(bytes);
    let (limit, setting) = if head.windows(5).any(|window| window == b"%PDF-") {
        (limits.file_bytes, "file_bytes")
    } else {
        (limits.page_bytes, "page_bytes")
    };
    if announced.max(bytes.len() as u64) > limit {
        return Err(ReadError::TooLarge { limit, setting }.into());
    }
    Ok(())
}

fn failure(error: reqwest::Error) -> FetchError {
    let from_guard = causes(&error).find_map(|cause| cause.downcast_ref::<FetchError>().cloned());
    from_guard.unwrap_or_else(|| {
        FetchError::Unreachable(format!("the request failed: {}", root_cause(error)))
    })
}

fn unusable(error: reqwest::Error) -> PortError {
    PortError::Refused(format!(
        "the system's proxy or root certificates cannot be used: {}",
        root_cause(error)
    ))
}
