//! SentencePiece's unigram model: a word splits into the pieces whose scores have the highest sum.
//!
//! The `tokenizers` crate has one too, but builds a trie with a hash map in every node, which takes
//! longer than loading all the weights. One flat map is ready at once.

use std::collections::HashMap;

use serde::Deserialize;

/// How much worse than the rarest piece an unknown character scores.
const UNKNOWN_PENALTY: f64 = 10.0;

/// The `model` section of `tokenizer.json`. A piece's id is its place in `vocab`.
#[derive(Deserialize)]
pub(super) struct Section {
    unk_id: u32,
    vocab: Vec<(Box<str>, f64)>,
}

#[derive(Clone, Copy)]
struct Piece {
    id: u32,
    score: f64,
}

pub(super) struct Unigram {
    pieces: HashMap<Box<str>, Piece>,
    unknown: Piece,
    longest_piece_chars: usize,
}

/// The best split found so far of a word's first characters.
#[derive(Clone, Copy)]
struct Split {
    score: f64,
    last_id: u32,
    last_start: usize,
}

impl Unigram {
    /// No text will split into one of the `reserved` pieces.
    pub(super) fn new<'a>(section: Section, reserved: impl Iterator<Item = &'a str>) -> Self {
        let Section { unk_id, vocab } = section;
        let lowest_score = vocab.iter().map(|(_, score)| *score).fold(0.0, f64::min);
        let longest_piece_chars = vocab
            .iter()
            .map(|(text, _)| text.chars().count())
            .fold(1, usize::max);
        let mut pieces: HashMap<_, _> = vocab
            .into_iter()
            .zip(0..u32::MAX)
            .map(|((text, score), id)| (text, Piece { id, score }))
            .collect();
        for text in reserved {
            pieces.remove(text);
        }
        Self {
            pieces,
            unknown: Piece {
                id: unk_id,
                score: lowest_score - UNKNOWN_PENALTY,
            },
            longest_piece_chars,
        }
    }

    pub(super) fn split(&self, word: &str) -> impl Iterator<Item = u32> {
        let bounds: Vec<usize> = word
            .char_indices()
            .map(|(at, _)| at)
            .chain([word.len()])
            .collect();
        let chars = bounds.len() - 1;
        let unreached = Split {
            score: f64::NEG_INFINITY,
            last_id: self.unknown.id,
            last_start: 0,
        };
        let mut best = vec![unreached; chars + 1];
        best[0].score = 0.0;
        for start in 0..chars {
            for end in start + 1..=chars.min(start + self.longest_piece_chars) {
                let known = self.pieces.get(&word[bounds[start]..bounds[end]]);
                let Some(piece) = known.or((end == start + 1).then_some(&self.unknown)) else {
                    continue;
                };
                let score = best[start].score + piece.score;
                if score > best[end].score {
                    best[end] = Split {
                        score,
                        last_id: piece.id,
                        last_start: start,
                    };
                }
            }
        }

        let mut ids = Vec::new();
        let mut end = chars;
        while end > 0 {
            ids.push(best[end].last_id);
            end = best[end].last_start;
        }
        ids.dedup_by(|a, b| *a == self.unknown.id && a == b);
        ids.into_iter().rev()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_splits_into_its_likeliest_pieces() {
        let vocab = [
            ("<unk>", 0.0),
            ("a", -2.0),
            ("b", -2.0),
            ("ab", -3.0),
            ("bc", -1.0),
            ("c", -5.0),
            ("桥", -4.0),
        ];
        let vocab = vocab.map(|(text, score)| (text.into(), score)).into();
        let model = Unigram::new(Section { unk_id: 0, vocab }, ["<unk>"].into_iter());
        let split = |word| model.split(word).collect::<Vec<_>>();
        assert_eq!(split("ab"), [3]);
        assert_eq!(
            split("abc"),
            [1, 4],
            "the longest first piece is not the best"
        );
        assert_eq!(
            split("aa大大桥"),
            [1, 1, 0, 6],
            "a run of unknown characters is one token"
        );
        assert!(split("").is_empty());
    }
}
