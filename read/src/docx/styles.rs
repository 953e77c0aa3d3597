//! What a document's named styles mean for its text.

use std::collections::HashMap;

use roxmltree::Node;

use super::{attribute, child, name, setting, switch};

/// Styles may be based on each other in a ring.
const MOST_ANCESTORS: usize = 16;

#[derive(Default)]
pub(super) struct Styles(HashMap<String, Style>);

struct Style {
    based_on: Option<String>,
    heading: Option<u8>,
    hidden: Option<bool>,
    is_contents: bool,
}

impl Styles {
    pub(super) fn of(root: Node) -> Self {
        let styles = root.children().filter(|&node| name(node) == "style");
        let styles = styles.filter_map(|node| {
            let value = |wanted| attribute(child(node, wanted)?, "val");
            // The names of built-in styles are English in every edition of Word. Their ids are not.
            let title = value("name").unwrap_or_default().to_lowercase();
            let style = Style {
                based_on: value("basedOn").map(str::to_owned),
                heading: outline_level(node).or_else(|| level_in(&title)),
                hidden: switch(node, "rPr", "vanish"),
                is_contents: title.starts_with("toc "),
            };
            Some((attribute(node, "styleId")?.to_owned(), style))
        });
        Self(styles.collect())
    }

    fn lineage(&self, id: Option<&str>) -> impl Iterator<Item = &Style> {
        let first = id.and_then(|id| self.0.get(id));
        std::iter::successors(first, |style| self.0.get(style.based_on.as_ref()?))
            .take(MOST_ANCESTORS)
    }

    pub(super) fn heading_level(&self, paragraph: Node) -> Option<u8> {
        let id = setting(paragraph, "pPr", "pStyle");
        outline_level(paragraph)
            .or_else(|| self.lineage(id).find_map(|style| style.heading))
            .or_else(|| level_in(&id?.to_lowercase()))
    }

    /// Whether a paragraph is an entry in a table of contents.
    pub(super) fn is_contents(&self, paragraph: Node) -> bool {
        let mut lineage = self.lineage(setting(paragraph, "pPr", "pStyle"));
        lineage.any(|style| style.is_contents)
    }

    /// Whether a run is hidden or struck out.
    pub(super) fn withdraws(&self, run: Node, paragraph: Node) -> bool {
        let styles = self
            .lineage(setting(run, "rPr", "rStyle"))
            .chain(self.lineage(setting(paragraph, "pPr", "pStyle")));
        let by_style = || styles.filter_map(|style| style.hidden).next();
        let hidden = switch(run, "rPr", "vanish").or_else(by_style);
        let struck = ["strike", "dstrike"].map(|line| switch(run, "rPr", line));
        hidden == Some(true) || struck.contains(&Some(true))
    }
}

/// Levels count from 0, and 9 is body text.
fn outline_level(node: Node) -> Option<u8> {
    let level: u8 = setting(node, "pPr", "outlineLvl")?.parse().ok()?;
    (level < 9).then(|| level + 1)
}

fn level_in(style_name: &str) -> Option<u8> {
    match style_name.strip_prefix("heading") {
        Some(level) => level.trim().parse().ok(),
        None => (style_name == "title").then_some(1),
    }
}
