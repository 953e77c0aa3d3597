//! The report as Office Open XML.

use std::io::{self, Cursor, Write};

use admiralty_core::Language;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::document::{Block, Document, Span};
use super::{each, escaped, language};
use crate::verify::Run;

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const STYLES: &str = include_str!("styles.xml");
/// The parts beside the document itself.
const PARTS: [&str; 4] = ["styles", "numbering", "footnotes", "settings"];
/// Lengths are in twentieths of a point. This is A4 less its margins.
const TEXT_WIDTH: usize = 9026;
const A4: &str = r#"<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>"#;
const SEPARATORS: &str = r#"<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote><w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>"#;
const SETTINGS: &str = r#"<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr><w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>"#;
const RAISED: &str = r#"<w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr>"#;

pub(super) fn package(run: &Run) -> io::Result<Vec<u8>> {
    let document = Document::parse(&run.report);
    let mut writer = Writer {
        notes: &document.notes,
        cited: Vec::new(),
        lists: Vec::new(),
    };
    let body = writer.blocks(&document.blocks, "Normal", 0);
    let east_asian = if language(run) == Language::Japanese {
        "ja-JP"
    } else {
        "zh-CN"
    };
    let styles = STYLES
        .replace("{language}", &language(run).to_string())
        .replace("{east_asian}", east_asian);
    let part = |root: &str, inner: &str| {
        format!(r#"<w:{root} xmlns:w="{SCHEMAS}/wordprocessingml/2006/main">{inner}</w:{root}>"#)
    };
    let files = [
        ("[Content_Types].xml", content_types()),
        (
            "_rels/.rels",
            relationships([("officeDocument", "word/document")]),
        ),
        (
            "word/_rels/document.xml.rels",
            relationships(PARTS.map(|name| (name, name))),
        ),
        (
            "word/document.xml",
            part("document", &format!("<w:body>{body}{A4}</w:body>")),
        ),
        ("word/styles.xml", styles),
        ("word/footnotes.xml", part("footnotes", &writer.footnotes())),
        ("word/numbering.xml", part("numbering", &writer.numbering())),
        ("word/settings.xml", part("settings", SETTINGS)),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        write!(
            zip,
            r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{xml}"#
        )?;
    }
    Ok(zip.finish()?.into_inner())
}

fn content_types() -> String {
    let parts = [("document", "document.main")]
        .into_iter()
        .chain(PARTS.map(|name| (name, name)));
    let parts = each(parts, |(name, kind)| {
        format!(
            r#"<Override PartName="/word/{name}.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"/>"#
        )
    });
    format!(
        r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{parts}</Types>"#
    )
}

fn relationships<const N: usize>(parts: [(&str, &str); N]) -> String {
    let parts = each(parts, |(kind, name)| {
        format!(
            r#"<Relationship Id="{kind}" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{name}.xml"/>"#
        )
    });
    format!(
        r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{parts}</Relationships>"#
    )
}

fn paragraph(style: &str, properties: &str, runs: &str) -> String {
    format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{runs}</w:p>"#)
}

fn text_run(properties: &str, text: &str) -> String {
    format!(
        r#"<w:r>{properties}<w:t xml:space="preserve">{}</w:t></w:r>"#,
        escaped(text)
    )
}

fn field(instruction: &str, runs: &str) -> String {
    let [begin, separate, end] = ["begin", "separate", "end"]
        .map(|kind| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#));
    format!(
        r#"{begin}<w:r><w:instrText xml:space="preserve"> {} </w:instrText></w:r>{separate}{runs}{end}"#,
        escaped(instruction)
    )
}

#[derive(Clone, Copy, Default)]
struct Face {
    link: bool,
    bold: bool,
    italic: bool,
}

impl Face {
    fn properties(self) -> String {
        let all = [
            (self.link, r#"<w:rStyle w:val="Hyperlink"/>"#),
            (self.bold, "<w:b/>"),
            (self.italic, "<w:i/>"),
        ];
        let set: String = all
            .into_iter()
            .filter_map(|(on, xml)| on.then_some(xml))
            .collect();
        format!("<w:rPr>{set}</w:rPr>")
    }
}

struct Writer<'a> {
    notes: &'a [(String, Vec<Span>)],
    /// Places in `notes`, in the order in which they are first cited.
    cited: Vec<usize>,
    /// Whether each list so far is numbered, and how deep it lies.
    lists: Vec<(bool, usize)>,
}

impl Writer<'_> {
    fn blocks(&mut self, blocks: &[Block], style: &str, depth: usize) -> String {
        each(blocks, |block| match block {
            Block::Heading(1, text) => paragraph("Title", "", &self.runs(text, Face::default())),
            Block::Heading(level, text) => paragraph(
                if *level == 2 { "Heading1" } else { "Heading2" },
                "",
                &self.runs(text, Face::default()),
            ),
            Block::Paragraph(text) => paragraph(style, "", &self.runs(text, Face::default())),
            Block::Notice(inner) => self.blocks(inner, "Quote", depth),
            Block::List { numbered, items } => self.list(*numbered, items, depth + 1),
            Block::Table(rows) => self.table(rows),
            Block::Notes => self.source_list(),
        })
    }

    /// Numbered as the footnotes are, each with its id in the other files.
    fn source_list(&mut self) -> String {
        let uncited = (0..self.notes.len()).filter(|note| !self.cited.contains(note));
        let order = Vec::from_iter(self.cited.iter().copied().chain(uncited));
        each((1..).zip(order), |(number, note)| {
            let (label, text) = &self.notes[note];
            let start = text_run("", &format!("[{number}] S{label:0>3} · "));
            paragraph(
                "Bibliography",
                "",
                &(start + &self.runs(text, Face::default())),
            )
        })
    }

    fn list(&mut self, numbered: bool, items: &[Vec<Block>], depth: usize) -> String {
        self.lists.push((numbered, depth));
        let marker = format!(
            r#"<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{}"/></w:numPr>"#,
            self.lists.len()
        );
        each(items, |item| match &item[..] {
            [Block::Paragraph(text), rest @ ..] => {
                paragraph("Normal", &marker, &self.runs(text, Face::default()))
                    + &self.blocks(rest, "Normal", depth)
            }
            all => self.blocks(all, "Normal", depth),
        })
    }

    fn table(&mut self, rows: &[Vec<Vec<Span>>]) -> String {
        let columns = rows.first().map_or(1, Vec::len).max(1);
        let grid = format!(r#"<w:gridCol w:w="{}"/>"#, TEXT_WIDTH / columns).repeat(columns);
        let rows = each(rows.iter().enumerate(), |(place, cells)| {
            let face = Face {
                bold: place == 0,
                ..Face::default()
            };
            let head = if place == 0 {
                "<w:trPr><w:tblHeader/></w:trPr>"
            } else {
                ""
            };
            let cells = each(cells, |cell| {
                format!(
                    "<w:tc>{}</w:tc>",
                    paragraph("TableText", "", &self.runs(cell, face))
                )
            });
            format!("<w:tr>{head}{cells}</w:tr>")
        });
        // Word joins two tables that have no paragraph between them.
        format!(
            r#"<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="5000" w:type="pct"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl><w:p/>"#
        )
    }

    fn runs(&mut self, spans: &[Span], face: Face) -> String {
        each(spans.iter().enumerate(), |(place, span)| match span {
            Span::Text(text) => text_run(&face.properties(), text),
            Span::Strong(inner) => self.runs(inner, Face { bold: true, ..face }),
            Span::Emphasis(inner) => self.runs(
                inner,
                Face {
                    italic: true,
                    ..face
                },
            ),
            Span::Claim(_, inner) => self.runs(inner, face),
            Span::Section(_) => String::new(),
            Span::Link(url, inner) => {
                let url = url.replace('"', "%22").replace('\\', "%5C");
                field(
                    &format!("HYPERLINK \"{url}\""),
                    &self.runs(inner, Face { link: true, ..face }),
                )
            }
            Span::Note(label) => match spans[..place].last() {
                Some(Span::Note(_)) => text_run(RAISED, ",") + &self.citation(label),
                _ => self.citation(label),
            },
        })
    }

    /// A source's first citation is a footnote, and each later one a cross-reference to it.
    fn citation(&mut self, label: &str) -> String {
        let Some(note) = self.notes.iter().position(|(known, _)| known == label) else {
            return String::new();
        };
        if let Some(place) = self.cited.iter().position(|&it| it == note) {
            let id = place + 1;
            return field(
                &format!(r"NOTEREF _Ref{id} \f \h"),
                &text_run(RAISED, &id.to_string()),
            );
        }
        self.cited.push(note);
        let id = self.cited.len();
        format!(
            r#"<w:bookmarkStart w:id="{id}" w:name="_Ref{id}"/><w:r>{RAISED}<w:footnoteReference w:id="{id}"/></w:r><w:bookmarkEnd w:id="{id}"/>"#
        )
    }

    fn footnotes(&self) -> String {
        // It knows no notes, since a footnote may not hold another.
        let mut inner = Writer {
            notes: &[],
            cited: Vec::new(),
            lists: Vec::new(),
        };
        SEPARATORS.to_owned()
            + &each((1..).zip(&self.cited), |(id, &note)| {
                let runs = format!(
                    "<w:r>{RAISED}<w:footnoteRef/></w:r>{}{}",
                    text_run("", " "),
                    inner.runs(&self.notes[note].1, Face::default())
                );
                format!(
                    r#"<w:footnote w:id="{id}">{}</w:footnote>"#,
                    paragraph("FootnoteText", "", &runs)
                )
            })
    }

    fn numbering(&self) -> String {
        let kinds = each((1..).zip(&self.lists), |(id, &(numbered, depth))| {
            let (format, text) = if numbered {
                ("decimal", "%1.")
            } else {
                ("bullet", "•")
            };
            format!(
                r#"<w:abstractNum w:abstractNumId="{id}"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/><w:pPr><w:ind w:left="{}" w:hanging="360"/></w:pPr></w:lvl></w:abstractNum>"#,
                depth * 420
            )
        });
        kinds
            + &each(1..=self.lists.len(), |id| {
                format!(r#"<w:num w:numId="{id}"><w:abstractNumId w:val="{id}"/></w:num>"#)
            })
    }
}
