//! The weights that an agent predicts with: those of its best epoch, or those that its job brought.

use tch::{Device, Tensor};

use super::job::TrainingJob;
use super::saved_weights::{SavedWeights, read_design};
use super::weights::Weights;
use crate::error::{ModelError, RequestError, SavedWeightsError, TrainingError};

/// The epoch that is the best so far, with a snapshot of its weights.
pub(super) struct KeptEpoch {
    pub epoch: usize,
    pub snapshot: Tensor,
}

impl KeptEpoch {
    pub fn to_safetensors(&self, weights: &Weights, job: &TrainingJob) -> Result<Vec<u8>, ModelError> {
        let saved = SavedWeights { epoch: self.epoch, values: Vec::try_from(self.snapshot.to(Device::Cpu))? };
        Ok(saved.to_safetensors(&weights.specs, &job.design).map_err(TrainingError::Saving)?)
    }
}

/// Gives the job the design of its saved weights, so that its networks fit them.
pub(super) fn follow_saved_design(job: &mut TrainingJob) -> Result<(), RequestError> {
    match job.saved.as_deref().map(read_design) {
        Some(Ok(design)) => job.design = design,
        Some(Err(cause @ SavedWeightsError::Design)) if job.frozen.is_some() => {
            return Err(RequestError::WeightsDoNotFit { agent: job.agent, cause });
        }
        // Damaged weights are dealt with when they are loaded.
        Some(Err(_)) | None => {}
    }
    Ok(())
}

/// The job's saved weights. If it has none that fit, it is trained, unless it is frozen.
pub(super) fn take_saved_epoch(job: &mut TrainingJob, weights: &Weights) -> Result<Option<KeptEpoch>, RequestError> {
    // Label propagation has no weights, and safetensors cannot read back a file without any.
    if job.frozen.is_some() && weights.specs.is_empty() {
        return Ok(Some(KeptEpoch { epoch: 1, snapshot: weights.snapshot() }));
    }
    let bytes = job.saved.take().unwrap_or_default();
    match SavedWeights::from_safetensors(&bytes, &weights.specs) {
        Ok(saved) => Ok(Some(KeptEpoch { epoch: saved.epoch, snapshot: Tensor::from_slice(&saved.values) })),
        Err(cause) if job.frozen.is_some() => Err(RequestError::WeightsDoNotFit { agent: job.agent, cause }),
        Err(_) => Ok(None),
    }
}
