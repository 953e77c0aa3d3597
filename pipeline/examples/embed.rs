//! Embeds the pipeline with a retriever of its own. It needs no model, key, disk or network.
#![expect(clippy::print_stdout, reason = "an example")]

use std::sync::Arc;

use admiralty_pipeline::{Document, Engine, Hit, Options, PortError, Ports, Query, Retriever};
use async_trait::async_trait;

/// Stands in for your database or search service. Its pages are fiction.
struct InMemory(Vec<Document>);

#[async_trait]
impl Retriever for InMemory {
    fn name(&self) -> &str {
        "shelf"
    }

    async fn search(&self, query: &Query) -> Result<Vec<Hit>, PortError> {
        let mentions =
            |page: &&Document| query.text.split(' ').any(|word| page.text.contains(word));
        Ok(self
            .0
            .iter()
            .filter(mentions)
            .cloned()
            .map(Hit::from)
            .collect())
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let shelf = InMemory(vec![
        Document::new(
            "https://ports.example/log",
            "The Otter Point ferry began running in 1962.",
        ),
        Document::new(
            "https://museum.example/boats",
            "Boats: the Otter Point ferry began running in 1962.",
        ),
    ]);

    let mut ports = Ports::default();
    ports.retrievers.push(Arc::new(shelf));
    ports.registry = ports.registry.with_entries(
        r#"entry = [{ host = "ports.example", tier = 1 }, { host = "museum.example", tier = 2 }]"#,
    )?;
    // The default judge matches words. `admiralty_evidence::LocalModels` has one that reads.

    let question = "When did the Otter Point ferry begin running?";
    let (engine, options) = (Engine::new(ports), Options::default());
    let report = engine.research(question, &options).await?;
    assert_eq!(report.summary()[0].credibility.label(), "CONFIRMED");
    for claim in report.summary() {
        println!("{} [{}]", claim.text, claim.credibility.label());
    }
    Ok(())
}
