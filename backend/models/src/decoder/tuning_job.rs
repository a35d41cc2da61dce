//! Trains an adapter into a folder, with checkpoints from which it resumes.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use graphmoot_core::tuning::{Example, Recipe, TuningState};

use super::adapter::BaseModel;
use super::llama::Llama;
use super::projection::Precision;
use super::tuner::Tuner;
use super::vocabulary::Vocabulary;
use crate::device::selected_device;
use crate::error::{ModelError, TuningError};
use crate::files::{ADAPTER_CONFIG, ModelFiles, read_json, split_revision};
use crate::panics::catch_panic;

const CHECKPOINT: &str = "checkpoint.safetensors";
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

pub struct TuningJob {
    pub files: ModelFiles,
    /// What the adapter will name as its base model.
    pub base: String,
    pub examples: Vec<Example>,
    pub recipe: Recipe,
    /// Gets the adapter and its checkpoint. One that is there already must be of the same job, and is resumed.
    pub folder: PathBuf,
}

/// `should_continue` is told the state before each example. If it says no, the steps that are complete are saved.
pub fn tune(job: TuningJob, mut should_continue: impl FnMut(&TuningState) -> bool) -> Result<TuningState, ModelError> {
    catch_panic(|| {
        let mut tuner = job.start_or_resume()?;
        let mut saved_at = Instant::now();
        while !tuner.is_done() && tuner.step(&mut should_continue)? {
            if saved_at.elapsed() > CHECKPOINT_INTERVAL {
                job.save(&tuner)?;
                saved_at = Instant::now();
            }
        }
        job.save(&tuner)?;
        Ok(tuner.state)
    })
}

impl TuningJob {
    fn start_or_resume(&self) -> Result<Tuner, ModelError> {
        if self.files.adapter.is_some() {
            return Err(TuningError::BaseIsAdapter { base: self.base.clone() }.into());
        }
        let device = selected_device()?;
        let model = Llama::load(&self.files, device, Precision::for_tuning(device))?;
        let vocabulary = Vocabulary::load(&self.files.folder, &model.config)?;
        let examples =
            self.examples.iter().map(|example| vocabulary.encode_example(example)).collect::<Result<_, _>>()?;
        let mut tuner = Tuner::new(model, examples, self.recipe.clone())?;
        let checkpoint = self.folder.join(CHECKPOINT);
        if checkpoint.exists() {
            self.check_same_commit()?;
            tuner.restore(&checkpoint)?;
        }
        Ok(tuner)
    }

    fn base_model(&self) -> BaseModel<'_> {
        let commit = self.files.revision.commit();
        let name = if commit.is_some() { split_revision(&self.base).0 } else { &self.base };
        BaseModel { name, commit }
    }

    /// Another program may have updated the model in the cache since the checkpoint was written.
    fn check_same_commit(&self) -> Result<(), TuningError> {
        let settings: serde_json::Value = read_json(&self.folder.join(ADAPTER_CONFIG)).unwrap_or_default();
        match settings["revision"].as_str().zip(self.files.revision.commit()) {
            Some((began, cached)) if began != cached => Err(TuningError::OtherRevision {
                base: self.base.clone(),
                began: began.to_owned(),
                cached: cached.to_owned(),
            }),
            _ => Ok(()),
        }
    }

    fn save(&self, tuner: &Tuner) -> Result<(), ModelError> {
        tuner.save(&self.folder.join(CHECKPOINT))?;
        tuner.write_adapter(&self.folder, self.base_model())
    }
}
