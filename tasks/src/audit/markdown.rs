//! An audit, for people.

use std::collections::BTreeMap;

use admiralty_artifacts::escape;

use super::{Audit, AuditedPart, AuditedSentence, Standing};

impl Audit {
    /// The share supported, and how many sentences have each verdict, in a sentence or two.
    pub fn summary(&self) -> String {
        let mut counts = BTreeMap::new();
        self.sentences
            .iter()
            .for_each(|sentence| *counts.entry(sentence.verdict).or_insert(0) += 1);
        let counts: Vec<_> = counts
            .iter()
            .map(|(verdict, count)| format!("{verdict}: {count}"))
            .collect();
        let share = self.supported();
        let headline = match share.ratio() {
            Some(ratio) => format!(
                "Supported: {} of the {} cited sentences whose pages were read ({:.0}%). Not checked: {} more.",
                share.count(),
                share.total(),
                (100.0 * ratio).floor(),
                self.unchecked()
            ),
            None => "No cited page could be read, so nothing was checked.".to_owned(),
        };
        format!(
            "{headline} In all, {}. Factual sentences that cite nothing: {}.",
            counts.join(", "),
            self.uncited.len()
        )
    }

    /// The whole audit, with the faults first.
    pub fn to_markdown(&self) -> String {
        use Standing::*;
        let mut blocks = vec!["# Audit".to_owned(), self.summary()];
        for verdict in [
            Contradicted,
            Retracted,
            NotFound,
            DeadLink,
            PartlySupported,
            Unreadable,
            Supported,
        ] {
            let entries: Vec<_> = self
                .sentences
                .iter()
                .filter(|sentence| sentence.verdict == verdict)
                .map(entry)
                .collect();
            blocks.extend(
                (!entries.is_empty())
                    .then(|| format!("## Verdict: {verdict}\n\n{}", entries.join("\n"))),
            );
        }
        let uncited: Vec<_> = self
            .uncited
            .iter()
            .map(|sentence| format!("- {}", escape(sentence)))
            .collect();
        blocks.extend((!uncited.is_empty()).then(|| {
            format!(
                "## Factual sentences that cite nothing\n\n{}",
                uncited.join("\n")
            )
        }));
        blocks.join("\n\n") + "\n"
    }
}

impl AuditedSentence {
    /// A line for each claim of it that failed, with the nearest quote, and for each calculation.
    pub fn findings(&self) -> Vec<String> {
        let finding = |part: &AuditedPart| match (part.verdict, &part.quote) {
            (Standing::Supported, _) => Some(format!("Worked out: {}", part.working.as_ref()?)),
            (Standing::Contradicted, _) => {
                (self.parts.len() > 1).then(|| format!("Contradicted: {}", part.claim))
            }
            (_, Some(quote)) => Some(format!("Not found: {} Nearest: “{quote}”", part.claim)),
            (_, None) => (self.parts.len() > 1).then(|| format!("Not found: {}", part.claim)),
        };
        self.parts.iter().filter_map(finding).collect()
    }
}

fn entry(sentence: &AuditedSentence) -> String {
    let mut lines = vec![format!("- {}", escape(&sentence.claim))];
    lines.extend(
        sentence
            .findings()
            .iter()
            .map(|finding| format!("  - {}", escape(finding))),
    );
    for cited in &sentence.citations {
        lines.push(format!(
            "  - {}, Tier {}: **{}**",
            escape(&cited.url),
            cited.domain_tier,
            cited.verdict
        ));
        lines.extend(
            cited
                .quotes
                .iter()
                .map(|quote| format!("    - “{}”", escape(quote))),
        );
        lines.extend(
            cited
                .error
                .iter()
                .map(|error| format!("    - {}", escape(error))),
        );
    }
    lines.join("\n")
}
