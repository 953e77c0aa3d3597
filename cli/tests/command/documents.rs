//! Answers from tables, from the right section, and from deep in a long file.

use serde_json::Value;

use crate::Scratch;

const ACCOUNTS: &str = "# Tessel Marine annual report

## Group results

(In thousands of euros)

| | 2041 | 2040 |
|---|---|---|
| Dredging | 6,120 | 5,870 |
| Towage | 2,310 | 2,480 |
| Total orders | 8,430 | 8,350 |

## Towage

Total orders of 2,310 thousand euros in 2041 were lower because two tugs were sold.
";

fn first_claim(scratch: &Scratch, question: &str, corpus: &str) -> Value {
    let args = [
        "run", question, "--corpus", corpus, "--length", "short", "--yes", "--force",
    ];
    scratch.run(&args).exits(0);
    scratch.run(&["verify"]).exits(0);
    let mut claims = scratch.json("research-evidence.json").into_iter();
    claims.find(|claim| claim["summary_rank"] == 1).unwrap()
}

#[test]
fn a_cell_is_a_claim_with_its_row_column_and_unit_and_its_row_is_the_quote() {
    let scratch = Scratch::new();
    scratch.write("accounts.md", ACCOUNTS);
    let claim = first_claim(
        &scratch,
        "What were the total orders in 2040?",
        "accounts.md",
    );
    assert_eq!(
        claim["claim_text"],
        "[Tessel Marine annual report; Group results] Total orders, 2040: 8,350 (In thousands of euros)."
    );
    assert_eq!(
        claim["anchor"]["quote"],
        "Total orders; 2041: 8,430; 2040: 8,350."
    );
    assert_eq!(claim["label"], "POSSIBLY TRUE");
}

#[test]
fn a_measure_over_the_columns_is_answered_from_the_firms_total() {
    let scratch = Scratch::new();
    scratch.write(
        "parts.md",
        "# Tessel Marine annual report\n\n\
        Tessel Marine paid 27 thousand euros for capital works on its garden in 2041.\n\n\
        | | Assets 2041 | Capital spending 2041 |\n|---|---|---|\n\
        | Dredging | 900 | 310 |\n| Towage | 400 | 120 |\n| Total Company | 1,300 | 430 |\n",
    );
    let claim = first_claim(
        &scratch,
        "What was Tessel Marine's capital spending in 2041?",
        "parts.md",
    );
    assert!(claim["claim_text"].to_string().contains("430"), "{claim}");
}

#[test]
fn the_whole_firms_figure_leads_unless_a_part_is_asked_for() {
    let scratch = Scratch::new();
    scratch.write("accounts.md", ACCOUNTS);
    let text = |question| first_claim(&scratch, question, "accounts.md")["claim_text"].to_string();
    let whole = text("What were Tessel Marine's total orders in 2041?");
    assert!(whole.contains("8,430"), "{whole}");
    let part = text("What were the total orders for Towage in 2041?");
    assert!(part.contains("2,310") && part.contains("Towage"), "{part}");
}

fn logbook() -> String {
    let day = |day| match day {
        1_500 => "## Repairs\n\nThe harbour crane was rebuilt with a 46 metre jib.\n\n".to_owned(),
        _ => format!("## Day {day}\n\nThe harbour master counted {day} boats at the quay.\n\n"),
    };
    format!("# Logbook\n\n{}", String::from_iter((1..=2_000).map(day)))
}

#[test]
fn a_long_file_is_searched_and_quoted_by_its_passages() {
    let scratch = Scratch::new();
    scratch.write("log.md", logbook());
    let question = "How long is the jib of the harbour crane?";
    let found = scratch
        .run(&["search", question, "--corpus", "log.md", "--json"])
        .exits(0);
    assert!(found.err.contains("Indexing"), "{}", found.err);
    let best = &found.lines()[0]["results"][0];
    assert_eq!(
        best["passage"],
        "Repairs\n\nThe harbour crane was rebuilt with a 46 metre jib."
    );
    assert_eq!(best["context"], serde_json::json!(["Logbook", "Repairs"]));
    assert_eq!(
        first_claim(&scratch, question, "log.md")["claim_text"],
        "[Repairs] The harbour crane was rebuilt with a 46 metre jib."
    );
}

#[test]
#[ignore = "needs the English models and the annual reports"]
fn a_figure_in_a_long_filing_is_cited_with_its_page() {
    let filing = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../shared/data/filings/COSTCO_2021_10K.pdf"
    );
    let scratch = Scratch::new();
    let question = "What were Costco's total liabilities at August 29, 2021?";
    let args = [
        "run", question, "--corpus", filing, "--length", "short", "--yes",
    ];
    crate::Ran::of(&mut scratch.command(&args), b"").exits(0);
    let report = scratch.read("research-report.md");
    let answer = report.lines().find(|line| line.starts_with("1. ")).unwrap();
    assert!(
        answer.contains("41,190") && answer.contains("p. 38"),
        "{answer}"
    );
}

#[test]
fn with_no_year_asked_for_the_newest_column_answers() {
    let scratch = Scratch::new();
    scratch.write("accounts.md", ACCOUNTS);
    let claim = first_claim(
        &scratch,
        "What are Tessel Marine's dredging orders?",
        "accounts.md",
    );
    assert!(claim["claim_text"].to_string().contains("6,120"), "{claim}");
    assert!(!scratch.read("research-report.md").contains("2040: 5,870"));
}

#[test]
#[ignore = "needs the English models"]
fn how_a_figure_changed_is_its_row_in_the_order_of_the_years() {
    let scratch = Scratch::new();
    scratch.write("accounts.md", ACCOUNTS);
    let question = "How did Tessel Marine's total orders change from 2040 to 2041?";
    let args = [
        "run",
        question,
        "--corpus",
        "accounts.md",
        "--length",
        "short",
        "--yes",
    ];
    let out = crate::Ran::of(&mut scratch.command(&args), b"")
        .exits(0)
        .out;
    assert!(
        out.find("2040: 8,350").unwrap() < out.find("2041: 8,430").unwrap(),
        "{out}"
    );
}

#[test]
#[ignore = "needs the English models"]
fn another_firms_figure_never_answers() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("filings")).unwrap();
    for (firm, year) in [("Tessel Marine Inc.", 2011), ("Orm Yards Inc.", 2015)] {
        let cover = format!(
            "FORM 10-K\n\nFor the fiscal year ended December 31, {year}\n\n{firm}\n\n(Exact name of registrant as specified in its charter)"
        );
        scratch.write(
            &format!("filings/{year}.md"),
            format!("{cover}\n\nOur net sales were $840 million in {year}."),
        );
    }
    let args = [
        "run",
        "What were Tessel Marine's net sales in 2015?",
        "--corpus",
        "filings",
        "--yes",
    ];
    crate::Ran::of(&mut scratch.command(&args), b"").exits(0);
    let claims = scratch.json("research-evidence.json");
    assert!(
        claims.iter().all(|claim| claim["summary_rank"].is_null()),
        "{claims:?}"
    );
}
