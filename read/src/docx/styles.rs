//! What a document's named styles mean for its text.

use std::collections::HashMap;

use roxmltree::Node;

use super::{is_on, setting};
use crate::symbols::Font;
use crate::xml::{attribute, child, children, name};

/// Styles may be based on each other in a ring.
const MOST_ANCESTORS: usize = 16;

#[derive(Default)]
pub(super) struct Styles(HashMap<String, Style>);

struct Style {
    based_on: Option<String>,
    heading: Option<u8>,
    /// How it sets text, by the name of each property.
    text: HashMap<String, String>,
    list: Option<String>,
    list_level: Option<usize>,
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
                text: text_settings(node)
                    .map(|(key, it)| (key.into(), it.into()))
                    .collect(),
                list: list_setting(node, "numId").map(str::to_owned),
                list_level: list_setting(node, "ilvl").and_then(|it| it.parse().ok()),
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

    /// The list that a paragraph is an item of, and its level there from 0.
    pub(super) fn list<'a>(&'a self, paragraph: Node<'a, '_>) -> Option<(&'a str, usize)> {
        let lineage = || self.lineage(setting(paragraph, "pPr", "pStyle"));
        let list = list_setting(paragraph, "numId")
            .or_else(|| lineage().find_map(|it| it.list.as_deref()))?;
        let level = list_setting(paragraph, "ilvl").and_then(|it| it.parse().ok());
        let level = level.or_else(|| lineage().find_map(|it| it.list_level));
        (list != "0").then_some((list, level.unwrap_or(0)))
    }

    /// A property of a run's text: its own, or else its style's or its paragraph's style's.
    fn of_run<'a>(&'a self, run: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
        let own = text_settings(run).find(|&(key, _)| key == wanted);
        own.map(|(_, value)| value).or_else(|| {
            let paragraph = run.ancestors().find(|&it| name(it) == "p");
            let of_paragraph = paragraph.and_then(|it| setting(it, "pPr", "pStyle"));
            let mut styles = self
                .lineage(setting(run, "rPr", "rStyle"))
                .chain(self.lineage(of_paragraph));
            styles.find_map(|style| style.text.get(wanted).map(String::as_str))
        })
    }

    /// Whether a run is hidden or struck out.
    pub(super) fn withdraws(&self, run: Node) -> bool {
        let mut ways = ["vanish", "strike", "dstrike"].into_iter();
        ways.any(|way| self.of_run(run, way).is_some_and(is_on))
    }

    pub(super) fn is_bold(&self, run: Node) -> bool {
        self.of_run(run, "b").is_some_and(is_on)
    }

    pub(super) fn is_raised(&self, run: Node) -> bool {
        self.of_run(run, "vertAlign") == Some("superscript")
    }

    /// What a part of a run shows, if it is text.
    pub(super) fn shown(&self, run: Node, part: Node) -> Option<String> {
        Some(match name(part) {
            "t" => {
                let font = Font::named(self.of_run(run, "rFonts").unwrap_or_default());
                font.shown(part.text().unwrap_or_default())
            }
            "sym" => {
                let code = u32::from_str_radix(attribute(part, "char")?, 16).ok()?;
                let font = Font::named(attribute(part, "font").unwrap_or_default());
                font.shown(&char::from_u32(code)?.to_string())
            }
            "tab" | "ptab" => " ".to_owned(),
            "br" | "cr" => "\n".to_owned(),
            "noBreakHyphen" => "-".to_owned(),
            _ => return None,
        })
    }
}

fn text_settings<'a>(node: Node<'a, '_>) -> impl Iterator<Item = (&'a str, &'a str)> {
    let properties = children(node, "rPr").flat_map(|group| group.children());
    properties.filter_map(|property| match name(property) {
        "rFonts" => Some((
            "rFonts",
            attribute(property, "ascii").or(attribute(property, "hAnsi"))?,
        )),
        other => Some((other, attribute(property, "val").unwrap_or_default())),
    })
}

fn list_setting<'a>(node: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
    setting(child(node, "pPr")?, "numPr", wanted)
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
