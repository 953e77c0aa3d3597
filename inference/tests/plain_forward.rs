//! The forward pass in its textbook form, slow and in f64, to check the fast one against.

use crate::tiny::{BUCKETS, CLS, EPSILON, Family, HIDDEN, LAYERS, MAX_TOKENS, SEP, Tiny, word_id};

type Vector = Vec<f64>;

impl Tiny {
    pub(crate) fn logits(&self, first: &str, second: &str) -> Vec<f32> {
        let activation = if self.family == Family::Deberta {
            gelu
        } else {
            f64::tanh
        };
        let pooled = self.dense(self.head[0], &self.final_states(&[first, second])[0]);
        let pooled: Vector = pooled.into_iter().map(activation).collect();
        self.dense(self.head[1], &pooled)
            .into_iter()
            .map(|logit| logit as f32)
            .collect()
    }

    pub(crate) fn final_states(&self, texts: &[&str]) -> Vec<Vector> {
        let mut tokens = vec![(CLS, 0)];
        for (segment, text) in texts.iter().enumerate() {
            tokens.extend(
                text.split_whitespace()
                    .map(word_id)
                    .chain([SEP])
                    .map(|id| (id, segment)),
            );
        }
        let mut states: Vec<_> = tokens
            .iter()
            .enumerate()
            .map(|(at, &(id, segment))| self.embed(at, id, segment))
            .collect();
        for depth in 0..LAYERS {
            let layer = format!("{}encoder.layer.{depth}", self.prefix);
            let residual = |part: &str, input: &[f64], earlier: &[f64]| {
                let output = self.dense(&format!("{layer}.{part}.dense"), input);
                self.norm(&format!("{layer}.{part}"), &add(&output, earlier))
            };
            let contexts = self.attend(&layer, &states);
            for (state, context) in states.iter_mut().zip(contexts) {
                let attended = residual("attention.output", &context, state);
                let expanded = self.dense(&format!("{layer}.intermediate.dense"), &attended);
                *state = residual(
                    "output",
                    &expanded.into_iter().map(gelu).collect::<Vector>(),
                    &attended,
                );
            }
        }
        states
    }

    fn embed(&self, position: usize, id: usize, segment: usize) -> Vector {
        let mut state = self.table_row("embeddings.word", id);
        if self.family != Family::Deberta {
            let segment = if self.family == Family::Bert {
                segment
            } else {
                0
            };
            state = add(&state, &self.table_row("embeddings.token_type", segment));
            state = add(
                &state,
                &self.table_row("embeddings.position", self.first_position + position),
            );
        }
        self.norm(&format!("{}embeddings", self.prefix), &state)
    }

    fn attend(&self, layer: &str, states: &[Vector]) -> Vec<Vector> {
        let project = |inputs: &[Vector]| {
            self.projections(layer).map(|name| {
                inputs
                    .iter()
                    .map(|input| self.dense(&name, input))
                    .collect::<Vec<_>>()
            })
        };
        let relative = self.family == Family::Deberta;
        let distances: Vec<_> = (0..if relative { 2 * BUCKETS } else { 0 })
            .map(|row| self.norm("deberta.encoder", &self.table_row("encoder.rel", row)))
            .collect();
        let [queries, keys, values] = project(states);
        let [distance_queries, distance_keys, _] = project(&distances);

        let size = HIDDEN / self.heads;
        let mut contexts = vec![vec![0.0; HIDDEN]; states.len()];
        for head in (0..HIDDEN).step_by(size).map(|start| start..start + size) {
            let dot = |a: &Vector, b: &Vector| head.clone().map(|at| a[at] * b[at]).sum::<f64>();
            for (i, context) in contexts.iter_mut().enumerate() {
                let score = |j: usize| {
                    let content = dot(&queries[i], &keys[j]);
                    if !relative {
                        return content / (size as f64).sqrt();
                    }
                    let row = distance_row(i as f64 - j as f64);
                    let position = dot(&queries[i], &distance_keys[row])
                        + dot(&distance_queries[row], &keys[j]);
                    (content + position) / (3.0 * size as f64).sqrt()
                };
                let weights: Vector = (0..states.len()).map(|j| score(j).exp()).collect();
                let total: f64 = weights.iter().sum();
                for at in head.clone() {
                    context[at] = weights
                        .iter()
                        .zip(&values)
                        .map(|(weight, value)| weight / total * value[at])
                        .sum();
                }
            }
        }
        contexts
    }

    fn parameters(&self, name: &str) -> [&[f32]; 2] {
        ["weight", "bias"].map(|part| self.tensors[&format!("{name}.{part}")].1.as_slice())
    }

    fn table_row(&self, table: &str, row: usize) -> Vector {
        let (_, values) = &self.tensors[&format!("{}{table}_embeddings.weight", self.prefix)];
        values[row * HIDDEN..][..HIDDEN]
            .iter()
            .map(|&value| value.into())
            .collect()
    }

    fn dense(&self, name: &str, input: &[f64]) -> Vector {
        let [weights, biases] = self.parameters(name);
        let output = |(row, &bias): (&[f32], &f32)| {
            row.iter()
                .zip(input)
                .fold(f64::from(bias), |sum, (&weight, value)| {
                    sum + f64::from(weight) * value
                })
        };
        weights
            .chunks(input.len())
            .zip(biases)
            .map(output)
            .collect()
    }

    fn norm(&self, owner: &str, input: &[f64]) -> Vector {
        let [gains, biases] = self.parameters(&format!("{owner}.LayerNorm"));
        let mean = input.iter().sum::<f64>() / HIDDEN as f64;
        let variance = input
            .iter()
            .map(|value| (value - mean).powi(2))
            .sum::<f64>()
            / HIDDEN as f64;
        let deviation = (variance + f64::from(EPSILON)).sqrt();
        (0..HIDDEN)
            .map(|at| (input[at] - mean) / deviation * f64::from(gains[at]) + f64::from(biases[at]))
            .collect()
    }
}

fn distance_row(distance: f64) -> usize {
    let near = BUCKETS as f64 / 2.0;
    let far =
        near + ((near - 1.0) * (distance.abs() / near).log((MAX_TOKENS - 1) as f64 / near)).ceil();
    let bucket = if distance.abs() <= near {
        distance
    } else {
        far.copysign(distance)
    };
    ((BUCKETS as f64 + bucket) as usize).min(2 * BUCKETS - 1)
}

fn add(a: &[f64], b: &[f64]) -> Vector {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

/// `x` times the normal distribution function, the latter from its power series.
fn gelu(x: f64) -> f64 {
    let (mut term, mut sum) = (x, x);
    for odd in (3..200).step_by(2) {
        term *= x * x / f64::from(odd);
        sum += term;
    }
    x * (0.5 + sum * (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt())
}
