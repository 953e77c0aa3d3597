//! Joins the runs of differently set text that make up a paragraph.

use crate::formula;
use crate::prose::is_power;

#[derive(Default)]
pub(crate) struct Runs {
    text: String,
    /// Where the raised text at its end starts, until that is known to be a power.
    unmarked: Option<usize>,
    is_raised: bool,
    ends_with_formula: bool,
}

impl Runs {
    pub(crate) fn push(&mut self, words: &str, is_raised: bool) {
        if words.is_empty() {
            return;
        }
        if is_raised != self.is_raised {
            self.unmarked = is_raised.then_some(self.text.len());
        }
        let leaves_power = self.is_raised && !is_raised && words.starts_with(char::is_numeric);
        if self.ends_with_formula || leaves_power {
            formula::append(&mut self.text, words);
        } else {
            self.text.push_str(words);
        }
        (self.is_raised, self.ends_with_formula) = (is_raised, false);
        // A power's sign is often a run of its own.
        if words.contains(char::is_alphanumeric)
            && let Some(start) = self.unmarked.take()
            && is_power(&self.text[start..])
        {
            self.text.insert(start, '^');
        }
    }

    pub(crate) fn formula(&mut self, formula: &str) {
        formula::append(&mut self.text, formula);
        (self.unmarked, self.is_raised, self.ends_with_formula) = (None, false, true);
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }
}
