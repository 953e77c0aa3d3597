//! Knows a caption or the start of a division by its first words, as "Table 2" or "Item 7".

/// The parts into which reports and laws are divided, whatever type they are set in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Division {
    Note,
    Item,
    Part,
}

pub(super) fn starts_division(text: &str) -> bool {
    division(text).is_some()
}

pub(super) fn division(text: &str) -> Option<Division> {
    let found = pattern!(r"^(?i:(part|chapter)|(item|article)|note) +(?:[0-9]{1,2}(?:\.[0-9]+)?[A-C]?|[IVX]+)(?:$|[.:]? *[-–—]|[.:](?: |$|\p{Lu})| +\p{Lu})").captures(text)?;
    Some(match (found.get(1), found.get(2)) {
        (Some(_), _) => Division::Part,
        (_, Some(_)) => Division::Item,
        _ => Division::Note,
    })
}

pub(super) fn is_caption(text: &str) -> bool {
    pattern!(r"^\[?(?i:figure|fig\.|table|tableau|tabelle|abbildung|chart|exhibit|图|図|表|표|그림) ?[0-9IVX]+(?:\.[0-9]+)?(?:[.:|—\]]| [^a-z]| ?$)").is_match(text)
}
