use std::ops::Range;
use std::sync::LazyLock;

pub(crate) use admiralty_core::text::{ENGLISH_FUNCTION_WORDS, WordList, is_cjk, is_han, is_kana};
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// French, German and Spanish function words that are not also English words.
static OTHER_FUNCTION_WORDS: WordList = WordList::new(
    "le les des du une et est sont dans sur avec qui que quel quelle quels quelles aux ce cette ces ont ete der das dem \
     ein eine einen einer und ist sind von mit fur auf im zu zum zur wer wie wann welche wurde el los las del una es \
     por para con cual quien como cuando fue de en",
);

/// Chinese particles and question words, which no term spans.
const HAN_FUNCTION_WORDS: &str = "的了是吗呢谁哪什么";

static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Word,
    /// Digits, with the points and commas between them.
    Digits,
    /// One character of Chinese, Japanese or Korean.
    Cjk,
}

#[derive(Debug, Clone)]
pub(crate) struct Token {
    pub(crate) range: Range<usize>,
    pub(crate) shape: Shape,
    /// In lower case, without accents or a possessive ending.
    pub(crate) folded: String,
}

impl Token {
    pub(crate) fn is_capitalised(&self, text: &str) -> bool {
        text[self.range.clone()].chars().any(char::is_uppercase)
    }

    pub(crate) fn is_function_word(&self) -> bool {
        match self.shape {
            Shape::Word => {
                ENGLISH_FUNCTION_WORDS.has(self.folded.split('\'').next().unwrap_or_default())
                    || self.folded.ends_with("n't")
                    || OTHER_FUNCTION_WORDS.has(&self.folded)
            }
            Shape::Digits => false,
            Shape::Cjk => HAN_FUNCTION_WORDS.contains(&self.folded),
        }
    }
}

/// What stands between token `index` and the one before it, or the start of the text.
pub(crate) fn gap_before<'a>(text: &'a str, tokens: &[Token], index: usize) -> &'a str {
    let start = index
        .checked_sub(1)
        .and_then(|before| tokens.get(before))
        .map_or(0, |token| token.range.end);
    &text[start
        ..tokens
            .get(index)
            .map_or(text.len(), |token| token.range.start)]
}

fn is_digit(c: char) -> bool {
    matches!(c, '0'..='9' | '０'..='９')
}

fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !is_cjk(c)
}

fn fold(word: &str) -> String {
    let mut folded = if word.is_ascii() {
        word.to_ascii_lowercase()
    } else {
        let bare = word.nfkd().filter(|&c| !is_combining_mark(c));
        bare.flat_map(char::to_lowercase)
            .map(|c| if c == '’' { '\'' } else { c })
            .collect()
    };
    if folded.ends_with("'s") {
        folded.truncate(folded.len() - 2);
    }
    folded
}

pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let mut found = Vec::new();
    let mut chars = text.char_indices().peekable();
    while let Some((start, first)) = chars.next() {
        let shape = match first {
            c if is_digit(c) => Shape::Digits,
            c if is_cjk(c) => Shape::Cjk,
            c if is_letter(c) => Shape::Word,
            _ => continue,
        };
        let mut end = start + first.len_utf8();
        while let Some((at, c)) =
            chars.next_if(|&(at, c)| continues(shape, c, &text[at + c.len_utf8()..]))
        {
            end = at + c.len_utf8();
        }
        let folded = if shape == Shape::Cjk {
            first.to_string()
        } else {
            fold(&text[start..end])
        };
        found.push(Token {
            range: start..end,
            shape,
            folded,
        });
    }
    found
}

fn continues(shape: Shape, c: char, rest: &str) -> bool {
    match (shape, c) {
        (Shape::Cjk, _) => false,
        (Shape::Digits, '.' | ',' | '．') => rest.starts_with(is_digit),
        (Shape::Digits, _) => is_digit(c),
        (Shape::Word, '\'' | '’') => {
            // The name in "d'Ashby" is a word of its own.
            let opens_name = rest.starts_with(char::is_uppercase)
                && rest.chars().nth(1).is_some_and(char::is_lowercase);
            rest.starts_with(is_letter) && !opens_name
        }
        (Shape::Word, _) => is_letter(c) || is_digit(c) || (!c.is_ascii() && is_combining_mark(c)),
    }
}

pub(crate) fn has_word_of(list: &WordList, text: &str) -> bool {
    tokens(text).iter().any(|token| list.has(&token.folded))
}

pub(crate) fn stem(word: &str) -> String {
    STEMMER.stem(word).into_owned()
}

/// The content words of a text, in order and with repeats: in lower case, without accents, and stemmed.
///
/// Chinese, Japanese and Korean give overlapping pairs of characters.
pub fn terms(text: &str) -> Vec<String> {
    let mut tokens = tokens(text);
    // "US" and "WHO" are not the words that they fold to.
    let is_acronym = |token: &Token| {
        token.range.len() > 1
            && text[token.range.clone()]
                .bytes()
                .all(|byte| byte.is_ascii_uppercase())
    };
    let shouts = !text.chars().any(|c| c.is_lowercase() || is_cjk(c)) && tokens.len() > 2;
    tokens.retain(|token| !token.is_function_word() || (is_acronym(token) && !shouts));
    let joined = |a: &Token, b: &Token| {
        a.shape == Shape::Cjk && b.shape == Shape::Cjk && a.range.end == b.range.start
    };
    let mut found = Vec::with_capacity(tokens.len());
    for run in tokens.chunk_by(joined) {
        match run {
            [one] => found.push(match one.shape {
                Shape::Word => stem(&one.folded),
                Shape::Digits => one.folded.replace(',', ""),
                Shape::Cjk => one.folded.clone(),
            }),
            _ => found.extend(
                run.windows(2)
                    .map(|pair| format!("{}{}", pair[0].folded, pair[1].folded)),
            ),
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_folded_stemmed_content_words() {
        assert_eq!(
            terms("Who directed Chloé Zhao’s 1,200 films?"),
            ["direct", "chloe", "zhao", "1200", "film"]
        );
        assert_eq!(terms("The WHO didn't act"), ["who", "act"]);
        assert_eq!(terms("ＧＰＴ４"), terms("gpt4"));
    }

    #[test]
    fn chinese_gives_pairs_that_stop_at_particles() {
        assert_eq!(
            terms("长江的长度是6300公里"),
            ["长江", "长度", "6300", "公里"]
        );
        assert_eq!(terms("冬奥会"), ["冬奥", "奥会"]);
    }
}
