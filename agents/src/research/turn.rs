//! One turn of a researcher: it sees the results of its last requests, keeps passages, and asks for more.

use std::collections::BTreeSet;

use admiralty_core::{PortError, Role, Spending, Tier, estimate_tokens};
use admiralty_llm::{Prompt, Task};
use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::prompt::{About, room, to_prompt};
use crate::context::run::RunContext;
use crate::data::passage_id::{PassageId, numbered};
use crate::language::faithful::plain;
use crate::research::requests::{Found, UnreadPage, glimpse, outline};
use crate::research::shelf::{OpenShelf, Shelf, ShownPassage, ShownSource};
use crate::research::team::{Asked, Researcher};

const PROMPT: &str = include_str!("../../prompts/researcher.md");
const NOTES_BYTES: usize = 1_500;
/// What a passage costs beside its words and headings, with its share of its source's particulars.
const LABEL_TOKENS: usize = 22;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Turn {
    /// Its place in the team.
    pub place: usize,
    pub researcher: Researcher,
    pub colleagues_notes: Vec<String>,
    pub found: Vec<Found>,
    pub shelf: Shelf,
    pub turns_left: usize,
    pub room_to_keep: usize,
    /// Whether the rules must choose, as no model may.
    pub is_unaided: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Actions {
    pub place: usize,
    pub notes: Option<String>,
    pub keep: Vec<PassageId>,
    /// Nothing, if it has finished.
    pub asked: Asked,
}

/// # Errors
///
/// If the reranker or the blob store fails, or the model refuses its key or has spent its quota.
pub(crate) async fn take_turn(
    run: &RunContext<'_>,
    turn: &Turn,
) -> Result<(Actions, Spending), PortError> {
    let (shelf, depth) = (turn.shelf.open(run.ports).await?, &run.depth.research);
    let mut hits = Vec::new();
    for found in &turn.found {
        hits.push(found.passages(&shelf, &*run.ports.reranker, depth).await?);
    }
    let (mut chosen, mut spending) = (None, Spending::default());
    if !turn.is_unaided {
        let answer = run
            .ports
            .language_models
            .ask(&Asking {
                run,
                turn,
                shelf: &shelf,
                hits: &hits,
            })
            .await?;
        (chosen, spending) = (answer.value, answer.spending);
    }
    // One that is still asking when its turns run out, and has kept nothing, has failed too.
    let has_failed = |it: &Actions| {
        turn.turns_left == 0
            && it.asked != Asked::default()
            && it.keep.is_empty()
            && turn.researcher.kept.is_empty()
    };
    let by_rule = || {
        let is_citable = |id: &PassageId| {
            shelf
                .get(id.source)
                .is_some_and(|(source, _)| source.tier != Tier::Four)
        };
        let best = hits.iter().flat_map(|hits| {
            hits.iter()
                .map(|hit| hit.id)
                .filter(is_citable)
                .take(depth.kept_by_rule)
        });
        Actions {
            keep: turn
                .researcher
                .asked
                .passages
                .iter()
                .copied()
                .chain(best)
                .collect(),
            ..Actions::default()
        }
    };
    let actions = chosen.filter(|it| !has_failed(it)).unwrap_or_else(by_rule);
    Ok((
        Actions {
            place: turn.place,
            ..actions
        },
        spending,
    ))
}

struct Asking<'a> {
    run: &'a RunContext<'a>,
    turn: &'a Turn,
    shelf: &'a OpenShelf<'a>,
    /// For each of the turn's searches.
    hits: &'a [Vec<ShownPassage>],
}

/// What stays the same from turn to turn comes first, so that a provider can cache it.
#[derive(Serialize)]
struct Input<'a> {
    your_sub_questions: Vec<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    colleagues_notes: &'a [String],
    turns_left: usize,
    room_to_keep: usize,
    notes: &'a str,
    kept: String,
    searched: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    failed_searches: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unread_pages: Vec<&'a UnreadPage>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outlines: Vec<String>,
    sources: Vec<ShownSource>,
}

#[derive(Deserialize, JsonSchema)]
struct Reply {
    #[serde(default)]
    notes: String,
    keep: Vec<String>,
    #[serde(default)]
    search: Vec<String>,
    #[serde(default)]
    open: Vec<String>,
    #[serde(default)]
    read: Vec<String>,
    #[serde(default)]
    find: Vec<Find>,
}

#[derive(Deserialize, JsonSchema)]
struct Find {
    source: String,
    words: String,
}

impl Asking<'_> {
    /// What it asked to read, and then the searches' results in turn: the best of each whole, and a glimpse of the others.
    fn passages(&self, mut room: usize) -> Vec<ShownPassage> {
        let Turn {
            researcher, found, ..
        } = self.turn;
        let (mut shown, mut seen) = (Vec::new(), BTreeSet::new());
        let reserve = if self.hits.is_empty() { 0 } else { room / 3 };
        let mut show = |passage: ShownPassage, reserve: usize| {
            let cost =
                estimate_tokens(&passage.text) + estimate_tokens(&passage.under) + LABEL_TOKENS;
            if cost + reserve <= room && seen.insert(passage.id) {
                room -= cost;
                shown.push(passage);
            }
        };
        for passage in researcher
            .asked
            .passages
            .iter()
            .filter_map(|&id| self.shelf.passage(id))
        {
            show(passage, reserve);
        }
        for rank in 0..self.hits.iter().map(Vec::len).max().unwrap_or(0) {
            let hits = self
                .hits
                .iter()
                .zip(found)
                .filter_map(|(hits, found)| Some((hits.get(rank)?.clone(), found)));
            for (hit, found) in hits.filter(|(hit, _)| !researcher.kept.contains(&hit.id)) {
                if rank == 0 {
                    show(hit.clone(), reserve);
                }
                show(glimpse(hit, &found.query), 0);
            }
        }
        shown
    }
}

#[async_trait]
impl Task for Asking<'_> {
    type Reply = Reply;
    type Output = Actions;
    type Context = ();

    fn role(&self) -> Role {
        Role::Researcher
    }

    fn is_confidential(&self) -> bool {
        self.run.holds_secrets()
    }

    fn output_tokens(&self) -> usize {
        900
    }

    async fn prompt(&self, budget: usize) -> Result<(Prompt, ()), PortError> {
        let Turn {
            researcher, found, ..
        } = self.turn;
        let parts = researcher
            .parts
            .iter()
            .filter_map(|&id| self.run.plan.sub_question(id));
        let more = Input {
            your_sub_questions: parts.map(|part| &*part.text).collect(),
            colleagues_notes: &self.turn.colleagues_notes,
            turns_left: self.turn.turns_left,
            room_to_keep: self.turn.room_to_keep,
            notes: &researcher.notes,
            kept: Vec::from_iter(researcher.kept.iter().map(ToString::to_string)).join(" "),
            searched: &researcher.searched,
            failed_searches: found
                .iter()
                .filter(|it| it.has_failed)
                .map(|it| &*it.query)
                .collect(),
            unread_pages: found.iter().flat_map(|it| &it.unread).collect(),
            outlines: Vec::new(),
            sources: Vec::new(),
        };
        let mut input = About {
            question: &self.run.plan.question,
            today: self.run.today,
            more,
        };
        let mut left = room(budget, PROMPT, &input).min(self.run.depth.research.result_tokens);
        for line in researcher
            .asked
            .outlines
            .iter()
            .flat_map(|&number| outline(self.shelf, number))
        {
            if let Some(rest) = left.checked_sub(estimate_tokens(&line) + 1) {
                left = rest;
                input.more.outlines.push(line);
            }
        }
        input.more.sources = self.shelf.by_source(
            self.passages(left),
            researcher.asked.outlines.iter().copied(),
        );
        Ok((to_prompt(PROMPT, &input), ()))
    }

    fn accept(&self, reply: Reply, (): &()) -> Result<Actions, String> {
        let depth = &self.run.depth.research;
        let opened = |letter| {
            Vec::from_iter(
                reply
                    .open
                    .iter()
                    .filter_map(|id| numbered(letter, id))
                    .take(depth.readings),
            )
        };
        let words = reply
            .find
            .iter()
            .filter_map(|find| Some((numbered('S', &find.source)?, plain(&find.words)?)));
        let asked = Asked {
            searches: reply
                .search
                .iter()
                .filter_map(|query| plain(query))
                .take(depth.searches)
                .collect(),
            outlines: opened('S'),
            leads: opened('L'),
            passages: PassageId::all_in(&reply.read.join(" ")),
            words: words.take(depth.readings).collect(),
        };
        let notes = reply.notes[..reply.notes.floor_char_boundary(NOTES_BYTES)].to_owned();
        Ok(Actions {
            place: 0,
            notes: Some(notes),
            keep: PassageId::all_in(&reply.keep.join(" ")),
            asked,
        })
    }
}
