//! Our own reports, whose lines end in a mark that says what they are.

use std::collections::HashMap;

use admiralty_agents::Wording;

use super::Statement;
use super::inline::plain;

/// The statements and the listed addresses, or `None` if the report is not ours.
pub(super) fn read(text: &str) -> Option<(Vec<Statement>, Vec<Vec<String>>)> {
    if !pattern!(r"(?m) <!-- (C\d{3,}|summary|methodology) -->\s*$").is_match(text) {
        return None;
    }
    let notes = Vec::from_iter(text.lines().filter_map(footnote));
    let by_number = notes.iter().cloned().collect();
    let found = text.lines().flat_map(|line| {
        statement(line, &by_number)
            .into_iter()
            .chain(written(line, &by_number, text))
    });
    let found = found.collect();
    Some((found, notes.into_iter().map(|(_, url)| vec![url]).collect()))
}

/// The address is the last part before the rating, whatever the title holds.
fn footnote(line: &str) -> Option<(&str, String)> {
    let (number, note) = line.strip_prefix("[^")?.split_once("]: ")?;
    let address = note.rsplit(" · ").nth(1)?;
    let web = address
        .strip_prefix('<')
        .and_then(|it| it.strip_suffix('>'));
    Some((number, web.map_or_else(|| plain(address), str::to_owned)))
}

fn statement(line: &str, notes: &HashMap<&str, String>) -> Option<Statement> {
    let marked =
        pattern!(r"^\s*(?:- |\d+\. )?(.*) <!-- (C\d+|quote|signal|inference|row) -->(?: \|)?\s*$");
    let (_, [text, mark]) = marked.captures(line)?.extract();
    let shape = match mark {
        "inference" => return Some(uncited(&pattern!(r"^\*[^*]+\* ").replace(text, ""))),
        "row" => return Some(uncited(&text.trim_start_matches("| ").replace(" | ", "; "))),
        "quote" | "signal" => pattern!(r"“(.*)”((?:\[\^\d+\])+)"),
        _ => pattern!(r"^(.*?)((?:\[\^\d+\])*)(?: \*\*[^*]+\*\* \(.*\)|[①-③](?: \(.*\))?)?$"),
    };
    let (_, [claim, marks]) = shape.captures(text)?.extract();
    let numbers = pattern!(r"\d+").find_iter(marks);
    let urls = numbers.filter_map(|number| notes.get(number.as_str()).cloned());
    Some(Statement {
        is_factual: true,
        ..Statement::new(Some(&plain(claim)), urls.collect())
    })
}

/// The sentences and cells on one line of a body that a language model wrote.
fn written(line: &str, notes: &HashMap<&str, String>, report: &str) -> Vec<Statement> {
    let sentence =
        pattern!(r"^\s*(?:- |\d+\. )?(.*?)((?:\[\^\d+\])*)[①-⑥◇].* <!-- (says|judgement)[ C\d]*$");
    let is_row = line.starts_with("| ") && line.contains("<!-- says");
    let cells = if is_row {
        line.trim_matches(['|', ' ']).split(" | ").collect()
    } else {
        vec![line]
    };
    let above = &report[..line.as_ptr().addr() - report.as_ptr().addr()];
    let head = above
        .lines()
        .rev()
        .take_while(|row| is_row && row.starts_with('|'))
        .last()
        .unwrap_or_default();
    let columns = Vec::from_iter(
        head.strip_prefix('|')
            .unwrap_or(head)
            .trim_end_matches('|')
            .split(" | ")
            .map(|it| plain(it.trim())),
    );
    let mut found = Vec::new();
    for (at, cell) in cells.iter().enumerate() {
        for (_, [words, marks, kind]) in cell
            .split(" -->")
            .filter_map(|part| sentence.captures(part))
            .map(|it| it.extract())
        {
            let urls = pattern!(r"\d+")
                .find_iter(marks)
                .filter_map(|number| notes.get(number.as_str()).cloned());
            let mut statement = if kind == "says" {
                Statement::new(Some(&plain(words)), urls.collect())
            } else {
                uncited(words)
            };
            if let Some(column) = columns
                .get(at)
                .filter(|_| is_row && !words.ends_with(['.', '。']))
            {
                statement.wordings =
                    vec![Wording::of_cell(&plain(cells[0]), column, &plain(words))];
            }
            found.push(statement);
        }
    }
    found
}

fn uncited(text: &str) -> Statement {
    let text = pattern!(r" \*\([^*]*\)\*|\[\^\d+\]").replace_all(text, "");
    Statement {
        is_factual: false,
        ..Statement::new(Some(&plain(&text)), Vec::new())
    }
}
