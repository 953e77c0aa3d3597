//! What `config.json` says about a model, and whether this crate can run it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use crate::math::{BLOCK, STRIP};
use crate::model::CONFIG_FILE;
use crate::{Error, Result};

/// Far above any encoder's sizes, and low enough that no product of two overflows.
const MAX_DIMENSION: usize = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Family {
    #[serde(rename = "bert")]
    Bert,
    /// RoBERTa differs from it only in its tokenizer.
    #[serde(rename = "xlm-roberta", alias = "roberta")]
    XlmRoberta,
    #[serde(rename = "deberta-v2")]
    Deberta,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Config {
    #[serde(rename = "model_type")]
    pub family: Family,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub max_position_embeddings: usize,
    pub vocab_size: usize,
    pub type_vocab_size: usize,
    pub layer_norm_eps: f32,
    #[serde(default)]
    pub id2label: BTreeMap<usize, String>,
    #[serde(default)]
    pub position_buckets: usize,
    #[serde(default)]
    pad_token_id: u16,
    hidden_act: String,
    position_embedding_type: Option<String>,
    position_biased_input: Option<bool>,
    #[serde(default)]
    share_att_key: bool,
    #[serde(default)]
    conv_kernel_size: usize,
}

impl Config {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(CONFIG_FILE);
        let json = std::fs::read(&path).map_err(Error::io(&path))?;
        let config: Self =
            serde_json::from_slice(&json).map_err(|error| Error::invalid(&path, error))?;
        match config.unmet_requirement() {
            Some(requirement) => Err(Error::invalid(&path, requirement)),
            None => Ok(config),
        }
    }

    pub(crate) fn head_size(&self) -> usize {
        self.hidden_size / self.num_attention_heads
    }

    /// The row of the position table for the first token. RoBERTa counts on from its padding id.
    pub(crate) fn first_position(&self) -> usize {
        match self.family {
            Family::XlmRoberta => usize::from(self.pad_token_id) + 1,
            Family::Bert | Family::Deberta => 0,
        }
    }

    pub(crate) fn max_tokens(&self) -> usize {
        self.max_position_embeddings
            .saturating_sub(self.first_position())
    }

    fn unmet_requirement(&self) -> Option<&'static str> {
        let widths = [self.hidden_size, self.intermediate_size];
        let counts = [
            self.num_hidden_layers,
            self.num_attention_heads,
            self.max_tokens(),
        ];
        let is_deberta_v3 = self.share_att_key
            && self.position_biased_input == Some(false)
            && self.conv_kernel_size == 0
            && (STRIP..self.max_tokens()).contains(&self.position_buckets)
            && self.position_buckets.is_multiple_of(STRIP);

        if !widths
            .iter()
            .chain(&counts)
            .all(|size| (1..=MAX_DIMENSION).contains(size))
        {
            Some("the numbers of layers, heads, positions and features must be from 1 to 32,768")
        } else if !widths.iter().all(|width| width.is_multiple_of(BLOCK)) {
            Some("hidden_size and intermediate_size must be multiples of 64")
        } else if ![16, 32, 64]
            .iter()
            .any(|size| size * self.num_attention_heads == self.hidden_size)
        {
            Some("an attention head must have 16, 32 or 64 features")
        } else if self.hidden_act != "gelu" {
            Some("hidden_act must be gelu")
        } else if self
            .position_embedding_type
            .as_ref()
            .is_some_and(|kind| kind != "absolute")
        {
            Some("position_embedding_type must be absolute")
        } else if self.family == Family::Deberta && !is_deberta_v3 {
            Some("of the DeBERTa models, only those laid out like DeBERTa-v3 are supported")
        } else {
            None
        }
    }
}
