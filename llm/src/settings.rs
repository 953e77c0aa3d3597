use std::path::PathBuf;
use std::time::Duration;

#[cfg(feature = "http")]
use admiralty_core::internal::SHORTEST_KEY;
use admiralty_core::{Cost, Secret};

/// How one model is reached and called. What is unset takes its provider's default.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ModelSettings {
    /// Stands for the provider's own address.
    pub base_url: Option<String>,
    /// The API key, which is sent only to that address.
    pub key: Option<Secret>,
    /// The `claude` program, where it is not on the path.
    pub program: Option<PathBuf>,
    /// The tokens that a prompt and its reply may hold together.
    pub context_tokens: Option<usize>,
    /// How long one call may take.
    pub timeout: Option<Duration>,
    /// How many calls it takes at once.
    pub calls_at_once: Option<usize>,
    /// Whether it may read confidential documents.
    pub is_private: Option<bool>,
    /// US dollars for a million tokens read, and for a million written.
    pub prices: Option<(f64, f64)>,
}

impl ModelSettings {
    pub(crate) fn cost(&self, input_tokens: u64, output_tokens: u64) -> Option<Cost> {
        let (input, output) = self.prices?;
        Some(Cost::dollars(
            (input * input_tokens as f64 + output * output_tokens as f64) / 1e6,
        ))
    }

    /// `text` without the key.
    #[cfg(feature = "http")]
    pub(crate) fn scrub(&self, text: &str) -> String {
        match &self.key {
            Some(key) if key.expose().len() >= SHORTEST_KEY => key.scrub(text),
            _ => text.to_owned(),
        }
    }
}

/// Whether `text` holds one of `phrases`, which are in lower case.
pub(crate) fn mentions(text: &str, phrases: &[&str]) -> bool {
    let text = text.to_lowercase();
    phrases.iter().any(|phrase| text.contains(phrase))
}
