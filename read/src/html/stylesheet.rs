//! As much of CSS as tells whether an element is shown on a wide screen.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::sync::LazyLock;

use dom_query::{Document as Dom, Matcher, NodeRef};
use regex::Regex;

use crate::allowance::check_markup;
use crate::{ReadError, pattern};

const PROPERTIES: [&str; 27] = [
    "animation",
    "background",
    "background-color",
    "clip",
    "clip-path",
    "color",
    "display",
    "font-size",
    "height",
    "left",
    "margin-left",
    "max-height",
    "max-width",
    "opacity",
    "overflow",
    "padding-bottom",
    "padding-top",
    "position",
    "right",
    "text-decoration",
    "text-decoration-line",
    "text-indent",
    "top",
    "transform",
    "transition",
    "visibility",
    "width",
];

static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)/\*.*?\*/"));

/// The values that win the cascade for one element.
pub(super) type Style = HashMap<&'static str, String>;

struct Declaration {
    property: &'static str,
    value: String,
    important: bool,
}

struct Rule {
    selector: String,
    /// Most rules never meet an element that they might match.
    matcher: OnceCell<Option<Matcher>>,
    /// Its ids, its classes and its parts, and then its place among the declaration blocks.
    rank: (usize, usize, usize, usize),
}

/// The rules of a page's own `<style>` elements.
#[derive(Default)]
pub(super) struct Stylesheet {
    blocks: Vec<Vec<Declaration>>,
    /// By the `#id`, `.class`, tag or `*` that an element needs to match them.
    rules: HashMap<String, Vec<Rule>>,
    /// How often a rule has been set against an element.
    tries: Cell<usize>,
}

impl Stylesheet {
    pub(super) fn of(dom: &Dom) -> Self {
        let mut sheet = Self::default();
        for style in dom.select("style").nodes() {
            if applies(&style.attr_or("media", "")) {
                sheet.add(&COMMENT.replace_all(&style.text(), ""));
            }
        }
        sheet
    }

    fn add(&mut self, css: &str) {
        // For each open brace, what stood before it.
        let mut open: Vec<&str> = Vec::new();
        for piece in css.split_inclusive(['{', '}']) {
            if let Some(prelude) = piece.strip_suffix('{') {
                open.push(prelude.rsplit(';').next().unwrap_or_default().trim());
            } else if let (Some(body), Some(selectors)) = (piece.strip_suffix('}'), open.pop()) {
                let is_in_force = |outer: &&str| match outer.strip_prefix("@media") {
                    Some(media) => applies(media),
                    None => outer.starts_with("@layer") || outer.starts_with("@supports"),
                };
                if !selectors.starts_with('@') && open.iter().rev().take(8).all(is_in_force) {
                    self.add_rule(selectors, declarations(body));
                }
            }
        }
    }

    fn add_rule(&mut self, selectors: &str, block: Vec<Declaration>) {
        if block.is_empty() {
            return;
        }
        for selector in selectors.split(',').map(str::trim) {
            let parts = selector.split([' ', '\n', '>', '+', '~']);
            let subject = parts.clone().next_back().unwrap_or_default();
            let subject = subject.split([':', '[']).next().unwrap_or_default();
            let key = match &subject[subject.rfind(['.', '#']).unwrap_or(0)..] {
                "" => "*".to_owned(),
                named if named.starts_with(['.', '#']) => named.to_owned(),
                tag => tag.to_ascii_lowercase(),
            };
            self.rules.entry(key).or_default().push(Rule {
                selector: selector.to_owned(),
                matcher: OnceCell::new(),
                rank: (
                    selector.matches('#').count(),
                    selector.matches(['.', '[', ':']).count(),
                    parts
                        .filter(|part| part.starts_with(char::is_alphabetic))
                        .count(),
                    self.blocks.len(),
                ),
            });
        }
        self.blocks.push(block);
    }

    /// An element's style, or an empty one if no rule that might apply to it is `suspect`.
    pub(super) fn style_of(
        &self,
        node: &NodeRef,
        suspect: fn(&str, &str) -> bool,
    ) -> Result<Style, ReadError> {
        let mut keys = vec!["*".to_owned()];
        keys.extend(node.node_name().map(String::from));
        keys.extend(node.id_attr().map(|id| format!("#{id}")));
        let classes = node.class().unwrap_or_default();
        keys.extend(classes.split_whitespace().map(|class| format!(".{class}")));
        let rules = keys.iter().filter_map(|key| self.rules.get(key));
        self.tries
            .update(|tries| tries + rules.clone().map(Vec::len).sum::<usize>());
        check_markup(
            self.tries.get(),
            5_000,
            "pairs of a style rule and an element to try",
        )?;
        let rules = rules.flatten();
        let matches = |rule: &&Rule| {
            let matcher = rule
                .matcher
                .get_or_init(|| Matcher::new(&rule.selector).ok());
            matcher
                .as_ref()
                .is_some_and(|matcher| node.is_match(matcher))
        };
        let is_suspect =
            |block: &[Declaration]| block.iter().any(|it| suspect(it.property, &it.value));

        let inline = declarations(&COMMENT.replace_all(&node.attr_or("style", ""), ""));
        let mut suspects = rules
            .clone()
            .filter(|rule| is_suspect(&self.blocks[rule.rank.3]));
        if inline.is_empty() && !suspects.any(|rule| matches(&rule)) {
            return Ok(Style::new());
        }
        let mut matching = Vec::from_iter(rules.filter(matches));
        matching.sort_by_key(|rule| rule.rank);
        let from_rules = matching.iter().flat_map(|rule| &self.blocks[rule.rank.3]);
        let mut cascade = Vec::from_iter(from_rules.chain(&inline));
        cascade.sort_by_key(|declaration| declaration.important);
        Ok(cascade
            .iter()
            .map(|it| (it.property, it.value.clone()))
            .collect())
    }
}

/// Whether a media query holds on a wide screen.
fn applies(media: &str) -> bool {
    media.to_ascii_lowercase().split(',').any(|query| {
        let others = [
            "print", "speech", "max-", "<", "prefers-", "portrait", "not ",
        ];
        !others.iter().any(|other| query.contains(other))
    })
}

fn declarations(block: &str) -> Vec<Declaration> {
    let declarations = block.split(';').filter_map(|declaration| {
        let (property, value) = declaration.split_once(':')?;
        let property = property.trim();
        let property = PROPERTIES
            .into_iter()
            .find(|it| it.eq_ignore_ascii_case(property))?;
        let (value, priority) = value.split_once('!').unwrap_or((value, ""));
        Some(Declaration {
            property,
            value: value.trim().to_ascii_lowercase(),
            important: !priority.is_empty(),
        })
    });
    declarations.collect()
}
