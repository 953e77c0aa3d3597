//! What Wikipedia and Wikidata share: the MediaWiki action API.

use admiralty_core::PortError;

use super::Endpoint;
use super::client::{Client, Key, Reply, Request, Service};

/// Whether `endpoint` gets only the few requests of a client that gives neither a contact nor a key.
pub(super) fn is_anonymous(endpoint: &Endpoint) -> bool {
    !endpoint.has_contact() && endpoint.key.is_none() && endpoint.calls_per_minute.is_none()
}

/// All the wikis count against one allowance.
pub(super) fn client(
    name: &'static str,
    base_url: &'static str,
    endpoint: &Endpoint,
) -> Result<Client, PortError> {
    let service = Service {
        allowance: Some("wikimedia"),
        key: Key::OptionalBearer,
        at_once: 3,
        calls_per_minute: if is_anonymous(endpoint) { 10 } else { 200 },
        diagnose,
        ..Service::new(name, base_url)
    };
    Client::new(service, endpoint)
}

pub(super) fn action(client: &Client, action: &str) -> Request {
    (client.request(&["w", "api.php"]))
        .with("action", action)
        .with("format", "json")
        .with("formatversion", 2)
}

/// The API sends its errors with status 200.
fn diagnose(reply: &Reply) -> Option<PortError> {
    let code = reply
        .text_at("/error/code")
        .filter(|_| reply.status == 200)?;
    let has = |words: &[&str]| words.iter().any(|word| code.contains(word));
    Some(reply.failure_as(match code {
        "ratelimited" | "maxlag" => 429,
        _ if has(&["invalid-authorization"]) => 401,
        _ if has(&["internal", "busy", "backend", "readonly", "timeout"]) => 503,
        _ => 400,
    }))
}
