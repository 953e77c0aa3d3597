//! How every HTTP client is set up, and how its failures are worded.

use std::error::Error;
use std::iter::successors;

use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder, Url};

use super::is_loopback;

/// The start of every `User-Agent`.
pub const PRODUCT: &str = concat!("admiralty/", env!("CARGO_PKG_VERSION"));

/// It follows no redirect, since one could carry a key or a request to another host.
pub fn client(user_agent: &str) -> ClientBuilder {
    Client::builder()
        .user_agent(user_agent)
        .redirect(Policy::none())
}

/// A [`client`] for the one server at `base`.
pub fn client_for(base: &Url, user_agent: &str) -> ClientBuilder {
    let builder = client(user_agent);
    // To a proxy, loopback would mean the proxy's own machine.
    if base.host_str().is_some_and(is_loopback) {
        builder.no_proxy()
    } else {
        builder
    }
}

/// What lies beneath `error`, the nearest first.
pub fn causes(error: &reqwest::Error) -> impl Iterator<Item = &(dyn Error + 'static)> {
    successors(error.source(), |&cause| cause.source())
}

/// The deepest cause, without the URL, which may hold a key.
pub fn root_cause(error: reqwest::Error) -> String {
    let root = causes(&error).last().map(ToString::to_string);
    root.unwrap_or_else(|| error.without_url().to_string())
}
