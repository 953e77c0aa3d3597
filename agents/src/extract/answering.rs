//! Answers a question in the way that its form asks for: a fact, a chain, a survey or a timeline.

use admiralty_core::{PortError, SubQuestionId, Tier};
use admiralty_evidence::AnswerReader;

use crate::context::run::RunContext;
use crate::data::draft::Draft;
use crate::extract::chain::{chains, next_hop};
use crate::extract::finding::{FAIRLY_SURE, Finding, PLAINLY_SURE, SURE_ENOUGH, in_order};
use crate::extract::further::Further;
use crate::extract::main_points::{described, main_points};
use crate::extract::passage::{Passage, SourcePassages};
use crate::extract::question::Question;
use crate::extract::ranking::Answer;
use crate::extract::reading::read_answers;
use crate::extract::scope::{is_own, subject_of};
use crate::extract::survey::survey;
use crate::extract::timeline::{row_over_time, series_in_prose, timeline};
use crate::language::parts::Side;
use crate::language::phrasebook::{Phrasebook, fits};

/// The documents whose best passages may start a chain.
const CHAIN_STARTS: usize = 3;
/// A longer title is a headline, and no name.
const LONGEST_SUBJECT_WORDS: usize = 5;
/// The statements that one side of a comparison gets.
const POINTS_OF_A_SIDE: usize = 2;

pub(super) struct Answering<'a> {
    pub run: &'a RunContext<'a>,
    pub reader: &'a dyn AnswerReader,
    pub part: SubQuestionId,
    pub question: &'a Question<'a>,
    pub documents: &'a [SourcePassages<'a>],
    pub ranked: &'a [Answer<'a>],
    /// Later rounds meet much the same documents, so only the first takes a second look at them.
    pub is_first_round: bool,
}

impl<'a> Answering<'a> {
    /// The drafts that answer, the best first. Any `sides` that it compares are answered apart.
    pub(super) async fn answers(&self, sides: &[&str]) -> Result<Vec<Draft>, PortError> {
        let (question, depth) = (self.question, self.run.depth.extract);
        let book = Phrasebook::for_text(question.text);
        let mut broad = Vec::new();
        if fits(&book.timelines, question.text) {
            broad = row_over_time(question, self.ranked, depth.answers)
                .or_else(|| series_in_prose(question, self.ranked))
                .unwrap_or_else(|| timeline(self.ranked, depth.answers));
        }
        let is_summary = fits(&book.summaries, question.text);
        if is_summary {
            let mut own = self.own_documents(question.text);
            if own.is_empty() {
                own.extend(described(question, self.documents));
            }
            broad = main_points(question, &own, depth.survey_findings);
        }
        if broad.is_empty() && is_summary {
            if let Some(drafts) = self.survey(None).await? {
                return Ok(drafts);
            }
            let best = self
                .ranked
                .first()
                .map(|it| it.candidate.document)
                .or(self.documents.first());
            broad = main_points(question, best.as_slice(), depth.survey_findings);
        }
        if !broad.is_empty() {
            return Ok(self.drafts(&broad));
        }
        let mut direct = self.read().await?;
        direct.truncate(depth.answers);
        if !sides.is_empty() {
            // "Compare A and B" asks for no one fact, so only a statement on both adds to the sides' own.
            // Nor does one side's cell answer which has more.
            let is_order = book.orders.count_in(question.text) > 0;
            direct.retain(|it| {
                (!is_order && it.statement.cell.is_none())
                    || sides.iter().all(|side| it.statement.text.contains(side))
            });
            return Ok(self.drafts(&direct));
        }
        // Where one source plainly answers, a survey would only pad, unless the question is open and general.
        let is_plain = direct
            .first()
            .is_some_and(|best| best.sureness >= PLAINLY_SURE);
        let is_general = question.facts.names().is_empty();
        let is_open = match fits(&book.surveys, question.text) {
            true => is_general || !is_plain,
            false => is_general && !is_plain && !question.is_pointed(),
        };
        if is_open && !question.asks_why() && !fits(&book.narrow, question.text) {
            let answer = direct.first().filter(|best| best.sureness >= FAIRLY_SURE);
            if let Some(drafts) = self.survey(answer).await? {
                return Ok(drafts);
            }
        }
        self.with_chains(direct).await
    }

    /// What the reader finds on one side of a comparison, or else the side's own main points.
    pub(super) async fn one_side(&self, side: &Side) -> Result<Vec<Draft>, PortError> {
        let mut found = self.read().await?;
        let top = found.first().map_or(0.0, |best| best.merit);
        let is_figure = found.first().is_some_and(|best| {
            best.span
                .as_deref()
                .is_some_and(|span| span.contains(char::is_numeric))
        });
        let named_row = self
            .ranked
            .iter()
            .find(|it| it.candidate.label_fit >= Some(1.0));
        if let Some(Answer { candidate, .. }) = named_row.filter(|_| !is_figure) {
            found = vec![Finding::new(
                candidate.document,
                candidate.statement.clone(),
                top,
            )];
        } else if is_figure || (self.question.is_pointed() && !found.is_empty()) {
            found.truncate(1);
        } else {
            found.truncate(POINTS_OF_A_SIDE - 1);
            let own = self.own_documents(&side.name);
            let points = match own.first() {
                Some(&own) => main_points(self.question, &[own], POINTS_OF_A_SIDE),
                None => survey(self.run, self.question, self.documents).await?,
            };
            found.splice(..0, points.iter().take(1).cloned());
            found.extend(points);
        }
        let titled = found.into_iter().map(|it| Finding {
            is_titled: true,
            ..it
        });
        Ok(self.drafts(&Vec::from_iter(
            in_order(titled, top).into_iter().take(POINTS_OF_A_SIDE),
        )))
    }

    async fn read(&self) -> Result<Vec<Finding<'a>>, PortError> {
        read_answers(
            self.run,
            self.reader,
            self.question,
            self.documents,
            self.ranked,
            self.is_first_round,
        )
        .await
    }

    fn own_documents(&self, words: &str) -> Vec<&'a SourcePassages<'a>> {
        self.documents
            .iter()
            .filter(|it| is_own(words, it.source))
            .collect()
    }

    fn drafts(&self, findings: &[Finding<'_>]) -> Vec<Draft> {
        findings
            .iter()
            .map(|it| it.draft(self.run, self.part, self.question.text))
            .collect()
    }

    /// The chains that answer, or else the `direct` answers.
    async fn with_chains(&self, direct: Vec<Finding<'a>>) -> Result<Vec<Draft>, PortError> {
        let (run, question) = (self.run, self.question);
        let mut starts: Vec<Passage<'a>> = Vec::new();
        let is_evidence = |document: &SourcePassages<'_>| document.source.tier != Tier::Four;
        let ranked = self
            .ranked
            .iter()
            .filter(|it| it.candidate.statement.cell.is_none() && !it.candidate.is_foreign);
        let ranked = ranked.map(|it| it.candidate.document.around(&it.candidate.statement.bytes));
        let named = self
            .own_documents(question.text)
            .into_iter()
            .take(CHAIN_STARTS - 1)
            .chain(self.documents.first());
        for passage in named
            .filter_map(|it| it.best_passage(&question.terms))
            .chain(ranked)
        {
            if starts.len() < CHAIN_STARTS + 1
                && is_evidence(passage.document)
                && starts.iter().all(|it| !it.is_in(passage.document))
            {
                starts.push(passage);
            }
        }
        // Headlines are never named in another text, so between them only a question's form suggests a chain.
        let has_subject = |it: &Passage<'_>| {
            (1..=LONGEST_SUBJECT_WORDS)
                .contains(&subject_of(it.document.title()).split_whitespace().count())
        };
        let is_nested = fits(&Phrasebook::for_text(question.text).nested, question.text);
        let is_from_named_file = direct
            .first()
            .is_some_and(|best| best.document.number.is_some());
        if !is_nested && (is_from_named_file || !starts.iter().any(has_subject)) {
            return Ok(self.drafts(&direct));
        }
        let (mut further, depth) = (Further::default(), run.depth.extract);
        let mut queries =
            Vec::from_iter(starts.iter().filter_map(|start| next_hop(question, start)));
        // The second time round, the search goes on from the end of the best chain.
        let mut drafts = None;
        for _ in 1..depth.chain_length {
            let count = further.sources.len();
            for query in queries {
                further.search(run, &query, depth.hop_results).await?;
            }
            if drafts.is_some() && further.sources.len() == count {
                break;
            }
            let more = further.load(run, question.text, self.documents).await?;
            let others = self
                .documents
                .iter()
                .chain(&more)
                .filter(|&it| is_evidence(it) && starts.iter().all(|start| !start.is_in(it)));
            let passages = starts
                .iter()
                .cloned()
                .chain(others.filter_map(|it| it.best_passage(&question.terms)));
            let mut found =
                chains(run, self.reader, question, passages.collect(), starts.len()).await?;
            // With no title to link them, shared words alone make no chain.
            let is_doubted = found
                .findings
                .first()
                .is_some_and(|best| best.sureness < SURE_ENOUGH);
            if is_doubted && !starts.iter().any(has_subject) {
                found.findings.clear();
            }
            queries = Vec::from_iter(found.loose_end.and_then(|end| next_hop(question, &end)));
            drafts = Some(self.drafts(&merged(found.findings, &direct, depth.answers)));
        }
        Ok(drafts.unwrap_or_default())
    }

    /// The main findings of the relevant sources, after `answer`. None if they are too few for a survey.
    async fn survey(&self, answer: Option<&Finding<'a>>) -> Result<Option<Vec<Draft>>, PortError> {
        let found = survey(self.run, self.question, self.documents).await?;
        let top = found.first().map(|best| best.merit);
        Ok(top.map(|top| self.drafts(&in_order(answer.cloned().into_iter().chain(found), top))))
    }
}

/// A chain leads, unless the reader doubts it and is sure of a direct answer. Other direct answers
/// stay only if they are from one of the chain's documents.
fn merged<'a>(chained: Vec<Finding<'a>>, direct: &[Finding<'a>], most: usize) -> Vec<Finding<'a>> {
    if chained.is_empty() {
        return direct.to_vec();
    }
    let top = direct.first().map_or(0.0, |best| best.merit);
    let is_doubted = chained
        .first()
        .is_some_and(|best| best.sureness < SURE_ENOUGH);
    let surer = direct
        .first()
        .filter(|best| is_doubted && best.sureness >= FAIRLY_SURE);
    let is_linked = |it: &&Finding<'_>| {
        chained
            .iter()
            .any(|link| link.document.source.url == it.document.source.url)
    };
    let mut all = in_order(
        surer
            .into_iter()
            .chain(&chained)
            .chain(direct.iter().filter(is_linked))
            .cloned(),
        top,
    );
    all.truncate(most);
    all
}
