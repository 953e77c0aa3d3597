//! Takes reStructuredText's inline markup out of a paragraph.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::pattern;

static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?xs)
        \\(?<escaped>.)
        | ``(?<literal>.+?)``
        | (?::(?<role>[\w.+:-]+):|_)?`(?<text>[^`]+)`(?::(?<late_role>[\w-]+):|_{0,2})
        | \B\*\*(?<strong>[^\s*](?:.*?\S)??)\*\*\B
        | \B\*(?<stressed>[^\s*](?:[^*]*[^\s*])?)\*\B
        | \s?\[(?:[\w.-]+|\#[\w.-]*|\*)\]_
        | \|(?<name>[^\s|](?:[^|]*[^\s|])?)\|_{0,2}
        | (?<link>(?:^|[\s(])[\p{L}\d]+(?:[.-][\p{L}\d]+)*)__?(?<after>$|[\s.,;:!?)])",
    )
});
static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^\s*\.\. \|([^|\n]+)\| +([\w-]+)::(.{0,200})"));

/// What each `|name|` stands for.
pub(super) struct Substitutions(HashMap<String, String>);

impl Substitutions {
    pub(super) fn of(source: &str) -> Self {
        let definitions = DEFINITION.captures_iter(source).map(|found| {
            let (_, [name, kind, value]) = found.extract();
            let meaning = match kind {
                "replace" => Self(HashMap::new()).plain(value.trim()),
                "unicode" => value.split_whitespace().map_while(character).collect(),
                _ => String::new(),
            };
            (name.to_owned(), meaning)
        });
        Self(definitions.collect())
    }

    pub(super) fn plain(&self, text: &str) -> String {
        MARKUP
            .replace_all(text, |found: &Captures| self.shown(found))
            .into_owned()
    }

    fn shown(&self, found: &Captures) -> String {
        let group = |name| found.name(name).map(|it| it.as_str());
        if let Some(text) = group("text") {
            return interpreted(
                group("role").or(group("late_role")).unwrap_or_default(),
                text,
            );
        }
        if let Some(name) = group("name") {
            return self
                .0
                .get(name)
                .map_or(&found[0], String::as_str)
                .to_owned();
        }
        let escaped = group("escaped").map(str::trim);
        let kept = ["literal", "strong", "stressed", "link", "after"].map(group);
        kept.into_iter().chain([escaped]).flatten().collect()
    }
}

fn character(code: &str) -> Option<char> {
    let digits = code
        .trim_start_matches(['U', 'u', '+', '\\', '&', '#', 'x'])
        .trim_start_matches("0x");
    let radix = if digits == code { 10 } else { 16 };
    char::from_u32(u32::from_str_radix(digits.trim_end_matches(';'), radix).ok()?)
}

fn interpreted(role: &str, text: &str) -> String {
    let linked = text.strip_suffix('>').and_then(|it| it.rsplit_once('<'));
    match (role, linked) {
        ("math" | "code", _) => text.to_owned(),
        ("strike" | "del" | "strikethrough", _) => String::new(),
        ("sup" | "superscript", _) if crate::prose::is_power(text) => format!("^{text}"),
        (_, Some(("", target))) => target.to_owned(),
        (_, Some((label, _))) if label.ends_with(char::is_whitespace) => {
            label.trim_end().to_owned()
        }
        ("pep" | "rfc", _) => format!("{} {text}", role.to_uppercase()),
        ("", _) => text.to_owned(),
        _ => text.trim_start_matches(['~', '!']).to_owned(),
    }
}
