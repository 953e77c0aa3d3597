//! What a question takes for granted.

use crate::language::phrasebook::Phrasebook;
use crate::language::question::{capitalised, name};

/// Verbs that only make a question of a statement, and those that belong in the statement.
const ASKING_VERBS: [&str; 3] = ["did", "does", "do"];
const LINKING_VERBS: [&str; 6] = ["is", "was", "are", "were", "has", "have"];

/// The statement that a "why" in English or Chinese asks to have explained.
pub(crate) fn presupposed(question: &str, book: &Phrasebook) -> Option<String> {
    let bare = question.trim_end_matches(['?', '？', ' ']);
    if let Some(why) = ["为什么", "为何"]
        .into_iter()
        .find(|why| bare.contains(why))
    {
        return (!bare.contains(['，', '？'])).then(|| format!("{}。", bare.replacen(why, "", 1)));
    }
    let (why, rest) = bare.split_once(' ')?;
    let (verb, clause) = rest.split_once(' ')?;
    if !why.eq_ignore_ascii_case("why")
        || clause.contains([',', '?'])
        || clause.split(' ').count() < 3
    {
        return None;
    }
    let subject_end = name(question, book).and_then(|name| Some(clause.find(&name)? + name.len()));
    let statement = match subject_end.filter(|&end| clause[end..].starts_with(' ')) {
        _ if !ASKING_VERBS.contains(&verb) && !LINKING_VERBS.contains(&verb) => return None,
        Some(end) => format!("{} {verb}{}", &clause[..end], &clause[end..]),
        None if ASKING_VERBS.contains(&verb) => clause.to_owned(),
        None => return None,
    };
    Some(format!("{}.", capitalised(&statement)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_why_takes_its_clause_for_granted() {
        for (question, premise) in [
            (
                "Why did Kessock Bridge collapse in 1990?",
                Some("Kessock Bridge did collapse in 1990."),
            ),
            (
                "Why was Kessock Bridge closed in May?",
                Some("Kessock Bridge was closed in May."),
            ),
            (
                "why do old piers rot so fast",
                Some("Old piers rot so fast."),
            ),
            ("大桥为什么在1990年倒塌？", Some("大桥在1990年倒塌。")),
            ("When did Kessock Bridge open?", None),
            ("Why not build a tunnel there?", None),
        ] {
            assert_eq!(
                presupposed(question, Phrasebook::for_text(question)).as_deref(),
                premise
            );
        }
    }
}
