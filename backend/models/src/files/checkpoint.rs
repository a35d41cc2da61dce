//! A model's weights, which are read one at a time, by name and with their shapes checked.

use std::collections::HashMap;
use std::path::PathBuf;

use tch::{Device, Kind, Tensor};

use super::tensor_index::{StoredTensor, read_index};
use crate::error::{ModelError, WeightError};

pub(crate) struct Linear {
    pub weight: Tensor,
    pub bias: Option<Tensor>,
}

impl Linear {
    pub fn apply(&self, input: &Tensor) -> Tensor {
        input.linear(&self.weight, self.bias.as_ref())
    }
}

/// Linear layers with the same input, which are stacked into one so that one product applies them all.
pub(crate) struct StackedLayers {
    pub inputs: i64,
    /// Each layer's name, with its number of outputs.
    outputs: Vec<(String, i64)>,
}

impl StackedLayers {
    pub fn one(name: &str, inputs: i64, outputs: i64) -> Self {
        Self { inputs, outputs: vec![(name.to_owned(), outputs)] }
    }

    pub fn under(prefix: &str, inputs: i64, layers: &[(&str, i64)]) -> Self {
        let outputs = layers.iter().map(|(name, outputs)| (format!("{prefix}.{name}"), *outputs)).collect();
        Self { inputs, outputs }
    }

    pub fn first_name(&self) -> &str {
        &self.outputs[0].0
    }

    pub fn output_count(&self) -> i64 {
        self.outputs.iter().map(|(_, outputs)| outputs).sum()
    }
}

pub(crate) struct Checkpoint {
    /// Those that have not been taken yet.
    by_name: HashMap<String, StoredTensor>,
    device: Device,
    kind: Kind,
}

impl Checkpoint {
    /// Tensors will be given on `device`, and in the precision `kind`.
    pub fn open(paths: &[PathBuf], device: Device, kind: Kind) -> Result<Self, ModelError> {
        let mut by_name = HashMap::new();
        for path in paths {
            by_name.extend(read_index(path)?);
        }
        Ok(Self { by_name, device, kind })
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// The first name, in sorted order, that has not been taken.
    pub fn first_unused(&self) -> Option<&String> {
        self.by_name.keys().min()
    }

    pub fn take(&mut self, name: &str, shape: &[i64]) -> Result<Tensor, ModelError> {
        let stored = self.take_as_stored(name, shape)?;
        self.convert(&stored)
    }

    pub fn take_linear(&mut self, layers: &StackedLayers) -> Result<Linear, ModelError> {
        let stored = self.take_weight_as_stored(layers)?;
        Ok(Linear { weight: self.convert(&stored)?, bias: self.take_bias(layers)? })
    }

    /// On the CPU, and in the file's precision.
    pub fn take_weight_as_stored(&mut self, layers: &StackedLayers) -> Result<Tensor, ModelError> {
        self.take_stacked(layers, "weight", &[layers.inputs])
    }

    pub fn take_bias(&mut self, layers: &StackedLayers) -> Result<Option<Tensor>, ModelError> {
        if !self.has(&format!("{}.bias", layers.first_name())) {
            return Ok(None);
        }
        let stored = self.take_stacked(layers, "bias", &[])?;
        Ok(Some(self.convert(&stored)?))
    }

    /// One `part` of each of the layers, stacked. `row_shape` is what the part has for one output.
    fn take_stacked(&mut self, layers: &StackedLayers, part: &str, row_shape: &[i64]) -> Result<Tensor, ModelError> {
        let mut parts = Vec::new();
        for (name, outputs) in &layers.outputs {
            let shape = [&[*outputs], row_shape].concat();
            parts.push(self.take_as_stored(&format!("{name}.{part}"), &shape)?);
        }
        // Stacking would copy a single part, and the embeddings are large.
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        Ok(Tensor::f_cat(&parts, 0)?)
    }

    fn take_as_stored(&mut self, name: &str, shape: &[i64]) -> Result<Tensor, ModelError> {
        let stored = self.by_name.remove(name).ok_or_else(|| WeightError::Missing { name: name.to_owned() })?;
        if stored.shape != shape {
            let error = WeightError::Shape { name: name.to_owned(), expected: shape.to_vec(), actual: stored.shape };
            return Err(error.into());
        }
        stored.read()
    }

    fn convert(&self, tensor: &Tensor) -> Result<Tensor, ModelError> {
        Ok(tensor.f_to_device_(self.device, self.kind, false, false)?)
    }
}
