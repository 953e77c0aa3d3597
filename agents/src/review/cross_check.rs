//! The cross-check: sets findings against each other, whichever sub-questions they came from.

use admiralty_core::{PortError, Spending, Stance};
use admiralty_evidence::{Passage, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::run::RunContext;
use crate::data::check::Judgement;
use crate::data::draft::Draft;
use crate::data::ids::ClaimKey;
use crate::language::repeats::without_lead_in;
use crate::language::terms::Terms;
use crate::review::shown::ShownClaims;

const PROMPT: &str = include_str!("../../prompts/cross-check.md");

/// A claim, and a finding that may contradict it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pair {
    pub key: ClaimKey,
    pub claim: String,
    pub rival: Draft,
    /// Whether the two are the same but for a figure, a date or a denial.
    pub is_certain: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Comparison {
    /// Those that memory suspects.
    pub pairs: Vec<Pair>,
    pub shown: ShownClaims,
    /// The drafts behind the claims shown.
    pub drafts: Vec<(ClaimKey, Draft)>,
}

#[derive(Deserialize, JsonSchema)]
struct Reply {
    #[schemars(length(max = 10))]
    conflicts: Vec<Proposed>,
}

#[derive(Deserialize, JsonSchema)]
struct Proposed {
    one: String,
    other: String,
}

/// Has the judge check each pair that memory or the reviewer's model suspects.
pub(crate) async fn compare(
    run: &RunContext<'_>,
    comparison: Comparison,
) -> Result<(Vec<(ClaimKey, Judgement)>, Spending), PortError> {
    let Comparison {
        mut pairs,
        shown,
        drafts,
    } = comparison;
    let (mut conflicts, mut spending) = (Vec::new(), Spending::default());
    if shown.claims.len() > 1 {
        let query = shown.query(run, PROMPT, ());
        let answer = query.ask::<Reply>(&run.ports.language_models).await?;
        let draft = |id| {
            shown
                .named(id)
                .and_then(|(key, _)| drafts.iter().find(|(own, _)| *own == key))
        };
        for Proposed { one, other } in answer
            .value
            .iter()
            .flat_map(|reply| &reply.conflicts)
            .take(run.depth.review.proposed_conflicts)
        {
            let both_ways = [draft(one).zip(draft(other)), draft(other).zip(draft(one))]
                .into_iter()
                .flatten();
            pairs.extend(both_ways.map(|((key, claim), (_, rival))| Pair {
                key: *key,
                claim: claim.text.clone(),
                rival: rival.clone(),
                is_certain: false,
            }));
        }
        spending = answer.spending;
    }
    for pair in pairs {
        let judgement = contradiction(run, &pair).await?;
        conflicts.extend(judgement.map(|judgement| (pair.key, judgement)));
    }
    Ok((conflicts, spending))
}

async fn contradiction(
    run: &RunContext<'_>,
    Pair {
        claim,
        rival,
        is_certain,
        ..
    }: &Pair,
) -> Result<Option<Judgement>, PortError> {
    let (whole, claim) = (run.ports.text(&rival.source).await?, without_lead_in(claim));
    let text = whole.all();
    let Some(bytes) = rival
        .place(&whole)
        .filter(|_| run.may_speak_on(&rival.source, claim, false))
    else {
        return Ok(None);
    };
    let verdicts = run
        .ports
        .judge
        .judge(claim, &[Passage::new(&rival.quote)])
        .await?;
    let confidence = match verdicts
        .first()
        .map(|verdict| (verdict.stance(), verdict.confidence()))
    {
        Some((Some(Stance::Contradicts), confidence)) if confidence >= Verdict::SURE => confidence,
        Some((None | Some(Stance::Contradicts), _)) if *is_certain => Verdict::SURE,
        _ => return Ok(None),
    };
    let verdict = Verdict::new(Stance::Contradicts, confidence, text, [bytes]);
    Ok(Some(Judgement::new(&rival.source, &verdict, text)))
}

/// The words that both sides use, which name what is in dispute and favour neither.
pub(crate) fn common_ground(claim: &str, objection: &str) -> String {
    let theirs = Terms::of(objection);
    let words = claim
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| Terms::of(word).share_in(&theirs) > 0.5);
    words.collect::<Vec<_>>().join(" ")
}
