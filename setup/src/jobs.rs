//! The jobs beside a run, ready to use.

use admiralty_core::{Corpora, Options};
use admiralty_tasks::{Auditor, Dataset, Evaluation, Inquiry, Metric, Statement};

use crate::services::NONE;
use crate::{Setup, SetupError};

impl Setup {
    /// Checks claims and searches, in `corpora` or else on the web. It uses no language model.
    pub fn inquiry(&self, mut options: Options, corpora: &Corpora) -> Result<Inquiry, SetupError> {
        options.model = Some(NONE.to_owned());
        self.config().choose_services(&mut options, corpora);
        let ports = self.ports(&self.store()?, &options, corpora)?;
        Ok(Inquiry::new(
            ports,
            options,
            self.config().limits,
            chrono::Utc::now().date_naive(),
        ))
    }

    /// Audits `statements` against the pages in `corpora`. It fetches the others unless there is
    /// a corpus and `options` names no service, as in a run.
    pub fn auditor(
        &self,
        statements: &[Statement],
        options: &Options,
        corpora: &Corpora,
    ) -> Result<Auditor, SetupError> {
        let registry = self.registry()?;
        let mut auditor = Auditor::new(self.judge(), registry.clone());
        if let Some(corpus) = self.corpus(&self.store()?, corpora, options)? {
            let address = |url: &str| {
                registry.grade(url).map_or_else(
                    |_| url.to_owned(),
                    |grading| grading.canonical().punycode().to_owned(),
                )
            };
            let cited: std::collections::BTreeSet<_> = statements
                .iter()
                .flat_map(|statement| &statement.urls)
                .map(|url| address(url))
                .collect();
            auditor =
                auditor.with_pages(corpus.documents_where(|url| cited.contains(&address(url)))?);
        }
        let is_on_the_web = match &options.search[..] {
            [] => corpora.paths.is_empty(),
            named => named.iter().any(|name| !name.eq_ignore_ascii_case(NONE)),
        };
        if is_on_the_web && !self.config().offline {
            auditor = auditor.with_fetcher(self.fetcher()?);
        }
        Ok(auditor)
    }

    /// Evaluates `dataset`, and keeps its progress in the store's folder.
    pub fn evaluation(
        &self,
        dataset: &Dataset,
        mut options: Options,
        corpora: &Corpora,
        metrics: &[Metric],
    ) -> Result<Evaluation, SetupError> {
        let store = self.store()?;
        let mut ports = if dataset.needs_sources() {
            self.config().choose_services(&mut options, corpora);
            self.ports(&store, &options, corpora)?
        } else {
            self.ports_without_sources(&store, &options)?
        };
        // Thousands of runs that nobody will verify would only fill the store.
        ports.findings = admiralty_pipeline::Ports::default().findings;
        ports.blobs = admiralty_pipeline::Ports::default().blobs;
        let evaluation = Evaluation::new(ports, options, self.config().limits, metrics);
        Ok(evaluation.with_journal(
            &self.config().home.join("evaluations"),
            &format!("{corpora:?}"),
        ))
    }
}
