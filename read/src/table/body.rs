//! Writes a grid's rows under their headers and in their groups.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::content::{Content, is_bracketed};
use super::grid::{self, Cell, Line};
use super::headers::{Band, SAMPLE_ROWS};
use super::{Head, label};
use crate::pattern;
use crate::prose::{Block, Kind};
use crate::room::Room;

static TOTAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)^(?:(?:sub-?|grand )?tota(?:ls?|le|al)\b|summe\b|gesamt|итого|[合小总總][计計])")
});

/// The blocks of a table with merged cells, each with the number of the row that it comes from.
pub(crate) fn blocks(
    caption: Option<String>,
    table: &[Vec<Cell>],
    room: &Room,
) -> Vec<(usize, Block)> {
    let lines = grid::lines(table, room);
    let (mut writer, mut at) = Writer::start(caption, &lines, false, room);
    while let Some(line) = lines.get(at) {
        if let Some((band, taken)) = writer.band.renewed(&lines[at..]) {
            writer.head_with(band);
            at += taken;
        } else {
            at += 1;
            if !writer.write(line) {
                break;
            }
        }
    }
    writer.blocks
}

/// The blocks of rows that have no merged cells and may be millions, and how many columns have
/// headers.
pub(crate) fn records(
    rows: impl Iterator<Item = Vec<String>>,
    room: &Room,
) -> (Vec<Block>, Option<usize>) {
    let mut lines = rows.enumerate().map(|(at, row)| Line::unmerged(at, row));
    let sample = Vec::from_iter(lines.by_ref().take(SAMPLE_ROWS));
    let (mut writer, start) = Writer::start(None, &sample, true, room);
    for line in sample.into_iter().skip(start).chain(lines) {
        let is_same =
            |header: &Line| header.text(0) == line.text(0) && header.entries().eq(line.entries());
        if !writer.band.0.iter().any(is_same) && !writer.write(&line) {
            break;
        }
    }
    let headed = Some(grid::width(&writer.band.0)).filter(|&columns| columns > 0);
    let blocks = writer.blocks.into_iter().map(|(_, block)| block);
    (blocks.collect(), headed)
}

struct Writer<'a> {
    room: &'a Room,
    blocks: Vec<(usize, Block)>,
    columns: usize,
    band: Band<'a>,
    head: Arc<Head>,
    /// Whether it is two columns of names and values.
    is_pairs: bool,
    /// Whether a row of one label is a group's even if nothing marks it, and not an empty record.
    is_statement: bool,
    /// A label that is a date, which outlasts the totals and labels under it.
    period: Option<String>,
    group: Option<String>,
}

impl<'a> Writer<'a> {
    /// Writes the titles over the headers, and says where the rows under them start.
    fn start(
        caption: Option<String>,
        lines: &[Line<'a>],
        expects_headers: bool,
        room: &'a Room,
    ) -> (Self, usize) {
        let columns = grid::width(lines);
        let titles = lines.iter().take_while(|line| line.is_label()).count();
        let band = Band::at_top(&lines[titles..], expects_headers);
        let corner = band.0.last().map_or("", |line| line.text(0));
        let starts_with_label = lines.get(titles + band.0.len()).is_some_and(Line::is_label);
        let is_total = |line: &Line| TOTAL.is_match(line.text(0));
        let mut writer = Self {
            room,
            blocks: Vec::new(),
            columns,
            band: Band::default(),
            head: Head::new(caption, &vec![""; columns]),
            is_pairs: columns == 2 && !expects_headers,
            is_statement: columns > 1
                && ((corner.is_empty() || starts_with_label)
                    && !band.0.is_empty()
                    && !expects_headers
                    || is_bracketed(corner)
                    || lines.iter().any(is_total)),
            period: None,
            group: None,
        };
        if band.0.is_empty() {
            return (writer, 0);
        }
        for line in &lines[..titles] {
            writer.push(line, Block::new(Kind::Row, line.text(0), 0));
        }
        let start = titles + band.0.len();
        writer.head_with(band);
        (writer, start)
    }

    fn head_with(&mut self, band: Band<'a>) {
        let headers = band.headers(self.columns);
        let caption = self.head.caption.clone();
        let bytes = headers.iter().chain(&caption);
        self.room
            .take(bytes.map(|it| it.len() + size_of::<String>()).sum());
        self.head = Head::new(caption, &headers);
        (self.band, self.is_pairs) = (band, false);
        (self.period, self.group) = (None, None);
    }

    /// Whether there was room for the row.
    fn write(&mut self, line: &Line) -> bool {
        let name = line.text(0);
        if line.is_label() && self.opens_group(line) {
            let group = Some(label(name).trim_end_matches([':', '：']).to_owned());
            if Content::of(name) == Content::Period {
                (self.period, self.group) = (group, None);
            } else {
                self.group = group;
            }
            return self.push(line, Block::new(Kind::Row, name, 0));
        }

        let last_header = self.band.0.last().map(|header| header.number);
        let mut cells = Vec::from_iter(line.slots.iter().map(|slot| match slot.rows_above {
            _ if slot.from_left => "",
            0 => &*slot.text,
            rows if Some(line.number - rows) > last_header => label(&slot.text),
            _ => "",
        }));
        let group = self.group_of(name);
        let block = if self.is_pairs && !name.is_empty() && Content::of(name) != Content::Value {
            cells[0] = cells[0].trim_end_matches([':', '：']);
            self.head.joined(group.as_deref(), &cells, ": ")
        } else {
            self.head.row(group.as_deref(), &cells)
        };
        self.room.take(group.map_or(0, |group| group.len()));
        self.push(line, block)
    }

    fn opens_group(&self, line: &Line) -> bool {
        let is_marked = line.slots[0].stands_out || line.text(0).ends_with([':', '：']);
        line.has_spans() || self.columns > 1 && is_marked || self.is_statement
    }

    /// A total ends its group, and belongs to it unless it names something else.
    fn group_of(&mut self, name: &str) -> Option<String> {
        let group = match self.group.as_ref().and_then(|_| TOTAL.find(name)) {
            Some(total) => self.group.take().filter(|group| {
                let of = name[total.end()..].trim_matches([' ', ':']).to_lowercase();
                of.is_empty() || of.contains(&group.to_lowercase())
            }),
            None if name.is_empty() && self.is_statement => self.group.take(),
            None => self.group.clone(),
        };
        match (&self.period, group) {
            (Some(period), Some(group)) => Some(format!("{period}, {group}")),
            (period, group) => group.or_else(|| period.clone()),
        }
    }

    fn push(&mut self, line: &Line, block: Option<Block>) -> bool {
        let bytes = block.as_ref().map_or(0, |block| block.text.len());
        self.blocks.extend(block.map(|block| (line.number, block)));
        self.room.take(bytes)
    }
}
