//! The text of a Word document, as it reads with every tracked change accepted.

use std::collections::HashSet;
use std::mem;

use roxmltree::Node;

use super::styles::Styles;
use super::{attribute, name, setting, switch};
use crate::prose::{Kind, Prose, is_power};
use crate::room::Room;
use crate::table::{Cell, MOST_COLUMNS};

/// Deleted text, copies for older programs, and the guides printed over East Asian words.
const LEFT_OUT: [&str; 5] = ["del", "moveFrom", "Fallback", "rt", "pPr"];

pub(super) struct Writer<'a> {
    styles: &'a Styles,
    room: &'a Room,
    prose: Prose,
    /// The kinds and ids of the notes that the text refers to.
    notes: HashSet<(String, String)>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(styles: &'a Styles, room: &'a Room) -> Self {
        Self {
            styles,
            room,
            prose: Prose::default(),
            notes: HashSet::new(),
        }
    }

    pub(super) fn finish(self) -> Prose {
        self.prose
    }

    pub(super) fn blocks(&mut self, parent: Node) {
        for node in outermost(parent, &["p", "tbl"]) {
            match name(node) {
                "tbl" => self.table(node),
                _ if self.styles.is_contents(node) => {}
                _ => self.paragraph(node),
            }
        }
    }

    /// Writes the footnotes or endnotes that the text so far refers to.
    pub(super) fn notes(&mut self, root: Node) {
        for note in root.children() {
            let id = attribute(note, "id").unwrap_or_default();
            if self.notes.remove(&(name(note).to_owned(), id.to_owned())) {
                self.blocks(note);
            }
        }
    }

    fn paragraph(&mut self, paragraph: Node) {
        let (mut text, mut text_boxes, mut was_raised) = (String::new(), Vec::new(), false);
        for run in outermost(paragraph, &["r"]) {
            if self.styles.withdraws(run, paragraph) {
                continue;
            }
            let is_raised = setting(run, "rPr", "vertAlign") == Some("superscript");
            for part in run.children() {
                match name(part) {
                    "t" => {
                        let words = part.text().unwrap_or_default();
                        if is_raised && !was_raised && (is_power(words) || words == "-") {
                            text.push('^');
                        }
                        text.push_str(words);
                    }
                    "tab" | "ptab" => text.push(' '),
                    "br" | "cr" => text.push('\n'),
                    "noBreakHyphen" => text.push('-'),
                    "ruby" => text.extend(outermost(part, &["t"]).iter().filter_map(Node::text)),
                    other => match (other.strip_suffix("Reference"), attribute(part, "id")) {
                        (Some(kind), Some(id)) => {
                            self.notes.insert((kind.to_owned(), id.to_owned()));
                        }
                        _ => text_boxes.extend(outermost(part, &["txbxContent"])),
                    },
                }
            }
            was_raised = is_raised;
        }
        let level = self.styles.heading_level(paragraph);
        self.prose
            .push(level.map_or(Kind::Paragraph, Kind::Heading), &text);
        text_boxes
            .into_iter()
            .for_each(|inside| self.blocks(inside));
    }

    fn table(&mut self, node: Node) {
        let mut rows = outermost(node, &["tr"]);
        rows.retain(|&row| setting(row, "trPr", "del").is_none());
        let cells = Vec::from_iter(rows.iter().map(|&row| outermost(row, &["tc"])));
        // One column is only a frame around paragraphs.
        if cells.iter().all(|row| row.len() < 2) {
            return cells
                .concat()
                .into_iter()
                .for_each(|cell| self.blocks(cell));
        }

        let mut table: Vec<Vec<Cell>> = Vec::new();
        // For each column, the place in `table` of the cell that a merged one continues.
        let mut above: Vec<Option<(usize, usize)>> = vec![None; MOST_COLUMNS];
        for (row, cells) in rows.into_iter().zip(cells) {
            let number = |node, group, wanted| setting(node, group, wanted)?.parse().ok();
            let mut column: usize = number(row, "trPr", "gridBefore")
                .unwrap_or(0)
                .min(MOST_COLUMNS);
            let mut written = Vec::from_iter((0..column).map(|_| Cell::default()));
            for cell in cells {
                let columns = number(cell, "tcPr", "gridSpan")
                    .unwrap_or(1)
                    .clamp(1, MOST_COLUMNS);
                let continues = setting(cell, "tcPr", "vMerge").is_some_and(|it| it != "restart");
                match above.get(column).copied().flatten().filter(|_| continues) {
                    Some((row, place)) => table[row][place].more_rows += 1,
                    None => {
                        if let Some(slot) = above.get_mut(column) {
                            *slot = Some((table.len(), written.len()));
                        }
                        written.push(Cell {
                            text: self.text_of(cell),
                            stands_out: switch(row, "trPr", "tblHeader") == Some(true)
                                || is_bold(cell),
                            more_columns: columns - 1,
                            more_rows: 0,
                        });
                    }
                }
                column += columns;
            }
            table.push(written);
        }
        self.prose.push_table(None, &table, self.room);
    }

    fn text_of(&mut self, cell: Node) -> String {
        let outside = mem::take(&mut self.prose);
        self.blocks(cell);
        mem::replace(&mut self.prose, outside).line()
    }
}

fn is_bold(cell: Node) -> bool {
    let runs = outermost(cell, &["r"]);
    !runs.is_empty()
        && runs
            .iter()
            .all(|&run| switch(run, "rPr", "b") == Some(true))
}

/// The elements with these names under `parent`, through any links, fields and controls.
pub(super) fn outermost<'a, 'x>(parent: Node<'a, 'x>, names: &[&str]) -> Vec<Node<'a, 'x>> {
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
