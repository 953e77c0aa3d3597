//! Citations such as "(Lee & Park, 2020)" and "Lee et al. (2020)".

use admiralty_evidence::text::Facts;
use regex::Captures;

use super::references::{References, UNLISTED};

/// Whether a line opens as an entry of an author-year list does: "Lee, J. … 2020".
pub(super) fn is_author_year(line: &str) -> bool {
    pattern!(r"^\p{Lu}[\p{L}'’ -]+(?:, \p{Lu}|\.? \().{0,300}?\b(?:19|20)\d\d[a-z]?\b")
        .is_match(line)
}

/// `text` with what `hold` gives in the place of each citation. A name that is part of the sentence stays.
pub(super) fn without_author_years(
    text: &str,
    references: &References,
    hold: &mut impl FnMut(Vec<String>) -> String,
) -> String {
    let marks = pattern!(
        r"(?x)
        (?<before>[(;]\s*(?:see\s)?)? (?<first>\p{Lu}[\p{L}'’-]+(?:\s\p{Lu}[\p{L}'’-]+){0,3})
        (?<others>\set\sal\.?|\s(?:and|&)\s\p{Lu}[\p{L}'’-]+)?
        (?: \s\((?<narrative>(?:19|20)\d\d[a-z]?)\) | (?<comma>,)?\s(?<year>(?:19|20)\d\d[a-z]?)\b(?:,\spp?\.\s?[\d–-]+)? )"
    );
    let replaced = marks.replace_all(text, |found: &Captures| {
        let part = |name| found.name(name).map_or("", |it| it.as_str());
        let (first, others, year) = (
            part("first"),
            part("others"),
            [part("narrative"), part("year")].concat(),
        );
        let is_narrative = !part("narrative").is_empty();
        let rest = &text[found.get(0).map_or(0, |it| it.end())..];
        if !is_narrative && (part("before").is_empty() || !rest.starts_with([')', ';'])) {
            return found[0].to_owned();
        }
        // A sentence's first word may stand before the name.
        let last_word = first.rsplit(' ').next().unwrap_or(first);
        let listed = references
            .by_author(first, &year)
            .or_else(|| references.by_author(last_word, &year));
        let is_plainly_a_citation = others.contains("et al")
            || (!part("comma").is_empty()
                && Facts::of(&format!("{first} {year}"))
                    .dates()
                    .iter()
                    .all(|date| date.month().is_none()));
        let unlisted = || {
            (is_plainly_a_citation && !references.is_empty())
                .then(|| vec![format!("{UNLISTED}({first}{others}, {year})")])
        };
        match listed.or_else(unlisted) {
            Some(urls) if is_narrative => {
                format!("{}{first}{others} {}", part("before"), hold(urls))
            }
            Some(urls) => format!("{}{}", part("before"), hold(urls)),
            None => found[0].to_owned(),
        }
    });
    replaced.into_owned()
}
