//! RoBERTa's byte-level BPE, which remembers where in the text each token lies.
//!
//! Control tokens are never matched in a text: one that spells `</s>` stays text.

use std::fs;
use std::ops::Range;
use std::path::Path;

use tokenizers::models::bpe::{BPE, Vocab};
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::{Model, OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer};

use crate::model::{MERGES_FILE, VOCABULARY_FILE};
use crate::{Error, Result};

pub(crate) struct BytePairs {
    merges: BPE,
    pub start_id: u32,
    pub separator_id: u32,
}

pub(crate) struct Piece {
    pub id: u32,
    /// The whole characters that the token touches. Empty for a token that is only a space.
    pub bytes: Range<usize>,
}

impl BytePairs {
    pub(crate) fn load(folder: &Path) -> Result<Self> {
        let (vocabulary_path, merges_path) =
            (folder.join(VOCABULARY_FILE), folder.join(MERGES_FILE));
        let json = fs::read(&vocabulary_path).map_err(Error::io(&vocabulary_path))?;
        let vocabulary: Vocab = serde_json::from_slice(&json)
            .map_err(|error| Error::invalid(&vocabulary_path, error))?;
        let id = |token: &str| {
            let missing = || Error::invalid(&vocabulary_path, format!("{token} is missing"));
            vocabulary.get(token).copied().ok_or_else(missing)
        };
        let (start_id, separator_id) = (id("<s>")?, id("</s>")?);

        let lines = fs::read_to_string(&merges_path).map_err(Error::io(&merges_path))?;
        // The builder panics on a merge that is longer than every token.
        let longest = vocabulary.keys().map(String::len).max().unwrap_or(0);
        let merges = lines
            .lines()
            .filter(|line| !line.starts_with("#version"))
            .map(|line| match line.split_once(' ') {
                Some((left, right)) if left.len() + right.len() <= longest => {
                    Ok((left.to_owned(), right.to_owned()))
                }
                _ => Err(Error::invalid(
                    &merges_path,
                    format!("{line:?} is no merge"),
                )),
            })
            .collect::<Result<_>>()?;
        let merges = BPE::builder()
            .vocab_and_merges(vocabulary, merges)
            .cache_capacity(0)
            .build()
            .map_err(|error| Error::invalid(&merges_path, error))?;
        Ok(Self {
            merges,
            start_id,
            separator_id,
        })
    }

    /// Any run of white space counts as one space, as in the prose that a reader is trained on.
    /// A text that `follows_word` gets a space before it too.
    pub(crate) fn split(&self, text: &str, follows_word: bool) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        for word in text.split_whitespace() {
            let word_start = word.as_ptr().addr() - text.as_ptr().addr();
            let is_spaced = follows_word || !pieces.is_empty();
            let space = if is_spaced { " " } else { "" };
            let place = |offset: usize| word_start + offset.saturating_sub(space.len());
            let tokens = self
                .ids_and_lengths(&format!("{space}{word}"))
                .map_err(|error| Error::Tokenize {
                    reason: error.to_string(),
                })?;
            let mut offset = 0;
            for (id, length) in tokens {
                let start = text.floor_char_boundary(place(offset));
                offset += length;
                let bytes = start..text.ceil_char_boundary(place(offset));
                pieces.push(Piece { id, bytes });
            }
        }
        Ok(pieces)
    }

    fn ids_and_lengths(&self, word: &str) -> tokenizers::Result<Vec<(u32, usize)>> {
        let mut parts = PreTokenizedString::from(word);
        ByteLevel::default()
            .add_prefix_space(false)
            .pre_tokenize(&mut parts)?;
        let mut found = Vec::new();
        for (part, ..) in parts.get_splits(OffsetReferential::Normalized, OffsetType::None) {
            // Each character of a token stands for one byte of the text.
            let tokens = self.merges.tokenize(part)?.into_iter();
            found.extend(tokens.map(|token| (token.id, token.value.chars().count())));
        }
        Ok(found)
    }
}
