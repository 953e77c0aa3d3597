//! A question with its options, as a JSON file.

use std::path::{self, Path, PathBuf};

use admiralty_core::{Corpora, Options, Tier};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::error::parse_file;
use crate::{Config, SetupError};

/// What a run is asked to do.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The question.
    pub question: String,
    /// Its options.
    pub options: Options,
    /// The documents to search.
    pub corpora: Corpora,
}

#[derive(Deserialize)]
struct Written {
    question: String,
    #[serde(default)]
    corpus: Paths,
    corpus_tier: Option<Tier>,
    #[serde(default)]
    options: Map<String, Value>,
    /// Options may also stand beside the question.
    #[serde(flatten)]
    beside: Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(untagged, expecting = "a path, or a list of paths, for corpus")]
enum Paths {
    #[default]
    None,
    One(PathBuf),
    Many(Vec<PathBuf>),
}

impl Config {
    /// A request with the configured options.
    pub fn request(&self, question: impl Into<String>) -> Request {
        Request {
            question: question.into(),
            options: self.run.clone(),
            corpora: Corpora::default(),
        }
    }

    /// Reads `{question, corpus, corpus_tier, options}`. Paths are relative to the file, and an
    /// option that it leaves out is as configured.
    pub fn read_request(&self, file: &Path) -> Result<Request, SetupError> {
        parse_file(
            file,
            &self.limits,
            |text| -> Result<_, Box<dyn std::error::Error>> {
                let written: Written = serde_json::from_str(text)?;
                let mut request = self.request(written.question);
                let mut options: Map<String, Value> =
                    serde_json::from_value(serde_json::to_value(&self.run)?)?;
                for (name, value) in written.beside.into_iter().chain(written.options) {
                    options.insert(
                        if name == "lang" {
                            "language".to_owned()
                        } else {
                            name.replace('-', "_")
                        },
                        value,
                    );
                }
                request.options = serde_json::from_value(options.into())?;
                request.corpora.tier = written.corpus_tier;
                let paths = match written.corpus {
                    Paths::None => Vec::new(),
                    Paths::One(path) => vec![path],
                    Paths::Many(paths) => paths,
                };
                let folder = file.parent().unwrap_or(file);
                request.corpora.paths = paths
                    .iter()
                    .map(|path| path::absolute(folder.join(path)))
                    .collect::<Result<_, _>>()?;
                Ok(request)
            },
        )
    }
}
