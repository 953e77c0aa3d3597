//! The cross-check: sets findings against each other, whichever sub-questions they came from.

use admiralty_core::{PortError, Spending, Stance};
use admiralty_evidence::{Passage, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Exhibits;
use crate::checker::Finding;
use crate::drafter::without_lead_in;
use crate::searcher::key;
use crate::terms::Terms;
use crate::{Checked, Desk, Draft, Gathered};

const PROMPT: &str = include_str!("../../prompts/cross-check.md");
const MOST_PROPOSED: usize = 10;

/// A claim, and a finding that may contradict it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pair {
    pub claim: String,
    pub rival: Draft,
    /// Whether the two are the same but for a figure, a date or a denial.
    pub is_certain: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Comparison {
    /// Those that memory suspects.
    pub pairs: Vec<Pair>,
    pub exhibits: Exhibits,
    /// The drafts behind the exhibits.
    pub drafts: Vec<Draft>,
}

/// The contradictions that were borne out, each with the claim that it tells against.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Compared {
    pub conflicts: Vec<(String, Finding)>,
    pub spending: Spending,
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

/// Has the judge hear each pair that memory or the reviewer's model suspects.
pub(crate) async fn compare(
    desk: &Desk<'_>,
    comparison: Comparison,
) -> Result<Compared, PortError> {
    let Comparison {
        mut pairs,
        exhibits,
        drafts,
    } = comparison;
    let mut compared = Compared::default();
    if exhibits.claims.len() > 1 {
        let query = exhibits.query(desk, PROMPT, ());
        let answer = query.ask::<Reply>(&desk.ports.language_models).await?;
        let draft = |id| {
            exhibits
                .named(id)
                .and_then(|claim| drafts.iter().find(|draft| draft.text == claim.text))
        };
        for Proposed { one, other } in answer
            .value
            .iter()
            .flat_map(|reply| &reply.conflicts)
            .take(MOST_PROPOSED)
        {
            let both_ways = [draft(one).zip(draft(other)), draft(other).zip(draft(one))]
                .into_iter()
                .flatten();
            pairs.extend(both_ways.map(|(claim, rival)| Pair {
                claim: claim.text.clone(),
                rival: rival.clone(),
                is_certain: false,
            }));
        }
        compared.spending = answer.spending;
    }
    for pair in pairs {
        let finding = contradiction(desk, &pair).await?;
        compared
            .conflicts
            .extend(finding.map(|finding| (pair.claim, finding)));
    }
    Ok(compared)
}

async fn contradiction(
    desk: &Desk<'_>,
    Pair {
        claim,
        rival,
        is_certain,
    }: &Pair,
) -> Result<Option<Finding>, PortError> {
    let (whole, claim) = (
        desk.ports.text(&rival.source).await?,
        without_lead_in(claim),
    );
    let text = whole.all();
    let Some(bytes) = rival
        .place(&whole)
        .filter(|_| desk.may_speak_on(&rival.source, claim, false))
    else {
        return Ok(None);
    };
    let verdicts = desk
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
    Ok(Some(Finding::new(&rival.source, &verdict, text)))
}

impl Checked {
    /// Whether the source of `draft` has already taken a side.
    pub(crate) fn has_heard(&self, draft: &Draft) -> bool {
        self.counted()
            .iter()
            .any(|finding| key(&finding.source) == key(&draft.source))
    }

    /// The first Tier 1/2 source against it.
    pub(crate) fn objection(&self) -> Option<&Finding> {
        self.counted().into_iter().find(|finding| {
            finding.stance == Some(Stance::Contradicts) && finding.source.tier.is_trusted()
        })
    }
}

impl Gathered {
    /// A source stands on one side only, so one that supports the claim stays there.
    pub(crate) fn take_conflicts(&mut self, compared: Compared) {
        for (claim, finding) in compared.conflicts {
            for (_, checked) in self
                .claims
                .iter_mut()
                .filter(|(_, checked)| checked.claim == claim)
            {
                match checked
                    .findings
                    .iter_mut()
                    .find(|known| key(&known.source) == key(&finding.source))
                {
                    Some(known) if known.stance == Some(Stance::Supports) || known.is_settled => {}
                    Some(known) => *known = finding.clone(),
                    None => checked.findings.push(finding.clone()),
                }
            }
        }
        self.spending += compared.spending;
    }
}

/// The words that both sides use, which name what is in dispute and favour neither.
pub(crate) fn common_ground(claim: &str, objection: &str) -> String {
    let theirs = Terms::of(objection);
    let words = claim
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| Terms::of(word).share_in(&theirs) > 0.5);
    words.collect::<Vec<_>>().join(" ")
}
