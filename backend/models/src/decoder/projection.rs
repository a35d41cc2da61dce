//! The decoder's linear layers, in 8 bits or in floats.

use tch::{Device, Kind, Tensor};

use super::int8_cache::Int8Cache;
use crate::cpu::Int8Matrix;
use crate::error::ModelError;
use crate::files::{Checkpoint, Linear, StackedLayers};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Precision {
    /// Matrices in 8 bits, and all else in 32. For the CPU only, and no gradient passes through it.
    Int8,
    Floats(Kind),
}

impl Precision {
    pub fn for_answering(device: Device) -> Self {
        if device.is_cuda() { Self::for_tuning(device) } else { Self::Int8 }
    }

    /// On a CPU, libtorch's half precision is several times slower.
    pub fn for_tuning(device: Device) -> Self {
        Self::Floats(if device.is_cuda() { Kind::BFloat16 } else { Kind::Float })
    }

    /// The precision of the values between the layers.
    pub fn kind(self) -> Kind {
        match self {
            Self::Int8 => Kind::Float,
            Self::Floats(kind) => kind,
        }
    }
}

pub(super) enum Projection {
    Int8 { matrix: Int8Matrix, bias: Option<Tensor> },
    Floats(Linear),
}

impl Projection {
    /// In 8 bits if there is a cache for them.
    pub fn load(
        weights: &mut Checkpoint,
        layers: &StackedLayers,
        cache: Option<&Int8Cache>,
    ) -> Result<Self, ModelError> {
        let Some(cache) = cache else { return Ok(Self::Floats(weights.take_linear(layers)?)) };
        let bias = weights.take_bias(layers)?;
        if let Some(matrix) = cache.read(layers) {
            return Ok(Self::Int8 { matrix, bias });
        }
        let matrix = Int8Matrix::from_floats(&weights.take_weight_as_stored(layers)?);
        cache.write(layers, &matrix);
        Ok(Self::Int8 { matrix, bias })
    }

    pub fn apply(&self, input: &Tensor) -> Tensor {
        match self {
            Self::Int8 { matrix, bias: None } => matrix.apply(input),
            Self::Int8 { matrix, bias: Some(bias) } => matrix.apply(input) + bias,
            Self::Floats(linear) => linear.apply(input),
        }
    }

    /// The weights of some outputs, which for the embeddings are tokens.
    pub fn rows(&self, outputs: &Tensor) -> Tensor {
        match self {
            Self::Int8 { matrix, .. } => {
                let count = outputs.size()[0];
                let mut values = Vec::new();
                for index in 0..count {
                    let output = outputs.int64_value(&[index]) as usize;
                    values.extend(matrix.row(output));
                }
                Tensor::from_slice(&values).view([count, -1])
            }
            Self::Floats(linear) => linear.weight.index_select(0, outputs),
        }
    }
}
