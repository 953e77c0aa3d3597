//! The reader: one page with the report, its evidence, and a policy that lets it load nothing.

use std::collections::BTreeMap;

use admiralty_core::{ClaimId, Credibility, Language};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::chrome::{self, both};
use super::document::{Block, Document, Span, plain};
use super::{Snapshots, charts, each, escaped, evidence, language, link, series};
use crate::Verification;
use crate::mark::{Section, grade_sign};
use crate::text::joined;
use crate::verify::Run;

const LONG_TITLE_BYTES: usize = 120;
const STYLE: &str = include_str!("../../../web/reader.css");
const SCRIPT: &str = include_str!("../../../web/reader.js");

pub(super) fn page(run: &Run, found: &Verification, snapshots: &Snapshots) -> String {
    let document = Document::parse(&run.report);
    let grades = Grades {
        by_claim: run
            .claims
            .iter()
            .map(|claim| (claim.claim_id, claim.admiralty_credibility))
            .collect(),
        notes: &document.notes,
    };
    let first_section = document
        .blocks
        .iter()
        .position(|block| matches!(block, Block::Heading(2, _)));
    let (opening, sections) = document.blocks.split_at(first_section.unwrap_or(0));
    let sections = sections.chunk_by(|_, next| !matches!(next, Block::Heading(2, _)));
    let sections = each(sections, |blocks| match blocks {
        [heading, rest @ ..] if heading.opens(Section::Methodology) => format!(
            r#"<details class="method"><summary>{}</summary>{}{}</details>"#,
            grades.blocks(std::slice::from_ref(heading)),
            charts::charts(run, &found.gates),
            grades.blocks(rest)
        ),
        [heading, ..] if heading.opens(Section::Summary) => {
            grades.blocks(blocks) + &series::charts(run)
        }
        _ => grades.blocks(blocks),
    });
    // A browser hashes these after it has made line ends uniform.
    let [style, script] = [STYLE, SCRIPT].map(|source| source.replace("\r\n", "\n"));
    let [style_hash, script_hash] =
        [&style, &script].map(|source| BASE64_STANDARD.encode(Sha256::digest(source)));
    format!(
        r#"<!doctype html>
<html lang="{language}" data-lang="{chrome}"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{style_hash}'; script-src 'sha256-{script_hash}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="referrer" content="no-referrer">
<title>{title}</title><style>{style}</style></head>
<body><main><header>{opening}{warning}</header>{filter}
<article>{sections}</article></main>
<aside id="evidence" tabindex="-1" aria-labelledby="evidence-title"><div class="bar"><b id="evidence-title">{evidence}</b><button id="close" type="button">{close}</button></div>
<div id="evidence-body"></div><p class="hint">{hint}</p></aside>
{templates}<script>{script}</script></body></html>
"#,
        language = language(run),
        chrome = if language(run) == Language::Chinese {
            "zh"
        } else {
            "en"
        },
        title = escaped(&document.title()),
        opening = grades.blocks(opening),
        warning = warning(found),
        filter = if run.trailer.is_some() {
            grades.filter()
        } else {
            String::new()
        },
        evidence = both("Evidence", "证据"),
        close = both("Close", "关闭"),
        hint = both(
            "Select any claim to see its grade, the reason for it, and what each source says.",
            "选择任意一条陈述，查看其评级、理由和各来源的原文。"
        ),
        templates = evidence::templates(run, snapshots),
    )
}

fn warning(found: &Verification) -> String {
    if found.passed() {
        return String::new();
    }
    let words = both(
        "This report fails its re-check. Run deep-research verify to see why.",
        "本报告未通过复核。运行 deep-research verify 可查看原因。",
    );
    format!(r#"<blockquote role="alert">{words}</blockquote>"#)
}

/// Writes the report's text, with each claim in the colour of its grade.
struct Grades<'a> {
    by_claim: BTreeMap<ClaimId, Credibility>,
    notes: &'a [(String, Vec<Span>)],
}

impl Grades<'_> {
    fn filter(&self) -> String {
        let mut counts = BTreeMap::new();
        for &grade in self.by_claim.values() {
            counts.entry(grade.number()).or_insert((grade, 0)).1 += 1;
        }
        if counts.is_empty() {
            return String::new();
        }
        let buttons = each(counts, |(number, (grade, count))| {
            format!(
                r#"<button type="button" class="g{number}" data-filter="{number}" aria-pressed="false">{} <b>{count}</b></button>"#,
                chrome::grade(grade)
            )
        });
        format!(
            r#"<div class="filter" role="group" aria-labelledby="filter-title"><span id="filter-title">{}</span>{buttons}</div>"#,
            both("Show only", "只看")
        )
    }

    fn blocks(&self, blocks: &[Block]) -> String {
        each(blocks, |block| match block {
            Block::Heading(1, text) if plain(text).len() > LONG_TITLE_BYTES => {
                format!("\n<h1 class=\"long\">{}</h1>", self.spans(text, None))
            }
            Block::Heading(level, text) => {
                format!("\n<h{level}>{}</h{level}>", self.spans(text, None))
            }
            Block::Notes => {
                let note = |(label, text): &(String, Vec<Span>)| {
                    format!(
                        r#"<li id="note-{0}" tabindex="-1"><b>[{0}]</b> <span>{1}</span></li>"#,
                        escaped(label),
                        self.spans(text, None)
                    )
                };
                format!(r#"<ul class="notes">{}</ul>"#, each(self.notes, note))
            }
            Block::Paragraph(text) => format!("<p>{}</p>", self.spans(text, None)),
            Block::Notice(inner) => format!("<blockquote>{}</blockquote>", self.blocks(inner)),
            Block::List { numbered, items } => {
                let tag = if *numbered { "ol" } else { "ul" };
                format!(
                    "<{tag}>{}</{tag}>",
                    each(items, |item| format!("<li>{}</li>", self.blocks(item)))
                )
            }
            Block::Table(rows) => {
                let row = |tag: &str, cells: &[Vec<Span>]| {
                    format!(
                        "<tr>{}</tr>",
                        each(cells, |cell| format!(
                            "<{tag}>{}</{tag}>",
                            self.spans(cell, None)
                        ))
                    )
                };
                format!(
                    r#"<div class="table" tabindex="0"><table><thead>{}</thead><tbody>{}</tbody></table></div>"#,
                    each(rows.first(), |cells| row("th", cells)),
                    each(rows.iter().skip(1), |cells| row("td", cells))
                )
            }
        })
    }

    /// `within` is the grade of the claim that they are part of.
    fn spans(&self, spans: &[Span], within: Option<Credibility>) -> String {
        let markup = |span: &Span| match span {
            Span::Text(text) => escaped(text),
            Span::Strong(inner) => format!("<strong>{}</strong>", self.spans(inner, within)),
            Span::Emphasis(inner) => format!("<em>{}</em>", self.spans(inner, within)),
            Span::Link(url, inner) => link(url, &self.spans(inner, within)),
            // A claim is one button, which may hold no link. Its panel has the sources.
            Span::Note(label) if within.is_some() => format!("<sup>{}</sup>", escaped(label)),
            Span::Note(label) => format!(
                r##"<sup><a href="#note-{0}">{0}</a></sup>"##,
                escaped(label)
            ),
            Span::Claim(ids, inner) => self.claim(ids, inner),
            Span::Section(_) => String::new(),
        };
        let are_notes = |a: &Span, b: &Span| matches!((a, b), (Span::Note(_), Span::Note(_)));
        each(spans.chunk_by(are_notes), |group| {
            joined(group.iter().map(markup), r#"<sup class="comma">,</sup>"#)
        })
    }

    fn claim(&self, ids: &[ClaimId], line: &[Span]) -> String {
        let (id, grades) = (
            joined(ids, " "),
            ids.iter().filter_map(|id| self.by_claim.get(id)),
        );
        let Some(&grade) = grades.max_by_key(|grade| grade.number()) else {
            return self.spans(line, None);
        };
        let is_label = |span: &Span| matches!(span, Span::Strong(_));
        let is_sign =
            |span: &Span| matches!(span, Span::Text(text) if text.starts_with(grade_sign(grade)));
        let at = line.iter().position(|span| is_label(span) || is_sign(span));
        let (text, rest) = line.split_at(at.unwrap_or(line.len()));
        let (label, remarks) = rest.split_at(usize::from(rest.first().is_some_and(is_label)));
        let [text, label, remarks] =
            [text, label, remarks].map(|part| self.spans(part, Some(grade)));
        format!(
            r#"<span class="claim g{0}" data-claim="{id}" data-grade="{0}" role="button" tabindex="0" aria-controls="evidence" aria-expanded="false"><span>{text}</span>{label}<small>{remarks}</small></span>"#,
            grade.number()
        )
    }
}
