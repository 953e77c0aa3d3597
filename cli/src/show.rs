//! Results as lines for a person.

use admiralty_artifacts::{Artifact, OutputFolder, Verification, is_out_of_reach};
use admiralty_core::narrative::{Block, opening};
use admiralty_core::{Caveat, Claim, Report, Stance, Status};
use admiralty_setup::{Checkup, Health};
use admiralty_tasks::{CheckedClaim, Item, Judgement, ReadText, SearchResults};

pub(crate) fn report(report: &Report, folder: &OutputFolder) -> Vec<String> {
    let mut lines = vec![report.plan.question.clone(), String::new()];
    let caution = match report.status() {
        Status::Contested => {
            Some("The sources disagree on a main answer: see Contradictions in the report.")
        }
        Status::Unverified => {
            Some("No Tier 1/2 source supports a main answer: see Needs Verification in the report.")
        }
        Status::NothingFound if report.cut_short_by().is_some() => {
            Some("Nothing was verified before the run stopped, and the question is still open.")
        }
        Status::NothingFound if report.caveats.iter().any(Caveat::is_lost_search) => {
            Some("A search failed, and the question is still open: see Methodology in the report.")
        }
        Status::NothingFound => Some("The sources do not answer this question."),
        _ => None,
    };
    let premises = report
        .claims
        .iter()
        .filter(|claim| report.false_premises.contains(&claim.id));
    lines.extend(premises.map(|claim| {
        format!(
            "The question assumes what the sources contradict: {}",
            claim.text
        )
    }));
    lines.extend(caution.map(str::to_owned));
    let opening = Vec::from_iter(
        opening(&report.narrative)
            .iter()
            .filter(|block| !matches!(block, Block::Table { .. }))
            .flat_map(Block::sentences)
            .map(|it| &*it.text),
    );
    lines.extend((!opening.is_empty()).then(|| opening.join(" ")));
    lines.extend(
        report
            .summary()
            .iter()
            .filter(|_| opening.is_empty())
            .map(|claim| {
                format!(
                    "- {} [{}]{}",
                    claim.text,
                    claim.credibility.label(),
                    place(report, claim)
                )
            }),
    );
    for answer in report
        .answers()
        .filter(|claim| claim.credibility.needs_verification())
    {
        lines.push(format!(
            "? {} [{}]",
            answer.text,
            answer.credibility.label()
        ));
        let against = answer
            .quotes
            .iter()
            .find(|quote| quote.stance == Stance::Contradicts);
        lines.extend(against.map(|quote| format!("  against: \"{}\"", quote.text)));
    }
    let disputed = report
        .claims
        .iter()
        .filter(|claim| !claim.contradicting.is_empty())
        .count();
    lines.extend([
        String::new(),
        format!(
            "Claims: {} ({disputed} disputed). Cited sources: {}.",
            report.claims.len(),
            report.cited().count()
        ),
        gates(report),
        format!(
            "Report: {}, with its plan, sources and evidence beside it.",
            folder.path(Artifact::Report).display()
        ),
    ]);
    lines
}

fn gates(report: &Report) -> String {
    let names = |out_of_reach: bool| {
        let missed = report.gates.iter().filter(|gate| {
            gate.remedy().is_some() && is_out_of_reach(report, gate) == out_of_reach
        });
        let names = Vec::from_iter(missed.map(|gate| gate.gate().to_string()));
        (!names.is_empty()).then(|| names.join(", "))
    };
    let failed = names(false).unwrap_or_else(|| "none".to_owned());
    let excused = names(true).map_or_else(String::new, |names| {
        format!(" Your documents are too few for: {names}.")
    });
    format!("Quality gates not met: {failed}.{excused} Methodology, in the report, explains them.")
}

pub(crate) fn verification(found: &Verification) -> Vec<String> {
    let mut lines: Vec<_> = found
        .gates
        .iter()
        .map(|gate| format!("gate: {gate}"))
        .collect();
    lines.extend(
        found
            .skipped
            .iter()
            .map(|check| format!("skipped: {check}")),
    );
    lines.extend(found.faults.iter().map(|fault| format!("fault: {fault}")));
    let Verification {
        claims,
        sources,
        quotes,
        ..
    } = found;
    let verdict = if found.passed() {
        "Verified"
    } else {
        "Not verified"
    };
    lines.push(format!(
        "{verdict}. Faults: {}. Checked {claims} claims, {sources} sources and {quotes} quotes.",
        found.faults.len()
    ));
    lines
}

pub(crate) fn checked(item: &Item<CheckedClaim>) -> Vec<String> {
    let claim = &item.fields;
    let mut lines = vec![
        format!("{}{}: {}", id(item), claim.finding(), claim.claim),
        format!(
            "  {} {}: {}",
            claim.admiralty_credibility.number(),
            claim.label,
            claim.rule
        ),
    ];
    for (side, citations) in [
        ("for", &claim.supporting),
        ("against", &claim.contradicting),
    ] {
        lines.extend(citations.iter().map(|cited| {
            format!(
                "  {side}: \"{}\" ({}, Tier {})",
                cited.quote,
                cited.url,
                cited.domain_tier.number()
            )
        }));
    }
    lines.extend(
        claim
            .working
            .iter()
            .map(|working| format!("  worked out: {working}")),
    );
    lines
}

pub(crate) fn results(item: &Item<SearchResults>) -> Vec<String> {
    let found = &item.fields;
    let mut lines = vec![format!(
        "{}{}{}",
        id(item),
        found.query,
        if found.results.is_empty() {
            " (nothing found)"
        } else {
            ""
        }
    )];
    for (rank, result) in (1..).zip(&found.results) {
        let title = result.title.as_deref().unwrap_or(&result.url);
        let page = result.page.map(|page| format!(", page {page}"));
        let headings = result.context.iter().map(String::as_str);
        let headings = Vec::from_iter(headings.filter(|&heading| heading != title));
        lines.extend([
            format!("{rank:>3}. {title}"),
            format!(
                "     Tier {}, {}{}",
                result.domain_tier.number(),
                result.url,
                page.unwrap_or_default()
            ),
        ]);
        lines.extend(
            (!headings.is_empty()).then(|| format!("     Under: {}", headings.join(" > "))),
        );
        lines.push(format!("     {}", result.excerpt));
    }
    lines
}

pub(crate) fn text(read: &ReadText) -> Vec<String> {
    let fields = [
        ("URL", Some(read.url.clone())),
        ("Title", read.title.clone()),
        ("Author", read.author.clone()),
        (
            "Published",
            read.published_date.map(|date| date.to_string()),
        ),
        ("DOI", read.doi.clone()),
        ("Pages", read.pages.map(|pages| pages.to_string())),
    ];
    let head = fields
        .into_iter()
        .filter_map(|(name, value)| Some(format!("{name}: {}", value?)));
    head.chain([""].into_iter().chain(read.text.lines()).map(str::to_owned))
        .collect()
}

pub(crate) fn judgement(item: &Item<Judgement>) -> Vec<String> {
    let mut lines = vec![format!(
        "{}{} ({:.2})",
        id(item),
        item.fields.verdict,
        item.fields.confidence
    )];
    lines.extend(
        item.fields
            .quotes
            .iter()
            .map(|quote| format!("  \"{quote}\"")),
    );
    lines
}

pub(crate) fn checkup(checkup: &Checkup) -> Vec<String> {
    let health = match checkup.health {
        Health::Ok => "ok",
        Health::Failed => "FAILED",
        _ => "-",
    };
    vec![format!("{health:<7}{}: {}", checkup.name, checkup.detail)]
}

pub(crate) fn id<T>(item: &Item<T>) -> String {
    item.id
        .as_ref()
        .map(|id| format!("{id}: "))
        .unwrap_or_default()
}

/// The document and page of a claim's best quote, if it has pages.
fn place(report: &Report, claim: &Claim) -> String {
    let place = claim.quotes.first().and_then(|quote| {
        let source = report.sources.get(&quote.source)?;
        Some(format!(
            " ({}, p. {})",
            source.file.as_ref().unwrap_or(&source.url),
            quote.page?
        ))
    });
    place.unwrap_or_default()
}
