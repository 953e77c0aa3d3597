//! Finds what a table is called and what its figures are in, from the words just above it.

use std::sync::LazyLock;

use admiralty_core::structure::Structure;
use admiralty_core::text::sentences;
use regex::Regex;

use crate::pattern;

/// So many paragraphs above a table may belong to it.
const PARAGRAPHS_ABOVE: usize = 4;
/// A longer line is running text.
const TITLE_BYTES: usize = 150;
const LEAD_IN_BYTES: usize = 400;

/// A scale with no amount before it, as in "in millions", "$m" and "£'000".
static SCALE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix) \b(thousands|millions|billions|milliers|milliards|millones|millionen|tausend|mio|mrd|teur|crores?|lakhs?)\b
        | ([$£€¥]|\b(usd|eur|gbp|chf|rmb|sek|nok|dkk|jpy|aud|cad))\ ?(m|mn|mm|bn|k|thousand|million|billion|['’]?000s?)\b
        | (^|[(\s])(['’]000s?|000['’]?s)\b | (^|\(|\bin\ )(thousand|million|billion)\b
        | (^|[^\d])(千元|万元|百万元|亿元|千円|百万円|億円)",
    )
});
static BRACKETED: LazyLock<Regex> = LazyLock::new(|| pattern(r"[(（]([^()（）]{1,120})[)）]"));
/// The scale of a sentence that introduces a table: "The figures below are in millions of euros."
static SAID: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\bin (thousands|millions|billions)( of (U\.S\. |\w+ )?(dollars|euros|pounds|yen|francs|crowns))?(,? except[^.:;]{1,80})?",
    )
});

/// Fills in the captions and units that the file itself does not tie to its tables.
pub(crate) fn describe_tables(text: &str, structure: &mut Structure) {
    let (mut last_end, mut last_unit) = (0, None);
    for table in &mut structure.tables {
        let start = table.bytes().start;
        let headings = &structure.headings;
        let heading = headings[..headings.partition_point(|it| it.bytes.start < start)].last();
        let heading = heading.filter(|heading| heading.bytes.start >= last_end);
        let between = &text[heading.map_or(last_end, |heading| heading.bytes.end)..start];
        let above = between.rsplit("\n\n").filter(|it| !it.trim().is_empty());
        let above = Vec::from_iter(above.take(PARAGRAPHS_ABOVE));

        // A unit over one column stays in its header, and says nothing of the others.
        let own = table.headers.first().into_iter().chain(&table.caption);
        let titles = above
            .iter()
            .copied()
            .chain(heading.map(|it| &text[it.bytes.clone()]));
        let stated = own.map(String::as_str).chain(titles).find_map(unit_in);
        // One statement is often read as several tables, with only labels between them.
        let goes_on = heading.is_none() && above.iter().all(|line| is_label(line));
        table.unit = stated.map(str::to_owned).or(last_unit.filter(|_| goes_on));
        if table.caption.is_none() {
            let group = table.rows.first().and_then(|row| row.group.as_deref());
            let is_group = |line: &str| {
                group.is_some_and(|group| {
                    line.starts_with(group) || group.contains(line.trim_end_matches([':', '：']))
                })
            };
            let mut lines = above.iter().filter(|line| !is_group(line));
            table.caption = lines.find_map(|line| without_unit(line)).and_then(caption);
        }
        (last_end, last_unit) = (table.bytes().end, table.unit.clone());
    }
}

fn unit_in(line: &str) -> Option<&str> {
    let is_unit = |words: &&str| SCALE.is_match(words) && !has_amount(words);
    let bracketed = BRACKETED
        .captures_iter(line)
        .filter_map(|found| found.get(1));
    let whole = Some(line.trim_end_matches([':', '.'])).filter(|line| is_only_a_unit(line));
    (bracketed
        .map(|words| words.as_str().trim())
        .filter(is_unit)
        .last())
    .or(whole.filter(is_unit))
    .or_else(|| Some(SAID.find(line)?.as_str()))
}

/// "In millions, except per share" is, and "Millions of people saw it" is not.
fn is_only_a_unit(line: &str) -> bool {
    let before_exceptions = line.split([',', '，']).next().unwrap_or_default();
    line.len() <= TITLE_BYTES && before_exceptions.split_whitespace().count() <= 4
}

fn has_amount(words: &str) -> bool {
    words.contains(|c: char| c.is_ascii_digit() && c != '0')
}

fn is_label(line: &str) -> bool {
    line.len() < TITLE_BYTES / 2 && !line.ends_with(['.', '。'])
}

/// None if the line says nothing but its unit.
fn without_unit(line: &str) -> Option<String> {
    let rest = match unit_in(line) {
        Some(unit) => [format!(" ({unit})"), format!("({unit})"), unit.to_owned()]
            .iter()
            .fold(line.to_owned(), |line, words| line.replace(words, "")),
        None => line.to_owned(),
    };
    let rest = Vec::from_iter(rest.split_whitespace()).join(" ");
    rest.contains(char::is_alphabetic).then_some(rest)
}

/// A title, or the sentence that leads in to the table.
fn caption(paragraph: String) -> Option<String> {
    let last = &paragraph[sentences(&paragraph).pop()?];
    if paragraph.len() <= TITLE_BYTES && !paragraph.ends_with(['.', '。', ':', '：']) {
        return Some(paragraph);
    }
    let leads_in = last.ends_with([':', '：']) || last.to_lowercase().contains("table");
    (leads_in && last.len() <= LEAD_IN_BYTES).then(|| last.to_owned())
}

#[cfg(test)]
mod tests {
    use crate::markdown::{LineBreaks, prose};
    use crate::room::Room;

    fn described(above: &str, stub: &str) -> (Option<String>, Option<String>) {
        let page = format!("{above}\n\n| {stub} | 2031 | 2030 |\n|-|-|-|\n| Pumps | 790 | 710 |");
        let read = Room::within(u64::MAX, |room| {
            Ok(prose(&page, LineBreaks::Wrapping, room))
        });
        let mut document = read.unwrap().into_document("");
        let table = document.structure.tables.remove(0);
        (table.caption, table.unit)
    }

    #[test]
    fn the_caption_and_the_unit_come_from_the_lines_above_or_the_corner() {
        for (above, stub, caption, unit) in [
            (
                "Orders by product\n\n(In millions, except per share)",
                "",
                Some("Orders by product"),
                Some("In millions, except per share"),
            ),
            (
                "Sales rose. Orders were as follows (in thousands):",
                "",
                Some("Orders were as follows:"),
                Some("in thousands"),
            ),
            ("Sales rose.", "Year ended 30 June (£m)", None, Some("£m")),
            ("## Orders ($ billions)", "", None, Some("$ billions")),
            (
                "Sales rose (by $5 million). Millions of people bought one.",
                "Product",
                None,
                None,
            ),
            ("订单\n\n单位：万元", "", Some("订单"), Some("单位：万元")),
        ] {
            let expected = (caption.map(str::to_owned), unit.map(str::to_owned));
            assert_eq!(described(above, stub), expected, "{above}");
        }
    }
}
