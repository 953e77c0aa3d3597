//! The text of a Word document, as it reads with every tracked change accepted.

use std::collections::{HashMap, HashSet};
use std::mem;

use roxmltree::{Node, NodeId};

use super::lists::Lists;
use super::styles::Styles;
use super::{setting, switch};
use crate::omml;
use crate::prose::{Kind, Prose};
use crate::room::Room;
use crate::runs::Runs;
use crate::table::{Cell, MOST_COLUMNS};
use crate::xml::{attribute, child, descendants, name, outermost};

pub(super) struct Writer<'a> {
    styles: &'a Styles,
    lists: Lists,
    /// What the charts and diagrams of the main text say.
    drawings: HashMap<NodeId, Prose>,
    room: &'a Room,
    prose: Prose,
    /// The kinds and ids of the notes that the text refers to.
    notes: HashSet<(String, String)>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        styles: &'a Styles,
        lists: Lists,
        drawings: HashMap<NodeId, Prose>,
        room: &'a Room,
    ) -> Self {
        Self {
            styles,
            lists,
            drawings,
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
        self.drawings.clear();
        for note in root.children() {
            let id = attribute(note, "id").unwrap_or_default();
            if self.notes.remove(&(name(note).to_owned(), id.to_owned())) {
                self.blocks(note);
            }
        }
    }

    fn paragraph(&mut self, paragraph: Node) {
        let (mut runs, mut text_boxes, mut drawn) = (Runs::default(), Vec::new(), Vec::new());
        for run in outermost(paragraph, &["r", "oMath"]) {
            if name(run) == "oMath" {
                runs.formula(&omml::text(run, &|run| self.styles.withdraws(run)));
                continue;
            }
            if self.styles.withdraws(run) {
                continue;
            }
            for part in run.children() {
                let note = name(part)
                    .strip_suffix("Reference")
                    .zip(attribute(part, "id"));
                if let Some(words) = self.styles.shown(run, part) {
                    runs.push(&words, self.styles.is_raised(run));
                } else if let Some((kind, id)) = note {
                    self.notes.insert((kind.to_owned(), id.to_owned()));
                } else if name(part) == "ruby" {
                    for base in outermost(part, &["t"]) {
                        runs.push(base.text().unwrap_or_default(), false);
                    }
                } else {
                    text_boxes.extend(outermost(part, &["txbxContent"]));
                    let frames = descendants(part, "drawing");
                    drawn.extend(
                        frames
                            .filter_map(|frame| self.drawings.remove(&frame.id()))
                            .flat_map(|it| it.0),
                    );
                }
            }
        }
        let is_deleted =
            child(paragraph, "pPr").is_some_and(|it| setting(it, "rPr", "del").is_some());
        let list = self.styles.list(paragraph).filter(|_| !is_deleted);
        let number = list.and_then(|(list, level)| self.lists.next(list, level));
        let kind = self
            .styles
            .heading_level(paragraph)
            .map_or(Kind::Paragraph, Kind::Heading);
        let is_in_cell = paragraph.parent().is_some_and(|it| name(it) == "tc");
        match number {
            // A table's rows are often numbered by a list of empty items.
            Some(number) if is_in_cell && runs.text().is_empty() => self.prose.push(kind, &number),
            number => self.prose.push_item(kind, runs.text(), number.as_deref()),
        }
        self.prose.0.append(&mut drawn);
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
                                || self.is_bold(cell),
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

    fn is_bold(&self, cell: Node) -> bool {
        let mut runs = outermost(cell, &["r"]);
        runs.retain(|&run| child(run, "t").is_some());
        !runs.is_empty() && runs.iter().all(|&run| self.styles.is_bold(run))
    }
}
