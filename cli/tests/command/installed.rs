//! What a person meets first: the demo, help, completions, the example files and the schemas.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Ran, Scratch};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn shipped(name: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/{name}")).unwrap()
}

#[test]
fn the_demo_needs_no_checkout_and_uses_none_of_the_users_services() {
    let scratch = Scratch::new();
    scratch.write(
        "own.toml",
        "[run]\nsearch = [\"tavily\"]\n[roles]\nwriter = \"openai:paid\"\n",
    );
    let demo = ["demo", "--out", "演示 run", "--config", "own.toml"];
    assert!(
        scratch
            .run(&demo)
            .exits(0)
            .out
            .contains("212 gigawatt-hours")
    );
    assert!(!scratch.read("演示 run/research-plan.md").contains("paid"));
    scratch.run(&["verify", "演示 run"]).exits(0);
    assert!(scratch.run(&demo).exits(2).err.contains("--force"));
    scratch.run(&[&demo[..], &["--force"]].concat()).exits(0);
}

#[test]
fn a_runs_files_fit_the_published_schemas_and_a_wrong_value_does_not() {
    let scratch = Scratch::new();
    scratch.run(&["demo", "--out", "."]).exits(0);
    for (name, field) in [
        ("research-sources", "domain_tier"),
        ("research-evidence", "admiralty_credibility"),
    ] {
        let mut schemas = boon::Schemas::new();
        let schema = boon::Compiler::new()
            .compile(
                &format!("{ROOT}/docs/schemas/{name}.schema.json"),
                &mut schemas,
            )
            .unwrap();
        let mut records = Value::from(scratch.json(&format!("{name}.json")));
        schemas.validate(&records, schema).unwrap();
        records[0][field] = json!(7);
        assert!(schemas.validate(&records, schema).is_err());
    }
}

#[test]
fn the_example_config_and_env_are_read_with_every_line_switched_on() {
    let switched_on = |name| {
        let is_setting = |line: &&str| {
            line.split_once('=')
                .is_some_and(|(key, _)| !key.trim().contains(' '))
        };
        let text = shipped(name);
        Vec::from_iter(
            text.lines()
                .map(|line| line.strip_prefix("# ").filter(is_setting).unwrap_or(line)),
        )
        .join("\n")
    };
    let scratch = Scratch::new();
    scratch.write("config.toml", switched_on("config.example.toml"));
    scratch.write(".env", switched_on(".env.example"));
    assert!(
        scratch.read("config.toml").contains("\nmax_cost")
            && scratch.read(".env").contains("\nTAVILY_API_KEY")
    );
    scratch
        .run(&["runs", "list", "--config", "config.toml"])
        .exits(0);
}

#[test]
fn every_command_in_the_docs_is_one_that_the_program_takes() {
    let pages = ["docs", "docs/reference"]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(format!("{ROOT}/{folder}")).unwrap())
        .filter_map(|page| std::fs::read_to_string(page.unwrap().path()).ok());
    let scratch = Scratch::new();
    let help = scratch.run(&["--help"]).out + &scratch.run(&["run", "--help"]).out;
    let text = pages
        .chain([shipped("README.md"), help])
        .collect::<String>()
        .replace("\\\n", " ");
    let commands = text
        .lines()
        .filter_map(|line| line.trim_start_matches("  ").strip_prefix("deep-research "));
    let commands: Vec<_> = commands
        .map(|line| shlex::split(line.split(['>', '|']).next().unwrap()).unwrap())
        .collect();
    assert!(commands.len() > 30);
    for words in commands {
        // Each flag before `--help` is read, and no work is done.
        let flags = [
            &Vec::from_iter(words.iter().map(String::as_str))[..],
            &["--help"],
        ]
        .concat();
        Ran::of(&mut scratch.command(&flags), b"").exits(0);
    }
}

#[test]
fn completions_are_printed_whatever_the_folder_holds() {
    let scratch = Scratch::new();
    scratch.write(".env", "TAVILY_API_KEY=two words");
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            scratch
                .run(&["completions", shell])
                .exits(0)
                .out
                .contains("corpus-tier")
        );
    }
}

#[test]
fn no_color_leaves_out_the_colours() {
    let scratch = Scratch::new();
    let help = |no_color| {
        Ran::of(
            scratch
                .command(&["--help"])
                .env("CLICOLOR_FORCE", "1")
                .env("NO_COLOR", no_color),
            b"",
        )
        .out
    };
    assert!(help("").contains('\u{1B}') && !help("1").contains('\u{1B}'));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let scratch = Scratch::new();
    for args in [
        &["completions", "bash"][..],
        &["--help"],
        &["grade", "who.int"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = scratch
            .command(args)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{args:?}: {output:?}"
        );
    }
}

#[test]
fn models_that_cannot_be_fetched_are_an_error() {
    Scratch::new()
        .run(&["models", "fetch"])
        .refuses_for("DeBERTa-v3-base");
}

#[test]
#[ignore = "needs the English models"]
fn after_models_fetch_the_demo_runs_offline_with_its_judge() {
    let scratch = Scratch::new();
    let run = |args: &[&str]| Ran::of(&mut scratch.command(args), b"").exits(0);
    assert_eq!(
        run(&["models", "fetch", "--lang", "en", "--json"])
            .lines()
            .len(),
        5
    );
    let demo = run(&["demo", "--offline"]);
    assert!(
        demo.out.contains("[CONFIRMED]") && !demo.err.contains("warning"),
        "{}",
        demo.err
    );
}
