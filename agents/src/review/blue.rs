//! The blue team: answers flaws with patches. It is handed findings from memory and the language
//! models, and no other port, so it cannot search or fetch.

use admiralty_core::{FlawKind, PortError, Role, Source, Spending};
use admiralty_evidence::rivalry;
use admiralty_llm::Router;
use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::prompt::{About, ModelQuery};
use crate::data::draft::Draft;
use crate::data::ids::ClaimKey;
use crate::extract::select::SURELY_RELEVANT;
use crate::language::faithful::{adds_a_fact, plain};
use crate::language::terms::Terms;
use crate::review::red::{Flaw, Target};

const PROMPT: &str = include_str!("../../prompts/blue.md");
/// A newer finding with this much of a claim's wording is on the same matter.
const SAME_MATTER: f32 = 0.5;

/// A flaw, with all that may be used to mend it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Repair {
    pub flaw: Flaw,
    pub claim: Option<(ClaimKey, Draft)>,
    /// A disputed claim and a best answer are neither deleted nor reworded, so no review hides them.
    pub is_protected: bool,
    /// The nearest findings that are no claims.
    pub recalled: Vec<Draft>,
    /// The sources of near findings that the judge has not read for the claim.
    pub unheard: Vec<Source>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Patch {
    Add(Draft),
    Delete(ClaimKey),
    /// The draft says which claim it replaces.
    Modify(Draft),
    Verify(ClaimKey, Vec<Source>),
}

impl Repair {
    fn draft(&self) -> Option<&Draft> {
        self.claim.as_ref().map(|(_, draft)| draft)
    }

    fn is_secret(&self) -> bool {
        self.flaw.is_secret
            || self
                .draft()
                .into_iter()
                .chain(&self.recalled)
                .any(|draft| draft.is_secret)
    }

    fn add(&self, finding: &Draft) -> Patch {
        let mut draft = finding.clone();
        if let Target::Gap(id, _) = self.flaw.target {
            draft.sub_question = id;
        }
        Patch::Add(draft)
    }

    fn verify(&self) -> Option<Patch> {
        let (key, _) = self.claim.as_ref().filter(|_| !self.unheard.is_empty())?;
        Some(Patch::Verify(*key, self.unheard.clone()))
    }

    fn by_rule(&self) -> Option<Patch> {
        let mends = |finding: &&Draft| match (self.draft(), &self.flaw.target, self.flaw.kind) {
            (_, Target::Gap(id, _), _) => {
                self.flaw.note.is_none()
                    && finding.sub_question == *id
                    && finding.is_to_the_point
                    && finding.relevance >= SURELY_RELEVANT
            }
            (Some(claim), _, FlawKind::Fact) => rivalry(&claim.text, &finding.text).is_some(),
            (Some(claim), _, FlawKind::Timeliness) => {
                let published = |draft: &Draft| draft.source.published.map(|date| date.earliest());
                published(finding) > published(claim)
                    && finding.is_to_the_point
                    && Terms::of(&claim.text).share_in(&Terms::of(&finding.text)) >= SAME_MATTER
            }
            _ => false,
        };
        let finding = self
            .recalled
            .iter()
            .filter(|finding| finding.source.tier.is_trusted())
            .find(mends);
        finding
            .map(|finding| self.add(finding))
            .or_else(|| self.verify())
    }

    fn checked(&self, proposed: &Proposed) -> Option<Patch> {
        let claim = self.claim.as_ref().filter(|_| !self.is_protected);
        match proposed.action {
            Action::Add => Some(self.add(self.recalled.get(proposed.finding?.checked_sub(1)?)?)),
            Action::Verify => self.verify(),
            Action::Delete => Some(Patch::Delete(claim?.0)),
            Action::Modify => {
                let ((key, claim), text) = (claim?, plain(proposed.text.as_deref()?)?);
                let is_faithful = text != claim.text
                    && !adds_a_fact(&text, &format!("{}\n\n{}", claim.text, claim.quote));
                let replaces = Some(*key);
                is_faithful.then(|| {
                    Patch::Modify(Draft {
                        text,
                        replaces,
                        is_by_model: true,
                        is_secret: self.is_secret(),
                        ..claim.clone()
                    })
                })
            }
        }
    }
}

#[derive(Serialize)]
struct Shown<'a> {
    flaw: usize,
    kind: FlawKind,
    note: Option<&'a str>,
    claim: &'a str,
    quote: Option<&'a str>,
    memory: Vec<Remembered<'a>>,
}

#[derive(Serialize)]
struct Remembered<'a> {
    finding: usize,
    text: &'a str,
}

#[derive(Deserialize, JsonSchema)]
struct Reply {
    #[schemars(length(max = 12))]
    patches: Vec<Proposed>,
}

#[derive(Deserialize, JsonSchema)]
struct Proposed {
    flaw: usize,
    action: Action,
    finding: Option<usize>,
    text: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Add,
    Delete,
    Modify,
    Verify,
}

/// The researcher's model patches what it can, and the rules the rest.
pub(crate) async fn patch_flaws(
    models: &Router,
    question: &str,
    today: NaiveDate,
    repairs: &[Repair],
) -> Result<(Vec<Option<Patch>>, Spending), PortError> {
    let visible: Vec<_> = (1..)
        .zip(repairs)
        .filter(|(_, repair)| models.serves(Role::Researcher, repair.is_secret()))
        .collect();
    let mut patches = Vec::from_iter(repairs.iter().map(Repair::by_rule));
    if visible.is_empty() {
        return Ok((patches, Spending::default()));
    }
    let shown = visible.iter().map(|&(flaw, repair)| Shown {
        flaw,
        kind: repair.flaw.kind,
        note: repair.flaw.note.as_deref(),
        claim: repair.flaw.words(),
        quote: repair.draft().map(|claim| &*claim.quote),
        memory: (1..)
            .zip(&repair.recalled)
            .map(|(finding, draft)| Remembered {
                finding,
                text: &draft.text,
            })
            .collect(),
    });
    let (items, is_secret) = (
        &shown.collect::<Vec<_>>(),
        visible.iter().any(|(_, repair)| repair.is_secret()),
    );
    let about = About {
        question,
        today,
        more: (),
    };
    let answer = ModelQuery {
        role: Role::Researcher,
        prompt: PROMPT,
        is_secret,
        about,
        items,
    }
    .ask::<Reply>(models)
    .await?;
    for (number, repair) in visible {
        let proposed = answer
            .value
            .iter()
            .flat_map(|reply| &reply.patches)
            .find(|proposed| proposed.flaw == number);
        if let Some(mut patch) = proposed.and_then(|proposed| repair.checked(proposed)) {
            if let Patch::Modify(draft) = &mut patch {
                draft.is_secret |= is_secret;
            }
            patches[number - 1] = Some(patch);
        }
    }
    Ok((patches, answer.spending))
}
