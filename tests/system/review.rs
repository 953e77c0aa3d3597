//! Each review loop improves a draft, and each stops.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use admiralty_core::{
    Credibility, Document, FlawKind, Options, PortError, Report, Revision, Role, Thresholds,
};
use admiralty_llm::Request;
use admiralty_pipeline::{Hit, Ports, Query, Retriever};
use async_trait::async_trait;
use serde_json::{Value, json};

use crate::language_models::{input_to, passage_with, with_script};
use crate::scripted::{BEGAN, DISPUTED, QUESTION, Web, engine, page, ports, short};

const OWNED: &str = "The Otter Point ferry belongs to a municipal company.";
const DAILY: &str = "The Otter Point ferry is running daily in summer.";

/// Answers each query by a rule.
struct Searcher<F>(F);

#[async_trait]
impl<F: Fn(&str) -> Result<Vec<Document>, PortError> + Send + Sync> Retriever for Searcher<F> {
    fn name(&self) -> &str {
        "searcher"
    }

    async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError> {
        Ok(self.0(&query.text)?.into_iter().map(Hit::from).collect())
    }
}

fn searching(
    rule: impl Fn(&str) -> Result<Vec<Document>, PortError> + Send + Sync + 'static,
) -> Ports {
    let mut ports = ports(&Web::of([]));
    ports.retrievers = vec![Arc::new(Searcher(rule))];
    ports
}

/// No gate fails, so that every later search is a reviewer's.
fn lenient() -> Options {
    let mut options = short();
    let gates = json!({"groundedness": 0, "source_quality": 0, "coverage": 0, "corroboration": 0, "source_count": 0});
    options.thresholds = serde_json::from_value::<Thresholds>(gates).unwrap();
    options
}

async fn research(ports: Ports, options: &Options) -> Report {
    engine(ports).research(QUESTION, options).await.unwrap()
}

fn grade(report: &Report, text: &str) -> Option<Credibility> {
    report
        .claims
        .iter()
        .find(|claim| claim.text == text)
        .map(|claim| claim.credibility)
}

fn id_of(input: &Value, text: &str) -> Option<Value> {
    Some(
        input["items"]
            .as_array()?
            .iter()
            .find(|claim| claim["text"] == text)?["id"]
            .clone(),
    )
}

fn nature(statement: &str) -> Document {
    page("https://www.nature.com/articles/a", statement, 0)
}

#[tokio::test]
async fn a_conflict_is_sent_back_at_most_as_often_as_the_plan_says() {
    let web = || {
        searching(|query| {
            let decider = (query == "Otter Point ferry began running")
                .then(|| page("https://www.reuters.com/b", BEGAN, 1));
            Ok([
                nature(BEGAN),
                page("https://www.bbc.co.uk/news/c", DISPUTED, 2),
            ]
            .into_iter()
            .chain(decider)
            .collect())
        })
    };
    for (most, expected) in [
        (0, Credibility::Doubtful),
        (1, Credibility::ProbablyTrue),
        (2, Credibility::ProbablyTrue),
    ] {
        let mut options = lenient();
        options.max_revisions = most;
        let report = research(web(), &options).await;
        let sent_back = report
            .revisions
            .iter()
            .filter(|revision| matches!(revision, Revision::CrossChecked { sent_back: 1.., .. }));
        assert_eq!(
            (grade(&report, BEGAN), sent_back.count()),
            (Some(expected), most),
            "{:?}",
            report.revisions
        );
        assert!(
            report
                .claims
                .iter()
                .all(|claim| !claim.contradicting.is_empty())
        );
    }
}

#[tokio::test]
async fn the_cross_check_finds_a_conflict_that_checking_a_claim_missed() {
    let (said, denied) = (
        "The Otter Point ferry began running with 40 seats.",
        "The Otter Point ferry began running with 90 seats.",
    );
    let mut options = lenient();
    options.origins_per_claim = 0;
    let report = research(
        ports(&Web::of([
            nature(said),
            page("https://www.reuters.com/b", denied, 1),
        ])),
        &options,
    )
    .await;
    assert_eq!(
        [said, denied].map(|text| grade(&report, text)),
        [Some(Credibility::Doubtful); 2]
    );
}

fn scores(report: &Report) -> Vec<(usize, usize)> {
    let score = |revision: &Revision| {
        if let &Revision::Scored { tenths, added, .. } = revision {
            Some((tenths, added))
        } else {
            None
        }
    };
    report.revisions.iter().filter_map(score).collect()
}

#[tokio::test]
async fn a_gap_becomes_a_sub_question_until_the_draft_scores_eight_or_has_had_three_rounds() {
    let run = |points: Vec<Value>| {
        let web = searching(|query| {
            Ok(vec![if query == "owner" {
                page("https://www.reuters.com/b", OWNED, 1)
            } else {
                nature(BEGAN)
            }])
        });
        let script = move |request: &Request| {
            let rubric = input_to(request, "You write the rubric")
                .inspect(|input| assert!(!input.to_string().contains("1962")));
            let scored = input_to(request, "You score").map(|input| {
                let scores = [BEGAN, OWNED].map(|text| json!({"score": 2, "claims": [id_of(&input, text).unwrap_or("C777".into())]}));
                json!({"scores": scores})
            });
            rubric
                .map(|_| json!({"points": points}))
                .or(scored)
                .or(Some(json!({})))
        };
        async move {
            research(
                with_script(web, &[Role::Planner, Role::Reviewer], script),
                &lenient(),
            )
            .await
        }
    };
    let point = |point: &str, query: &str| json!({"point": point, "query": query});
    let mut points = vec![
        point(QUESTION, "start"),
        point(
            "Which company does the Otter Point ferry belong to?",
            "owner",
        ),
    ];
    let report = run(points.clone()).await;
    assert_eq!(scores(&report), [(50, 1), (100, 0)]);
    assert!(grade(&report, OWNED).is_some());

    let guesses = ["1987", "150 years ago"].map(|guess| point(guess, QUESTION));
    let with_guesses = run([&guesses[..], &points].concat()).await;
    assert_eq!(scores(&with_guesses), scores(&report));

    points.extend(
        ["gulls", "tides", "winds", "fares", "crews", "cafes"]
            .map(|word| point(&format!("What of {word}?"), word)),
    );
    assert_eq!(scores(&run(points).await), [(12, 3), (25, 2), (25, 0)]);
}

#[tokio::test]
async fn by_rule_a_name_that_no_claim_mentions_is_searched_for() {
    const SKARRA: &str = "Skarra Sound is crossed by a ferry that began running in 1980.";
    let web = searching(|query| {
        Ok(vec![if query == "Skarra Sound" {
            page("https://www.reuters.com/b", SKARRA, 1)
        } else {
            nature(BEGAN)
        }])
    });
    let report = engine(web)
        .research(
            "When did a ferry begin running from Otter Point across Skarra Sound?",
            &lenient(),
        )
        .await
        .unwrap();
    assert!(
        grade(&report, SKARRA).is_some() && scores(&report).last() == Some(&(100, 0)),
        "{:?}",
        report.revisions
    );
}

/// Red reports what `flaws` gives for each round, and blue answers with that round's patch.
async fn red_and_blue(rounds: Vec<(&'static str, &'static str, Value)>) -> (Report, usize) {
    let web = Web::of([
        nature(BEGAN),
        page("https://www.science.org/doi/b", BEGAN, 2),
        page("https://www.reuters.com/b", DAILY, 1),
    ]);
    let (round, searches, seen) = (
        AtomicUsize::new(0),
        Arc::new(AtomicUsize::new(0)),
        web.clone(),
    );
    let before_red = searches.clone();
    let script = move |request: &Request| {
        if let Some(input) = input_to(request, "You attack") {
            before_red
                .compare_exchange(0, seen.calls(), Ordering::SeqCst, Ordering::SeqCst)
                .ok();
            let flaw = rounds.get(round.fetch_add(1, Ordering::SeqCst)).map(|(kind, about, _)| json!({"kind": kind, "claim": id_of(&input, about), "note": about}));
            return Some(json!({"flaws": Vec::from_iter(flaw)}));
        }
        let Some(input) = input_to(request, "You mend") else {
            return Some(json!({"claims": [], "conflicts": [], "scores": []}));
        };
        let mut patch = rounds[round.load(Ordering::SeqCst) - 1].2.clone();
        let finding = input["items"][0]["memory"]
            .as_array()
            .unwrap()
            .iter()
            .find(|finding| finding["text"] == DAILY);
        (patch["flaw"], patch["finding"]) = (
            1.into(),
            finding.map_or(Value::Null, |finding| finding["finding"].clone()),
        );
        Some(json!({"patches": [patch]}))
    };
    let report = research(
        with_script(ports(&web), &[Role::Reviewer, Role::Researcher], script),
        &lenient(),
    )
    .await;
    (report, web.calls() - searches.load(Ordering::SeqCst))
}

#[tokio::test]
async fn blue_patches_without_a_search_and_its_wording_is_judged_again() {
    let modify = |text: &str| json!({"action": "modify", "text": text});
    let shorter = "The Otter Point ferry is running daily";
    let (report, searches) = red_and_blue(vec![("citation", DAILY, modify(shorter))]).await;
    let is_reworded = grade(&report, shorter).is_some();
    assert!(is_reworded != grade(&report, DAILY).is_some() && searches == 0);

    let (report, _) = red_and_blue(vec![(
        "citation",
        DAILY,
        modify("The Otter Point ferry sank in summer."),
    )])
    .await;
    assert!(grade(&report, DAILY).is_some() && report.claims.len() == 2);

    let (report, _) = red_and_blue(vec![
        ("logic", DAILY, json!({"action": "delete"})),
        ("fact", BEGAN, json!({"action": "delete"})),
    ])
    .await;
    assert_eq!(
        (grade(&report, DAILY), grade(&report, BEGAN)),
        (None, Some(Credibility::Confirmed))
    );
}

#[tokio::test]
async fn a_mended_flaw_that_comes_back_undoes_the_last_patches_and_is_listed() {
    let (delete, add) = (json!({"action": "delete"}), json!({"action": "add"}));
    let (report, _) = red_and_blue(vec![
        ("logic", DAILY, delete.clone()),
        ("coverage", "How often it began running.", add),
        ("logic", DAILY, delete),
    ])
    .await;
    assert_eq!(
        (report.revisions.last(), grade(&report, DAILY)),
        (Some(&Revision::Reverted), None)
    );
    assert_eq!(report.limitations, [(FlawKind::Logic, DAILY.to_owned())]);
    assert!(
        admiralty_artifacts::Rendered::new(&report)
            .report()
            .contains("## Limitations")
    );
}

#[tokio::test]
async fn red_and_blue_stop_after_three_defences() {
    let (delete, add) = (json!({"action": "delete"}), json!({"action": "add"}));
    let rounds = vec![
        ("logic", DAILY, delete.clone()),
        ("coverage", "Began running daily.", add.clone()),
        ("fact", DAILY, delete),
        ("coverage", "Summer service.", add),
    ];
    let (report, _) = red_and_blue(rounds).await;
    assert_eq!(
        report
            .revisions
            .iter()
            .filter(|revision| matches!(revision, Revision::Defended { .. }))
            .count(),
        3
    );
}

#[tokio::test]
async fn a_failed_sub_question_is_asked_in_other_words_and_a_failed_plan_is_replaced() {
    let failing = |fails: fn(&str) -> bool| {
        searching(move |query| match query {
            _ if fails(query) => Err(PortError::permanent("400")),
            _ if query.split(' ').count() <= 5 => Ok(vec![nature(BEGAN)]),
            _ => Ok(Vec::new()),
        })
    };
    let report = research(failing(|query| query.contains('?')), &lenient()).await;
    assert!(
        report.revisions[0] == Revision::Patched { sub_questions: 1 }
            && grade(&report, BEGAN).is_some(),
        "{:?}",
        report.revisions
    );

    let report = research(
        failing(|query| query.split(' ').count() > 5 && !query.contains("latest")),
        &lenient(),
    )
    .await;
    assert!(
        matches!(
            report.revisions[0],
            Revision::Replanned {
                failed: 3,
                added: 1
            }
        ) && grade(&report, BEGAN).is_some(),
        "{:?}",
        report.revisions
    );
}

#[tokio::test]
async fn a_written_draft_is_revised_once_for_its_failures_its_gaps_and_its_flaws() {
    let web = searching(|query| {
        Ok(match query {
            "owner" => vec![page("https://www.reuters.com/b", OWNED, 1)],
            _ => vec![
                nature(BEGAN),
                page("https://www.science.org/doi/b", DAILY, 2),
            ],
        })
    });
    let revisions = Arc::new(AtomicUsize::new(0));
    let counted = revisions.clone();
    let script = move |request: &Request| {
        if input_to(request, "You review").is_some() {
            return Some(
                json!({"gaps": [{"point": "Who owns it?", "query": "owner"}], "flaws": [{"line": 1, "kind": "coverage", "note": "Beside the question.", "remove": true}]}),
            );
        }
        let input = input_to(request, "You write research")?;
        let [began, daily, owned] = [BEGAN, DAILY, OWNED].map(|words| passage_with(&input, words));
        if !input["draft"].is_array() {
            return Some(
                json!({"is_answered": true, "markdown": format!("{DISPUTED} [{began}] {DAILY} [{daily}]")}),
            );
        }
        counted.fetch_add(1, Ordering::SeqCst);
        assert!(
            input["faults"][0][1].as_str().unwrap().contains(BEGAN),
            "{input}"
        );
        Some(
            json!({"edits": [{"line": 0, "text": format!("{BEGAN} [{began}] {OWNED} [{owned}]")}]}),
        )
    };
    let report = research(
        with_script(
            web,
            &[Role::Researcher, Role::Writer, Role::Reviewer],
            script,
        ),
        &lenient(),
    )
    .await;
    assert_eq!(
        Vec::from_iter(report.claims.iter().map(|claim| &*claim.text)),
        [BEGAN, OWNED]
    );
    assert_eq!(revisions.load(Ordering::SeqCst), 1);
}
