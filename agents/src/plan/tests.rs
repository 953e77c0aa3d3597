use std::collections::BTreeSet;

use admiralty_core::{Kind, Language, Length, Limits, Options, Plan, Profile, Tier};

use crate::context::ports::Ports;
use crate::language::parts::{Side, all_sides};
use crate::plan::rules::{plan_by_rule, resolve_follow_up};

fn planned(question: &str, options: &Options) -> Plan {
    plan_by_rule(
        question,
        options,
        &Ports::default(),
        "2026-06-01".parse().unwrap(),
    )
    .unwrap()
}

fn factual(question: &str) -> Vec<String> {
    let parts = planned(question, &Options::default()).sub_questions;
    parts
        .into_iter()
        .filter(|part| part.kind == Kind::Factual)
        .map(|part| part.text)
        .collect()
}

#[test]
fn every_length_gets_a_valid_plan_of_distinct_sub_questions() {
    let many =
        "Who built it? Who paid? When? Where is it? Why there? How long is it? What is it made of?";
    for question in [
        "Why?",
        "tides",
        "长江大桥何时通车？",
        "Wer baute die Brücke über den Fluss?",
        "a vs b",
        many,
    ] {
        for &length in Length::ALL {
            let mut options = Options::default();
            options.length = length;
            let plan = planned(question, &options);
            assert_eq!(plan.validate(&Limits::default()), Ok(()));
            let texts: BTreeSet<_> = plan.sub_questions.iter().map(|part| &part.text).collect();
            assert_eq!(texts.len(), plan.sub_questions.len(), "{question}");
            assert!(
                length.sub_questions().contains(&texts.len()),
                "{question} at {length}"
            );
        }
    }
}

#[test]
fn a_question_in_parts_is_split_and_each_part_keeps_the_subject() {
    assert_eq!(
        factual("三峡电站发电多少，造价是多少？")[1],
        "三峡电站发电：造价是多少？"
    );
    assert_eq!(
        factual("When did Kessock Bridge open, and how much did it cost? Who was the engineer?"),
        [
            "When did Kessock Bridge open?",
            "How much did Kessock Bridge cost?",
            "Kessock Bridge: Who was the engineer?"
        ]
    );
    assert_eq!(
        factual("《红楼梦》的作者是谁，它有多少回？"),
        ["《红楼梦》的作者是谁？", "红楼梦有多少回？"]
    );
}

#[test]
fn one_question_stays_whole() {
    for question in [
        "When and where did the bridge open?",
        "A storm hit the coast this week. What is its name?",
        "What is the span of the bridge, which opened in 1982?",
        "Who won the final between Spain and Italy?",
    ] {
        assert_eq!(factual(question), [question]);
    }
}

#[test]
fn background_instructions_and_thanks_are_no_part_of_a_heading() {
    let question = "I write for a boating club. We went north in May. When did Kessock Bridge open? What is its span? Thanks a lot.";
    assert_eq!(
        factual(question),
        [
            "When did Kessock Bridge open?",
            "What is Kessock Bridge's span?"
        ]
    );
    let question = "What did Orm earn in FY2030? Use the consolidated income statement.";
    let part = planned(question, &Options::default())
        .sub_questions
        .remove(0);
    assert_eq!(part.text, "What did Orm earn in FY2030?");
    assert_eq!(
        part.queries,
        [
            "What did Orm earn in 2030?".to_owned(),
            question.replace("FY", "")
        ]
    );
}

#[test]
fn a_comparison_of_years_asks_for_each_year() {
    assert_eq!(
        factual("How does Orm's rent in FY2031 compare to FY2030?")[1..],
        [
            "What was Orm's rent in 2031?",
            "What was Orm's rent in 2030?"
        ]
    );
}

#[test]
fn a_follow_up_names_what_its_it_stands_for() {
    let mut plan = planned("Why did it fall?", &Options::default());
    resolve_follow_up(&mut plan, "How did Orm's harbour rent change in May?");
    let part = &plan.sub_questions[0];
    assert_eq!(
        [&part.text, &part.queries[0]],
        ["Why did Orm's harbour rent fall?"; 2]
    );
}

#[test]
fn a_comparison_asks_about_each_side() {
    assert_eq!(
        factual("Compare type 1 and type 2 diabetes")[1],
        "What is known about type 1 diabetes?"
    );
    let sides = |question| factual(question).split_off(1);
    let about = |sides: &[&str]| {
        sides
            .iter()
            .map(|side| format!("What is known about {side}?"))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        sides("Compare Rust, Go and Zig on build times"),
        about(&[
            "Rust (build times)",
            "Go (build times)",
            "Zig (build times)"
        ])
    );
    assert_eq!(
        sides("What is the difference between tides and currents?"),
        about(&["tides", "currents"])
    );
    assert_eq!(
        sides("How does wind power compare with solar power?"),
        about(&["wind power", "solar power"])
    );
    assert_eq!(
        sides("Is rail cheaper than road?"),
        about(&["rail (cheaper)", "road (cheaper)"])
    );
    assert_eq!(
        sides("SQLite vs. DuckDB for analytics"),
        about(&["SQLite (analytics)", "DuckDB (analytics)"])
    );
    assert_eq!(
        sides("风电和光伏有什么区别？"),
        ["风电的情况如何？", "光伏的情况如何？"]
    );
}

#[test]
fn angles_name_the_subject() {
    assert_eq!(
        factual("When did the Otter Point ferry begin running, and who owns it?")[1],
        "Who owns the Otter Point ferry?"
    );
    let second = |question| {
        planned(question, &Options::default())
            .sub_questions
            .swap_remove(1)
            .text
    };
    assert_eq!(
        second("Who governs Trinidad and Tobago?"),
        "Trinidad and Tobago: what is the background?"
    );
    assert_eq!(
        second("Norway banned which fuel?"),
        "Norway: what is the background?"
    );
    assert_eq!(
        second("Which country banned the fuel?"),
        "What is the background?"
    );
    assert_eq!(
        second("Who won the 1998 Tour of Flanders?"),
        "1998 Tour of Flanders: what is the background?"
    );
    assert_eq!(
        second("What was Siemens's revenue in Q3 2019?"),
        "Siemens: what is the background?"
    );
    assert_eq!(
        second("What are the causes of coastal erosion?"),
        "Causes of coastal erosion: what is the background?"
    );
    assert_eq!(
        second("长江大桥的长度是多少？"),
        "长江大桥的长度：背景是什么？"
    );
}

#[test]
fn options_are_inferred_only_where_unset() {
    let inferred = |question| planned(question, &Options::default()).options;
    assert_eq!(
        inferred("What have trials of statins shown since 2021?").since,
        "2021".parse().ok()
    );
    assert_eq!(
        inferred("What have trials of statins shown since 2021?").profile,
        Some(Profile::Academic)
    );
    assert_eq!(
        inferred("How did rents change in the past 3 years?").since,
        "2023".parse().ok()
    );
    assert_eq!(inferred("Who won the election this week?").since, None);
    assert_eq!(
        inferred("Who won the election this week?").profile,
        Some(Profile::CurrentAffairs)
    );
    assert_eq!(
        inferred("长江大桥何时通车？").language,
        Some(Language::Chinese)
    );

    let mut options = Options::default();
    (options.language, options.profile) = (Some(Language::French), Some(Profile::Technical));
    assert_eq!(planned("Who won the election?", &options).options, options);
}

#[test]
fn weak_and_overruled_domains_are_shown_to_the_approver() {
    let mut options = Options::default();
    options.domains = vec!["reddit.com".into(), "nature.com".into()];
    options.exclude = vec!["nature.com".into()];
    let plan = planned("Why?", &options);
    assert_eq!(
        plan.briefing.weak_domains,
        [("reddit.com".to_owned(), Tier::Four)]
    );
    assert_eq!(plan.briefing.excluded_domains, ["nature.com"]);
    assert_eq!(
        (plan.allow[0].as_str(), plan.block[0].as_str()),
        ("reddit.com", "nature.com")
    );
}

#[test]
fn each_side_of_a_comparison_is_asked_in_plain_words() {
    let staff = ["What was Orm's staff?", "What was Vik's staff?"];
    for (question, expected) in [
        ("Who has more staff, Orm or Vik?", staff),
        ("Does Orm have fewer staff than Vik?", staff),
        ("Did Orm or Vik employ more staff?", staff),
        (
            "Which had the higher rent, Orm in 2030 or Vik in 2031?",
            [
                "What was Orm's rent in 2030?",
                "What was Vik's rent in 2031?",
            ],
        ),
        (
            "Compare Orm's 2030 rent with Vik's for 2031.",
            ["What was Orm's 2030 rent?", "What was Vik's rent in 2031?"],
        ),
        (
            "Compare Orm with Vik: how do boats pay?",
            ["Orm: how do boats pay?", "Vik: how do boats pay?"],
        ),
    ] {
        let sides = all_sides(question);
        assert_eq!(Vec::from_iter(sides.iter().map(Side::asked)), expected);
    }
    assert!(all_sides("Does rain bring more floods?").is_empty());
}
