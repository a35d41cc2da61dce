//! One trait for chat models, and the HTTP providers behind it.

mod chat_model;
mod client;
mod limits;
mod protocols;

pub use chat_model::{ChatError, ChatErrorKind, ChatModel, OnDelta};
pub use client::{Endpoint, EndpointError, HttpModel, list_models};
pub use graphmoot_core::api::Protocol;
pub use limits::{Budget, Reservation, UNKNOWN_EXTRA_TOKENS, backoff};
pub use protocols::batch;
