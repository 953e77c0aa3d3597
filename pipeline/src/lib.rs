//! Runs a research question from plan to graded report.
