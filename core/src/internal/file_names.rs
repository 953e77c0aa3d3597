//! The files that are written in a run's folder.

/// The plan.
pub const PLAN: &str = "research-plan.md";
/// Where a plan waits while the folder still holds the run that it is to replace.
pub const NEXT_PLAN: &str = "research-plan.next.md";
/// The report.
pub const REPORT: &str = "research-report.md";
/// The report as a page.
pub const HTML: &str = "research-report.html";
/// The report for print.
pub const PDF: &str = "research-report.pdf";
/// The report for a word processor.
pub const DOCX: &str = "research-report.docx";
/// The sources for BibTeX.
pub const BIBTEX: &str = "research-sources.bib";
/// The sources for a reference manager.
pub const RIS: &str = "research-sources.ris";
/// The record of the sources.
pub const SOURCES: &str = "research-sources.json";
/// The record of the claims.
pub const EVIDENCE: &str = "research-evidence.json";
/// The suggested tools.
pub const TOOLBOX: &str = "research-toolbox.md";
/// The record of the suggested tools.
pub const TOOLBOX_JSON: &str = "research-toolbox.json";

/// Every one of them.
pub const ALL: [&str; 12] = [
    PLAN,
    NEXT_PLAN,
    REPORT,
    HTML,
    PDF,
    DOCX,
    BIBTEX,
    RIS,
    SOURCES,
    EVIDENCE,
    TOOLBOX,
    TOOLBOX_JSON,
];
