//! Writes text, links and tables as Markdown.

use crate::prose::unwrapped;

/// Keeps text from being read as markup. Brackets stay, as they may be citation marks.
pub(super) fn escaped(text: &str) -> String {
    let escape = |c| "\\*`".contains(c).then_some('\\').into_iter().chain([c]);
    String::from_iter(text.chars().flat_map(escape))
        .replace("<http", "http")
        .replace('<', "\\<")
}

pub(super) fn address(url: &str) -> String {
    let url = url.trim().replace(['\n', '\r'], "");
    format!("<{}>", url.replace('<', "%3C").replace('>', "%3E"))
}

pub(super) fn link(label: &str, url: &str) -> String {
    let space = |is_there| if is_there { " " } else { "" };
    format!(
        "{}[{}]({}){}",
        space(label.starts_with(char::is_whitespace)),
        unwrapped(label),
        address(url),
        space(label.ends_with(char::is_whitespace))
    )
}

pub(super) fn raised(text: &str) -> String {
    if text.contains(['[', '【']) || !text.contains(|c: char| c.is_ascii_digit()) {
        return text.to_owned();
    }
    format!("<sup>{}</sup>", text.trim())
}

/// A table whose first row holds its headers.
pub(super) fn table(rows: &[Vec<String>]) -> String {
    let line = |cells: &Vec<String>| {
        let cells = cells.iter().map(|it| unwrapped(it).replace('|', "\\|"));
        format!("| {} |", Vec::from_iter(cells).join(" | "))
    };
    let mut lines = Vec::from_iter(rows.iter().map(line));
    if let Some(headers) = rows.first() {
        lines.insert(1, format!("|{}", " --- |".repeat(headers.len())));
    }
    format!("\n\n{}\n\n", lines.join("\n"))
}
