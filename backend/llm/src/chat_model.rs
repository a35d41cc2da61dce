//! What every chat model does, whether it is remote or local.

use graphmoot_core::chat::{ChatRequest, Delta, Reply};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct ChatError {
    pub kind: ChatErrorKind,
    pub message: String,
    /// False only where the service certainly did not bill the request.
    pub may_be_billed: bool,
    /// Whether there is a sign that the model worked on it: the service accepted the request, or time ran out.
    /// A bare server error is no such sign, though it may be billed.
    pub is_likely_billed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChatErrorKind {
    /// The same request may well succeed if it is sent again.
    Transient,
    /// This request cannot succeed, but others may.
    Failed,
    /// The account has reached a limit on its spending or its requests, so no request can succeed for now.
    OverLimit,
    /// No other request would do better, as when the service is unreachable or the key is wrong.
    Unusable,
}

impl ChatError {
    pub fn unbilled(kind: ChatErrorKind, cause: impl ToString) -> Self {
        Self { kind, message: cause.to_string(), may_be_billed: false, is_likely_billed: false }
    }
}

/// Is given each piece of a reply as it arrives.
pub type OnDelta<'a> = &'a (dyn Fn(Delta) + Send + Sync);

#[async_trait::async_trait]
pub trait ChatModel: Send + Sync {
    /// One call is billed at most once, so it is for the caller to send a request again, within its budget.
    /// Dropping the future cancels the request.
    async fn chat(&self, request: &ChatRequest, on_delta: OnDelta<'_>) -> Result<Reply, ChatError>;
}
