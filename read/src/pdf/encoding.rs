//! What the 256 codes of a simple font stand for.

use pdf_extract::{Dictionary, Object, Stream, dictionary};

use super::code_table::show_all;
use super::file::File;
use super::symbols::{self, Signs};

/// The text of each code, and its width in ems if the font is one of the standard fourteen.
pub(super) fn codes(file: &File, font: &Dictionary, signs: Option<Signs>) -> Vec<(String, f64)> {
    let mut plain = dictionary! { "Subtype" => "Type1", "BaseFont" => standard_font(file.name(font, b"BaseFont")) };
    let stated = file.dictionary(font, b"Encoding");
    let base = stated.map_or(file.name(font, b"Encoding"), |stated| {
        file.name(stated, b"BaseEncoding")
    });
    let base = match base {
        b"MacRomanEncoding" => "MacRomanEncoding",
        b"MacExpertEncoding" => "MacExpertEncoding",
        b"WinAnsiEncoding" => "WinAnsiEncoding",
        _ if file.name(font, b"Subtype") == b"TrueType" => "WinAnsiEncoding",
        _ => "",
    };
    let differences = stated.map_or(&[][..], |stated| file.array(stated, b"Differences"));
    let names = glyph_names(file, differences);
    if !base.is_empty() || !names.is_empty() {
        let listed = names
            .iter()
            .flat_map(|&(code, name)| [code.into(), stem(name).into()]);
        let mut encoding = dictionary! { "Differences" => listed.collect::<Vec<Object>>() };
        encoding.set(
            "BaseEncoding",
            if base.is_empty() {
                "WinAnsiEncoding"
            } else {
                base
            },
        );
        plain.set("Encoding", encoding);
    }
    let own = plain
        .get(b"Encoding")
        .is_err()
        .then(|| with_program(file, font, plain.clone()));
    let own = own.flatten().and_then(show_all);
    // A font of signs keeps its own order, though writers state the Windows encoding for it.
    let signs = signs.filter(|_| own.is_none() && base != "MacRomanEncoding");
    let mut codes = own.or_else(|| show_all(plain)).unwrap_or_default();
    for (code, (known, sign)) in
        (0..=u8::MAX).zip(codes.iter_mut().zip(signs.map_or(&[][..], Signs::codes)))
    {
        if names.iter().all(|&(renamed, _)| renamed != code) {
            known.clone_from(sign);
        }
    }
    for (code, name) in names {
        if let (Some(text), Some(known)) =
            (spelled_out(stem(name)), codes.get_mut(usize::from(code)))
        {
            known.0 = text;
        }
    }
    codes
}

/// The standard font whose metrics fit best.
fn standard_font(name: &[u8]) -> &'static str {
    let name = String::from_utf8_lossy(name);
    let has = |part| name.contains(part);
    match (has("Times"), has("Bold"), has("Italic")) {
        _ if has("Courier") => "Courier",
        (true, true, true) => "Times-BoldItalic",
        (true, true, false) => "Times-Bold",
        (true, false, true) => "Times-Italic",
        (true, false, false) => "Times-Roman",
        (false, true, _) => "Helvetica-Bold",
        (false, false, _) => "Helvetica",
    }
}

fn glyph_names<'a>(file: &'a File, differences: &'a [Object]) -> Vec<(u8, &'a str)> {
    let (mut names, mut code) = (Vec::new(), 0_i64);
    for item in differences {
        match file.resolve(item) {
            Object::Integer(next) => code = *next,
            Object::Name(name) => {
                names.extend(u8::try_from(code).ok().zip(str::from_utf8(name).ok()));
                code = code.saturating_add(1);
            }
            _ => {}
        }
    }
    names
}

/// A name without its variant: `one.oldstyle` is `one`.
fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// The text of names such as `f_f_i` and `uni2212`, which no list holds.
fn spelled_out(name: &str) -> Option<String> {
    if let Some(sign) = symbols::numbered(name) {
        return Some(sign.to_owned());
    }
    if name.contains('_') && name.split('_').all(|part| part.len() == 1) {
        return Some(name.replace('_', ""));
    }
    let digits = name
        .strip_prefix("uni")
        .or(name.strip_prefix('u'))
        .filter(|digits| digits.len() >= 4)?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?).map(String::from)
}

/// `plain` with the font's embedded program, which holds its built-in encoding.
fn with_program(file: &File, font: &Dictionary, mut plain: Dictionary) -> Option<Dictionary> {
    let descriptor = file.dictionary(font, b"FontDescriptor")?;
    let key = ["FontFile", "FontFile3"]
        .into_iter()
        .find(|key| descriptor.has(key.as_bytes()))?;
    let program = file.get(descriptor, key.as_bytes())?;
    let kind = Object::Name(
        file.name(&program.as_stream().ok()?.dict, b"Subtype")
            .to_vec(),
    );
    let program = Stream::new(dictionary! { "Subtype" => kind }, file.data(program).ok()?);
    plain.set("FontDescriptor", dictionary! { key => program });
    if key == "FontFile" {
        // Without widths, a standard encoding would be assumed.
        plain.set("BaseFont", "Embedded");
    }
    Some(plain)
}
