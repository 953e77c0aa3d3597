//! Reads the writer's Markdown into blocks of sentences, each with the passages that it cites.

use admiralty_core::narrative::{Block, StatementKind};
use admiralty_evidence::text::sentences;

use crate::data::manuscript::{Line, Standing};
use crate::data::passage_id::PassageId;
use crate::data::wording::Wording;
use crate::write::judgement::reads_as_judgement;

/// What stands in a judgement's brackets, before its passages.
const JUDGEMENT: &str = "J";
const RUN_IN_WORDS: usize = 6;

pub(crate) fn blocks(markdown: &str) -> Vec<Block<Line>> {
    let (mut blocks, mut heading) = (Vec::<Block<Line>>::new(), None);
    let lines = Vec::from_iter(
        markdown
            .lines()
            .map(str::trim)
            .filter(|line| !line.starts_with("```")),
    );
    let outermost = lines
        .iter()
        .map(|line| hashes(line))
        .filter(|&level| level > 1)
        .min()
        .unwrap_or(1);
    let opens_a_block = |line: &str| hashes(line) > 0 || item(line).is_some();
    let goes_on = |a: &&str, b: &&str| {
        !is_rule(a)
            && hashes(a) == 0
            && a.starts_with('|') == b.starts_with('|')
            && !is_rule(b)
            && !opens_a_block(b)
    };
    let is_row = |line: &&str| line.starts_with('|');
    for group in lines.chunk_by(|a, b| goes_on(a, b) || (is_row(a) && is_row(b))) {
        let (first, text) = (group[0], group.join(" "));
        if is_row(&first) {
            blocks.extend(table(group));
        } else if let level @ 1.. = hashes(first) {
            let words = without_citations(&first[level..]).0;
            heading = Some(words.clone());
            // The report's title is its question.
            if level >= outermost {
                blocks.push(if level == outermost {
                    Block::Heading(words)
                } else {
                    Block::Subheading(words)
                });
            }
        } else if let Some((is_numbered, words)) = item(&text) {
            let paragraph = blocks.iter().rev().take(2).find_map(|block| {
                if let Block::Paragraph(lines) = block {
                    lines.last()
                } else {
                    None
                }
            });
            let lead_in = paragraph.filter(|line| line.wording.text.ends_with([':', '：']));
            let topic = lead_in
                .map(|line| line.wording.text.trim_end_matches([':', '：']).to_owned())
                .or(heading.clone());
            let lines = lines_of(
                words,
                &Wording {
                    topic,
                    ..Wording::default()
                },
                lead_in.map_or(&[], |line| &line.cites),
            );
            match (blocks.last_mut(), is_numbered) {
                (Some(Block::Steps(items)), true) | (Some(Block::Bullets(items)), false) => {
                    items.push(lines)
                }
                (_, true) => blocks.push(Block::Steps(vec![lines])),
                (_, false) => blocks.push(Block::Bullets(vec![lines])),
            }
        } else if !is_rule(first) {
            blocks.push(Block::Paragraph(lines_of(
                &text,
                &Wording {
                    topic: heading.clone(),
                    ..Wording::default()
                },
                &[],
            )));
        }
    }
    blocks
}

/// The sentences of `text`, each with the context of `like`. One that cites nothing takes its
/// neighbours' passages, or else the `inherited` ones.
pub(crate) fn lines_of(text: &str, like: &Wording, inherited: &[PassageId]) -> Vec<Line> {
    let (label, text) = run_in_label(text)
        .filter(|_| like.labels.is_none())
        .map_or((None, text), |(label, rest)| (Some(label), rest));
    let (words, marks) = without_citations(text);
    let ranges = sentences(&words);
    let mut own = vec![Vec::new(); ranges.len()];
    for (at, mark) in &marks {
        if let Some(own) = own.get_mut(
            ranges
                .partition_point(|range| range.start < *at)
                .saturating_sub(1),
        ) {
            own.push(*mark);
        }
    }
    let nearby = PassageId::all_in(&Vec::from_iter(marks.iter().map(|(_, mark)| *mark)).join(" "));
    let mut before = like.before.clone();
    let line = |(range, marks): (std::ops::Range<usize>, Vec<&str>)| {
        let (text, cites) = (
            words[range].trim().to_owned(),
            PassageId::all_in(&marks.join(" ")),
        );
        let kind = match marks.iter().any(|mark| mark.starts_with(JUDGEMENT)) {
            _ if text.ends_with([':', '：']) && like.labels.is_none() => StatementKind::LeadIn,
            false if !cites.is_empty() || !reads_as_judgement(&text) => StatementKind::Fact,
            _ => StatementKind::Judgement,
        };
        let cites = [&cites[..], &nearby, inherited]
            .into_iter()
            .find(|ids| !ids.is_empty())
            .unwrap_or_default()
            .to_vec();
        Line {
            wording: Wording {
                before: before.replace(text.clone()),
                text,
                ..like.clone()
            },
            cites,
            kind,
            standing: Standing::Unchecked,
        }
    };
    let lead_in = label.map(|label| Line {
        wording: Wording {
            text: format!("{}:", label.replace('`', "")),
            ..like.clone()
        },
        cites: nearby.clone(),
        kind: StatementKind::LeadIn,
        standing: Standing::Unchecked,
    });
    lead_in
        .into_iter()
        .chain(ranges.into_iter().zip(own).map(line))
        .collect()
}

/// The few bold words that open `text` and only label it, and the rest.
fn run_in_label(text: &str) -> Option<(&str, &str)> {
    let (bold, rest) = text.strip_prefix("**")?.split_once("**")?;
    let (label, rest) = match rest.strip_prefix(':') {
        Some(rest) => (bold, rest),
        None => (bold.strip_suffix(['.', ':'])?, rest),
    };
    let is_label = label.split(' ').count() <= RUN_IN_WORDS && !label.contains('[');
    (is_label && rest.starts_with(' ') && !rest.trim_start().starts_with('['))
        .then_some((label, rest))
}

/// A line as the writer would have typed it.
pub(crate) fn typed(line: &Line) -> String {
    let ids = Vec::from_iter(line.cites.iter().map(ToString::to_string)).join(", ");
    match line.kind {
        StatementKind::Judgement => format!("{} [{JUDGEMENT}: {ids}]", line.wording.text),
        _ if ids.is_empty() => line.wording.text.clone(),
        _ => format!("{} [{ids}]", line.wording.text),
    }
}

fn table(rows: &[&str]) -> Option<Block<Line>> {
    let cells = |row: &str| {
        Vec::from_iter(
            row.trim_matches('|')
                .split('|')
                .map(|cell| cell.trim().to_owned()),
        )
    };
    let mut rows = rows
        .iter()
        .filter(|row| !is_rule(row))
        .map(|row| cells(row));
    let (columns, cited): (Vec<_>, Vec<_>) = rows
        .next()?
        .iter()
        .map(|cell| (without_citations(cell).0, PassageId::all_in(cell)))
        .unzip();
    let row = |cells: Vec<String>| {
        let label = without_citations(cells.first()?).0;
        let cell = |at: usize| {
            let inherited = [PassageId::all_in(&cells.join(" ")), cited[at].clone()].concat();
            lines_of(
                cells.get(at).map_or("", String::as_str),
                &Wording::of_cell(&label, &columns[at], ""),
                &inherited,
            )
        };
        let cells = (1..columns.len()).map(cell).collect();
        Some((label, cells))
    };
    let rows = rows.filter_map(row).collect();
    Some(Block::Table { columns, rows })
}

/// The words without emphasis or citations, and what each citation held, with the offset at which it stood.
fn without_citations(text: &str) -> (String, Vec<(usize, &str)>) {
    let (mut words, mut marks) = (String::new(), Vec::new());
    let bare = |text: &str| text.replace("**", "").replace('`', "");
    let mut rest = text.trim();
    while let Some((before, (mark, after))) = rest
        .split_once('[')
        .and_then(|(before, more)| Some((before, more.split_once(']')?)))
    {
        let is_judgement = mark
            .strip_prefix(JUDGEMENT)
            .is_some_and(|more| more.is_empty() || more.starts_with([':', ',', ';', ' ']));
        if is_judgement || !PassageId::all_in(mark).is_empty() {
            words.push_str(bare(before).trim_end());
            marks.push((words.len(), mark));
        } else {
            words.push_str(&bare(&rest[..rest.len() - after.len()]));
        }
        rest = after;
    }
    (words + &bare(rest), marks)
}

fn hashes(line: &str) -> usize {
    line.split_once(' ')
        .filter(|(marks, _)| marks.chars().all(|c| c == '#'))
        .map_or(0, |(marks, _)| marks.len())
}

/// Whether a line opens a numbered item or a bullet, and its words.
fn item(line: &str) -> Option<(bool, &str)> {
    let (marker, words) = line.split_once(' ')?;
    let is_numbered = marker
        .strip_suffix(['.', ')'])
        .is_some_and(|digits| digits.parse::<u8>().is_ok());
    (is_numbered || matches!(marker, "-" | "*" | "+")).then_some((is_numbered, words))
}

fn is_rule(line: &str) -> bool {
    line.chars().all(|c| "-=*_|: ".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bold_label_leads_in_and_is_no_claim() {
        let lines = lines_of(
            "**Fares.** A ticket costs 4 crowns [S1.3].",
            &Wording::default(),
            &[],
        );
        assert_eq!(
            Vec::from_iter(lines.iter().map(typed)),
            ["Fares: [S1.3]", "A ticket costs 4 crowns. [S1.3]"]
        );
    }

    #[test]
    fn sentences_cells_and_items_get_their_citations_and_context() {
        let text = "# Title\r\n## Advice\r\nTake the **ferry** [J: S1.1]. It is cheap. It sails daily.[S1.2]\n\n\
            | | Ferry |\n|--|--|\n| Fare | 4 crowns [S1.3] |\n\nTo board [S2.1]:\n1. Buy a ticket.\n2. Queue\n   at the gate [S2.2].";
        let blocks = blocks(text);
        let lines = Vec::from_iter(blocks.iter().flat_map(Block::sentences));
        assert_eq!(
            Vec::from_iter(lines.iter().map(|line| typed(line))),
            [
                "Take the ferry. [J: S1.1]",
                "It is cheap. [S1.1, S1.2]",
                "It sails daily. [S1.2]",
                "4 crowns [S1.3]",
                "To board: [S2.1]",
                "Buy a ticket. [S2.1]",
                "Queue at the gate. [S2.2]"
            ]
        );
        assert_eq!(blocks[0], Block::Heading("Advice".to_owned()));
        assert_eq!(
            (
                lines[3].wording.labels.as_deref(),
                lines[6].wording.topic.as_deref()
            ),
            (Some("Ferry, Fare"), Some("To board"))
        );
    }
}
