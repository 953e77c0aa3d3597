use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::spelling::keywords;
use crate::{Cost, Limits, Options, Report, Spending, Stored, SubQuestionId, Tier};

/// What a run will do. Nothing is searched until someone approves it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The question, as asked.
    pub question: String,
    /// The options, with the planner's inferences filled in.
    pub options: Options,
    /// The parts of the question, in the order in which the report takes them.
    pub sub_questions: Vec<SubQuestion>,
    /// What the question takes for granted. Each is checked like a claim.
    #[serde(default)]
    pub premises: Vec<String>,
    /// The companies, products and projects whose own sites are looked up.
    #[serde(default)]
    pub subjects: Vec<String>,
    /// Hosts to favour. Never filters a corpus.
    pub allow: Vec<String>,
    /// Hosts not to cite. Never filters a corpus.
    pub block: Vec<String>,
    /// The local documents to search, so that a saved plan can run without its flags.
    pub corpora: Corpora,
    /// What the approver should know. Editing it changes nothing.
    pub briefing: Briefing,
    /// What drafting the plan took.
    #[serde(default)]
    pub planning: Spending,
    /// The report of the run that it follows up. Starting a recorded run fills it in.
    #[serde(default)]
    pub earlier: Option<Stored<Report>>,
}

impl Plan {
    /// A plan with no sub-questions yet.
    pub fn new(question: impl Into<String>, options: Options) -> Self {
        Self {
            question: question.into(),
            options,
            sub_questions: Vec::new(),
            premises: Vec::new(),
            planning: Spending::default(),
            earlier: None,
            subjects: Vec::new(),
            allow: Vec::new(),
            block: Vec::new(),
            corpora: Corpora::default(),
            briefing: Briefing::default(),
        }
    }

    /// The sub-question with this id.
    pub fn sub_question(&self, id: SubQuestionId) -> Option<&SubQuestion> {
        self.sub_questions.iter().find(|part| part.id == id)
    }

    /// Checks that the plan can run: it is within `limits`, and its sub-questions form a DAG.
    pub fn validate(&self, limits: &Limits) -> Result<(), PlanError> {
        limits.check_question(&self.question)?;
        if self
            .options
            .max_cost
            .is_some_and(|dollars| !(dollars.is_finite() && dollars >= 0.0))
        {
            return Err(PlanError::BadCost);
        }
        let (count, limit) = (self.sub_questions.len(), limits.sub_questions);
        if count == 0 {
            return Err(PlanError::NoSubQuestions);
        }
        if count > limit {
            return Err(PlanError::TooManySubQuestions { count, limit });
        }
        let mut ids = BTreeSet::new();
        for part in &self.sub_questions {
            limits.check_question(&part.text)?;
            if !ids.insert(part.id) {
                return Err(PlanError::RepeatedId(part.id));
            }
            if part.queries.is_empty() {
                return Err(PlanError::NoQueries(part.id));
            }
        }
        for part in &self.sub_questions {
            if let Some(&missing) = part.depends_on.iter().find(|id| !ids.contains(id)) {
                return Err(PlanError::MissingDependency {
                    id: part.id,
                    missing,
                });
            }
        }
        let mut waiting = ids;
        while let Some(free) = self.sub_questions.iter().find(|part| {
            waiting.contains(&part.id) && !part.depends_on.iter().any(|id| waiting.contains(id))
        }) {
            waiting.remove(&free.id);
        }
        waiting
            .first()
            .map_or(Ok(()), |&id| Err(PlanError::Cycle(id)))
    }
}

impl Limits {
    /// Refuses a question that is empty or too long.
    pub fn check_question(&self, question: &str) -> Result<(), PlanError> {
        let (chars, limit) = (question.chars().count(), self.question_chars);
        if !question.chars().any(char::is_alphanumeric) {
            Err(PlanError::EmptyQuestion)
        } else if chars > limit {
            Err(PlanError::LongQuestion { chars, limit })
        } else {
            Ok(())
        }
    }
}

/// Why a question or a plan cannot run.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum PlanError {
    #[error("the question is empty")]
    EmptyQuestion,
    #[error(
        "the question has {chars} characters and the limit is {limit} (setting: limits.question_chars)"
    )]
    LongQuestion { chars: usize, limit: usize },
    #[error("the most that a run may cost must be a number of dollars, 0 or more")]
    BadCost,
    #[error("the plan has no sub-questions")]
    NoSubQuestions,
    #[error(
        "the plan has {count} sub-questions and the limit is {limit} (setting: limits.sub_questions)"
    )]
    TooManySubQuestions { count: usize, limit: usize },
    #[error("two sub-questions are called {0}")]
    RepeatedId(SubQuestionId),
    #[error("{0} has no query")]
    NoQueries(SubQuestionId),
    #[error("{id} depends on {missing}, which is not in the plan")]
    MissingDependency {
        id: SubQuestionId,
        missing: SubQuestionId,
    },
    #[error("{0} waits on sub-questions that depend on each other in a circle")]
    Cycle(SubQuestionId),
}

/// One part of the question.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SubQuestion {
    /// Its id.
    pub id: SubQuestionId,
    /// What it asks.
    pub text: String,
    /// What it is for.
    pub kind: Kind,
    /// What to send to each retriever.
    pub queries: Vec<String>,
    /// The words that a finding should be about.
    pub focus: String,
    /// How to search.
    pub strategy: Strategy,
    /// Whether a search service's own research agent is asked too, for the pages that it cites.
    pub research: Option<Research>,
    /// The sub-questions that are researched before this one.
    pub depends_on: Vec<SubQuestionId>,
}

impl SubQuestion {
    /// A sub-question that is its own query and its own focus.
    pub fn new(id: SubQuestionId, kind: Kind, text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            id,
            kind,
            queries: vec![text.clone()],
            focus: text.clone(),
            text,
            strategy: Strategy::default(),
            research: None,
            depends_on: Vec::new(),
        }
    }
}

/// What a sub-question is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// It asks the question, or a part of it.
    Factual,
    /// It asks for background.
    Contextual,
    /// It looks for denials, corrections and disputes.
    Contradictory,
    /// It asks what is new.
    Recency,
}

keywords!(Kind, "a kind: use factual, contextual, contradictory or recency",
    Factual => "factual",
    Contextual => "contextual",
    Contradictory => "contradictory",
    Recency => "recency",
);

/// How a sub-question is searched.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// Send each query once.
    #[default]
    Single,
    /// Then search once more, with the names that the first findings brought up.
    Multi,
    /// Ask for three times as many results, and keep those nearest the focus.
    Broad,
}

keywords!(Strategy, "a strategy: use single, multi or broad",
    Single => "single",
    Multi => "multi",
    Broad => "broad",
);

/// How hard a search service's own research agent works on a sub-question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Research {
    /// Briefly, on a narrow question.
    Mini,
    /// At length.
    Pro,
}

keywords!(Research, "a depth of research: use mini or pro",
    Mini => "mini",
    Pro => "pro",
);

/// Local files and folders to search.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Corpora {
    /// Where they are.
    pub paths: Vec<PathBuf>,
    /// A tier for every document in them, whatever it or the registry says.
    pub tier: Option<Tier>,
    /// A folder of newsletter briefs. They are never cited, and the pages that they point to are fetched.
    pub newsletters: Option<PathBuf>,
}

/// What a run will use and cost, and what it cannot do.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Briefing {
    /// The retrievers that will be searched.
    pub services: Vec<Service>,
    /// What reads pages, in the order in which they are tried.
    pub fetchers: Vec<String>,
    /// Where the subjects' own sites are looked up.
    pub directories: Vec<String>,
    /// Where DOIs are sent, to be checked for retraction.
    pub retractions: Option<String>,
    /// The optional services that will not be used, each with what it would take.
    pub unused: Vec<(String, String)>,
    /// The models that may be used.
    pub models: Vec<ModelUse>,
    /// The premises that the planner doubts, each with why.
    pub doubts: Vec<(String, String)>,
    /// About this many calls to language models.
    pub model_calls: usize,
    /// About how many tokens they will read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model_tokens: Option<usize>,
    /// The `domains` that are below Tier 2, with their tiers.
    pub weak_domains: Vec<(String, Tier)>,
    /// The `domains` that `exclude` overrules.
    pub excluded_domains: Vec<String>,
    /// At most this many searches for sub-questions, later rounds included.
    pub searches: usize,
    /// At most about this many pages fetched.
    pub pages: usize,
    /// What all that would cost.
    pub cost: Cost,
    /// About this many passages judged.
    pub judgements: usize,
    /// About this many minutes, downloads aside.
    pub minutes: usize,
}

/// A retriever, as a plan shows it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Service {
    /// The retriever's name.
    pub name: String,
    /// Whether it searches the user's own documents, and so sends nothing anywhere.
    pub local: bool,
}

impl Service {
    /// Describes a retriever.
    pub fn new(name: impl Into<String>, local: bool) -> Self {
        Self {
            name: name.into(),
            local,
        }
    }
}

/// A model, as a plan or a report shows it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelUse {
    /// What it does: `judge`, `reranker`.
    pub role: String,
    /// Its name.
    pub name: String,
    /// How much must be fetched before it can run; 0 once it is cached.
    pub download_bytes: u64,
}

impl ModelUse {
    /// A model that is ready to run.
    pub fn new(role: impl Into<String>, name: impl Into<String>) -> Self {
        Self {
            role: role.into(),
            name: name.into(),
            download_bytes: 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(dependencies: &[(usize, &[usize])]) -> Plan {
        let mut plan = Plan::new("Why?", Options::default());
        for &(number, parents) in dependencies {
            let mut part = SubQuestion::new(SubQuestionId::new(number), Kind::Factual, "Why?");
            part.depends_on = parents.iter().map(|&n| SubQuestionId::new(n)).collect();
            plan.sub_questions.push(part);
        }
        plan
    }

    #[test]
    fn only_a_dag_is_valid() {
        let check = |parts: &[(usize, &[usize])]| plan(parts).validate(&Limits::default());
        let sq = SubQuestionId::new;
        assert_eq!(check(&[(1, &[2]), (2, &[]), (3, &[1, 2])]), Ok(()));
        assert_eq!(check(&[]), Err(PlanError::NoSubQuestions));
        assert_eq!(
            check(&[(1, &[]), (1, &[])]),
            Err(PlanError::RepeatedId(sq(1)))
        );
        assert_eq!(
            check(&[(1, &[]), (2, &[3]), (3, &[2])]),
            Err(PlanError::Cycle(sq(2)))
        );
        assert_eq!(
            check(&[(1, &[9])]),
            Err(PlanError::MissingDependency {
                id: sq(1),
                missing: sq(9)
            })
        );
    }

    #[test]
    fn a_question_needs_a_word_and_is_counted_in_characters() {
        let limits = Limits::default();
        assert_eq!(limits.check_question(" ?\n"), Err(PlanError::EmptyQuestion));
        assert_eq!(limits.check_question(&"问".repeat(8_000)), Ok(()));
        assert_eq!(
            limits.check_question(&"a".repeat(8_001)),
            Err(PlanError::LongQuestion {
                chars: 8_001,
                limit: 8_000
            })
        );
    }
}
