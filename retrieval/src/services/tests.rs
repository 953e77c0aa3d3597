//! The adapters against loopback mocks. But for `recordings`, the replies follow the services'
//! documentation and are not recorded.

mod client;
mod directories;
mod engines;
mod paces;
mod recordings;
mod tavily;
mod wikipedia;

use serde_json::Value;
use wiremock::matchers::any;
use wiremock::{Mock, MockBuilder, MockServer, Request, ResponseTemplate};

use super::Endpoint;
use crate::{Hit, Method, Query};

const KEY: &str = "tvly-a-made-up-key";

fn at(server: &MockServer) -> Endpoint {
    Endpoint {
        base_url: Some(server.uri()),
        key: Some(KEY.into()),
        calls_per_minute: Some(60_000),
        ..Endpoint::default()
    }
}

fn reply(status: u16, body: Value) -> ResponseTemplate {
    ResponseTemplate::new(status).set_body_json(body)
}

async fn answer(server: &MockServer, asked: MockBuilder, body: Value) {
    asked.respond_with(reply(200, body)).mount(server).await;
}

/// A server with one answer to everything.
async fn serving(response: ResponseTemplate) -> MockServer {
    let server = MockServer::start().await;
    Mock::given(any())
        .respond_with(response)
        .mount(&server)
        .await;
    server
}

async fn requests(server: &MockServer) -> Vec<Request> {
    server.received_requests().await.unwrap()
}

/// The values that the requests so far gave to a query parameter.
async fn sent(server: &MockServer, parameter: &str) -> Vec<String> {
    let requests = requests(server).await;
    let pairs = requests
        .iter()
        .flat_map(|request| request.url.query_pairs());
    let named = pairs.filter(|(name, _)| name == parameter);
    named.map(|(_, value)| value.into_owned()).collect()
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

fn by(method: Method) -> Query {
    let mut query = Query::new("tidal power", 10);
    query.method = method;
    query
}

fn urls(hits: &[Hit]) -> Vec<&str> {
    hits.iter().map(|hit| hit.document.url.as_str()).collect()
}

fn date(hit: &Hit) -> Option<String> {
    hit.document.published.map(|date| date.to_string())
}
