//! Reads the tensors of a safetensors file one at a time. tch and the safetensors crate need the whole file in memory.

use std::collections::HashMap;
use std::fs::File;
use std::io::ErrorKind;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tch::{Kind, Tensor};

use super::io::damaged;
use crate::error::{FileError, ModelError};

/// The file starts with the header's length, in this many bytes.
const LENGTH_BYTES: u64 = 8;

#[derive(Deserialize)]
struct HeaderEntry {
    dtype: String,
    shape: Vec<i64>,
    /// From the end of the header.
    data_offsets: [u64; 2],
}

/// Where a tensor is stored.
pub(super) struct StoredTensor {
    path: PathBuf,
    dtype: String,
    pub shape: Vec<i64>,
    /// From the start of the file.
    start: u64,
    end: u64,
}

/// The file's tensors by name.
pub(super) fn read_index(path: &Path) -> Result<HashMap<String, StoredTensor>, FileError> {
    read_header(path).map_err(|error| damaged(path, error))
}

fn read_header(path: &Path) -> std::io::Result<HashMap<String, StoredTensor>> {
    let file = File::open(path)?;
    let file_size = file.metadata()?.len();
    let mut length = [0; LENGTH_BYTES as usize];
    file.read_exact_at(&mut length, 0)?;
    let header_length = u64::from_le_bytes(length);
    let data_start = header_length.saturating_add(LENGTH_BYTES);
    if data_start > file_size {
        return Err(ErrorKind::UnexpectedEof.into());
    }
    let mut header = vec![0; header_length as usize];
    file.read_exact_at(&mut header, LENGTH_BYTES)?;
    let mut fields: HashMap<String, serde_json::Value> = serde_json::from_slice(&header)?;
    fields.remove("__metadata__");

    let mut tensors = HashMap::new();
    for (name, field) in fields {
        let HeaderEntry { dtype, shape, data_offsets } = serde_json::from_value(field)?;
        let [start, end] = data_offsets.map(|offset| offset.saturating_add(data_start));
        if end > file_size {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        tensors.insert(name, StoredTensor { path: path.to_owned(), dtype, shape, start, end });
    }
    Ok(tensors)
}

impl StoredTensor {
    /// On the CPU, and in the file's precision.
    pub fn read(&self) -> Result<Tensor, ModelError> {
        let kind = self.kind()?;
        let length = self.checked_length(kind).ok_or_else(|| FileError::TensorSize { path: self.path.clone() })?;
        let mut bytes = vec![0; length as usize];
        let file = File::open(&self.path).map_err(|error| damaged(&self.path, error))?;
        file.read_exact_at(&mut bytes, self.start).map_err(|error| damaged(&self.path, error))?;
        Ok(Tensor::f_from_data_size(&bytes, &self.shape, kind)?)
    }

    fn kind(&self) -> Result<Kind, FileError> {
        match self.dtype.as_str() {
            "BF16" => Ok(Kind::BFloat16),
            "F16" => Ok(Kind::Half),
            "F32" => Ok(Kind::Float),
            "F64" => Ok(Kind::Double),
            _ => Err(FileError::TensorType { path: self.path.clone(), dtype: self.dtype.clone() }),
        }
    }

    /// The length in bytes, if the shape and the offsets agree on it.
    fn checked_length(&self, kind: Kind) -> Option<u64> {
        let mut length = kind.elt_size_in_bytes() as u64;
        for &size in &self.shape {
            length = length.checked_mul(u64::try_from(size).ok()?)?;
        }
        (self.end.checked_sub(self.start)? == length).then_some(length)
    }
}
