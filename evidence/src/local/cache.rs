use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use admiralty_core::{ContentHash, PortError, blocking};

/// Remembers a model's outputs. When `capacity` is reached, those unused for longest are forgotten.
pub(super) struct Cache<O = Vec<f32>> {
    capacity: usize,
    /// The newer and the older half.
    halves: Mutex<[HashMap<ContentHash, O>; 2]>,
}

impl<O: Clone + Default + Send + 'static> Cache<O> {
    pub(super) fn new(capacity: usize) -> Self {
        Self {
            capacity,
            halves: Mutex::default(),
        }
    }

    /// The output for each input. Those not remembered come from one call of `compute`, off the executor.
    pub(super) async fn outputs<I: Send + 'static>(
        &self,
        inputs: impl Iterator<Item = (ContentHash, I)>,
        compute: impl FnOnce(&[I]) -> Result<Vec<O>, PortError> + Send + 'static,
    ) -> Result<Vec<O>, PortError> {
        let (mut outputs, mut places, mut missing) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (key, input)) in inputs.enumerate() {
            outputs.push(self.get(key).unwrap_or_else(|| {
                places.push((index, key));
                missing.push(input);
                O::default()
            }));
        }
        if !missing.is_empty() {
            for ((index, key), output) in places
                .into_iter()
                .zip(blocking(move || compute(&missing)).await?)
            {
                self.put(key, output.clone());
                outputs[index] = output;
            }
        }
        Ok(outputs)
    }

    fn get(&self, key: ContentHash) -> Option<O> {
        let found = self
            .halves
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .find_map(|half| half.get(&key).cloned())?;
        self.put(key, found.clone());
        Some(found)
    }

    pub(super) fn put(&self, key: ContentHash, output: O) {
        let [newer, older] = &mut *self.halves.lock().unwrap_or_else(PoisonError::into_inner);
        newer.insert(key, output);
        if newer.len() * 2 >= self.capacity {
            *older = std::mem::take(newer);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn recent_outputs_are_reused_and_old_ones_forgotten() {
        let cache = Cache::new(6);
        let ask = async |texts: &[&str], stamp: f32| {
            let inputs = texts.iter().map(|text| (ContentHash::of(text), ()));
            cache
                .outputs(inputs, move |missing| Ok(vec![vec![stamp]; missing.len()]))
                .await
                .unwrap()
                .concat()
        };
        assert_eq!(ask(&["a", "b"], 1.0).await, [1.0, 1.0]);
        assert_eq!(ask(&["c", "a"], 2.0).await, [2.0, 1.0]);
        ask(&["d", "e", "f", "g"], 3.0).await;
        assert_eq!(ask(&["b", "g"], 4.0).await, [4.0, 3.0]);
    }
}
