//! A pretrained model's weights, taken by name with their shapes checked.

use std::collections::HashMap;

use tch::{Device, Kind, Tensor};

use crate::{ModelError, ModelFiles};

pub(crate) struct Linear {
    weight: Tensor,
    bias: Option<Tensor>,
}

impl Linear {
    pub fn apply(&self, input: &Tensor) -> Tensor {
        input.linear(&self.weight, self.bias.as_ref())
    }
}

pub(crate) struct Checkpoint {
    by_name: HashMap<String, Tensor>,
    device: Device,
    kind: Kind,
}

impl Checkpoint {
    pub fn read(files: &ModelFiles, device: Device, kind: Kind) -> Result<Self, ModelError> {
        let mut by_name = HashMap::new();
        for path in &files.weights {
            let damaged = |error| ModelError::Unusable(format!("{} is damaged: {error}", path.display()));
            by_name.extend(Tensor::read_safetensors(path).map_err(damaged)?);
        }
        Ok(Self { by_name, device, kind })
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn take(&mut self, name: &str, shape: &[i64]) -> Result<Tensor, ModelError> {
        let tensor =
            self.by_name.remove(name).ok_or_else(|| ModelError::Unusable(format!("the weights lack {name}")))?;
        if tensor.size() != shape {
            return Err(ModelError::Unusable(format!(
                "{name} should have the shape {shape:?}, and has {:?}",
                tensor.size()
            )));
        }
        Ok(tensor.f_to_device_(self.device, self.kind, false, false)?)
    }

    /// Layers with the same input, stacked into one; each is given with its number of outputs.
    pub fn linear(&mut self, prefix: &str, inputs: i64, layers: &[(&str, i64)]) -> Result<Linear, ModelError> {
        let has_bias = self.has(&format!("{prefix}.{}.bias", layers[0].0));
        let mut stack = |part: &str, columns: &[i64]| {
            let take = |&(layer, outputs): &(&str, i64)| {
                self.take(&format!("{prefix}.{layer}.{part}"), &[&[outputs], columns].concat())
            };
            Ok::<_, ModelError>(Tensor::f_cat(&layers.iter().map(take).collect::<Result<Vec<_>, _>>()?, 0)?)
        };
        Ok(Linear { weight: stack("weight", &[inputs])?, bias: has_bias.then(|| stack("bias", &[])).transpose()? })
    }
}
