//! Cuts documents into passages that an embedder reads whole.

use std::collections::BinaryHeap;

use tantivy::DocAddress;
use unicode_segmentation::UnicodeSegmentation;

use super::index::Index;
use super::script::Script;

/// About 110 tokens, of English and of Chinese alike.
const PASSAGE_BYTES: usize = 450;

pub(super) struct Passage {
    pub(super) document: DocAddress,
    pub(super) start: usize,
    pub(super) text: String,
}

/// At most `limit` passages of the documents in other scripts than `script`, and whether that is all.
///
/// Every document gives its first passage before any gives its second.
pub(super) fn foreign_passages(
    index: &Index,
    script: Script,
    limit: usize,
) -> tantivy::Result<(Vec<Passage>, bool)> {
    let documents = index.in_another_script_than(script);
    let mut whole = documents.len() <= limit;
    let mut kept = BinaryHeap::new();
    for (rank, address) in documents.into_iter().take(limit).enumerate() {
        let whole_text = index.document(address)?.text;
        for (depth, text) in cut(&whole_text).enumerate() {
            let start = text.as_ptr().addr() - whole_text.as_ptr().addr();
            kept.push((depth, rank, address, start, text.to_owned()));
            if kept.len() > limit {
                whole = false;
                if kept.pop().is_some_and(|(_, dropped, ..)| dropped == rank) {
                    break;
                }
            }
        }
    }
    let passages = kept
        .into_sorted_vec()
        .into_iter()
        .map(|(.., document, start, text)| Passage {
            document,
            start,
            text,
        });
    Ok((passages.collect(), whole))
}

/// Ends each passage at a sentence if it can, else at a word.
fn cut(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text.trim();
    std::iter::from_fn(move || {
        let room = &rest[..rest.floor_char_boundary(PASSAGE_BYTES)];
        let late = |(start, _): (usize, &str)| (start > PASSAGE_BYTES / 3).then_some(start);
        let end = (room.len() < rest.len()).then(|| {
            let sentence = room.split_sentence_bound_indices().last().and_then(late);
            sentence.or_else(|| room.split_word_bound_indices().next_back().and_then(late))
        });
        let (passage, after) = rest.split_at(end.flatten().unwrap_or(room.len()));
        rest = after.trim_start();
        (!passage.is_empty()).then(|| passage.trim_end())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_are_short_lose_nothing_and_end_where_they_should() {
        for (piece, ending) in [
            ("The tide rose by 3.5 metres. ", "."),
            ("潮水上涨了三米。", "。"),
            ("word ", "word"),
            ("x", "x"),
        ] {
            let text = piece.repeat(1000);
            let passages = Vec::from_iter(cut(&text));
            assert!(
                passages
                    .iter()
                    .all(|passage| passage.len() <= PASSAGE_BYTES && passage.ends_with(ending)),
                "{piece}"
            );
            assert_eq!(passages.concat().replace(' ', ""), text.replace(' ', ""));
        }
        assert_eq!(cut(" \n").count(), 0);
    }
}
