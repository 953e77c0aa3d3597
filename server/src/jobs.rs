//! The jobs that a client waits for: check, audit, grade and export.

use admiralty_core::{Corpora, Limits};
use admiralty_tasks::{
    Audit, CheckedClaim, ExportFormat, GradedUrl, Inquiry, export, grade_url, statements_within,
};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use uuid::Uuid;

use crate::service::Shared;
use crate::{Service, ServiceError};

/// Each keeps the judge busy, so the others wait.
static JOBS: Semaphore = Semaphore::const_new(2);
/// Exports wait only for one another.
static EXPORTS: Semaphore = Semaphore::const_new(3);

impl Service {
    /// Checks a claim against `corpora`, or else the server's sources.
    pub(crate) async fn check(
        &self,
        claim: String,
        corpora: Option<Corpora>,
    ) -> Result<CheckedClaim, ServiceError> {
        self.inquire(corpora, async move |inquiry, _| {
            Ok(inquiry.check(&claim).await?)
        })
        .await
    }

    /// Does `job` with an inquiry into `corpora`, or else the server's sources.
    pub(crate) async fn inquire<T: Send + 'static>(
        &self,
        corpora: Option<Corpora>,
        job: impl AsyncFnOnce(Inquiry, &Shared) -> Result<T, ServiceError> + Send + 'static,
    ) -> Result<T, ServiceError> {
        let _turn = JOBS.acquire().await;
        self.off_the_executor(move |shared| {
            let inquiry = shared.setup.inquiry(
                shared.options.clone(),
                corpora.as_ref().unwrap_or(&shared.settings.corpora),
            )?;
            Handle::current().block_on(job(inquiry, shared))
        })
        .await
    }

    /// Audits a report's Markdown or plain text.
    pub(crate) async fn audit(&self, report: String) -> Result<Audit, ServiceError> {
        let _turn = JOBS.acquire().await;
        self.off_the_executor(move |shared| {
            let statements = statements_within(&report, &shared.setup.config().limits)?;
            let auditor =
                shared
                    .setup
                    .auditor(&statements, &shared.options, &shared.settings.corpora)?;
            Ok(Handle::current().block_on(auditor.audit(&statements))?)
        })
        .await
    }

    /// The Markdown of a report in any format that has a reader.
    pub(crate) async fn read_report(
        &self,
        format: String,
        bytes: Vec<u8>,
    ) -> Result<String, ServiceError> {
        if format.len() > 8 || !format.chars().all(|c| c.is_ascii_alphabetic()) {
            return Err(ServiceError::Invalid(
                "format: use md, txt, html, docx or pdf".to_owned(),
            ));
        }
        self.off_the_executor(move |shared| {
            let file = tempfile::Builder::new()
                .suffix(&format!(".{format}"))
                .tempfile()
                .map_err(ServiceError::failed)?;
            std::fs::write(&file, bytes).map_err(ServiceError::failed)?;
            shared
                .setup
                .reader()
                .cited_text(file.path())
                .map_err(|error| {
                    ServiceError::Invalid(format!("the report cannot be read: {error}"))
                })
        })
        .await
    }

    pub(crate) fn grade(&self, url: &str) -> Result<GradedUrl, ServiceError> {
        grade_url(&self.0.setup.registry()?, url)
            .map_err(|error| ServiceError::Invalid(error.to_string()))
    }

    pub(crate) async fn export(
        &self,
        id: Uuid,
        format: ExportFormat,
    ) -> Result<Vec<u8>, ServiceError> {
        self.completed(id).await?;
        let _turn = EXPORTS.acquire().await;
        export(&self.folder(id), format, &self.0.store)
            .await
            .map_err(|error| ServiceError::Conflict(error.to_string()))
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.0.setup.config().limits
    }
}
