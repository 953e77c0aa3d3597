//! CSV and its kin, whose separator is found from the rows.

use std::collections::{BTreeMap, HashSet};

use super::prose::{Kind, Prose};
use super::room::Room;
use super::{ReadError, table};

/// The later wins a tie: decimal commas beside semicolons are common, and the reverse is not.
const SEPARATORS: [u8; 4] = *b",|;\t";
const SAMPLE_ROWS: usize = 200;
/// Put after the last line. It is a row of its own unless a quotation mark was left open.
const END: &str = "\0";

/// Each row under its headers, after any title lines.
pub(super) fn read(text: &str, room: &Room) -> Result<Prose, ReadError> {
    // Excel's way of naming the separator.
    let stated = text.lines().next().and_then(|line| {
        let separator = line.strip_prefix("sep=")?;
        (separator.len() == 1).then(|| separator.as_bytes()[0])
    });
    let text = format!("{text}\n{END}");
    let body = |separator| rows(&text, separator).skip(usize::from(stated.is_some()));
    let shapes = SEPARATORS.map(|separator| (separator, usual_width(body(separator))));
    let best = shapes.into_iter().max_by_key(|&(_, (count, _))| count);
    let separator = stated.or(best.map(|(best, _)| best)).unwrap_or(b',');
    let (_, width) = usual_width(body(separator));

    let mut rows = body(separator);
    let mut top = Vec::from_iter(rows.by_ref().take(SAMPLE_ROWS));
    let titles = top
        .windows(2)
        .take_while(|it| is_title(&it[0].1, &it[1].1, width));
    let mut prose = Prose::default();
    for (_, title) in top.drain(..titles.count()) {
        prose.push(Kind::Paragraph, &title.join(" "));
    }
    if has_row_names(&top, separator) {
        top[0].1.insert(0, String::new());
    }

    // The first line of each greater number of cells.
    let mut widest: Vec<(u64, usize)> = Vec::new();
    let (mut last_line, mut is_closed) = (0, false);
    let cells = top.into_iter().chain(rows).map_while(|(line, cells)| {
        is_closed = cells == [END];
        last_line = line;
        if widest.last().is_none_or(|&(_, most)| cells.len() > most) {
            widest.push((line, cells.len()));
        }
        (!is_closed).then_some(cells)
    });
    let (mut blocks, headers) = table::records(cells, room);
    if !is_closed {
        return Err(ReadError::Invalid(format!(
            "a quotation mark on line {last_line} is never closed"
        )));
    }
    if let Some(headers) = headers
        && let Some((line, cells)) = widest.iter().find(|&&(_, cells)| cells > headers)
    {
        return Err(ReadError::Invalid(format!(
            "line {line} has {cells} cells under {headers} headers; put a cell that holds {:?} in quotes",
            char::from(separator),
        )));
    }
    blocks.splice(..0, prose.0);
    Ok(Prose(blocks))
}

/// A narrow line is a title, unless it has the gaps of merged headers or stands right over values.
fn is_title(cells: &[String], next: &[String], width: usize) -> bool {
    let is_over_values = next.len() == width && next.iter().any(|cell| table::is_value(cell));
    let is_header = cells.iter().any(String::is_empty)
        || next.len() == width && next[0].is_empty() && next.len() < cells.len() + 2
        || is_over_values;
    cells.len() < width && (cells.len() == 1 || !is_header)
}

/// R writes no header over its row names, which are all different.
fn has_row_names(top: &[(u64, Vec<String>)], separator: u8) -> bool {
    let [(_, headers), rows @ ..] = top else {
        return false;
    };
    let rows = rows.iter().map(|(_, cells)| cells);
    let rows = Vec::from_iter(rows.filter(|cells| **cells != [END]));
    let longer = Vec::from_iter(rows.iter().filter(|row| row.len() == headers.len() + 1));
    let names = HashSet::<_>::from_iter(rows.iter().map(|row| &row[0]));
    // 1,200 without quotation marks makes a row longer too.
    let is_split = |row: &[String]| {
        let is_digits = |cell: &String| cell.bytes().all(|byte| byte.is_ascii_digit());
        matches!(row, [.., high, low] if (1..=3).contains(&high.len()) && low.len() == 3 && is_digits(high) && is_digits(low))
    };
    longer.len() * 2 > rows.len()
        && names.len() == rows.len()
        && !headers.iter().chain([&rows[0][0]]).any(String::is_empty)
        && !headers.iter().any(|header| table::is_value(header))
        && longer[0].iter().any(|cell| table::is_value(cell))
        && !(separator == b',' && longer.iter().all(|row| is_split(row)))
}

/// The rows that are not blank, with their line numbers and without empty cells at their ends.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = (u64, Vec<String>)> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    // Text in memory, in rows of any length, gives no error.
    reader.into_records().flatten().filter_map(|record| {
        let mut cells = Vec::from_iter(record.iter().map(str::to_owned));
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        let start = record.position()?;
        let rest = text.get(usize::try_from(start.byte()).ok()?..)?;
        let blank_lines = rest.bytes().take_while(|&byte| byte == b'\n').count();
        Some((start.line() + blank_lines as u64, cells))
    })
}

/// How many of the first rows have the commonest number of cells above one, and that number.
fn usual_width(rows: impl Iterator<Item = (u64, Vec<String>)>) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    for (_, cells) in rows.take(SAMPLE_ROWS).filter(|(_, cells)| cells.len() > 1) {
        *counts.entry(cells.len()).or_insert(0) += 1;
    }
    let widths = counts.into_iter().map(|(width, count)| (count, width));
    widths.max().unwrap_or((0, 1))
}
