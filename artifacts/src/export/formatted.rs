//! The report as a web page or a Word document.

mod charts;
mod chrome;
mod document;
mod docx;
mod evidence;
mod html;
mod series;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use admiralty_core::{ContentHash, Language};

use super::ExportError;
use crate::Filed;
use crate::verify::Run;

type Snapshots = BTreeMap<ContentHash, String>;

impl Filed {
    /// One page that loads nothing, where each claim opens its evidence.
    ///
    /// A quote is shown within its source's text if that is among the `snapshots`.
    pub fn to_html(
        &self,
        snapshots: &BTreeMap<ContentHash, String>,
    ) -> Result<String, ExportError> {
        let found = self.verify(|hash| snapshots.get(&hash).cloned());
        Ok(html::page(self.whole()?, &found, snapshots))
    }

    /// A Word document, with the sources as footnotes.
    pub fn to_docx(&self) -> Result<Vec<u8>, ExportError> {
        Ok(docx::package(self.whole()?)?)
    }
}

fn language(run: &Run) -> Language {
    run.trailer
        .as_ref()
        .and_then(|it| it.options.language)
        .unwrap_or(Language::English)
}

/// Text for an element or a quoted attribute, in HTML or XML.
fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            // XML forbids the first two, and the rest could reorder what stands near them.
            '\u{fffe}' | '\u{ffff}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {}
            _ if c.is_control() => safe.push(' '),
            _ => safe.push(c),
        }
    }
    safe
}

fn each<T>(items: impl IntoIterator<Item = T>, markup: impl FnMut(T) -> String) -> String {
    items.into_iter().map(markup).collect()
}

fn link(url: &str, markup: &str) -> String {
    format!(
        r#"<a href="{}" target="_blank" rel="noopener noreferrer">{markup}</a>"#,
        escaped(url)
    )
}
