//! Parts "X says that P" into who speaks and what is said.

use std::sync::LazyLock;

use admiralty_evidence::text::Facts;
use regex::Regex;

const SAYING: &str = "says?|said|states?|stated|reports?|reported|writes|wrote|notes?|noted|finds|found|concludes|concluded|argues|argued";

/// A speaker is a short name. Longer words before a verb of saying are a clause of their own.
static FORMS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let forms = [
        r"^According to (?<who>[^,]{2,60}), (?<what>.+)$".to_owned(),
        r"^(?<what>.+), according to (?<who>[^,]{2,60}?)\.?$".to_owned(),
        format!(
            r"^(?<who>[^,]{{2,60}}?) (?:{SAYING}|estimates|estimated)(?: (?:in|on) [\w ]{{0,14}}\d{{4}})? that (?<what>.+)$"
        ),
        r"^(?<who>[^,]{2,60}?) (?:says|said) (?<what>(?:the|an?|its|it|\p{Lu}\w*) .+)$".to_owned(),
        format!(r"^(?<what>.+), (?<who>[^,]{{2,60}}?) (?:{SAYING})\.?$"),
    ];
    forms
        .iter()
        .filter_map(|form| Regex::new(form).ok())
        .collect()
});

#[derive(Debug, PartialEq)]
pub(crate) struct Attributed<'a> {
    /// The first name in the words for the speaker.
    pub speaker: &'a str,
    pub said: &'a str,
}

/// None unless `claim` credits its point to someone who is named.
pub(crate) fn attributed(claim: &str) -> Option<Attributed<'_>> {
    let found = FORMS.iter().find_map(|form| form.captures(claim))?;
    let (who, said) = (found.name("who")?.as_str(), found.name("what")?.as_str());
    let name = Facts::of(who).names().first()?.range();
    let number = who[name.end..].find(|c: char| !c.is_ascii_digit() && c != ' ');
    let speaker = who[name.start..number.map_or(who.len(), |length| name.end + length)].trim_end();
    Some(Attributed { speaker, said })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_gives_the_speaker_and_the_point() {
        for claim in [
            "According to the Harbour Board, the lock is shut",
            "the lock is shut, according to the Harbour Board's notice.",
            "The Harbour Board reports that the lock is shut",
            "The Harbour Board said the lock is shut",
            "The Harbour Board said in June 2031 that the lock is shut",
            "the lock is shut, the Harbour Board said.",
        ] {
            let found = attributed(claim).unwrap();
            assert!(found.speaker.starts_with("Harbour Board"), "{claim}");
            assert_eq!(found.said, "the lock is shut");
        }
        assert_eq!(
            attributed("RFC 791 says that a header has a checksum")
                .unwrap()
                .speaker,
            "RFC 791"
        );
        assert_eq!(attributed("According to a survey, the lock is shut."), None);
    }
}
