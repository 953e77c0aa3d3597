//! A page as Markdown, with its links, note marks and reference list.

use std::collections::HashSet;

use dom_query::NodeRef;

use super::blocks::{BLOCKS, LEFT_OUT};
use super::{decoded, hidden, parse};
use crate::ReadError;
use crate::markup::{escaped, link, raised, table};
use crate::prose::unwrapped;

pub(crate) fn cited(bytes: &[u8]) -> Result<String, ReadError> {
    let dom = parse(&decoded(bytes, None))?;
    hidden::remove(&dom)?;
    let (marks, holders) = (
        dom.select("a[href]"),
        dom.select("li[id], p[id], aside[id]"),
    );
    let wanted: HashSet<_> = marks.nodes().iter().filter_map(note_of).collect();
    let ids = holders.nodes().iter().filter_map(|it| it.attr("id"));
    let notes = Notes(
        ids.map(String::from)
            .filter(|id| wanted.contains(id))
            .collect(),
    );
    let text = dom
        .body()
        .map(|body| notes.inside(body))
        .unwrap_or_default();
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let blocks = lines
        .split(|line| line.is_empty())
        .filter(|it| !it.is_empty());
    Ok(Vec::from_iter(blocks.map(|it| it.join("\n"))).join("\n\n"))
}

/// The id that a numbered link within the page points to.
fn note_of(anchor: &NodeRef) -> Option<String> {
    let id = anchor.attr("href")?.strip_prefix('#')?.to_owned();
    let text = anchor.text();
    let number = text.trim().trim_matches(['[', ']', '(', ')']);
    number.parse::<u32>().is_ok().then_some(id)
}

/// The ids of the notes that marks point to.
struct Notes(HashSet<String>);

impl Notes {
    fn inside(&self, node: NodeRef) -> String {
        node.children_it(false).map(|it| self.write(it)).collect()
    }

    fn write(&self, node: NodeRef) -> String {
        if node.is_text() {
            return escaped(&node.text().replace(['\n', '\r'], " "));
        }
        let name = node.node_name().unwrap_or_default();
        let line = |start: &str| format!("\n\n{start} {}\n\n", unwrapped(&self.inside(node)));
        if let Some(id) = node.attr("id").filter(|id| self.0.contains(&**id)) {
            return line(&format!("[^{id}]:"));
        }
        match str::as_bytes(&name) {
            _ if LEFT_OUT.contains(&&*name) => String::new(),
            b"nav" | b"pre" => "\n\n".to_owned(),
            b"br" => "\n".to_owned(),
            b"sup" => raised(&self.inside(node)),
            b"a" => self.anchor(node),
            b"ol" | b"ul" => self.list(node),
            b"table" => self.table(node),
            &[b'h', level @ b'1'..=b'6'] => line(&"#".repeat(usize::from(level - b'0'))),
            _ if BLOCKS.split(' ').any(|block| block == &*name) => {
                format!("\n\n{}\n\n", self.inside(node))
            }
            _ => self.inside(node),
        }
    }

    fn anchor(&self, node: NodeRef) -> String {
        let label = self.inside(node);
        match (note_of(&node), node.attr("href")) {
            (Some(id), _) if self.0.contains(&id) => format!("[^{id}]"),
            (Some(_), _) => format!("[{}]", label.trim().trim_matches(['[', ']', '(', ')'])),
            (_, Some(url)) if url.contains("://") => link(&label, &url),
            _ if label.trim().starts_with(['¶', '#', '↩', '^']) => String::new(),
            _ => label,
        }
    }

    fn list(&self, node: NodeRef) -> String {
        let number = |node: NodeRef, name| node.attr(name)?.parse::<u32>().ok();
        let mut next = number(node, "start").unwrap_or(1);
        let items = node.element_children().into_iter().map(|item| {
            let (text, place) = (self.write(item), number(item, "value").unwrap_or(next));
            next = place.saturating_add(1);
            match text.trim() {
                note if note.starts_with("[^") => text,
                said if node.has_name("ol") => format!("\n\n{place}. {said}\n\n"),
                said => format!("\n\n- {said}\n\n"),
            }
        });
        items.collect()
    }

    fn table(&self, node: NodeRef) -> String {
        let parts = node.element_children();
        let rows = parts.iter().flat_map(NodeRef::element_children);
        let rows = rows.filter(|row| row.has_name("tr"));
        let rows = Vec::from_iter(rows.map(|row| row.element_children()));
        // One column is only a frame around paragraphs.
        if rows.iter().all(|row| row.len() < 2) {
            return self.inside(node);
        }
        let texts = |row: &Vec<NodeRef>| row.iter().map(|&cell| self.inside(cell)).collect();
        table(&Vec::from_iter(rows.iter().map(texts)))
    }
}
