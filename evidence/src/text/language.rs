use admiralty_core::Language;
use whatlang::Lang;

use super::words::{ENGLISH_FUNCTION_WORDS, Shape, WordList, is_cjk, is_han, is_kana, tokens};

/// The opening of a text is enough to tell its language.
const SAMPLE_BYTES: usize = 4000;

static FRENCH: WordList = WordList::new(
    "le la les de des du un une et est sont dans sur avec qui que quel quelle quels quelles au aux ce cette ces ont ete \
     en par pour pas ne il elle ou quand combien comment pourquoi",
);
static GERMAN: WordList = WordList::new(
    "der die das dem den des ein eine einen einer und ist sind von mit fur auf im zu zum zur wer wie wann wo warum \
     welche welcher wurde wurden nicht hat haben bei nach aus sich",
);
static SPANISH: WordList = WordList::new(
    "el la los las de del un una es son por para con cual quien como cuando cuanto cuantos donde fue que en y se su al",
);
/// Italian, Portuguese and Dutch.
static OTHER: WordList = WordList::new(
    "il di che della delle gli nel sono chi ha da dos das em uma foi nao quem os het een van zijn niet voor werd de la",
);
/// English function words that are as common in those languages.
static SHARED: WordList = WordList::new("a in an am on as no me do was so will also i has per");

/// Whether English models can read a text. One with too few words to tell is taken to be English.
pub fn is_english(text: &str) -> bool {
    let text = sample(text);
    !is_other_script(text) && other_latin_language(text).is_none()
}

/// The language of a text, if it has words and the language is one that [`Language`] names.
pub fn language(text: &str) -> Option<Language> {
    let text = sample(text);
    if is_other_script(text) {
        let (han, kana) = (text.matches(is_han).count(), text.matches(is_kana).count());
        return (han + kana > 0).then_some(if kana * 10 > han {
            Language::Japanese
        } else {
            Language::Chinese
        });
    }
    match other_latin_language(text) {
        None => text
            .contains(char::is_alphabetic)
            .then_some(Language::English),
        Some(Lang::Fra) => Some(Language::French),
        Some(Lang::Deu) => Some(Language::German),
        Some(Lang::Spa) => Some(Language::Spanish),
        Some(_) => None,
    }
}

fn sample(text: &str) -> &str {
    &text[..text.floor_char_boundary(SAMPLE_BYTES)]
}

/// Latin names are common in other scripts, so only words in lower case count in full against them.
fn is_other_script(text: &str) -> bool {
    let (mut latin, mut other) = (0, 0);
    for token in tokens(text) {
        let is_latin = token.folded.starts_with(|c| c < '\u{250}');
        match token.shape {
            Shape::Word if is_latin && ENGLISH_FUNCTION_WORDS.has(&token.folded) => latin += 6,
            Shape::Word if is_latin => latin += if token.is_capitalised(text) { 1 } else { 3 },
            // A lone Greek letter is a symbol.
            Shape::Word if token.folded.chars().filter(|c| !c.is_ascii()).count() > 1 => other += 4,
            Shape::Cjk => other += 2,
            _ => {}
        }
    }
    other > latin
}

/// Function words decide, since letter statistics mistake short or technical English for other languages.
fn other_latin_language(text: &str) -> Option<Lang> {
    let words: Vec<_> = tokens(text)
        .into_iter()
        .enumerate()
        .filter(|(index, token)| {
            token.shape == Shape::Word
                && !text[..token.range.start].ends_with('-')
                && (*index == 0 || !token.is_capitalised(text))
        })
        .map(|(_, token)| token)
        .collect();
    let count =
        |has: &dyn Fn(&str) -> bool| words.iter().filter(|token| has(&token.folded)).count();
    let english = count(&|word| ENGLISH_FUNCTION_WORDS.has(word) && !SHARED.has(word));
    let accented = words.iter().filter(|token| {
        !token.is_capitalised(text)
            && text[token.range.clone()]
                .contains(|c: char| c.is_alphabetic() && !c.is_ascii() && !is_cjk(c))
    });
    let accented = accented.count();
    let lists = [
        (Lang::Ita, &OTHER),
        (Lang::Spa, &SPANISH),
        (Lang::Deu, &GERMAN),
        (Lang::Fra, &FRENCH),
    ];
    let (voted, votes) = lists
        .map(|(lang, list)| (lang, count(&|word| list.has(word))))
        .into_iter()
        .max_by_key(|&(_, votes)| votes)?;
    let detected = || {
        whatlang::detect(text)
            .filter(whatlang::Info::is_reliable)
            .map(|info| info.lang())
    };
    if votes > english && votes + accented.min(1) >= 2 {
        return Some(detected().unwrap_or(voted)).filter(|&lang| lang != Lang::Eng);
    }
    // One function word is enough if none is English, and the spelling points the same way.
    if votes > 0 && english == 0 && words.len() >= 5 && whatlang::detect_lang(text) == Some(voted) {
        return Some(voted);
    }
    let lacks_english = english * 20 < words.len() && (accented >= 2 || words.len() >= 15);
    lacks_english
        .then(detected)
        .flatten()
        .filter(|&lang| lang != Lang::Eng)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_and_technical_english_is_english() {
        for text in [
            "Tadej Pogačar won Tour de France",
            "La La Land cast",
            "TNF-α induces NF-κB",
            "Who is 姚明?",
            "2024",
            "",
        ] {
            assert!(is_english(text), "{text}");
        }
    }

    #[test]
    fn other_languages_are_named() {
        for (text, expected) in [
            ("iPhone 14 Pro Max的价格", Some(Language::Chinese)),
            ("東京の人口は何人ですか", Some(Language::Japanese)),
            ("Qui a gagné le Tour de France ?", Some(Language::French)),
            ("Wer gewann die WM 2014?", Some(Language::German)),
            ("¿Quién ganó el Mundial?", Some(Language::Spanish)),
            ("Кто выиграл чемпионат?", None),
        ] {
            assert_eq!(
                (language(text), is_english(text)),
                (expected, false),
                "{text}"
            );
        }
    }
}
