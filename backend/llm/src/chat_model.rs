//! What every chat model does, whether it is remote or local.

use graphmoot_core::chat::{ChatRequest, Delta, Reply};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ChatError {
    /// No other request would do better, as when the service is unreachable, the key wrong or the quota spent.
    #[error("{0}")]
    Unusable(String),
    /// This request failed, after any retries.
    #[error("{0}")]
    Failed(String),
}

/// Is given each piece of a reply as it arrives.
pub type OnDelta<'a> = &'a (dyn Fn(Delta) + Send + Sync);

#[async_trait::async_trait]
pub trait ChatModel: Send + Sync {
    /// Asks at temperature 0 where the model allows it. Dropping the future cancels the request.
    async fn chat(&self, request: &ChatRequest, on_delta: OnDelta<'_>) -> Result<Reply, ChatError>;
}
