//! The decoder's linear layers, in 8 bits or in floats.

use tch::{Device, Kind, Tensor};

use super::int8_cache::Int8Cache;
use crate::ModelError;
use crate::checkpoint::{Checkpoint, Layers, Linear};
use crate::cpu::int8::Int8Matrix;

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

    /// Of the values between the layers.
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
    pub fn load(weights: &mut Checkpoint, layers: &Layers, cache: Option<&Int8Cache>) -> Result<Self, ModelError> {
        let bias = weights.bias(layers)?;
        let Some(cache) = cache else {
            let stored = weights.stored_weight(layers)?;
            return Ok(Self::Floats(Linear { weight: weights.converted(&stored)?, bias }));
        };
        if let Some(matrix) = cache.read(layers) {
            return Ok(Self::Int8 { matrix, bias });
        }
        let matrix = Int8Matrix::of(&weights.stored_weight(layers)?);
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
                let rows = (0..count).flat_map(|index| matrix.row(outputs.int64_value(&[index]) as usize));
                Tensor::from_slice(&rows.collect::<Vec<_>>()).view([count, -1])
            }
            Self::Floats(linear) => linear.weight.index_select(0, outputs),
        }
    }
}
