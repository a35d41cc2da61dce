//! A trained agent's weights as they are stored: named 32-bit tensors in safetensors, with the epoch and the
//! design in the metadata.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};

use super::design::Design;
use crate::error::{SavedWeightsError, WeightError};

const EPOCH_KEY: &str = "epoch";
const DESIGN_KEY: &str = "design";

/// A weight's name, such as `fit0.member0.layer1.weight`, and its shape.
pub(super) struct WeightSpec {
    pub name: String,
    pub shape: Vec<i64>,
}

impl WeightSpec {
    pub fn value_count(&self) -> usize {
        self.shape.iter().product::<i64>() as usize
    }
}

pub(super) struct SavedWeights {
    /// The epoch that training kept.
    pub epoch: usize,
    /// The values of all weights end to end, in the order of their specs.
    pub values: Vec<f32>,
}

fn format_error(error: SafeTensorError) -> SavedWeightsError {
    SavedWeightsError::Format(Arc::new(error))
}

impl SavedWeights {
    pub fn to_safetensors(&self, specs: &[WeightSpec], design: &Design) -> Result<Vec<u8>, SavedWeightsError> {
        let bytes: Vec<u8> = self.values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let mut rest = bytes.as_slice();
        let mut tensors = Vec::new();
        for spec in specs {
            let own = rest.split_off(..spec.value_count() * size_of::<f32>()).unwrap_or_default();
            let shape = spec.shape.iter().map(|&size| size as usize).collect();
            let tensor = TensorView::new(Dtype::F32, shape, own).map_err(format_error)?;
            tensors.push((&spec.name, tensor));
        }
        let mut metadata = HashMap::from([(EPOCH_KEY.to_owned(), self.epoch.to_string())]);
        if *design != Design::ORIGINAL {
            let json = serde_json::to_string(design).map_err(|_| SavedWeightsError::Design)?;
            metadata.insert(DESIGN_KEY.to_owned(), json);
        }
        safetensors::serialize(tensors, &Some(metadata)).map_err(format_error)
    }

    /// The file must hold a tensor of the right shape for each of `specs`, and no other.
    pub fn from_safetensors(bytes: &[u8], specs: &[WeightSpec]) -> Result<Self, SavedWeightsError> {
        let epoch = read_epoch(bytes)?;
        let file = SafeTensors::deserialize(bytes).map_err(format_error)?;
        let mut values = Vec::new();
        for spec in specs {
            let (floats, _) = tensor_bytes(&file, spec)?.as_chunks();
            values.extend(floats.iter().copied().map(f32::from_le_bytes));
        }
        let expected: HashSet<&String> = specs.iter().map(|spec| &spec.name).collect();
        if let Some(name) = file.names().into_iter().filter(|name| !expected.contains(name)).min() {
            return Err(SavedWeightsError::Unexpected { name: name.clone() });
        }
        Ok(Self { epoch, values })
    }
}

fn read_metadata(bytes: &[u8], key: &str) -> Result<Option<String>, SavedWeightsError> {
    let (_, header) = SafeTensors::read_metadata(bytes).map_err(format_error)?;
    Ok(header.metadata().as_ref().and_then(|metadata| metadata.get(key)).cloned())
}

pub(super) fn read_design(bytes: &[u8]) -> Result<Design, SavedWeightsError> {
    let Some(json) = read_metadata(bytes, DESIGN_KEY)? else { return Ok(Design::ORIGINAL) };
    Design::from_json(&json).ok_or(SavedWeightsError::Design)
}

fn read_epoch(bytes: &[u8]) -> Result<usize, SavedWeightsError> {
    let text = read_metadata(bytes, EPOCH_KEY)?;
    text.and_then(|text| text.parse().ok()).ok_or(SavedWeightsError::NoEpoch)
}

fn tensor_bytes<'a>(file: &'a SafeTensors, spec: &WeightSpec) -> Result<&'a [u8], SavedWeightsError> {
    let name = spec.name.clone();
    let Ok(tensor) = file.tensor(&name) else { return Err(WeightError::Missing { name }.into()) };
    if tensor.dtype() != Dtype::F32 {
        return Err(SavedWeightsError::Type { name, actual: format!("{:?}", tensor.dtype()) });
    }
    let actual: Vec<i64> = tensor.shape().iter().map(|&size| size as i64).collect();
    if actual != spec.shape {
        return Err(WeightError::Shape { name, expected: spec.shape.clone(), actual }.into());
    }
    Ok(tensor.data())
}

#[cfg(test)]
mod tests {
    use graphmoot_core::gmagent::NetworkSize;

    use super::*;

    fn spec(name: &str, shape: &[i64]) -> WeightSpec {
        WeightSpec { name: name.to_owned(), shape: shape.to_vec() }
    }

    fn file() -> Vec<u8> {
        let saved = SavedWeights { epoch: 7, values: vec![1.0, 2.0, 3.0, 4.0, 5.0] };
        saved.to_safetensors(&[spec("weight", &[1, 3]), spec("bias", &[2])], &Design::ORIGINAL).unwrap()
    }

    #[test]
    fn weights_are_found_by_name_in_any_order() {
        let read = SavedWeights::from_safetensors(&file(), &[spec("bias", &[2]), spec("weight", &[1, 3])]).unwrap();
        assert_eq!(read.epoch, 7);
        assert_eq!(read.values, [4.0, 5.0, 1.0, 2.0, 3.0]);
    }

    #[test]
    fn weights_that_name_no_design_have_the_original_and_an_impossible_one_is_refused() {
        assert_eq!(read_design(&file()).unwrap(), Design::ORIGINAL);
        let read_back = |width, depth| {
            let design = Design { size: NetworkSize { width, depth }, ..Design::default() };
            let file = SavedWeights { epoch: 1, values: vec![0.0] }.to_safetensors(&[spec("bias", &[1])], &design);
            read_design(&file.unwrap()).is_ok_and(|read| read == design)
        };
        assert!(read_back(128, 1));
        assert!(!read_back(0, 1) && !read_back(100, 1) && !read_back(64_000, 1) && !read_back(64, 0));
    }

    #[test]
    fn a_weight_that_is_misshapen_missing_or_left_over_is_named() {
        let error = |specs: &[WeightSpec]| SavedWeights::from_safetensors(&file(), specs).err().unwrap().to_string();
        assert_eq!(error(&[spec("weight", &[3, 1])]), "weight should have the shape [3, 1], and has [1, 3]");
        assert_eq!(error(&[spec("scale", &[2])]), "the weights lack scale");
        assert_eq!(error(&[spec("bias", &[2])]), "the network has no weight named weight");
    }
}
