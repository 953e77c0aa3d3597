//! The parsers that we wrote, on random mixtures of their own syntax. For a long search, set
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use admiralty_artifacts::{Filed, OutputFolder, parse_plan, render_plan};
use admiralty_core::{Document, Limits, PortError, Role};
use admiralty_pipeline::{LanguageModel, Ports, Reply, Request, Router};
use admiralty_retrieval::{ReadError, Reader};
use admiralty_tasks::{Auditor, Standing, statements, statements_within};
use admiralty_tests::{INVENTED, honest_reply};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::scripted::{self, QUESTION, Web};

/// Each is split at `~`.
const ANYWHERE: &str = "\n~\n\n~\r\n~\r~ ~\t~é~中文~。~İ~ß~\u{301}~\u{FEFF}~\u{202E}~\u{2028}~\u{A0}~😀~\0~\\~\"~`~0~1~2~-1~99999999999999999999~:~,~.~-~word";
const PLAN: &str = "\n## Question\n~\n## Options\n~\n## Sources\n~\n## Gates\n~\n## Briefing\n~\n### ~\n### sq1: ~\n### sq18446744073709551615: ~\n### sq0: ~sq2~\n- Query: ~\n- Depends on: ~\n- Kind: ~\n- Focus: ~\n- Since: ~\n- Max cost: ~\n- Max time: ~\n- Coverage: ~\n- Premise: ~\n- Corpus: ~\n- Domains: ~\n- First party: ~\n- URL: ~\n- Instructions: ~\n- Source count: ~a.example~=~none~NaN~1e999~80%~2024-02-30~2024~<!--~-->~\n> ~`\"~\"`~\n#~\n* ";
const CITATIONS: &str = "The bridge opened in 1982~. ~[1]~[2]~[^1]~[1-3]~[3–1]~[1, 2]~[1-99999999999]~[~]~(~)~【~】~†~¹~²~<sup>~</sup>~<~>~https://a.example/x~http://~www.b.example~doi:10.1000/x~arXiv:2101.00001~\n[1]: ~\n[^1]: ~\n1. ~\n- ~\n## References\n~\nSources:\n~](~![~|~\n|---|---|\n~\n```\n~**~(Smith, 2020)~&amp;~%";
const FRONT_MATTER: &str = "\n---\n~\n...\n~\n+++\n~\ntitle: ~\nauthor: ~\nurl: ~\ntier: ~\ndate: ~\npublished_date: ~\nDOI: ~\n  - ~{~}~[~]~&a ~*a~!!binary ~|~>~'~#~null~name: ~2024-02-30~03/04/2024~March 3, 2024~2024年3月~T25:61~https://a.example/~1e999~.nan";
const REPLY: &str = "<think>~</think>~```json\n~```~{~}~[~]~{\"claims\":~[^1]~<!-- C001 -->~\n# ~|~**~](~C001~S001~sq1~Zorblax ~The Otter Point ferry began running in ~1962";

fn soup(syntax: &'static str, most: usize) -> impl Strategy<Value = String> {
    let piece = |pieces: &'static str| select(Vec::from_iter(pieces.split('~')));
    vec(
        prop_oneof![2 => piece(syntax), 1 => piece(ANYWHERE)],
        0..most,
    )
    .prop_map(|pieces| pieces.concat())
}

/// A slow property gets one case in `rarity`.
fn config(rarity: u32) -> ProptestConfig {
    let usual = ProptestConfig::default();
    ProptestConfig {
        cases: usual.cases / rarity,
        rng_seed: if usual.rng_seed == RngSeed::Random {
            RngSeed::Fixed(1)
        } else {
            usual.rng_seed
        },
        failure_persistence: None,
        ..usual
    }
}

#[test]
fn a_plan_is_refused_or_reads_back_as_it_was_read() {
    proptest!(config(1), |(parts in vec(soup(PLAN, 3), 4))| {
        let text = format!("## Question\nWhy{}\n## Sub-questions\n### How{}\n## Options{}\n## Sources{}", parts[0], parts[1], parts[2], parts[3]);
        if let Ok(plan) = parse_plan(&text, &Limits::default()) {
            prop_assert_eq!(parse_plan(&render_plan(&plan), &Limits::default()).unwrap(), plan);
        }
    });
}

#[test]
fn a_citation_is_a_web_address_or_a_file_and_a_claim_is_one_line() {
    proptest!(config(1), |(text in soup(CITATIONS, 40))| {
        for statement in statements(&text) {
            prop_assert!(statement.urls.iter().all(|url| url.starts_with("http") || !url.contains("://")), "{:?}", statement);
            prop_assert!(statement.claim.as_ref().is_none_or(|claim| !claim.is_empty() && !claim.contains('\n')), "{:?}", statement);
        }
    });
}

#[test]
fn front_matter_is_refused_or_leaves_the_text_whole() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("note.md");
    proptest!(config(1), |(fields in soup(FRONT_MATTER, 8))| {
        std::fs::write(&file, format!("---\n{fields}\n---\n\nThe bridge opened in 1982.\n")).unwrap();
        match Reader::new(&Limits::default()).file(&file, None) {
            Ok(documents) => prop_assert!(documents[0].text.contains("The bridge opened in 1982."), "{:?}", documents),
            Err(error) => prop_assert!(!matches!(error, ReadError::Damaged(_)), "{}", error),
        }
    });
}

const SENTENCES: &str = "The bridge ~cost ~opened in ~1982~$4.5 million~40%~12 km~7.5 miles~ rose by ~ and ~, but ~; ~According to the Harbour Trust, ~It ~not ~than ~twice ~(~)~ said that ~1e999~ alleged ";

#[test]
fn a_sentence_is_supported_only_by_quotes_that_stand_in_its_source() {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    proptest!(config(2), |(sentence in soup(SENTENCES, 14), page in soup(SENTENCES, 30), is_copied: bool)| {
        let text = if is_copied { format!("{page}\n\n{sentence}") } else { page };
        let auditor = Auditor::new(Ports::default().judge, Ports::default().registry).with_pages(vec![Document::new("https://a.example/x", &text)]);
        if let Ok(audit) = runtime.block_on(auditor.audit(&statements(&format!("{sentence} (https://a.example/x)")))) {
            for part in audit.sentences.iter().flat_map(|sentence| &sentence.parts) {
                prop_assert!(part.quote.as_ref().map_or(part.verdict == Standing::NotFound, |quote| text.contains(quote)), "{:?}", part);
            }
        }
    });
}

#[test]
fn citations_that_would_fill_the_memory_are_refused() {
    let references = String::from_iter(
        (1..=100).map(|number| format!("[{number}] https://a.example/{number}\n")),
    );
    let report = format!(
        "{}\n\n## References\n{references}",
        "It opened.[1-100] ".repeat(100)
    );
    let mut limits = Limits::default();
    assert_eq!(
        statements_within(&report, &limits).unwrap()[0].urls.len(),
        100
    );
    limits.page_bytes = 50_000;
    assert!(
        statements_within(&report, &limits)
            .unwrap_err()
            .to_string()
            .contains("page_bytes")
    );
}

/// An honest model, each of whose replies has one value replaced, or words put before it.
struct Garbler {
    changes: Vec<(Index, Value)>,
    calls: AtomicUsize,
}

fn pointers(value: &Value, at: String) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .map(|(key, item)| (key.to_string(), item))
            .collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, field)| (key.clone(), field))
            .collect(),
        _ => Vec::new(),
    };
    let below = children
        .into_iter()
        .flat_map(|(key, child)| pointers(child, format!("{at}/{key}")));
    below.chain([at.clone()]).collect()
}

#[async_trait::async_trait]
impl LanguageModel for Garbler {
    fn name(&self) -> &str {
        "garbler"
    }

    async fn complete(&self, request: &Request) -> Result<Reply, PortError> {
        let (place, change) =
            &self.changes[self.calls.fetch_add(1, Ordering::SeqCst) % self.changes.len()];
        let mut reply = honest_reply(&request.system, &request.user);
        let pointer = place.get(&pointers(&reply, String::new())).clone();
        match (reply.pointer_mut(&pointer).unwrap(), change) {
            (whole, Value::String(words)) if pointer.is_empty() => {
                return Ok(Reply::new(format!("{words}{whole}")));
            }
            (Value::String(text), Value::String(words)) => text.push_str(words),
            (value, _) => *value = change.clone(),
        }
        Ok(Reply::new(reply.to_string()))
    }
}

#[test]
fn a_garbled_model_still_gives_a_report_that_verifies_and_invents_nothing() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let odd = vec![
        json!(null),
        json!(0),
        json!(1),
        json!(2),
        json!(-1),
        json!(u64::MAX),
        json!(""),
        json!([]),
        json!({}),
    ];
    let change = prop_oneof![soup(REPLY, 5).prop_map(Value::from), select(odd)];
    proptest!(config(32), |(changes in vec((any::<Index>(), change), 1..20))| {
        let model: Arc<dyn LanguageModel> = Arc::new(Garbler { changes, calls: AtomicUsize::new(0) });
        let mut ports = scripted::ports(&Web::with_a_dispute());
        ports.language_models = [Role::Planner, Role::Researcher, Role::Writer, Role::Reviewer]
            .into_iter()
            .fold(Router::default(), |router, role| router.with_role(role, [model.clone()]));
        let report = runtime.block_on(scripted::engine(ports).research(QUESTION, &scripted::short())).unwrap();
        prop_assert!(report.claims.iter().all(|claim| !claim.text.contains(INVENTED)), "{:?}", report.claims);
        let out = tempfile::tempdir().unwrap();
        OutputFolder::new(out.path()).publish(&report, &render_plan(&report.plan)).unwrap();
        let found = Filed::read(out.path()).unwrap().verify(|_| None);
        prop_assert!(found.passed(), "{:?}", found.faults);
    });
}
