//! Takes the place of `torch.rs` in a build without libtorch, and says what that build cannot do.

use std::sync::Arc;

use anyhow::bail;
use graphmoot_core::dataset::{Dataset, Supervision};
use graphmoot_core::panel::{Event, GnnKind};
use graphmoot_llm::ChatModel;
use tokio::sync::mpsc::UnboundedSender;

use super::OnProgress;

pub fn device() -> Option<&'static str> {
    None
}

pub fn self_check() -> anyhow::Result<String> {
    Ok("not in this build, so there are no GNNs or local models".to_owned())
}

pub fn built_in_models() -> Vec<(&'static str, &'static str)> {
    Vec::new()
}

pub async fn is_downloaded(_name: &str) -> bool {
    false
}

#[derive(Default)]
pub struct Torch {}

impl Torch {
    pub async fn load(&self, name: &str, _: bool, _: OnProgress) -> anyhow::Result<Arc<dyn ChatModel>> {
        bail!("local/{name} needs a build with the feature `torch`")
    }

    pub async fn train(
        &self,
        _: Arc<Dataset>,
        _: Supervision,
        _: Vec<GnnKind>,
        _: u64,
        _: UnboundedSender<Event>,
    ) -> anyhow::Result<()> {
        bail!("training GNNs needs a build with the feature `torch`")
    }
}
