//! A chat model that is ready to be asked.

use std::sync::Arc;

use graphmoot_core::chat::{ChatRequest, Reply};
use graphmoot_llm::{ChatError, ChatModel, OnDelta};

pub struct ConnectedModel {
    pub profile: ModelProfile,
    pub(super) chat_model: Arc<dyn ChatModel>,
}

/// What a budget knows of a model before it is asked.
pub struct ModelProfile {
    pub identity: String,
    /// The most reasoning that is billed for a request on top of its `max_tokens`, where that is known.
    pub extra_reasoning_tokens: Option<u64>,
}

impl ConnectedModel {
    pub async fn chat(&self, request: &ChatRequest, on_delta: OnDelta<'_>) -> Result<Reply, ChatError> {
        let mut reply = self.chat_model.chat(request, on_delta).await?;
        reply.estimate_reasoning_tokens();
        Ok(reply)
    }
}
