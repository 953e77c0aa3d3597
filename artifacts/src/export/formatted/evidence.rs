//! What the reader shows for a claim: its grade, the reason, and the quotes in their sources.

use admiralty::Grade;
use admiralty_core::internal::exhibits::TableExcerpt;
use admiralty_core::{SourceId, Stance};

use super::chrome::{self, both};
use super::{Snapshots, each, escaped, link};
use crate::records::{ClaimRecord, QuoteRecord, SourceRecord};
use crate::text::{is_web, shorten};
use crate::verify::{Run, rebuild};

/// How much of a source is shown on each side of a quote.
const CONTEXT_CHARS: usize = 220;
const NAME_CHARS: usize = 160;

/// One template a claim, for the script to copy into the panel.
pub(super) fn templates(run: &Run, snapshots: &Snapshots) -> String {
    let Some(trailer) = &run.trailer else {
        return String::new();
    };
    let report = rebuild(run, trailer);
    each(run.claims.iter().zip(&report.claims), |(record, claim)| {
        template(run, record, report.grade(claim), snapshots)
    })
}

fn template(run: &Run, claim: &ClaimRecord, grade: Grade, snapshots: &Snapshots) -> String {
    let side = |class: &str, heading: String, ids: &[SourceId]| {
        let sources = ids.iter().filter_map(|id| run.sources.get(id));
        let cards = each(sources, |source| {
            card(claim, source, snapshots) + &repeated(run, claim, source)
        });
        if cards.is_empty() {
            cards
        } else {
            format!(r#"<section class="{class}"><h3>{heading}</h3>{cards}</section>"#)
        }
    };
    let (support, against) = (grade.counts().support(), grade.counts().against());
    format!(
        r#"<template id="evidence-{id}"><p><span class="grade g{number}">{number} · {label}</span> <small>{id}</small></p><h2>{text}</h2><p class="why">{why} {counts}</p>{}{}{}</template>"#,
        side("for", both("For", "支持"), &claim.supporting_source_ids),
        side(
            "against",
            both("Against", "反对"),
            &claim.contradicting_source_ids
        ),
        side(
            "echo",
            both("Repeats, not counted again", "转述，不重复计数"),
            &claim.echo_source_ids
        ),
        id = claim.claim_id,
        number = grade.credibility().number(),
        label = chrome::grade(grade.credibility()),
        text = escaped(&claim.claim_text),
        why = chrome::reason(grade.rule()),
        counts = both(
            &format!("Counted: {support} for, {against} against."),
            &format!("计入：支持 {support}，反对 {against}。")
        ),
    )
}

/// For an echo, the source that it repeats.
fn repeated(run: &Run, claim: &ClaimRecord, echo: &SourceRecord) -> String {
    let counted = || {
        claim
            .supporting_source_ids
            .iter()
            .filter_map(|id| run.sources.get(id))
    };
    let original = counted()
        .find(|source| source.origin == echo.origin)
        .or_else(|| counted().next());
    each(
        original.filter(|_| claim.echo_source_ids.contains(&echo.id)),
        |source| {
            format!(
                r#"<p class="about">{} {}</p>"#,
                both("It repeats:", "转述自："),
                escaped(&shorten(
                    source.title.as_ref().unwrap_or(&source.url),
                    NAME_CHARS
                ))
            )
        },
    )
}

fn card(claim: &ClaimRecord, source: &SourceRecord, snapshots: &Snapshots) -> String {
    let name = |text: &str| escaped(&shorten(text, NAME_CHARS));
    let mut title = name(source.title.as_ref().unwrap_or(&source.url));
    if is_web(&source.url) {
        title = link(&source.url, &title);
    }
    let snapshot = source.snapshot_sha256.and_then(|hash| snapshots.get(&hash));
    let quotes = claim
        .quotes
        .iter()
        .filter(|quote| quote.source_id == source.id);
    format!(
        r#"<div class="card"><cite>{title}</cite><p class="about"><b>{} · {}</b> {}{}</p>{}</div>"#,
        chrome::tier(source.domain_tier),
        source.admiralty_reliability,
        each(&source.publisher, |it| name(it) + " · "),
        source
            .published_date
            .map_or_else(chrome::undated, |date| date.to_string()),
        each(quotes, |quote| place(quote, source)
            + &quote
                .table
                .as_ref()
                .map_or_else(|| passage(quote, snapshot), table)),
    )
}

/// A quote's page. The script makes a link of it where a server has the file.
fn place(quote: &QuoteRecord, source: &SourceRecord) -> String {
    each(quote.page, |page| {
        let words = both(&format!("Page {page}"), &format!("第 {page} 页"));
        let anchor = match is_web(&source.url) {
            true => link(&format!("{}#page={page}", source.url), &words),
            false => format!(
                r#"<a data-file="{}#page={page}" target="_blank">{words}</a>"#,
                source.id
            ),
        };
        format!(r#"<p class="about">{anchor}</p>"#)
    })
}

fn table(excerpt: &TableExcerpt) -> String {
    let rows = each(excerpt.rows.iter().enumerate(), |(row, cells)| {
        let cells = each(cells.iter().enumerate(), |(column, cell)| match row {
            0 => format!("<th>{}</th>", escaped(cell)),
            _ if excerpt.marked.contains(&[row, column]) => {
                format!("<td><mark>{}</mark></td>", escaped(cell))
            }
            _ => format!("<td>{}</td>", escaped(cell)),
        });
        format!("<tr>{cells}</tr>")
    });
    format!(
        r#"<div class="table" tabindex="0"><table><caption>{}</caption>{rows}</table></div>"#,
        escaped(&excerpt.caption)
    )
}

fn passage(quote: &QuoteRecord, snapshot: Option<&String>) -> String {
    let (before, after) = snapshot
        .and_then(|text| surroundings(quote, text))
        .unwrap_or_default();
    let class = if quote.stance == Stance::Supports {
        "supports"
    } else {
        "contradicts"
    };
    format!(
        r#"<blockquote class="{class}" dir="auto">{}<mark>{}</mark>{}</blockquote>"#,
        escaped(&before),
        escaped(&quote.quote),
        escaped(&after)
    )
}

/// The text on each side, if the quote is where it is said to be.
fn surroundings(quote: &QuoteRecord, text: &str) -> Option<(String, String)> {
    let (start, _) = text.char_indices().nth(quote.char_range[0])?;
    let (before, rest) = text.split_at(start);
    let after = rest.strip_prefix(&quote.quote)?;
    let before = clipped(before.chars().rev()).into_iter().rev().collect();
    Some((before, clipped(after.chars()).into_iter().collect()))
}

/// The first characters, ending between words where the script has spaces.
fn clipped(mut chars: impl Iterator<Item = char>) -> Vec<char> {
    let mut kept: Vec<_> = chars.by_ref().take(CONTEXT_CHARS).collect();
    if chars.next().is_some() {
        let space = kept.iter().rposition(|c| c.is_whitespace());
        kept.truncate(
            space
                .filter(|&at| at > CONTEXT_CHARS / 2)
                .unwrap_or(CONTEXT_CHARS),
        );
        kept.push('…');
    }
    kept
}
