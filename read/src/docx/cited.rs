//! A Word document as Markdown, with its hyperlinks, footnotes and endnotes.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use roxmltree::Node;

use super::styles::Styles;
use super::{open, setting};
use crate::markup::{escaped, link, raised, table};
use crate::omml;
use crate::prose::unwrapped;
use crate::xml::{attribute, child, name, outermost, parse};
use crate::{ReadError, pattern};

static HYPERLINK: LazyLock<Regex> = LazyLock::new(|| pattern(r#"HYPERLINK\s+"?(https?:[^"\s]+)"#));

pub(crate) fn cited(bytes: &[u8], limit: u64) -> Result<String, ReadError> {
    let mut package = open(bytes, limit)?;
    let main = package.main_part("word/document.xml")?;
    let styles = package
        .parsed("word/styles.xml", Styles::of)?
        .unwrap_or_default();
    let mut text = String::new();
    for path in [&main, "word/footnotes.xml", "word/endnotes.xml"] {
        let xml = match package.part(path)? {
            Some(xml) => xml,
            None if path == main => {
                return Err(ReadError::Damaged(format!("{main} is missing from it")));
            }
            None => continue,
        };
        let mut writer = Writer {
            styles: &styles,
            targets: package.relations(path)?,
            items: HashMap::new(),
        };
        let xml = parse(&xml)?;
        if path == main {
            text = writer.blocks(xml.root_element());
            continue;
        }
        for note in xml.root_element().children() {
            let said = unwrapped(&writer.blocks(note));
            if let Some(id) = attribute(note, "id").filter(|_| !said.is_empty()) {
                text.push_str(&format!("[^{}{id}]: {said}\n\n", name(note)));
            }
        }
    }
    Ok(text)
}

struct Writer<'a> {
    styles: &'a Styles,
    targets: HashMap<String, String>,
    /// How many items each list has had, since Word does not store their numbers.
    items: HashMap<String, usize>,
}

impl Writer<'_> {
    fn blocks(&mut self, parent: Node) -> String {
        let blocks = outermost(parent, &["p", "tbl"]).into_iter();
        let written = blocks.map(|node| match name(node) {
            "tbl" => self.table(node),
            _ if self.styles.is_contents(node) => String::new(),
            _ => self.paragraph(node),
        });
        written.collect()
    }

    fn table(&mut self, node: Node) -> String {
        let cells = |row| Vec::from_iter(outermost(row, &["tc"]).iter().map(|&it| self.blocks(it)));
        let rows = Vec::from_iter(outermost(node, &["tr"]).into_iter().map(cells));
        if rows.iter().all(|row| row.len() < 2) {
            return rows.concat().concat();
        }
        table(&rows)
    }

    fn paragraph(&mut self, node: Node) -> String {
        let text = self.runs(node).replace("</sup><sup>", "");
        let list = child(node, "pPr").and_then(|it| setting(it, "numPr", "numId"));
        let start = match (self.styles.heading_level(node), list) {
            _ if text.trim().is_empty() => return String::new(),
            (Some(level), _) => "#".repeat(usize::from(level.clamp(1, 6))) + " ",
            (_, Some(list)) if list != "0" => {
                let count = self.items.entry(list.to_owned()).or_default();
                *count += 1;
                format!("{count}. ")
            }
            _ => String::new(),
        };
        format!("{start}{}\n\n", text.trim())
    }

    fn runs(&self, parent: Node) -> String {
        let mut text = String::new();
        // Where each open field's text starts, and its instruction.
        let mut fields: Vec<(usize, String)> = Vec::new();
        for run in outermost(parent, &["r", "hyperlink", "fldSimple", "oMath"]) {
            if name(run) == "oMath" {
                text += &escaped(&omml::text(run, &|run| self.styles.withdraws(run)));
                continue;
            }
            if name(run) != "r" {
                let label = self.runs(run);
                text += &match attribute(run, "id").and_then(|id| self.targets.get(id)) {
                    Some(url) => link(&label, url),
                    None => field(label, attribute(run, "instr").unwrap_or_default()),
                };
                continue;
            }
            if self.styles.withdraws(run) {
                continue;
            }
            let is_raised = self.styles.is_raised(run);
            for part in run.children() {
                let shown = self.styles.shown(run, part);
                let words = shown.as_deref().or(part.text()).unwrap_or_default();
                match (name(part), attribute(part, "fldCharType")) {
                    ("t", _) if is_raised && matches!(words, "," | "-" | "–") => {
                        text.extend(["<sup>", words, "</sup>"]);
                    }
                    ("t", _) if is_raised => text += &raised(&escaped(words)),
                    _ if shown.is_some() => text += &escaped(words),
                    (kind @ ("footnoteReference" | "endnoteReference"), _) => {
                        let id = attribute(part, "id").unwrap_or_default();
                        text.extend(["[^", kind.trim_end_matches("Reference"), id, "]"]);
                    }
                    ("instrText", _) => {
                        if let Some((_, instruction)) = fields.last_mut() {
                            instruction.push_str(words);
                        }
                    }
                    (_, Some("begin")) => fields.push((text.len(), String::new())),
                    (_, Some("end")) => {
                        if let Some((start, instruction)) = fields.pop() {
                            let label = text.split_off(start);
                            text += &field(label, &instruction);
                        }
                    }
                    _ => {}
                }
            }
        }
        text
    }
}

fn field(label: String, instruction: &str) -> String {
    match HYPERLINK.captures(instruction) {
        Some(found) => link(&label, &found[1]),
        None => label,
    }
}
