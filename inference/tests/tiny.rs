//! Tiny models with seeded random weights, saved as Hugging Face saves real ones.

use std::collections::BTreeMap;
use std::fs;

use half::{bf16, f16};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) const HIDDEN: usize = 128;
pub(crate) const LAYERS: usize = 2;
pub(crate) const MAX_TOKENS: usize = 48;
pub(crate) const BUCKETS: usize = 16;
pub(crate) const EPSILON: f32 = 1e-7;
pub(crate) const LABELS: [&str; 3] = ["yes", "maybe", "no"];
const EXPANDED: usize = 192;

const RESERVED: [&str; 4] = ["[UNK]", "[PAD]", "[CLS]", "[SEP]"];
pub(crate) const CLS: usize = 2;
pub(crate) const SEP: usize = 3;
/// Each is one token. Their ids follow the reserved ones.
pub(crate) const WORDS: [&str; 7] = ["rain", "falls", "on", "the", "old", "stone", "bridge"];

pub(crate) fn word_id(word: &str) -> usize {
    RESERVED.len() + WORDS.iter().position(|known| *known == word).unwrap()
}

pub(crate) fn text(words: usize, step: usize) -> String {
    let word = |at: usize| WORDS[(at * step + at / 5) % WORDS.len()];
    (0..words).map(word).collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Family {
    Bert,
    XlmRoberta,
    Deberta,
}

pub(crate) const FAMILIES: [Family; 3] = [Family::Bert, Family::XlmRoberta, Family::Deberta];

pub(crate) struct Tiny {
    pub family: Family,
    pub heads: usize,
    pub prefix: &'static str,
    pub first_position: usize,
    /// The two dense layers of the classification head.
    pub head: [&'static str; 2],
    pub config: Value,
    pub tensors: BTreeMap<String, (Vec<usize>, Vec<f32>)>,
    dtype: Dtype,
    seed: u32,
}

impl Tiny {
    /// The families differ in head size and number format too, so that each of those is covered.
    pub(crate) fn new(family: Family) -> Self {
        let (model_type, prefix, heads, dtype, first_position, segments, head) = match family {
            Family::Bert => (
                "bert",
                "bert.",
                4,
                Dtype::F32,
                0,
                2,
                ["bert.pooler.dense", "classifier"],
            ),
            Family::XlmRoberta => (
                "xlm-roberta",
                "roberta.",
                8,
                Dtype::BF16,
                2,
                1,
                ["classifier.dense", "classifier.out_proj"],
            ),
            Family::Deberta => (
                "deberta-v2",
                "deberta.",
                2,
                Dtype::F16,
                0,
                0,
                ["pooler.dense", "classifier"],
            ),
        };
        let (vocabulary, positions) = (RESERVED.len() + WORDS.len(), first_position + MAX_TOKENS);
        let config = json!({
            "model_type": model_type, "hidden_size": HIDDEN, "intermediate_size": EXPANDED,
            "num_hidden_layers": LAYERS, "num_attention_heads": heads, "hidden_act": "gelu",
            "max_position_embeddings": positions, "vocab_size": vocabulary, "pad_token_id": 1,
            "type_vocab_size": segments, "layer_norm_eps": EPSILON, "position_buckets": BUCKETS,
            "share_att_key": true, "position_biased_input": family != Family::Deberta,
            "id2label": { "0": LABELS[0], "1": LABELS[1], "2": LABELS[2] },
        });
        let mut model = Self {
            family,
            heads,
            prefix,
            first_position,
            head,
            config,
            tensors: BTreeMap::new(),
            dtype,
            seed: 1,
        };

        let mut table = |name: &str, rows| {
            model.add(
                format!("{prefix}{name}_embeddings.weight"),
                &[rows, HIDDEN],
                0.0,
                1.0,
            )
        };
        table("embeddings.word", vocabulary);
        if family == Family::Deberta {
            table("encoder.rel", 2 * BUCKETS);
            model.add_norm(&format!("{prefix}encoder"));
        } else {
            table("embeddings.position", positions);
            table("embeddings.token_type", segments);
        }
        model.add_norm(&format!("{prefix}embeddings"));
        for depth in 0..LAYERS {
            let layer = format!("{prefix}encoder.layer.{depth}");
            for name in model.projections(&layer) {
                model.add_dense(&name, HIDDEN, HIDDEN);
            }
            model.add_dense(&format!("{layer}.intermediate.dense"), EXPANDED, HIDDEN);
            for (part, inputs) in [("attention.output", HIDDEN), ("output", EXPANDED)] {
                model.add_dense(&format!("{layer}.{part}.dense"), HIDDEN, inputs);
                model.add_norm(&format!("{layer}.{part}"));
            }
        }
        model.add_dense(head[0], HIDDEN, HIDDEN);
        model.add_dense(head[1], LABELS.len(), HIDDEN);
        model
    }

    pub(crate) fn projections(&self, layer: &str) -> [String; 3] {
        let suffix = if self.family == Family::Deberta {
            "_proj"
        } else {
            ""
        };
        ["query", "key", "value"].map(|part| format!("{layer}.attention.self.{part}{suffix}"))
    }

    fn add_dense(&mut self, name: &str, outputs: usize, inputs: usize) {
        self.add(format!("{name}.weight"), &[outputs, inputs], 0.0, 0.125);
        self.add(format!("{name}.bias"), &[outputs], 0.0, 0.25);
    }

    fn add_norm(&mut self, owner: &str) {
        self.add(format!("{owner}.LayerNorm.weight"), &[HIDDEN], 1.0, 0.5);
        self.add(format!("{owner}.LayerNorm.bias"), &[HIDDEN], 0.0, 0.25);
    }

    /// The values lie on a grid that all three number formats hold exactly.
    fn add(&mut self, name: String, shape: &[usize], middle: f32, spread: f32) {
        let draw = |_| {
            self.seed = self
                .seed
                .wrapping_mul(1_664_525)
                .wrapping_add(1_013_904_223);
            middle + spread * ((self.seed >> 25) as f32 / 64.0 - 1.0)
        };
        let values = (0..shape.iter().product::<usize>()).map(draw).collect();
        self.tensors.insert(name, (shape.to_vec(), values));
    }

    pub(crate) fn save(&self) -> TempDir {
        let encode = |&value: &f32| match self.dtype {
            Dtype::F16 => f16::from_f32(value).to_le_bytes().to_vec(),
            Dtype::BF16 => bf16::from_f32(value).to_le_bytes().to_vec(),
            _ => value.to_le_bytes().to_vec(),
        };
        let bytes: Vec<Vec<u8>> = self
            .tensors
            .values()
            .map(|(_, values)| values.iter().flat_map(encode).collect())
            .collect();
        let views = self
            .tensors
            .iter()
            .zip(&bytes)
            .map(|((name, (shape, _)), bytes)| {
                (
                    name,
                    TensorView::new(self.dtype, shape.clone(), bytes).unwrap(),
                )
            });
        let folder = TempDir::new().unwrap();
        let write = |name, content| fs::write(folder.path().join(name), content).unwrap();
        write(
            "model.safetensors",
            safetensors::serialize(views, None).unwrap(),
        );
        write("config.json", self.config.to_string().into_bytes());
        write("tokenizer.json", self.tokenizer().to_string().into_bytes());
        folder
    }

    fn tokenizer(&self) -> Value {
        let pieces = RESERVED.iter().chain(&WORDS);
        let model = if self.family == Family::Bert {
            json!({
                "type": "WordPiece", "vocab": pieces.zip(0..).collect::<BTreeMap<_, u32>>(),
                "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
            })
        } else {
            let vocab: Vec<_> = pieces.map(|piece| (piece, -1.0)).collect();
            json!({ "type": "Unigram", "vocab": vocab, "unk_id": 0 })
        };
        let splitter = if self.family == Family::Bert {
            "BertPreTokenizer"
        } else {
            "WhitespaceSplit"
        };
        json!({
            "added_tokens": RESERVED.map(|content| json!({ "content": content })),
            "normalizer": { "type": "Lowercase" },
            "pre_tokenizer": { "type": splitter },
            "post_processor": { "type": "BertProcessing", "cls": ["[CLS]", CLS], "sep": ["[SEP]", SEP] },
            "model": model,
        })
    }
}
