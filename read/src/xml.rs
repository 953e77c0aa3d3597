//! Finding things in the XML of Office, OpenDocument and EPUB files.

use std::str::FromStr;
use std::sync::LazyLock;

use regex::Regex;
use roxmltree::{Node, ParsingOptions};

use crate::allowance::{check_markup, check_time};
use crate::prose::unwrapped;
use crate::{ReadError, pattern};

/// Deleted text, copies for older programs, and the guides printed over East Asian words.
const LEFT_OUT: [&str; 5] = ["del", "moveFrom", "Fallback", "rt", "pPr"];
/// A tag, or something that may hold what looks like one.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?s)<(?:!--.*?--|!\[CDATA\[.*?\]\]|\?.*?\?|(?:[^<>"']|"[^<"]*"|'[^<']*')*)>"#)
});

pub(crate) fn parse(xml: &str) -> Result<roxmltree::Document<'_>, ReadError> {
    check_nesting(xml)?;
    // Entities could grow the text without limit.
    let options = ParsingOptions {
        allow_dtd: !xml.contains("<!ENTITY"),
        ..ParsingOptions::default()
    };
    roxmltree::Document::parse_with_options(xml, options)
        .map_err(|error| ReadError::Damaged(format!("its XML is not valid: {error}")))
}

/// The XML parser recurses, and its time grows with the square of a tag's attributes.
fn check_nesting(xml: &str) -> Result<(), ReadError> {
    let mut depth = 0_usize;
    for markup in MARKUP.find_iter(xml).map(|found| found.as_str()) {
        match markup.as_bytes() {
            [_, b'!' | b'?', ..] => continue,
            [.., b'/', _] => {}
            [_, b'/', ..] => depth = depth.saturating_sub(1),
            _ => depth += 1,
        }
        check_markup(depth, 1, "elements nested in one another")?;
        check_markup(
            markup.matches("=\"").count() + markup.matches("='").count(),
            5,
            "attributes on one element",
        )?;
    }
    check_time()
}

/// Names are matched without their namespace, which differs between strict and common files.
pub(crate) fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

pub(crate) fn child<'a, 'x>(node: Node<'a, 'x>, wanted: &str) -> Option<Node<'a, 'x>> {
    node.children().find(|&child| name(child) == wanted)
}

pub(crate) fn attribute<'a>(node: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
    let mut attributes = node.attributes();
    Some(attributes.find(|found| found.name() == wanted)?.value())
}

pub(crate) fn number<T: FromStr>(node: Node, wanted: &str) -> Option<T> {
    attribute(node, wanted)?.trim().parse().ok()
}

pub(crate) fn children<'a, 'x>(
    node: Node<'a, 'x>,
    wanted: &str,
) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |&child| name(child) == wanted)
}

pub(crate) fn descendants<'a, 'x>(
    node: Node<'a, 'x>,
    wanted: &str,
) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants()
        .filter(move |&inner| name(inner) == wanted)
}

/// The texts of the elements of this name that are not blank.
pub(crate) fn texts(node: Node, wanted: &str) -> impl Iterator<Item = String> {
    let texts = descendants(node, wanted).filter_map(|inner| inner.text());
    texts.map(unwrapped).filter(|text| !text.is_empty())
}

/// The elements with these names under `parent`, through any links, fields and controls.
pub(crate) fn outermost<'a, 'x>(parent: Node<'a, 'x>, names: &[&str]) -> Vec<Node<'a, 'x>> {
    let mut found = Vec::new();
    for node in parent.children() {
        if names.contains(&name(node)) {
            found.push(node);
        } else if !LEFT_OUT.contains(&name(node)) {
            found.extend(outermost(node, names));
        }
    }
    found
}
