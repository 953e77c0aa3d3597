//! Groups lines into paragraphs, across columns and pages.

use std::collections::HashMap;

use super::labels::{is_caption, starts_division};
use super::page::{Page, Row, Span};
use super::tables::Table;
use super::words::Vocabulary;
use super::{columns, tables};
use crate::prose::is_unspaced;

/// A shift of this many ems is an indent.
const INDENT: f64 = 0.6;
/// How many notes, captions and labels may lie between the two parts of a paragraph.
const MOST_ASIDES: usize = 300;

pub(super) struct Line {
    pub(super) span: Span,
    pub(super) page: usize,
    block: usize,
    /// In ems from the edges of the lines around it.
    indent: f64,
    room: f64,
    /// Whether it is a row of a table, or of labels.
    pub(super) is_tabular: bool,
    /// The table that it stands for.
    pub(super) table: Option<Table>,
}

/// Never empty.
pub(super) struct Paragraph {
    pub(super) lines: Vec<Line>,
}

pub(super) fn of(pages: &[Page], vocabulary: &Vocabulary) -> Vec<Paragraph> {
    let (mut all, mut block) = (Vec::new(), 0);
    for (number, page) in pages.iter().enumerate() {
        let mut spans = page.spans.clone();
        let ruled = tables::ruled::take(&mut spans, page, vocabulary);
        let mut on_page: Vec<Line> = Vec::new();
        for rows in columns::blocks(page, spans) {
            on_page.extend(lines(&rows, page, (number, block), vocabulary));
            block += 1;
        }
        for (top, table) in ruled {
            let place = place_of(&top, &on_page);
            let block = on_page
                .get(place.saturating_sub(1))
                .map_or(block, |line| line.block);
            on_page.insert(place, Line::of_table(table, top, (number, block)));
        }
        all.append(&mut on_page);
    }
    let leadings = leadings(&all);
    let mut pieces: Vec<Paragraph> = Vec::new();
    for line in all {
        match pieces.last_mut() {
            Some(piece) if piece.runs_on_to(&line, &leadings) => piece.lines.push(line),
            _ => pieces.push(Paragraph { lines: vec![line] }),
        }
    }
    let mut paragraphs = Vec::new();
    pieces
        .into_iter()
        .for_each(|piece| stitch(&mut paragraphs, piece));
    paragraphs
}

/// Where a ruled table is read among a page's lines: after what stands over it in its column.
fn place_of(top: &Span, lines: &[Line]) -> usize {
    let is_higher = |line: &Line| line.span.baseline < top.baseline;
    let is_in_column = |line: &Line| line.span.left < top.right && top.left < line.span.right;
    match lines
        .iter()
        .rposition(|line| is_higher(line) && is_in_column(line))
    {
        Some(over) => {
            let goes_first = |line: &&Line| is_higher(line) && line.block == lines[over].block;
            over + lines[over..].iter().take_while(goes_first).count()
        }
        None => {
            let under = lines.iter().position(is_in_column);
            let is_beside = |under: &usize| {
                lines[..*under]
                    .iter()
                    .any(|line| line.block != lines[*under].block)
            };
            under
                .filter(is_beside)
                .unwrap_or_else(|| lines.iter().take_while(|line| is_higher(line)).count())
        }
    }
}

fn lines(
    rows: &[Row],
    page: &Page,
    (number, block): (usize, usize),
    vocabulary: &Vocabulary,
) -> Vec<Line> {
    let mut spans: Vec<Span> = rows.iter().map(Row::joined).collect();
    // Indents and short last lines are measured from where the lines start.
    for span in spans.iter_mut().filter(|_| page.reads_leftwards) {
        (span.left, span.right) = (page.width - span.right, page.width - span.left);
    }
    let mut tables = tables::aligned::find(rows, page, vocabulary)
        .into_iter()
        .peekable();
    let (mut lines, mut index) = (Vec::new(), 0);
    while let Some(span) = spans.get(index) {
        if let Some((taken, table)) = tables.next_if(|(taken, _)| taken.start == index) {
            lines.push(Line::of_table(table, span.clone(), (number, block)));
            index = taken.end;
            continue;
        }
        let around = spans[index.saturating_sub(4)..]
            .iter()
            .take(9)
            .filter(|other| is_same_size(span, other));
        let (left, right) = around.fold((span.left, span.right), |(left, right), other| {
            (left.min(other.left), right.max(other.right))
        });
        let is_apart = |pair: &[Span]| {
            pair[1].left - pair[0].right > 3.0 * span.size && pair[0].width() > 2.0 * span.size
        };
        lines.push(Line {
            span: span.clone(),
            page: number,
            block,
            indent: (span.left - left) / span.size,
            room: (right - span.right) / span.size,
            is_tabular: rows[index].spans.windows(2).any(is_apart),
            table: None,
        });
        index += 1;
    }
    lines
}

/// The usual distance between the lines of a sentence, for each size of type.
fn leadings(lines: &[Line]) -> HashMap<i64, f64> {
    let mut drops: HashMap<i64, Vec<f64>> = HashMap::new();
    for pair in lines.windows(2) {
        let (above, below) = (&pair[0], &pair[1]);
        let drop = below.span.baseline - above.span.baseline;
        if above.block == below.block
            && is_same_size(&above.span, &below.span)
            && !above.is_tabular
            && !above.ends_sentence()
            && above.is_wide()
            && drop
                < if below.span.text.starts_with(char::is_uppercase) {
                    1.6
                } else {
                    2.6
                } * above.span.size
        {
            drops.entry(above.size_class()).or_default().push(drop);
        }
    }
    let median = |(size, mut drops): (i64, Vec<f64>)| {
        drops.sort_by(f64::total_cmp);
        (size, drops[drops.len() / 2])
    };
    drops.into_iter().map(median).collect()
}

impl Line {
    fn of_table(table: Table, top: Span, (page, block): (usize, usize)) -> Self {
        let span = Span {
            text: String::new(),
            ..top
        };
        Self {
            span,
            page,
            block,
            indent: 0.0,
            room: 0.0,
            is_tabular: true,
            table: Some(table),
        }
    }

    pub(super) fn size_class(&self) -> i64 {
        (self.span.size * 2.0).round() as i64
    }

    fn is_wide(&self) -> bool {
        self.span.width() > 10.0 * self.span.size
    }

    pub(super) fn ends_sentence(&self) -> bool {
        pattern!(r#"[.!?:。！？：؟]["'”’)\]」』）⁰¹²³⁴-⁹ ]*$"#).is_match(&self.span.text)
    }

    fn starts_mid_sentence(&self) -> bool {
        self.span.text.starts_with(char::is_lowercase) && !self.is_numbered()
    }

    pub(super) fn is_numbered(&self) -> bool {
        pattern!(r"^(?:\(?(?:[0-9]{1,3}|[a-zA-Z]|[ivx]+)[.)] |\[[0-9]+\] |[-–*] |[⁰¹²³⁴-⁹]+)")
            .is_match(&self.span.text)
    }

    pub(super) fn is_bulleted(&self) -> bool {
        self.span
            .text
            .starts_with(['•', '·', '●', '○', '◦', '▪', '■', '□', '‣', '➢', '※'])
    }

    /// Whether its sentence runs into `next`, though a name or some code gives one a smaller size.
    fn wraps_into(&self, next: &Self) -> bool {
        let (drop, em) = (next.span.baseline - self.span.baseline, self.span.size);
        self.is_wide()
            && !self.ends_sentence()
            && !(self.span.bold || self.is_numbered() || next.is_numbered())
            && self.spare_room(next) < 0.5
            && drop < 1.5 * em
            && (next.span.size - em).abs() < 0.13 * em
    }

    /// The ems that would be left over, had the first word of `next` been set on this line.
    fn spare_room(&self, next: &Self) -> f64 {
        let text = &next.span.text;
        let word = text
            .chars()
            .take_while(|&c| c != ' ' && !is_unspaced(c))
            .count()
            + 1;
        self.room - word as f64 * next.span.width() / next.span.size / text.chars().count() as f64
    }
}

impl Paragraph {
    pub(super) fn first(&self) -> &Line {
        &self.lines[0]
    }

    pub(super) fn last(&self) -> &Line {
        &self.lines[self.lines.len() - 1]
    }

    fn is_bold(&self) -> bool {
        self.first().span.bold && self.last().span.bold
    }

    /// Whether the line below it in its block belongs to it.
    fn runs_on_to(&self, next: &Line, leadings: &HashMap<i64, f64>) -> bool {
        let last = self.last();
        let em = last.span.size;
        if last.block != next.block
            || last.is_tabular
            || next.is_tabular
            || next.is_bulleted()
            || !(is_same_size(&last.span, &next.span) || last.wraps_into(next))
        {
            return false;
        }
        let leading = leadings
            .get(&last.size_class())
            .copied()
            .unwrap_or(1.3 * em);
        let drop = (next.span.baseline - last.span.baseline) / leading;
        let shift = (next.span.left - last.span.left) / em;
        let spare = last.spare_room(next);
        let is_first = self.lines.len() == 1;
        let is_next_item = self.first().is_numbered()
            && next.is_numbered()
            && (next.span.left - self.first().span.left).abs() < INDENT * em;
        let is_titled = is_first && spare > 3.0 && last.span.italic && !next.span.italic;
        let is_unit = self.is_bold() && tables::is_unit(&next.span.text);
        let is_division =
            self.is_bold() && next.span.bold && starts_division(&next.span.text) && spare > 0.5;
        if is_next_item || is_division || is_titled || is_unit {
            false
        } else if last.ends_sentence() {
            let hangs = is_first
                && (last.is_numbered() || last.is_bulleted() || next.starts_mid_sentence());
            let is_shifted = if shift > 0.0 {
                shift > INDENT && !hangs
            } else {
                shift < -INDENT && !is_first
            };
            // Two indented lines in a row are two paragraphs, unless the last one is full.
            let is_repeat = is_first && next.indent > INDENT && !hangs && last.room > 1.0;
            drop < 1.15
                && spare < 0.5
                && !is_shifted
                && !is_repeat
                && !next.is_numbered()
                && (self.is_bold() || !next.span.bold)
        } else if next.starts_mid_sentence() {
            drop < 1.8 && (spare < 8.0 || drop < 1.15 && last.is_wide())
        } else if self.is_bold() || next.span.bold && !last.span.bold {
            drop < 1.25
                && (self.is_bold() == next.span.bold || spare < 0.0 && last.is_wide() && drop < 1.1)
        } else {
            drop < 1.3 && spare < if next.is_numbered() { 0.0 } else { 3.0 }
        }
    }

    /// Whether it may stand in the way of `text` without ending it.
    fn is_aside_to(&self, text: &Line) -> bool {
        let first = self.first();
        let is_label = self.lines.len() == 1 && !first.is_wide() && text.starts_mid_sentence();
        first.is_tabular
            || is_caption(&first.span.text)
            || is_label
            || first.span.size < text.span.size && !is_same_size(&first.span, &text.span)
    }

    /// Whether `next`, in a later block, is the rest of it.
    fn resumes_in(&self, next: &Self) -> bool {
        let (last, first) = (self.last(), next.first());
        let is_new_item = last.is_tabular
            || first.is_tabular
            || first.is_bulleted()
            || is_caption(&first.span.text);
        if last.block == first.block
            || first.page > last.page + 2
            || is_new_item
            || self.is_bold() && self.lines.len() == 1
            || !is_same_size(&last.span, &first.span)
        {
            return false;
        }
        let is_full = last.is_wide() && last.spare_room(first) < 0.5;
        let is_plain = !self.is_bold() && !first.span.bold && !first.is_numbered();
        match (last.ends_sentence(), first.starts_mid_sentence()) {
            (false, true) => true,
            (false, false) => {
                let is_prose = next.lines.len() > 1 || first.ends_sentence();
                is_full
                    && is_plain
                    && is_prose
                    && last.span.width() > 0.7 * first.span.width()
                    && !is_caption(&self.first().span.text)
            }
            // Where paragraphs are indented, a line that is not goes on with the last one.
            (true, _) => {
                is_full
                    && is_plain
                    && self.first().indent > INDENT
                    && last.indent < INDENT
                    && first.indent < INDENT
            }
        }
    }
}

/// Adds `piece`, as the rest of an earlier paragraph if it is that. What lay between the two moves
/// before or after the whole, so that everything stays on its page.
fn stitch(paragraphs: &mut Vec<Paragraph>, mut piece: Paragraph) {
    let start = piece.first();
    let mut figure = None;
    let is_aside = |other: &&Paragraph| {
        let last = other.last();
        if is_caption(&other.first().span.text) {
            figure = Some(last.page);
        }
        let is_just_above = last.page == start.page
            && (0.0..1.5 * start.span.size).contains(&(start.span.baseline - last.span.baseline))
            && (start.span.left - last.span.left).abs() < start.span.size;
        let is_in_figure = figure == Some(last.page)
            && (other.lines.len() == 1 || !last.is_wide())
            && !last.ends_sentence()
            && start.starts_mid_sentence();
        !is_just_above && (is_in_figure || other.is_aside_to(start))
    };
    let asides = paragraphs
        .iter()
        .rev()
        .take(MOST_ASIDES)
        .take_while(is_aside)
        .count();
    let Some(open) = paragraphs
        .len()
        .checked_sub(asides + 1)
        .filter(|&open| paragraphs[open].resumes_in(&piece))
    else {
        return paragraphs.push(piece);
    };
    let between = &paragraphs[open + 1..];
    let earlier = between
        .iter()
        .take_while(|aside| aside.first().page < piece.first().page)
        .count();
    if between[..earlier]
        .iter()
        .any(|aside| aside.last().page != paragraphs[open].first().page)
    {
        return paragraphs.push(piece);
    }
    paragraphs[open].lines.append(&mut piece.lines);
    paragraphs[open..=open + earlier].rotate_left(1);
}

fn is_same_size(a: &Span, b: &Span) -> bool {
    (a.size - b.size).abs() < 0.06 * a.size
}
