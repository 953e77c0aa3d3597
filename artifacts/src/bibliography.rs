//! A run's sources as BibTeX and as RIS.

use chrono::Datelike;

use crate::records::SourceRecord;
use crate::text::{flatten, joined};

impl SourceRecord {
    /// Sources give authors as one line, with semicolons, commas or "and" between them.
    fn authors(&self) -> Vec<String> {
        let line = flatten(self.author.as_deref().unwrap_or_default());
        let is_one_inverted = |part: &str| {
            part.split(',').count() == 2 && part.split(',').any(|half| !half.trim().contains(' '))
        };
        let mut names = Vec::new();
        for part in line.split(';') {
            if is_a_body(part) {
                names.push(part);
                continue;
            }
            for part in part.split(" and ") {
                if is_one_inverted(part) {
                    names.push(part);
                } else {
                    names.extend(part.split(','));
                }
            }
        }
        names
            .into_iter()
            .map(|name| name.trim().to_owned())
            .filter(|name| !name.is_empty() && name != "et al.")
            .collect()
    }

    fn year(&self) -> Option<String> {
        self.published_date
            .map(|date| date.earliest().year().to_string())
    }

    fn rating(&self) -> String {
        crate::mark::rating(self.domain_tier, self.admiralty_reliability)
    }
}

/// Whether `name` is an organisation's, whose "and" and commas part nothing.
fn is_a_body(name: &str) -> bool {
    const MARKS: &str = "of for on the Administration Agency Association Board Bureau Center Centre Commission Committee Company Council Department Foundation Group Inc Institute Ministry Office Organisation Organization Service Society University";
    name.split([' ', ',', '.'])
        .any(|word| MARKS.split(' ').any(|mark| mark == word))
}

pub(crate) fn bibtex<'a>(sources: impl Iterator<Item = &'a SourceRecord>) -> String {
    joined(sources.map(bibtex_entry), "\n")
}

fn bibtex_entry(source: &SourceRecord) -> String {
    let text = |value: &Option<String>| value.as_deref().map(tex);
    // Styles print these as they are, so only what would end the field is encoded.
    let verbatim = |value: &str| {
        flatten(value)
            .replace('{', "%7B")
            .replace('}', "%7D")
            .replace('\\', "%5C")
    };
    let authors = Some(joined(
        source.authors().iter().map(|name| {
            if is_a_body(name) {
                format!("{{{}}}", tex(name))
            } else {
                tex(name)
            }
        }),
        " and ",
    ))
    .filter(|names| !names.is_empty());
    let fields = [
        (
            "title",
            Some(format!(
                "{{{}}}",
                tex(source.title.as_ref().unwrap_or(&source.url))
            )),
        ),
        ("author", authors),
        ("journal", text(&source.venue)),
        ("publisher", text(&source.publisher)),
        ("year", source.year()),
        ("doi", source.doi.as_deref().map(verbatim)),
        ("url", Some(verbatim(&source.url))),
        ("urldate", Some(source.accessed_date.to_string())),
        ("note", Some(source.rating())),
    ];
    let fields = fields
        .into_iter()
        .filter_map(|(name, value)| Some(format!("  {name} = {{{}}},\n", value?)));
    format!(
        "@{}{{{},\n{}}}\n",
        if source.venue.is_some() {
            "article"
        } else {
            "misc"
        },
        source.id,
        fields.collect::<String>()
    )
}

/// BibTeX counts even an escaped brace, so braces are spelt as words.
fn tex(text: &str) -> String {
    let spelt = |c: char| match c {
        '\\' => r"\textbackslash{}".to_owned(),
        '{' => r"\textbraceleft{}".to_owned(),
        '}' => r"\textbraceright{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '&' | '%' | '$' | '#' | '_' => format!(r"\{c}"),
        _ => c.to_string(),
    };
    flatten(text).chars().map(spelt).collect()
}

pub(crate) fn ris<'a>(sources: impl Iterator<Item = &'a SourceRecord>) -> String {
    joined(sources.map(ris_entry), "\r\n")
}

fn ris_entry(source: &SourceRecord) -> String {
    let kind = if source.venue.is_some() {
        "JOUR"
    } else {
        "ELEC"
    };
    let head = [
        ("TY", Some(kind.to_owned())),
        ("ID", Some(source.id.to_string())),
        ("TI", source.title.clone().or(Some(source.url.clone()))),
    ];
    let tail = [
        ("T2", source.venue.clone()),
        ("PB", source.publisher.clone()),
        ("PY", source.year()),
        ("DO", source.doi.clone()),
        ("UR", Some(source.url.clone())),
        (
            "Y2",
            Some(source.accessed_date.to_string().replace('-', "/")),
        ),
        ("N1", Some(source.rating())),
        ("ER", Some(String::new())),
    ];
    let fields = head
        .into_iter()
        .chain(source.authors().into_iter().map(|name| ("AU", Some(name))))
        .chain(tail);
    fields
        .filter_map(|(tag, value)| Some(format!("{tag}  - {}\r\n", flatten(&value?))))
        .collect()
}
