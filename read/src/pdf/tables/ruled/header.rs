//! Tells which rows at the top of a ruled table are its header.

use super::{Cell, banner};
use crate::pdf::tables::cells::{Content, content};

const MOST_HEADER_ROWS: usize = 4;

/// How many rows at the top are headers: none, unless something sets them apart from the rest.
pub(super) fn row_count(grid: &[Vec<&Cell>], is_shaded: impl Fn(&[&Cell]) -> bool) -> usize {
    let is_bold = |row: &[&Cell]| {
        row[1..]
            .iter()
            .all(|cell| cell.is_bold || cell.text.is_empty())
            && row.iter().any(|cell| cell.is_bold)
            && row[1..].iter().any(|cell| !cell.text.is_empty())
    };
    let has_amounts = |row: &[&Cell]| row[1..].iter().any(|cell| cell.is_amount());
    let is_subdivided = |pair: &&[Vec<&Cell>]| {
        let parts = |(above, below): (&&Cell, &&Cell)| {
            above.columns.len() > below.columns.len() && !above.text.is_empty()
        };
        let is_merged = pair[0].iter().zip(&pair[1]).any(parts);
        let is_joined = std::ptr::eq(pair[0][0], pair[1][0]);
        banner(&pair[1]).is_none()
            && (is_merged && is_joined
                || !has_amounts(&pair[1]) && (is_merged || is_bold(&pair[0]) && is_bold(&pair[1])))
    };
    let count = 1 + grid
        .windows(2)
        .take(MOST_HEADER_ROWS)
        .take_while(is_subdivided)
        .count();
    let body = Vec::from_iter(grid.iter().skip(count).filter(|row| banner(row).is_none()));
    let (Some(first), Some(last)) = (body.first(), grid.get(count - 1)) else {
        return 0;
    };
    let tops_figures = (0..last.len()).any(|column| {
        let filled = body
            .iter()
            .map(|row| &row[column].text)
            .filter(|text| !text.is_empty());
        let kinds = Vec::from_iter(filled.map(|text| content(text)));
        // In a list of names and values, the values are of all kinds.
        let is_list = last.len() == 2
            && (kinds
                .windows(2)
                .any(|pair| pair[0] != pair[1] && !pair.contains(&Content::Nil))
                || last[0].text.ends_with(':'));
        let (own, name) = (content(&last[column].text), &last[column].text);
        let unlike = kinds
            .iter()
            .filter(|&&kind| kind != own && kind != Content::Words)
            .count();
        !name.is_empty()
            && (own == Content::Words || own == Content::Period && column > 0)
            && 4 * unlike > 3 * kinds.len()
            && !is_list
    });
    let is_painted = is_shaded(&grid[0])
        && body.iter().skip(1).take(2).all(|row| !is_shaded(row))
        && body.len() > 1;
    let has_empty_corner = grid[0][0].text.is_empty()
        && last[1..].iter().all(|cell| !cell.text.is_empty())
        && body.iter().all(|row| !row[0].text.is_empty());
    let is_capitals = |row: &[&Cell]| {
        row.iter().all(|cell| {
            cell.text.contains(char::is_uppercase) && !cell.text.contains(char::is_lowercase)
        })
    };
    let is_marked = is_bold(&grid[0]) && !is_bold(first)
        || is_capitals(&grid[0])
            && !body.iter().any(|row| is_capitals(row))
            && !has_amounts(&grid[0])
            && first
                .iter()
                .any(|cell| cell.text.contains(char::is_lowercase));
    let are_periods = |row: &[&Cell]| {
        row[1..]
            .iter()
            .all(|cell| content(&cell.text) == Content::Period)
    };
    let is_dated = last.len() > 2
        && are_periods(last)
        && !body.iter().any(|row| {
            row[1..]
                .iter()
                .any(|cell| content(&cell.text) == Content::Period)
        });
    let is_header = match has_amounts(&grid[0]) {
        true => {
            is_marked
                && (is_painted
                    || has_empty_corner
                    || 2 * grid[0].iter().filter(|cell| cell.is_amount()).count() < last.len())
        }
        false => is_marked || is_painted || tops_figures || has_empty_corner || is_dated,
    };
    if is_header { count } else { 0 }
}

/// The words of each row over each column. A cell of several rows is said in the first.
pub(super) fn tiers(header: &[Vec<&Cell>]) -> Vec<Vec<String>> {
    let tier = |(index, row): (usize, &Vec<&Cell>)| {
        let is_new =
            |column: usize| index == 0 || !std::ptr::eq(header[index - 1][column], row[column]);
        let text = |column| {
            if is_new(column) {
                row[column].text.clone()
            } else {
                String::new()
            }
        };
        (0..row.len()).map(text).collect()
    };
    header.iter().enumerate().map(tier).collect()
}
