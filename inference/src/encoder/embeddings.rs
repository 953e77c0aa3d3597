//! The tables that give tokens their first states. They stay in the file: a run reads few rows.

use super::norm::LayerNorm;
use crate::config::{Config, Family};
use crate::math::Block;
use crate::tensors::{Rows, Tensor, Tensors};
use crate::{Error, Result};

pub(super) struct Embeddings {
    words: Rows,
    vocabulary_size: usize,
    positions: Option<Table>,
    segments: Option<Table>,
    first_position: usize,
    width: usize,
    norm: LayerNorm,
}

struct Table {
    tensor: Tensor,
    rows: usize,
}

impl Embeddings {
    pub(super) fn load(tensors: &Tensors, name: &str, config: &Config) -> Result<Self> {
        let width = config.hidden_size;
        let table = |kind: &str, rows| {
            let tensor =
                tensors.get(&format!("{name}.{kind}_embeddings.weight"), &[rows, width])?;
            Ok(Table { tensor, rows })
        };
        Ok(Self {
            words: tensors.rows(
                &format!("{name}.word_embeddings.weight"),
                [config.vocab_size, width],
            )?,
            vocabulary_size: config.vocab_size,
            positions: (config.family != Family::Deberta)
                .then(|| table("position", config.max_position_embeddings))
                .transpose()?,
            segments: (config.type_vocab_size > 0)
                .then(|| table("token_type", config.type_vocab_size))
                .transpose()?,
            first_position: config.first_position(),
            width,
            norm: LayerNorm::load(tensors, name, config)?,
        })
    }

    pub(super) fn look_up(&self, ids: &[u32], segments: &[u32]) -> Result<Vec<Block>> {
        if let Some(id) = ids.iter().find(|&&id| id as usize >= self.vocabulary_size) {
            return Err(Error::Tokenize {
                reason: format!("the tokenizer gave id {id}, which the model lacks"),
            });
        }
        let words = self.words.read(ids)?;
        let mut addend = vec![0.0; self.width];
        let mut states = Block::split(ids.len(), self.width, |token, state| {
            state.copy_from_slice(&words[token * self.width..][..self.width]);
            let rows = [
                (self.segments.as_ref(), segments[token] as usize),
                (self.positions.as_ref(), self.first_position + token),
            ];
            for (table, row) in rows {
                let Some(table) = table else { continue };
                // A model with one segment row uses it for both texts.
                table
                    .tensor
                    .read(row.min(table.rows - 1) * self.width, &mut addend);
                state
                    .iter_mut()
                    .zip(&addend)
                    .for_each(|(sum, value)| *sum += value);
            }
        });
        self.norm.apply(&mut states);
        Ok(states)
    }
}
