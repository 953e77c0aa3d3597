use serde::{Deserialize, Serialize};

use crate::language::phrasebook::Phrasebook;

/// A sentence or a table's cell, with what it is read under.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wording {
    /// Its own words.
    pub text: String,
    /// A cell's row and column, without which it says nothing.
    pub labels: Option<String>,
    /// Its list's lead-in, or else its heading.
    pub topic: Option<String>,
    /// The sentence before it, to which its "It" points.
    pub before: Option<String>,
}

impl Wording {
    /// The same without closing words that only advise, or say what the sources lack.
    #[must_use]
    pub fn without_asides(&self) -> Self {
        let aside = Phrasebook::for_text(&self.text)
            .asides
            .as_ref()
            .and_then(|pattern| pattern.start_in(&self.text));
        Self {
            text: self.text[..aside.unwrap_or(self.text.len())].to_owned(),
            ..self.clone()
        }
    }

    /// The cell `text` in a row and a column.
    pub fn of_cell(row: &str, column: &str, text: &str) -> Self {
        let labels = Vec::from_iter([column, row].into_iter().filter(|label| !label.is_empty()));
        Self {
            text: text.to_owned(),
            labels: (!labels.is_empty()).then(|| labels.join(", ")),
            ..Self::default()
        }
    }
}
