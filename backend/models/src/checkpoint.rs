//! Files of weights, which are read one at a time, by name and with their shapes checked.

use std::collections::HashMap;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tch::{Device, Kind, Tensor};

use crate::ModelError;

pub(crate) struct Linear {
    pub weight: Tensor,
    pub bias: Option<Tensor>,
}

impl Linear {
    pub fn apply(&self, input: &Tensor) -> Tensor {
        input.linear(&self.weight, self.bias.as_ref())
    }
}

pub(crate) fn read_tensors(path: &Path) -> Result<HashMap<String, Tensor>, ModelError> {
    Ok(Tensor::read_safetensors(path).map_err(|error| damaged(path, error))?.into_iter().collect())
}

fn damaged(path: &Path, cause: impl std::fmt::Display) -> ModelError {
    ModelError::Unusable(format!("{} is damaged: {cause}", path.display()))
}

pub(crate) fn write_tensors<'a>(
    path: &Path,
    tensors: impl IntoIterator<Item = (&'a str, &'a Tensor)>,
) -> Result<(), ModelError> {
    let copies: Vec<_> =
        tensors.into_iter().map(|(name, tensor)| (name, tensor.detach().to(Device::Cpu).copy())).collect();
    write_whole(path, |part| Tensor::write_safetensors(&copies, part).map_err(std::io::Error::other))
}

/// Has `write` fill another file, which then takes this one's place, so that a kill leaves the old one or the new.
pub(crate) fn write_whole(path: &Path, write: impl FnOnce(&Path) -> std::io::Result<()>) -> Result<(), ModelError> {
    let part = path.with_added_extension("part");
    (write(&part).and_then(|()| std::fs::File::open(&part)?.sync_all()).and_then(|()| std::fs::rename(&part, path)))
        .map_err(|error| ModelError::Unusable(format!("cannot write {}: {error}", path.display())))
}

/// A tensor's entry in the header of a safetensors file. tch can only read all of a file's tensors at once.
#[derive(Deserialize)]
struct Entry {
    dtype: String,
    shape: Vec<i64>,
    data_offsets: [u64; 2],
    #[serde(skip)]
    path: PathBuf,
}

/// The entries by name, with offsets from the start of the file.
fn read_header(path: &Path) -> std::io::Result<HashMap<String, Entry>> {
    let file = std::fs::File::open(path)?;
    let size = file.metadata()?.len();
    let within_file = |end: u64| (end <= size).then_some(end).ok_or(std::io::ErrorKind::UnexpectedEof);
    let mut length = [0; 8];
    file.read_exact_at(&mut length, 0)?;
    let data_start = within_file(u64::from_le_bytes(length).saturating_add(8))?;
    let mut header = vec![0; data_start as usize - 8];
    file.read_exact_at(&mut header, 8)?;
    let mut fields: HashMap<String, serde_json::Value> = serde_json::from_slice(&header)?;
    fields.remove("__metadata__");
    let entry = |(name, field)| {
        let entry: Entry = serde_json::from_value(field)?;
        let [start, end] = entry.data_offsets.map(|offset| offset.saturating_add(data_start));
        Ok((name, Entry { data_offsets: [start, within_file(end)?], path: path.to_owned(), ..entry }))
    };
    fields.into_iter().map(entry).collect()
}

impl Entry {
    fn read(&self) -> Result<Tensor, ModelError> {
        let kind = match self.dtype.as_str() {
            "BF16" => Kind::BFloat16,
            "F16" => Kind::Half,
            "F32" => Kind::Float,
            "F64" => Kind::Double,
            other => return Err(ModelError::Unusable(format!("{} has weights of type {other}", self.path.display()))),
        };
        let [start, end] = self.data_offsets;
        let length = self
            .shape
            .iter()
            .try_fold(kind.elt_size_in_bytes() as u64, |bytes, &size| bytes.checked_mul(u64::try_from(size).ok()?));
        let length = length.filter(|&length| end.checked_sub(start) == Some(length));
        let length = length.ok_or_else(|| damaged(&self.path, "a tensor's size does not fit its shape"))?;
        let mut bytes = vec![0; length as usize];
        let file = std::fs::File::open(&self.path);
        file.and_then(|file| file.read_exact_at(&mut bytes, start)).map_err(|error| damaged(&self.path, error))?;
        Ok(Tensor::f_from_data_size(&bytes, &self.shape, kind)?)
    }
}

pub(crate) struct Checkpoint {
    by_name: HashMap<String, Entry>,
    device: Device,
    kind: Kind,
}

impl Checkpoint {
    pub fn read(paths: &[PathBuf], device: Device, kind: Kind) -> Result<Self, ModelError> {
        let mut by_name = HashMap::new();
        for path in paths {
            by_name.extend(read_header(path).map_err(|error| damaged(path, error))?);
        }
        Ok(Self { by_name, device, kind })
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The first, by name, of those that were not taken.
    pub fn left_over(&self) -> Option<&String> {
        self.by_name.keys().min()
    }

    fn take_as_stored(&mut self, name: &str, shape: &[i64]) -> Result<Tensor, ModelError> {
        let entry =
            self.by_name.remove(name).ok_or_else(|| ModelError::Unusable(format!("the weights lack {name}")))?;
        if entry.shape != shape {
            return Err(ModelError::Unusable(format!(
                "{name} should have the shape {shape:?}, and has {:?}",
                entry.shape
            )));
        }
        entry.read()
    }

    /// On the checkpoint's device, and in its precision.
    pub fn converted(&self, tensor: &Tensor) -> Result<Tensor, ModelError> {
        Ok(tensor.f_to_device_(self.device, self.kind, false, false)?)
    }

    pub fn take(&mut self, name: &str, shape: &[i64]) -> Result<Tensor, ModelError> {
        let stored = self.take_as_stored(name, shape)?;
        self.converted(&stored)
    }

    /// One `part` of each of the layers, stacked, on the CPU and in the file's precision.
    fn stack(&mut self, layers: &Layers, part: &str, columns: &[i64]) -> Result<Tensor, ModelError> {
        let take = |(name, outputs): &(String, i64)| {
            self.take_as_stored(&format!("{name}.{part}"), &[&[*outputs], columns].concat())
        };
        let mut parts = layers.outputs.iter().map(take).collect::<Result<Vec<_>, _>>()?;
        Ok(if parts.len() == 1 { parts.remove(0) } else { Tensor::f_cat(&parts, 0)? })
    }

    /// On the CPU, and in the file's precision.
    pub fn stored_weight(&mut self, layers: &Layers) -> Result<Tensor, ModelError> {
        self.stack(layers, "weight", &[layers.inputs])
    }

    pub fn bias(&mut self, layers: &Layers) -> Result<Option<Tensor>, ModelError> {
        if !self.has(&format!("{}.bias", layers.name())) {
            return Ok(None);
        }
        let stored = self.stack(layers, "bias", &[])?;
        self.converted(&stored).map(Some)
    }

    pub fn linear(&mut self, prefix: &str, inputs: i64, layers: &[(&str, i64)]) -> Result<Linear, ModelError> {
        let layers = Layers::under(prefix, inputs, layers);
        let weight = self.stored_weight(&layers)?;
        Ok(Linear { weight: self.converted(&weight)?, bias: self.bias(&layers)? })
    }
}

/// Linear layers with the same input, which are stacked into one.
pub(crate) struct Layers {
    pub inputs: i64,
    /// Each layer's name, with its number of outputs.
    outputs: Vec<(String, i64)>,
}

impl Layers {
    pub fn one(name: &str, inputs: i64, outputs: i64) -> Self {
        Self { inputs, outputs: vec![(name.to_owned(), outputs)] }
    }

    pub fn under(prefix: &str, inputs: i64, layers: &[(&str, i64)]) -> Self {
        Self { inputs, outputs: layers.iter().map(|(name, outputs)| (format!("{prefix}.{name}"), *outputs)).collect() }
    }

    /// That of the first.
    pub fn name(&self) -> &str {
        &self.outputs[0].0
    }

    pub fn output_count(&self) -> i64 {
        self.outputs.iter().map(|(_, outputs)| outputs).sum()
    }
}
