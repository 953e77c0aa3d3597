//! Which documents a question is about, where it names them.

use admiralty_core::Source;
use admiralty_evidence::text::terms;

use crate::language::terms::Terms;

/// What a title calls its subject: "PEP 703" in "PEP 703 – Making the lock optional".
pub(super) fn subject_of(title: &str) -> &str {
    let ends = [" – ", " — ", " - ", ": ", " (", " | "]
        .into_iter()
        .filter_map(|mark| title.find(mark));
    title[..ends.min().unwrap_or(title.len())].trim()
}

/// The series and number that a file is named by: "RFC 791" for `rfc0791.txt`.
pub(crate) fn number_of(source: &Source) -> Option<String> {
    let stem = source
        .file
        .as_deref()?
        .rsplit(['/', '\\'])
        .next()?
        .rsplit_once('.')?
        .0;
    let (series, number) = stem.split_at(stem.find(|c: char| c.is_ascii_digit())?);
    let series = series.trim_end_matches(['-', '_', ' ']);
    let is_series =
        (2..=4).contains(&series.len()) && series.chars().all(|c| c.is_ascii_alphabetic());
    Some(format!(
        "{} {}",
        series.to_uppercase(),
        number.parse::<u32>().ok().filter(|_| is_series)?
    ))
}

/// The number of `source`, if `words` give it.
pub(super) fn named_number(words: &str, source: &Source) -> Option<String> {
    let words = words.to_uppercase().replace('-', " ");
    let is_at = |number: &str, at: usize| {
        !words[at + number.len()..].starts_with(|c: char| c.is_ascii_digit())
    };
    number_of(source).filter(|number| words.match_indices(number).any(|(at, _)| is_at(number, at)))
}

/// Whether `words` name the firm that issued `source`: by its first word, or by its initials.
fn names_issuer(words: &str, source: &Source) -> bool {
    let Some(issuer) = &source.issuer else {
        return false;
    };
    let capitals = |text: &str| String::from_iter(text.chars().filter(|c| c.is_uppercase()));
    let initials = capitals(&String::from_iter(
        issuer.split(' ').filter_map(|word| word.chars().next()),
    ));
    let is_short_form = |word: &str| {
        initials.len() > 1 && word.len() <= initials.len() + 1 && capitals(word) == initials
    };
    let mut typed = words.split([' ', '\'', '’', ',', '?']);
    terms(issuer)
        .first()
        .is_some_and(|first| Terms::of(words).has(first))
        || typed.any(is_short_form)
}

/// Whether `words` name the issuer of `source`, its number or its title.
pub(super) fn is_own(words: &str, source: &Source) -> bool {
    let subject = Terms::of(subject_of(source.title.as_deref().unwrap_or_default()));
    names_issuer(words, source)
        || named_number(words, source).is_some()
        || subject.share_in(&Terms::of(words)) >= 1.0
}

/// `sources`, less the reports of other firms than one that `asked` names, and other numbered documents. For a comparison, only
/// the own documents of its `sides`, if each has some.
pub(crate) fn in_scope<'a>(asked: &str, sides: &[&str], sources: &'a [Source]) -> Vec<&'a Source> {
    let has_own = |side: &&str| sources.iter().any(|source| is_own(side, source));
    let is_divided = !sides.is_empty() && sides.iter().all(has_own);
    let has_issuer = sources.iter().any(|source| names_issuer(asked, source));
    let has_number = sources
        .iter()
        .any(|source| named_number(asked, source).is_some());
    let is_kept = |source: &&Source| match is_divided {
        true => sides.iter().any(|side| is_own(side, source)),
        false if has_number && number_of(source).is_some() => named_number(asked, source).is_some(),
        false => !has_issuer || source.issuer.is_none() || names_issuer(asked, source),
    };
    sources.iter().filter(is_kept).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::source;

    #[test]
    fn a_firm_or_a_side_is_read_in_its_own_documents() {
        let mut all = ["a", "b", "c"].map(|name| source(name, name));
        (all[0].issuer, all[1].issuer) = (
            Some("Orm & Vik Inc.".to_owned()),
            Some("Pike & Quay".to_owned()),
        );
        all[2].title = Some("Plan 7: a second quay".to_owned());
        let kept = |asked, sides| {
            String::from_iter(in_scope(asked, sides, &all).iter().map(|it| &it.url[7..]))
        };
        assert_eq!(kept("What did ORM earn?", &[]), "ac");
        assert_eq!(kept("What is P&Q's debt?", &[]), "bc");
        assert_eq!(kept("Who earned most?", &[]), "abc");
        assert_eq!(kept("Compare them", &["Plan 7", "Orm"]), "ac");
        assert_eq!(kept("Compare them", &["Plan 7", "Plan 8"]), "abc");
    }

    #[test]
    fn a_document_is_named_by_the_number_of_its_file() {
        let mut spec = source("a", "Headers are small.");
        spec.file = Some("specs/rfc0791.txt".to_owned());
        assert!(is_own("Who wrote rfc 791?", &spec) && !is_own("Who wrote RFC 7910?", &spec));
    }
}
