//! The title, authors, date and DOI: from what the file states, or else from its first page.

use admiralty_core::{Document, PartialDate};
use pdf_extract::decode_text_string;

use super::columns;
use super::file::File;
use super::page::{Page, Row, Span};
use super::words::Vocabulary;

/// How much larger than the body a title is set, at least.
const TITLE_SCALE: f64 = 1.15;
const MOST_AUTHOR_LINES: usize = 8;

pub(super) fn fill(document: &mut Document, file: &File, page: &Page) {
    let packet = (file.objects.catalog().ok())
        .and_then(|catalog| file.data(file.get(catalog, b"Metadata")?).ok())
        .unwrap_or_default();
    let packet = String::from_utf8_lossy(&packet);
    let xml = roxmltree::Document::parse(packet.trim_end_matches('\0')).ok();
    let xmp = |name: &str| {
        xml.as_ref()
            .map(|xml| property(xml, name))
            .unwrap_or_default()
    };
    let info = |key: &str| {
        let value = file.get(
            file.dictionary(&file.objects.trailer, b"Info")?,
            key.as_bytes(),
        )?;
        Some(tidy(&decode_text_string(value).ok()?))
    };
    let rows = columns::blocks(page, page.spans.clone()).concat();
    let lines: Vec<Span> = rows.iter().map(Row::joined).collect();
    let front = before_references(&lines);
    let large: Vec<Span> = rows.iter().map(without_small_print).collect();
    let heading = heading(&large, page.height);

    let stated_title = xmp("title")
        .into_iter()
        .take(1)
        .chain(info("Title"))
        .find(|title| is_title(title));
    document.title = stated_title.or_else(|| {
        let mut title = String::new();
        large[heading.clone()?]
            .iter()
            .for_each(|line| Vocabulary::default().join(&mut title, &line.text));
        Some(title)
    });

    let printed = heading
        .map(|heading| byline(&rows[heading.end..]))
        .unwrap_or_default();
    let stated = [Some(xmp("creator").join(", ")), info("Author")]
        .into_iter()
        .flatten()
        .find(|author| is_author(author));
    // Publishers often state the first author alone.
    let is_partial = |stated: &String| printed.len() > 1 && printed.contains(stated);
    document.author = stated
        .filter(|stated| !is_partial(stated))
        .or((!printed.is_empty()).then(|| printed.join(", ")));

    let date = |text: String| text.parse::<PartialDate>().ok();
    document.published = (page.sideways.iter().chain(front))
        .find_map(|span| {
            pattern!(r"^arXiv:\S+ +\[\S+\] +(.+)").captures(&span.text)?[1]
                .trim()
                .parse()
                .ok()
        })
        .or_else(|| {
            ["publicationDate", "coverDate"]
                .into_iter()
                .flat_map(xmp)
                .find_map(date)
        })
        .or_else(|| printed_date(front))
        .or_else(|| {
            let created = || {
                pattern!("[0-9]{8}")
                    .find(&info("CreationDate")?)?
                    .as_str()
                    .parse()
                    .ok()
            };
            let created: Option<PartialDate> =
                created().or_else(|| xmp("CreateDate").into_iter().find_map(date));
            // A scan or a reprint is made long after the work.
            match copyright_year(front) {
                Some(year) if created.is_none_or(|created| created.year() != year.year()) => {
                    Some(year)
                }
                _ => created,
            }
        });

    let stated = ["doi", "identifier"]
        .into_iter()
        .flat_map(xmp)
        .chain(["doi", "DOI", "Subject"].into_iter().filter_map(info));
    document.doi = stated
        .filter_map(|text| doi(&text))
        .next()
        .or_else(|| printed_doi(front, page));
}

/// The values of an XMP property, in whichever namespace.
fn property(xml: &roxmltree::Document, name: &str) -> Vec<String> {
    // The rest describe the images and files that the document was made from.
    let is_own = |node: &roxmltree::Node| {
        node.parent_element()
            .is_some_and(|parent| parent.has_tag_name("RDF"))
    };
    let mut values = Vec::new();
    for description in xml.descendants().filter(is_own) {
        let attributes = description
            .attributes()
            .filter(|attribute| attribute.name() == name);
        values.extend(attributes.map(|attribute| tidy(attribute.value())));
        let elements = description
            .children()
            .filter(|node| node.has_tag_name(name));
        let texts = elements
            .flat_map(|element| element.descendants())
            .filter(|node| node.is_text());
        values.extend(texts.filter_map(|node| node.text()).map(tidy));
    }
    values.retain(|value| !value.is_empty());
    values
}

fn tidy(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control() || c == '\u{FEFF}');
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Programs fill the field with file names, job numbers and placeholders.
fn is_title(title: &str) -> bool {
    let junk = pattern!(
        r"(?ix) ^microsoft\ \w+\ - | \.(?:docx?|pdf|dvi|tex|rtf|odt|indd|qx[dp]|pptx?|xlsx?|txt|e?ps|fm|html?)$
        | ^(?:untitled.*|no\ title|title|unknown|\(?anonymous\)?|(?:document|slide|layout|presentation|book)\ ?[0-9]*|powerpoint\ presentation)$
        | ^[!-~]*[_\\0-9][!-~]*$ | ^(?:doi|pii): | [0-9]\.\.[0-9]"
    );
    title.contains(char::is_alphabetic) && !junk.is_match(title)
}

/// Programs fill the field with the name of an account.
fn is_author(author: &str) -> bool {
    let junk = pattern!(
        r"^[!-~]*[_0-9.][!-~]*$|^[a-z]+$|(?i)^(?:.*\buser|admin\w*|owner|author|unknown|\(?anonymous\)?)$"
    );
    author.contains(char::is_alphabetic) && !junk.is_match(author)
}

fn without_small_print(row: &Row) -> Span {
    let mut row = row.clone();
    row.spans.retain(|span| span.size >= 0.8 * row.size);
    row.joined()
}

fn before_references(lines: &[Span]) -> &[Span] {
    let heading = pattern!(
        r"(?i)^[0-9. ]*(?:references|bibliography|works cited|literature cited|参考文献)\W*$"
    );
    &lines[..lines
        .iter()
        .position(|line| heading.is_match(&line.text))
        .unwrap_or(lines.len())]
}

/// The lines in the largest type on the upper part of the page, if they stand out.
fn heading(lines: &[Span], height: f64) -> Option<std::ops::Range<usize>> {
    let mut sizes: Vec<f64> = lines
        .iter()
        .flat_map(|line| std::iter::repeat_n(line.size, line.text.len()))
        .collect();
    sizes.sort_by(f64::total_cmp);
    let body = *sizes.get(sizes.len() / 4)?;
    let is_candidate = |line: &Span| {
        line.baseline < 0.6 * height
            && line.text.chars().filter(|c| c.is_alphabetic()).count() > 3
            && !line.text.starts_with("arXiv:")
    };
    let candidates = lines
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, line)| is_candidate(line));
    let (start, first) = candidates.max_by_key(|(_, line)| (line.size * 4.0).round() as i64)?;
    let goes_on = |above: &Span, below: &Span| {
        (above.size - below.size).abs() < 0.5
            && (0.0..2.0 * above.size).contains(&(below.baseline - above.baseline))
    };
    let count = lines[start..].chunk_by(goes_on).next()?.len();
    (count <= 5 && (first.size >= TITLE_SCALE * body || start == 0 && first.bold))
        .then_some(start..start + count)
}

/// The names in the rows under the title, in the type of the first of them.
fn byline(rows: &[Row]) -> Vec<String> {
    let (mut authors, mut size) = (Vec::new(), None);
    for row in rows.iter().take(MOST_AUTHOR_LINES) {
        let found: Option<Vec<_>> = row.spans.iter().map(|span| names(&span.text)).collect();
        match found {
            Some(found) if (*size.get_or_insert(row.size) - row.size).abs() < 0.3 => {
                authors.extend(found.concat())
            }
            _ => break,
        }
    }
    authors
}

/// The people that a line lists, if it holds nothing else.
fn names(line: &str) -> Option<Vec<String>> {
    let name = pattern!(
        r"^(?:\p{Lu}[\p{L}'’.-]* )(?:(?:\p{Lu}[\p{L}'’.-]*|van|von|de[lnr]?|d[aiu]|la|bin) ){0,3}\p{Lu}[\p{L}'’-]+$"
    );
    let other = pattern!(
        r"(?i)\b(?:univers\w+|institut\w*|department|school|college|cent(?:er|re)|lab\w*|inc|corporation|research|report|paper|abstract|introduction|summary|edition|version|draft|guide|manual|review|the|for|of)\b"
    );
    let line = pattern!(r"^(?i:by) |[\p{No}\p{Sm}*†‡§¶#$⁺]").replace_all(line, "");
    let parts = pattern!(r"[,;·&]|\band\b")
        .split(&line)
        .map(tidy)
        .filter(|part| part.len() > 1);
    parts
        .map(|part| (name.is_match(&part) && !other.is_match(&part)).then_some(part))
        .collect()
}

/// A date that is said to be that of publication, or that has a line to itself near the top.
fn printed_date(lines: &[Span]) -> Option<PartialDate> {
    let labelled = pattern!(
        r"(?i)(?:published(?: online| on)?|available online|publication date|date of publication|^date|^issued|발행일|発行日|发布日期):? *((?:[^ ]+ ?){1,3})"
    );
    let read = |text: &str| {
        text.trim_matches([' ', '.', ',', ';', '(', ')'])
            .parse::<PartialDate>()
            .ok()
    };
    lines
        .iter()
        .find_map(|line| read(&labelled.captures(&line.text)?[1]))
        .or_else(|| {
            let alone = lines
                .iter()
                .take(15)
                .filter_map(|line| read(&pattern!(r"^\w+day,? ").replace(&line.text, "")));
            alone.into_iter().find(|date| date.month().is_some())
        })
}

fn copyright_year(lines: &[Span]) -> Option<PartialDate> {
    let notice = pattern!(r"(?:©|Copyright\W*c?\W*) *((?:19|20)[0-9]{2})(?:$|[ ,.])");
    lines
        .iter()
        .find_map(|line| notice.captures(&line.text)?[1].parse().ok())
}

fn doi(text: &str) -> Option<String> {
    let mut doi = pattern!(r"\b10\.[0-9]{4,9}/[!-~]+")
        .find(text)?
        .as_str()
        .trim_end_matches(['.', ',', ';', ']']);
    if doi.matches(')').count() > doi.matches('(').count() {
        doi = doi.strip_suffix(')').unwrap_or(doi);
    }
    Some(doi.to_owned())
}

/// A work prints its own DOI on a line of its own, in a margin, or after "cite". One in running
/// text or in a note is another work's.
fn printed_doi(lines: &[Span], page: &Page) -> Option<String> {
    let own = pattern!(
        r"(?i)^(?:doi|digital object identifier|(?:https?://)?(?:dx\.)?doi\.org)|\bcit(?:e|ation)\b|©"
    );
    let is_note = |line: &Span| {
        pattern!(r"^(?:\[[0-9]+\]|[⁰¹²³⁴-⁹])|\bet al\b|\([12][0-9]{3}\)\.").is_match(&line.text)
    };
    let in_text = lines.iter().enumerate().filter(|&(index, line)| {
        let above = lines[..index]
            .last()
            .filter(|above| (0.0..1.5 * line.size).contains(&(line.baseline - above.baseline)));
        let is_in_margin = !(0.08..0.92).contains(&(line.baseline / page.height));
        is_in_margin && !line.text.starts_with(['[', '¹', '²', '³'])
            || own.is_match(&line.text) && !above.is_some_and(is_note)
    });
    let candidates = in_text.map(|(_, line)| line).chain(&page.sideways);
    // One that ends in a hyphen goes on in the next line.
    candidates
        .filter_map(|line| doi(&line.text))
        .find(|doi| !doi.ends_with('-'))
}
