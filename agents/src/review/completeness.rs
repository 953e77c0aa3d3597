//! Completeness: a rubric that is written without the draft, and the draft's score on it.

use admiralty_core::{
    Claim, ClaimId, Kind, Plan, PortError, Report, Role, Spending, SubQuestion, SubQuestionId,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::prompt::{About, ModelQuery};
use crate::context::run::RunContext;
use crate::language::faithful::plain;
use crate::language::parts::subjects;
use crate::language::phrasebook::Phrasebook;
use crate::language::question::topic;
use crate::language::terms::Terms;
use crate::plan::rules::answering;
use crate::review::shown::ShownClaims;

const RUBRIC: &str = include_str!("../../prompts/rubric.md");
const SCORER: &str = include_str!("../../prompts/scorer.md");
pub(crate) const FULL_MARKS: usize = 2;

/// One thing that a full answer must cover.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Point {
    /// A part of the question.
    Part(SubQuestionId),
    /// One of several things that the question names.
    Name(String),
    /// A model's.
    Asked(Angle),
}

/// A sub-question as a model words it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Angle {
    point: String,
    query: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Angles {
    #[schemars(length(max = 8))]
    points: Vec<Angle>,
}

impl Angles {
    /// A weak model lists guesses at the answer, which ask nothing and have no word of `question`.
    pub(super) fn usable(self, question: &str) -> impl Iterator<Item = Angle> {
        let asked = Terms::of(question);
        let is_a_point = move |point: &String| {
            point.ends_with(['?', '？', '؟']) || Terms::of(point).share_in(&asked) > 0.0
        };
        self.points.into_iter().filter_map(move |angle| {
            Some(Angle {
                point: plain(&angle.point).filter(&is_a_point)?,
                query: plain(&angle.query)?,
            })
        })
    }
}

impl Angle {
    pub(super) fn node(&self, kind: Kind) -> SubQuestion {
        let mut node = SubQuestion::new(SubQuestionId::new(1), kind, &self.point);
        node.queries = vec![self.query.clone()];
        node
    }
}

/// The planner's model writes it if there is one. It is given the question and nothing else.
pub(crate) async fn rubric(run: &RunContext<'_>) -> Result<(Vec<Point>, Spending), PortError> {
    let question = &run.plan.question;
    let about = About {
        question,
        today: run.today,
        more: (),
    };
    let query = ModelQuery::<_, ()> {
        role: Role::Planner,
        prompt: RUBRIC,
        is_secret: false,
        about,
        items: &[],
    };
    let answer = query.ask::<Angles>(&run.ports.language_models).await?;
    let mut points: Vec<_> = answer
        .value
        .into_iter()
        .flat_map(|angles| angles.usable(question))
        .take(run.depth.review.rubric_points)
        .map(Point::Asked)
        .collect();
    if points.is_empty() {
        let names = Some(subjects(question, Phrasebook::for_text(question)))
            .filter(|names| names.len() > 1);
        points.extend(
            answering(run.plan)
                .map(|part| Point::Part(part.id))
                .chain(names.into_iter().flatten().map(Point::Name)),
        );
    }
    Ok((points, answer.spending))
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Scoring {
    rubric: Vec<String>,
    by_rule: Vec<usize>,
    /// The most that each claim can earn.
    worth: Vec<(ClaimId, usize)>,
    shown: ShownClaims,
}

impl Scoring {
    pub(crate) fn new(points: &[Point], report: &Report, shown: ShownClaims) -> Self {
        let claims = || {
            report
                .claims
                .iter()
                .filter(|claim| !report.false_premises.contains(&claim.id))
        };
        let answers = |claim: &&Claim| !report.related.contains(&claim.id);
        let by_rule = |point: &Point| {
            claims()
                .filter(|claim| {
                    (matches!(point, Point::Name(_)) || answers(claim))
                        && point.is_met_by(claim, &report.plan)
                })
                .map(worth)
                .max()
                .unwrap_or(0)
        };
        Self {
            rubric: points
                .iter()
                .map(|point| point.words(&report.plan).to_owned())
                .collect(),
            by_rule: points.iter().map(by_rule).collect(),
            worth: claims().map(|claim| (claim.id, worth(claim))).collect(),
            shown,
        }
    }
}

fn worth(claim: &Claim) -> usize {
    FULL_MARKS - usize::from(claim.credibility.needs_verification())
}

impl Point {
    fn words<'a>(&'a self, plan: &'a Plan) -> &'a str {
        match self {
            Self::Part(id) => plan.sub_question(*id).map_or("", |part| &part.text),
            Self::Name(name) => name,
            Self::Asked(angle) => &angle.point,
        }
    }

    fn is_met_by(&self, claim: &Claim, plan: &Plan) -> bool {
        let words = self.words(plan);
        let is_its_own = plan
            .sub_question(claim.sub_question)
            .is_some_and(|part| part.text == words);
        // One sentence may answer two parts, and is then a claim of the first only.
        let least_shared = if matches!(self, Self::Name(_)) {
            0.5
        } else {
            0.7
        };
        is_its_own || Terms::of(words).share_in(&Terms::of(&claim.text)) >= least_shared
    }

    /// The sub-question that might fill this gap. `rewritten` gives a query that has not been tried.
    pub(crate) fn node(
        &self,
        plan: &Plan,
        score: usize,
        rewritten: impl Fn(&SubQuestion) -> Option<String>,
    ) -> Option<SubQuestion> {
        match self {
            Self::Asked(angle) => Some(angle.node(Kind::Contextual)),
            // The gates have already searched for more support.
            _ if score > 0 => None,
            Self::Part(id) => {
                let mut node = plan.sub_question(*id)?.clone();
                (node.queries, node.research) = (vec![rewritten(&node)?], None);
                Some(node)
            }
            Self::Name(name) => {
                let mut node = SubQuestion::new(SubQuestionId::new(1), Kind::Contextual, name);
                node.queries = vec![
                    name.clone(),
                    topic(&plan.question, Phrasebook::for_text(&plan.question)),
                ];
                node.depends_on
                    .extend(answering(plan).next().map(|part| part.id));
                Some(node)
            }
        }
    }
}

#[derive(Serialize)]
struct Rubric<'a> {
    rubric: &'a [String],
}

#[derive(Deserialize, JsonSchema)]
struct Scores {
    #[schemars(length(max = 8))]
    scores: Vec<Score>,
}

#[derive(Deserialize, JsonSchema)]
struct Score {
    #[schemars(length(max = 6))]
    claims: Vec<String>,
    score: usize,
}

/// A score for each point. The reviewer's model can give no more than the claims that it names are worth.
pub(crate) async fn score_points(
    run: &RunContext<'_>,
    scoring: Scoring,
) -> Result<(Vec<usize>, Spending), PortError> {
    let Scoring {
        rubric,
        by_rule: mut scores,
        worth,
        shown,
    } = scoring;
    if shown.claims.is_empty() {
        return Ok((scores, Spending::default()));
    }
    let query = shown.query(run, SCORER, Rubric { rubric: &rubric });
    let answer = query.ask::<Scores>(&run.ports.language_models).await?;
    for (score, given) in scores
        .iter_mut()
        .zip(answer.value.into_iter().flat_map(|reply| reply.scores))
    {
        let named: Vec<_> = given
            .claims
            .iter()
            .filter_map(|id| Some(shown.named(id)?.1.id))
            .collect();
        *score = worth
            .iter()
            .filter(|(id, _)| named.contains(id))
            .map(|&(_, most)| most.min(given.score))
            .max()
            .unwrap_or(0);
    }
    Ok((scores, answer.spending))
}
