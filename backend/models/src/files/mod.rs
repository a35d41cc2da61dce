//! A pretrained model's files: finding, downloading, reading and writing them.

mod checkpoint;
mod hub;
mod io;
mod model_files;
mod revision;
mod tensor_index;

pub(crate) use checkpoint::{Checkpoint, Linear, StackedLayers};
pub use hub::{DownloadProgress, is_offline};
pub(crate) use io::{read_json, read_tensors, write_atomically, write_tensors};
#[cfg(test)]
pub(crate) use model_files::AdapterFiles;
pub(crate) use model_files::{ADAPTER_CONFIG, ADAPTER_WEIGHTS};
pub use model_files::{ModelFiles, adapter_version};
#[cfg(test)]
pub(crate) use revision::Revision;
pub(crate) use revision::split_revision;
