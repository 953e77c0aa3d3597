//! Follows a table's columns down the page, to where they end.

use super::{Block, END_DROP, count, is_data, values};
use crate::pdf::tables::cells::{Cell, Content, Line, is_year};
use crate::pdf::tables::grid::Grid;

/// How many lines in a row may hold nothing but a label.
const MOST_LABEL_LINES: usize = 7;

impl Block<'_> {
    /// Where the body that begins at `start` ends: at a gap, at prose, or at another header.
    pub(super) fn body_end(&self, start: usize) -> usize {
        let (mut grid, mut end) = (Grid::default(), start);
        for (index, line) in self.lines.iter().enumerate().skip(start) {
            let drop = self.drop_before(index);
            let is_far =
                drop > END_DROP && (index > start || line.cells.len() < 2 && drop > 2.0 * END_DROP);
            // A row of a wide table may have only a number and a name.
            let is_row = || {
                index == end
                    && drop < 1.5
                    && grid.0.len() > 2
                    && grid.under(&line.cells[1].span).len() < 2
            };
            if is_far
                || index > end + MOST_LABEL_LINES
                || line.is_heading()
                || line.is_list_item() && !is_row()
            {
                break;
            }
            let [stub, first, ..] = &grid.0[..] else {
                if line.cells.len() > 1 {
                    grid.add(line);
                    end = index + 1;
                } else if line
                    .cells
                    .first()
                    .is_some_and(|cell| cell.span.width() > 45.0 * line.row.size)
                {
                    break;
                }
                continue;
            };
            let values = values(line, stub.right.min(first.left - line.row.size));
            match (&line.cells[..], values) {
                ([], _) => end += usize::from(index == end),
                ([label], []) => {
                    let span = &label.span;
                    if self.is_outside(index, end - 1, &grid) {
                        break;
                    }
                    let is_rest =
                        span.text.starts_with(char::is_lowercase) && drop < 1.5 || drop < 0.8;
                    end += usize::from(index == end && is_rest);
                }
                ([only], _)
                    if only.span.right < first.left
                        && first.holds_figures()
                        && !only.is_figure()
                        && self.lines.get(index + 1).is_some_and(|next| {
                            next.cells
                                .first()
                                .is_some_and(|cell| cell.span.left < stub.right)
                        }) => {}
                _ if self.starts_header(index, values, &grid) => break,
                ([only], _) => {
                    if drop > 2.0 && !only.is_figure()
                        || grid.under(&only.span).len() != 1 && !only.is_figure()
                    {
                        break;
                    }
                    end = index + 1;
                }
                _ => {
                    let cells = grid.parted(line);
                    let astride = cells
                        .iter()
                        .filter(|cell| grid.covered(&cell.span).len() > 1);
                    if 2 * astride.count() >= cells.len() && !(is_data(line) && drop < 2.0) {
                        break;
                    }
                    grid.add(line);
                    end = index + 1;
                }
            }
        }
        end
    }

    /// Whether a line that starts in the stub is prose or a heading. `last` is the table's last row.
    fn is_outside(&self, index: usize, last: usize, grid: &Grid) -> bool {
        let (span, first) = (&self.lines[index].cells[0].span, &grid.0[1]);
        let reach = if first.holds_figures() {
            first.right
        } else {
            first.left + span.size
        };
        let is_new_paragraph = !span.bold
            && self.drop_before(index) > 1.9
            && (span.width() > 42.0 * span.size
                || span.text.ends_with('.') && span.width() > 20.0 * span.size);
        let is_larger = span.size > 1.15 * self.lines[last].row.size;
        is_new_paragraph
            || span.right > reach && !self.is_long_label(index, grid)
            || is_larger && !self.lines.get(index + 1).is_some_and(is_data)
    }

    /// Whether a line that reaches over the columns is no sentence, and has more of their figures
    /// under it.
    fn is_long_label(&self, index: usize, grid: &Grid) -> bool {
        let line = &self.lines[index];
        let is_in_column = |cell: &Cell| {
            let under = grid.under(&cell.span);
            under.len() == 1 && under.start > 0
        };
        let is_row = |next: &Line| is_data(next) && next.cells[1..].iter().all(is_in_column);
        let is_sentence = !line.is_bold() && line.cells[0].span.text.ends_with(['.', ':']);
        !is_sentence
            && self.lines.get(index + 1).is_some_and(is_row)
            && self.drop_before(index + 1) < 2.5
    }

    /// Whether a line in the midst of figures names the columns anew.
    fn starts_header(&self, index: usize, values: &[Cell], grid: &Grid) -> bool {
        let line = &self.lines[index];
        let is_over_figures = |cell: &&Cell| {
            grid.covered(&cell.span)
                .any(|column| column > 0 && grid.0[column].holds_figures())
        };
        let over_figures = values.iter().filter(is_over_figures).count();
        let has_stub = values.len() < line.cells.len();
        let drop = self.drop_before(index);
        let is_set_off = line.is_bold() && !self.lines[index - 1].is_bold();
        if over_figures == 0 {
            return is_set_off && drop > 2.0 && !is_data(line);
        }
        // A row may have a date or a word for a value, so those need a second sign.
        let is_name = |cell: &Cell| {
            cell.content == Content::Period || cell.span.text.starts_with(char::is_uppercase)
        };
        let are_names = values.len() > 1
            && values.iter().all(is_name)
            && values[0].span.text != values[1].span.text
            && values
                .iter()
                .all(|cell| is_over_figures(&cell) || grid.under(&cell.span).is_empty());
        let is_named_anew = are_names
            && (values.iter().all(|cell| is_year(&cell.span.text))
                || line.cells[0].content == Content::Period
                || drop > 1.9
                || self.is_ruled_above(index + 1) && !self.is_ruled_above(index));
        let is_unit = |cell: &Cell| cell.span.text.starts_with(char::is_lowercase) && drop < 1.3;
        !values.iter().any(|cell| cell.content == Content::Amount)
            && 2 * count(values, Content::Nil) < values.len()
            && !values.iter().all(is_unit)
            && (!has_stub
                || is_set_off
                || line.is_bold() && drop > 2.0
                || drop > 2.8
                || is_named_anew
                || line.cells[0].span.text.starts_with('('))
    }
}
