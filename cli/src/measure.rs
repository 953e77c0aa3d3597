//! `audit` and `eval`.

use admiralty_setup::Setup;
use admiralty_tasks::{AuditedSentence, Dataset, Figure, Standing, TaskError, statements_within};
use serde::Serialize;

use crate::console::Console;
use crate::flags::{AuditFlags, EvalFlags};
use crate::{Exit, Result};

#[derive(Serialize)]
struct AuditTotals<'a> {
    supported: usize,
    checked: usize,
    share_supported: Option<f64>,
    unchecked: usize,
    uncited: &'a [String],
}

pub(crate) async fn audit(setup: &Setup, console: &Console, flags: AuditFlags) -> Result<Exit> {
    let text = setup
        .reader()
        .cited_text(&flags.report)
        .map_err(|error| format!("cannot read {}: {error}", flags.report.display()))?;
    let statements = statements_within(&text, &setup.config().limits)?;
    if statements.iter().all(|statement| statement.urls.is_empty()) {
        console.note(&TaskError::NoCitations { references: 0 }.to_string());
        return Ok(Exit::failed_if(flags.strict));
    }
    if flags.list {
        for cited in statements
            .iter()
            .filter(|statement| !statement.urls.is_empty())
        {
            let claim = cited
                .claim
                .as_deref()
                .unwrap_or("(listed, and tied to no sentence)");
            console.result(cited, || {
                vec![claim.to_owned(), format!("  {}", cited.urls.join(" "))]
            })?;
        }
        return Ok(Exit::Done);
    }
    let (options, corpora) = flags.sources.over(&setup.config().run);

    let audit = setup
        .auditor_in(flags.report.parent(), &statements, &options, &corpora)?
        .audit(&statements)
        .await?;
    console.warn(setup.judge().caveats());
    for sentence in &audit.sentences {
        console.conclude(sentence, || audited(sentence))?;
    }
    let share = audit.supported();
    let totals = AuditTotals {
        supported: share.count(),
        checked: share.total(),
        share_supported: share.ratio(),
        unchecked: audit.unchecked(),
        uncited: &audit.uncited,
    };
    let uncited = audit
        .uncited
        .iter()
        .map(|sentence| format!("[cites nothing] {sentence}"));
    console.conclude(&totals, || {
        uncited.chain([String::new(), audit.summary()]).collect()
    })?;
    if let Some(file) = &flags.output {
        let is_json = file
            .extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("json"));
        let text = if is_json {
            serde_json::to_string_pretty(&audit)?
        } else {
            audit.to_markdown()
        };
        admiralty_artifacts::replace_file(file, text.as_bytes())
            .map_err(|error| format!("cannot write {}: {error}", file.display()))?;
    }
    Ok(Exit::failed_if(flags.strict && audit.has_fault()))
}

fn audited(sentence: &AuditedSentence) -> Vec<String> {
    let mut lines = vec![format!("[{}] {}", sentence.verdict, sentence.claim)];
    lines.extend(
        sentence
            .findings()
            .iter()
            .map(|finding| format!("  {finding}")),
    );
    for cited in &sentence.citations {
        let quote = cited
            .quotes
            .first()
            .filter(|quote| cited.verdict != Standing::Supported || **quote != sentence.claim);
        let detail = quote
            .map(|quote| format!(": \"{quote}\""))
            .or(cited.error.as_ref().map(|error| format!(": {error}")));
        lines.push(format!(
            "  {} (Tier {}), {}{}",
            cited.url,
            cited.domain_tier,
            cited.verdict,
            detail.unwrap_or_default()
        ));
    }
    lines
}

pub(crate) async fn eval(setup: &Setup, console: &Console, flags: EvalFlags) -> Result<Exit> {
    let dataset = Dataset::read(&flags.dataset, &setup.config().limits)?;
    let (mut options, corpora) = flags.sources.over(&setup.config().run);
    options.length = flags.length.unwrap_or(options.length);
    flags.models.apply(&mut options);
    flags.limits.apply(&mut options);
    let evaluation = setup
        .evaluation(&dataset, options, &corpora, &flags.metrics)?
        .with_progress(console.progress());
    let scorecard = evaluation.run(&dataset, |marks| {
        // A closed pipe ends the output, and the final figures then say so.
        console
            .result(marks, || {
                vec![format!(
                    "{}: {}",
                    marks.id,
                    marks.answer.as_deref().unwrap_or("(no answer)")
                )]
            })
            .ok();
    });
    let scorecard = scorecard.await?;
    let totals = format!(
        "{} questions, {:.0} seconds, cost {}.",
        scorecard.questions, scorecard.seconds, scorecard.cost
    );
    console.result(&scorecard, || {
        [String::new()]
            .into_iter()
            .chain(scorecard.figures.iter().map(figure))
            .chain([totals])
            .collect()
    })?;
    Ok(Exit::Done)
}

fn figure(figure: &Figure) -> String {
    let name = figure.metric.to_string();
    let Some((value, (low, high))) = figure.value.zip(figure.interval) else {
        return format!("{name:<20}not measurable");
    };
    let basis = if figure.rests_on_judge {
        ", by our own judge"
    } else {
        ""
    };
    format!(
        "{name:<20}{value:.2}  ({}/{}; 95%: {low:.2} to {high:.2}){basis}",
        figure.count, figure.total
    )
}
