//! Turns texts into token ids as `tokenizer.json` prescribes.
//!
//! The file's added tokens are left out on purpose: a text that spells `[SEP]` stays text.

mod byte_pairs;
#[cfg(test)]
mod tests;
mod unigram;

use std::path::Path;

use serde::Deserialize;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::{
    Encoding, Model, NormalizedString, Normalizer, NormalizerWrapper, OffsetReferential,
    OffsetType, PostProcessor, PostProcessorWrapper, PreTokenizedString, PreTokenizer,
    PreTokenizerWrapper, Token, TruncationParams, truncate_encodings,
};

use crate::config::Config;
use crate::model::TOKENIZER_FILE;
use crate::{Error, Result};
pub(crate) use byte_pairs::{BytePairs, Piece};
use unigram::Unigram;

pub(crate) struct Tokenizer {
    normalizer: Option<NormalizerWrapper>,
    pre_tokenizer: PreTokenizerWrapper,
    vocabulary: Vocabulary,
    template: PostProcessorWrapper,
    max_tokens: usize,
}

enum Vocabulary {
    WordPiece(WordPiece),
    Unigram(Unigram),
}

/// The file without its vocabulary, whose form depends on `model`.
#[derive(Deserialize)]
struct Outline {
    added_tokens: Vec<AddedToken>,
    normalizer: Option<NormalizerWrapper>,
    pre_tokenizer: PreTokenizerWrapper,
    post_processor: PostProcessorWrapper,
    truncation: Option<TruncationParams>,
    model: ModelOutline,
}

#[derive(Deserialize)]
struct AddedToken {
    content: String,
}

#[derive(Deserialize)]
struct ModelOutline {
    #[serde(rename = "type")]
    kind: Kind,
}

#[derive(Deserialize)]
enum Kind {
    WordPiece,
    Unigram,
}

#[derive(Deserialize)]
struct ModelSection<M> {
    model: M,
}

impl Tokenizer {
    pub(crate) fn load(folder: &Path, config: &Config) -> Result<Self> {
        let path = folder.join(TOKENIZER_FILE);
        let json = std::fs::read_to_string(&path).map_err(Error::io(&path))?;
        Self::parse(&json, config.max_tokens()).map_err(|error| Error::invalid(&path, error))
    }

    fn parse(json: &str, max_tokens: usize) -> tokenizers::Result<Self> {
        let outline: Outline = serde_json::from_str(json)?;
        let vocabulary = match outline.model.kind {
            Kind::WordPiece => {
                Vocabulary::WordPiece(serde_json::from_str::<ModelSection<_>>(json)?.model)
            }
            Kind::Unigram => {
                let reserved = outline
                    .added_tokens
                    .iter()
                    .map(|token| token.content.as_str());
                Vocabulary::Unigram(Unigram::new(
                    serde_json::from_str::<ModelSection<_>>(json)?.model,
                    reserved,
                ))
            }
        };
        let max_tokens = outline
            .truncation
            .map_or(max_tokens, |limit| limit.max_length.min(max_tokens));
        let template = outline.post_processor;
        if template.added_tokens(false) == 0 || template.added_tokens(true) + 2 > max_tokens {
            return Err(
                "the post-processor must add a start token, and leave room for text".into(),
            );
        }
        Ok(Self {
            normalizer: outline.normalizer,
            pre_tokenizer: outline.pre_tokenizer,
            vocabulary,
            template,
            max_tokens,
        })
    }

    /// Encodes one text or a pair. Past the model's limit, the longer text loses its end first.
    pub(crate) fn encode(&self, first: &str, second: Option<&str>) -> Result<Encoding> {
        self.fill_template(first, second)
            .map_err(|error| Error::Tokenize {
                reason: error.to_string(),
            })
    }

    fn fill_template(&self, first: &str, second: Option<&str>) -> tokenizers::Result<Encoding> {
        let room = self.max_tokens - self.template.added_tokens(second.is_some());
        let limit = TruncationParams {
            max_length: room,
            ..TruncationParams::default()
        };
        let second = second.map(|text| self.split(text, 1)).transpose()?;
        let (first, second) = truncate_encodings(self.split(first, 0)?, second, &limit)?;
        self.template.process(first, second, true)
    }

    fn split(&self, text: &str, type_id: u32) -> tokenizers::Result<Encoding> {
        let mut text = NormalizedString::from(text);
        if let Some(normalizer) = &self.normalizer {
            normalizer.normalize(&mut text)?;
        }
        let mut words = PreTokenizedString::from(text);
        self.pre_tokenizer.pre_tokenize(&mut words)?;

        let mut tokens = Vec::new();
        for (word, ..) in words.get_splits(OffsetReferential::Normalized, OffsetType::None) {
            match &self.vocabulary {
                Vocabulary::WordPiece(pieces) => tokens.extend(pieces.tokenize(word)?),
                Vocabulary::Unigram(pieces) => {
                    tokens.extend(
                        pieces
                            .split(word)
                            .map(|id| Token::new(id, String::new(), (0, 0))),
                    );
                }
            }
            if tokens.len() >= self.max_tokens {
                tokens.truncate(self.max_tokens);
                break;
            }
        }
        Ok(Encoding::from_tokens(tokens, type_id))
    }
}
