//! Reads tensors from `model.safetensors`.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};
use memmap2::{Mmap, MmapOptions};
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use crate::math::{Linear, Precision};
use crate::model::WEIGHTS_FILE;
use crate::{Error, Result};

pub(crate) struct Tensors {
    path: PathBuf,
    file: File,
    data_start: usize,
    index: Metadata,
}

impl Tensors {
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(WEIGHTS_FILE);
        let file = File::open(&path).map_err(Error::io(&path))?;
        let whole = map(&file, &MmapOptions::new()).map_err(Error::io(&path))?;
        let (header_bytes, index) =
            SafeTensors::read_metadata(&whole).map_err(|error| Error::invalid(&path, error))?;
        Ok(Self {
            path,
            file,
            data_start: size_of::<u64>() + header_bytes,
            index,
        })
    }

    pub(crate) fn contains(&self, name: &str) -> bool {
        self.index.info(name).is_some()
    }

    /// Maps one tensor on its own, so that dropping it gives its pages back.
    pub(crate) fn get(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let (place, format) = self.locate(name, shape)?;
        let mut range = MmapOptions::new();
        range.offset(place.start as u64).len(place.len());
        let bytes = map(&self.file, &range).map_err(Error::io(&self.path))?;
        Ok(Tensor { bytes, format })
    }

    pub(crate) fn rows(&self, name: &str, [rows, width]: [usize; 2]) -> Result<Rows> {
        let (place, format) = self.locate(name, &[rows, width])?;
        // A clone of the open file would share its cursor.
        let file = File::open(&self.path).map_err(Error::io(&self.path))?;
        Ok(Rows {
            path: self.path.clone(),
            file: Mutex::new(file),
            start: place.start,
            width,
            format,
        })
    }

    fn locate(&self, name: &str, shape: &[usize]) -> Result<(Range<usize>, Format)> {
        let invalid =
            |problem: String| Error::invalid(&self.path, format!("tensor {name} {problem}"));
        let info = self
            .index
            .info(name)
            .ok_or_else(|| invalid("is missing".to_owned()))?;
        if info.shape != shape {
            return Err(invalid(format!(
                "has shape {:?}, but the configuration implies {shape:?}",
                info.shape
            )));
        }
        let format = match info.dtype {
            Dtype::F32 => Format::F32,
            Dtype::F16 => Format::F16,
            Dtype::BF16 => Format::Bf16,
            other => {
                return Err(invalid(format!(
                    "holds {other:?} values, not F32, F16 or BF16"
                )));
            }
        };
        let (start, end) = info.data_offsets;
        Ok((self.data_start + start..self.data_start + end, format))
    }

    pub(crate) fn values(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let tensor = self.get(name, shape)?;
        let mut values = vec![0.0; shape.iter().product()];
        tensor.read(0, &mut values);
        Ok(values)
    }

    pub(crate) fn linear(
        &self,
        name: &str,
        [outputs, inputs]: [usize; 2],
        precision: Precision,
    ) -> Result<Linear> {
        let weight = self.get(&format!("{name}.weight"), &[outputs, inputs])?;
        let bias = self.values(&format!("{name}.bias"), &[outputs])?;
        Ok(Linear::new(inputs, &bias, precision, |output, row| {
            weight.read(output * inputs, row)
        }))
    }
}

#[allow(unsafe_code)]
fn map(file: &File, range: &MmapOptions) -> std::io::Result<Mmap> {
    // SAFETY: model files are replaced by renaming, never changed in place, and the loaders'
    // documentation asks the same of a folder that the caller supplies.
    unsafe { range.map(file) }
}

#[derive(Clone, Copy)]
enum Format {
    F32,
    F16,
    Bf16,
}

impl Format {
    fn bytes_per_value(self) -> usize {
        match self {
            Self::F32 => size_of::<f32>(),
            Self::F16 | Self::Bf16 => size_of::<f16>(),
        }
    }

    fn decode(self, stored: &[u8], start: usize, values: &mut [f32]) {
        let range = start..start + values.len();
        match self {
            Self::F32 => {
                for (value, bytes) in values.iter_mut().zip(&stored.as_chunks().0[range]) {
                    *value = f32::from_le_bytes(*bytes);
                }
            }
            Self::F16 => {
                let halves: Vec<_> = stored.as_chunks().0[range]
                    .iter()
                    .map(|bytes| f16::from_le_bytes(*bytes))
                    .collect();
                halves.convert_to_f32_slice(values);
            }
            Self::Bf16 => {
                for (value, bytes) in values.iter_mut().zip(&stored.as_chunks().0[range]) {
                    *value = bf16::from_le_bytes(*bytes).to_f32();
                }
            }
        }
    }
}

/// A tensor that stays in its file, in the file's number format.
pub(crate) struct Tensor {
    bytes: Mmap,
    format: Format,
}

impl Tensor {
    /// Fills `values` from the element at `start` on.
    pub(crate) fn read(&self, start: usize, values: &mut [f32]) {
        self.format.decode(&self.bytes, start, values);
    }
}

/// A large table of which a run needs scattered rows.
///
/// They are read, not mapped: the system maps a page's neighbours with it, and a few thousand rows
/// would make most of the table resident.
pub(crate) struct Rows {
    path: PathBuf,
    file: Mutex<File>,
    start: usize,
    width: usize,
    format: Format,
}

impl Rows {
    /// The values of these rows, one after another.
    pub(crate) fn read(&self, rows: &[u32]) -> Result<Vec<f32>> {
        let mut values = vec![0.0; rows.len() * self.width];
        let mut bytes = vec![0; self.width * self.format.bytes_per_value()];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        for (&row, values) in rows.iter().zip(values.chunks_mut(self.width)) {
            let offset = self.start + row as usize * bytes.len();
            file.seek(SeekFrom::Start(offset as u64))
                .and_then(|_| file.read_exact(&mut bytes))
                .map_err(Error::io(&self.path))?;
            self.format.decode(&bytes, 0, values);
        }
        Ok(values)
    }
}
