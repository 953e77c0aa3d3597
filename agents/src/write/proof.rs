//! Checks one line of the manuscript against the passages that it cites, and makes claims of it.

use std::collections::BTreeMap;

use admiralty_core::narrative::StatementKind;
use admiralty_core::{MAX_QUOTE_CHARS, PortError, Stance};
use admiralty_evidence::Verdict;
use serde::{Deserialize, Serialize};

use crate::context::run::RunContext;
use crate::data::check::{Check, Judgement};
use crate::data::claims::Origin;
use crate::data::draft::{Bearing, Draft};
use crate::data::manuscript::Line;
use crate::data::wording::Wording;
use crate::language::faithful::plain;
use crate::research::shelf::OpenShelf;
use crate::verify::check::check_claim;
use crate::verify::checker::{CheckedPart, Cited, check_wording};
use crate::write::compose::{known_words, sub_question_of};
use crate::write::dossier::Dossier;
use crate::write::judgement::{brings_a_fact, brings_a_name, facts_in, is_label};

/// How a line fared.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Proof {
    /// With the claims that it makes, each checked against other sources too.
    Passed(Vec<(Origin, Check)>),
    Failed {
        fault: String,
        unverified: Vec<String>,
    },
}

fn failed(fault: &str) -> Proof {
    Proof::Failed {
        fault: fault.to_owned(),
        unverified: Vec::new(),
    }
}

/// Checks each of `lines`. `dossier` has the passages that they cite, and all whose words a judgement may use.
///
/// # Errors
///
/// If the judge or the blob store fails.
pub(crate) async fn prove(
    run: &RunContext<'_>,
    lines: &[&Line],
    dossier: &Dossier,
) -> Result<Vec<Proof>, PortError> {
    let shelf = dossier.shelf.open(run.ports).await?;
    let (known, mut proofs) = (known_words(run, dossier, &shelf), Vec::new());
    for line in lines {
        let (text, cited) = (&line.wording.text, cited(run, line, &shelf));
        proofs.push(match line.kind {
            _ if plain(text).is_none() => failed("It has a link or markup, or is too long."),
            StatementKind::Fact if cited.is_empty() => {
                failed("It cites no passage that may be cited for it.")
            }
            StatementKind::Fact => prove_fact(run, &line.wording, &cited, &known).await?,
            StatementKind::LeadIn if is_label(text, &known) => Proof::Passed(Vec::new()),
            _ if brings_a_fact(text, &known) => {
                failed("A judgement may bring no name, figure or date that the passages lack.")
            }
            _ if line
                .wording
                .labels
                .as_ref()
                .is_some_and(|labels| !labels.split(", ").all(|it| is_label(it, &known))) =>
            {
                failed("Its row or column states a fact.")
            }
            _ => prove_judgement(run, line, &cited, &known).await?,
        });
    }
    Ok(proofs)
}

/// The passages that `line` cites, by source.
fn cited(run: &RunContext<'_>, line: &Line, shelf: &OpenShelf<'_>) -> Vec<Cited> {
    let mut starts = BTreeMap::<_, Vec<_>>::new();
    for &id in &line.cites {
        starts
            .entry(id.source)
            .or_default()
            .extend(shelf.bytes(id).map(|bytes| bytes.start));
    }
    let of_source = |(number, mut starts): (usize, Vec<usize>)| {
        let (source, text) = shelf.get(number).filter(|(source, _)| {
            !starts.is_empty() && run.may_speak_on(source, &line.wording.text, true)
        })?;
        starts.sort_unstable();
        let passages = text.best_passages("", &starts, starts.len());
        (!passages.is_empty()).then(|| Cited {
            source: source.clone(),
            text: text.clone(),
            passages,
        })
    };
    starts.into_iter().filter_map(of_source).collect()
}

async fn prove_fact(
    run: &RunContext<'_>,
    wording: &Wording,
    cited: &[Cited],
    known: &str,
) -> Result<Proof, PortError> {
    let mut parts = check_wording(&*run.ports.judge, wording, cited).await?;
    if parts
        .iter()
        .any(|part| part.claim.chars().count() > MAX_QUOTE_CHARS)
    {
        return Ok(failed("It is too long."));
    }
    let whole_texts = || {
        String::from_iter(
            [known]
                .into_iter()
                .chain(cited.iter().flat_map(|it| ["\n", it.text()])),
        )
    };
    if brings_a_name(&wording.text, known) && brings_a_name(&wording.text, &whole_texts()) {
        return Ok(failed("It has a name that its sources lack."));
    }
    if let Some(fault) = fault(&parts, cited) {
        let said = String::from_iter(cited.iter().flat_map(|it| [it.text(), "\n"]));
        let is_open =
            |part: &&CheckedPart| part.stance.is_none() && !brings_a_fact(&part.claim, &said);
        let unverified = parts.iter().filter(is_open).map(|part| part.claim.clone());
        return Ok(Proof::Failed {
            fault,
            unverified: unverified.collect(),
        });
    }
    // A cell under its own source's name only says what that source says, so another's figure does not dispute it.
    let mut labels = wording.labels.iter().flat_map(|labels| labels.split(", "));
    if let Some(speaker) = labels.find(|label| cited.iter().all(|it| it.is_published_by(label))) {
        for part in &mut parts {
            let credited = part.claim.replacen(&format!(", {speaker}:"), ":", 1);
            let credited = format!(
                "According to {speaker}, {}",
                credited.trim_start_matches(&format!("{speaker}, "))
            );
            if credited.chars().count() <= MAX_QUOTE_CHARS {
                part.claim = credited;
            }
        }
    }
    let mut claims = Vec::new();
    for (origin, check) in parts.iter().filter_map(|part| claim(run, part, cited)) {
        let check = check_claim(run, &origin, &[], Some(check)).await?;
        claims.push((origin, check));
    }
    Ok(Proof::Passed(claims))
}

async fn prove_judgement(
    run: &RunContext<'_>,
    line: &Line,
    cited: &[Cited],
    known: &str,
) -> Result<Proof, PortError> {
    for text in facts_in(&line.wording.text, known) {
        let parts = check_wording(
            &*run.ports.judge,
            &Wording {
                text,
                ..line.wording.clone()
            },
            cited,
        )
        .await?;
        if let Some(fault) = fault(&parts, cited) {
            return Ok(failed(&format!(
                "It states a fact, which needs support or a sentence of its own. {fault}"
            )));
        }
    }
    Ok(Proof::Passed(Vec::new()))
}

/// Which claims failed, each with what the passages say instead.
fn fault(parts: &[CheckedPart], cited: &[Cited]) -> Option<String> {
    let fault = |part: &CheckedPart| {
        let against = part
            .evidence
            .first()
            .and_then(|it| Some((it.cited, it.quotes.first()?.clone())));
        let quote = against
            .or(part.nearest.clone())
            .map(|(at, bytes)| &cited[at].text()[bytes]);
        match (part.stance, quote) {
            (Some(_), Some(quote)) => format!("“{}” is contradicted by “{quote}”", part.claim),
            (_, Some(quote)) => format!(
                "“{}” was not found. The nearest words are “{quote}”",
                part.claim
            ),
            (_, None) => format!("“{}” was not found.", part.claim),
        }
    };
    let faults = Vec::from_iter(parts.iter().filter(|part| !part.is_supported()).map(fault));
    (!faults.is_empty()).then(|| faults.join(" "))
}

/// A supported part as a claim that has been heard by the sources that it was written from.
fn claim(run: &RunContext<'_>, part: &CheckedPart, cited: &[Cited]) -> Option<(Origin, Check)> {
    let mut check = Check::new(&part.claim, true);
    for testimony in &part.evidence {
        let Cited { source, text, .. } = &cited[testimony.cited];
        let verdict = Verdict::new(
            testimony.stance,
            testimony.confidence,
            text.all(),
            testimony.quotes.clone(),
        );
        check.set(Judgement {
            is_cited: true,
            working: part.working.clone(),
            ..Judgement::new(source, &verdict, text.all())
        });
    }
    let own = check
        .judgements
        .iter()
        .find(|it| it.stance == Some(Stance::Supports))?;
    let draft = Draft {
        at: own.quotes.first().map(|bytes| bytes.start),
        is_by_model: true,
        is_secret: run.holds_secrets(),
        bearing: Bearing::Answer,
        ..Draft::new(
            part.claim.clone(),
            sub_question_of(run, &part.claim),
            &own.source,
            &own.quote,
        )
    };
    Some((Origin::Draft(draft.into()), check))
}
