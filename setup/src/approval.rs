//! From a request to a plan on disk, and from that to an engine that may run it.

use std::path::{Path, PathBuf};

use admiralty_artifacts::{Artifact, OutputFolder, parse_plan, render_plan};
use admiralty_core::{BlobStore, ContentHash, Plan, RunId, RunRecord, RunStore, read_text_within};
use admiralty_pipeline::{Approved, Engine, RunError};
use admiralty_store::Store;

use crate::error::parse_file;
use crate::{Request, Setup, SetupError};

impl Setup {
    /// Writes a plan for `request` in `folder`, and says where. A plan there that someone has
    /// edited is replaced only if `force` is set.
    pub async fn propose(
        &self,
        store: &Store,
        request: Request,
        folder: &OutputFolder,
        force: bool,
    ) -> Result<PathBuf, SetupError> {
        // The store knows every plan that was written, so one that it does not know has been edited.
        let file = folder.path(Artifact::Plan);
        if let Some(waiting) = read_text_within(&file, self.config().limits.file_bytes)
            .ok()
            .filter(|_| !force)
            && store.get(ContentHash::of(waiting)).await?.is_none()
        {
            return Err(SetupError::EditedPlan(file));
        }
        let markdown = render_plan(&self.plan(store, request).await?);
        store.put(markdown.clone().into_bytes()).await?;
        Ok(folder.write_plan(&markdown).map_err(RunError::from)?)
    }

    /// Whether `file` is there, and is a plan for `question`. One for another question is an error.
    pub fn holds_plan_for(&self, file: &Path, question: &str) -> Result<bool, SetupError> {
        let is_its = |text: &str| {
            match parse_plan(text, &self.config().limits).map_err(|error| error.to_string())? {
            plan if plan.question.split_whitespace().eq(question.split_whitespace()) => Ok(true),
            _ => Err("it is a plan for another question: choose another folder with --out, or replace it with --force".to_owned()),
        }
        };
        if file.exists() {
            parse_file(file, &self.config().limits, is_its)
        } else {
            Ok(false)
        }
    }

    /// Approves the plan in `file`, as `amend` leaves it.
    pub fn approve(
        &self,
        store: &Store,
        file: &Path,
        amend: impl FnOnce(&mut Plan),
    ) -> Result<(Engine, Approved), SetupError> {
        let (written, markdown) = parse_file(file, &self.config().limits, |text| {
            parse_plan(text, &self.config().limits).map(|plan| (plan, text.to_owned()))
        })?;
        let mut plan = written.clone();
        amend(&mut plan);
        let engine = self.engine(self.ports(store, &plan.options, &plan.corpora)?);
        let approved = if plan == written {
            engine.approve_markdown(markdown)?
        } else {
            engine.approve(plan)?
        };
        Ok((engine, approved))
    }

    /// Approves a plan's Markdown as it stands.
    pub fn approve_markdown(
        &self,
        store: &Store,
        markdown: String,
    ) -> Result<(Engine, Approved), SetupError> {
        let plan = parse_plan(&markdown, &self.config().limits).map_err(RunError::from)?;
        let engine = self.engine(self.ports(store, &plan.options, &plan.corpora)?);
        let approved = engine.approve_markdown(markdown)?;
        Ok((engine, approved))
    }

    /// An engine that can finish run `id`, with the settings that it began under.
    pub async fn resume(
        &self,
        store: &Store,
        id: RunId,
    ) -> Result<(Engine, RunRecord), SetupError> {
        let record = store.find(id).await?.ok_or(RunError::NoSuchRun(id))?;
        let plan = (store as &dyn BlobStore).load(record.plan).await?;
        let mut setup = self.with_config(self.config().clone().for_resuming(&record, store).await?);
        setup.documents = record.documents.filter(|_| !record.finished);
        let ports = setup.ports(store, &plan.options, &plan.corpora)?;
        let has_them = |version| {
            ports
                .retrievers
                .iter()
                .any(|it| it.version() == Some(version))
        };
        if !setup.documents.is_none_or(has_them) {
            return Err(SetupError::DocumentsChanged(id));
        }
        Ok((setup.engine(ports), record))
    }
}
