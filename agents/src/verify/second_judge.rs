//! The second judge: a language model that sees one claim and one passage.
//!
//! It can confirm the local judge's leaning or cancel it. Where the local judge had none, its
//! verdict counts only if the wording bears it out. So a page that talks it round gains little.

use std::ops::Range;

use admiralty_core::{PortError, Role, Spending, Stance};
use admiralty_evidence::text::differ_in_fact;
use admiralty_evidence::{Verdict, closeness, compress};
use admiralty_llm::{Prompt, Task};
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::prompt::to_prompt;
use crate::context::run::RunContext;
use crate::data::check::Judgement;
use crate::data::claims::Claims;
use crate::data::ids::ClaimKey;
use crate::language::boilerplate::evidence_in;
use crate::language::faithful::{adds_a_fact, locate};

const PROMPT: &str = include_str!("../../prompts/judge.md");
/// A neutral verdict below this confidence is a doubt.
const SURELY_NEUTRAL: f32 = 0.6;
/// The words on each side of the local judge's quote that are shown with it.
const SURROUNDING_BYTES: usize = 300;
/// A quote that the local judge saw nothing in must hold this much of the claim's wording.
const LEAST_CLOSENESS: f32 = 0.6;

/// One judgement of the local judge's that is put to the second.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Doubt {
    pub key: ClaimKey,
    claim: String,
    judgement: Judgement,
    is_secret: bool,
}

/// The judgements that the local judge is unsure of; under critical rigor, each claim's best support too.
pub(crate) fn doubts(run: &RunContext<'_>, claims: &Claims) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for claim in claims.proposed() {
        let (draft, checked) = (claim.draft(), &claim.check);
        let mut neutral = 0;
        let best = checked.judgements.iter().position(|judgement| {
            judgement.is_settled || judgement.stance == Some(Stance::Supports)
        });
        for (at, judgement) in checked.judgements.iter().enumerate() {
            let is_doubted = match judgement.stance {
                _ if run.plan.options.is_critical() && best == Some(at) => true,
                _ if !judgement.source.tier.is_trusted() => false,
                Some(_) => judgement.confidence < Verdict::SURE,
                None => {
                    neutral += usize::from(judgement.confidence < SURELY_NEUTRAL);
                    judgement.confidence < SURELY_NEUTRAL
                        && neutral <= run.depth.verify.neutral_doubts
                }
            };
            let is_secret =
                run.is_secret(&judgement.source) || draft.is_some_and(|draft| draft.is_secret);
            if is_doubted && !judgement.is_settled && run.may_show(Role::Judge, is_secret) {
                doubts.push(Doubt {
                    key: claim.key,
                    claim: checked.claim.clone(),
                    judgement: judgement.clone(),
                    is_secret,
                });
            }
        }
    }
    doubts
}

/// Puts `doubt` to the second judge. With no usable reply, the local judge's verdict stands.
///
/// # Errors
///
/// If the blob store fails, or the model refuses its key or has spent its quota.
pub(crate) async fn settle(
    run: &RunContext<'_>,
    doubt: Doubt,
) -> Result<(Judgement, Spending), PortError> {
    let text = evidence_in(
        &run.ports
            .blobs
            .text(doubt.judgement.source.snapshot)
            .await?,
    );
    let around = |quote: &Range<usize>| {
        text.floor_char_boundary(quote.start.saturating_sub(SURROUNDING_BYTES))
            ..text.floor_char_boundary(quote.end + SURROUNDING_BYTES)
    };
    let mut shown: Vec<_> = doubt.judgement.quotes.iter().map(around).collect();
    if shown.is_empty() {
        let excerpts = compress(
            run.ports.embedder.as_deref(),
            &doubt.claim,
            &[&text],
            run.depth.verify.tokens_for_second_judge,
        )
        .await;
        shown.extend(excerpts.into_iter().map(|excerpt| excerpt.bytes));
    }
    let answer = run
        .ports
        .language_models
        .ask(&Judging {
            doubt: &doubt,
            text: &text,
            shown,
        })
        .await?;
    let Doubt {
        claim,
        mut judgement,
        ..
    } = doubt;
    judgement.is_settled = true;
    match (judgement.stance, answer.value) {
        (_, None) | (None, Some(None)) => {}
        (Some(ours), Some(Some((theirs, _)))) if ours == theirs => {
            judgement.confidence = judgement.confidence.max(Verdict::SURE)
        }
        (Some(_), Some(_)) => (judgement.stance, judgement.quotes) = (None, Vec::new()),
        (None, Some(Some((stance, bytes)))) => {
            let quote = &text[bytes.clone()];
            let differs = differ_in_fact(&claim, quote);
            let is_borne_out = if stance == Stance::Supports {
                !differs && !adds_a_fact(&claim, quote)
            } else {
                differs
            };
            let verdict = Verdict::new(stance, Verdict::SURE, &text, [bytes.clone()]);
            if is_borne_out
                && closeness(&claim, quote) >= LEAST_CLOSENESS
                && verdict.quotes() == [bytes]
            {
                (judgement.stance, judgement.confidence) = (verdict.stance(), verdict.confidence());
                (judgement.quote, judgement.quotes) = (quote.to_owned(), verdict.quotes().to_vec());
            }
        }
    }
    Ok((judgement, answer.spending))
}

struct Judging<'a> {
    doubt: &'a Doubt,
    text: &'a str,
    shown: Vec<Range<usize>>,
}

#[derive(Serialize)]
struct Input<'a> {
    claim: &'a str,
    passage: String,
}

#[derive(Deserialize, JsonSchema)]
struct Reply {
    #[serde(default)]
    quote: String,
    verdict: Side,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Side {
    Supports,
    Contradicts,
    Neutral,
}

#[async_trait]
impl Task for Judging<'_> {
    type Reply = Reply;
    /// The side that the passage takes, and where.
    type Output = Option<(Stance, Range<usize>)>;
    type Context = ();

    fn role(&self) -> Role {
        Role::Judge
    }

    fn is_confidential(&self) -> bool {
        self.doubt.is_secret
    }

    fn output_tokens(&self) -> usize {
        300
    }

    async fn prompt(&self, _: usize) -> Result<(Prompt, ()), PortError> {
        let stretches: Vec<_> = self
            .shown
            .iter()
            .map(|bytes| self.text[bytes.clone()].trim())
            .collect();
        Ok((
            to_prompt(
                PROMPT,
                &Input {
                    claim: &self.doubt.claim,
                    passage: stretches.join(" … "),
                },
            ),
            (),
        ))
    }

    fn accept(&self, reply: Reply, (): &()) -> Result<Self::Output, String> {
        let stance = match reply.verdict {
            Side::Supports => Stance::Supports,
            Side::Contradicts => Stance::Contradicts,
            Side::Neutral => return Ok(None),
        };
        let found = self.shown.iter().find_map(|bytes| {
            let within = locate(&reply.quote, &self.text[bytes.clone()])?;
            Some(bytes.start + within.start..bytes.start + within.end)
        });
        Ok(Some((
            stance,
            found.ok_or("`quote` must be one unbroken stretch of the passage")?,
        )))
    }
}
