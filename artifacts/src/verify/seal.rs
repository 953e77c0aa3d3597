//! Finds what has changed since a run was published, by the digests in its trailer.
//!
//! This is what catches a sentence that carries no mark, in any language and any layout.

use std::collections::HashMap;

use super::{FaultKind, Run, Verification};
use crate::Artifact;
use crate::text::shorten;
use crate::trailer::{Trailer, digest, json_digest, written_lines};

pub(super) fn check_json(json: &str, published: &str, file: Artifact, found: &mut Verification) {
    if json_digest(json) != published {
        found.fault(
            FaultKind::Edited,
            file,
            "it has changed since the report was published",
        );
    }
}

pub(super) fn check_lines(run: &Run, trailer: &Trailer, found: &mut Verification) {
    let published: Vec<_> = trailer.digests.lines.split_whitespace().collect();
    let mut unmatched: HashMap<&str, usize> = HashMap::new();
    for digest in &published {
        *unmatched.entry(digest).or_default() += 1;
    }
    let mut lines: Vec<_> = written_lines(&run.report).collect();
    if let Some(at) = lines
        .iter()
        .rposition(|(_, line)| Trailer::json_in(line).is_some())
    {
        lines.remove(at);
    }
    let mut is_as_written = true;
    for &(number, line) in &lines {
        if let Some(left @ 1..) = unmatched.get_mut(&*digest(line)) {
            *left -= 1;
            continue;
        }
        is_as_written = false;
        if !found.faults.iter().any(|fault| fault.line == Some(number)) {
            let detail = format!(
                "the run did not write this, and no claim stands behind it: {:?}",
                shorten(line, 80)
            );
            found.line_fault(FaultKind::Sentence, number, detail);
        }
    }
    if let Some(removed @ 1..) = published.len().checked_sub(lines.len()) {
        found.fault(
            FaultKind::Edited,
            Artifact::Report,
            format!("it is short of {removed} of the lines that were published"),
        );
    } else if is_as_written
        && let Some(((number, _), _)) = lines
            .iter()
            .zip(&published)
            .find(|((_, line), was)| digest(line) != **was)
    {
        found.line_fault(
            FaultKind::Edited,
            *number,
            "from here on, lines are not in the order that was published",
        );
    }
}
