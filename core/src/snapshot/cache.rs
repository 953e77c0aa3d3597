use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

/// The most text that is kept. The newest entry stays whatever its size.
const MOST_BYTES: usize = 64_000_000;

/// The long texts that were used last, so that each is loaded once and not for every step.
#[derive(Debug)]
pub struct Cache<K, V> {
    /// With their sizes, the last used first.
    entries: Mutex<VecDeque<(K, V, usize)>>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self {
            entries: Mutex::default(),
        }
    }
}

impl<K: PartialEq, V: Clone> Cache<K, V> {
    /// What is kept under `key`.
    pub fn get(&self, key: &K) -> Option<V> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let at = entries.iter().position(|(known, ..)| known == key)?;
        let entry = entries.remove(at)?;
        let value = entry.1.clone();
        entries.push_front(entry);
        Some(value)
    }

    /// Keeps a value that holds so many `bytes` of text.
    pub fn insert(&self, key: K, value: V, bytes: usize) {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let mut total = bytes;
        entries.retain(|(known, _, bytes)| {
            total += bytes * usize::from(*known != key);
            *known != key && total <= MOST_BYTES
        });
        entries.push_front((key, value, bytes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_used_longest_ago_goes_first() {
        let cache = Cache::default();
        cache.insert('a', 1, MOST_BYTES / 2);
        cache.insert('b', 2, MOST_BYTES / 2);
        assert_eq!(cache.get(&'a'), Some(1));
        cache.insert('c', 3, 1);
        assert_eq!(
            ['a', 'b', 'c'].map(|key| cache.get(&key)),
            [Some(1), None, Some(3)]
        );
    }
}
