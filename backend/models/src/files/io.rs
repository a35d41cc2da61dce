//! Reads and writes whole files, with the path in each error.

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use tch::{Device, Tensor};

use crate::error::FileError;

pub(super) fn unreadable(path: &Path, cause: impl Error + Send + Sync + 'static) -> FileError {
    FileError::Unreadable { path: path.to_owned(), cause: Arc::new(cause) }
}

pub(super) fn damaged(path: &Path, cause: impl Error + Send + Sync + 'static) -> FileError {
    FileError::Damaged { path: path.to_owned(), cause: Arc::new(cause) }
}

pub(crate) fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    let bytes = std::fs::read(path).map_err(|error| unreadable(path, error))?;
    serde_json::from_slice(&bytes).map_err(|error| unreadable(path, error))
}

pub(crate) fn read_tensors(path: &Path) -> Result<HashMap<String, Tensor>, FileError> {
    let tensors = Tensor::read_safetensors(path).map_err(|error| damaged(path, error))?;
    Ok(tensors.into_iter().collect())
}

pub(crate) fn write_tensors<'a>(
    path: &Path,
    tensors: impl IntoIterator<Item = (&'a str, &'a Tensor)>,
) -> Result<(), FileError> {
    let copies: Vec<_> =
        tensors.into_iter().map(|(name, tensor)| (name, tensor.detach().to(Device::Cpu).copy())).collect();
    write_atomically(path, |part| Tensor::write_safetensors(&copies, part).map_err(std::io::Error::other))
}

/// Has `write` fill another file, which then replaces this one, so that a kill leaves either the old file or the new.
pub(crate) fn write_atomically(path: &Path, write: impl FnOnce(&Path) -> std::io::Result<()>) -> Result<(), FileError> {
    let part = path.with_added_extension("part");
    let replace = || {
        write(&part)?;
        std::fs::File::open(&part)?.sync_all()?;
        std::fs::rename(&part, path)
    };
    replace().map_err(|error| FileError::Unwritable { path: path.to_owned(), cause: Arc::new(error) })
}
