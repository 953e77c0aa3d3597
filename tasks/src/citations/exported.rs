//! Our own reports as HTML, PDF or Word, which have lost the marks that say what each line is.

use regex::Captures;

use super::Statement;
use super::foreign;
use super::inline::takes_power;

pub(super) fn is_exported(text: &str) -> bool {
    pattern!(r"·\s+Tier\s+[1-4],\s+Admiralty\s+[A-F]\b").is_match(text) && text.contains('①')
}

/// As for another's report, but only a graded claim or a quote cites anything, and grades are no part of a sentence.
pub(super) fn read(text: &str, most_repeated: usize) -> Option<(Vec<Statement>, Vec<Vec<String>>)> {
    let text = pattern!(r#"(?m)^.*?“(.*)”((?:<sup>[^<]*</sup>|\[\^[^\]]+\]|[⁰¹²³⁴-⁹])+) — .*$"#)
        .replace_all(text, "$1$2①");
    let notes = pattern!(
        r"(?x) (?<notes> (?: <sup>[^<]*</sup> | \[\^[^\]]+\] | [⁰¹²³⁴-⁹] ) (?: ,? (?: <sup>[^<]*</sup> | \[\^[^\]]+\] | [⁰¹²³⁴-⁹] ) )* )
        (?<grade> \s* (?: [①-⑥] | \**(?:CONFIRMED|PROBABLY\sTRUE|POSSIBLY\sTRUE|DOUBTFUL|IMPROBABLE|UNVERIFIED)\** )
            (?: \s* \( (?:[^()]|\([^()]*\))* \) )? )?"
    );
    let text = notes.replace_all(&text, |found: &Captures| {
        let (before, notes) = (
            &text[..found.get(0).map_or(0, |it| it.start())],
            &found["notes"],
        );
        let opens_a_reference = before.is_empty() || before.ends_with('\n');
        let stays = found.name("grade").is_some()
            || opens_a_reference
            || (takes_power(before) && !notes.starts_with('['));
        if stays {
            notes.to_owned()
        } else {
            String::new()
        }
    });
    let (mut found, listed) = foreign::read(&text, most_repeated)?;
    for statement in &mut found {
        statement.is_factual &= statement.cites();
        // Our headings are sections of a report, and not the subjects of its claims.
        statement
            .wordings
            .iter_mut()
            .for_each(|wording| wording.topic = None);
    }
    Some((found, listed))
}
