//! CSV and its kin, whose separator is found from the rows.

use std::collections::BTreeMap;

use super::prose::{Kind, Prose};
use super::{ReadError, table};

/// The later wins a tie: decimal commas beside semicolons are common, and the reverse is not.
const SEPARATORS: [u8; 4] = *b",|;\t";
const SAMPLE_ROWS: usize = 200;
/// Put after the last line. It is a row of its own unless a quotation mark was left open.
const END: &str = "\0";

/// Each row under its headers, after any title lines. The result may be `limit` bytes long.
pub(super) fn read(text: &str, limit: u64) -> Result<String, ReadError> {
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

    let (mut prose, mut bytes) = (Prose::default(), 0);
    let mut headers: Option<Vec<String>> = None;
    let mut last_line = 0;
    for (line, cells) in body(separator) {
        if cells == [END] {
            return Ok(prose.text());
        }
        last_line = line;
        let written = match &headers {
            None if cells.len() < width => cells.join(" "),
            None if width < 2 || cells.iter().all(|cell| table::is_figure(cell)) => {
                table::row(&[""], &cells)
            }
            None => {
                let labels = cells.iter().map(|cell| table::label(cell).to_owned());
                headers = Some(labels.collect());
                continue;
            }
            Some(headers) if *headers == cells => continue,
            Some(headers) if cells.len() > headers.len() => {
                return Err(ReadError::Invalid(format!(
                    "line {line} has {} cells under {} headers; put a cell that holds {:?} in quotes",
                    cells.len(),
                    headers.len(),
                    char::from(separator),
                )));
            }
            Some(headers) => table::row(headers, &cells),
        };
        bytes += written.len() as u64;
        if bytes > limit {
            return Err(ReadError::Invalid(format!(
                "with its headers on every row it is larger than the limit of {limit} bytes (file_bytes)"
            )));
        }
        prose.push(Kind::Paragraph, &written);
    }
    Err(ReadError::Invalid(format!(
        "a quotation mark on line {last_line} is never closed"
    )))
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
