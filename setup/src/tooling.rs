//! Recommends tools for a finished run.

use std::path::Path;
use std::sync::Arc;

use admiralty_artifacts::{Artifact, parse_plan};
use admiralty_core::PortError;
use admiralty_retrieval::{
    AwesomeLists, Catalogue, Endpoint, GitHubTools, Marketplaces, McpRegistry, SkillsSh, Smithery,
};
use admiralty_tasks::{Hats, Toolbox};

use crate::error::parse_file;
use crate::{Setup, SetupError};

const HATS: &str = "tooling-hats.json";

impl Setup {
    /// Asks the six catalogues for tools that fit the question of the finished run in `dir`.
    ///
    /// `hats` defaults to `tooling-hats.json` in the store's folder, if it is there.
    pub async fn suggest_tooling(
        &self,
        dir: &Path,
        hats: Option<&Path>,
    ) -> Result<Toolbox, SetupError> {
        let config = self.config();
        if config.offline {
            return Err(SetupError::Offline);
        }
        admiralty_artifacts::Filed::read(dir).map_err(|error| PortError::permanent(&error))?;
        let plan = parse_file(
            &dir.join(Artifact::Plan.file_name()),
            &self.config().limits,
            |text| parse_plan(text, &config.limits),
        )?;
        let usual = config.home.join(HATS);
        let hats = match hats.or(usual.exists().then_some(&usual)) {
            Some(path) => parse_file(path, &self.config().limits, |text| {
                serde_json::from_str(text)
            })?,
            None => Hats::default(),
        };
        let catalogues = [
            self.catalogue("github", GitHubTools::new)?,
            self.catalogue("mcp-registry", McpRegistry::new)?,
            self.catalogue("github", Marketplaces::new)?,
            self.catalogue("skills-sh", SkillsSh::new)?,
            self.catalogue("smithery", Smithery::new)?,
            self.catalogue("github", AwesomeLists::new)?,
        ];
        let today = chrono::Utc::now().date_naive();
        Ok(Toolbox::gather(&plan.question, &catalogues, &hats, today).await)
    }

    fn catalogue<C: Catalogue + 'static>(
        &self,
        service: &str,
        new: fn(&Endpoint) -> Result<C, PortError>,
    ) -> Result<Arc<dyn Catalogue>, SetupError> {
        Ok(Arc::new(new(&self.config().endpoint(service)?)?))
    }
}
