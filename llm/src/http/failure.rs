//! What a server's error means. Statuses alone mislead: a 429 may be a spent quota or a long prompt.

use admiralty_core::PortError;
use admiralty_core::internal::one_line;
use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::settings::mentions;
use crate::{ModelName, ModelSettings};

const MESSAGES: [&str; 4] = ["/error/message", "/error", "/message", "/detail"];
const TOO_LONG: [&str; 10] = [
    "context_length",
    "context length",
    "context_size",
    "context size",
    "context window",
    "too long",
    "too large",
    "too_large",
    "longer than",
    "maximum model length",
];
const SPENT: [&str; 6] = [
    "insufficient_quota",
    "spend_limit",
    "spend limit",
    "usage limit",
    "credit balance",
    "insufficient balance",
];
const UNKNOWN_MODEL: [&str; 5] = [
    "model_not_found",
    "model not exist",
    "not a valid model",
    "invalid model",
    "unknown model",
];
const BAD_KEY: [&str; 3] = ["invalid_api_key", "api_key_invalid", "authentication_error"];

pub(super) fn diagnose(
    name: &ModelName,
    settings: &ModelSettings,
    status: u16,
    headers: &HeaderMap,
    said: &Value,
) -> PortError {
    let words = MESSAGES
        .iter()
        .find_map(|pointer| said.pointer(pointer)?.as_str());
    let words = words.map_or_else(String::new, |words| {
        format!(": {}", one_line(&settings.scrub(words)))
    });
    let all = said.to_string();
    let variable = name.provider().as_str().to_uppercase();
    match status {
        _ if status == 401 || mentions(&all, &BAD_KEY) => PortError::Refused(format!(
            "{name} refused the key in {variable}_API_KEY (HTTP {status}){words}"
        )),
        _ if status == 402 || mentions(&all, &SPENT) => {
            PortError::Spent(format!("{name} has spent its quota (HTTP {status}){words}"))
        }
        _ if status == 404 || mentions(&all, &UNKNOWN_MODEL) => PortError::Refused(format!(
            "{name} is unknown to its server: check its name, and {variable}_BASE_URL (HTTP {status}){words}"
        )),
        _ if mentions(&all, &TOO_LONG) => {
            PortError::TooLong(format!("the prompt is too long (HTTP {status}){words}"))
        }
        300..=399 => PortError::Refused(format!(
            "{name} redirects elsewhere, which is not followed: check {variable}_BASE_URL"
        )),
        // OpenRouter turns away one input so.
        403 if mentions(&all, &["flagged", "moderation"]) => {
            PortError::Permanent(format!("one prompt was turned away (HTTP {status}){words}"))
        }
        403 => PortError::Refused(format!("{name} refused access (HTTP {status}){words}")),
        409 => PortError::Transient(format!("HTTP {status}{words}")),
        _ => {
            let header = |name| headers.get(name)?.to_str().ok();
            let millis = header("retry-after-ms").and_then(|millis| millis.parse::<f64>().ok());
            let seconds = millis.map(|millis| (millis / 1e3).to_string());
            PortError::from_status(
                status,
                seconds.as_deref().or(header("retry-after")),
                format!("HTTP {status}{words}"),
            )
        }
    }
}

/// How OpenAI says, with a 400, that a reasoning model used all its tokens before it answered.
pub(super) const SPENT_ON_REASONING: &str = "model output limit was reached";

/// The limit on a reply's tokens that `complaint` names, if it is below the `asked` number.
pub(super) fn cap_on_replies(complaint: &str, asked: usize) -> Option<usize> {
    /// A smaller number is a status, or the bottom of a range.
    const LEAST_CAP: usize = 1_000;
    let is_about_replies = mentions(
        complaint,
        &["max_tokens", "max_completion_tokens", "output tokens"],
    ) && !mentions(complaint, &["context", "per min"]);
    let numbers = complaint
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok());
    numbers
        .filter(|number| is_about_replies && (LEAST_CAP..asked).contains(number))
        .max()
}
