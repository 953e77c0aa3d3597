use super::allowance::check_markup;
use super::fields::Fields;

/// Splits Markdown into its YAML front matter and the rest.
///
/// Front matter that cannot be read is an error, since it may hold a `url` or a low `tier`.
pub(super) fn split(markdown: &str) -> Result<(Fields, &str), String> {
    let (opening, inside) = markdown.trim_start().split_once('\n').unwrap_or_default();
    if opening.trim_end() == "+++" {
        return Err(
            "its front matter is TOML; write it as YAML, between two lines of ---".to_owned(),
        );
    }
    // Three dashes are also a rule across the page.
    if opening.trim_end() != "---" || !starts_with_a_field(inside) {
        return Ok((Fields::default(), markdown));
    }
    let mut end = markdown.len() - inside.len();
    for line in inside.split_inclusive('\n') {
        if matches!(line.trim_end(), "---" | "...") {
            // Parsed from the top of the file, so that an error has the editor's line number.
            let (yaml, rest) = markdown.split_at(end);
            let depths = yaml.chars().scan(0_usize, |depth, c| {
                *depth = match c {
                    '[' | '{' => *depth + 1,
                    ']' | '}' => depth.saturating_sub(1),
                    _ => *depth,
                };
                Some(*depth)
            });
            check_markup(
                depths.max().unwrap_or(0),
                1,
                "brackets nested in its front matter",
            )
            .map_err(|error| error.to_string())?;
            let fields = serde_yaml_ng::from_str(yaml)
                .map_err(|error| format!("its front matter is not valid: {error}"))?;
            return Ok((fields, &rest[line.len()..]));
        }
        end += line.len();
    }
    Err("its front matter has no closing line of ---".to_owned())
}

fn starts_with_a_field(text: &str) -> bool {
    let first = text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'));
    first
        .and_then(|line| line.split_once([':', '：']))
        .is_some_and(|(name, _)| {
            name.split_whitespace().count() <= 3
                && name
                    .chars()
                    .all(|c| c.is_alphanumeric() || " _-.\"'".contains(c))
        })
}
