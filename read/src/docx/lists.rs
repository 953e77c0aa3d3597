//! The numbers of Word's lists and headings, which a file does not store.

use std::collections::HashMap;

use roxmltree::Node;

use crate::numbering::{Counter, Level, Levels, MOST_LEVELS, Numerals};
use crate::xml::{attribute, child, children, number};

#[derive(Default)]
pub(super) struct Lists {
    lists: HashMap<String, List>,
    /// By definition: the lists that share one count on from each other.
    counters: HashMap<String, Counter>,
}

struct List {
    definition: String,
    levels: Levels,
    /// The count at which each level starts again when the list first reaches it.
    restarts: [Option<i64>; MOST_LEVELS],
}

impl Lists {
    pub(super) fn of(root: Node) -> Self {
        let definitions = || children(root, "abstractNum");
        let by_id = HashMap::<_, _>::from_iter(
            definitions().map(|it| (attribute(it, "abstractNumId"), it)),
        );
        let by_style = HashMap::<_, _>::from_iter(
            definitions().filter_map(|it| Some((value(it, "styleLink")?, it))),
        );
        let list = |node| {
            let named = *by_id.get(&value(node, "abstractNumId"))?;
            let linked = value(named, "numStyleLink").and_then(|style| by_style.get(style));
            let definition = linked.copied().unwrap_or(named);
            Some((
                attribute(node, "numId")?.to_owned(),
                List::of(node, definition),
            ))
        };
        Self {
            lists: children(root, "num").filter_map(list).collect(),
            counters: HashMap::new(),
        }
    }

    /// Counts an item, and gives its number, which is empty for a bullet.
    pub(super) fn next(&mut self, list: &str, depth: usize) -> Option<String> {
        let list = self.lists.get_mut(list)?;
        let restart = list.restarts.get_mut(depth)?.take();
        let counter = self.counters.entry(list.definition.clone()).or_default();
        Some(counter.next(&list.levels, depth, restart))
    }
}

impl List {
    fn of(node: Node, definition: Node) -> Self {
        let mut list = Self {
            definition: attribute(definition, "abstractNumId")
                .unwrap_or_default()
                .to_owned(),
            levels: Levels::default(),
            restarts: [None; MOST_LEVELS],
        };
        let depth = |node| number(node, "ilvl").filter(|&depth: &usize| depth < MOST_LEVELS);
        let overrides = || children(node, "lvlOverride");
        for stated in
            children(definition, "lvl").chain(overrides().filter_map(|it| child(it, "lvl")))
        {
            if let Some(depth) = depth(stated) {
                list.levels[depth] = level(stated);
            }
        }
        for changed in overrides() {
            let start = value(changed, "startOverride").and_then(|it| it.parse().ok());
            if let Some((depth, start)) = depth(changed).zip(start) {
                (list.restarts[depth], list.levels[depth].start) = (Some(start), start);
            }
        }
        list
    }
}

fn level(node: Node) -> Level {
    let format = value(node, "numFmt").unwrap_or_default();
    let template = value(node, "lvlText").filter(|_| !matches!(format, "bullet" | "none"));
    Level {
        numerals: match format {
            "lowerLetter" => Numerals::LowerLetters,
            "upperLetter" => Numerals::UpperLetters,
            "lowerRoman" => Numerals::LowerRoman,
            "upperRoman" => Numerals::UpperRoman,
            "decimalZero" => Numerals::TwoDigits,
            _ if format.contains("eseCounting") => Numerals::Chinese,
            _ => Numerals::Decimal,
        },
        start: value(node, "start")
            .and_then(|it| it.parse().ok())
            .unwrap_or(1),
        template: template.unwrap_or_default().to_owned(),
        is_legal: child(node, "isLgl").is_some(),
    }
}

fn value<'a>(node: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
    attribute(child(node, wanted)?, "val")
}
