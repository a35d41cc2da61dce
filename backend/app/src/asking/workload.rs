//! What a piece of work gives to the loop that asks models, and what it gets back.

use std::sync::Arc;
use std::time::Duration;

use graphmoot_core::chat::{ChatRequest, Delta, Reply};
use graphmoot_llm::ChatError;

use crate::models::ConnectedModel;

pub struct Request<Key> {
    /// Tells the workload which of its requests a reply answers.
    pub key: Key,
    pub model: Arc<ConnectedModel>,
    pub chat: ChatRequest,
}

/// Supplies requests, and takes their replies.
pub trait Workload {
    type Key: Clone + Send + Sync + 'static;

    /// Streamed text is passed on in pieces this far apart, and not a token at a time.
    const TEXT_INTERVAL: Duration = Duration::from_millis(200);

    /// The next requests, none of which is sent unless the cap has room for all. `None` when there are no more.
    async fn next_batch(&mut self) -> anyhow::Result<Option<Vec<Request<Self::Key>>>>;

    /// Called just before these requests are first sent.
    async fn on_sending(&mut self, _requests: &[Request<Self::Key>]) -> anyhow::Result<()> {
        Ok(())
    }

    /// The text that has been streamed since the last call.
    async fn on_text(&mut self, _deltas: Vec<(Self::Key, Delta)>) -> anyhow::Result<()> {
        Ok(())
    }

    /// Called once for a request, after its last attempt. An error ends the loop.
    async fn on_reply(&mut self, key: Self::Key, result: Result<Reply, ChatError>) -> anyhow::Result<()>;
}
