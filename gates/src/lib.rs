//! Quality gates for a research report, each with its interval and remedy.
