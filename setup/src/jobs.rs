//! The jobs beside a run, ready to use.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use admiralty_core::{Corpora, Document, Options};
use admiralty_tasks::{
    Auditor, Dataset, Evaluation, Inquiry, Metric, Statement, cited_file, is_file_of,
};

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
        self.auditor_in(None, statements, options, corpora)
    }

    /// As [`auditor`](Self::auditor), and also reads the files that are cited in the report's own `folder`, or below it.
    pub fn auditor_in(
        &self,
        folder: Option<&Path>,
        statements: &[Statement],
        options: &Options,
        corpora: &Corpora,
    ) -> Result<Auditor, SetupError> {
        let (registry, mut pages) = (self.registry()?, Vec::new());
        let urls = || statements.iter().flat_map(|statement| &statement.urls);
        let files = BTreeSet::from_iter(urls().filter(|url| cited_file(url).is_some()));
        if let Some(corpus) = self.corpus(&self.store()?, corpora, options)? {
            let address = |url: &str| {
                registry.grade(url).map_or_else(
                    |_| url.to_owned(),
                    |grading| grading.canonical().punycode().to_owned(),
                )
            };
            let cited = BTreeSet::from_iter(urls().map(|url| address(url)));
            pages = corpus.documents_that(|page| {
                cited.contains(&address(&page.url)) || files.iter().any(|url| is_file_of(url, page))
            })?;
        }
        for url in &files {
            let is_known = pages
                .iter()
                .any(|page| page.url == **url || is_file_of(url, page));
            pages.extend(
                folder
                    .filter(|_| !is_known)
                    .and_then(|folder| self.cited_beside(folder, url)),
            );
        }
        let mut auditor = Auditor::new(self.judge(), registry).with_pages(pages);
        if options.check_retractions && !self.config().offline {
            auditor = auditor.with_retractions(Arc::new(self.config().retraction_index()?));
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

    /// Someone else's report may not lead the reader out of its own folder.
    fn cited_beside(&self, folder: &Path, url: &str) -> Option<Document> {
        let (folder, name) = (
            Path::new(".").join(folder).canonicalize().ok()?,
            cited_file(url)?,
        );
        let path = folder
            .join(name)
            .canonicalize()
            .ok()
            .filter(|path| path.starts_with(&folder))?;
        let [mut page] = self.reader().file(&path, None).ok()?.try_into().ok()?;
        page.file = Some(name.to_string_lossy().into_owned());
        Some(page)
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
