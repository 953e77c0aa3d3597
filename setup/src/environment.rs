//! The process's variables, and under them those of a `.env` file.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use crate::error::parse_file;
use crate::{SetupError, smtp_variables};

/// A `.env` file comes with whatever folder the command is run in, so it is trusted less.
#[derive(Debug, Default)]
pub(crate) struct Environment {
    process: BTreeMap<String, String>,
    file: BTreeMap<String, String>,
}

impl Environment {
    pub(crate) fn read(dot_env: &Path) -> Result<Self, SetupError> {
        let process = env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        let file = match dot_env.is_file() {
            true => parse_file(dot_env, &admiralty_core::Limits::default(), variables_in)?,
            false => BTreeMap::new(),
        };
        Ok(Self {
            process: process.collect(),
            file,
        })
    }

    pub(crate) fn text(&self, name: &str) -> Option<String> {
        set_in(&self.process, name).or_else(|| set_in(&self.file, name))
    }

    pub(crate) fn path(&self, name: &str) -> Option<PathBuf> {
        self.text(name).map(PathBuf::from)
    }

    /// Whether the value of `name` is the file's.
    pub(crate) fn is_from_file(&self, name: &str) -> bool {
        set_in(&self.process, name).is_none() && set_in(&self.file, name).is_some()
    }
}

fn set_in(variables: &BTreeMap<String, String>, name: &str) -> Option<String> {
    variables
        .get(name)
        .filter(|value| !value.trim().is_empty())
        .cloned()
}

/// The file may be another program's too, so only what it says to this one must be right. No error
/// shows a value.
fn variables_in(text: &str) -> Result<BTreeMap<String, String>, String> {
    let is_ours = |name: &str| {
        ["DEEP_RESEARCH_", "HF_"]
            .iter()
            .any(|start| name.starts_with(start))
            || ["_API_KEY", "_BASE_URL", "_MODEL"]
                .iter()
                .any(|end| name.ends_with(end))
            || smtp_variables::ALL.contains(&name)
    };
    let mut variables = BTreeMap::new();
    for entry in dotenvy::from_read_iter(text.replace('\r', "\n").as_bytes()) {
        match entry {
            Ok((name, _)) if !is_ours(&name) => {}
            // A reference could put a key from elsewhere into an address.
            Ok((name, value)) if !text.contains(&value) => {
                return Err(format!(
                    "{name} uses a $ or a \\: write its value out, in single quotes"
                ));
            }
            Ok((name, value)) => drop(variables.insert(name, value)),
            Err(_) => {}
        }
    }
    let named = text
        .lines()
        .filter_map(|line| Some(line.split_once('=')?.0.trim().trim_start_matches("export ")));
    match named
        .filter(|name| !name.contains(['#', ' ']))
        .find(|name| is_ours(name) && !variables.contains_key(*name))
    {
        Some(name) => Err(format!(
            "the value of {name} cannot be read: put it in single quotes"
        )),
        None => Ok(variables),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_gives_only_our_variables_and_only_as_written() {
        let read = variables_in(
            "# keys\r\nexport A_API_KEY = \"k1\"\r\n\r\nOTHER=a b c\r\nB_MODEL='x:$y' # why\r\nPATH=/x\r\n",
        );
        assert_eq!(
            Vec::from_iter(read.unwrap()),
            [
                ("A_API_KEY".into(), "k1".into()),
                ("B_MODEL".into(), "x:$y".into())
            ]
        );
        for text in [
            "A_BASE_URL=https://a.example/${PATH}",
            "A_API_KEY=sk secret",
        ] {
            let error = variables_in(text).unwrap_err();
            assert!(error.contains("A_") && !error.contains("secret"), "{error}");
        }
    }
}
