use std::fmt;

use admiralty_core::{PortError, Stance};
use admiralty_evidence::{Judge, Passage, Verdict};
use serde::Serialize;

/// What one text says of one claim.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The side that the text takes.
    pub verdict: Ruling,
    /// How sure the judge is, from 0 to 1.
    pub confidence: f32,
    /// The words that show it, the best first. Empty only if the verdict is neutral.
    pub quotes: Vec<String>,
}

/// A stance, or the lack of one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ruling {
    /// The text asserts the claim.
    Supports,
    /// The text rules it out.
    Contradicts,
    /// It does neither.
    Neutral,
}

impl fmt::Display for Ruling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Has `judge` read `text` for `claim`.
pub async fn judge(judge: &dyn Judge, claim: &str, text: &str) -> Result<Judgement, PortError> {
    let verdicts = judge.judge(claim, &[Passage::new(text)]).await?;
    let found = verdicts
        .first()
        .ok_or_else(|| PortError::permanent("the judge gave no verdict"))?;
    let second = match found.stance() {
        Some(_) if found.confidence() >= Verdict::SURE => None,
        _ => judge.reconsider(claim, &Passage::new(text)).await?,
    };
    let found = second.as_ref().unwrap_or(found);
    let verdict = match found.stance() {
        Some(Stance::Supports) => Ruling::Supports,
        Some(Stance::Contradicts) => Ruling::Contradicts,
        None => Ruling::Neutral,
    };
    let quotes = found
        .quotes()
        .iter()
        .filter_map(|bytes| text.get(bytes.clone()))
        .map(str::to_owned)
        .collect();
    Ok(Judgement {
        verdict,
        confidence: found.confidence(),
        quotes,
    })
}
