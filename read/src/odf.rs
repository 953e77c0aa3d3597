//! OpenDocument texts and spreadsheets. Both store each cell as it is shown.

mod styles;

use std::collections::HashMap;
use std::mem;

use admiralty_core::Document;
use roxmltree::Node;

use crate::numbering::{Counter, Levels};
use crate::package::{Package, resolved};
use crate::prose::{Kind, Prose};
use crate::room::Room;
use crate::runs::Runs;
use crate::sheet::{self, Placed};
use crate::table::Cell;
use crate::xml::{attribute, child, descendants, name, number, outermost, parse};
use crate::{ReadError, html};
use styles::{Styles, TextStyle};

/// Deleted text, comments, generated indexes, and what only describes a picture.
const LEFT_OUT: [&str; 9] = [
    "tracked-changes",
    "annotation",
    "table-of-content",
    "alphabetical-index",
    "ruby-text",
    "number",
    "desc",
    "title",
    "binary-data",
];

pub(crate) fn read(bytes: &[u8], room: &Room) -> Result<Document, ReadError> {
    let mut package = Package::open(bytes, room.limit(), "Office", "odt or .ods")?;
    let manifest = package.part("META-INF/manifest.xml")?;
    if manifest.is_some_and(|it| it.contains("encryption-data")) {
        return Err(ReadError::Encrypted);
    }
    let content = package.required("content.xml")?;
    let content = parse(&content)?;
    let mut styles = Styles::default();
    package.parsed("styles.xml", |root| styles.add(root))?;
    styles.add(content.root_element());

    let mut formulas = HashMap::new();
    for link in descendants(content.root(), "object").filter_map(|it| attribute(it, "href")) {
        let object = package.part(&resolved("", &format!("{link}/content.xml")))?;
        if let Some(object) = object.filter(|it| !it.contains("document-content")) {
            formulas.insert(link, html::whole(&object, room)?.line());
        }
    }
    let mut writer = Writer {
        styles: &styles,
        formulas,
        room,
        prose: Prose::default(),
        notes: Prose::default(),
        outline: Counter::default(),
        lists: HashMap::new(),
        item: None,
        is_all_bold: true,
    };
    let body = child(content.root_element(), "body").ok_or(ReadError::Empty)?;
    writer.blocks(body, TextStyle::default());
    writer.prose.0.append(&mut writer.notes.0);
    let document = match child(body, "spreadsheet") {
        Some(_) => writer.prose.into_document(""),
        None => writer.prose.into_titled(),
    };
    package.described(document, "meta.xml")
}

struct Writer<'a> {
    styles: &'a Styles,
    /// By the link to each.
    formulas: HashMap<&'a str, String>,
    room: &'a Room,
    prose: Prose,
    notes: Prose,
    outline: Counter,
    /// How far the last list of each style has counted.
    lists: HashMap<&'a str, Counter>,
    /// The number of the item that the next paragraph opens.
    item: Option<String>,
    /// Whether all the text of the open cell is bold.
    is_all_bold: bool,
}

impl<'a> Writer<'a> {
    fn blocks(&mut self, parent: Node<'a, '_>, look: TextStyle) {
        for node in parent.children() {
            match name(node) {
                "p" | "h" => self.paragraph(node, look),
                "list" => self.list(node, look),
                "table" => self.table(node),
                "section" if attribute(node, "display") == Some("none") => {}
                other if LEFT_OUT.contains(&other) => {}
                _ => self.blocks(node, look),
            }
        }
    }

    fn paragraph(&mut self, node: Node<'a, '_>, look: TextStyle) {
        let (mut runs, mut frames) = (Runs::default(), Vec::new());
        let mut number_shown = self.item.take();
        self.inline(node, look, &mut runs, &mut frames);
        let is_title = [
            attribute(node, "style-name"),
            self.styles.setting(node, "parent-style-name"),
        ]
        .contains(&Some("Title"));
        let mut kind = if is_title {
            Kind::Heading(1)
        } else {
            Kind::Paragraph
        };
        if name(node) == "h" {
            let level = number(node, "outline-level").unwrap_or(1_u8).max(1);
            kind = Kind::Heading(level);
            if number_shown.is_none() && attribute(node, "is-list-header") != Some("true") {
                let (depth, restart) = (usize::from(level - 1), number(node, "start-value"));
                number_shown = Some(self.outline.next(&self.styles.outline, depth, restart));
            }
        }
        self.prose
            .push_item(kind, runs.text(), number_shown.as_deref());
        for frame in frames {
            self.blocks(frame, TextStyle::default());
        }
    }

    fn inline<'x>(
        &mut self,
        parent: Node<'a, 'x>,
        outer: TextStyle,
        runs: &mut Runs,
        frames: &mut Vec<Node<'a, 'x>>,
    ) {
        let look = self.styles.look(parent, outer);
        for node in parent.children() {
            match name(node) {
                "span" => self.inline(node, look, runs, frames),
                _ if look.is_withdrawn => {}
                _ if node.is_text() => {
                    self.is_all_bold &= look.is_bold;
                    runs.push(
                        &look.font.shown(node.text().unwrap_or_default()),
                        look.is_raised,
                    );
                }
                "s" | "tab" => runs.push(" ", false),
                "line-break" => runs.push("\n", false),
                "note" => {
                    let note = self.apart(node, TextStyle::default());
                    self.notes.0.extend(note.0);
                }
                "object" => {
                    let formula = attribute(node, "href").and_then(|it| self.formulas.get(it));
                    runs.formula(formula.map_or("", String::as_str));
                }
                "p" | "list" | "table" => {
                    frames.push(parent);
                    return;
                }
                "title" if parent.tag_name().namespace() == node.tag_name().namespace() => {
                    self.inline(node, look, runs, frames);
                }
                other if LEFT_OUT.contains(&other) => {}
                _ => self.inline(node, look, runs, frames),
            }
        }
    }

    /// The blocks of a note or a cell.
    fn apart(&mut self, node: Node<'a, '_>, look: TextStyle) -> Prose {
        let outside = mem::take(&mut self.prose);
        self.blocks(node, look);
        mem::replace(&mut self.prose, outside)
    }

    fn list(&mut self, list: Node<'a, '_>, look: TextStyle) {
        let around = list
            .ancestors()
            .take_while(|&it| name(it).starts_with("list"));
        let lists = Vec::from_iter(around.filter(|&it| name(it) == "list"));
        let stated = |node| attribute(node, "style-name");
        let by_paragraph = || {
            self.styles
                .setting(descendants(list, "p").next()?, "list-style-name")
        };
        let style = lists
            .iter()
            .find_map(|&it| stated(it))
            .or_else(by_paragraph)
            .unwrap_or_default();
        let goes_on = attribute(list, "continue-numbering") == Some("true")
            || attribute(list, "continue-list").is_some();
        if lists.len() == 1 && !goes_on {
            self.lists.remove(style);
        }
        let bullets = Levels::default();
        let levels = self.styles.list(style).unwrap_or(&bullets);
        for item in list.children() {
            // An item may only hold a deeper list.
            let has_text = item
                .first_element_child()
                .is_some_and(|it| name(it) != "list");
            if name(item) == "list-item" && has_text {
                let counter = self.lists.entry(style).or_default();
                self.item =
                    Some(counter.next(levels, lists.len() - 1, number(item, "start-value")));
            }
            self.blocks(item, look);
        }
    }

    fn table(&mut self, table: Node<'a, '_>) {
        if self.styles.setting(table, "display") == Some("false") {
            return;
        }
        let rows = outermost(table, &["table-row"]);
        let is_sheet = table.parent().is_some_and(|it| name(it) == "spreadsheet");
        // One column is only a frame around paragraphs.
        if !is_sheet
            && rows
                .iter()
                .all(|row| row.children().filter(Node::is_element).count() < 2)
        {
            return self.blocks(table, TextStyle::default());
        }
        let (mut cells, mut top) = (Vec::new(), 0_usize);
        for row in rows {
            let (own, repeats) = (self.row(row), times(row, "number-rows-repeated"));
            let bytes = own.iter().map(|(_, cell)| cost(cell)).sum::<usize>();
            if !self.room.take(bytes.saturating_mul(repeats - 1)) {
                return;
            }
            for row in (top..).take(if own.is_empty() { 0 } else { repeats }) {
                cells.extend(own.iter().cloned().map(|(column, cell)| Placed {
                    row,
                    column,
                    cell,
                }));
            }
            top += repeats;
        }
        if is_sheet {
            sheet::write(
                attribute(table, "name").unwrap_or_default(),
                &cells,
                &mut self.prose,
                self.room,
            );
        } else {
            let rows = sheet::dense(&Vec::from_iter(&cells), self.room);
            self.prose.push_table(None, &rows, self.room);
        }
    }

    /// The cells that are not empty, with their columns.
    fn row(&mut self, row: Node<'a, '_>) -> Vec<(usize, Cell)> {
        let is_header = row
            .parent()
            .is_some_and(|it| name(it) == "table-header-rows");
        let (mut cells, mut column) = (Vec::new(), 0);
        for node in row.children().filter(Node::is_element) {
            let repeats = times(node, "number-columns-repeated");
            let columns = column..column + repeats;
            column = columns.end;
            if name(node) != "table-cell" {
                continue;
            }
            self.is_all_bold = true;
            let mut text = self
                .apart(node, self.styles.look(node, TextStyle::default()))
                .line();
            if child(node, "p").is_none() && text.is_empty() {
                let stored = ["value", "date-value", "string-value", "boolean-value"];
                text.extend(stored.iter().find_map(|key| attribute(node, key)));
                self.is_all_bold = false;
            }
            let cell = Cell {
                text,
                stands_out: is_header || self.is_all_bold,
                more_columns: times(node, "number-columns-spanned") - 1,
                more_rows: times(node, "number-rows-spanned") - 1,
            };
            if !cell.text.is_empty() && self.room.take(cost(&cell).saturating_mul(repeats - 1)) {
                cells.extend(columns.map(|column| (column, cell.clone())));
            }
        }
        cells
    }
}

/// What one more copy of a cell takes.
fn cost(cell: &Cell) -> usize {
    cell.text.len() + size_of::<Placed>()
}

fn times(node: Node, count: &str) -> usize {
    number::<u32>(node, count).unwrap_or(1).max(1) as usize
}
