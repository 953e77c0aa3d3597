//! Drafting with a reader whose answers are scripted.

use std::sync::Arc;

use admiralty_core::PortError;
use admiralty_evidence::{AnswerReader, AnswerSpan, ContextPassage, Reranker};
use async_trait::async_trait;

use crate::context::ports::Ports;
use crate::context::run::RunContext;
use crate::data::draft::Bearing;
use crate::data::source_text::Matches;
use crate::extract::rules::draft_by_rule;
use crate::extract::select::select;
use crate::testing::{plan_asking, stored, today};

/// Is sure of the first of its spans that a text holds, and of nothing else.
struct Marks(&'static [&'static str]);

#[async_trait]
impl AnswerReader for Marks {
    async fn can_read(&self, _: &str) -> bool {
        true
    }

    async fn read(
        &self,
        _: &str,
        passages: &[ContextPassage<'_>],
    ) -> Result<Vec<Option<AnswerSpan>>, PortError> {
        let mark = |passage: &ContextPassage<'_>| {
            let found = self
                .0
                .iter()
                .find_map(|words| passage.text.find(words).map(|at| at..at + words.len()));
            Some(found.map_or(AnswerSpan::new(0..1, -20.0), |bytes| {
                AnswerSpan::new(bytes, 9.0)
            }))
        };
        Ok(passages.iter().map(mark).collect())
    }
}

struct AllRelevant;

#[async_trait]
impl Reranker for AllRelevant {
    async fn rerank(&self, _: &str, texts: &[&str]) -> Result<Vec<f32>, PortError> {
        Ok(vec![0.95; texts.len()])
    }
}

/// The claims chosen from documents that are each a title, a date and a text.
async fn chosen(
    question: &str,
    spans: &'static [&'static str],
    documents: &[[&str; 3]],
) -> Vec<(Bearing, String)> {
    chosen_with(Ports::default(), question, spans, documents).await
}

async fn chosen_with(
    mut ports: Ports,
    question: &str,
    spans: &'static [&'static str],
    documents: &[[&str; 3]],
) -> Vec<(Bearing, String)> {
    let plan = plan_asking(question);
    ports.reader = Some(Arc::new(Marks(spans)));
    let mut sources = Vec::new();
    for (number, &[title, date, text]) in documents.iter().enumerate() {
        let mut source = stored(&ports, &number.to_string(), text).await;
        (source.title, source.published) = (
            (!title.is_empty()).then(|| title.to_owned()),
            date.parse().ok(),
        );
        sources.push(source);
    }
    let run = RunContext::new(&ports, &plan, today()).unwrap();
    let drafts = draft_by_rule(
        &run,
        &plan.sub_questions[0],
        &sources,
        &Matches::default(),
        &[],
        None,
    )
    .await
    .unwrap();
    select(&plan, &drafts, &[])
        .into_iter()
        .map(|draft| (draft.bearing, draft.text))
        .collect()
}

async fn answers(
    question: &str,
    spans: &'static [&'static str],
    documents: &[[&str; 3]],
) -> Vec<String> {
    let all = chosen(question, spans, documents).await.into_iter();
    all.filter(|(bearing, _)| *bearing == Bearing::Answer)
        .map(|(_, text)| text)
        .collect()
}

#[tokio::test]
async fn an_answer_that_opens_with_it_brings_the_sentence_before() {
    let text = "The Orm lock opened in 2026. It lifts boats by nine metres.";
    assert_eq!(
        answers(
            "How high does the Orm lock lift boats?",
            &["nine metres"],
            &[["", "", text]]
        )
        .await,
        [text]
    );
}

#[tokio::test]
async fn where_the_reader_finds_nothing_a_close_statement_is_only_related() {
    let text = "The Orm lock was built by 300 workers.";
    let found = chosen(
        "How many workers left the Orm lock?",
        &[],
        &[["", "", text]],
    )
    .await;
    assert_eq!(found, [(Bearing::Related, text.to_owned())]);
}

#[tokio::test]
async fn another_years_figure_is_no_answer() {
    let documents = [["", "", "The Orm lock earned 4 million in 2029."]];
    assert_eq!(
        answers(
            "What did the Orm lock earn in FY2030?",
            &["4 million"],
            &documents
        )
        .await,
        [""; 0]
    );
    assert_eq!(
        answers(
            "What did the Orm lock earn in FY29?",
            &["4 million"],
            &documents
        )
        .await
        .len(),
        1
    );
}

const FIRE: [[&str; 3]; 2] = [
    [
        "",
        "2031-05-02",
        "The Orm fire has burnt at least 40 hectares.",
    ],
    [
        "",
        "2031-05-06",
        "The area burnt by the Orm fire has risen to 90 hectares.",
    ],
];

#[tokio::test]
async fn a_later_count_leads_and_supersedes() {
    let found = chosen(
        "How many hectares has the Orm fire burnt?",
        &["40", "90"],
        &FIRE,
    )
    .await;
    let dated = |[_, date, text]: [&str; 3]| format!("[As of {date}] {text}");
    assert_eq!(
        found,
        [
            (Bearing::Answer, dated(FIRE[1])),
            (Bearing::Superseded, dated(FIRE[0]))
        ]
    );
}

#[tokio::test]
async fn a_timeline_runs_from_the_earliest_report() {
    let found = answers(
        "How did the area burnt by the Orm fire change?",
        &[],
        &[FIRE[1], FIRE[0]],
    )
    .await;
    assert_eq!(
        Vec::from_iter(found.iter().map(|claim| &claim[7..17])),
        ["2031-05-02", "2031-05-06"]
    );
}

#[tokio::test]
async fn a_chain_gives_its_answer_and_then_its_link() {
    let documents = [
        ["Orm lock", "", "The Orm lock was built by Vik Works."],
        ["Vik Works", "", "Vik Works is based in Halden."],
        ["Pike Works", "", "Pike Works is based in Moss."],
    ];
    let found = answers(
        "Where is the firm that built the Orm lock based?",
        &["Halden"],
        &documents,
    )
    .await;
    assert_eq!(found, [documents[1][2], documents[0][2]]);
}

#[tokio::test]
async fn an_open_question_gets_the_conclusion_of_each_source() {
    let study = |way| {
        format!("Lock gates rust in salt water. We show that {way} keeps lock gates from rust.")
    };
    let texts = ["zinc", "paint", "oil"].map(study);
    let documents = texts.each_ref().map(|text| ["", "", text]);
    let found = answers("How can lock gates be kept from rust?", &[], &documents).await;
    assert!(
        !found.is_empty() && found.iter().all(|claim| claim.contains("We show")),
        "{found:?}"
    );
}

#[tokio::test]
async fn an_old_source_does_not_say_what_happened_years_later() {
    let documents = [[
        "",
        "2019-03-01",
        "The Orm lock's toll for 2023 is 4 crowns.",
    ]];
    let asked = |question| answers(question, &["4 crowns"], &documents);
    assert!(
        asked("What was the Orm lock's toll in 2023?")
            .await
            .is_empty()
    );
    assert_eq!(
        asked("What is the Orm lock's toll for 2023?").await.len(),
        1
    );
}

#[tokio::test]
async fn a_summary_of_one_year_has_its_figures_and_no_other_years() {
    let text = "Orm Yards sold 40 barges in 2031. Orm Yards earned 9 million crowns in 2031. \
        Orm Yards will sell 60 barges in 2032. The yard hired 12 welders.";
    let found = answers(
        "Summarise the 2031 results of Orm Yards",
        &[],
        &[["Orm Yards", "", text]],
    )
    .await
    .join(" ");
    assert!(
        found.contains("40 barges") && found.contains("12 welders") && !found.contains("2032"),
        "{found}"
    );
}

#[tokio::test]
async fn a_figure_takes_its_year_from_its_clause_its_paragraph_or_its_heading() {
    let is_answer = async |text| {
        let question = "What toll income does the Orm lock expect for 2032?";
        !answers(question, &["4 million"], &[["", "", text]])
            .await
            .is_empty()
    };
    assert!(!is_answer("# Results for 2031\n\nThe Orm lock had a toll income of 4 million.").await);
    assert!(
        is_answer(
            "# Outlook for 2032\n\nThe Orm lock expects a toll income of 4 million, up on 2031."
        )
        .await
    );
    assert!(
        !is_answer("# Outlook for 2032\n\nIn 2031 the Orm lock had a toll income of 4 million.")
            .await
    );
    assert!(is_answer("# Results for 2031\n\nThe outlook for 2032 is good. The Orm lock expects a toll income of 4 million.").await);
}

#[tokio::test]
async fn a_second_look_finds_an_answer_that_shares_no_word_with_the_question() {
    let filler = "The Orm lock pays its vendors on time. ".repeat(40);
    let answer = "Pike Steel supplied most of the gates.";
    let text = format!("# Payments\n\n{filler}\n\n# Purchasing\n\n{answer}");
    let mut ports = Ports::default();
    ports.reranker = Arc::new(AllRelevant);
    let question = "Who are the Orm lock's vendors?";
    let found = chosen_with(ports, question, &["Pike Steel"], &[["", "", &text]]).await;
    assert_eq!(found[0], (Bearing::Answer, answer.to_owned()));
}

#[tokio::test]
async fn a_field_of_a_documents_head_can_answer() {
    let text = "Status: Withdrawn\n\nThe status of this plan for a quay is given above.";
    let found = answers(
        "What is the status of the plan?",
        &["Withdrawn"],
        &[["", "", text]],
    )
    .await;
    assert_eq!(found, ["Status: Withdrawn"]);
}

#[tokio::test]
async fn a_summary_of_a_described_document_opens_with_its_abstract() {
    let plan = "# Conditions\n\nThe council accepted the plan with two conditions.\n\n\
        # Abstract\n\nThe quay is too short for ferries. A second quay would take two ferries.\n\n\
        # Cost\n\nThe work would cost nine million.";
    let documents = [
        [
            "Dredging",
            "",
            "The plan for a second quay needs deeper water.",
        ],
        ["A Second Quay, on Piles", "", plan],
    ];
    let found = answers(
        "Give me a short summary of the plan for a second quay",
        &[],
        &documents,
    )
    .await;
    assert_eq!(found.len(), 3, "{found:?}");
    for (point, end) in found
        .iter()
        .zip(["short for ferries.", "two ferries.", "nine million."])
    {
        assert!(point.ends_with(end), "{found:?}");
    }
}

#[tokio::test]
async fn a_sentence_with_both_years_amounts_is_the_timeline() {
    let series = "The Orm lock's rent was $9 million in 2031 and $7 million in 2029.";
    let text = format!("The Orm lock's rent was 5% of sales in 2031 and 6% in 2029. {series}");
    let question = "How did the Orm lock's rent change from 2029 to 2031?";
    assert_eq!(
        answers(question, &["5%"], &[["", "", &text]]).await,
        [series]
    );
}

#[tokio::test]
async fn a_summary_of_a_report_opens_with_its_highlights() {
    let text = "# Business\n\nThe firm runs the lock at Orm.\n\n# Review\n\nHighlights of the year:\n\n\
        • Tolls rose by 8% to 4 million.\n\n• Traffic grew to 900 boats.\n\n# Risks\n\nA flood could close the lock.";
    let found = answers("Summarise the Orm report", &[], &[["Orm report", "", text]]).await;
    assert!(
        found[0].ends_with("4 million.") && found[1].ends_with("900 boats."),
        "{found:?}"
    );
}
