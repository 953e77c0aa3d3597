//! Writes the parts of a formula on one line, so that no two figures run together.

/// Brackets what is more than one number or one name.
fn grouped(part: &str) -> String {
    let part = part.trim();
    let unsigned = part.trim_start_matches(['-', '−']);
    let is_number = unsigned.chars().all(|c| c.is_ascii_digit() || c == '.');
    if is_number || part.chars().all(char::is_alphabetic) || part.chars().count() == 1 {
        return part.to_owned();
    }
    format!("({part})")
}

/// `x_i^2`. Either script may be empty.
pub(crate) fn scripted(base: &str, lowered: &str, raised: &str) -> String {
    let mut written = base.trim_end().to_owned();
    for (mark, script) in [("_", lowered), ("^", raised)] {
        if !script.trim().is_empty() {
            written.extend([mark, &grouped(script)]);
        }
    }
    written
}

pub(crate) fn fraction(numerator: &str, denominator: &str) -> String {
    format!("{}/{}", grouped(numerator), grouped(denominator))
}

pub(crate) fn root(degree: &str, radicand: &str) -> String {
    match degree.trim() {
        "" | "2" => format!("√{}", grouped(radicand)),
        degree => format!("{}^(1/{})", grouped(radicand), grouped(degree)),
    }
}

/// Adds a whole fraction, power or root, or what follows one. 2½ must not become 21/2.
pub(crate) fn append(formula: &mut String, part: &str) {
    if formula.ends_with(char::is_alphanumeric) && part.starts_with(char::is_alphanumeric) {
        formula.push(' ');
    }
    formula.push_str(part);
}
