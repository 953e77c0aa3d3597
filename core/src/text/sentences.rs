use std::ops::Range;

use super::{CURRENCY_SIGNS, ENGLISH_FUNCTION_WORDS, WordList, is_cjk};

/// Abbreviations that never end a sentence.
static TITLES: WordList = WordList::new(
    "mr mrs ms dr prof sen rep gov gen lt col sgt capt cmdr adm rev hon pres st mt ft vs v cf e.g i.e approx ca messrs \
     mme mlle sra z.b bzw",
);
/// Abbreviations that end a sentence only when a word such as "The" follows.
static ABBREVIATIONS: WordList = WordList::new(
    "inc ltd co corp bros jr sr etc al dept univ ave blvd rd jan feb mar apr jun jul aug sep sept oct nov dec calif fla",
);
/// Abbreviations that are also words, and are told from them by the number that follows.
static NUMBERING: WordList = WordList::new("no nos fig figs vol p pp art sec ch eq ref est nr op");

/// Words on which no sentence or heading ends.
static DANGLING: WordList =
    WordList::new("a an the of and or but in on at to for by with from than that as its their");

const CLOSERS: &str = "\"'”’»)]）】」』》";
/// A shorter line was not broken for want of room.
const MIN_WRAPPED_LINE: usize = 50;

/// The sentences of a text, as trimmed byte ranges.
///
/// A line break ends a sentence unless it is plainly a hard wrap. So do the breaks in search
/// snippets (`...`, `…`, ` · `, ` | `), which are left out of the ranges.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let (mut start, mut at) = (0, 0);
    while let Some(c) = text[at..].chars().next() {
        match boundary(text, start, at, c) {
            Some(gap) => {
                found.extend(trimmed(text, start..gap.start));
                (start, at) = (gap.end, gap.end);
            }
            None => at += c.len_utf8(),
        }
    }
    found.extend(trimmed(text, start..text.len()));
    found
}

fn trimmed(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let is_blank = |c: char| c.is_whitespace() || c == '\u{FEFF}';
    let rest = text[range.clone()].trim_start_matches(is_blank);
    let start = range.end - rest.len();
    rest.contains(char::is_alphanumeric)
        .then(|| start..start + rest.trim_end_matches(is_blank).len())
}

/// If `c` ends the sentence that began at `start`: the stretch between that sentence and the next.
fn boundary(text: &str, start: usize, at: usize, c: char) -> Option<Range<usize>> {
    let (before, after) = (&text[start..at], &text[at + c.len_utf8()..]);
    let offset = |rest: &str| text.len() - rest.len();
    match c {
        '\n' => (!is_hard_wrap(&text[..at], after)).then(|| at..offset(after)),
        '\r' => (!after.starts_with('\n')).then(|| at..offset(after)),
        '·' | '|' | '•' => {
            (before.ends_with(' ') && after.starts_with(' ')).then(|| at..offset(after))
        }
        '…' | '.' if c == '…' || after.starts_with("..") => {
            Some(at..offset(after.trim_start_matches(['.', '…'])))
        }
        '。' | '！' | '？' | '.' | '!' | '?' => {
            let rest = past_closers(after);
            let ends = match c {
                '.' => full_stop_ends(before, rest),
                '!' | '?' => opens_sentence(rest) || rest.starts_with(is_cjk),
                _ => !after.starts_with('》'),
            };
            ends.then(|| offset(rest)..offset(rest))
        }
        _ => None,
    }
}

/// Skips what still belongs to a sentence after its stop: quotes, brackets and marks such as `[12]`.
fn past_closers(after: &str) -> &str {
    let mut rest = after.trim_start_matches(|c| CLOSERS.contains(c) || "!?！？".contains(c));
    while let Some(tail) = rest
        .trim_start_matches(' ')
        .strip_prefix('[')
        .and_then(|inner| {
            let tail = inner.trim_start_matches(|c: char| c.is_ascii_digit());
            tail.strip_prefix(']').filter(|_| tail.len() < inner.len())
        })
    {
        rest = tail;
    }
    rest
}

fn opens_sentence(rest: &str) -> bool {
    // A name such as "iPhone" or "p53" may open one in lower case.
    let word = rest
        .trim_start()
        .split(|c: char| !c.is_alphanumeric())
        .next()
        .unwrap_or_default();
    rest.starts_with(char::is_whitespace)
        && (word.is_empty() || !word.chars().all(char::is_lowercase))
}

fn full_stop_ends(before: &str, rest: &str) -> bool {
    if before.ends_with(is_cjk) && rest.starts_with(is_cjk) {
        return true;
    }
    if !opens_sentence(rest) {
        return false;
    }
    let written = before
        .rsplit(|c: char| !(c.is_alphanumeric() || c == '.'))
        .next()
        .unwrap_or_default();
    let word = written.to_lowercase();
    let next = rest
        .trim_start()
        .split(|c: char| !c.is_alphanumeric() && c != '.')
        .next()
        .unwrap_or_default();
    let is_list_number =
        before.trim_start() == written && word.len() <= 2 && word.parse::<u8>().is_ok();
    if is_list_number
        || TITLES.has(&word)
        || (NUMBERING.has(&word) && next.starts_with(|c: char| c.is_ascii_digit()))
    {
        return false;
    }
    let is_initials = word
        .split('.')
        .all(|part| part.len() <= 2 && part.starts_with(char::is_alphabetic))
        && (word.contains('.') || (word.len() == 1 && word != written));
    !(is_initials || ABBREVIATIONS.has(&word)) || ENGLISH_FUNCTION_WORDS.has(&next.to_lowercase())
}

fn is_hard_wrap(before: &str, after: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default().trim();
    let next = after.trim_start_matches([' ', '\t']);
    if line.len() < MIN_WRAPPED_LINE
        || line.starts_with(['#', '|'])
        || !next.starts_with(|c: char| {
            c.is_alphanumeric() || "(\"“".contains(c) || CURRENCY_SIGNS.contains(&c)
        })
    {
        return false;
    }
    let last_word = line.rsplit(' ').next().unwrap_or_default();
    let is_list_item = next
        .trim_start_matches(|c: char| c.is_ascii_digit())
        .starts_with(". ");
    if is_list_item {
        return false;
    }
    next.starts_with(char::is_lowercase)
        || line.ends_with([',', '，', '、'])
        || DANGLING.has(last_word)
        || fills_its_column(line, next)
}

/// Whether a line of prose stops mid-sentence at the usual width of a wrapped file.
fn fills_its_column(line: &str, next: &str) -> bool {
    let next_line = next.lines().next().unwrap_or_default().trim_end();
    let in_lower_case = line
        .split(' ')
        .filter(|word| word.starts_with(char::is_lowercase))
        .count();
    let next_word = next_line.split(' ').next().unwrap_or_default();
    (68..=120).contains(&line.len())
        && next_line.len() <= line.len() + next_word.len() + 8
        && line.ends_with(char::is_alphanumeric)
        && in_lower_case * 2 > line.split(' ').count()
        && (next_line.ends_with('.') || next_line.contains(". "))
        && !ENGLISH_FUNCTION_WORDS.has(&next_word.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `marked` is a text with `¦` where it should be cut.
    fn assert_cut(marked: &str) {
        let text = marked.replace('¦', "");
        let found: Vec<_> = sentences(&text)
            .into_iter()
            .map(|range| &text[range])
            .collect();
        assert_eq!(found, marked.split('¦').map(str::trim).collect::<Vec<_>>());
    }

    #[test]
    fn stops_end_sentences_but_abbreviations_do_not() {
        assert_cut(
            "Dr. J. K. Rao paid $1.5 million on Jan. 3.¦ She won the U.S. Open as No. 1.¦ Why?",
        );
        assert_cut(
            "It was sold in the U.S.¦ The price fell.¦ He said \"no.\"¦ It grew.[3] [4]¦ p53 rose.",
        );
        assert_cut("1. Shazam! was shown, e.g. Friday.¦ E. coli grew.");
        assert_cut("他说：“完成了。”¦票房达45.63亿元！¦真的吗？");
    }

    #[test]
    fn a_line_break_ends_a_sentence_unless_it_is_a_wrap() {
        assert_cut(
            "Home¦\nNews¦\r\n\r\nThe council voted on Tuesday to close the bridge over the\r\nRiver Ash for a year.",
        );
        assert_cut(
            "The council voted on Tuesday to close the old bridge, which links North\nAshby to the coast.",
        );
        assert_cut(
            "Council votes to close the old bridge over the river for a whole year or more¦\nThe vote was close.",
        );
    }

    #[test]
    fn snippet_breaks_are_left_out() {
        let text = "Nov 6, 2017 ... He was cast… Films · Reviews | 詹姆斯·卡梅隆 and ...";
        let found: Vec<_> = sentences(text)
            .into_iter()
            .map(|range| &text[range])
            .collect();
        assert_eq!(
            found,
            [
                "Nov 6, 2017",
                "He was cast",
                "Films",
                "Reviews",
                "詹姆斯·卡梅隆 and"
            ]
        );
    }
}
