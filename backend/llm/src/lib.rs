//! One trait for chat models, and the HTTP providers behind it.

mod anthropic;
pub mod batch;
mod budget;
mod endpoint;
mod failure;
mod form;
mod http_model;
mod ollama;
mod openai;
mod pace;
mod wire;

use graphmoot_core::chat::{ChatRequest, Delta, Reply};

pub use budget::Budget;
pub use endpoint::{Endpoint, Protocol};
pub use http_model::HttpModel;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ChatError {
    /// No other request would do better, as when the service is unreachable, the key wrong or the quota spent.
    #[error("{0}")]
    Unusable(String),
    /// This request failed, after any retries.
    #[error("{0}")]
    Failed(String),
}

pub type OnDelta<'a> = &'a (dyn Fn(Delta) + Send + Sync);

#[async_trait::async_trait]
pub trait ChatModel: Send + Sync {
    /// Asks at temperature 0 where the model allows it. Dropping the future cancels the request.
    async fn chat(&self, request: &ChatRequest, on_delta: OnDelta<'_>) -> Result<Reply, ChatError>;
}
