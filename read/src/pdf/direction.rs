//! Puts Hebrew and Arabic, which stand on the page from right to left, in the order of reading.

pub(super) fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
        && !c.is_numeric()
}

/// Whether most of the words are of such a script.
pub(super) fn reads_leftwards<'a>(texts: impl IntoIterator<Item = &'a str>) -> bool {
    let words = texts.into_iter().flat_map(|text| text.split(' '));
    let letters = words.filter_map(|word| word.chars().find(|c| c.is_alphabetic()));
    let lead = letters.map(|c| if is_right_to_left(c) { 1 } else { -1 });
    lead.sum::<i64>() > 0
}

/// Reorders a line that was gathered from left to right. `page_reads_leftwards` decides for a line
/// that holds both kinds of script.
pub(super) fn in_reading_order(line: &str, page_reads_leftwards: bool) -> String {
    if page_reads_leftwards || reads_leftwards([line]) {
        return reversed(line.trim_end());
    }
    let stretch = pattern!(r"[\p{Hebrew}\p{Arabic}](?:[^\p{Latin}]*[\p{Hebrew}\p{Arabic}])?");
    let turn = |found: &regex::Captures| reversed(&found[0]);
    stretch.replace_all(line, turn).into_owned()
}

/// Numbers and Latin phrases keep their own order.
fn reversed(line: &str) -> String {
    let rightwards = pattern!(
        r"(?x) [\p{Latin}\p{Greek}\p{Cyrillic}]
               (?: [^\p{Hebrew}\p{Arabic}()]* [\p{Latin}\p{Greek}\p{Cyrillic}] )? (?: [\ -]? \d+ (?:[.,]\d+)* )?
             | \p{Sc}? \d+ (?: [.,:/٫٬-] \d+ )* %?"
    );
    // Some writers name a bracket by its shape, and others by its job.
    let is_by_shape = line.chars().rfind(|c| "()[]".contains(*c));
    let is_by_shape = is_by_shape.is_some_and(|c| ")]".contains(c));
    let mirrored = |c| match c {
        '(' if is_by_shape => ')',
        ')' if is_by_shape => '(',
        '[' if is_by_shape => ']',
        ']' if is_by_shape => '[',
        _ => c,
    };
    let (mut text, mut end) = (String::new(), line.len());
    for run in Vec::from_iter(rightwards.find_iter(line)).iter().rev() {
        text.extend(line[run.end()..end].chars().rev().map(mirrored));
        text.push_str(run.as_str());
        end = run.start();
    }
    text.extend(line[..end].chars().rev().map(mirrored));
    text
}
