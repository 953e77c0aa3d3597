//! Checks the report's footnotes against the sources file.

use std::collections::BTreeSet;

use admiralty_core::SourceId;

use super::lines::references;
use super::{FaultKind, Run, Verification};
use crate::Artifact;
use crate::mark::rating;
use crate::text::{address, flatten};
use crate::trailer::written_lines;

pub(super) fn check(run: &Run, found: &mut Verification) {
    let mut defined = BTreeSet::new();
    for (number, line) in written_lines(&run.report) {
        let Some((id, note)) = definition(line) else {
            continue;
        };
        if !defined.insert(id) {
            found.line_fault(
                FaultKind::Footnote,
                number,
                format!("footnote {} is defined twice", id.number()),
            );
        }
        let fault = if run.trailer.is_some() {
            check_ours(run, id, note)
        } else {
            check_skills(run, id, note)
        };
        if let Some((kind, detail)) = fault {
            found.line_fault(kind, number, detail);
        }
    }
    for (number, line) in written_lines(&run.report) {
        for id in references(line).filter(|id| !defined.contains(id)) {
            found.line_fault(
                FaultKind::Footnote,
                number,
                format!("footnote {} has no definition", id.number()),
            );
        }
    }
    for id in run
        .sources
        .keys()
        .filter(|id| run.trailer.is_some() && !defined.contains(id))
    {
        found.fault(
            FaultKind::Footnote,
            Artifact::Report,
            format!("{id} has no footnote"),
        );
    }
}

fn definition(line: &str) -> Option<(SourceId, &str)> {
    let (number, note) = line.strip_prefix("[^")?.split_once("]:")?;
    Some((SourceId::new(number.parse().ok()?), note))
}

fn unlisted(id: SourceId) -> (FaultKind, String) {
    (
        FaultKind::UnknownSource,
        format!(
            "footnote {} is for a source that is not in {}",
            id.number(),
            Artifact::Sources
        ),
    )
}

fn check_ours(run: &Run, id: SourceId, note: &str) -> Option<(FaultKind, String)> {
    let Some(source) = run.sources.get(&id) else {
        return Some(unlisted(id));
    };
    let rating = rating(source.domain_tier, source.admiralty_reliability);
    // Escapes are dropped on both sides, as a later version may choose others.
    let bare = |markdown: &str| flatten(&markdown.replace(['\\', '`'], ""));
    let is_right = note.ends_with(&rating) && bare(note).contains(&bare(&address(&source.url)));
    (!is_right).then(|| {
        (
            FaultKind::Footnote,
            format!(
                "the footnote of {id} should give {} and {rating}",
                source.url
            ),
        )
    })
}

/// The skill does not promise that footnote 7 is S007, so its sources are known by their URLs.
fn check_skills(run: &Run, id: SourceId, note: &str) -> Option<(FaultKind, String)> {
    let cited = run
        .sources
        .values()
        .filter(|source| note.contains(&source.url));
    let Some(source) = cited.max_by_key(|source| source.url.len()) else {
        return Some(unlisted(id));
    };
    let (stated, tier) = (
        note.rsplit_once("Tier ")?.1.chars().next()?.to_digit(10)?,
        source.domain_tier,
    );
    (stated != u32::from(tier.number())).then(|| {
        (
            FaultKind::Footnote,
            format!("it says Tier {stated}, but {} is Tier {tier}", source.id),
        )
    })
}
