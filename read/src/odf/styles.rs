//! What an OpenDocument file's styles mean for its text.

use std::collections::HashMap;

use roxmltree::Node;

use crate::numbering::{Level, Levels, Numerals};
use crate::symbols::Font;
use crate::xml::{attribute, name, number};

/// Styles may be based on each other in a ring.
const MOST_ANCESTORS: usize = 16;

#[derive(Default)]
pub(super) struct Styles {
    /// The attributes of each style and of its properties, by their names.
    settings: HashMap<String, HashMap<String, String>>,
    lists: HashMap<String, Levels>,
    /// How headings are numbered.
    pub(super) outline: Levels,
}

/// How a stretch of text is set.
#[derive(Clone, Copy, Default)]
pub(super) struct TextStyle {
    /// Hidden or struck out.
    pub(super) is_withdrawn: bool,
    pub(super) is_raised: bool,
    pub(super) is_bold: bool,
    pub(super) font: Font,
}

impl Styles {
    pub(super) fn add(&mut self, root: Node) {
        let groups = root.children().filter(|&it| name(it).ends_with("styles"));
        for style in groups.flat_map(|group| group.children()) {
            let title = attribute(style, "name").unwrap_or_default().to_owned();
            match name(style) {
                "style" => {
                    let stated = style.descendants().flat_map(|it| it.attributes());
                    let stated = stated.map(|it| (it.name().to_owned(), it.value().to_owned()));
                    self.settings.insert(title, stated.collect());
                }
                "list-style" => _ = self.lists.insert(title, levels(style)),
                "outline-style" => self.outline = levels(style),
                _ => {}
            }
        }
    }

    /// A setting of an element's style, or of one that it is based on.
    pub(super) fn setting(&self, node: Node, wanted: &str) -> Option<&str> {
        let first = self.settings.get(attribute(node, "style-name")?);
        let lineage =
            std::iter::successors(first, |it| self.settings.get(it.get("parent-style-name")?));
        lineage
            .take(MOST_ANCESTORS)
            .find_map(|it| it.get(wanted))
            .map(String::as_str)
    }

    pub(super) fn list(&self, title: &str) -> Option<&Levels> {
        self.lists.get(title)
    }

    pub(super) fn look(&self, node: Node, outer: TextStyle) -> TextStyle {
        let setting = |wanted| self.setting(node, wanted);
        let is_hidden = setting("display") == Some("none");
        let is_struck = setting("text-line-through-style").map(|line| line != "none");
        let is_raised = setting("text-position")
            .map(|it| !it.starts_with(['0', '-']) && !it.starts_with("sub"));
        let font = setting("font-family").or(setting("font-name"));
        TextStyle {
            is_withdrawn: is_hidden || is_struck.unwrap_or(outer.is_withdrawn),
            is_raised: is_raised.unwrap_or(outer.is_raised),
            is_bold: setting("font-weight").map_or(outer.is_bold, |it| it == "bold"),
            font: font.map_or(outer.font, Font::named),
        }
    }
}

fn levels(style: Node) -> Levels {
    let mut levels = Levels::default();
    for stated in style.children() {
        let text = |wanted| attribute(stated, wanted).unwrap_or_default();
        let depth = number::<usize>(stated, "level").unwrap_or(0);
        let level = depth.checked_sub(1).and_then(|it| levels.get_mut(it));
        if let Some(level) = level.filter(|_| !text("num-format").is_empty()) {
            let outer = number::<usize>(stated, "display-levels")
                .unwrap_or(1)
                .clamp(1, depth)
                - 1;
            let counts = Vec::from_iter((depth - outer..=depth).map(|it| format!("%{it}")));
            *level = Level {
                numerals: Numerals::starting_with(text("num-format")),
                start: number(stated, "start-value").unwrap_or(1),
                template: [text("num-prefix"), &counts.join("."), text("num-suffix")].concat(),
                is_legal: false,
            };
        }
    }
    levels
}
