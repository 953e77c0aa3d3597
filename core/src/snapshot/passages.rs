//! Cuts a text into passages: a paragraph or a few, or some rows of one table.

use std::ops::Range;

use super::Snapshot;
use crate::text::sentences;

/// Paragraphs and rows are gathered up to this size.
const USUAL_BYTES: usize = 1_000;
/// A longer paragraph is cut between its sentences. This is about what a reranker can read.
const LONGEST_PARAGRAPH_BYTES: usize = 2_400;
/// Text that runs on for longer has no sentences, and is cut between words.
const LONGEST_SENTENCE_BYTES: usize = 8_000;

pub(super) fn cut(snapshot: &Snapshot) -> Vec<Range<usize>> {
    let headings = &snapshot.structure.headings;
    let is_heading = |at: usize| {
        headings
            .binary_search_by_key(&at, |it| it.bytes.start)
            .is_ok()
    };
    let table = |at: usize| snapshot.table_at(at).map(|table| table.bytes().start);
    let (mut starts, mut has_body) = (vec![0], false);
    let mut open_table = table(0);
    for piece in paragraphs(&snapshot.text).flat_map(|it| pieces(&snapshot.text, it)) {
        let open = starts.last().copied().unwrap_or(0);
        let (is_heading, table) = (is_heading(piece.start), table(piece.start));
        // Headings stay with the text under them, unless there is no end to them.
        let is_full =
            piece.end - open > USUAL_BYTES && (has_body || piece.start - open > USUAL_BYTES);
        if piece.start > open && (table != open_table || is_full || (has_body && is_heading)) {
            starts.push(piece.start);
            has_body = false;
        }
        has_body |= !is_heading;
        open_table = table;
    }
    let ends = starts.iter().skip(1).copied().chain([snapshot.text.len()]);
    starts
        .iter()
        .zip(ends)
        .map(|(&start, end)| start..end)
        .collect()
}

fn paragraphs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    let all = text.split_inclusive("\n\n").map(move |paragraph| {
        end += paragraph.len();
        end - paragraph.len()..end
    });
    all.filter(|bytes| !text[bytes.clone()].trim().is_empty())
}

/// The stretches of a paragraph that stay together.
fn pieces(text: &str, paragraph: Range<usize>) -> Vec<Range<usize>> {
    if paragraph.len() <= LONGEST_PARAGRAPH_BYTES {
        return vec![paragraph];
    }
    let mut pieces = Vec::new();
    for sentence in sentences(&text[paragraph.clone()]) {
        let (mut start, end) = (
            paragraph.start + sentence.start,
            paragraph.start + sentence.end,
        );
        while end - start > LONGEST_SENTENCE_BYTES {
            let room = &text[start..text.floor_char_boundary(start + USUAL_BYTES)];
            let length = room.rfind(' ').map_or(room.len(), |space| space + 1);
            pieces.push(start..start + length);
            start += length;
        }
        pieces.push(start..end);
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::structure::{Heading, Row, Structure, Table};

    fn texts(snapshot: &Snapshot) -> Vec<&str> {
        let passages = snapshot.passages().iter();
        let texts = Vec::from_iter(passages.map(|bytes| &snapshot.text()[bytes.clone()]));
        assert_eq!(texts.concat(), snapshot.text());
        texts.into_iter().map(str::trim).collect()
    }

    #[test]
    fn a_passage_keeps_to_one_section_or_table_and_knows_its_context() {
        let text = "Port\n\nGates\n\nTwo are new.\n\nOne is old.\n\nGate: North; Height: 4.\n\nGate: South; Height: 5.\n\nAll held.\n\nDocks\n\nOne is dry.";
        let place = |words: &str| text.find(words).map(|at| at..at + words.len()).unwrap();
        let row = |words| Row::new(place(words), Vec::new());
        let structure = Structure {
            headings: [(1, "Port"), (2, "Gates"), (2, "Docks")]
                .map(|(level, words)| Heading::new(level, place(words)))
                .into(),
            tables: vec![Table {
                unit: Some("in metres".into()),
                rows: vec![
                    row("Gate: North; Height: 4."),
                    row("Gate: South; Height: 5."),
                ],
                ..Table::default()
            }],
            ..Structure::default()
        };
        let snapshot = Snapshot::new(text.into(), structure);
        assert_eq!(
            texts(&snapshot),
            [
                "Port\n\nGates\n\nTwo are new.\n\nOne is old.",
                "Gate: North; Height: 4.\n\nGate: South; Height: 5.",
                "All held.",
                "Docks\n\nOne is dry."
            ]
        );
        let contexts = snapshot
            .passages()
            .iter()
            .map(|it| snapshot.context(it).join("/"));
        assert_eq!(
            Vec::from_iter(contexts),
            [
                "Port/Gates",
                "Port/Gates/in metres",
                "Port/Gates",
                "Port/Docks"
            ]
        );
        assert_eq!(snapshot.rows_in(snapshot.passages()[1].clone()).count(), 2);
    }

    #[test]
    fn a_long_paragraph_is_cut_between_sentences_and_endless_text_between_words() {
        for (piece, ending) in [
            ("Dr. Orm saw the tide rise by 3.5 metres. ", "metres."),
            ("潮水上涨了三米。", "。"),
            ("word ", "word"),
        ] {
            let snapshot = Snapshot::new(piece.repeat(3_000), Structure::default());
            let texts = texts(&snapshot);
            assert!(texts.len() > 5, "{piece}");
            assert!(
                texts
                    .iter()
                    .all(|it| it.ends_with(ending) && it.len() <= LONGEST_SENTENCE_BYTES)
            );
        }
        assert_eq!(
            texts(&Snapshot::new(String::new(), Structure::default())),
            [""]
        );
    }

    #[test]
    fn a_structure_that_does_not_fit_its_text_is_dropped() {
        let structure = Structure {
            headings: vec![Heading::new(1, 0..2)],
            ..Structure::default()
        };
        assert!(
            Snapshot::new("潮水".into(), structure)
                .structure()
                .is_empty()
        );
    }
}
