use admiralty_core::Report;

/// The text of the three files that a report is published as.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rendered {
    report: String,
    sources: String,
    evidence: String,
}

impl Rendered {
    /// Renders a report. The same report always gives the same text.
    pub fn new(report: &Report) -> Self {
        Self {
            report: crate::text::escape(&report.plan.question),
            sources: "[]".into(),
            evidence: "[]".into(),
        }
    }

    /// `research-report.md`
    pub fn report(&self) -> &str {
        &self.report
    }

    /// `research-sources.json`
    pub fn sources(&self) -> &str {
        &self.sources
    }

    /// `research-evidence.json`
    pub fn evidence(&self) -> &str {
        &self.evidence
    }
}
