//! Keeps one embedder's vectors on disk, under the hashes of their texts.
//!
//! Each batch is a file named by its own hash. That needs no lock, and a file that is cut short
//! or damaged is simply not read. A record is the text's hash in 64 hexadecimal digits, the number
//! of dimensions as a `u32`, and as many `f32`, all little-endian.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use admiralty_core::ContentHash;

#[derive(Clone)]
pub(super) struct VectorCache {
    folder: PathBuf,
}

impl VectorCache {
    pub(super) fn new(index_folder: &Path, embedder: &str) -> Self {
        Self {
            folder: index_folder
                .join("vectors")
                .join(format!("{:.16}", ContentHash::of(embedder))),
        }
    }

    /// Those of the `wanted` vectors that it has.
    pub(super) fn load(&self, wanted: &HashSet<ContentHash>) -> HashMap<ContentHash, Vec<f32>> {
        let mut found = HashMap::new();
        for file in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let Ok(bytes) = fs::read(file.path()) else {
                continue;
            };
            if file.file_name() == *ContentHash::of(&bytes).to_string() {
                let mut rest = bytes.as_slice();
                found.extend(
                    std::iter::from_fn(|| next_record(&mut rest))
                        .filter(|(hash, _)| wanted.contains(hash)),
                );
            }
        }
        found
    }

    pub(super) fn save(&self, batch: &[(ContentHash, Vec<f32>)]) -> io::Result<()> {
        let mut bytes = Vec::new();
        for (hash, vector) in batch {
            bytes.extend(hash.to_string().bytes());
            bytes.extend((vector.len() as u32).to_le_bytes());
            bytes.extend(vector.iter().flat_map(|value| value.to_le_bytes()));
        }
        fs::create_dir_all(&self.folder)?;
        fs::write(self.folder.join(ContentHash::of(&bytes).to_string()), bytes)
    }
}

fn next_record(bytes: &mut &[u8]) -> Option<(ContentHash, Vec<f32>)> {
    let hash = str::from_utf8(bytes.split_off(..64)?).ok()?.parse().ok()?;
    let dimensions = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?) as usize;
    let (values, _) = bytes.split_off(..dimensions.checked_mul(4)?)?.as_chunks();
    Some((
        hash,
        values.iter().copied().map(f32::from_le_bytes).collect(),
    ))
}
