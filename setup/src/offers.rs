//! The services that `--search` can name, and the ports that each provides.

use std::sync::Arc;

use admiralty_core::PortError;
use admiralty_llm::ClaudeSearch;
use admiralty_pipeline::{Ports, Retriever};
use admiralty_retrieval::{
    Brave, Context7, Endpoint, Experts, GitHub, Packages, RetractionIndex, Scholar, Searxng,
    Tavily, Wikidata, Wikipedia,
};

use crate::error::parse_file;
use crate::{Config, SetupError};

/// The services behind `scholar`.
pub(crate) const SCHOLARLY: [&str; 6] = [
    "openalex",
    "arxiv",
    "europe-pmc",
    "semantic-scholar",
    "crossref",
    "unpaywall",
];
/// The other services that have settings, and that `--search` cannot name.
pub(crate) const AUXILIARY: [&str; 4] = ["ecosystems", "mcp-registry", "smithery", "skills-sh"];

pub(crate) struct Offer {
    pub name: &'static str,
    /// What it adds, for a plan that does without it.
    pub gives: &'static str,
    pub needs: Need,
    pub add: fn(&Config, &mut Ports) -> Result<(), SetupError>,
}

pub(crate) enum Need {
    Nothing,
    Key,
    BaseUrl,
}

fn push(
    ports: &mut Ports,
    retriever: Result<impl Retriever + 'static, PortError>,
) -> Result<(), SetupError> {
    ports.retrievers.push(Arc::new(retriever?));
    Ok(())
}

pub(crate) const OFFERS: &[Offer] = &[
    Offer {
        name: "tavily",
        gives: "the web in depth",
        needs: Need::Key,
        add: |config, ports| {
            let tavily = Arc::new(Tavily::new(config.endpoint("tavily")?)?);
            ports.retrievers.push(tavily.clone());
            ports.fetchers.push(tavily);
            Ok(())
        },
    },
    Offer {
        name: "brave",
        gives: "the web",
        needs: Need::Key,
        add: |config, ports| push(ports, Brave::new(config.endpoint("brave")?)),
    },
    Offer {
        name: "searxng",
        gives: "the web through your own server",
        needs: Need::BaseUrl,
        add: |config, ports| push(ports, Searxng::new(config.endpoint("searxng")?)),
    },
    Offer {
        name: "wikipedia",
        gives: "articles and the pages that they cite",
        needs: Need::Nothing,
        add: |config, ports| push(ports, Wikipedia::new(config.endpoint("wikipedia")?)),
    },
    Offer {
        name: "claude-code",
        gives: "the web through your claude program",
        needs: Need::Nothing,
        add: |config, ports| {
            push(
                ports,
                Config::searching_claude(config.endpoint("claude-code")?.timeout)
                    .map(ClaudeSearch::new),
            )
        },
    },
    Offer {
        name: "scholar",
        gives: "papers and a reading list",
        needs: Need::Nothing,
        add: |config, ports| {
            let fetcher = config.fetcher()?;
            push(
                ports,
                Scholar::new(&config.scholarly_endpoints()?)
                    .map(|scholar| scholar.with_fetcher(fetcher)),
            )
        },
    },
    Offer {
        name: "github",
        gives: "a ranked table of tools",
        needs: Need::Nothing,
        add: |config, ports| {
            let mut github =
                GitHub::new(config.endpoint("github")?, config.endpoint("ecosystems")?)?;
            if let Some(file) = config
                .experts
                .clone()
                .or(Some(config.home.join("experts.yaml")).filter(|file| file.exists()))
            {
                github = github.with_experts(parse_file(&file, &config.limits, Experts::parse)?);
            }
            push(ports, Ok(github))
        },
    },
    Offer {
        name: "context7",
        gives: "libraries' current documentation",
        needs: Need::Nothing,
        add: |config, ports| push(ports, Context7::new(config.endpoint("context7")?)),
    },
    Offer {
        name: "wikidata",
        gives: "the own sites of companies and products",
        needs: Need::Nothing,
        add: |config, ports| {
            ports
                .directories
                .push(Arc::new(Wikidata::new(config.endpoint("wikidata")?)?));
            Ok(())
        },
    },
    Offer {
        name: "packages",
        gives: "the own sites of software packages",
        needs: Need::Nothing,
        add: |config, ports| {
            ports
                .directories
                .push(Arc::new(Packages::new(config.endpoint("packages")?)?));
            Ok(())
        },
    },
];

impl Config {
    pub(crate) fn retraction_index(&self) -> Result<RetractionIndex, SetupError> {
        Ok(RetractionIndex::new(&self.scholarly_endpoints()?)?)
    }

    fn scholarly_endpoints(&self) -> Result<impl Fn(&str) -> Endpoint, SetupError> {
        let known: Vec<_> = SCHOLARLY
            .iter()
            .map(|&name| Ok((name, self.endpoint(name)?)))
            .collect::<Result<_, SetupError>>()?;
        Ok(move |wanted: &str| {
            known
                .iter()
                .find(|(name, _)| *name == wanted)
                .map(|(_, endpoint)| endpoint.clone())
                .unwrap_or_default()
        })
    }
}
