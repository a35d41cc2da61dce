//! Takes the place of `torch.rs` in a build without libtorch, and says what that build cannot do.

use std::sync::Arc;

use anyhow::bail;
use graphmoot_core::dataset::{Dataset, Supervision};
use graphmoot_core::gmagent::{Agent, Settings};
use graphmoot_core::tuning::TuningState;
use graphmoot_llm::ChatModel;

use super::built_in::Memory;
use super::inputs::{AdapterJob, Decoder, TrainingInput, TrainingProgress};
use super::spec::LocalSpec;
use crate::progress::OnProgress;

pub const SENTENCE_ENCODER: &str = "";
pub const TRAINING_VERSION: u32 = 0;

pub fn device() -> Option<&'static str> {
    None
}

pub fn choose_device(name: &str) -> anyhow::Result<()> {
    if !["auto", "cpu"].contains(&name) {
        bail!("--device {name}: this build has no libtorch, so it takes only auto or cpu");
    }
    Ok(())
}

pub fn check_device() -> anyhow::Result<()> {
    Ok(())
}

pub fn describe_device() -> anyhow::Result<String> {
    Ok("none, since this build has no libtorch".to_owned())
}

pub fn self_check() -> anyhow::Result<String> {
    Ok("not in this build, so there are no GNNs or local models".to_owned())
}

pub fn memory() -> Option<Memory> {
    None
}

pub fn adapter_version(_name: &str) -> Option<std::time::SystemTime> {
    None
}

pub async fn is_downloaded(_name: &str) -> bool {
    false
}

pub fn is_offline() -> bool {
    false
}

pub async fn revision(_name: &str) -> Option<String> {
    None
}

pub fn convert_nameless_weights(
    _: Agent,
    _: &Dataset,
    _: &Supervision,
    _: &Settings,
    _: &[usize],
    _: &[u8],
) -> anyhow::Result<Vec<u8>> {
    bail!("converting weights needs a build with the feature `torch`")
}

#[derive(Default)]
pub struct Torch {}

impl Torch {
    pub async fn load(&self, model: LocalSpec<'_>, _: bool, _: OnProgress) -> anyhow::Result<Arc<dyn ChatModel>> {
        let mode = if model.thinks { ":think" } else { "" };
        bail!("local/{}{mode} needs a build with the feature `torch`", model.name)
    }

    pub async fn decoder(&self, spec: &str, _: &OnProgress) -> anyhow::Result<Decoder> {
        bail!("{spec} needs a build with the feature `torch`")
    }

    pub async fn encoder(&self, _: OnProgress) -> anyhow::Result<Absent> {
        bail!("sentence embeddings need a build with the feature `torch`")
    }

    pub async fn tune(
        &self,
        _: AdapterJob,
        _: OnProgress,
        _: impl FnMut(&TuningState) -> bool,
    ) -> anyhow::Result<TuningState> {
        bail!("tuning needs a build with the feature `torch`")
    }

    pub fn train(&self, _: TrainingInput) -> anyhow::Result<Absent> {
        bail!("training GNNs needs a build with the feature `torch`")
    }
}

/// An encoder or a training, of which this build can have none.
pub enum Absent {}

impl Absent {
    pub async fn embed(&self, _: Vec<String>) -> anyhow::Result<Vec<Vec<f32>>> {
        match *self {}
    }

    pub async fn next(&mut self) -> anyhow::Result<TrainingProgress> {
        match *self {}
    }
}
